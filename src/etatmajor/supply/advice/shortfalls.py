"""How far a path falls short, and what is in its way. The answers are facts for a ruling."""

import math
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any

from etatmajor.supply.grid import Cell
from etatmajor.supply.search.lazy_tables import Memo
from etatmajor.supply.search.nearest import Nearest
from etatmajor.supply.search.paths import Field, Halo, Link, Search, SearchKey
from etatmajor.supply.search.suppliers import Survey
from etatmajor.supply.settings import Mobility
from etatmajor.supply.stations import owner_of

Facts = dict[str, Any]

_LOOK_BEYOND = 12  # points past the limit
_MANY = 30  # targets
_MOST_KEPT = 200  # searches


def plain(number: Fraction) -> int | float:
    """A fraction as a number that JSON can hold."""
    return number.numerator if number.denominator == 1 else round(float(number), 6)


class Gaps:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._grid, self._ground = survey, survey.grid, survey.ground
        self._no_enemy = Field(survey.ground, (), frozenset(), frozenset())
        self._fronts = Memo(self._front)
        self._centres = Memo(self._grid.centre)
        # The latest long searches, each with the cost up to which it is right. A stack, or an HQ's units, share one.
        self._farther: dict[tuple[Field, SearchKey], tuple[Search, float]] = {}
        self._indexes: dict[int, tuple[object, Nearest[Cell]]] = {}  # each keeps its set, and so that set's id

    def gap(self, key: SearchKey, halo: Halo, targets: Collection[Cell]) -> Facts:
        """The nearest miss among targets that the search `key` does not reach. `halo` is theirs, and not empty."""
        start, mobility, limit = key
        # If the enemy alone is to blame, name the target and the path that it denies.
        denied = _nearest(self._without_enemy(key), halo)
        if denied:
            halo = {cell: [denied[0]] for cell in self._grid.around[denied[0]]}
        found = self._beyond(self._survey.field, key, halo)
        wished = denied or found or self._beyond(self._no_enemy, key, halo)
        target = wished[0] if wished else self._closest(start, targets)
        path = wished[1].path if wished else ()
        barred = self._survey.field.barred(mobility)
        blocked = [cell for cell in path if cell in barred]
        return {
            "target": self._grid.label[target],
            "distance": self._grid.distance(start, target),
            "mobility": mobility,
            "limit": self.points(limit),
            "short": found and self.points(found[1].cost - limit),  # None if there is no legal way anywhere near
            "enemy_alone": bool(denied),
            "obstacle": self.enemy(blocked[0]) if blocked else self._terrain(key, target, path),
            "path": [self._grid.label[cell] for cell in path],
            "blocked": self._grid.labels(blocked),
        }

    def is_short_by(self, points: float, key: SearchKey, halo: Halo) -> bool:
        """Whether the gap is sure to be more than so many points, enemy or not. That takes only a small search."""
        if points >= _LOOK_BEYOND or _nearest(self._without_enemy(key), halo):
            return False
        start, mobility, limit = key
        farther = (start, mobility, limit + math.ceil((points + 0.001) * self._ground.scale))
        return not _nearest(Search(farther, self._ground, self._survey.field.barred(mobility), halo.keys()), halo)

    def enemy(self, cell: Cell) -> Facts:
        """Who closes this cell, or cuts the railway there."""
        if cell not in self._survey.field.closed:
            hex = self._grid.label[cell]
            return {"kind": "station", "hex": hex, "by": [owner_of(self._survey.position, hex)]}
        held = cell in self._survey.field.held
        near = [cell] if held else self._grid.around[cell]
        names = [name for at in near for name, has_zone in self._enemies.get(at, ()) if held or has_zone]
        return {"kind": "enemy" if held else "zone", "hex": self._grid.label[cell], "by": sorted(names)}

    def points(self, ticks: int) -> int | float:
        return plain(self._ground.points[ticks])

    def _closest(self, start: Cell, targets: Collection[Cell]) -> Cell:
        """As the crow flies. Large sets are the side's dumps or railheads, which every unit asks about."""
        if len(targets) < _MANY:
            return min(targets, key=lambda cell: (self._grid.distance(start, cell), cell))
        if id(targets) not in self._indexes:
            self._indexes[id(targets)] = targets, Nearest(((cell, cell, cell) for cell in targets), self._grid)
        return next(self._indexes[id(targets)][1].to(start))

    def _beyond(self, field: Field, key: SearchKey, halo: Halo) -> tuple[Cell, Link] | None:
        start, mobility, limit = key
        if (field, key) in self._farther and self._ground.cheapest[mobility]:  # a free step could hide a tie
            search, settled = self._farther[field, key]
            if ((found := _nearest(search, halo)) and found[1].cost <= settled) or settled == math.inf:
                return found
        farther = (start, mobility, limit + _LOOK_BEYOND * self._ground.scale)
        found = _nearest(search := Search(farther, self._ground, field.barred(mobility), halo.keys()), halo)
        self._farther[field, key] = search, found[1].cost if found else math.inf
        return found

    def _without_enemy(self, key: SearchKey) -> Search:
        """Far from the enemy, that is the search that the trace has made."""
        if len(self._no_enemy.searches) + len(self._farther) > _MOST_KEPT:
            for table in (self._no_enemy.searches, self._farther, self._centres):
                table.clear()
        own = self._survey.field.searches.get(key)
        return own if own and self._fronts[key[1]].isdisjoint(own.cost) else self._no_enemy.search(key)

    def _front(self, mobility: Mobility) -> set[Cell]:
        """The cells that are barred to it, and those next to them."""
        return set[Cell]().union(*map(self._grid.around.__getitem__, self._survey.field.barred(mobility)))

    def _terrain(self, key: SearchKey, target: Cell, path: Sequence[Cell]) -> Facts | None:
        """What bars the straight way if that would be short enough, or else the dearest step of the legal way."""
        start, mobility, limit = key
        steps = {pair: self._ground.step(*pair, mobility) for pair in pairwise(self._straight(start, target))}
        barred = next((pair for pair, way in steps.items() if way is None), None)
        if barred and (not path or sum(way[0] if way else self._ground.scale for way in steps.values()) <= limit):
            kind, terrain = self._ground.barrier(*barred, mobility)
            return {"kind": kind, "terrain": (terrain,), **self._between(*barred)}
        return self._dearest(path, mobility)

    def _dearest(self, path: Sequence[Cell], mobility: Mobility) -> Facts | None:
        steps = [(way, pair) for pair in pairwise(path) if (way := self._ground.step(*pair, mobility))]
        if not steps:
            return None
        (cost, kinds), pair = max(steps, key=lambda step: step[0][0])
        if cost <= self._ground.scale:
            return None
        return {"kind": "dear", "cost": self.points(cost), "terrain": kinds, **self._between(*pair)}

    def _between(self, here: Cell, there: Cell) -> Facts:
        return {"from": self._grid.label[here], "hex": self._grid.label[there]}

    def _straight(self, start: Cell, target: Cell) -> list[Cell]:
        """As the crow flies, until next to the target."""
        grid, centres, line = self._grid, self._centres, [start]
        x, y = centres[target]

        def away(cell: Cell) -> float:
            there = centres[cell]
            return (there[0] - x) ** 2 + (there[1] - y) ** 2

        while target not in grid.around[line[-1]] and (step := min(grid.around[line[-1]], key=away)) != line[-1]:
            line.append(step)
        return line

    @cached_property
    def _enemies(self) -> dict[Cell, list[tuple[str, bool]]]:
        stacks: dict[Cell, list[tuple[str, bool]]] = {}
        for unit in self._survey.enemies:
            stacks.setdefault(self._grid.cell[unit.hex], []).append((unit.name, unit.has_zone))
        return stacks


def _nearest(search: Search, halo: Halo) -> tuple[Cell, Link] | None:
    """The cheapest target to reach, then the lowest."""
    ends = [(search.cost[end], min(halo[end]), end) for end in search.cost.keys() & halo.keys()]
    if not ends:
        return None
    cost, target, end = min(ends)
    return target, Link(cost, end, search)
