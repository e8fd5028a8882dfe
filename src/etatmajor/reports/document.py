"""A report before it has a markup. Every string in it is plain text, which each writer escapes for itself."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# Control characters, those that XML forbids, and those that reverse the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Grid:
    """A table. The first cell of a row names it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    code: tuple[int, ...] = ()  # the columns that are to be copied as they are


@dataclass(frozen=True)
class Verbatim:
    """Lines to be copied as they are."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Picture:
    file: str  # beside the report
    caption: str


Block = Heading | Paragraph | Bullets | Grid | Verbatim | Picture
Document = list[Block]


def section(title: str, blocks: Document, level: int = 2) -> Document:
    """Nothing, if there is nothing to put under the title."""
    return [Heading(title, level), *blocks] if blocks else []


def grid(header: Sequence[object], rows: Sequence[Sequence[object]], code: tuple[int, ...] = ()) -> Document:
    """Nothing, if there is no row."""
    return [Grid(list(map(str, header)), [list(map(str, row)) for row in rows], code)] if rows else []


def bullets(items: Sequence[str]) -> Document:
    """Nothing, if there is no item."""
    return [Bullets(items)] if items else []


def printable(text: str) -> str:
    """The text on one line, with nothing that could steer a terminal or break a file."""
    return _UNPRINTABLE.sub(" ", text)
