"""The integer program of a haul: how many points make each trip, and how many tokens go each way.

It balances each depot over the whole phase, and ignores the order of events. So no plan within its scope beats its
answer, but that answer may need supply to leave a depot before it has come. `schedule` finds that out.
"""

import copy
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from etatmajor.supply.grid import Cell
from etatmajor.supply.logistics.carrying.depots import Depots, Point
from etatmajor.supply.logistics.carrying.schedule import Job, Stop, Train
from etatmajor.supply.logistics.carrying.trips import Arc, Picks, State
from etatmajor.supply.logistics.solver import Model, Solution, Variable


class Pool(NamedTuple):
    """Trips that can carry the same tokens, whoever makes them and when."""

    picks: Picks
    drop: Cell
    unloads: bool
    room: int


class Flows:
    def __init__(
        self, depots: Depots, arcs: Sequence[Arc], trains: Sequence[tuple[Cell, Cell]], aboard: bool, most: int | None
    ) -> None:
        self._depots, self._model = depots, Model(short_search=True)
        # Where nothing calls for a part load, counting in whole ones makes the proof far quicker.
        self._lot = depots.room if depots.whole_loads and not trains and most is None else 1
        self._count = sum(map(len, depots.points.values()))
        self.gain = Counter[Variable]()
        self._saving = Counter[Variable]()  # the work that each takes, negated
        self._others: Model | None = None
        self._balance: defaultdict[Cell, Counter[Variable]] = defaultdict(Counter)
        self._arcs = {arc: self._model.variable(self._most(arc.tail)) for arc in arcs}
        self._trains = self._add_trains(trains)
        self._add_moves(aboard)
        self._cargo = self._add_cargo()
        for cell, terms in self._balance.items():
            self._model.require(terms, least=-depots.stock.get(cell, 0))
        self.gain.update(self._balance[depots.target])
        if most is not None:
            self._model.require(self.gain, most=most)

    def best(self, nodes: int) -> Solution:
        return self._model.maximize(self.gain, nodes=nodes)

    def least_work(self, found: Solution, nodes: int, same_trips: bool) -> Solution:
        """As much, for the least driving and handling.

        In a large model it tries no new relay or top-up, and with `same_trips` no new trip at all.
        """
        model, used = copy.deepcopy(self._model), {self._pool(arc) for arc, each in self._arcs.items() if found[each]}
        if same_trips:
            model.require({each: 1 for each in self._arcs.values() if not found[each]}, most=0)
        elif len(self._arcs) > 100:
            others = (arc for arc in self._arcs if len(arc.trip.picks) > 1 or arc.trip.drop != self._depots.target)
            model.require({self._arcs[arc]: 1 for arc in others if self._pool(arc) not in used}, most=0)
        model.require(self.gain, least=found.total(self.gain))
        return model.maximize(self._saving, nodes=nodes, start=dict(enumerate(found.values)))

    def another(self, found: Solution, nodes: int) -> Solution:
        """The best answer that does not make all the trips of this one, or of any that was given before."""
        self._others = self._others or copy.deepcopy(self._model)
        if used := {variable: 1 for variable in self._arcs.values() if found[variable]}:
            self._others.require(used, most=found.total(used) - 1)
        return self._others.maximize(self.gain, self._saving, nodes=nodes)

    def trains(self, found: Solution) -> list[Train]:
        return [Train(*ends, found[variable]) for ends, variable in self._trains.items() if found[variable]]

    def jobs(self, found: Solution, rng: Random | None) -> list[Job]:
        """Share out the trips and their cargo among the points. Each `rng` gives another way to do that."""
        leaving: defaultdict[State | None, list[Arc]] = defaultdict(list)
        for arc, variable in self._arcs.items():
            leaving[arc.tail] += [arc] * found[variable]
        cargo = {
            pool: {cell: found[each] * self._lot for cell, each in own.items()} for pool, own in self._cargo.items()
        }
        points = [(point, name) for point, names in self._depots.points.items() for name in names]
        if rng:
            rng.shuffle(points)
            for arcs in leaving.values():
                rng.shuffle(arcs)
        jobs = []
        for point, name in points:
            stops: list[Stop] = []
            state: State | None = point
            while leaving[state]:
                arc = leaving[state].pop()
                self._extend(stops, arc, cargo)
                state = arc.head
            jobs.append(Job(name, point, 1, tuple(stops)))
        return jobs

    def _extend(self, stops: list[Stop], arc: Arc, cargo: Mapping[Pool, dict[Cell, int]]) -> None:
        load, waiting, added = _load(arc), cargo.get(self._pool(arc), {}), []
        for cell in arc.trip.picks:
            taken = min(waiting[cell], self._depots.room - load)
            waiting[cell], load = waiting[cell] - taken, load + taken
            added.append(Stop(cell, load))
        for stop in [*added, Stop(arc.trip.drop, 0 if arc.trip.unloads else None)]:
            if stops and stops[-1].cell == stop.cell:  # it loads or unloads only the difference
                stops.pop()
            stops.append(stop)

    def _most(self, state: State) -> int:
        return len(self._depots.points[state]) if isinstance(state, Point) else self._count

    def _pool(self, arc: Arc) -> Pool:
        return Pool(tuple(sorted(arc.trip.picks)), arc.trip.drop, arc.trip.unloads, self._depots.room - _load(arc))

    def _arrival(self, drop: Cell, unloads: bool) -> Counter[Variable]:
        return self._balance[drop] if unloads else self.gain

    def _add_trains(self, trains: Sequence[tuple[Cell, Cell]]) -> dict[tuple[Cell, Cell], Variable]:
        depots, variables, costs = self._depots, {}, {}
        for start, end in trains:
            if factor := depots.railway.factor(start, end):
                variables[start, end] = variable = self._model.variable(depots.railway.left * depots.room // factor)
                costs[variable] = factor
                self._balance[start][variable], self._balance[end][variable] = -1, 1
                self._saving[variable] = -math.ceil(2 * factor)
        if scale := costs and math.lcm(*(cost.denominator for cost in costs.values())):
            terms = {variable: int(cost * scale) for variable, cost in costs.items()}
            self._model.require(terms, most=math.floor(depots.railway.left * depots.room * scale))
        return variables

    def _add_moves(self, aboard: bool) -> None:
        depots = self._depots
        passing: defaultdict[State, dict[Variable, int]] = defaultdict(dict)
        bare: defaultdict[Cell, dict[Variable, int]] = defaultdict(dict)
        for arc, variable in self._arcs.items():
            tail, trip, head = arc
            passing[tail][variable] = 1
            if head:
                passing[head][variable] = passing[head].get(variable, 0) - 1
            self._saving[variable] = -1 - 2 * trip.cost // depots.survey.ground.scale
            if load := _load(arc):
                self._arrival(trip.drop, trip.unloads)[variable] += load
                self.gain[variable] -= load if aboard and tail.cell == depots.target else 0
            if trip.unloads and trip.drop not in depots.unloading:
                bare[trip.drop][variable] = 1
        for state, terms in passing.items():
            self._model.require(terms, most=self._most(state) if isinstance(state, Point) else 0)
        if bare:
            self._add_openings(bare)

    def _add_openings(self, unloads: Mapping[Cell, dict[Variable, int]]) -> None:
        """Only a dump that a train has left lets them unload in these hexes. Ranks keep such trains out of a circle."""
        model, unloading = self._model, self._depots.unloading
        openings = {ends: model.variable() for ends in self._trains if ends[1] not in unloading}
        ranks = {cell: model.variable(len(openings)) for ends in openings for cell in ends if cell not in unloading}

        def opened(cell: Cell, factor: int) -> dict[Variable, int]:
            return {variable: factor for (_, end), variable in openings.items() if end == cell}

        for (start, end), variable in openings.items():
            model.require({variable: 1, self._trains[start, end]: -1}, most=0)
            if start in ranks:
                model.require({variable: 1} | opened(start, -1), most=0)
                model.require({ranks[start]: 1, ranks[end]: -1, variable: len(openings) + 1}, most=len(openings))
        for cell, terms in unloads.items():
            model.require(terms | opened(cell, -100 * self._count), most=0)

    def _add_cargo(self) -> dict[Pool, dict[Cell, Variable]]:
        pools: defaultdict[Pool, list[Variable]] = defaultdict(list)
        for arc, variable in self._arcs.items():
            if arc.trip.picks:
                pools[self._pool(arc)].append(variable)
        cargo, total = {}, sum(self._depots.stock.values()) + self._depots.room * self._count
        for pool, trips in pools.items():
            cargo[pool] = own = {cell: self._model.variable(total) for cell in pool.picks}
            self._model.require(dict.fromkeys(own.values(), self._lot) | dict.fromkeys(trips, -pool.room), most=0)
            for cell, variable in own.items():
                self._balance[cell][variable] -= self._lot
                self._arrival(pool.drop, pool.unloads)[variable] += self._lot
                self._saving[variable] = -self._lot
        return cargo


def _load(arc: Arc) -> int:
    return arc.tail.load if isinstance(arc.tail, Point) else 0
