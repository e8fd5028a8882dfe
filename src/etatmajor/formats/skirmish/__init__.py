"""Roster files, and the rules file that replaces the stand-ins. See docs/skirmish-commands.md."""

from etatmajor.formats.skirmish.reading import (
    parse_roster,
    read_character,
    read_example,
    read_roster,
    read_rules,
    roster_from_data,
)
from etatmajor.formats.skirmish.settings import rules_template
from etatmajor.formats.skirmish.writing import figure_to_toml, roster_to_data, roster_to_toml, write_roster

__all__ = [
    "figure_to_toml",
    "parse_roster",
    "read_character",
    "read_example",
    "read_roster",
    "read_rules",
    "roster_from_data",
    "roster_to_data",
    "roster_to_toml",
    "rules_template",
    "write_roster",
]
