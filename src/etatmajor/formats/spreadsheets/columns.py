"""A column: its names, and how its cells are read and written.

The words here are part of the format, so they are not in the catalogues: each is read in all three languages at once.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from etatmajor.core import Message, Term, fold
from etatmajor.formats.skirmish.words import SIDE_SPELLINGS, Words
from etatmajor.formats.spreadsheets.cells import Number, heading
from etatmajor.formats.spreadsheets.writing import Cell
from etatmajor.formats.values import BadValue, choice, expected, text

_LANGUAGES = ("en", "fr", "es")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([.,'’\s])\d{3})(?:\1\d{3})*")
_DECIMAL = re.compile(r"[-+]?(?:\d{1,12}(?:[.,]\d{0,20})?|[.,]\d{1,20})")
_YES = frozenset(("yes", "oui", "si", "y", "o", "s", "x", "1", "true", "vrai", "verdadero", "✓", "✔"))
_NO = frozenset(("no", "non", "n", "0", "false", "faux", "falso"))


def in_language(spellings: str, language: str) -> str:
    """Spellings are the English, the French and the Spanish, then any others, with commas between them."""
    return spellings.split(", ")[_LANGUAGES.index(language)]


class Content(NamedTuple):
    read: Callable[[str], Any]  # a cell that is not blank, into a value as our files have it
    write: Callable[[Any, str], Cell] = lambda value, language: value


@dataclass(frozen=True)
class Column:
    key: str  # in our files; with a dot if it is within a table
    spellings: str
    content: Content
    default: Any = None  # what a blank cell means, where an export should spell it out

    @cached_property
    def headings(self) -> frozenset[str]:
        return frozenset(map(heading, (self.key, *self.spellings.split(", "))))

    def cell(self, record: Mapping[str, Any], language: str) -> Cell:
        value = record.get(self.key, self.default)
        return "" if value is None else self.content.write(value, language)


def _whole(cell: str) -> int | str:
    """What is not a whole number is left for the file's own reader to refuse, with its range."""
    found = re.fullmatch(r"\+?(\d{1,12})(?:[.,]00?)?", cell)
    return int(found[1]) if found else cell


def _points(cell: str) -> int | str:
    """Points are whole, and in the thousands: 2.000 and 2,000 can only be 2000."""
    grouped = not isinstance(cell, Number) and _THOUSANDS.fullmatch(re.sub(r"[.,]00?$", "", cell))
    return _whole(re.sub(r"\D", "", grouped[0]) if grouped else cell)


def _decimal(cell: str) -> float:
    plain = re.sub(r"\s", "", cell.replace("−", "-"))
    if not isinstance(cell, Number):
        if _THOUSANDS.fullmatch(plain.lstrip("+-")):
            whole = re.sub("[.,]", "", plain)
            raise BadValue(
                Message("{value} is ambiguous: write {whole}, or {value}0 for a decimal", value=plain, whole=whole)
            )
        if not _DECIMAL.fullmatch(plain):
            raise expected(Message("a number"), cell)
    value = float(plain.replace(",", "."))
    return int(value) if value.is_integer() else value


def _flag(cell: str) -> bool:
    word = fold(re.sub(r"[.,]0+$", "", cell))
    if word not in _YES | _NO:
        raise expected(Message("yes or no"), cell)
    return word in _YES


def _identifier(cell: str) -> str:
    return text(re.sub(r"^(\d+)[.,]0$", r"\1", cell))


def words(spellings: Mapping[str, str], own: Collection[str] = ()) -> Content:
    """One of some words. The names that a position has of its `own` come first, and others are left to its reader."""
    known, folded = Words(spellings), {fold(name): name for name in own}

    def read(cell: str) -> str:
        word = text(cell)
        return folded.get(fold(word)) or known.find(word) or word

    def write(value: str, language: str) -> str:
        word = in_language(spellings[value], language) if value in spellings else value
        return word if read(word) == value else value

    return Content(read, write)


_SIDES = {"axis": Term("side", "Axis"), "allies": Term("side", "Allies")}


def side(own: Collection[str], closed: bool = False) -> Content:
    """A column of sides. If it is `closed`, a cell must name one of the sides given."""
    usual = SIDE_SPELLINGS | {"neutral": "neutral, neutre, neutral"}
    spelled = {fold(name): name for name in own}
    named, known = words({spelled.get(name, name): spellings for name, spellings in usual.items()}, own), choice(own)

    def read_own(cell: str) -> str:
        try:
            return known(named.read(cell))
        except BadValue:
            unknown, sides = Message("unknown value {value}", value=text(cell)), [_SIDES.get(n, n) for n in own]
            raise BadValue(Message("{cause}; the choices are {choices}", cause=unknown, choices=tuple(sides))) from None

    return Content(read_own, named.write) if closed else named


def size(names: Content) -> Content:
    return Content(lambda cell: names.read(cell) if cell[:1].isalpha() else _points(cell))


TEXT = Content(text)
ID = Content(_identifier, lambda value, language: str(value))
WHOLE = Content(_whole)
POINTS = Content(_points)
DECIMAL = Content(_decimal)
FLAG = Content(_flag, lambda value, language: in_language("yes, oui, sí" if value else "no, non, no", language))

SIDE = "Side, Camp, Bando, faction"
X, Y = Column("x", "X, X, X", DECIMAL), Column("y", "Y, Y, Y", DECIMAL)
