"""Putting the stops of a haul in an order in which no token leaves a hex before it has come."""

import copy
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from etatmajor.supply.grid import Cell
from etatmajor.supply.logistics.carrying.depots import Depots, Point


class Stop(NamedTuple):
    cell: Cell
    load: int | None  # of each point as it leaves; None if it neither loads nor unloads


class Job(NamedTuple):
    """The move of some points of one piece, which keep together."""

    piece: str
    point: Point
    points: int
    stops: tuple[Stop, ...]


class Train(NamedTuple):
    start: Cell
    end: Cell
    tokens: int


class Call(NamedTuple):
    """A stop that was made."""

    job: int
    cell: Cell
    loaded: int  # tokens a point; negative if they are unloaded


class Schedule:
    """It is always legal. Where the order cannot be found, a point or a train leaves with what there is."""

    def __init__(self, depots: Depots, jobs: Sequence[Job], trains: Sequence[Train], aboard: bool) -> None:
        self.jobs, self._target = jobs, depots.target
        self.events: list[Call | Train] = []
        self.stock, self._unloading = Counter(depots.stock), set(depots.unloading)
        self._loads, self._cells = [job.point.load for job in jobs], [job.point.cell for job in jobs]
        self._stops, self._trains = [list(job.stops) for job in jobs], list(trains)
        before = self._at_target(aboard)
        while self._trains or any(self._stops):
            if not self._advance():
                self._force()
        self.gain = self._at_target(aboard) - before

    def made(self, index: int) -> tuple[Stop, ...]:
        """The stops of one job that came to something."""
        load, stops = self.jobs[index].point.load, []
        for event in self.events:
            if isinstance(event, Call) and event.job == index:
                load += event.loaded
                stops.append(Stop(event.cell, load if event.loaded else None))
        return tuple(stops)

    def without_idle(self) -> "Schedule":
        """The same, less the jobs that make no stop."""
        busy = sorted({event.job for event in self.events if isinstance(event, Call)})
        other = copy.copy(self)
        other.jobs = [self.jobs[index] for index in busy]
        other.events = [
            each._replace(job=busy.index(each.job)) if isinstance(each, Call) else each for each in self.events
        ]
        return other

    def _at_target(self, aboard: bool) -> int:
        loads = zip(self.jobs, self._loads, self._cells, strict=True)
        carried = sum(job.points * load for job, load, cell in loads if cell == self._target)
        return self.stock[self._target] + (carried if aboard else 0)

    def _advance(self) -> bool:
        """Run a train, or else one job as far as it goes. A job that can finish at one go comes first."""
        for train in self._trains:
            if self.stock[train.start] >= train.tokens:
                self._run(train, train.tokens)
                return True
        ready = [(index, count) for index, stops in enumerate(self._stops) if stops and (count := self._ready(index))]
        if ready:
            index, count = min(ready, key=lambda each: each[1] < len(self._stops[each[0]]))
            for _ in range(count):
                self._call(index)
        return bool(ready)

    def _ready(self, index: int) -> int:
        """How many of its stops it can make now."""
        load, points, taken = self._loads[index], self.jobs[index].points, Counter[Cell]()
        for count, (cell, wanted) in enumerate(self._stops[index]):
            if wanted is not None:
                taken[cell] += (wanted - load) * points
                if taken[cell] > self.stock[cell] or (wanted < load and cell not in self._unloading):
                    return count
                load = wanted
        return len(self._stops[index])

    def _force(self) -> None:
        if train := next((train for train in self._trains if self.stock[train.start]), None):
            self._run(train, self.stock[train.start])
        elif any(self._stops):
            self._call(next(index for index, stops in enumerate(self._stops) if stops))
        else:
            self._trains.clear()

    def _run(self, train: Train, tokens: int) -> None:
        self._trains.remove(train)
        self._trains += [train._replace(tokens=train.tokens - tokens)] if tokens < train.tokens else []
        self.stock.update({train.start: -tokens, train.end: tokens})
        self._unloading.add(train.end)
        self.events.append(train._replace(tokens=tokens))

    def _call(self, index: int) -> None:
        (cell, wanted), points, load = self._stops[index].pop(0), self.jobs[index].points, self._loads[index]
        loaded = 0 if wanted is None else min(wanted - load, self.stock[cell] // points)
        loaded = loaded if cell in self._unloading else 0
        arrives = load and cell == self._target != self._cells[index] and not self._stops[index]
        if loaded or arrives:
            self.stock[cell] -= loaded * points
            self._loads[index], self._cells[index] = load + loaded, cell
            self.events.append(Call(index, cell, loaded))
