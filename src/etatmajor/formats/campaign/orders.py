"""C4: orders as officers type them, one to a line, among chat. `formats.topics` finds the lines in any source."""

import datetime
import html
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from etatmajor.campaign import Order, Position, Refusal, check_order
from etatmajor.core.errors import InputError, Problem
from etatmajor.core.messages import Message
from etatmajor.core.names import closest, fold, is_number, with_hint
from etatmajor.formats.campaign import arguments
from etatmajor.formats.campaign.destinations import Gazetteer, Reading
from etatmajor.formats.campaign.words import (
    ATTITUDES,
    FIELD_LABELS,
    HOLD,
    LABELS,
    LINKS,
    POSTURE_SPELLINGS,
    POSTURES,
    WAYS,
    Word,
    split_words,
)
from etatmajor.formats.text import FilePath, read_bytes
from etatmajor.formats.topics.dates import MONTH_NAMES, find_zone
from etatmajor.formats.topics.judging import counted
from etatmajor.formats.topics.posts import QUOTE_TAG, Line, Role
from etatmajor.formats.topics.recognition import Context, decode_posts, parse_posts

LONGEST_LINE = 2000

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060]|\x1b\\[[0-9;]*m")
_STYLES = (
    r"b|i|u|s|strike|del|em|strong|\*|list|ul|ol|li|code|color|colour|size|font|span|center|left|right|justify|align"
    r"|indent|spoiler|hide|highlight|url|table|tr|td|th|h\d|p|br|hr"
)
_TAG = re.compile(rf"\[img.*?\[/img\]|\[/?(?:{_STYLES})(?:[=:][^\]]*)?\]|</?(?:{_STYLES})(?: [^<>]*)?/?>", re.I)
_ITEM = re.compile(r"\[\*\]|\[/(?:tr|li)\]|<br ?/?>", re.I)
_NEXT_ORDER = re.compile(r";\s+(?=\d+[^\w;]+[^\W\d]{5,}[^\w;]+[AC]\b)", re.I)
_SIGNED = re.compile(r"\W{0,9}(\w[^:]{0,60}):\W{0,9}([0-9]{1,9})\b")
_MENTION = re.compile(r"^\s*@\w+|<a?[@:][^<>\s]*>")
_COMMENT = re.compile(r"(?<=\S)\s+(?:#\s|//).*|\s(?:[:;]-?[)(DPp]|:\w+:|\((?:edited|modifié|editado)\))(?=\s|$)")
_BRACKETS = re.compile(r"\([^()]*\)")
_LIST_NUMBER = re.compile(r"^\s*\d{1,3}[.)]\s+(?=[*_`]*\d+\W+[^\W\d])")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}\b|\d\d?[:h]\d\d\b")
_ORDINAL = re.compile(r"(\d+)(?:e|eme|ere?|st|nd|rd|th)")
_GLUED = re.compile(r"(\d+)([^\W\d]{5,})|([ac])(\d+)", re.I)  # "180Prudente", "C14"

Time = datetime.datetime | None


def read_orders(path: FilePath, side: str, position: Position, *, now: Time = None) -> list[Order | Refusal]:
    """As `parse_orders`, for a file. Without `now`, a date such as "yesterday" counts from when the file was saved."""
    data = read_bytes(path)
    with suppress(OSError, ValueError, OverflowError):
        now = now or datetime.datetime.fromtimestamp(Path(path).stat().st_mtime, datetime.UTC)
    return parse_orders(data, side, position, name=str(path), now=now)


def parse_orders(
    content: str | bytes, side: str, position: Position, *, name: str = "", now: Time = None
) -> list[Order | Refusal]:
    """An order for each line that is one, and a refusal for each that only looks like one. `resolve` takes both.

    The content is a list of orders, a forum topic, an export or a sheet; as bytes, it may be a workbook or text in any
    usual encoding. `name` is the file's, for errors. `now` is when it was copied: without it, a post whose date is
    relative or has no year takes its neighbour's.
    """
    if side not in position.sides:
        raise InputError(Problem(with_hint(Message("unknown side {side}", side=side), side, position.sides)))

    def is_enemy(typed: str) -> bool:
        """Whether a sheet's name or a cell names the other side, and not this one: "Alliés", "Ordres Alliés"."""
        named = set()
        for word in {typed, *typed.split()} - {""}:
            with suppress(InputError):
                named.add(arguments.side(position, word, ""))
        return named == {position.enemy_of(side)}

    context = Context(find_zone(position.settings.timezone) or datetime.UTC, now, is_enemy)
    try:
        posts = decode_posts(content, context) if isinstance(content, bytes) else parse_posts(content, context)
        for post in posts:
            post.lines = [part for line in post.lines for part in _parted(line)]
        return counted(posts, _Reader(position, side).read, position)
    except InputError as error:
        raise InputError(*(replace(problem, file=name) for problem in error.problems)) from None


