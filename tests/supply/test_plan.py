"""The planner on its own, where it is easy to make the dumps scarce."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from etatmajor.supply import Settings, trace
from etatmajor.supply.search.dumps import GRAIN, Eater, best_meal, shares, weight
from etatmajor.supply.search.plan import Planner
from tests.supply import naive
from tests.supply.positions import corridor

RATION = 2 * GRAIN


def eaters_for(rng, count, dumps, sizes=(1, 2, 3, 4, 5, 6, 9), widest=3):
    def reach():
        return tuple(sorted(rng.sample(range(dumps), rng.randint(1, min(widest, dumps)))))

    return [Eater(f"U{index}", weight(Fraction(rng.choice(sizes), 4)), reach()) for index in range(count)]


def naive_totals(eaters, stocks):
    return naive.best_meal([(Fraction(eater.weight, GRAIN), frozenset(eater.dumps)) for eater in eaters], stocks)


def totals(eaters, meals):
    unfed = sum(eater.weight for eater in eaters) - sum(eater.weight for meal in meals for eater in meal.fed)
    return Fraction(unfed, GRAIN), sum(sum(meal.tokens.values()) for meal in meals)


def assert_legal(meal, stocks):
    taken = shares(meal, RATION)
    for eater in meal.fed:
        assert sum(taken[eater.name].values()) == eater.weight
        assert taken[eater.name].keys() <= set(eater.dumps)
    for dump, stock in stocks.items():
        eaten = sum(parts.get(dump, 0) for parts in taken.values())
        assert eaten <= meal.tokens.get(dump, 0) * RATION <= stock * RATION


@pytest.mark.parametrize("seed", range(40))
def test_the_meal_is_the_best_of_all(seed):
    rng = random.Random(seed)
    stocks = {dump: rng.randint(1, 3) for dump in range(4)}
    eaters = eaters_for(rng, 12 if seed < 6 else 8, 4, sizes=(2, 3, 5, 6, 7, 9, 13) if seed % 2 else (1, 2, 3))
    meal = best_meal(eaters, stocks, RATION, math.inf)
    assert meal.exact
    assert totals(eaters, [meal]) == naive_totals(eaters, stocks)
    assert_legal(meal, stocks)


@pytest.mark.parametrize("seed", range(25))
def test_the_options_are_the_best_of_all_and_then_the_preferred(seed):
    rng = random.Random(seed)
    stocks, eaters = {dump: rng.randint(1, 2) for dump in range(3)}, eaters_for(rng, 8, 3, sizes=(2, 4, 6), widest=2)
    eaters[0] = eaters[0]._replace(dumps=())
    claims = [tuple((eater,) for eater in eaters[:3]), ((eaters[3],), tuple(eaters[4:6])), (tuple(eaters[6:]),)]

    def score(options):
        hungry = [eater for option in options for eater in option]
        return *naive_totals(hungry, stocks), sum(eater.weight for eater in hungry)

    best = min(product(*claims), key=score)
    plan = Planner(Settings(plan_effort=0), stocks).plan(claims)
    hungry = [eater for eater in eaters if eater.name in plan.hungry]
    assert all(meal.exact for meal in plan.meals)
    assert (*totals(hungry, plan.meals), sum(eater.weight for eater in hungry)) == score(best)
    assert hungry == [eater for option in best for eater in option]


@pytest.mark.parametrize("seed", range(20))
def test_a_hurried_meal_is_legal_and_claims_no_more_than_it_knows(seed):
    rng = random.Random(seed)
    stocks, eaters = {dump: rng.randint(1, 3) for dump in range(5)}, eaters_for(rng, 15, 5)
    hurried, best = best_meal(eaters, stocks, RATION, 500), best_meal(eaters, stocks, RATION, math.inf)
    assert_legal(hurried, stocks)
    assert totals(eaters, [hurried]) >= totals(eaters, [best])
    assert not hurried.exact or totals(eaters, [hurried]) == totals(eaters, [best])


def test_twelve_huge_units_on_four_rich_dumps_are_still_exact():
    eaters = eaters_for(random.Random(1), 12, 4, sizes=range(301, 400, 2))
    stocks = dict.fromkeys(range(4), 110)
    meal = best_meal(eaters, stocks, RATION, math.inf)
    assert meal.exact
    assert_legal(meal, stocks)


def test_a_large_contest_that_is_cut_short_says_so():
    units = "\n".join(f'U{n} = {{ hex = "10.11", re = {1 + n * n % 17 / 16 + 0.0001} }}' for n in range(30))
    position = corridor(units, side='dumps = { "10.10" = 9 }', top="settings.plan_effort = 100")
    result = trace(position, "allies")
    assert not result.exact
    assert 16 < result.re("eats") <= 18


def test_a_large_but_easy_contest_is_exact():
    units = "\n".join(f'U{n} = {{ hex = "10.{11 + n % 9}", re = {(1 + n % 3) / 2} }}' for n in range(90))
    result = trace(corridor(units, side='dumps = { "10.10" = 9, "10.20" = 11 }'), "allies")
    assert result.exact
    assert (result.re("eats"), result.tokens) == (40, {"10.10": 9, "10.20": 11})


@pytest.mark.parametrize("seed", range(60))
def test_refills_and_the_meal_after_them_are_the_best_of_all(seed):
    rng = random.Random(seed)
    stocks = {dump: rng.randint(1, 5) for dump in range(rng.randint(2, 4))}
    eaters = eaters_for(rng, 5, len(stocks), sizes=(2, 4, 4, 6, 12), widest=2)
    needs = [
        need._replace(name=f"R{need.name}", weight=rng.choice([1, 2, 2, 3, 4]), levels=rng.choice([1, 1, 2]))
        for need in eaters_for(rng, rng.randint(1, 4), len(stocks), widest=2)
    ]
    options = (tuple(eaters[:1]), tuple(eaters[1:3]))
    plan = Planner(Settings(plan_effort=0), stocks).plan([options, ((*eaters[3:], *needs),)])

    left, lifted = Counter(stocks), Counter()
    for refills in plan.refills:
        lifted.update(refills.levels)
        for spent in (refills.lost, *refills.paid.values()):
            left.subtract(spent)
    for need in needs:
        paid = next((refills.paid[need.name] for refills in plan.refills if need.name in refills.paid), {})
        assert (sum(paid.values()), paid.keys() - need.dumps) == (need.weight * lifted[need.name], set())
        assert lifted[need.name] == need.levels or not any(left[dump] for dump in need.dumps)
    for meal in plan.meals:
        assert meal.exact
        assert_legal(meal, left)
    hungry = [eater for eater in eaters if eater.name in plan.hungry]
    out, tokens = totals(hungry, plan.meals)
    unlifted, wanted = sum(need.levels for need in needs) - lifted.total(), sum(eater.weight for eater in hungry)
    assert (unlifted, out, tokens + sum(stocks.values()) - left.total(), Fraction(wanted, GRAIN)) == naive.best_phase(
        [(need.weight, need.levels, frozenset(need.dumps)) for need in needs],
        [
            [(Fraction(each.weight, GRAIN), frozenset(each.dumps)) for each in (*option, *eaters[3:])]
            for option in options
        ],
        stocks,
    )
