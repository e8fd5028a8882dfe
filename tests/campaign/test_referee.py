"""The rules against the literal referee, on small crowded maps with awkward orders and results."""

import datetime
import random
from collections import Counter
from dataclasses import asdict, replace

import pytest

from etatmajor import InputError
from etatmajor.campaign import (
    Formation,
    Map,
    Order,
    Position,
    Region,
    Result,
    Strait,
    odds,
    resolve,
    settle,
    settle_by_dice,
)
from etatmajor.campaign.model.orders import POSTURES
from etatmajor.core.dice import RandomDice
from tests.campaign import referee
from tests.campaign.generators import SEAS, SIDES, both_sides_orders, random_position, random_result
from tests.campaign.referee.dice import power
from tests.campaign.referee.settlement import in_processing_order

pytestmark = pytest.mark.slow

OWED = {"C5", "C8", "C9", "C13", "C15", "C17", "C18", "C26"}


class NotedDice(RandomDice):
    """Dice given at the table are used in turn, so the order of the rolls is part of the answer."""

    def __init__(self, seed):
        super().__init__(seed)
        self.purposes = []

    def roll(self, purpose, faces=6):
        self.purposes.append(purpose)
        return super().roll(purpose, faces)


def awkward_position(chance):
    regions = chance.choice((4, 4, 6, 9, 12, 16))
    position = random_position(chance, regions, chance.randint(regions // 2 + 2, regions * 3))
    owners = {name: chance.choice(SIDES) if chance.random() < 0.2 else side for name, side in position.owners.items()}
    held = [name for name, owner in owners.items() if owner != "neutral"]
    formations, loads = {}, Counter()
    for key, formation in position.formations.items():
        region = chance.choice(held) if chance.random() < 0.15 else formation.region
        formation = awkward_formation(chance, replace(formation, region=region))
        if loads[formation.side, region] + formation.size <= 7000:
            loads[formation.side, region] += formation.size
            formations[key] = formation
    return replace(position, map=awkward_map(chance, position.map), owners=owners, formations=formations)


def awkward_map(chance, game_map):
    """Some regions on two seas, and a second strait, so that there is a choice of routes."""
    regions = {
        name: replace(region, seas=tuple(chance.sample(sorted(SEAS), 2))) if chance.random() < 0.1 else region
        for name, region in game_map.regions.items()
    }
    shores = tuple(chance.sample(sorted(regions), 2))
    canal = Strait("canal", seas=("north", "south"), shores=shores, slow=chance.random() < 0.5)
    return Map(regions, game_map.seas, {**game_map.straits, "canal": canal})


def awkward_formation(chance, formation):
    if chance.random() < 0.2:
        size = chance.choice((500, 1001, 3500, 4000, 7000))
        formation = replace(formation, size=size, men=chance.randint(1, chance.choice((5, size // 2))), materiel=3)
    return replace(
        formation,
        officer=None if chance.random() < 0.1 else formation.officer,
        entrenched=chance.random() < 0.2,
        idle=chance.choice((0, 0, 4, 5)),
        excused=chance.random() < 0.1,
    )


def awkward_orders(chance, position):
    """The usual orders, shuffled in with wild ones: most are illegal, and the rest replace or are replaced."""
    orders = both_sides_orders(chance, position)
    for formation in position.formations.values():
        if chance.random() < 0.3:
            by = chance.choice(("land", "land", "sea", "air"))
            places = [*position.map.regions, formation.region or "nowhere", "nowhere"]
            to = tuple(chance.choices(places, k=chance.randint(0, 3) if by == "land" else 1))
            number = formation.number + (chance.random() < 0.1)
            orders.append(Order(formation.side, number, chance.choice(list(POSTURES)), chance.choice("AC"), to, by))
    chance.shuffle(orders)
    by_side = [[order for order in orders if order.side == side] for side in position.sides]
    return [replace(order, line=line) for given in by_side for line, order in enumerate(given, 1)]


def awkward_result(chance, position, battle):
    result = random_result(chance, position, battle)
    anyone = chance.choice(sorted(battle.precedence if chance.random() < 0.8 else position.formations))
    changes = [
        {"hold": (anyone,)},
        {"pursue": (anyone,)},
        {"retreats": {anyone: chance.choice(sorted(position.map.regions))}},
        {"lost": {side: points + chance.randint(0, 1) for side, points in battle.sheet.points.items()}},
        {"hold": (), "retreats": {}},
        {"hold": (), "retreats": {}, "pursue": ()},
        {"retreats": {}, "pursue": ()},
        {},
    ]
    return replace(result, **chance.choice(changes))


def facts(position):
    """All that the rules can tell of a position, flat, so that a failure names what differs."""
    found = {"date": position.date, "continued": position.continued}
    found |= {f"owner of {region}": owner for region, owner in position.owners.items()}
    for key, formation in position.formations.items():
        found[key] = replace(formation, still=0) if formation.entrenched else formation
    found["battles"] = [battle.sheet.id for battle in position.battles]
    for battle in position.battles:
        found[f"sheet {battle.sheet.id}"] = asdict(battle.sheet)
        found[f"order in {battle.sheet.id}"] = in_processing_order(position, battle)
        found[f"steadfast in {battle.sheet.id}"] = set(battle.steadfast)
        found[f"encircled in {battle.sheet.id}"] = set(battle.encircled)
    return found


def compare(outcome, verdict, dice):
    assert facts(outcome.position) == facts(verdict.position)
    assert dice[0].purposes == dice[1].purposes
    assert [(refusal.side, refusal.line) for refusal in outcome.refused] == verdict.refused
    assert {(side, name) for side, names in outcome.participation.items() for name in names} == verdict.participation
    assert verdict.owed <= {(ruling.about, ruling.rule) for ruling in outcome.rulings}


def compare_turn(position, orders, seed):
    dice = NotedDice(seed), NotedDice(seed)
    verdict = referee.resolve(position, orders, dice[1])
    outcome = resolve(position, orders, dice=dice[0])
    compare(outcome, verdict, dice)
    return outcome.position, verdict.owed


def compare_result(position, result, seed, by_dice=False):
    dice = NotedDice(seed), NotedDice(seed)
    real, literal = (settle_by_dice, referee.settle_by_dice) if by_dice else (settle, referee.settle)
    try:
        verdict = literal(position, result, dice[1])
    except referee.ForbiddenError:
        with pytest.raises(InputError):
            real(position, result, dice=dice[0])
        return position, set()
    outcome = real(position, result, dice=dice[0])
    compare(outcome, verdict, dice)
    return outcome.position, verdict.owed


def compare_campaign(seed, turns=6):
    """Returns the rules under which rulings were owed."""
    chance = random.Random(seed)
    position, owed = awkward_position(chance), set()
    for turn in range(turns):
        position, rulings = compare_turn(position, awkward_orders(chance, position), f"{seed}/{turn}")
        owed |= rulings
        for battle in position.battles:
            for _ in range(chance.choice((0, 3, 3))):
                if battle in position.battles:
                    position, rulings = compare_result(position, awkward_result(chance, position, battle), seed)
                    owed |= rulings
    return {rule for _, rule in owed}


@pytest.mark.parametrize("first", [0, 100])
def test_rules_agree_with_the_referee(first):
    met = set().union(*(compare_campaign(seed) for seed in range(first, first + 100)))
    assert met == OWED, "these campaigns no longer reach every rule"


def test_battles_by_dice_agree_with_the_referee():
    compared = 0
    for seed in range(80):
        chance = random.Random(seed)
        position = awkward_position(chance)
        grounds = position.settings.terrains
        regions = {name: replace(each, terrain=chance.choice(grounds)) for name, each in position.map.regions.items()}
        position = replace(position, map=replace(position.map, regions=regions))
        for turn in range(5):
            position = resolve(position, both_sides_orders(chance, position), dice=RandomDice(seed)).position
            for battle in (battle for battle in position.battles if chance.random() < 0.7):
                fighters, borders = sorted(battle.precedence), regions[battle.sheet.region].borders
                retreats = {key: chance.choice(borders) for key in fighters if borders and chance.random() < 0.4}
                hold = tuple(key for key in fighters if chance.random() < (0.03 if key in retreats else 0.7))
                pursue = tuple(key for key in fighters if chance.random() < 0.6)
                literal = {side: power(position, battle.sheet, side) for side in position.sides}
                assert odds(position, battle.sheet.id).powers == literal
                choices = Result(battle.sheet.id, retreats=retreats, hold=hold, pursue=pursue)
                position, _ = compare_result(position, choices, f"{seed}/{turn}", by_dice=True)
                compared += battle not in position.battles
    assert compared > 200


def test_one_side_wins_a_border_that_both_cross_both_ways():
    """C8. It takes two standoffs side by side, which random campaigns hardly ever bring."""
    formations = [
        Formation("allies", 7, "armoured", 1000, 200, 800, "1"),
        Formation("allies", 8, "infantry", 1000, 700, 300, "2"),
        Formation("axis", 1, "mechanised", 1000, 400, 600, "1"),
        Formation("axis", 2, "infantry", 1000, 700, 300, "2"),
    ]
    game_map = Map({"1": Region("1", borders=("2",)), "2": Region("2")})
    owners = {"1": "axis", "2": "allies"}
    position = Position(datetime.date(1941, 6, 1), SIDES, game_map, owners, {f.key: f for f in formations})
    across = {"1": ("2",), "2": ("1",)}
    orders = [Order(f.side, f.number, "heroic", "C", across[f.region], line=f.number) for f in formations]
    _, owed = compare_turn(position, orders, seed=0)
    assert owed == {("allies/7", "C8"), ("allies/8", "C8")}
