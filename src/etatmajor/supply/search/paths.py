"""Cheapest paths past the enemy (S1 to S3)."""

import copy
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Set
from itertools import filterfalse, islice, product
from typing import NamedTuple

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import STRIDE, Cell, Grid
from etatmajor.supply.map import Ground
from etatmajor.supply.search.lazy_tables import V
from etatmajor.supply.settings import Mobility

Halo = Mapping[Cell, list[Cell]]  # for each cell, the targets that it is on or next to
SearchKey = tuple[Cell, Mobility, int]  # the start, the mobility and the limit in ticks
Block = tuple[int, int] | None  # a square of the map, or None for all of it

_BLOCK = 16  # hexes a side


class Search:
    """Every cell that a path from one start reaches within a limit."""

    __slots__ = ("_before", "_paths", "_served", "cost", "key")

    def __init__(self, key: SearchKey, ground: Ground, barred: Set[Cell], goals: Set[Cell] = frozenset()) -> None:
        """With `goals`, it stops at the nearest of them, and is right about that one only."""
        self.key = key
        self.cost = {key[0]: 0}
        self._paths: dict[Cell, tuple[Cell, ...]] = {}
        self._served: set[Cell] | None = None
        # The cell before each, in the order of `cost`. As a table it would double the memory, so that waits until
        # several paths are asked for.
        self._before: tuple[Cell, ...] | dict[Cell, Cell] = (*self._spread(ground, barred, [key[0]], goals).values(),)

    def widened(self, ground: Ground, barred: Set[Cell], near: Iterable[Cell]) -> tuple["Search", Set[Cell]]:
        """Carried on from these cells, since steps from them have opened. Also the cells that are now cheaper.

        Only its costs are of use: it does not know the paths.
        """
        other = copy.copy(self)
        other.cost, other._before, other._paths, other._served = self.cost.copy(), {}, {}, None
        return other, other._spread(ground, barred, near, frozenset()).keys()

    def path(self, end: Cell) -> tuple[Cell, ...]:
        if end not in self._paths:
            path, before = [end], self._table()
            if len(self._paths) > 1:
                self._before = before
            while path[-1] in before:
                path.append(before[path[-1]])
            self._paths[end] = tuple(reversed(path))
        return self._paths[end]

    def served(self, grid: Grid) -> set[Cell]:
        """Every cell that a path ends on or next to."""
        if self._served is None:
            self._served = set().union(*map(grid.around.__getitem__, self.cost))
        return self._served

    def serving(self, cells: Set[Cell], grid: Grid) -> list[Cell]:
        """Those of these cells that it serves. Unlike `served`, it keeps nothing."""
        around, reached = grid.around, self.cost.keys()
        if len(cells) < len(reached):
            return [cell for cell in cells if not reached.isdisjoint(around[cell])]
        return list(cells & set[Cell]().union(*map(around.__getitem__, reached)))

    def trodden(self, ends: Iterable[Cell]) -> set[Cell]:
        """The cells of the paths to these ends."""
        cells, before = set[Cell](), self._table()
        for end in ends:
            here = end
            while here not in cells:
                cells.add(here)
                here = before.get(here, here)
        return cells

    def link(self, around: Iterable[Cell]) -> "Link | None":
        """The cheapest path to one target, given the cells around it (S3)."""
        cost, end = self.cost, None
        for cell in around:  # quicker than `min`, for seven cells
            if cell in cost and (end is None or cost[cell] < cost[end]):
                end = cell
        return None if end is None else Link(cost[end], end, self)

    def links(self, halo: Halo) -> dict[Cell, "Link"]:
        """The cheapest path to each target in reach."""
        found: dict[Cell, Link] = {}
        for end in sorted(sorted(self.cost.keys() & halo.keys()), key=self.cost.__getitem__):
            for target in halo[end]:
                if target not in found:
                    found[target] = Link(self.cost[end], end, self)
        return found

    def _table(self) -> dict[Cell, Cell]:
        before = self._before
        return dict(zip(islice(self.cost, 1, None), before, strict=True)) if isinstance(before, tuple) else before

    def _spread(self, ground: Ground, barred: Set[Cell], starts: Iterable[Cell], goals: Set[Cell]) -> dict[Cell, Cell]:
        """Dijkstra's search. Gives the cell before each. Few costs wait at a time, so lists beat a heap."""
        _, mobility, limit = self.key
        steps, worth_leaving = ground.steps[mobility], limit - ground.cheapest[mobility]
        cost, before, waiting = self.cost, {}, defaultdict(list)
        for start in filterfalse(barred.__contains__, starts):
            waiting[cost[start]].append(start)
        while waiting:
            check_deadline()
            spent = min(waiting)
            if goals and not goals.isdisjoint(waiting[spent]):
                break
            left = limit - spent
            for here in waiting.pop(spent):
                if cost[here] < spent:
                    continue
                for price, there in steps[here]:
                    if price > left:
                        break
                    if (spent + price < cost[there]) if there in cost else (there not in barred):
                        cost[there] = total = spent + price
                        before[there] = here
                        if total <= worth_leaving:
                            waiting[total].append(there)
        return before


