"""Comparing words and names as people write them."""

import re
from functools import lru_cache

from etatmajor.campaign import Order, Position
from etatmajor.core import fold


def gist(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


@lru_cache(maxsize=4096)
def is_named(officer: str, author: str) -> bool:
    """A name may be dressed up, as "[Axe] Cdt Brumelin" or "brumelin#1234"."""
    one, other = gist(officer) or officer, gist(author) or author
    return bool(one) and (f" {one} " in f" {other} " or one.replace(" ", "") == other.replace(" ", ""))


def officer_of(position: Position, order: Order) -> str:
    formation = position.formations.get(order.key)
    return (formation and formation.officer) or ""