def _parted(line: Line) -> list[Line]:
    """A list in BBCode or HTML may be all on one line, and so may orders with semicolons between them."""
    parts = _ITEM.split(line.text)
    if len(parts) == 1 and ";" in line.text and not re.search("[(#]|//", line.text):  # not within a comment
        parts = _NEXT_ORDER.split(line.text)
        if not any(word.folded in POSTURES for word in split_words(parts[0][:LONGEST_LINE])[1:2]):
            return [line]
    return [line._replace(text=part) for part in parts] if len(parts) > 1 else [line]


class _Reader:
    def __init__(self, position: Position, side: str) -> None:
        self._position = position
        self._side = side
        self._gazetteer = Gazetteer(position.map)

    def read(self, source: Line) -> Order | Refusal | None:
        line, number = source.text.strip()[:LONGEST_LINE], source.number
        found = [
            self._read_words(words, line, number)
            if words and (source.role is Role.ROW or self._looks_like_order(words))
            else None
            for words in (_bare(split_words(version)) for version in _versions(self._unsigned(line)))
        ]
        if re.match(r"#\s|//", line):  # a comment, but say so if it hides a whole order
            cause = Message("the line begins as a comment, so its order does not count")
            return Refusal(self._side, number, line, cause) if isinstance(found[-1], Order) else None
        # The brackets are a comment, unless they are part of a region's name.
        if len(found) > 1 and isinstance(order := found[0], Order):
            regions = [self._position.map.regions[name] for name in order.to]
            if any("(" in name for region in regions for name in (region.name, *region.names.values())):
                return order
        if found[-1] is None and found[0] is not None:
            return Refusal(self._side, number, line, Message("an order in brackets does not count"))
        return found[-1]

    def _unsigned(self, line: str) -> str:
        """Without the name of the formation's own officer before it, as in "Falke : 180 – …"."""
        signed = _SIGNED.match(line)
        formation = signed and self._position.formations.get(f"{self._side}/{int(signed[2])}")
        own = signed and formation and fold(formation.officer or "") == fold(signed[1].strip(" *"))
        return line[signed.start(2) :] if signed and own else line

    def _read_words(self, words: list[Word], line: str, number: int) -> Order | Refusal:
        if cause := _bad_head(words):
            return Refusal(self._side, number, line, cause)
        posture, attitude = POSTURES[words[1].folded], ATTITUDES[words[2].folded]
        order = Order(self._side, int(words[0].folded), posture, attitude, line=number, text=line)
        readings = self._gazetteer.readings(words[3:]) or self._gazetteer.readings(_without(words[3:], LINKS))
        if not readings:
            return Refusal(self._side, number, line, self._gazetteer.complaint(words[3:]))
        return self._choose(order, readings)

    def _choose(self, order: Order, readings: list[Reading]) -> Order | Refusal:
        """The reading that follows the separators, else the only legal one. The rules refuse an illegal one."""
        readings = [reading for reading in readings if reading.natural] or readings
        orders = list(dict.fromkeys(replace(order, by=reading.by, to=reading.to) for reading in readings))
        legal = [each for each in orders if not check_order(self._position, each)] if len(orders) > 1 else orders
        if len(legal) > 1:
            one, other = (" – ".join(each.to) for each in legal[:2])
            cause = Message("this could mean {one} or {other}; give the regions by number", one=one, other=other)
            return Refusal(order.side, order.line, order.text, cause)
        return (legal or orders)[0]

    def _looks_like_order(self, words: list[Word]) -> bool:
        if any(_is_posture_field(words, index) for index, word in enumerate(words) if word.folded in POSTURES):
            return True
        if len(words) < 2 or not is_number(words[0].folded) or _is_date(words):
            return False
        if len(words) > 2 and words[2].folded in ("a", "c") and (words[2].separated or words[2].written in "AC"):
            return True
        if len(words) > 8:
            return False
        known = f"{self._side}/{int(words[0].folded)}" in self._position.formations
        telling = [self._belongs_in_an_order(word) for word in words[1:]]
        if not words[1].separated and words[1].gap != "-":  # a sentence, unless it has only the words of an order
            return (known and all(telling)) or _near_posture(words)
        fields = sum(word.separated for word in words[1:])
        return fields >= (1 if known and any(telling) else 2 if known or any(telling) else 3) or _near_posture(words)

    def _belongs_in_an_order(self, word: Word) -> bool:
        return any(word.folded in words for words in (HOLD, POSTURES, ATTITUDES, WAYS)) or bool(
            self._gazetteer.find([word])
        )