class Link(NamedTuple):
    """A path that ends on or next to its target."""

    cost: int
    end: Cell
    search: Search

    @property
    def path(self) -> tuple[Cell, ...]:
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


def by_block(searches: Iterable[tuple[V, SearchKey]], ground: Ground) -> Mapping[Block, list[tuple[V, SearchKey]]]:
    """Each under the squares of the map that it could serve, so that a cell need not ask every one."""
    blocks: defaultdict[Block, list[tuple[V, SearchKey]]] = defaultdict(list)
    for each in searches:
        start, mobility, limit = each[1]
        radius = ground.radius(mobility, limit)
        spans = [range((at - radius) // _BLOCK, (at + radius) // _BLOCK + 1) for at in divmod(start, STRIDE)]
        for block in product(spans[0], spans[1]) if radius <= 4 * _BLOCK else [None]:
            blocks[block].append(each)
    return blocks


def block_of(cell: Cell) -> Block:
    return cell // STRIDE // _BLOCK, cell % STRIDE // _BLOCK


class Field:
    """The ground as one side finds it, with its own bridges and the enemy, and the searches made on it so far."""

    def __init__(self, ground: Ground, zones_stop: Collection[Mobility], held: Set[Cell], closed: Set[Cell]) -> None:
        self.ground = ground
        self.zones_stop = zones_stop
        self.held = held  # by the enemy
        self.closed = closed  # held, or in a zone that no friend negates
        self.searches: dict[SearchKey, Search] = {}
        self._earlier: Mapping[SearchKey, Search] = {}
        self._stale: Mapping[bool, set[Cell]] = {}  # for the mobilities that zones stop, and for the others

    def barred(self, mobility: Mobility) -> Set[Cell]:
        return self.closed if mobility in self.zones_stop else self.held

    def search(self, key: SearchKey) -> Search:
        found = self.searches.get(key)
        if found is None:
            check_deadline()
            found = self._earlier.get(key)
            if found is None or not found.cost.keys().isdisjoint(self._stale[key[1] in self.zones_stop]):
                found = Search(key, self.ground, self.barred(key[1]))
            self.searches[key] = found
        return found

    def keep_searches(self, starts: Set[Cell]) -> dict[SearchKey, Search]:
        """Take over at once the earlier field's searches from these cells that still hold, and give them."""
        stale, stop = self._stale, self.zones_stop
        same = {
            key: found
            for key, found in self._earlier.items()
            if key[0] in starts and found.cost.keys().isdisjoint(stale[key[1] in stop])
        }
        self.searches.update(same)
        return same

    def costs_to(self, targets: Iterable[Cell], mobility: Mobility, limit: int) -> dict[Cell, int]:
        """From every cell within the limit, the cost of a path that ends on or next to one of these targets.

        A barred cell has the cost that it would have if it alone were open.
        """
        barred, arrivals, around = self.barred(mobility), self.ground.arrivals(mobility), self.ground.grid.around
        cost = {end: 0 for target in targets for end in around[target]}
        waiting, worth_leaving = defaultdict(list, {0: list(cost)}), limit - self.ground.cheapest[mobility]
        while waiting and (spent := min(waiting)) <= worth_leaving:
            check_deadline()
            for there in waiting.pop(spent):
                if cost[there] == spent and there not in barred:
                    for price, here in arrivals(there):
                        if spent + price < cost.get(here, limit + 1):
                            cost[here] = spent + price
                            waiting[spent + price].append(here)
        return cost

    def altered(
        self, held: Set[Cell], closed: Set[Cell], taken: Set[Cell], zoned: Set[Cell], ground: Ground | None = None
    ) -> "Field":
        """A field where `held` differs in the cells `taken`, `closed` in those `zoned`, and `ground` in its bridges.

        It reuses the searches that came nowhere near them.
        """
        around, ground = self.ground.grid.around, ground or self.ground
        bridged = () if ground is self.ground else ground.bridges ^ self.ground.bridges
        other = Field(ground, self.zones_stop, held, closed)
        other._earlier = self.searches
        other._stale = {
            # A cell that closes matters only to the searches that entered it.
            stopped: {near for cell in (*(changed - barred), *bridged) for near in around[cell]}.union(changed)
            for stopped, changed, barred in ((True, zoned, closed), (False, taken, held))
        }
        return other
