"""Feeding units from dumps (S10): the most RE fed, then the fewest tokens (S11).

A quick greedy meal comes first. If it does not meet the bounds, a branch-and-bound search improves it or proves it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell

GRAIN = 2_520_000  # weights in one RE: whole for four decimals, and for any fraction down to tenths
MOST_DUMPS_SEARCHED = 8  # the search keeps a table of every set of dumps
MOST_KINDS_SEARCHED = 200

Reach = tuple[Cell, ...]


class Eater(NamedTuple):
    name: str
    weight: int
    dumps: Reach
    levels: int = 0  # makes it a refill of so many levels, with the tokens for each as its weight (S17)


class Meal(NamedTuple):
    fed: Sequence[Eater]
    tokens: Mapping[Cell, int]
    exact: bool


def weight(re: Fraction) -> int:
    return tokens_for(re.numerator * GRAIN, re.denominator)


def tokens_for(amount: int, ration: int) -> int:
    return -(-amount // ration)


def subset_sums(numbers: Iterable[int]) -> list[int]:
    """By bit mask, with the first number as the lowest bit."""
    sums = [0]
    for number in numbers:
        sums += [others + number for others in sums]
    return sums


def best_meal(
    eaters: Sequence[Eater],
    stocks: Mapping[Cell, int],
    ration: int,
    effort: float,
    limits: Callable[[list[Cell]], list[int] | None] | None = None,
) -> Meal:
    """`ration` is the weight that one token feeds. The search gives up after `effort`, which may be infinite.

    Where refills could be paid in several ways, `stocks` is what one of them leaves, and `limits` gives the most that
    any leaves in each set of dumps.
    """
    eaters = sorted((eater for eater in eaters if eater.dumps), key=lambda eater: (-eater.weight, len(eater.dumps)))
    stocks = {dump: stocks[dump] for dump in sorted({dump for eater in eaters for dump in eater.dumps})}
    larder = Larder(stocks, ration)
    fed = [eater for eater in eaters if larder.take_whole(eater.dumps, eater.weight)]
    tokens = larder.fewest_tokens()
    amount = sum(eater.weight for eater in fed)
    most_fed = len(fed) == len(eaters) or amount == sum(stocks.values()) * ration
    meal = Meal(fed, tokens, most_fed and sum(tokens.values()) == tokens_for(amount, ration))
    if meal.exact or len(stocks) > MOST_DUMPS_SEARCHED:
        return meal
    table = limits(list(stocks)) if limits else None
    meal = _Search(eaters, list(stocks), table or subset_sums(stocks.values()), ration, effort, meal).run()
    return meal._replace(exact=False) if limits and not table else meal


def shares(meal: Meal, ration: int) -> dict[str, dict[Cell, int]]:
    """The weight that each unit takes from each dump."""
    larder = Larder(meal.tokens, ration)
    reaches = [tuple(dump for dump in eater.dumps if dump in meal.tokens) for eater in meal.fed]
    for eater, reach in zip(meal.fed, reaches, strict=True):
        larder.take(reach, eater.weight)
    return {eater.name: larder.give_back(reach, eater.weight) for eater, reach in zip(meal.fed, reaches, strict=True)}


class Larder:
    """A flow from dumps to eaters. Eaters that reach the same dumps count as one."""

    def __init__(self, stocks: Mapping[Cell, int], ration: int) -> None:
        self._ration = ration
        self.room = {dump: tokens * ration for dump, tokens in stocks.items()}
        self._taken: dict[Cell, defaultdict[Reach, int]] = {dump: defaultdict(int) for dump in stocks}
        self._refused: dict[Reach, int] = {}

    def take_whole(self, reach: Reach, amount: int) -> bool:
        if amount > self._refused.get(reach, amount):
            return False
        if (taken := self.take(reach, amount)) < amount:
            self.give_back(reach, taken)
            self._refused[reach] = taken
        return taken == amount

    def take(self, reach: Reach, amount: int) -> int:
        """Take as much as can be had, sending earlier eaters to other dumps if that helps."""
        left = amount
        while left and (chain := self._chain(reach)):
            check_deadline()
            (_, _, last), *_ = chain
            moved = min(left, self.room[last], *(self._taken[old][who] for who, old, _ in chain if old is not None))
            for who, old, new in chain:
                self._taken[new][who] += moved
                if old is not None:
                    self._taken[old][who] -= moved
            self.room[last] -= moved
            left -= moved
        return amount - left

    def give_back(self, reach: Reach, amount: int) -> dict[Cell, int]:
        returned = {}
        for dump in reach:
            if part := min(amount, self._taken[dump][reach]):
                self._taken[dump][reach] -= part
                self.room[dump] += part
                amount -= part
                returned[dump] = part
        return returned

    def fewest_tokens(self) -> dict[Cell, int]:
        """Round each dump up, then save the tokens whose load fits in what the others have left over."""
        tokens = {dump: tokens_for(sum(taken.values()), self._ration) for dump, taken in self._taken.items()}
        self.room = {dump: tokens[dump] * self._ration - sum(taken.values()) for dump, taken in self._taken.items()}
        for dump in sorted(tokens, key=self.room.__getitem__, reverse=True):
            # A token is saved if an eater that reaches only this dump could have all of it.
            while tokens[dump] and sum(self.room.values()) >= self._ration:
                if not self.take_whole((dump,), self._ration):
                    break
                tokens[dump] -= 1
        return {dump: count for dump, count in tokens.items() if count}

    def _chain(self, reach: Reach) -> list[tuple[Reach, Cell | None, Cell]]:
        """The fewest moves (who, from, to) that make room for this reach, starting with the move into a free dump."""
        came: dict[Cell, tuple[Reach, Cell | None, Cell]] = {dump: (reach, None, dump) for dump in reach}
        queue = list(reach)
        for dump in queue:
            if self.room[dump]:
                chain = [came[dump]]
                while (old := chain[-1][1]) is not None:
                    chain.append(came[old])
                return chain
            for who, taken in self._taken[dump].items():
                for other in who if taken else ():
                    if other not in came:
                        came[other] = (who, dump, other)
                        queue.append(other)
        return []


class _OutOfEffort(Exception):
    """The search has used up the effort allowed."""


class _Search:
    """Branch and bound over how many units of each kind are fed.

    A set of dumps is a bit mask. By Hall's theorem, units can be fed if every set of dumps has enough for those of
    them that reach no other dump: that is the set's load.
    """

    def __init__(
        self, eaters: list[Eater], dumps: list[Cell], stock: list[int], ration: int, effort: float, meal: Meal
    ) -> None:
        """`stock` is the most that each set of dumps can give."""
        self._eaters, self._dumps, self._stock, self._ration, self._effort = eaters, dumps, stock, ration, effort
        self._kinds = list(Counter((eater.weight, eater.dumps) for eater in eaters).items())
        self._masks = {reach: sum(1 << self._dumps.index(dump) for dump in reach) for (_, reach), _ in self._kinds}
        self._apart = stock == subset_sums(
            stock[1 << bit] for bit in range(len(dumps))
        )  # no dump's spending limits another's
        self._meal = meal
        self._fed = sum(eater.weight for eater in meal.fed)
        self._spent = sum(meal.tokens.values())
        self._ceiling = 0

    def run(self) -> Meal:
        if len(self._kinds) > MOST_KINDS_SEARCHED:
            return self._meal
        try:
            nothing = load = [0] * len(self._stock)
            for (each, reach), count in self._kinds:
                load = self._loaded(load, reach, each * count)
            # The most that could be fed if units could be split, down to a weight that they can add up to.
            most = load[-1] - max(
                wanted - stock * self._ration for wanted, stock in zip(load, self._stock, strict=True)
            )
            self._ceiling = most - most % math.gcd(*(eater.weight for eater in self._eaters))
            self._descend((), nothing, load[-1])
        except _OutOfEffort:
            return self._meal
        return self._meal._replace(exact=True)

    def _descend(self, counts: tuple[int, ...], load: list[int], undecided: int) -> None:
        if len(counts) == len(self._kinds):
            self._weigh(counts, load)
            return
        (each, reach), most = self._kinds[len(counts)]
        undecided -= each * most
        for count in range(most, -1, -1):
            hope = min(load[-1] + each * count + undecided, self._ceiling)
            if (hope, -tokens_for(hope, self._ration)) <= (self._fed, -self._spent):
                return
            more = self._loaded(load, reach, each * count)
            if all(wanted <= stock * self._ration for wanted, stock in zip(more, self._stock, strict=True)):
                self._descend((*counts, count), more, undecided)

    def _weigh(self, counts: tuple[int, ...], load: list[int]) -> None:
        """Keep this choice of units if it beats the best so far."""
        to_beat = self._spent if load[-1] == self._fed else self._stock[-1] + 1
        spending = self._cheapest([tokens_for(wanted, self._ration) for wanted in load], self._stock, to_beat)
        if spending is not None:
            left = Counter({kind: count for (kind, _), count in zip(self._kinds, counts, strict=True)})
            fed = []
            for eater in self._eaters:
                if left[eater.weight, eater.dumps]:
                    left[eater.weight, eater.dumps] -= 1
                    fed.append(eater)
            tokens = {dump: count for dump, count in zip(self._dumps, spending, strict=True) if count}
            self._meal, self._fed, self._spent = Meal(fed, tokens, False), load[-1], sum(spending)

    def _cheapest(self, needs: list[int], stock: list[int], to_beat: int) -> list[int] | None:
        """The fewest tokens from each dump, if under `to_beat` in all, that give every set of dumps what it needs."""
        if len(needs) == 1:
            return [] if to_beat > 0 else None
        half = len(needs) // 2  # the sets without the last dump, then those with it
        without, with_it, best = needs[:half], needs[half:], None
        least = max(0, *(need - most for need, most in zip(with_it, stock, strict=False)))
        useful = max(more - less for less, more in zip(without, with_it, strict=True))
        for tokens in range(least, min(max(least, useful), stock[half]) + 1):
            self._work(len(needs))
            rest = [max(less, more - tokens) for less, more in zip(without, with_it, strict=True)]
            if tokens + rest[-1] >= to_beat:
                break  # more from this dump cannot lower the total
            left = stock if self._apart else [min(stock[dumps], stock[half + dumps] - tokens) for dumps in range(half)]
            if (others := self._cheapest(rest, left, to_beat - tokens)) is not None:
                best = [*others, tokens]
                to_beat = sum(best)
        return best

    def _loaded(self, load: list[int], reach: Reach, amount: int) -> list[int]:
        self._work(len(load))
        mask = self._masks[reach]
        return [wanted + amount if dumps & mask == mask else wanted for dumps, wanted in enumerate(load)]

    def _work(self, entries: int) -> None:
        check_deadline()
        self._effort -= entries + 16  # a small table still costs a call
        if self._effort < 0:
            raise _OutOfEffort
