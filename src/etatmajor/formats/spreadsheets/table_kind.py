"""The base class of the four kinds of table. A record is one entry of our files, flattened to one row."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from etatmajor.core import Message
from etatmajor.formats.spreadsheets.columns import Column
from etatmajor.formats.toml import KeyPath

G = TypeVar("G")
Record = dict[str, Any]
Key = tuple[str, ...]

_NESTED = ("names", "hq")


class Entry(NamedTuple):
    row: int  # 0 for what the table left as it was
    record: Record  # in a row as it is read, None stands for a blank cell


class Kind(ABC, Generic[G]):
    """One kind of table, for one position or roster. Rows are checked by the reader of that game's own files."""

    title: ClassVar[str]  # of its sheet, in the three languages
    identity: ClassVar[tuple[str, ...]]  # the columns that say which entry a row is
    required: ClassVar[tuple[str, ...]]  # those that no row may leave blank

    @abstractmethod
    def __init__(self, game: G) -> None: ...

    @abstractmethod
    def columns(self) -> list[Column]: ...

    @abstractmethod
    def records(self) -> list[Record]: ...

    @abstractmethod
    def build(self, records: list[Record], notes: list[Message]) -> G:
        """The game with these records in place of its own. Its problems are at the `paths` of the records."""

    @abstractmethod
    def paths(self, records: list[Record]) -> list[KeyPath]: ...

    def complete(self, entries: list[Entry]) -> None:
        """Fill in what a row may leave to be understood."""

    def key(self, record: Record) -> Key:
        return tuple("" if record.get(name) is None else str(record[name]) for name in self.identity)

    def merge(self, entries: list[Entry], replace: bool) -> list[Entry]:
        """A row adds an entry or updates one. With `replace`, the others of the sides that it lists are removed."""
        merged = {self.key(record): Entry(0, record) for record in self.records()}
        for row, record in entries:
            old = merged.get(self.key(record), Entry(0, {}))
            merged[self.key(record)] = Entry(row, given(old.record | record))
        sides = {entry.record.get("side") for entry in entries}
        return [entry for entry in merged.values() if entry.row or not replace or entry.record.get("side") not in sides]


def given(record: Mapping[str, Any]) -> Record:
    return {key: value for key, value in record.items() if value is not None}


def flattened(entry: Mapping[str, Any]) -> Record:
    record = {key: value for key, value in entry.items() if key not in (*_NESTED, "at")}
    record |= {f"{name}.{key}": value for name in _NESTED for key, value in entry.get(name, {}).items()}
    return record | dict(zip("xy", entry.get("at", ()), strict=False))


def nested(record: Record, without: Iterable[str]) -> dict[str, Any]:
    """The reverse of `flattened`."""
    entry: dict[str, Any] = {}
    for key, value in record.items():
        name, dot, inner = key.partition(".")
        if dot:
            entry.setdefault(name, {})[inner] = value
        elif key not in ("x", "y", *without):
            entry[key] = value
    point = [record[key] for key in "xy" if key in record]
    return entry | ({"at": point} if point else {})
