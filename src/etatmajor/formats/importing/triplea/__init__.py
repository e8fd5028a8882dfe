"""A TripleA map as a campaign position."""
