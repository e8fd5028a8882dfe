"""Refilling internal stocks (S17): the most levels that the dumps can lift, and what that leaves to eat.

A refill is an `Eater` with `levels`, whose weight is the tokens for one level. Units that reach the same dumps are a
group, which is always best lifted from its cheapest level up. If a group is not lifted in full, its dumps are emptied.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.search.dumps import MOST_DUMPS_SEARCHED, Eater, Larder, Reach, subset_sums
from etatmajor.supply.search.lazy_tables import Memo

Groups = Mapping[Reach, Sequence[Eater]]  # each has a unit once for every level that it lacks, the cheapest first


class Refills(NamedTuple):
    levels: Mapping[str, int]  # lifted, by unit
    paid: Mapping[str, Mapping[Cell, int]]  # by unit, then by dump
    lost: Mapping[Cell, int]  # spent for no level, as they were too few


class Lift:
    """One choice of the levels to lift. Which dump pays is left open, so that the eaters can have the others."""

    def __init__(self, groups: Groups, counts: Sequence[int], stocks: Mapping[Cell, int]) -> None:
        self._stocks = stocks
        self._lifted = {reach: levels[:count] for (reach, levels), count in zip(groups.items(), counts, strict=True)}
        self._bills = {reach: sum(level.weight for level in levels) for reach, levels in self._lifted.items()}
        self.emptied = {dump for reach in groups if len(self._lifted[reach]) < len(groups[reach]) for dump in reach}
        self.left: Memo[frozenset[Cell], dict[Cell, int]] = Memo(self._left)  # by the dumps that are to be spared
        self.spent = sum(stocks.values()) - sum(self.left[frozenset()].values())

    def limits(self, dumps: Sequence[Cell]) -> list[int] | None:
        """For each set of these dumps, the most that it can have left. None if there are too many to work out."""
        if len(self._stocks) > MOST_DUMPS_SEARCHED:
            return None
        bits = {dump: 1 << index for index, dump in enumerate(self._stocks)}
        return [self._limits[mask] for mask in subset_sums(bits[dump] for dump in dumps)]

    def pay(self, eaten: Mapping[Cell, int]) -> Refills:
        """Once it is known what each dump gives to the eaters."""
        larder = self._flow({dump: tokens - eaten.get(dump, 0) for dump, tokens in self._stocks.items()}, frozenset())
        lost = {dump: larder.room[dump] for dump in sorted(self.emptied) if larder.room[dump]}
        levels = Counter(level for lifted in self._lifted.values() for level in lifted)
        paid = {unit.name: larder.give_back(unit.dumps, unit.weight * count) for unit, count in levels.items()}
        return Refills({unit.name: count for unit, count in levels.items()}, paid, lost)

    def _left(self, spared: frozenset[Cell]) -> dict[Cell, int]:
        room = self._flow(self._stocks, spared).room
        return {dump: 0 if dump in self.emptied else tokens for dump, tokens in room.items()}

    def _flow(self, stocks: Mapping[Cell, int], spared: frozenset[Cell]) -> Larder:
        """Pay all that can be from the dumps that are emptied anyway, and from those that are `spared` last."""
        larder, owed = Larder(dict.fromkeys(stocks, 0), 1), dict(self._bills)
        for dumps in (self.emptied, stocks.keys() - self.emptied - spared, spared - self.emptied):
            larder.room |= {dump: stocks[dump] for dump in dumps}
            for reach, tokens in list(owed.items()) if dumps else ():
                owed[reach] -= larder.take(reach, tokens)
        return larder

    @cached_property
    def _limits(self) -> list[int]:
        """A set of dumps can keep no more than any set around it has, less what only those dumps can pay."""
        bits = {dump: 1 << index for index, dump in enumerate(self._stocks)}
        limits = subset_sums(self._stocks.values())
        for reach, tokens in self._bills.items():
            limits = _less(limits, sum(map(bits.__getitem__, reach)), tokens)
        for bit in bits.values():
            limits = [min(limit, limits[mask | bit]) for mask, limit in enumerate(limits)]
        return limits


def best_lifts(needs: Iterable[Eater], stocks: Mapping[Cell, int], effort: float) -> tuple[list[Lift], bool]:
    """The choices that lift the most levels, and whether it is proved that none better is missing."""
    order = sorted((need.weight, -level, need.name, need) for need in needs for level in range(1, need.levels + 1))
    groups: dict[Reach, list[Eater]] = {}
    larder, counts = Larder(stocks, 1), Counter[Reach]()
    for *_, need in order:
        groups.setdefault(need.dumps, []).append(need)
        counts[need.dumps] += larder.take_whole(need.dumps, need.weight)
    quick = tuple(counts[reach] for reach in groups)
    if sum(quick) == len(order) or len(groups) <= 1:
        return [Lift(groups, quick, stocks)], True
    if len(stocks) > MOST_DUMPS_SEARCHED:
        return [Lift(groups, quick, stocks)], False
    search = _Search(groups, stocks, effort, quick)
    return [Lift(groups, counts, stocks) for counts in search.found], search.effort >= 0


def _less(table: list[int], mask: int, tokens: int) -> list[int]:
    """Take tokens from each set of dumps that holds all of `mask`."""
    return [left - tokens if dumps & mask == mask else left for dumps, left in enumerate(table)]


class _Search:
    """Branch and bound over the levels that each group lifts. A set of dumps is a bit mask, as in `dumps`."""

    def __init__(self, groups: Groups, stocks: Mapping[Cell, int], effort: float, quick: tuple[int, ...]) -> None:
        bits = {dump: 1 << index for index, dump in enumerate(stocks)}
        self._masks = [sum(map(bits.__getitem__, reach)) for reach in groups]
        self._costs = [[level.weight for level in levels] for levels in groups.values()]
        self._all = sum({bits[dump] for reach in groups for dump in reach})
        self._sets = 1 << len(stocks)
        self._ahead = Memo(self._find_ahead)
        self._most, self.found, self.effort = sum(quick), {quick: None}, effort
        self._descend((), subset_sums(stocks.values()), 0)

    def _descend(self, counts: tuple[int, ...], room: list[int], emptied: int) -> None:
        check_deadline()
        index, lifted = len(counts), sum(counts)
        self.effort -= 2 * len(room) + 16
        hope = lifted + min(
            others + bisect_right(totals, left) for (others, totals), left in zip(self._ahead[index], room, strict=True)
        )
        # A choice that empties every dump is no better than another that lifts as many levels.
        if hope < self._most + (emptied == self._all) or self.effort < 0:
            return
        if index == len(self._masks):
            self.found = (self.found if lifted == self._most else {}) | {counts: None}
            self._most = lifted
            return
        mask, totals = self._masks[index], [0, *accumulate(self._costs[index])]
        affordable = min(left for dumps, left in enumerate(room) if dumps & mask == mask)
        for count in reversed(range(bisect_right(totals, affordable))):
            if self.effort >= 0:
                short = count < len(totals) - 1
                self._descend((*counts, count), _less(room, mask, totals[count]), emptied | mask * short)

    def _find_ahead(self, index: int) -> list[tuple[int, list[int]]]:
        """For each set of dumps, of the groups from this one on: the levels that can be paid from elsewhere, and the
        running cost of the rest."""
        later = sorted(
            (cost, mask) for mask, costs in zip(self._masks[index:], self._costs[index:], strict=True) for cost in costs
        )
        self.effort -= len(later) * self._sets
        if self.effort < 0:
            return [(len(later), [])] * self._sets
        within = [[cost for cost, mask in later if dumps & mask == mask] for dumps in range(self._sets)]
        return [(len(later) - len(costs), list(accumulate(costs))) for costs in within]
