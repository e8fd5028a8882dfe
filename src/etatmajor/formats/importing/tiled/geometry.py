"""Where Tiled's cells lie, in pixels and on our grid."""

import math
import re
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
        pointy = document.need("staggeraxis", choice("xy")) == "y"
        size = document.need("tilewidth", length), document.need("tileheight", length)
        (wide, tall), side = size[::-1] if pointy else size, document.number("hexsidelength")
        if [0] < [int(part) for part in re.findall("[0-9]{1,4}", document.name("tiledversion"))] < [1, 10, 1]:
            wide = wide // 2 * 2
        # Tiled halves sizes by integer division, so an odd one loses a pixel in every row or column.
        wide, tall = max(1, side + 2 * int((wide - side) / 2)), max(1, tall // 2 * 2)
        side = max(side, 2 - wide)  # it may be negative, but the lines must move on
        odd = document.need("staggerindex", choice(["odd", "even"])) == "odd"
        return cls(pointy, odd, (tall, wide) if pointy else (wide, tall), side)

    def centre(self, cell: Pair) -> Point:
        line, place = cell[::-1] if self.pointy else cell
        wide, tall = self.tile[::-1] if self.pointy else self.tile
        across = line * (wide + self.side) / 2 + wide / 2
        along = (place + 0.5 + 0.5 * (line % 2 == self.odd)) * tall
        return (along, across) if self.pointy else (across, along)

    def cell_at(self, point: Point) -> Pair:
        steps = [size if self.pointy != axis else (size + self.side) / 2 for axis, size in enumerate(self.tile)]
        column, row = (round((at - size / 2) / step) for at, size, step in zip(point, self.tile, steps, strict=True))
        near = [(column + right, row + down) for right in (-1, 0, 1) for down in (-1, 0, 1)]
        return min(near, key=lambda cell: math.dist(self.centre(cell), point))

    def remainder(self, offset: Point) -> Point:
        """What is left of an offset in pixels, once whole hexes are taken from it."""
        x, y = self.centre((0, 0))
        nearest = self.centre(self.cell_at((x + offset[0], y + offset[1])))
        return x + offset[0] - nearest[0], y + offset[1] - nearest[1]

    def moved(self, cells: dict[Pair, int], offset: Point) -> dict[Pair, int]:
        """A layer's tiles, on the cells where its offset draws them. They all move by the same whole hexes."""
        left = self.remainder(offset)
        steps = []  # for the even lines, and for the odd
        for line in (0, 1):
            x, y = self.centre((line, line))
            column, row = self.cell_at((x + offset[0] - left[0], y + offset[1] - left[1]))
            steps.append((column - line, row - line))
        if steps[0] == (0, 0):
            return cells
        return {
            (cell[0] + right, cell[1] + down): tile
            for cell, tile in cells.items()
            for right, down in [steps[cell[self.pointy] % 2]]
        }

    def grid(self, cells: Collection[Pair], file: str) -> tuple[Grid, Pair]:
        """The smallest that holds them, and what is added to Tiled's numbers, as ours are never negative."""
        columns, rows = {column for column, _ in cells}, {row for _, row in cells}
        shift = max(0, -min(columns)), max(0, -min(rows))
        first = min(columns) + shift[0], min(rows) + shift[1]
        last = max(columns) + shift[0], max(rows) + shift[1]
        odd = (self.odd + shift[self.pointy]) % 2
        return checked_grid(Grid((Sheet(first, last),), "odd" if odd else "even", self.pointy, True), file), shift
