"""The map: terrain, hexsides, lines and places, and what a step over them costs (S1)."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise

from etatmajor.supply.grid import Cell, Grid
from etatmajor.supply.memo import Memo
from etatmajor.supply.settings import MOBILITIES, Mobility

RAIL = "rail"
Costs = Mapping[Mobility, Fraction | None]  # None is prohibited
Steps = Memo[Cell, list[tuple[int, Cell]]]
Railway = Mapping[Cell, tuple[Cell, ...]]


@dataclass(frozen=True)
class Line:
    kind: str  # "rail" is the railway; the other kinds are the map's own
    hexes: tuple[str, ...]
    gauge: str = "standard"


@dataclass(frozen=True)
class MapImage:
    """A scan of the map, to draw on."""

    file: str
    data: bytes = field(repr=False)
    media_type: str
    size: tuple[int, int]
    first: tuple[float, float] | None = None  # the pixels at the centres of the first and last hex;
    last: tuple[float, float] | None = None  # without them, the image is stretched over the grid


@dataclass(frozen=True)
class Map:
    grid: Grid
    terrain: str  # of every hex not in `hexes`
    costs: Mapping[str, Costs] = field(repr=False)
    hexes: Mapping[str, str] = field(default_factory=dict, repr=False)  # terrain by hex
    hexsides: Mapping[str, tuple[tuple[str, str], ...]] = field(default_factory=dict, repr=False)  # by kind
    lines: tuple[Line, ...] = field(default=(), repr=False)
    places: Mapping[str, str] = field(default_factory=dict, repr=False)  # hex by name
    image: MapImage | None = None
    file: str | None = field(default=None, compare=False)  # if it has one of its own

    @cached_property
    def ground(self) -> "Ground":
        return Ground(self)

    @cached_property
    def place_at(self) -> Mapping[str, str]:
        return {hex: name for name, hex in reversed(list(self.places.items()))}


class Ground:
    """A map arranged for searching. Costs are whole numbers of ticks, `scale` to a movement point."""

    def __init__(self, map: Map) -> None:
        self.grid = map.grid
        cell = map.grid.cell
        given = [cost for costs in map.costs.values() for cost in costs.values() if cost is not None]
        self.scale = math.lcm(*(cost.denominator for cost in given))
        self._prices = {
            mobility: {kind: self._price(costs[mobility]) for kind, costs in map.costs.items()}
            for mobility in MOBILITIES
        }
        self._default = map.terrain
        self._terrain = {cell[hex]: kind for hex, kind in map.hexes.items()}
        self._hexsides = _both_ways([(kind, *pair) for kind, pairs in map.hexsides.items() for pair in pairs], cell)
        self._lines = _both_ways([(line.kind, *pair) for line in map.lines for pair in pairwise(line.hexes)], cell)
        self._rails = [line for line in map.lines if line.kind == RAIL]
        self._entered = {map.terrain, *map.hexes.values(), *(line.kind for line in map.lines)}
        self.places = frozenset(cell[hex] for hex in map.places.values())
        # From each cell, the cost and the end of every legal step, cheapest first.
        self.steps: dict[Mobility, Steps] = {mobility: Memo(partial(self._steps, mobility)) for mobility in MOBILITIES}
        self.railway: Memo[tuple[str, ...] | None, Railway] = Memo(self._railway)  # by usable gauges; None for all
        self.points: Memo[int, Fraction] = Memo(partial(Fraction, denominator=self.scale))

    def ticks(self, points: Fraction) -> int:
        return points.numerator * self.scale // points.denominator

    def terrain(self, cell: Cell) -> str:
        return self._terrain.get(cell, self._default)

    def step(self, here: Cell, there: Cell, mobility: Mobility) -> tuple[int, tuple[str, ...]] | None:
        """The cheapest way to make a step, and the kinds that it pays for."""
        prices = self._prices[mobility]
        lines = self._lines.get(here, {}).get(there, ())
        ways = [(cost, (kind,)) for kind in lines if (cost := prices[kind]) is not None]
        crossed = (self.terrain(there), *self._hexsides.get(here, {}).get(there, ()))
        costs = [cost for kind in crossed if (cost := prices[kind]) is not None]
        if len(costs) == len(crossed) and prices[self.terrain(here)] is not None:
            return min([*ways, (sum(costs), crossed)])
        return min(ways, default=None)

    def barrier(self, here: Cell, there: Cell, mobility: Mobility) -> tuple[str, str]:
        """What prohibits a step: "leave", "cross" or "enter", and the kind."""
        parts = [
            ("leave", self.terrain(here)),
            *(("cross", kind) for kind in self._hexsides.get(here, {}).get(there, ())),
            ("enter", self.terrain(there)),
        ]
        return next(part for part in parts if self._prices[mobility][part[1]] is None)

    def habitable(self, cell: Cell) -> bool:
        """Whether any unit could get there: not the open sea."""
        return cell in self._lines or any(prices[self.terrain(cell)] is not None for prices in self._prices.values())

    def radius(self, mobility: Mobility, limit: int) -> int:
        """No path within this limit serves a target that is more hexes away."""
        prices = self._prices[mobility]
        cheapest = min((cost for kind in self._entered if (cost := prices[kind]) is not None), default=limit + 1)
        return limit // cheapest + 1 if cheapest else len(self.grid.cells)

    def _price(self, cost: Fraction | None) -> int | None:
        return None if cost is None else self.ticks(cost)

    def _steps(self, mobility: Mobility, here: Cell) -> list[tuple[int, Cell]]:
        prices, terrain, default = self._prices[mobility], self._terrain.get, self._default
        special = {*self._lines.get(here, ()), *self._hexsides.get(here, ())}
        steps = [(way[0], there) for there in special if (way := self.step(here, there, mobility))]
        if prices[terrain(here, default)] is not None:  # most steps pay terrain alone, and need not ask `step`
            for there in self.grid.around[here][1:]:
                if (cost := prices[terrain(there, default)]) is not None and there not in special:
                    steps.append((cost, there))
        steps.sort()
        return steps

    def _railway(self, gauges: tuple[str, ...] | None) -> Railway:
        joined: defaultdict[Cell, set[Cell]] = defaultdict(set)
        for line in self._rails:
            if gauges is None or line.gauge in gauges:
                cells = [self.grid.cell[hex] for hex in line.hexes]
                for index, here in enumerate(cells):
                    joined[here].update(cells[max(index - 1, 0) : index + 2])
        return {here: tuple(sorted(near - {here})) for here, near in joined.items()}


def _both_ways(joins: list[tuple[str, str, str]], cell: Mapping[str, Cell]) -> dict[Cell, dict[Cell, tuple[str, ...]]]:
    """For each cell, the kinds that lie between it and each neighbour."""
    kinds: dict[Cell, dict[Cell, tuple[str, ...]]] = {}
    for kind, one, other in joins:
        here, there = cell[one], cell[other]
        if kind not in (known := kinds.setdefault(here, {}).get(there, ())):
            kinds[here][there] = kinds.setdefault(there, {})[here] = (*known, kind)
    return kinds
