"""The plan (S11): which option each split formation takes, who eats, and whose stocks are refilled (S17)."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.search.dumps import Eater, Meal, Reach, best_meal, tokens_for, weight
from etatmajor.supply.search.refills import Lift, Refills, best_lifts
from etatmajor.supply.settings import Settings

# For each option of a party, in order of preference, who is left without trace. Its refills are in every one.
Claim = tuple[tuple[Eater, ...], ...]
Contest = tuple[Claim, ...]  # claims that compete for the same dumps

SURE_UNITS, SURE_DUMPS = 12, 4  # a contest within these is always searched to the end
_MOST_COMBINATIONS = 256  # of options, in a larger contest...
_MOST_MEALS = 6  # ...and how many of those get a meal worked out


class Verdict(NamedTuple):
    hungry: frozenset[str]  # without trace, under the options chosen
    meal: Meal
    refills: Refills | None


class Plan(NamedTuple):
    hungry: set[str]
    fed: set[str]
    meals: list[Meal]
    refills: list[Refills]


class Planner:
    def __init__(self, settings: Settings, stocks: Mapping[Cell, int], earlier: "Planner | None" = None) -> None:
        self.stocks = stocks
        self.ration = weight(settings.re_per_token)
        self._effort = settings.plan_effort
        self._verdicts: dict[Contest, Verdict] = {}
        self._earlier = earlier._verdicts if earlier and earlier.stocks == stocks else {}

    def plan(self, claims: Iterable[Claim]) -> Plan:
        """The same claims give the same plan in any order."""
        pieces = [piece for claim in claims for piece in pieces_of(claim)]
        # A unit that reaches no dump, and has no choice to make, is in no contest.
        alone = {piece for piece in pieces if len(piece) == 1 and not piece[0][0].dumps}
        plan = Plan({piece[0][0].name for piece in alone if not piece[0][0].levels}, set(), [], [])
        for contest in contests_of([piece for piece in pieces if piece not in alone]):
            verdict = self._verdicts.get(contest) or self._earlier.get(contest) or self.decide(contest)
            self._verdicts[contest] = verdict
            plan.hungry.update(verdict.hungry)
            plan.fed.update(eater.name for eater in verdict.meal.fed)
            plan.meals.append(verdict.meal)
            plan.refills.extend([verdict.refills] if verdict.refills else [])
        return plan

    def decide(self, contest: Contest) -> Verdict:
        eaters = {eater for eater in _eaters(contest) if eater.dumps}
        stocks = {dump: self.stocks[dump] for dump in sorted({dump for eater in eaters for dump in eater.dumps})}
        sure = len({eater.name for eater in eaters}) <= SURE_UNITS and len(stocks) <= SURE_DUMPS
        effort = math.inf if sure else self._effort
        needs = [eater for eater in eaters if eater.levels]
        lifts: Sequence[Lift | None] = [None]
        exact = True
        if needs:
            lifts, exact = best_lifts(needs, stocks, effort)
            contest = (((),), *(claim for claim in contest if not any(eater.levels for eater in claim[0])))
        every = sure or math.prod(map(len, contest)) <= _MOST_COMBINATIONS
        exact &= every
        hopes = []
        for index, lift in enumerate(lifts):
            spent = lift.spent if lift else 0
            found = self._hopes(contest, (sum(stocks.values()) - spent) * self.ration, every)
            hopes += [(out, tokens + spent, wanted, picks, index) for out, tokens, wanted, picks in found]

        best: tuple[tuple[int, int, int, tuple[int, ...], int], list[Eater], Meal] | None = None
        for tried, hope in enumerate(sorted(hopes)):
            if best and hope > best[0]:
                break
            if tried == _MOST_MEALS and not sure:
                exact = False
                break
            _, _, wanted, picks, index = hope
            hungry, lift = (
                [eater for claim, pick in zip(contest, picks, strict=True) for eater in claim[pick]],
                lifts[index],
            )
            meal = self._meal(hungry, lift, effort / (tried + 1))
            tokens = sum(meal.tokens.values()) + (lift.spent if lift else 0)
            score = (wanted - sum(eater.weight for eater in meal.fed), tokens, wanted, picks, index)
            exact &= meal.exact
            if best is None or score < best[0]:
                best = score, hungry, meal
        assert best
        (*_, index), hungry, meal = best
        lift = lifts[index]
        return Verdict(
            frozenset(eater.name for eater in hungry),
            meal._replace(exact=exact),
            lift.pay(meal.tokens) if lift else None,
        )

    def _meal(self, hungry: list[Eater], lift: Lift | None, effort: float) -> Meal:
        if lift is None:
            return best_meal(hungry, self.stocks, self.ration, effort)
        if lift.emptied:
            hungry = [each._replace(dumps=tuple(sorted(set(each.dumps) - lift.emptied))) for each in hungry]
        left = lift.left[frozenset(dump for eater in hungry for dump in eater.dumps)]
        return best_meal(hungry, left, self.ration, effort, lift.limits)

    def _hopes(self, contest: Contest, stock: int, every: bool) -> Iterator[tuple[int, int, int, tuple[int, ...]]]:
        """For each choice of options, the best score that it could have: RE out, tokens, RE off trace, preference."""
        sizes = [[_size(hungry) for hungry in claim] for claim in contest]
        choosing = [index for index, claim in enumerate(contest) if len(claim) > 1]
        fixed = [*map(sum, zip((0, 0), *(own[0] for own in sizes if len(own) == 1), strict=True))]
        for picks in product(*(range(len(claim)) for claim in contest)) if every else _likely_picks(sizes):
            check_deadline()
            starved, wanted = map(sum, zip(fixed, *(sizes[at][picks[at]] for at in choosing), strict=True))
            fed = min(wanted - starved, stock)
            yield wanted - fed, tokens_for(fed, self.ration), wanted, picks


def contests_of(claims: list[Claim]) -> list[Contest]:
    """Pieces of claims, grouped so that no two groups share a dump."""
    alike: defaultdict[Reach, list[Claim]] = defaultdict(list)
    for claim in claims:
        alike[claim[0][0].dumps if len(claim) == 1 else tuple(dumps_of(claim))].append(claim)
    linked: dict[Cell, set[Cell]] = {}
    for dumps in alike:
        check_deadline()
        group = linked.setdefault(dumps[0], {dumps[0]})
        for dump in dumps:
            if dump not in group:
                smaller, group = sorted((linked.get(dump) or {dump}, group), key=len)
                group |= smaller
                linked |= dict.fromkeys((dump, *smaller), group)
    contests = defaultdict[int, list[Claim]](list)
    for dumps, own in alike.items():
        contests[id(linked[dumps[0]])] += own
    return [tuple(sorted(contest)) for contest in contests.values()]


def dumps_of(claim: Claim) -> set[Cell]:
    return {dump for hungry in claim for eater in hungry for dump in eater.dumps}


def _eaters(contest: Contest) -> Iterator[Eater]:
    return (eater for claim in contest for hungry in claim for eater in hungry)


def _size(hungry: tuple[Eater, ...]) -> tuple[int, int]:
    """The weight that no dump can feed, and the whole weight."""
    starved = whole = 0
    for eater in hungry:  # quicker than two sums, for the one eater that most have
        whole += eater.weight
        starved += 0 if eater.dumps else eater.weight
    return starved, whole


def pieces_of(claim: Claim) -> list[Claim]:
    """A claim without its hopeless options. Each refill claims for itself, as does each unit if no choice is left."""
    if len(claim) > 1:
        if refills := [((eater,),) for eater in claim[0] if eater.levels]:
            return [*refills, *pieces_of(tuple(tuple(each for each in hungry if not each.levels) for hungry in claim))]
        # Of the options that ask the same of the dumps, only the one that starves least can win.
        asked = {tuple(eater for eater in hungry if eater.dumps): hungry for hungry in sorted(claim, key=_size)[::-1]}
        claim = tuple(hungry for hungry in claim if hungry in asked.values())
    return [claim] if len(claim) > 1 else [((eater,),) for eater in claim[0]]


def _likely_picks(sizes: list[list[tuple[int, int]]]) -> set[tuple[int, ...]]:
    """Each party's best option on its own, and every way in which one party could depart from that."""
    own = tuple(options.index(min(options)) for options in sizes)
    choices = [(index, pick) for index, options in enumerate(sizes) if len(options) > 1 for pick in range(len(options))]
    return {(*own[:index], pick, *own[index + 1 :]) for index, pick in choices[:_MOST_COMBINATIONS]} | {own}
