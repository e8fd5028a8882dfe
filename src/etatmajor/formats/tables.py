"""The public names of `formats.spreadsheets`. See docs/spreadsheets.md."""

from etatmajor.core.imports import Change, Imported
from etatmajor.formats.spreadsheets.files import parse_table, read_table, write_table

__all__ = ["Change", "Imported", "parse_table", "read_table", "write_table"]
