"""Where hexes fall on a drawing, and the shapes made of them."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Set
from functools import lru_cache
from typing import TypeVar

from etatmajor.core import Message, argument_hint, refusal
from etatmajor.core.caching import Latest
from etatmajor.core.time_limit import check_deadline
from etatmajor.reports import svg
from etatmajor.reports.supply.map.parts import Part
from etatmajor.reports.svg import Point
from etatmajor.supply import Position
from etatmajor.supply.grid import STRIDE, Cell, Grid
from etatmajor.supply.search.lazy_tables import Memo

MOST_DRAWN = 60_000
HEX = 72  # between the centres of hexes that touch
RADIUS = HEX / math.sqrt(3)

Area = tuple[str, str]  # two opposite corners
Legend = dict[str, list[Part]]  # the sign for each meaning
Node = TypeVar("Node", Cell, Point)


def _tables(grid: Grid) -> tuple[Memo[Cell, Point], Latest]:
    """The centres of its hexes, and what was last drawn on it."""

    def centre(cell: Cell) -> Point:
        x, y = grid.centre(cell)
        return x * HEX, y * HEX

    return Memo(centre), Latest()


_shared_tables = lru_cache(maxsize=2)(_tables)  # an edit leaves most of a board as it was


class Plane:
    """The whole map, where its grid lays it out."""

    def __init__(self, position: Position, shared: bool = True) -> None:
        self.map = position.map
        self.grid = grid = position.map.grid
        self.cells = grid.cells
        self.legend: list[Legend] = [{}]  # each layer adds what it has really drawn
        self.origin: Point = (0, 0)
        self._centres, self.drawn = _shared_tables(grid) if shared else _tables(grid)
        turn = math.pi / 6 if grid.pointy else 0
        self.corners = [
            (RADIUS * math.cos(turn + i * math.pi / 3), RADIUS * math.sin(turn + i * math.pi / 3)) for i in range(6)
        ]
        ring = [*self.corners, self.corners[0]]
        self._corner_xs: Memo[float, list[int]] = Memo(lambda x: [round(x + across) for across, _ in ring])
        self._corner_ys: Memo[float, list[int]] = Memo(lambda y: [round(y + down) for _, down in ring])
        self._across = {(column, row): self._neighbours(column, row) for column in (0, 1) for row in (0, 1)}

    @property
    def edge(self) -> list[list[Point]]:
        return self.drawn.get("edge", None, lambda: list(self.outlines(self.cells)))

    def at(self, cell: Cell) -> Point:
        check_deadline()
        x, y = self._centres[cell]
        return x - self.origin[0], y - self.origin[1]

    def shown(self, hexes: Iterable[str]) -> list[Cell]:
        return [cell for hex in hexes if (cell := self.grid.cell[hex]) in self.cells]

    def joins(self, pairs: Iterable[tuple[str, str]]) -> set[tuple[Cell, Cell]]:
        """The pairs of hexes of which at least one is in the picture."""
        cell = self.grid.cell
        return {
            (cell[one], cell[other]) for one, other in pairs if cell[one] in self.cells or cell[other] in self.cells
        }

    def hexagon(self, scale: float = 1) -> str:
        """About the origin."""
        return svg.path([(x * scale, y * scale) for x, y in self.corners], closed=True)

    def hexside(self, one: Cell, other: Cell) -> tuple[Point, Point]:
        side, ends = self._sides(one).index(other - one), self._ends(one)
        return ends[side], ends[side + 1]

    def outlines(self, cells: Set[Cell]) -> Iterator[list[Point]]:
        """The corners along each edge of an area, clockwise, and the other way round a hole."""
        following: dict[Point, Point] = {}
        steps = set[int]().union(*self._across.values())
        for cell in sorted({cell for step in steps for cell in cells if cell + step not in cells}):
            if edge := [side for side, step in enumerate(self._sides(cell)) if cell + step not in cells]:
                ends = self._ends(cell)
                following.update((ends[side], ends[side + 1]) for side in edge)
        while following:
            _, corner = following.popitem()
            loop = [corner]
            while corner in following:
                loop.append(corner := following.pop(corner))
            yield loop

    def between(self, one: Cell, other: Cell) -> Point:
        (x, y), (u, v) = self.at(one), self.at(other)
        return (x + u) / 2, (y + v) / 2

    def key(self, parts: Iterable[Part], text: str) -> None:
        """Add an entry to the legend. Its sign is drawn about the origin."""
        self.legend[-1].setdefault(text, list(parts))

    def section(self) -> None:
        """Start a new part of the legend."""
        self.legend.append({})

    def _ends(self, cell: Cell) -> tuple[Point, ...]:
        """Its corners and the first again, rounded so that the three hexes at a corner agree on it."""
        x, y = self.at(cell)
        return tuple(zip(self._corner_xs[x], self._corner_ys[y], strict=True))

    def _sides(self, cell: Cell) -> list[int]:
        return self._across[cell // STRIDE % 2, cell % STRIDE % 2]

    def _neighbours(self, column: int, row: int) -> list[int]:
        """From a hex to the one across each of its sides, whether or not that is on the map."""
        cell = (2 + column) * STRIDE + 2 + row
        steps = [across * STRIDE + down for across in (-1, 0, 1) for down in (-1, 0, 1)]
        x, y = self.at(cell)
        sides = zip(self.corners, [*self.corners[1:], self.corners[0]], strict=True)
        centres = [(x + one[0] + other[0], y + one[1] + other[1]) for one, other in sides]
        return [min(steps, key=lambda step: math.dist(self.at(cell + step), centre)) for centre in centres]


class Canvas(Plane):
    """The part of the map that a picture shows, from its top left corner."""

    def __init__(self, position: Position, area: Area | None = None) -> None:
        super().__init__(position, shared=False)  # it has an origin and an edge of its own
        grid = self.grid
        self.cells = shown_cells(position, area)
        xs, ys = zip(*map(grid.centre, self.cells), strict=True)
        half = (HEX / 2, RADIUS) if grid.pointy else (RADIUS, HEX / 2)
        self.origin = (min(xs) * HEX - half[0], min(ys) * HEX - half[1])
        self.width: float = (max(xs) - min(xs)) * HEX + 2 * half[0]
        self.height: float = (max(ys) - min(ys)) * HEX + 2 * half[1]


def shown_cells(position: Position, area: Area | None) -> frozenset[Cell]:
    """Those between two corners, or all. Too many are refused."""
    grid = position.map.grid
    cells = grid.cells
    if area:
        corners = [divmod(grid.cell[position.hex(hex)], STRIDE) for hex in area]
        (left, right), (low, high) = map(sorted, zip(*corners, strict=True))
        cells = frozenset(
            cell for cell in grid.cells if left <= cell // STRIDE <= right and low <= cell % STRIDE <= high
        )
    if len(cells) > MOST_DRAWN:
        limit = {"most": MOST_DRAWN, "hint": argument_hint("area")}
        raise refusal(Message("a picture holds at most {most} hexes; choose a part of the map{hint}", **limit))
    return cells


def chains(joins: Iterable[tuple[Node, Node]], stops: Container[Node] = ()) -> Iterator[list[Node]]:
    """A network as unbroken lines, each of which ends at a junction or a stop."""
    ends: defaultdict[Node, set[Node]] = defaultdict(set)
    for one, other in joins:
        ends[one].add(other)
        ends[other].add(one)
    passed = {node for node, near in ends.items() if len(near) == 2 and node not in stops}
    for start in sorted(ends, key=lambda node: (node in passed, node)):  # what is left at the last is rings
        while ends[start]:
            chain = [start]
            while ends[here := chain[-1]] and (len(chain) == 1 or here in passed):
                chain.append(there := min(ends[here]))
                ends[here].remove(there)
                ends[there].discard(here)
            yield chain
