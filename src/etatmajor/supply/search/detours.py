"""What one search would find with one more enemy, for every hex where that enemy could stand.

Each such hex is a bit, and one search carries them all: a cell is entered again only for the enemies that kept the
cheaper paths from it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.search.paths import Field, Link, Search

_MOST_BITS = 4096  # enemies in one search, or a throw across the whole map would fill the memory with bits


class Detours:
    def __init__(self, search: Search, links: Mapping[Cell, Link], field: Field, friends: Set[Cell]) -> None:
        """`links` are those of this search that will be asked about, by target."""
        self._around = around = field.ground.grid.around
        stopped = search.key[1] in field.zones_stop
        trodden = search.trodden(link.end for link in links.values()) - friends
        self._raiders = sorted(set[Cell]().union(*map(around.__getitem__, trodden)) - friends if stopped else trodden)
        # The enemies that touch a path, each with its number. No other can change a link.
        self.numbers = {cell: number for number, cell in enumerate(self._raiders)}
        self._batches: list[_Batch] = []
        self._breaking: dict[tuple[Cell, int | None], frozenset[Cell]] = {}
        for first in range(0, len(self._raiders), _MOST_BITS):
            raiders = self._raiders[first : first + _MOST_BITS]
            closing = [[at for at in around[cell] if at not in friends] if stopped else [cell] for cell in raiders]
            self._batches.append(_Batch(search, field, closing, (end for target in links for end in around[target])))

    def mended(self, link: Link, target: Cell, raider: Cell) -> Link | None:
        """With an enemy in that cell. Its cost is right, but its path is still the old one."""
        if (number := self.numbers.get(raider)) is None:
            return link
        bit = 1 << number % _MOST_BITS
        for cost, raiders in self._batches[number // _MOST_BITS].costs_to(self._around[target]):
            if raiders & bit:
                return link if cost == link.cost else Link(cost, link.end, link.search)
        return None

    def breaking(self, target: Cell, cost: int | None = None) -> frozenset[Cell]:
        """Where an enemy leaves no path to the target, or none within that cost."""
        if (target, cost) not in self._breaking:
            self._breaking[target, cost] = frozenset(self._find_breaking(target, cost))
        return self._breaking[target, cost]

    def _find_breaking(self, target: Cell, cost: int | None) -> Iterator[Cell]:
        for index, batch in enumerate(self._batches):
            left = batch.all
            for end in self._around[target]:
                for spent, raiders in batch.ends[end]:
                    if cost is None or spent <= cost:
                        left &= ~raiders
            while left:
                number = left.bit_length() - 1
                left ^= 1 << number
                yield self._raiders[index * _MOST_BITS + number]


class _Batch:
    def __init__(self, search: Search, field: Field, closing: list[list[Cell]], ends: Iterable[Cell]) -> None:
        """`closing` has, for each enemy, the cells that it closes."""
        self.all = (1 << len(closing)) - 1
        # For each cell next to a target: its costs, cheapest first, each with the enemies under which it has it.
        self.ends: dict[Cell, list[tuple[int, int]]] = {end: [] for end in ends}
        self._costs: dict[Cell, list[tuple[int, int]]] = {}
        unreached = dict.fromkeys(search.cost, self.all)
        for number, cells in enumerate(closing):
            bit = 1 << number
            for cell in filter(unreached.__contains__, cells):
                unreached[cell] ^= bit
        self._spread(search, field, unreached)

    def costs_to(self, around: tuple[Cell, ...]) -> list[tuple[int, int]]:
        """Those of the cells around one target, together."""
        if around[0] not in self._costs:
            self._costs[around[0]] = sorted(each for end in around for each in self.ends[end])
        return self._costs[around[0]]

    def _spread(self, search: Search, field: Field, unreached: dict[Cell, int]) -> None:
        """`unreached` has, for each cell, the enemies under which it is open and no path has come to it yet."""
        start, mobility, limit = search.key
        steps, ends, still = field.ground.steps[mobility], self.ends, unreached.get
        worth_leaving = limit - field.ground.cheapest[mobility]
        waiting = defaultdict[int, dict[Cell, int]](dict, {0: {start: self.all}})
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
                        if (onward := raiders & still(there, 0)) and (spent + price <= worth_leaving or there in ends):
                            level = waiting[spent + price]
                            level[there] = level[there] | onward if there in level else onward
