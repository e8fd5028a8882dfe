"""One side's orders for a turn, kept so that a search can change a few and find whom the change concerns."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from etatmajor.campaign import Formation, Order, Settings, Way

Place = str | tuple[int, str, str]  # a region, or a border with the step in which it is crossed


class Task:
    """A formation with its order, or with none. Equal tasks are the same object, which makes them quick keys."""

    __slots__ = (
        "cancels",
        "end",
        "first",
        "formation",
        "key",
        "number",
        "order",
        "places",
        "regions",
        "shares",
        "side",
        "size",
    )

    def __init__(
        self, number: int, formation: Formation, order: Order | None, owners: Mapping[str, str], cancels: int = 0
    ) -> None:
        self.number, self.formation, self.order = number, formation, order
        self.key, self.side, self.size = formation.key, formation.side, formation.size
        self.cancels = cancels  # C13: on how many faces of the die
        start = formation.voyage.to if formation.voyage else formation.region
        assert start is not None
        self.regions = (order.to if order else ()) or (start,)
        self.end = self.regions[-1]
        marches = order is not None and order.by == Way.LAND
        self.first = self.regions[0] if marches or self.end == formation.region else None  # where step one leaves it
        steps = enumerate(pairwise((start, *order.to))) if order and marches else ()
        borders = [(step, min(ends), max(ends)) for step, ends in steps]
        self.places: tuple[Place, ...] = (*dict.fromkeys(self.regions), *borders)  # where it could meet the enemy
        # Where its friends matter to it even with no enemy there: it may share a stack, or take the same region.
        self.shares = {self.end, *(name for name in self.regions if owners[name] != formation.side)}

    @property
    def moves(self) -> bool:
        return self.order is not None and bool(self.order.to)

    @property
    def flies(self) -> bool:
        return self.order is not None and self.order.by == Way.AIR


class Plan:
    def __init__(self, tasks: Iterable[Task], settings: Settings) -> None:
        self.settings = settings
        self.tasks: dict[str, Task] = {}
        self.at: defaultdict[Place, list[Task]] = defaultdict(list)
        for task in tasks:
            self._add(task)

    def _add(self, task: Task) -> None:
        self.tasks[task.key] = task
        for place in task.places:
            self.at[place].append(task)

    def swap(self, tasks: Sequence[Task]) -> list[Task]:
        """Return those that they replace."""
        old = [self.tasks[task.key] for task in tasks]
        for task in old:
            for place in task.places:
                self.at[place].remove(task)
        for task in tasks:
            self._add(task)
        return old

    def ending_in(self, region: str) -> list[Task]:
        return [task for task in self.at[region] if task.end == region]

    def fits(self, tasks: Sequence[Task]) -> bool:
        """Whether no order would be cut under C9, if they replaced their formations' tasks and met no enemy."""
        keys = [task.key for task in tasks]
        for region in {region for task in tasks for region in task.regions}:
            ending = passing = 0
            for task in [each for each in self.at[region] if each.key not in keys] + [*tasks]:
                ending += task.size * (task.end == region)
                passing += task.size * (task.first == region)
            if ending > self.settings.stack_limit or passing > self.settings.passing_limit:
                return False
        return True

    def take(self, *tasks: Task) -> bool:
        """Swap them in if they fit."""
        if fits := self.fits(tasks):
            self.swap(tasks)
        return fits
