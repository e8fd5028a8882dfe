"""The search for the best haul: first without relays, then with all of them if they are few, else with a choice."""

from collections.abc import Iterable, Sequence
from random import Random

from etatmajor.supply.grid import Cell
from etatmajor.supply.logistics.carrying.depots import FAR, Depots
from etatmajor.supply.logistics.carrying.flows import Flows
from etatmajor.supply.logistics.carrying.hubs import hubs_between, nearest, stations_near
from etatmajor.supply.logistics.carrying.schedule import Schedule
from etatmajor.supply.logistics.carrying.trips import Scope, TooManyTrips, Trips
from etatmajor.supply.logistics.solver import Solution

_TOP_UPS = (None, 4, 2, 1, 0)
_ASSIGNMENTS, _RETRIES = 12, 6  # the ways tried to share out one answer's trips, and the other answers tried after it


class Search:
    def __init__(self, depots: Depots, relays: bool, aboard: bool, most: int | None) -> None:
        self._depots, self._aboard, target = depots, aboard, depots.target
        self._effort = depots.survey.position.settings.haul_effort
        self._nodes, self._few = self._effort // 30, max(4, self._effort // 100)
        # Whether the ways between all the depots are few enough to be worked out.
        self._small = len(depots.touched) <= self._few or len(depots.touched) * depots.area <= 40 * self._effort
        self.best = Schedule(depots, [], [], aboard)
        self._work = 0
        self._answer: tuple[Flows, Solution] | None = None
        near = {*depots.touched, *depots.ends}
        self._dumps = [cell for cell in sorted(depots.stock) if cell != target and cell in near]
        self._on_line = [cell for cell in self._dumps if cell in depots.ends]
        self._feeders = sorted(filter(depots.delivers, self._dumps), key=depots.distance_to_target)
        self._top_ups: Sequence[int | None] = _TOP_UPS
        coming = (point for point in depots.points if point.cell != target or not aboard)
        self.in_reach = sum(point.load * len(depots.points[point]) for point in coming)
        self.in_reach += sum(depots.stock[cell] for cell in self._dumps)
        self._most = FAR if most is None else most
        self.deliverable = self._last_legs()
        self._ceiling = min(self.in_reach, self.deliverable, self._most)

        proved = self._done or self._direct()
        self.direct = self.best.gain if proved else None  # the most that a plan without relays brings, if known
        self.exact = self._done or (self._relayed() if relays else proved) or self._done
        if self._answer:
            flows, found = self._answer
            shorter = flows.least_work(found, self._nodes // 10, self._work > self._effort // 2)
            if (simpler := self._schedule(flows, shorter)).gain >= self.best.gain:
                self.best = simpler

    @property
    def _done(self) -> bool:
        return self.best.gain >= self._ceiling

    def _last_legs(self) -> int:
        """A bound: what could arrive if the depot nearest to the target never ran out."""
        depots, target, tokens = self._depots, self._depots.target, 0
        others = [cell for cell in depots.touched if cell != target]
        nearest = {kind: min([FAR, *(depots.distance(kind, at, target) for at in others)]) for kind in depots.budgets}
        for point, names in depots.points.items():
            spare, arrivals = point.budget - depots.distance(point.kind, point.cell, target), 1
            if spare < 0:
                arrivals = depots.needs_whole_move(point)
            elif not point.organic and (target in depots.unloading or target in depots.ends):
                again = 2 * point.kind.handling + nearest[point.kind]
                arrivals += spare // again if again else FAR
            tokens += arrivals * len(names) * depots.room
        factors = (depots.railway.factor(cell, target) for cell in depots.ends if cell != target)
        cheapest = min(filter(None, factors), default=None)
        return tokens + (depots.railway.left * depots.room // cheapest if cheapest else 0)

    def _direct(self) -> bool:
        """Whether the best plan without relays is proved."""
        depots, target, every = self._depots, self._depots.target, self._feeders
        self._feeders = nearest(depots, every, 2 * self._few)
        if not self._small:
            depots.narrow(self._feeders)
        trains = [(cell, target) for cell in self._on_line]
        while True:
            for index, top_ups in enumerate(self._top_ups):
                if (proved := self._try(Scope({target: self._feeders}, trains, top_ups))) is not None:
                    self._top_ups = self._top_ups[index:]
                    return proved and top_ups is None and len(self._feeders) == len(every)
            if len(self._feeders) <= 1:  # there are a great many points, all different
                return bool(self._try(Scope({target: self._feeders}, trains, 0), spare=20)) and len(every) <= 1
            self._feeders, self._top_ups = nearest(depots, self._feeders, len(self._feeders) // 2), _TOP_UPS[-2:]

    def _relayed(self) -> bool:
        """Whether the best of all plans is proved."""
        depots, target = self._depots, self._depots.target
        if self._small:
            others = [cell for cell in depots.touched if cell != target]
            lanes = dict.fromkeys(others, ()) | {target: others}
            trains = self._trains([*self._on_line, *others, target], [*others, target])
            if (proved := self._try(Scope(lanes, trains, None, free=True))) is not None:
                return proved
        stations = stations_near(depots, self._on_line)
        if stations:
            depots.narrow([*self._feeders, *stations])
            self._try_hubs([], stations, [])
        spare = nearest(depots, [cell for cell in self._dumps if self.best.stock[cell]], 3)
        stations = stations or stations_near(depots, depots.ends)
        idle = {job.point.cell for index, job in enumerate(self.best.jobs) if not self.best.made(index)}
        idle = idle if self.best.jobs else {point.cell for point in depots.points}
        posts = nearest(depots, sorted(idle.intersection(depots.touched) - {target, *spare}), self._few // 2)
        waiting, rounds = [hubs_between(depots, [*spare, *stations], self._few // 2), posts], max(2, self._few // 5)
        depots.narrow([*self._feeders, *stations, *spare, *waiting[0], *posts])
        for hubs in waiting:
            if hubs and rounds and not self._done and self._work < self._effort:
                if self._try_hubs(spare, stations, hubs):
                    rounds -= 1
                elif len(hubs) > 1:
                    waiting += [hubs[::2], hubs[1::2]]
        return False

    def _try_hubs(self, spare: Sequence[Cell], stations: Sequence[Cell], hubs: Sequence[Cell]) -> bool:
        """With relays in these hexes alone. False if even that is too much."""
        depots, target = self._depots, self._depots.target
        sources = list(dict.fromkeys([*spare, *stations, *hubs]))
        lanes = {
            hub: [
                cell
                for cell in sources
                if hub in depots.ends or depots.distance_to_target(cell) >= depots.distance_to_target(hub)
            ]
            for hub in hubs
        }
        lanes[target] = list(dict.fromkeys([*self._feeders, *sources]))
        trains = self._trains([*self._on_line, *hubs], [*stations, target])
        top_ups = self._top_ups[-2:] if hubs else self._top_ups
        return any(self._try(Scope(lanes, trains, each)) is not None for each in top_ups)

    def _trains(self, starts: Iterable[Cell], ends: Sequence[Cell]) -> list[tuple[Cell, Cell]]:
        open = self._depots.ends
        return sorted({(start, end) for start in starts if start in open for end in ends if start != end in open})

    def _try(self, scope: Scope, spare: int = 1) -> bool | None:
        """Keep the best plan in this scope, if it is better. Whether that is proved; None if the scope is too wide."""
        try:
            trips = Trips(self._depots, scope, self._aboard, spare * self._effort)
        except TooManyTrips:
            return None
        flows = Flows(self._depots, trips.arcs, scope.trains, self._aboard, self._most if self._most < FAR else None)
        first = found = flows.best(self._nodes if scope.free or len(scope.lanes) == 1 else self._nodes // 10)
        self._work += first.work
        for retry in range(min(_RETRIES, 2 * self._effort // (len(trips.arcs) + 1)) + 1):
            if retry and first.total(flows.gain) > self.best.gain:  # its trips could be put in no order
                found = flows.another(found, self._nodes)
            if found.total(flows.gain) <= self.best.gain:
                break
            if (schedule := self._schedule(flows, found)).gain > self.best.gain:
                self.best, self._answer = schedule, (flows, found)
        return first.exact and trips.complete and self.best.gain >= first.total(flows.gain)

    def _schedule(self, flows: Flows, found: Solution) -> Schedule:
        schedules = []
        for seed in range(_ASSIGNMENTS):
            jobs = flows.jobs(found, Random(seed) if seed else None)
            schedules.append(Schedule(self._depots, jobs, flows.trains(found), self._aboard))
            if schedules[-1].gain >= found.total(flows.gain):
                break
        return max(
            (each for each in schedules if each.gain <= self._most), key=lambda each: each.gain, default=self.best
        )
