"""Where hexes fall on a picture, and the shapes made of them."""

import math
from collections import defaultdict
from collections.abc import Iterable

from etatmajor.core import Message, argument_hint, refusal
from etatmajor.core.time_limit import check_deadline
from etatmajor.reports import svg
from etatmajor.reports.svg import Point, short
from etatmajor.supply import Position
from etatmajor.supply.grid import STRIDE, Cell

MOST_DRAWN = 60_000
HEX = 72.0  # between the centres of hexes that touch
RADIUS = HEX / math.sqrt(3)

# Okabe and Ito's colours, which stay apart for colour-blind readers.
GREEN, BLUE, ORANGE, VERMILION, YELLOW, PURPLE = "#009e73", "#0072b2", "#e69f00", "#d55e00", "#f0e442", "#cc79a7"

Area = tuple[str, str]  # two opposite corners


class Canvas:
    def __init__(self, position: Position, area: Area | None = None) -> None:
        self.map = position.map
        self.grid = grid = position.map.grid
        self.cells = grid.cells
        if area:
            corners = [divmod(grid.cell[position.hex(hex)], STRIDE) for hex in area]
            (left, right), (low, high) = map(sorted, zip(*corners, strict=True))
            self.cells = frozenset(
                cell for cell in grid.cells if left <= cell // STRIDE <= right and low <= cell % STRIDE <= high
            )
        if len(self.cells) > MOST_DRAWN:
            limit = {"most": MOST_DRAWN, "hint": argument_hint("area")}
            raise refusal(Message("a picture holds at most {most} hexes; choose a part of the map{hint}", **limit))
        turn = math.pi / 6 if grid.pointy else 0
        self._corners = [
            (RADIUS * math.cos(turn + i * math.pi / 3), RADIUS * math.sin(turn + i * math.pi / 3)) for i in range(6)
        ]
        xs, ys = zip(*map(grid.centre, self.cells), strict=True)
        self.half = half = (HEX / 2, RADIUS) if grid.pointy else (RADIUS, HEX / 2)
        self._origin = (min(xs) * HEX - half[0], min(ys) * HEX - half[1])
        self.width: float = (max(xs) - min(xs)) * HEX + 2 * half[0]
        self.height: float = (max(ys) - min(ys)) * HEX + 2 * half[1]
        self.legend: list[dict[str, str]] = [{}]  # each layer adds what it has really drawn

    def at(self, cell: Cell) -> Point:
        check_deadline()
        x, y = self.grid.centre(cell)
        return x * HEX - self._origin[0], y * HEX - self._origin[1]

    def shown(self, hexes: Iterable[str]) -> list[Cell]:
        return [cell for hex in hexes if (cell := self.grid.cell[hex]) in self.cells]

    def joins(self, pairs: Iterable[tuple[str, str]]) -> set[tuple[Cell, Cell]]:
        """The pairs of hexes of which at least one is in the picture."""
        cell = self.grid.cell
        return {
            (cell[one], cell[other]) for one, other in pairs if cell[one] in self.cells or cell[other] in self.cells
        }

    def hexagon(self, centre: Point, scale: float = 1) -> str:
        return svg.path([(centre[0] + x * scale, centre[1] + y * scale) for x, y in self._corners], closed=True)

    def hexagons(self, cells: Iterable[Cell], scale: float = 1) -> str:
        return "".join(self.hexagon(self.at(cell), scale) for cell in sorted(cells))

    def hexside(self, one: Cell, other: Cell) -> str:
        (x, y), (dx, dy), half = self.between(one, other), self.toward(one, other), RADIUS / 2
        return svg.path([(x - dy * half, y + dx * half), (x + dy * half, y - dx * half)])

    def between(self, one: Cell, other: Cell) -> Point:
        (x, y), (u, v) = self.at(one), self.at(other)
        return (x + u) / 2, (y + v) / 2

    def toward(self, one: Cell, other: Cell) -> Point:
        """The unit vector from one hex to its neighbour."""
        (x, y), (u, v) = self.at(one), self.at(other)
        return (u - x) / HEX, (v - y) / HEX

    def network(self, joins: Iterable[tuple[Cell, Cell]], aside: Point = (0, 0)) -> str:
        """Lines through hexes, as a map maker draws them: a curve where one passes, spokes at a junction or a place.

        They run `aside` from the centres, except at places.
        """
        ends = defaultdict(set)
        for one, other in joins:
            ends[one].add(other)
            ends[other].add(one)

        def written(point: Point, moved: bool = True) -> str:
            return f"{short(point[0] + aside[0] * moved)} {short(point[1] + aside[1] * moved)}"

        parts = []
        for cell in sorted(ends.keys() & self.cells):
            stop = cell in self.map.ground.places
            centre = written(self.at(cell), moved=not stop)
            edges = [written(self.between(cell, near)) for near in sorted(ends[cell])]
            passing = len(edges) == 2 and not stop
            parts += [f"M{edges[0]}Q{centre} {edges[1]}"] if passing else [f"M{edge} {centre}" for edge in edges]
        return "".join(parts)

    def key(self, symbol: str, text: str) -> None:
        """Add an entry to the legend. Its symbol is drawn around the origin."""
        self.legend[-1].setdefault(text, symbol)

    def section(self) -> None:
        """Start a new part of the legend."""
        self.legend.append({})
