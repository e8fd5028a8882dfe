"""Cheapest paths past the enemy (S1 to S3)."""

from collections.abc import Collection, Iterable, Mapping, Set
from typing import NamedTuple

from etatmajor.supply.board import Ground, Steps
from etatmajor.supply.grid import Cell, Grid
from etatmajor.supply.settings import Mobility

Halo = Mapping[Cell, list[Cell]]  # for each cell, the targets that it is on or next to
SearchKey = tuple[Cell, Mobility, int]  # the start, the mobility and the limit in ticks


class Search:
    """Every cell that a path from one start reaches within a limit."""

    __slots__ = ("_before", "_served", "cost", "key")

    def __init__(self, key: SearchKey, steps: Steps, barred: Set[Cell]) -> None:
        start, _, limit = self.key = key
        cost = self.cost = {start: 0}
        before: dict[Cell, Cell] = {}
        self._before = before
        self._served: set[Cell] | None = None
        # Dijkstra's algorithm. Few distinct costs wait at a time, so a list for each is quicker than a heap.
        waiting = {} if start in barred else {0: [start]}
        while waiting:
            spent = min(waiting)
            for here in waiting.pop(spent):
                if cost[here] < spent:
                    continue
                for price, there in steps[here]:
                    total = spent + price
                    if total > limit:
                        break
                    if (there not in cost or total < cost[there]) and there not in barred:
                        cost[there] = total
                        before[there] = here
                        if total in waiting:
                            waiting[total].append(there)
                        else:
                            waiting[total] = [there]

    def path(self, end: Cell) -> list[Cell]:
        path, before = [end], self._before
        while end in before:
            path.append(end := before[end])
        return path[::-1]

    def served(self, grid: Grid) -> set[Cell]:
        """Every cell that a path ends on or next to."""
        if self._served is None:
            self._served = set().union(*map(grid.around.__getitem__, self.cost))
        return self._served

    def link(self, around: Iterable[Cell]) -> "Link | None":
        """The cheapest path to one target, given the cells around it (S3)."""
        cost = self.cost
        ends = [(cost[end], end) for end in around if end in cost]
        return Link(*min(ends), self) if ends else None

    def links(self, halo: Halo) -> dict[Cell, "Link"]:
        """The cheapest path to each target in reach."""
        found: dict[Cell, Link] = {}
        for cost, end in sorted([(self.cost[end], end) for end in self.cost.keys() & halo.keys()]):
            for target in halo[end]:
                if target not in found:
                    found[target] = Link(cost, end, self)
        return found


class Link(NamedTuple):
    """A path that ends on or next to its target."""

    cost: int
    end: Cell
    search: Search

    @property
    def path(self) -> list[Cell]:
        return self.search.path(self.end)

    @property
    def mobility(self) -> Mobility:
        return self.search.key[1]


def halo_of(targets: Iterable[Cell], grid: Grid) -> Halo:
    halo: dict[Cell, list[Cell]] = {}
    for target in targets:
        for cell in grid.around[target]:
            halo.setdefault(cell, []).append(target)
    return halo


class Field:
    """The ground as one side finds it, with the searches made on it so far."""

    def __init__(self, ground: Ground, zones_stop: Collection[Mobility], held: Set[Cell], closed: Set[Cell]) -> None:
        self.ground = ground
        self.zones_stop = zones_stop
        self.held = held  # by the enemy
        self.closed = closed  # held, or in a zone that no friend negates
        self.searches: dict[SearchKey, Search] = {}
        self._earlier: Mapping[SearchKey, Search] = {}
        self._stale: set[Cell] = set()

    def barred(self, mobility: Mobility) -> Set[Cell]:
        return self.closed if mobility in self.zones_stop else self.held

    def search(self, key: SearchKey) -> Search:
        found = self.searches.get(key)
        if found is None:
            found = self._earlier.get(key)
            if found is None or not found.cost.keys().isdisjoint(self._stale):
                found = Search(key, self.ground.steps[key[1]], self.barred(key[1]))
            self.searches[key] = found
        return found

    def altered(self, held: Set[Cell], closed: Set[Cell], changed: Iterable[Cell]) -> "Field":
        """A field that differs in a few cells. It reuses the searches that came nowhere near them."""
        other = Field(self.ground, self.zones_stop, held, closed)
        other._earlier = self.searches
        other._stale = {near for cell in changed for near in self.ground.grid.around[cell]}
        return other
