"""The graph of the trips that transport points can make one after another. A path through it is one point's move."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.logistics.carrying.depots import FAR, Depots, Kind, Point
from etatmajor.supply.search.lazy_tables import Memo

Picks = tuple[Cell, ...]


class Trip(NamedTuple):
    picks: Picks  # where it loads, in turn
    drop: Cell
    unloads: bool  # or else it ends its move there with its load aboard
    cost: int


class Halt(NamedTuple):
    """A point that has just unloaded or loaded."""

    kind: Kind
    cell: Cell
    budget: int


State = Point | Halt


class Arc(NamedTuple):
    tail: State
    trip: Trip
    head: Halt | None  # None if nothing can follow


class Scope(NamedTuple):
    """The part of all possible plans that one search looks at."""

    lanes: Mapping[Cell, Sequence[Cell]]  # for each hex to unload in, those to load in
    trains: Sequence[tuple[Cell, Cell]]
    top_ups: int | None  # how many other dumps a point that loads at one may go on to; None for any
    free: bool = False  # whether a point may also unload part of its load, or load and unload in any order


class TooManyTrips(Exception):
    pass


class Trips:
    def __init__(self, depots: Depots, scope: Scope, aboard: bool, most: int) -> None:
        """`aboard` says whether a load counts without being unloaded."""
        self._depots, self._scope, self._aboard, self._most = depots, scope, aboard, most
        self._work = 0
        self.complete = True
        self.arcs: list[Arc] = []
        self._halts: dict[Halt, Halt | None] = {}
        self._distinct: set[Halt] = set()
        self._tours: Memo[tuple[Kind, Cell, int], list[Trip]] = Memo(self._find_tours)
        by_train = any(end != depots.target for _, end in scope.trains)
        self._whole_loads = depots.whole_loads and not by_train  # so no top-up helps
        for point in depots.points:
            self._add(self._leaving(point, 0))

    def _add(self, arcs: list[Arc]) -> None:
        self.arcs += arcs
        if len(self.arcs) > self._most:
            raise TooManyTrips

    def _spend(self, work: int) -> None:
        check_deadline()
        self._work += work
        if self._work > 40 * self._most:
            raise TooManyTrips

    def _leaving(self, state: State, depth: int) -> list[Arc]:
        arcs = []
        for trip in self._trips(state):
            moves = any(cell != state.cell for cell in (*trip.picks, trip.drop))
            if not trip.unloads or (moves and self._depots.stops(state.kind, trip.drop)):
                head = None
            elif depth >= 100 or (not trip.cost and isinstance(state, Halt)):  # such moves could go on for ever
                head, self.complete = None, False
            else:
                head = self._halt(Halt(state.kind, trip.drop, state.budget - trip.cost), depth + 1)
            arcs.append(Arc(state, trip, head))
        self._spend(len(arcs) + 1)
        return arcs

    def _halt(self, halt: Halt, depth: int) -> Halt | None:
        """Halts that differ only by points that cannot be used are one, which keeps the graph small."""
        if halt not in self._halts:
            arcs = self._leaving(halt, depth)
            usable = max((trip.cost + (head.budget if head else 0) for _, trip, head in arcs), default=None)
            self._halts[halt] = same = None if usable is None else halt._replace(budget=usable)
            if same and same not in self._distinct:
                self._distinct.add(same)
                self._add([arc._replace(tail=same) for arc in arcs])
        return self._halts[halt]

    def _trips(self, state: State) -> Iterator[Trip]:
        depots, (kind, here, budget) = self._depots, state[:3]
        load, organic = (state.load, state.organic) if isinstance(state, Point) else (0, False)
        if isinstance(state, Point) and load and self._aboard and depots.needs_whole_move(state):
            yield Trip((), depots.target, False, budget)
        if self._scope.free and not organic:
            picks: Picks = () if isinstance(state, Point) else (here,)
            ends = (cell for cell in self._scope.lanes if cell not in picks)
            tours = [Trip(picks, cell, False, depots.distance(kind, here, cell)) for cell in ends]
        else:
            tours = self._tours[kind, here, load]
        for picks, drop, _, cost in tours:
            unloads = not organic and cost + kind.handling <= budget
            if unloads and (drop in depots.unloading or drop in depots.ends):
                yield Trip(picks, drop, True, cost + kind.handling)
            counts = self._aboard and drop == depots.target and (picks or (load and here != drop))
            if counts and cost <= budget and not (unloads and drop in depots.unloading):
                yield Trip(picks, drop, False, cost)

    def _find_tours(self, key: tuple[Kind, Cell, int]) -> list[Trip]:
        """From one cell, the cheapest way to load in each set of hexes and get to each drop."""
        (kind, here, load), depots, tours = key, self._depots, list[Trip]()
        for drop, sources in self._scope.lanes.items():
            best: dict[frozenset[Cell], Trip] = {}
            for picks, cost in self._rounds(kind, here, depots.room - load, drop, sources):
                trip = Trip(picks, drop, False, cost)
                if (picks or load) and cost < best.get(frozenset(picks), trip._replace(cost=FAR)).cost:
                    best[frozenset(picks)] = trip
            tours += best.values()
        return tours

    def _rounds(
        self, kind: Kind, start: Cell, room: int, drop: Cell, sources: Collection[Cell]
    ) -> Iterator[tuple[Picks, int]]:
        depots, waiting = self._depots, [(Picks(), 0)]
        for picks, spent in waiting:
            here = picks[-1] if picks else start
            if (cost := spent + depots.distance(kind, here, drop)) <= depots.budgets[kind]:
                yield picks, cost
                if len(picks) < (min(room, 1) if self._whole_loads else room):
                    self._spend(1 + len(sources) // 4)
                    waiting += [
                        ((*picks, cell), spent + depots.distance(kind, here, cell) + kind.handling)
                        for cell in self._next(kind, picks, sources)
                        if cell != drop and (cell == here or not depots.stops(kind, cell))
                    ]

    def _next(self, kind: Kind, picks: Picks, sources: Collection[Cell]) -> Iterable[Cell]:
        depots, others = self._depots, [cell for cell in sources if cell not in picks]
        if not picks or self._scope.top_ups is None:
            return others
        if len(picks) > min(self._scope.top_ups, 2) or not depots.stock.get(picks[-1], 0) % depots.room:
            return ()
        odd = (cell for cell in others if depots.stock.get(cell, 0) % depots.room)
        return sorted(odd, key=lambda cell: depots.distance(kind, picks[-1], cell))[: self._scope.top_ups]
