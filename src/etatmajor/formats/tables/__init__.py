"""Regions, formations, supply units and rosters as CSV or xlsx. See docs/table.md."""

from etatmajor.formats.tables.exchange import Change, Imported
from etatmajor.formats.tables.files import parse_table, read_table, write_table

__all__ = ["Change", "Imported", "parse_table", "read_table", "write_table"]
