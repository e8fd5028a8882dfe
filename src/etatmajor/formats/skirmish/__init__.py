"""Roster files. The format is in docs/skirmish-files.md."""

from etatmajor.formats.skirmish.reading import parse_roster, read_example, read_roster, roster_from_data
from etatmajor.formats.skirmish.writing import roster_to_data, roster_to_toml, write_roster

__all__ = [
    "parse_roster",
    "read_example",
    "read_roster",
    "roster_from_data",
    "roster_to_data",
    "roster_to_toml",
    "write_roster",
]
