"""The bill (S18): `expenses` are checked, turned into `purchases`, chosen among, and paid for in `bill`."""
