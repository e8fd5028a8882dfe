"""What was understood of a spreadsheet or of another program's file. `formats` makes these for `reports` to show."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from etatmajor.core.messages import Message

G = TypeVar("G")


@dataclass(frozen=True)
class Import:
    """The files that an import would write, with what it found and what it left out."""

    format: str  # "triplea", "tiled" or "vassal"
    title: str
    files: Mapping[str, str | bytes] = field(repr=False)  # by name; the position is always position.toml
    counts: Mapping[str, int]
    warnings: tuple[Message, ...]
    details: Mapping[str, object] = field(default_factory=dict, repr=False)  # plain data, as in the JSON
    revised: Mapping[str, str] = field(default_factory=dict, repr=False)  # the user's texts that `files` carry on

    @property
    def game(self) -> str:
        return "campaign" if self.format == "triplea" else "supply"


@dataclass(frozen=True)
class Change:
    """One row of the result: "added", "changed", the "same" or "removed"."""

    state: Literal["added", "changed", "same", "removed"]
    cells: tuple[str | int | float, ...]  # as an export would have them
    changed: tuple[str, ...] = ()  # the headings of those that differ


@dataclass(frozen=True)
class Imported(Generic[G]):
    """What was understood, to be shown before `game` is kept."""

    game: G  # the position or the roster, with the table applied
    header: tuple[str, ...]
    changes: tuple[Change, ...]
    kept: int  # entries that the table does not list, and leaves as they were
    notes: tuple[Message, ...]
