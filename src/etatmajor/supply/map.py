"""The map: terrain, hexsides, lines and places, and what a step over them costs (S1)."""

import copy
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise
from typing import Final, Literal

from etatmajor.supply.grid import Cell, Grid
from etatmajor.supply.search.lazy_tables import Memo
from etatmajor.supply.settings import MOBILITIES, Mobility

RAIL = "rail"
ALL: Final = "all"  # the cost of a unit's whole move, which no supply path can pay (S15)
NO_COST = "none"  # what a hexside may be once it is bridged (S14)
Cost = Fraction | Literal["all"] | None  # None is prohibited
Costs = Mapping[Mobility, Cost]
Exits = tuple[tuple[int, Cell], ...]
Steps = Memo[Cell, Exits]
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
    multi_track: bool = False  # S19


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
    more_terrain: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)  # besides `hexes` (S15)

    def __getstate__(self) -> dict[str, object]:
        """Pickle the fields alone, as `Grid` does."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def ground(self) -> "Ground":
        return Ground(self)

    @cached_property
    def place_at(self) -> Mapping[str, str]:
        return {hex: name for name, hex in reversed(list(self.places.items()))}

    @cached_property
    def rail_hexes(self) -> frozenset[str]:
        return frozenset(hex for line in self.lines if line.kind == RAIL for hex in line.hexes)

    def terrains(self, hex: str) -> tuple[str, ...]:
        return self.hexes.get(hex, self.terrain), *self.more_terrain.get(hex, ())


def split_terrain(
    listed: Iterable[tuple[str, Iterable[str]]], kinds: Iterable[str]
) -> tuple[dict[str, str], dict[str, tuple[str, ...]]]:
    """A map's `hexes` and `more_terrain`, from each terrain's hexes. Those of one hex are ordered as `kinds` is."""
    hexes: dict[str, str] = {}
    mixed: defaultdict[str, set[str]] = defaultdict(set)
    for terrain, own in listed:
        for hex in own:
            if hexes.setdefault(hex, terrain) != terrain:
                mixed[hex] |= {hexes[hex], terrain}
    order, more = {kind: index for index, kind in enumerate(kinds)}, {}
    for hex, terrains in mixed.items():
        first, *others = sorted(terrains, key=lambda kind: order.get(kind, len(order)))
        hexes[hex], more[hex] = first, tuple(others)
    return hexes, more


class Ground:
    """A map arranged for searching. Costs are whole numbers of ticks, `scale` to a movement point."""

    def __init__(self, map: Map) -> None:
        self.grid = map.grid
        cell = map.grid.cell
        given = [cost for costs in map.costs.values() for cost in costs.values() if isinstance(cost, Fraction)]
        self.scale = math.lcm(*(cost.denominator for cost in given))
        self._prices = {
            mobility: {kind: self._price(costs[mobility]) for kind, costs in map.costs.items()}
            for mobility in MOBILITIES
        }
        self._default = map.terrain
        self._terrain = {cell[hex]: kind for hex, kind in map.hexes.items()}
        self._prohibited = {
            mobility: {kind for kind, costs in map.costs.items() if costs[mobility] is None} for mobility in MOBILITIES
        }
        self._paid = {mobility: self._dearest(map, mobility) for mobility in MOBILITIES}
        self._between = _between(map)
        self._lowered = map.bridged or {}
        # The cells where a bridge would count, and those that have one.
        self.banks = frozenset(
            cell[hex] for kind in self._lowered for pair in map.hexsides.get(kind, ()) for hex in pair
        )
        self.bridges: frozenset[Cell] = frozenset()
        self.unbridged = self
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
        # The step into each cell over no line or hexside is kept once, for all its neighbours.
        self._entries = {mobility: Memo(partial(self._entry, mobility)) for mobility in MOBILITIES}
        # From each cell, the cost and the end of every legal step, cheapest first.
        self.steps: dict[Mobility, Steps] = {mobility: Memo(self._step_finder(mobility)) for mobility in MOBILITIES}
        self.railway: Memo[tuple[str, ...] | None, Railway] = Memo(self._railway)  # by usable gauges; None for all
        self.points: Memo[int, Fraction] = Memo(partial(Fraction, denominator=self.scale))

    def with_bridges(self, cells: Iterable[Cell]) -> "Ground":
        """The ground of a side whose bridging units stand in these cells, and no others (S14)."""
        bridges = self.banks.intersection(cells)
        if bridges == self.bridges or not bridges:
            return self if bridges else self.unbridged
        other = copy.copy(self.unbridged)
        other.bridges = bridges
        near = {there for here in bridges for there in (here, *self._between[here])}
        other.steps = {mobility: other._bridged_steps(mobility, near) for mobility in MOBILITIES}
        return other

    def ticks(self, points: Fraction) -> int:
        return points.numerator * self.scale // points.denominator

    def terrain(self, cell: Cell) -> str:
        return self._terrain.get(cell, self._default)

    def step(self, here: Cell, there: Cell, mobility: Mobility) -> Way | None:
        """The cheapest way to make a step, and the kinds that it pays for."""
        terrain, default = self._paid[mobility].get, self._default
        between = self._between.get(here, _NOTHING).get(there, _BARE)
        bridged = here in self.bridges or there in self.bridges
        return self._ways[mobility, terrain(here, default), terrain(there, default), between, bridged]

    def arrivals(self, mobility: Mobility) -> Callable[[Cell], list[tuple[int, Cell]]]:
        """Gives the cost and the start of every legal step into a cell, for a search backward."""
        around, betweens, terrain, default = self.grid.around, self._between, self._paid[mobility].get, self._default
        prices, prohibited = self._prices[mobility], self._prohibited[mobility]

        def find(there: Cell) -> list[tuple[int, Cell]]:
            price, between, steps = prices[terrain(there, default)], betweens.get(there, _NOTHING), []
            for here in around[there][1:]:
                if here in between:
                    if way := self.step(here, there, mobility):
                        steps.append((way[0], here))
                elif price is not None and terrain(here, default) not in prohibited:
                    steps.append((price, here))
            return steps

        return find

    def passable(self, here: Cell, there: Cell, mobility: Mobility) -> bool:
        """Whether a piece can make a step, if only by spending its whole move. `step` gives none for that."""
        prohibited, lines = self._prohibited[mobility], self._between.get(here, _NOTHING).get(there, _BARE)[0]
        overland = prohibited.isdisjoint(kind for _, kind in self._parts(here, there, mobility))
        return overland or not prohibited.issuperset(lines)

    def barrier(self, here: Cell, there: Cell, mobility: Mobility) -> tuple[str, str]:
        """What bars a step to a supply path: "leave", "cross" or "enter", and the kind."""
        leave, *others = self._parts(here, there, mobility)
        if leave[1] in self._prohibited[mobility]:
            return leave
        return next(part for part in others if self._prices[mobility][part[1]] is None)

    def spanned(self, here: Cell, there: Cell, mobility: Mobility) -> tuple[str, ...]:
        """The kinds of hexside on which a bridge makes this step cheaper."""
        if self.step(here, there, mobility) == self.unbridged.step(here, there, mobility):
            return ()
        return tuple(kind for kind in self._between[here][there][1] if self._over_bridge(kind, mobility) != kind)

    def habitable(self, cell: Cell) -> bool:
        """Whether any unit could get there: not the open sea."""
        on_a_line = any(lines for lines, _ in self._between.get(cell, _NOTHING).values())
        return on_a_line or any(
            self._paid[mobility].get(cell, self._default) not in self._prohibited[mobility] for mobility in MOBILITIES
        )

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

    def _price(self, cost: Cost) -> int | None:
        return self.ticks(cost) if isinstance(cost, Fraction) else None

    def _dearness(self, mobility: Mobility, kind: str) -> tuple[bool, float]:
        price = self._prices[mobility][kind]
        return kind in self._prohibited[mobility], math.inf if price is None else price

    def _dearest(self, map: Map, mobility: Mobility) -> Mapping[Cell, str]:
        """The terrain that this mobility pays for, in each cell that has its own (S15)."""
        dearest = Memo[tuple[str, ...], str](partial(max, key=partial(self._dearness, mobility)))
        mixed = {map.grid.cell[hex]: dearest[map.terrains(hex)] for hex in map.more_terrain}
        return self._terrain | mixed if mixed else self._terrain

    def _over_bridge(self, kind: str, mobility: Mobility) -> str | None:
        """What a hexside costs when it is bridged. Nobody has to take a bridge that is dearer."""
        if (lower := self._lowered.get(kind, kind)) == NO_COST and kind in self._lowered:
            return None
        return min(kind, lower, key=partial(self._dearness, mobility))

    def _crossed(self, hexsides: tuple[str, ...], mobility: Mobility, bridged: bool) -> Iterable[str]:
        return filter(None, [self._over_bridge(kind, mobility) for kind in hexsides]) if bridged else hexsides

    def _parts(self, here: Cell, there: Cell, mobility: Mobility) -> list[tuple[str, str]]:
        """What a step that follows no line leaves, crosses and enters."""
        terrain, hexsides = self._paid[mobility].get, self._between.get(here, _NOTHING).get(there, _BARE)[1]
        crossed = self._crossed(hexsides, mobility, here in self.bridges or there in self.bridges)
        return [
            ("leave", terrain(here, self._default)),
            *(("cross", kind) for kind in crossed),
            ("enter", terrain(there, self._default)),
        ]

    def _way(self, step: tuple[Mobility, str, str, Between, bool]) -> Way | None:
        """The cheapest way to make any step with this mobility, terrain, lines, hexsides and bridge (S1, S14)."""
        mobility, left, entered, (lines, hexsides), bridged = step
        prices, crossed = self._prices[mobility], (entered, *self._crossed(hexsides, mobility, bridged))
        ways: list[Way] = [(cost, (kind,)) for kind in lines if (cost := prices[kind]) is not None]
        costs = [cost for kind in crossed if (cost := prices[kind]) is not None]
        if len(costs) == len(crossed) and left not in self._prohibited[mobility]:
            ways.append((sum(costs), crossed))
        return min(ways, default=None)

    def _entry(self, mobility: Mobility, there: Cell) -> tuple[int, Cell] | None:
        price = self._prices[mobility][self._paid[mobility].get(there, self._default)]
        return None if price is None else (price, there)

    def _step_finder(self, mobility: Mobility) -> Callable[[Cell], Exits]:
        """A trace asks this of most cells near its units, so all that it looks up is bound beforehand."""
        around, ways, bridges = self.grid.around, self._ways, self.bridges
        betweens, terrain, default = self._between, self._paid[mobility].get, self._default
        enter, prohibited = self._entries[mobility].__getitem__, self._prohibited[mobility]

        def find(here: Cell) -> Exits:
            left, between, near = terrain(here, default), betweens.get(here), around[here][1:]
            if not between:
                return () if left in prohibited else tuple(sorted(filter(None, map(enter, near))))
            steps = []
            for there in near:
                if there in between:
                    bridged = here in bridges or there in bridges
                    if way := ways[mobility, left, terrain(there, default), between[there], bridged]:
                        steps.append((way[0], there))
                elif left not in prohibited and (step := enter(there)):
                    steps.append(step)
            steps.sort()
            return tuple(steps)

        return find

    def _bridged_steps(self, mobility: Mobility, near: set[Cell]) -> Steps:
        """Away from the bridges, which are `near`, the steps are shared with every other side and trial."""
        find, shared = self._step_finder(mobility), self.unbridged.steps[mobility]

        def find_once(here: Cell) -> Exits:
            if here in near:
                return find(here)
            return shared[here] if here in shared else shared.setdefault(here, find(here))

        return Memo(find_once)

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