def _is_posture_field(words: list[Word], index: int) -> bool:
    """Whether the posture at that index is set in an order, and not in a sentence."""
    attitude = any(word.folded in ATTITUDES and word.written != "à" for word in words[index + 1 : index + 2])
    if index and words[index - 1].folded[:1].isdigit():
        return attitude or words[index].separated
    return attitude and _in_fields(words[index:])


def _versions(line: str) -> Iterator[str]:
    """The line without its markup and comments, then without its brackets too if it has any."""
    if "Ã" in line or "â€" in line:  # UTF-8 that some program took for cp1252
        with suppress(UnicodeError):
            line = line.encode("cp1252").decode()
    if "[" in line or "<" in line:
        line = _TAG.sub(" ", QUOTE_TAG.sub(" ", line))
    line = re.sub(r"&#?\w{2,7};", lambda entity: html.unescape(entity[0]), _MENTION.sub(" ", line))
    line = _INVISIBLE.sub("", unicodedata.normalize("NFKC", line))
    line = _COMMENT.sub("", _LIST_NUMBER.sub("", line))
    yield line
    if "(" in line:
        while (shorter := _BRACKETS.sub(" ", line)) != line:
            line = shorter
        yield line.partition("(")[0]


def _bare(words: list[Word]) -> list[Word]:
    """The words from the number on, without labels, and parted where a space was left out."""
    start = next((index for index, word in enumerate(words) if word.folded not in LABELS), 0)
    if not words or not words[start].folded[:1].isdigit():
        return words
    bare = _without(words[start:], FIELD_LABELS, before=":")
    for index in (0, 2):
        glued = _GLUED.fullmatch(bare[index].written) if index < len(bare) else None
        parts = split_words(" ".join(filter(None, glued.groups()))) if glued else []
        if parts and (parts[1] if index == 0 else bare[1]).folded in POSTURES:
            bare[index : index + 1] = [parts[0]._replace(gap=bare[index].gap), parts[1]]
    if (ordinal := _ORDINAL.fullmatch(bare[0].folded)) and len(bare) > 2 and bare[1].folded in POSTURES:
        bare[0] = bare[0]._replace(folded=ordinal[1])
    return bare if is_number(bare[0].folded) else words


def _without(words: list[Word], labels: frozenset[str], before: str = "") -> list[Word]:
    """Drop those labels that are followed by a word, and by that mark. Each leaves a separator."""
    kept = words[-1:]
    for word in reversed(words[:-1]):
        if word.folded in labels and before in kept[-1].gap:
            kept[-1] = kept[-1]._replace(gap=" – ")
        else:
            kept.append(word)
    return kept[::-1]


def _in_fields(words: list[Word]) -> bool:
    """Whether a posture and an attitude stand as fields, and not as in "a brave, a fool"."""
    apart = [word.separated or word.gap == "-" for word in words[1:3]]
    return all(apart) or (len(words) > 2 and (words[2].folded in HOLD or is_number(words[2].folded)))


def _is_date(words: list[Word]) -> bool:
    text = "".join(word.gap + word.written for word in words).lstrip(words[0].gap)
    return bool(_DATE.match(text)) or any(word.folded in MONTH_NAMES for word in words[1:5])


def _near_posture(words: list[Word]) -> bool:
    return (
        len(words) > 2
        and (words[1].separated or words[2].folded in ATTITUDES)
        and bool(closest(words[1].written, POSTURES))
    )


def _bad_head(words: list[Word]) -> Message | None:
    """What is wrong with the number, the posture and the attitude."""
    if not is_number(words[0].folded):
        return Message("an order begins its line with the formation's number, as in 180 – Prudente – C – 14")
    if len(words) == 1:
        return Message("the posture is missing")
    posture, attitude = words[1], words[2] if len(words) > 2 else None
    if posture.folded not in POSTURES:
        if guess := closest(posture.written, POSTURE_SPELLINGS):
            return Message("{cause}: did you mean {guess}?", cause=posture.written, guess=guess)
        return Message(
            "{word} is not a posture; the number is followed by discreet, cautious, regular, brave or heroic",
            word=posture.written,
        )
    if attitude is None or attitude.folded not in ATTITUDES:
        return Message("the posture must be followed by the attitude, A (autonomous) or C (concerted)")
    return None
