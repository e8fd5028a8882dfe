"""C4: orders as officers type them, one to a line, among chat."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from etatmajor.campaign import Order, Position, Refusal, check_order
from etatmajor.core.errors import InputError, Problem
from etatmajor.core.messages import Message
from etatmajor.core.names import closest, is_number, with_hint
from etatmajor.formats.campaign.destinations import Gazetteer, Reading
from etatmajor.formats.campaign.words import (
    ATTITUDES,
    HOLD,
    LABELS,
    MONTHS,
    POSTURE_SPELLINGS,
    POSTURES,
    WAYS,
    Word,
    split_words,
)
from etatmajor.formats.text import FilePath, read_text

LONGEST_LINE = 2000

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060]|\x1b\\[[0-9;]*m")
_TAG = re.compile(r"\[/?(?:b|i|u|s|\*|list|code|color|size|font|center|left|right|spoiler|hide)(?:=[^\]]*)?\]", re.I)
_QUOTE = re.compile(r"(\[quote(?:[= ][^\]\n]{0,200})?\]|\[/quote\])", re.I)
_COMMENT = re.compile(r"(?<=\S)\s+(?:#\s|//).*|\s(?:[:;]-?[)(DPp]|:\w+:)(?=\s|$)")
_BRACKETS = re.compile(r"\([^()]*\)")
_LIST_NUMBER = re.compile(r"^\s*\d{1,3}[.)]\s+(?=\d+\W+[^\W\d])")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}\b|\d\d?[:h]\d\d\b")


def read_orders(path: FilePath, side: str, position: Position) -> list[Order | Refusal]:
    return parse_orders(read_text(path), side, position)


def parse_orders(text: str, side: str, position: Position) -> list[Order | Refusal]:
    """An order for each line that is one, and a refusal for each that only looks like one. `resolve` takes both."""
    if side not in position.sides:
        raise InputError(Problem(with_hint(Message("unknown side {side}", side=side), side, position.sides)))
    reader = _Reader(position, side)
    text = re.sub(r"\r\n?", "\n", text)
    found: list[Order | Refusal] = []
    quoted: list[Order] = []
    for number, (line, own) in enumerate(zip(text.split("\n"), _unquoted(text).split("\n"), strict=True), 1):
        if read := reader.read(own, number):
            found.append(read)
        elif own != line and isinstance(read := reader.read(_QUOTE.sub(" ", line), number), Order):
            quoted.append(replace(read, text=line.strip()[:LONGEST_LINE]))
    # A quotation usually repeats an order. One that does not was perhaps meant as one.
    given = {order.number for order in found if isinstance(order, Order)}
    cause = Message("a quoted order does not count")
    found += [Refusal(side, order.line, order.text, cause) for order in quoted if order.number not in given]
    return sorted(found, key=lambda each: each.line)


def _unquoted(text: str) -> str:
    """Blank out what is quoted from another post. Lines keep their numbers, and an unclosed quote hides nothing."""
    parts = _QUOTE.split(text)
    opened: list[int] = []
    for index in range(1, len(parts), 2):
        if parts[index][1] != "/":
            opened.append(index)
        elif opened:
            start = opened.pop()
            parts[start : index + 1] = [re.sub(r"[^\n]", "", part) for part in parts[start : index + 1]]
    return re.sub(r"(?m)^[ \t]*>.*", "", "".join(parts))


class _Reader:
    def __init__(self, position: Position, side: str) -> None:
        self._position = position
        self._side = side
        self._gazetteer = Gazetteer(position.map)

    def read(self, line: str, number: int) -> Order | Refusal | None:
        line = line[:LONGEST_LINE].strip()
        versions = list(_versions(line))
        found = [self._read_words(_unlabelled(split_words(version)), line, number) for version in versions]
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

    def _read_words(self, words: list[Word], line: str, number: int) -> Order | Refusal | None:
        if not self._looks_like_order(words):
            return None
        if cause := _bad_head(words):
            return Refusal(self._side, number, line, cause)
        posture, attitude = POSTURES[words[1].folded], ATTITUDES[words[2].folded]
        order = Order(self._side, int(words[0].folded), posture, attitude, line=number, text=line)
        readings = self._gazetteer.readings(words[3:])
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
    line = _INVISIBLE.sub("", unicodedata.normalize("NFKC", line))
    line = _COMMENT.sub("", _LIST_NUMBER.sub("", _TAG.sub(" ", line)))
    yield line
    if "(" in line:
        while (shorter := _BRACKETS.sub(" ", line)) != line:
            line = shorter
        yield line.partition("(")[0]


def _unlabelled(words: list[Word]) -> list[Word]:
    start = next((index for index, word in enumerate(words) if word.folded not in LABELS), 0)
    return words[start:] if words and is_number(words[start].folded) else words


def _in_fields(words: list[Word]) -> bool:
    """Whether a posture and an attitude stand as fields, and not as in "a brave, a fool"."""
    apart = [word.separated or word.gap == "-" for word in words[1:3]]
    return all(apart) or (len(words) > 2 and (words[2].folded in HOLD or is_number(words[2].folded)))


def _is_date(words: list[Word]) -> bool:
    text = "".join(word.gap + word.written for word in words).lstrip(words[0].gap)
    return bool(_DATE.match(text)) or any(word.folded in MONTHS for word in words[1:5])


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
