"""Bills on small random maps match brute force."""

import os
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from etatmajor.supply import Expense, Transport, bill
from etatmajor.supply.logistics.spending.expenses import KINDS, objection
from tests.supply.logistics.naive_bill import NaiveBill
from tests.supply.positions import random_position

SEEDS = range(int(os.environ.get("ETATMAJOR_TEST_TRIALS", 40)) * 2)


def random_bill(seed):
    """The units stand close, and the lasting methods are often cheap, so that a few units give every kind of choice."""
    rng, position = random.Random(seed), random_position(seed)
    grid, own = position.map.grid, position.sides["allies"]
    held = {unit.hex for unit in position.enemies("allies")}
    centre = grid.cell[rng.choice(list(own.units.values())).hex]
    near = [hex for hex in grid.labels(grid.cells) if grid.distance(centre, grid.cell[hex]) <= 3 and hex not in held]
    units = {
        name: replace(
            unit,
            hex=rng.choice(near),
            mobility=rng.choice(["leg", "track", "track", "truck", "truck"]),
            barrage=Fraction(rng.choice([0, 1, 2, 5, 9, 23, 40])),
            stocks=rng.choice(["full", "low", "low", "exhausted"]),
        )
        for name, unit in own.units.items()
    }
    most = rng.choice([2, 4, 4, 12])
    truck = Transport("Truck", rng.choice(near), load=rng.randint(0, 3), formation=rng.choice([None, "A"]))
    position = position.with_side(
        "allies",
        units=units,
        dumps={hex: rng.randint(0, most) for hex in rng.sample(near, rng.choice([2, 2, 3]))},
        transports={"Truck": truck} if rng.random() < 0.4 else {},
        fueled={name: "hq" for name, unit in units.items() if unit.hq and rng.random() < 0.1},
    )
    settings = replace(position.settings, formation_fuel=rng.choice([2, 2, 3, 4]), hq_fuel=rng.choice([2, 2, 3, 4]))
    expenses = []
    for kind in rng.choices(KINDS, [5, 2, 1, 4, 2], k=rng.randint(1, 4)):
        able = [name for name, unit in units.items() if not objection(kind, unit)]
        expenses.append(Expense(kind, rng.sample(able, min(len(able), rng.randint(1, 8 if kind == "fuel" else 4)))))
    return replace(position, settings=settings), [expense for expense in expenses if expense.units]


def told(charge):
    spent = Counter()
    for payment in charge.payments:
        spent[payment.entry.transport or payment.entry.dump] -= payment.entry.tokens
    return set(charge.unpaid), set(charge.stocks), dict(spent)


@pytest.mark.slow
def test_bills_match_brute_force():
    seen = set()
    for seed in SEEDS:
        position, expenses = random_bill(seed)
        found = bill(position, "allies", expenses)
        assert found.exact, seed
        assert list(map(told, found.charges)) == NaiveBill(position, "allies").best(expenses), seed
        seen |= {entry.purpose for entry in found.entries}
        seen |= {why for charge in found.charges for why in charge.unpaid.values()}
    methods = {"fuel", "formation fuel", "hq fuel", "barrage", "attack", "defence", "spent anyway"}
    assert seen == methods | {"no reach", "too few", "apart", "mode"}
