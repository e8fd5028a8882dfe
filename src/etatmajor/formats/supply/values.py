"""Converters for the values of a supply file: hexes and exact numbers."""

import contextlib
import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from etatmajor.core import InputError, Message, fold
from etatmajor.formats.values import BadValue, Convert, choice, expected, number
from etatmajor.supply.grid import Grid
from etatmajor.supply.map import ALL, Cost
from etatmajor.supply.search.dumps import GRAIN
from etatmajor.supply.settings import MOBILITIES, Mobility

MOST_POINTS = 1000
MOST_RE = 100
_COST_WORDS: dict[str, Cost] = {"no": None, "non": None, "all": ALL, "tout": ALL, "todo": ALL}
_FINEST = 10**6
_FRACTION = re.compile(r"(?:([0-9]{1,6}) +)?([0-9]{1,7}) */ *([0-9]{1,7})")
_DECIMAL = re.compile(r"[0-9]{1,6}(?:\.[0-9]{1,6}|,[0-9]{1,2})?")  # "1,000" could be one or a thousand

mobility: Convert[Mobility] = choice(MOBILITIES, {"legs": "leg", "tracks": "track", "trucks": "truck"})


def hex_text(value: object) -> str:
    if isinstance(value, float):
        raise BadValue(Message('write a hex in quotes, as "43.30": without them, 43.30 and 43.3 are the same number'))
    if not isinstance(value, str):
        raise expected(Message('a hex such as "43.30"'), value)
    return value if value.isascii() else unicodedata.normalize("NFKC", value)


def hex_on(grid: Grid | None) -> Convert[str]:
    """A hex, spelled as the grid does. With no grid, whose own errors are noted, only its type can be judged."""

    label, cell = (grid.label, grid.cell) if grid else ({}, {})

    def convert(value: object) -> str:
        if type(value) is str and value in cell:
            return label[cell[value]]
        written = hex_text(value)[:60]
        try:
            return grid.label[grid.cell[written]] if grid else written
        except InputError as error:
            raise BadValue(error.problems[0].cause) from None

    return convert


def exact(value: object) -> Fraction | None:
    """A number, or a text such as "1/3", "1 1/2", "1½" or "0,5". None if it is neither."""
    if type(value) is int:
        return Fraction(value)
    if not isinstance(value, str):
        with contextlib.suppress(BadValue):
            return Fraction(str(number(value)))  # 0.1 is a tenth, not the float next to it
        return None
    spaced = re.sub("(?=[¼-¾⅐-⅞])", " ", value[:60])
    written = unicodedata.normalize("NFKC", spaced).replace("\u2044", "/").strip()
    if (found := _FRACTION.fullmatch(written)) and int(found[3]):
        return int(found[1] or 0) + Fraction(int(found[2]), int(found[3]))
    return Fraction(written.replace(",", ".")) if _DECIMAL.fullmatch(written) else None


def points(value: object) -> Fraction:
    amount = exact(value)
    if amount is None or not 0 <= amount <= MOST_POINTS or amount.denominator > _FINEST:
        raise expected(Message('a number from 0 to {most}, or a fraction such as "1/3"', most=MOST_POINTS), value)
    return amount


def cost(value: object) -> Cost:
    if isinstance(value, str) and (word := fold(value.strip())) in _COST_WORDS:
        return _COST_WORDS[word]
    try:
        return points(value)
    except BadValue:
        kind = Message('a cost from 0 to {most}, a fraction such as "1/3", "all" or "no"', most=MOST_POINTS)
        raise expected(kind, value) from None


def size(value: object) -> Fraction:
    if not isinstance(value, int | float | str) or (amount := _size(value)) is None:
        raise expected(Message('a size above 0 and up to {most} RE, such as 0.5 or "1/3"', most=MOST_RE), value)
    return amount


@lru_cache(typed=True)  # thousands of units share a few sizes, and fractions are slow
def _size(value: float | str) -> Fraction | None:
    amount = exact(value)
    return amount if amount and 0 < amount <= MOST_RE and not GRAIN % amount.denominator else None


def written(amount: Fraction) -> int | float | str:
    """The plainest form that reads back exactly."""
    if amount.denominator == 1:
        return amount.numerator
    return float(amount) if 10_000 % amount.denominator == 0 else str(amount)


def written_cost(cost: Cost) -> int | float | str:
    return written(cost) if isinstance(cost, Fraction) else cost or "no"
