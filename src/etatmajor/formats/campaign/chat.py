"""Telling chat from a line that was meant as an order, which is never dropped in silence (C4)."""

import re
from collections.abc import Container

from etatmajor.core import closest, is_number
from etatmajor.formats.campaign.destinations import Gazetteer
from etatmajor.formats.campaign.words import ATTITUDES, HOLD, POSTURES, WAYS, Word
from etatmajor.formats.forums.dates import MONTH_NAMES

_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}\b|\d\d?[:h]\d\d\b")
_PAST_LATIN = "\u0250"
_LONGEST_GUESS = 8  # words, in a line with neither a posture nor an attitude


def looks_like_order(words: list[Word], numbers: Container[int], gazetteer: Gazetteer) -> bool:
    """`numbers` are those of the side's formations."""
    if any(_is_posture_field(words, index) for index, word in enumerate(words) if word.folded in POSTURES):
        return True
    if len(words) > 2 and _mixes_alphabets(words[0]) and words[1].folded in POSTURES:
        return True
    if len(words) < 2 or not is_number(words[0].folded) or _is_date(words):
        return False
    if len(words) == 2 and words[1].gap == " / " and is_number(words[1].folded):  # a post's place in its topic
        return False
    if len(words) > 2 and words[2].folded in ("a", "c") and (words[2].separated or words[2].written in "AC"):
        return True
    if len(words) > _LONGEST_GUESS:
        return False
    known = int(words[0].folded) in numbers
    order_words = [_belongs_in_an_order(word, gazetteer) for word in words[1:]]
    if known and len(words) == 2 and _is_a_cut_posture(words[1]):
        return True
    if known and any(order_words) and any(map(_mixes_alphabets, words)):
        return True
    if not words[1].separated and words[1].gap != "-":  # a sentence, unless it has only the words of an order
        return (known and all(order_words)) or _near_posture(words)
    # Three signs are enough: each separator, a formation's number, a word of an order. One must be a separator.
    separators = sum(word.separated for word in words[1:])
    return separators + known + any(order_words) >= 3 or _near_posture(words)


def _mixes_alphabets(word: Word) -> bool:
    """Whether a letter of another alphabet stands alone, or among Latin letters or digits."""
    foreign = sum(letter >= _PAST_LATIN for letter in word.written)
    return 0 < foreign < max(len(word.written), 2)


def _is_a_cut_posture(word: Word) -> bool:
    return word.separated and len(word.folded) > 2 and any(each.startswith(word.folded) for each in POSTURES)


def _belongs_in_an_order(word: Word, gazetteer: Gazetteer) -> bool:
    return any(word.folded in words for words in (HOLD, POSTURES, ATTITUDES, WAYS)) or bool(gazetteer.find([word]))


def _is_posture_field(words: list[Word], index: int) -> bool:
    """Whether the posture at that index is set in an order, and not in a sentence."""
    attitude = any(word.folded in ATTITUDES and word.written != "à" for word in words[index + 1 : index + 2])
    if index and words[index - 1].folded[:1].isdigit():
        return attitude or words[index].separated
    return attitude and _in_fields(words[index:])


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
