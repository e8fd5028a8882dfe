"""How far a transport gets. Unlike a supply path, it may enter a zone, where it stops, and may start in one (S19)."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.search.lazy_tables import Memo
from etatmajor.supply.search.paths import Field
from etatmajor.supply.settings import Mobility


class Tree(NamedTuple):
    cost: Mapping[Cell, int]  # in ticks
    parent: Mapping[Cell, Cell]

    def path(self, cell: Cell) -> list[Cell]:
        """From this cell to the root."""
        path = [cell]
        while path[-1] in self.parent:
            path.append(self.parent[path[-1]])
        return path


class Roads:
    def __init__(self, field: Field, mobility: Mobility) -> None:
        self.ground, self.mobility, self.held = field.ground, mobility, field.held
        self.stops = field.barred(mobility)
        self._forward = field.ground.steps[mobility]
        self._backward = Memo(self._steps_into)

    def outward(self, starts: Mapping[Cell, int], limit: int, goals: Collection[Cell] = ()) -> Tree:
        """From any of these cells, each with what has been spent to be there."""
        return self._spread(self._forward, starts, limit, goals)

    def inward(self, end: Cell, limit: int, goals: Collection[Cell] = ()) -> Tree:
        """To this cell. With `goals`, either search may stop once it has reached them all."""
        return self._spread(self._backward, {end: 0}, limit, goals)

    def takes_whole_move(self, here: Cell, there: Cell) -> bool:
        """Whether this is a step that costs "all" (S15)."""
        if there in self.held or there not in self.ground.grid.around[here][1:]:
            return False
        return self.ground.passable(here, there, self.mobility) and not self.ground.step(here, there, self.mobility)

    def _steps_into(self, there: Cell) -> tuple[tuple[int, Cell], ...]:
        forward, near = self._forward, self.ground.grid.around[there][1:]
        return tuple(sorted([(price, here) for here in near for price, end in forward[here] if end == there]))

    def _spread(
        self,
        steps: Mapping[Cell, tuple[tuple[int, Cell], ...]],
        roots: Mapping[Cell, int],
        limit: int,
        goals: Collection[Cell],
    ) -> Tree:
        cost, parent, held, stops = dict(roots), dict[Cell, Cell](), self.held, self.stops
        waiting, wanted = defaultdict(list), list(goals)
        for cell, spent in roots.items():
            waiting[spent].append(cell)
        while waiting:
            check_deadline()
            spent = min(waiting)
            if goals and not (wanted := [goal for goal in wanted if cost.get(goal, limit + 1) > spent]):
                break
            for here in waiting.pop(spent):
                if cost[here] < spent or (here in stops and here not in roots):
                    continue
                for price, there in steps[here]:
                    total = spent + price
                    if total <= limit and (total < cost[there] if there in cost else there not in held):
                        cost[there], parent[there] = total, here
                        waiting[total].append(there)
        return Tree(cost, parent)
