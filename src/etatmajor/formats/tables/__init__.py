"""Regions, formations, supply units and rosters as CSV or xlsx. See docs/table.md."""

from etatmajor.formats.tables.campaign import Formations, Regions
from etatmajor.formats.tables.exchange import Change, Imported, Options, decode_table, export_table, parse_table
from etatmajor.formats.tables.kind import Kind
from etatmajor.formats.tables.skirmish import Figures
from etatmajor.formats.tables.supply import Units

__all__ = [
    "Change",
    "Figures",
    "Formations",
    "Imported",
    "Kind",
    "Options",
    "Regions",
    "Units",
    "decode_table",
    "export_table",
    "parse_table",
]
