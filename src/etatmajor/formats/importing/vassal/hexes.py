"""VASSAL's hex grid and its numbering. Their columns are the straight lines of hexes, even when they lie sideways."""

import math
from dataclasses import dataclass

from etatmajor.supply.grid import Pair

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom

_RIM = 0.05  # of a hex


@dataclass(frozen=True)
class Axis:
    offset: int = 0
    descends: bool = False
    letters: bool = False
    zeros: int = 0

    def printed(self, number: int) -> str:
        sign, size = "-" * (number < 0), abs(number)
        return sign + (chr(ord("A") + size % 26) * (size // 26 + 1) if self.letters else f"{size:0{self.zeros + 1}}")


@dataclass(frozen=True)
class Numbering:
    """With the defaults, it gives the raw column and row."""

    column: Axis = Axis()
    row: Axis = Axis()
    stagger: bool = False
    column_first: bool = True
    separator: str = ""
    form: str = ""  # its `locationFormat`
    most: Pair = (0, 0)  # what a descending column and row count down from

    def number(self, raw: Pair) -> Pair:
        column, row = raw[0], raw[1] + (self.stagger and raw[0] % 2)
        return (
            (self.most[0] - column if self.column.descends else column) + self.column.offset,
            (self.most[1] - row if self.row.descends else row) + self.row.offset,
        )

    def raw(self, number: Pair) -> Pair:
        column, row = number[0] - self.column.offset, number[1] - self.row.offset
        column = self.most[0] - column if self.column.descends else column
        return column, (self.most[1] - row if self.row.descends else row) - (self.stagger and column % 2)

    def parts(self, raw: Pair) -> dict[str, str]:
        """What its `form` may name."""
        column, row = self.number(raw)
        parts = [self.column.printed(column), self.row.printed(row)]
        whole = self.separator.join(parts if self.column_first else parts[::-1])
        return {"column": parts[0], "row": parts[1], "gridLocation": whole}


@dataclass(frozen=True)
class HexGrid:
    origin: Point
    dx: float
    dy: float
    sideways: bool = False
    numbering: Numbering | None = None
    unknown: str = ""  # the class of a numbering that is the module's own

    def raw(self, point: Point) -> Pair:
        x, y = self._turned(point)
        column = nearest((x - self.origin[0]) / self.dx)
        return column, nearest((y - self.origin[1]) / self.dy - column % 2 / 2)

    def centre(self, raw: Pair) -> Point:
        return self._turned((self.origin[0] + raw[0] * self.dx, self.origin[1] + (raw[1] + raw[0] % 2 / 2) * self.dy))

    def corners(self, box: Box) -> list[Pair]:
        """The hexes at both ends of the outer two columns on each side, of those whose centres are in the box."""
        (left, top), (right, bottom) = self._turned(box[:2]), self._turned(box[2:])
        columns = _within(left - self.origin[0], right - self.origin[0], self.dx)
        found = []
        for column in (*columns[:2], *columns[-2:]):
            start = self.origin[1] + column % 2 * self.dy / 2
            if rows := _within(top - start, bottom - start, self.dy):
                found += [(column, rows[0]), (column, rows[-1])]
        return found

    def _turned(self, point: Point) -> Point:
        return point[::-1] if self.sideways else point


def nearest(value: float) -> int:
    return math.floor(value + 0.5)


def _within(low: float, high: float, step: float) -> range:
    """A half hex on the rim counts, unless it would bring in a negative number."""
    first = math.ceil(low / step - _RIM)
    return range(first if first >= 0 else math.ceil(low / step + _RIM), math.floor(high / step + _RIM) + 1)
