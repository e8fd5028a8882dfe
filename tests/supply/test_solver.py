import itertools
import random

import pytest

from etatmajor.core import InputError, time_limit
from etatmajor.supply.logistics.solver import Model


def knapsacks(seed, items, sacks):
    rng, model = random.Random(seed), Model()
    taken = [model.variable() for _ in range(items)]
    weights = [{item: rng.randint(1, 99) for item in taken} for _ in range(sacks)]
    for weight in weights:
        model.require(weight, most=sum(weight.values()) // 2)
    return model, weights, [{item: rng.randint(-1, most) for item in taken} for most in (2, 99)]


@pytest.mark.parametrize("seed", range(5))
def test_objectives_are_met_in_order(seed):
    model, weights, objectives = knapsacks(seed, 8, 2)

    def total(terms, choice):
        return sum(factor * choice[item] for item, factor in terms.items())

    legal = [
        choice
        for choice in itertools.product((0, 1), repeat=8)
        if all(total(weight, choice) <= sum(weight.values()) // 2 for weight in weights)
    ]
    found = model.maximize(*objectives, nodes=1000)
    assert found.exact
    assert [found.total(each) for each in objectives] == max([total(each, c) for each in objectives] for c in legal)


@pytest.mark.slow
def test_too_little_work_is_owned_up_to():
    model, _, objectives = knapsacks(0, 60, 10)
    found = model.maximize(objectives[1], nodes=1)
    assert (found.exact, found.proved) == (False, 0)
    assert found.total(objectives[1]) > 0


def test_the_sites_time_limit_stops_it(monkeypatch):
    monkeypatch.setattr(time_limit, "MOST_SECONDS", 0.05)
    model, _, objectives = knapsacks(0, 250, 30)
    with pytest.raises(InputError, match="gives up"), time_limit.time_limit():
        model.maximize(objectives[1], nodes=10**9)
