"""The map: terrain, hexsides, lines and places, and what a step over them costs (S1)."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise

from etatmajor.supply.grid import Cell, Grid
from etatmajor.supply.search.lazy_tables import Memo
from etatmajor.supply.settings import MOBILITIES, Mobility

RAIL = "rail"
Costs = Mapping[Mobility, Fraction | None]  # None is prohibited
Steps = Memo[Cell, tuple[tuple[int, Cell], ...]]
Railway = Mapping[Cell, tuple[Cell, ...]]
Between = tuple[tuple[str, ...], tuple[str, ...]]  # two hexes: the kinds of line that join them, and of hexside
Way = tuple[int, tuple[str, ...]]

_BARE: Between = ((), ())
_NOTHING: Mapping[Cell, Between] = {}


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
    """The hexes, what is in and between them, and what each costs."""

    grid: Grid
    terrain: str  # of every hex not in `hexes`
    costs: Mapping[str, Costs] = field(repr=False)
    hexes: Mapping[str, str] = field(default_factory=dict, repr=False)  # terrain by hex
    hexsides: Mapping[str, tuple[tuple[str, str], ...]] = field(default_factory=dict, repr=False)  # by kind
    lines: tuple[Line, ...] = field(default=(), repr=False)
    places: Mapping[str, str] = field(default_factory=dict, repr=False)  # hex by name
    image: MapImage | None = None
    file: str | None = field(default=None, compare=False)  # if it has one of its own
    bridged: Mapping[str, str] | None = None  # the kind that each kind of hexside costs when bridged, or "none" (S14)

    def __getstate__(self) -> dict[str, object]:
        """Pickle the fields alone, as `Grid` does."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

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
        self._between = _between(map)
        self._ways = Memo(self._way)
        self._rails = [line for line in map.lines if line.kind == RAIL]
        entered = {map.terrain, *map.hexes.values(), *(line.kind for line in map.lines)}
        self.cheapest = {
            mobility: min((cost for kind in entered if (cost := prices[kind]) is not None), default=self.scale)
            for mobility, prices in self._prices.items()
        }
        counts = Counter(map.hexes.values()) + Counter({map.terrain: len(map.grid.label) - len(map.hexes)})
        self._common = [kind for kind, count in counts.items() if 10 * count >= len(map.grid.label)] or list(counts)
        self.places = frozenset(cell[hex] for hex in map.places.values())
        self._entries = {mobility: Memo(partial(self._entry, mobility)) for mobility in MOBILITIES}
        # From each cell, the cost and the end of every legal step, cheapest first.
        self.steps: dict[Mobility, Steps] = {mobility: Memo(partial(self._steps, mobility)) for mobility in MOBILITIES}
        self.railway: Memo[tuple[str, ...] | None, Railway] = Memo(self._railway)  # by usable gauges; None for all
        self.points: Memo[int, Fraction] = Memo(partial(Fraction, denominator=self.scale))

    def ticks(self, points: Fraction) -> int:
        return points.numerator * self.scale // points.denominator

    def terrain(self, cell: Cell) -> str:
        return self._terrain.get(cell, self._default)

    def step(self, here: Cell, there: Cell, mobility: Mobility) -> Way | None:
        """The cheapest way to make a step, and the kinds that it pays for."""
        terrain, default = self._terrain.get, self._default
        between = self._between.get(here, _NOTHING).get(there, _BARE)
        return self._ways[mobility, terrain(here, default), terrain(there, default), between]

    def barrier(self, here: Cell, there: Cell, mobility: Mobility) -> tuple[str, str]:
        """What prohibits a step: "leave", "cross" or "enter", and the kind."""
        parts = [
            ("leave", self.terrain(here)),
            *(("cross", kind) for kind in self._between.get(here, _NOTHING).get(there, _BARE)[1]),
            ("enter", self.terrain(there)),
        ]
        return next(part for part in parts if self._prices[mobility][part[1]] is None)

    def habitable(self, cell: Cell) -> bool:
        """Whether any unit could get there: not the open sea."""
        on_a_line = any(lines for lines, _ in self._between.get(cell, _NOTHING).values())
        return on_a_line or any(prices[self.terrain(cell)] is not None for prices in self._prices.values())

    def radius(self, mobility: Mobility, limit: int) -> int:
        """No path within this limit serves a target that is more hexes away."""
        cheapest = self.cheapest[mobility]
        return limit // cheapest + 1 if cheapest else len(self.grid.cells)

    def area(self, mobility: Mobility, limit: int) -> int:
        """About how many hexes a search covers, on the easiest terrain that is common."""
        cost = min((cost for kind in self._common if (cost := self._prices[mobility][kind]) is not None), default=None)
        if cost == 0:
            return len(self.grid.label)
        radius = 0 if cost is None else limit // cost
        return min(3 * radius * (radius + 1) + 1, len(self.grid.label))

    def _price(self, cost: Fraction | None) -> int | None:
        return None if cost is None else self.ticks(cost)

    def _way(self, step: tuple[Mobility, str, str, Between]) -> Way | None:
        """The cheapest way to make any step with this mobility, terrain, lines and hexsides (S1)."""
        mobility, left, entered, (lines, hexsides) = step
        prices, crossed = self._prices[mobility], (entered, *hexsides)
        ways: list[Way] = [(cost, (kind,)) for kind in lines if (cost := prices[kind]) is not None]
        costs = [cost for kind in crossed if (cost := prices[kind]) is not None]
        if len(costs) == len(crossed) and prices[left] is not None:
            ways.append((sum(costs), crossed))
        return min(ways, default=None)

    def _entry(self, mobility: Mobility, there: Cell) -> tuple[int, Cell] | None:
        """A step into this cell over no line or hexside. Its neighbours share it, which spares time and memory."""
        cost = self._prices[mobility][self._terrain.get(there, self._default)]
        return None if cost is None else (cost, there)

    def _steps(self, mobility: Mobility, here: Cell) -> tuple[tuple[int, Cell], ...]:
        entries, between, steps = self._entries[mobility], self._between.get(here, _NOTHING), []
        can_leave = entries[here] is not None
        for there in self.grid.around[here][1:]:
            if there not in between:
                if can_leave and (entry := entries[there]):
                    steps.append(entry)
            elif way := self.step(here, there, mobility):
                steps.append((way[0], there))
        return tuple(sorted(steps))

    def _railway(self, gauges: tuple[str, ...] | None) -> Railway:
        joined: defaultdict[Cell, set[Cell]] = defaultdict(set)
        for line in self._rails:
            if gauges is None or line.gauge in gauges:
                cells = [self.grid.cell[hex] for hex in line.hexes]
                for index, here in enumerate(cells):
                    joined[here].update(cells[max(index - 1, 0) : index + 2])
        return {here: tuple(sorted(near - {here})) for here, near in joined.items()}


def _between(map: Map) -> dict[Cell, dict[Cell, Between]]:
    """For each cell, what lies between it and each neighbour that has anything."""
    cell = map.grid.cell
    found: defaultdict[Cell, dict[Cell, Between]] = defaultdict(dict)
    shared: Memo[Between, Between] = Memo(lambda between: between)  # a map has few kinds, so each is kept once
    for line in map.lines:
        for here, there in pairwise([cell[hex] for hex in line.hexes]):
            lines, _ = found[here].get(there, _BARE)
            found[here][there] = found[there][here] = shared[(*lines, line.kind), ()]
    for kind, pairs in map.hexsides.items():
        for here, there in [(cell[one], cell[other]) for one, other in pairs]:
            lines, hexsides = found[here].get(there, _BARE)
            if kind not in hexsides:
                found[here][there] = found[there][here] = shared[lines, (*hexsides, kind)]
    return dict(found)
