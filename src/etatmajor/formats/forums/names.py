"""Comparing words and names as people write them."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from etatmajor.campaign import Order, Position
from etatmajor.core import fold


def gist(text: str) -> str:
    """Its words, without case, accents or punctuation."""
    return " ".join(filter(None, (_word_gist(word[:200]) for word in text.split())))


@lru_cache(maxsize=8192)
def _word_gist(word: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(word)))


@lru_cache(maxsize=4096)
def is_named(officer: str, author: str) -> bool:
    """A name may be dressed up, as "[Axe] Cdt Brumelin" or "brumelin#1234"."""
    one, other = gist(officer) or officer, gist(author) or author
    return bool(one) and (f" {one} " in f" {other} " or one.replace(" ", "") == other.replace(" ", ""))


def officer_test(officers: Iterable[str]) -> Callable[[str], bool]:
    """Whether a line of a few words could be the name of one of them."""
    names = {gist(officer).replace(" ", "") for officer in officers}

    @cache
    def is_officer(line: str) -> bool:
        words = gist(line).split() if len(line) <= 60 else []
        return any("".join(words[start:end]) in names for end in range(len(words) + 1) for start in range(end))

    return is_officer


def officer_of(position: Position, order: Order) -> str:
    formation = position.formations.get(order.key)
    return (formation and formation.officer) or ""
