"""What every form comes down to: posts, whose lines are the author's own words or not."""

import datetime
import enum
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from etatmajor.core import Message
from etatmajor.formats.forums import limits
from etatmajor.formats.forums.dates import Stamp
from etatmajor.formats.spreadsheets.cells import clean_text

QUOTE_TAG = re.compile(r"(\[quote(?:[=: ][^\]\n]{0,200})?\]|\[/quote(?::\w{1,12})?\])", re.I)
_STRIKE_TAG = re.compile(r"(\[/?(?:s|strike|del)(?::\w{1,12})?\]|</?(?:s|strike|del)>)", re.I)
_MARKDOWN = re.compile(r"^[ \t]*>>> [\s\S]*|^[ \t]*>.*", re.M)
_PLAIN = re.compile(r"^[ \t]*>.*", re.M)
_STRUCK = re.compile(r"~~[^~\n]+~~")
_EDITED = re.compile(
    r"(?:derni[èe]re (?:[ée]dition|modification)|modifi[ée] en dernier|last edited|[úu]ltima edici[óo]n"
    r"|editado por [úu]ltima vez) (?:par|by|por) .*\d",
    re.I,
)
_SIGNATURE_RULE = re.compile(r"\s*_{15,20}\s*|-- ")


class Role(enum.Enum):
    OWN = enum.auto()
    ROW = enum.auto()  # a row in a table of orders, so never chat
    ASIDE = enum.auto()  # quoted
    STRUCK = enum.auto()  # struck out
    COPIED = enum.auto()  # in a forwarded message or an embed
    SEEMS_QUOTED = enum.auto()  # nothing marks it, but it follows a quotation's source, or is in a mail's history
    MAYBE_QUOTED = enum.auto()  # nothing tells: it counts, unless it is in someone else's post or has been replaced
    BLANK_FORM = enum.auto()  # a line of the order form in our own report, as it was printed
    REPORT_FORM = enum.auto()  # the same, in a copy of the report where other lines have been filled in
    MARGIN = enum.auto()  # a signature or a profile
    AFTER_QUOTE = enum.auto()  # after the start of a quotation whose end cannot be found
    MAYBE_SIGNATURE = enum.auto()  # where an unmarked signature would be
    REPEATED_ENDING = enum.auto()  # the first of the lines that end all of its author's posts


class Line(NamedTuple):
    number: int
    text: str
    role: Role = Role.OWN
    quoting: str = ""  # in or after a quotation: who is quoted
    doubt: Message | None = None  # why it may not be the whole of its order


@dataclass(slots=True)
class Post:
    lines: list[Line]
    author: str = ""
    stamp: Stamp | None = None  # its date as written, from which `timeline` sets the time
    time: datetime.datetime | None = None
    alias: str = ""  # the author's account, where `author` is a nickname
    fault: Message | None = None  # why its orders cannot count
    unmarked: bool = False  # it may hold a signature or a quotation that nothing marks


def body(text: str, first: int = 1, discord: bool = False) -> list[Line]:
    """The lines of a message in BBCode or Markdown. One that is partly quoted or struck out comes twice."""
    unquoted = (_MARKDOWN if discord else _PLAIN).sub(lambda found: _blank(found[0]), text)
    if "/" in unquoted:
        unquoted = _without(QUOTE_TAG, unquoted)
    own = _STRUCK.sub("", _without(_STRIKE_TAG, unquoted) if "/" in unquoted else unquoted)
    return list(_lines(text, unquoted, own, first))


def _lines(text: str, unquoted: str, own: str, first: int) -> Iterator[Line]:
    versions = zip(text.split("\n"), unquoted.split("\n"), own.split("\n"), strict=True)
    for number, (line, not_quoted, kept) in enumerate(versions, first):
        if kept.strip():
            yield Line(number, kept)
        if kept != line:
            yield Line(number, line, Role.STRUCK if not_quoted == line else Role.ASIDE)


def in_role(lines: Iterable[Line], role: Role) -> list[Line]:
    """The author's own words among them take that role."""
    return [line._replace(role=role) if line.role is Role.OWN else line for line in lines]


def _without(tags: re.Pattern[str], text: str) -> str:
    """Blank out what a pair of tags encloses. Lines keep their numbers, and an unclosed tag hides nothing."""
    kept: list[str] = []
    opened: list[int] = []
    for index, part in enumerate(tags.split(text)):
        if index % 2 and part[1] != "/":
            opened.append(len(kept))
        elif index % 2 and opened:
            start = opened.pop()
            kept[start:], part = [_blank("".join(kept[start:]))], ""
        kept.append(part)
    return "".join(kept)


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def signed(lines: list[Line]) -> list[Line]:
    """On a forum, an edit notice or a rule closes the author's words, and the signature follows."""
    closing = (
        index
        for index, line in enumerate(lines)
        if line.role is Role.OWN and (_SIGNATURE_RULE.fullmatch(line.text) or _EDITED.match(line.text.strip()))
    )
    cut = next(closing, len(lines))
    return lines[:cut] + [line._replace(role=Role.MARGIN) for line in lines[cut:]]


class Numbering:
    """Line numbers for a form that has none of its own: those of its messages, set one after another."""

    def __init__(self, discord: bool = False) -> None:
        self._next = 1
        self._characters = 0
        self._discord = discord

    def body(self, text: str, at_least: int = 1) -> list[Line]:
        text = clean_text(text)
        first = max(self._next, at_least)
        self._next = first + text.count("\n") + 1
        self._characters += len(text)
        limits.check_text(self._next, self._characters)
        return body(text, first, self._discord)


def tidy_name(name: str) -> str:
    """An author on one line, and of a length to be stored."""
    return " ".join(unicodedata.normalize("NFC", clean_text(name)).split())[:100]
