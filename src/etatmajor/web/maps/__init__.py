"""A club's own campaign map."""
