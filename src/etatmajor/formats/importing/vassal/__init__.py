"""A VASSAL save or log as a supply position."""
