"""What one search would find with one more enemy, for every hex where that enemy could stand.

Each such hex is a bit, and one search carries them all: a cell is entered again only for the enemies that kept the
cheaper paths from it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.search.paths import Field, Link, Search


class Detours:
    def __init__(self, search: Search, links: Mapping[Cell, Link], field: Field, friends: Set[Cell]) -> None:
        """`links` are those of this search that will be asked about, by target."""
        self._around = around = field.ground.grid.around
        stopped = search.key[1] in field.zones_stop
        trodden = search.trodden(link.end for link in links.values()) - friends
        self._raiders = list({near for cell in trodden for near in around[cell]} - friends if stopped else trodden)
        # The enemies that touch a path. No other can change a link.
        self.bits = {cell: 1 << index for index, cell in enumerate(self._raiders)}
        self._all = (1 << len(self._raiders)) - 1
        # For each cell next to a target: its costs, cheapest first, each with the enemies under which it has it.
        self._ends: dict[Cell, list[tuple[int, int]]] = {end: [] for target in links for end in around[target]}
        self._costs: dict[Cell, list[tuple[int, int]]] = {}
        self._breaking: dict[tuple[Cell, int | None], frozenset[Cell]] = {}
        if self.bits:
            unreached = dict.fromkeys(search.cost, self._all)
            for raider, bit in self.bits.items():
                for cell in around[raider] if stopped else (raider,):
                    if cell in unreached and cell not in friends:
                        unreached[cell] ^= bit
            self._spread(search, field, unreached)

    def mended(self, link: Link, target: Cell, raider: Cell) -> Link | None:
        """With an enemy in that cell. Its cost is right, but its path is still the old one."""
        if not (bit := self.bits.get(raider)):
            return link
        for cost, raiders in self._costs_to(target):
            if raiders & bit:
                return link if cost == link.cost else Link(cost, link.end, link.search)
        return None

    def breaking(self, target: Cell, cost: int | None = None) -> frozenset[Cell]:
        """Where an enemy leaves no path to the target, or none within that cost."""
        if (target, cost) not in self._breaking:
            self._breaking[target, cost] = frozenset(self._cells(self._without_path(target, cost)))
        return self._breaking[target, cost]

    def _without_path(self, target: Cell, cost: int | None) -> int:
        left = self._all
        for end in self._around[target]:
            for spent, raiders in self._ends[end]:
                if cost is None or spent <= cost:
                    left &= ~raiders
        return left

    def _costs_to(self, target: Cell) -> list[tuple[int, int]]:
        if target not in self._costs:
            self._costs[target] = sorted(each for end in self._around[target] for each in self._ends[end])
        return self._costs[target]

    def _cells(self, raiders: int) -> Iterator[Cell]:
        while raiders:
            index = raiders.bit_length() - 1
            raiders ^= 1 << index
            yield self._raiders[index]

    def _spread(self, search: Search, field: Field, unreached: dict[Cell, int]) -> None:
        """`unreached` has, for each cell, the enemies under which it is open and no path has come to it yet."""
        start, mobility, limit = search.key
        steps, ends, still = field.ground.steps[mobility], self._ends, unreached.get
        waiting = defaultdict[int, dict[Cell, int]](dict, {0: {start: self._all}})
        while waiting:
            check_deadline()
            spent = min(waiting)
            left = limit - spent
            for here, offered in waiting.pop(spent).items():
                if raiders := offered & unreached[here]:
                    unreached[here] ^= raiders
                    if here in ends:
                        ends[here].append((spent, raiders))
                    for price, there in steps[here]:
                        if price > left:
                            break
                        if onward := raiders & still(there, 0):
                            level = waiting[spent + price]
                            level[there] = level[there] | onward if there in level else onward
