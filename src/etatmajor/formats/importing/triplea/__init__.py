"""A TripleA map as a campaign position."""

from etatmajor.formats.importing.triplea.position import import_triplea

__all__ = ["import_triplea"]
