"""An order that runs over several lines, as a mail program or a narrow box leaves it."""

import re
from collections.abc import Iterator

from etatmajor.campaign import Order
from etatmajor.core import Message
from etatmajor.formats.campaign.cleaning import bare, versions
from etatmajor.formats.campaign.order_line import LineReader
from etatmajor.formats.campaign.words import DANGLING, POSTURES, split_words
from etatmajor.formats.forums.posts import Line, Role

_MOST_LINES = 6  # one for each part of an order
_LONGEST = 200
_DIGIT = re.compile(r"\d")
_BEGINS_WITH_A_SEPARATOR = re.compile(r"\s*(?:[-‐‑–—−/→,;]|=>|(?:puis|then|luego)\b)", re.I)
_COMMENTED = re.compile(r"\s(?:#\s|//)")


def unwrapped(lines: list[Line], reader: LineReader) -> Iterator[Line]:
    """With the lines of each such order joined. Where that is not sure, the order has a doubt."""
    index = 0
    while index < len(lines):
        line, used = lines[index], 1
        if line.role not in (Role.ROW, Role.MARGIN) and _may_begin_an_order(lines[index : index + 2]):
            line, used = _whole(line, _continuations(lines, index, reader), reader)
        yield line
        index += used


def _may_begin_an_order(lines: list[Line]) -> bool:
    """The number is on the first of them, and the posture on one or the other."""
    if len(lines[0].text) > _LONGEST or not _DIGIT.search(lines[0].text):
        return False
    return any(word.folded in POSTURES for line in lines for word in bare(split_words(line.text[:_LONGEST])))


def _continuations(lines: list[Line], index: int, reader: LineReader) -> list[Line]:
    """The next lines, for as long as each could be more of an order, and does not begin another."""
    found, first = list[Line](), lines[index]
    if _COMMENTED.search(first.text):
        return []
    for before, line in zip(lines[index : index + _MOST_LINES], lines[index + 1 : index + _MOST_LINES], strict=False):
        # A paste may have an empty line after each.
        if not 0 < line.number - before.number <= 2 or len(line.text) > _LONGEST or not _quoted_alike(first, line):
            break
        words = split_words(list(versions(line.text))[-1])
        if not words or not reader.could_go_on(words[0]) or (len(words) > 1 and words[1].folded in POSTURES):
            break
        if not all(map(reader.could_go_on, words)):
            # "– 50 if we can": its first word alone, with no separator, is enough for a doubt.
            goes_on = not found and _BEGINS_WITH_A_SEPARATOR.match(line.text) and not _is_open(first.text)
            return (
                [line._replace(text=words[0].written)] if goes_on and isinstance(reader.read(first), Order) else found
            )
        found.append(line)
    return found


def _is_open(text: str) -> bool:
    return _dangles(text) or text.rstrip().endswith((",", ";"))


def _quoted_alike(first: Line, line: Line) -> bool:
    quoted = (Role.ASIDE, Role.SEEMS_QUOTED)
    return first.role is line.role or (first.role in quoted and line.role in quoted)


def _dangles(text: str) -> bool:
    return bool(DANGLING.search(text))


def _whole(line: Line, following: list[Line], reader: LineReader) -> tuple[Line, int]:
    """The line with those that complete it, and how many lines that is."""
    if not following and not _dangles(line.text):
        return line, 1
    best, used, text = line, 1, line.text.rstrip()
    order = reader.read(line)
    for count, more in enumerate(following, 2):
        rest = more.text.strip().lstrip("> ") if more.role is not Role.OWN else more.text.strip()
        marked = _is_open(text) or bool(_BEGINS_WITH_A_SEPARATOR.match(rest))
        text = text + rest if re.search(r"[^\W\d]{2}-$", text) and rest[:1].isalpha() else f"{text} {rest}"
        longer = reader.read(line._replace(text=text))
        if not isinstance(longer, Order) or (isinstance(order, Order) and longer.is_same(order) and not marked):
            continue
        # A whole order followed by a bare number may as well be followed by a count of likes.
        if isinstance(order, Order) and not longer.is_same(order) and not _dangles(best.text):
            legal = reader.is_legal(longer)
            if not legal and not marked:
                break
            if not legal or not (marked or longer.standing):
                cause = Message(
                    "the next line, “{text}”, is not read as part of it; if it is, put the order on one line",
                    text=rest[:80],
                )
                return best._replace(doubt=cause), used
        best, used, order = line._replace(text=text), count, longer
    if isinstance(order, Order) and order.to and _dangles(list(versions(best.text))[-1]):
        best = best._replace(doubt=Message("the line ends in a separator, so a region may be missing"))
    return best, used
