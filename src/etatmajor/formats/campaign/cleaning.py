"""From a line as it was posted to the bare words of an order: without markup, comments or labels."""

import html
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from etatmajor.core import is_number
from etatmajor.formats.campaign.words import FIELD_LABELS, LABELS, POSTURES, Word, split_words
from etatmajor.formats.forums.posts import QUOTE_TAG, Line

LONGEST_LINE = 2000

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069]|\x1b\\[[0-9;]*m")
_STYLES = (
    r"b|i|u|s|strike|del|em|strong|\*|list|ul|ol|li|code|color|colour|size|font|span|center|left|right|justify|align"
    r"|indent|spoiler|hide|highlight|url|table|tr|td|th|h\d|p|br|hr"
)
_TAG = re.compile(rf"\[img.*?\[/img\]|\[/?(?:{_STYLES})(?:[=:][^\]]*)?\]|</?(?:{_STYLES})(?: [^<>]*)?/?>", re.I)
_ITEM = re.compile(r"\[\*\]|\[/(?:tr|li)\]|<br ?/?>", re.I)
_NEXT_ORDER = re.compile(r";\s+(?=\d+[^\w;]+[^\W\d]{5,}[^\w;]+[AC]\b)", re.I)
_MENTION = re.compile(r"^\s*@\w+|<a?[@:][^<>\s]*>")
_COMMENT = re.compile(r"(?<=\S)\s+(?:#\s|//).*|\s(?:[:;]-?[)(DPp]|:\w+:|\((?:edited|modifié|editado)\))(?=\s|$)")
_BRACKETS = re.compile(r"\([^()]*\)")
_LIST_NUMBER = re.compile(r"^\s*\d{1,3}[.)]\s+(?=[*_`]*\d+\W+[^\W\d])")
_ORDINAL = re.compile(r"(\d+)(?:e|eme|ere?|st|nd|rd|th)")
_GLUED = re.compile(r"(\d+)([^\W\d]{5,})|([ac])(\d+)", re.I)  # "180Prudente", "C14"


def parted(line: Line) -> list[Line]:
    """A list in BBCode or HTML may be all on one line, and so may orders with semicolons between them."""
    parts = _ITEM.split(line.text)
    if len(parts) == 1 and ";" in line.text and not re.search("[(#]|//", line.text):  # not within a comment
        parts = _NEXT_ORDER.split(line.text)
        if not any(word.folded in POSTURES for word in split_words(parts[0][:LONGEST_LINE])[1:2]):
            return [line]
    return [line._replace(text=part) for part in parts] if len(parts) > 1 else [line]


def versions(line: str) -> Iterator[str]:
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


def bare(words: list[Word]) -> list[Word]:
    """The words from the number on, without labels, and parted where a space was left out."""
    start = next((index for index, word in enumerate(words) if word.folded not in LABELS), 0)
    if not words or not words[start].folded[:1].isdigit():
        return words
    kept = without(words[start:], FIELD_LABELS, before=":")
    for index in (0, 2):
        glued = _GLUED.fullmatch(kept[index].written) if index < len(kept) else None
        parts = split_words(" ".join(filter(None, glued.groups()))) if glued else []
        if parts and (parts[1] if index == 0 else kept[1]).folded in POSTURES:
            kept[index : index + 1] = [parts[0]._replace(gap=kept[index].gap), parts[1]]
    if (ordinal := _ORDINAL.fullmatch(kept[0].folded)) and len(kept) > 2 and kept[1].folded in POSTURES:
        kept[0] = kept[0]._replace(folded=ordinal[1])
    return kept if is_number(kept[0].folded) else words


def without(words: list[Word], labels: frozenset[str], before: str = "") -> list[Word]:
    """Drop those labels that are followed by a word, and by that mark. Each leaves a separator."""
    kept = words[-1:]
    for word in reversed(words[:-1]):
        if word.folded in labels and before in kept[-1].gap:
            kept[-1] = kept[-1]._replace(gap=" – ")
        else:
            kept.append(word)
    return kept[::-1]
