"""Seeded random turns with every option of the rules, in which the computer gives some of the orders."""

import random
from dataclasses import replace
from itertools import count

from etatmajor.campaign import Map, Result, Settings, resolve, view
from etatmajor.campaign.aftermath.by_dice import settle_by_dice
from etatmajor.campaign.model.standings import lasting
from etatmajor.computer import after_battle, suggest
from etatmajor.core import RandomDice
from tests.campaign.generators import random_orders, random_position


def random_start(chance):
    settings = Settings(
        movement_points=chance.choice((1, 2, 2, 2, 3, 4)),
        compare_strengths=chance.random() < 0.3,
        air_range=chance.choice((0, 2, 2, 3)),
        passing_limit=chance.choice((7000, 10_000)),
        supply_range=chance.choice((0, 1, 3)),
        entrench_turns=chance.choice((1, 2)),
        cancel_on=chance.choice((2, 6, 6, 9)),
    )
    position = random_position(chance, chance.choice((9, 16)), chance.choice((3, 8, 14)), settings)
    names, old = list(position.owners), position.map
    regions = {
        name: replace(region, depot=chance.random() < 0.2, rails=region.borders[: chance.randrange(2)])
        for name, region in old.regions.items()
    }
    settings = replace(
        settings,
        objectives={name: chance.randrange(4) for name in chance.sample(names, chance.choice((0, 4)))},
        sudden_end={side: tuple(chance.sample(names, 2)) for side in position.sides if chance.random() < 0.2},
    )
    supply = chance.choice((None, "range", "rail"))
    position = replace(position, map=Map(regions, old.seas, old.straits), settings=settings, supply=supply)
    return lasting(position, chance.randint(1, 8)) if chance.random() < 0.5 else position


def random_turns(levels):
    """Yield for ever (position, side, the arguments of `suggest`, its orders, the outcome of the turn)."""
    for seed in count():
        chance = random.Random(seed)
        position = random_start(chance)
        for turn in range(6):
            dice, side = RandomDice(f"{seed}/{turn}"), chance.choice(position.sides)
            aim = chance.choice(({}, {}, {"hold": True}, {"take": chance.choice(list(position.owners))}))
            given = random_orders(chance, position, side)[: chance.choice((0, 0, 2))]
            asked = {"level": chance.choice(levels), "seed": seed, "given": given, **aim}
            orders = suggest(view(position, side), **asked)
            theirs = random_orders(chance, position, position.enemy_of(side))
            outcome = resolve(position, [*given, *orders, *theirs], dice=dice)
            yield position, side, asked, orders, outcome
            position = outcome.position
            for battle in position.battles:
                if chance.random() < 0.7:  # the others stay open, with their regions at war
                    choices = after_battle.choose(view(position, side), battle.sheet.id, battle.steadfast)
                    pursuit = Result(battle.sheet.id, pursue=tuple(battle.sheet.keys(side)))
                    position = settle_by_dice(position, chance.choice((choices, pursuit)), dice=dice).position


def faults(position, side, asked, orders, outcome):
    """The computer's orders that did not stand, and the formations that it left without one."""
    left_out = [key for key in outcome.absent if key.startswith(f"{side}/")]
    return [order for order in orders if order not in outcome.orders] + left_out
