"""A VASSAL save or log as a supply position."""

from etatmajor.formats.importing.vassal.position import import_vassal

__all__ = ["import_vassal"]
