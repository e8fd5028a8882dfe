"""Where Tiled's cells lie, in pixels and on our grid."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from etatmajor.core import Message
from etatmajor.formats.importing.supply_files import checked_grid
from etatmajor.formats.importing.xml_and_json import Fields, length
from etatmajor.formats.values import choice
from etatmajor.supply.grid import Grid, Pair, Sheet

Point = tuple[float, float]


@dataclass(frozen=True)
class Geometry:
    pointy: bool
    odd: bool  # whether the odd lines are the shifted ones
    tile: Point
    side: float

    @classmethod
    def read(cls, document: Fields) -> "Geometry":
        if (orientation := document.name("orientation")) != "hexagonal":
            cause = Message("only hexagonal Tiled maps can be imported; this one is {kind}", kind=orientation or "?")
            raise document.error(cause)
        return cls(
            document.need("staggeraxis", choice("xy")) == "y",
            document.need("staggerindex", choice(["odd", "even"])) == "odd",
            (document.need("tilewidth", length), document.need("tileheight", length)),
            max(0, document.number("hexsidelength")),
        )

    def centre(self, cell: Pair) -> Point:
        line, place = cell[::-1] if self.pointy else cell
        wide, tall = self.tile[::-1] if self.pointy else self.tile
        across = line * (wide + self.side) / 2 + wide / 2
        along = (place + 0.5 + 0.5 * (line % 2 == self.odd)) * tall
        return (along, across) if self.pointy else (across, along)

    def cell_at(self, point: Point) -> Pair:
        steps = [size if self.pointy != axis else (size + self.side) / 2 for axis, size in enumerate(self.tile)]
        column, row = (math.floor(at / step) for at, step in zip(point, steps, strict=True))
        near = [(column + right, row + down) for right in (-1, 0, 1) for down in (-1, 0, 1)]
        return min(near, key=lambda cell: math.dist(self.centre(cell), point))

    def grid(self, cells: Collection[Pair], file: str) -> tuple[Grid, Pair]:
        """The smallest that holds them, and what is added to Tiled's numbers, as ours are never negative."""
        columns, rows = {column for column, _ in cells}, {row for _, row in cells}
        shift = max(0, -min(columns)), max(0, -min(rows))
        first = min(columns) + shift[0], min(rows) + shift[1]
        last = max(columns) + shift[0], max(rows) + shift[1]
        odd = (self.odd + shift[self.pointy]) % 2
        return checked_grid(Grid((Sheet(first, last),), "odd" if odd else "even", self.pointy, True), file), shift
