"""Seeded random fronts, orders and results, for the property tests and the benchmark."""

import datetime
import math
import random
from collections import Counter

from etatmajor import InputError
from etatmajor.campaign import Formation, Map, Order, Position, Region, Result, Sea, Settings, Strait, resolve, settle
from etatmajor.campaign.model.orders import POSTURES
from etatmajor.campaign.model.position import key_order
from etatmajor.campaign.model.settings import TYPES
from etatmajor.core.dice import RandomDice

SIDES = ("axis", "allies")
SEAS = {
    "north": Sea("north", weather="arctic", joins=("west",)),
    "west": Sea("west", weather="atlantic"),
    "south": Sea("south", weather="mediterranean"),
}


def random_map(chance, count, settings):
    """A grid with some diagonals and some gaps. Its top and bottom rows are coasts."""
    across = math.ceil(math.sqrt(count))
    regions = {}
    for index in range(count):
        row, column = divmod(index, across)
        left, above = [index - 1] * (column > 0), [index - across] * (row > 0)
        slant = [index - across - 1] * (row > 0 and column > 0 and chance.random() < 0.5)
        seas = ("north",) if row == 0 else ("south",) if index + across >= count else ("west",) * (column == 0)
        regions[str(index + 1)] = Region(
            str(index + 1),
            borders=tuple(str(other + 1) for other in left + above + slant if chance.random() < 0.93),
            air_links=(str(index - 1),) if column > 1 and chance.random() < 0.1 else (),
            terrain=chance.choice(settings.terrains[:3]),
            front=chance.choice(list(settings.air_modifiers)),
            seas=seas,
            port=bool(seas) and chance.random() < 0.6,
            stronghold=chance.random() < 0.15,
        )
    shores = tuple(chance.sample(sorted(regions), 2))
    strait = Strait("gate", seas=("west", "south"), shores=shores, open_while_neutral="allies", slow=True)
    return Map(regions, SEAS, {"gate": strait})


def random_position(chance, regions=16, formations=24, settings=None, sizes=(1000, 1000, 2000, 2000, 3000, 5000)):
    """Two sides in bands four regions wide, so that a larger map has a longer front."""
    settings = settings or Settings()
    game_map = random_map(chance, regions, settings)
    across = math.ceil(math.sqrt(regions))
    owners = {name: SIDES[((int(name) - 1) % across + 2) // 4 % 2] for name in game_map.regions}
    owners |= {name: chance.choice((*SIDES, "neutral")) for name in owners if chance.random() < 0.12}
    held = [name for name, owner in owners.items() if owner != "neutral"]
    placed, loads, numbers = {}, Counter(), Counter()
    for _ in range(formations * 20):
        region, size = chance.choice(held), chance.choice(sizes)
        side, kind = owners[region], chance.choice(TYPES[:4] * 2 + TYPES)
        if len(placed) < formations and loads[region] + size <= settings.stack_limit:
            loads[region] += size
            numbers[side] += chance.randint(1, 3)
            men = settings.fresh_men(kind, size)
            officer = None if kind == "territorial" else f"{side.title()}{chance.randrange(formations // 4 + 1)}"
            formation = Formation(
                side, numbers[side], kind, size, men, size - men, region, officer, chance.randint(1, 2)
            )
            placed[formation.key] = formation
    formations = {key: placed[key] for key in sorted(placed, key=key_order)}
    return Position(
        datetime.date(1944, chance.randint(1, 12), 1), SIDES, game_map, owners, formations, settings=settings
    )


def random_orders(chance, position, side):
    """Mostly legal. Some formations get none."""
    regions = position.map.regions
    coasts = [name for name, region in regions.items() if region.seas]
    ready = [f for f in position.formations.values() if f.side == side and position.takes_orders(f)]
    chance.shuffle(ready)
    orders = []
    for formation in ready[: round(len(ready) * 0.88)]:
        by, path, roll = "land", [formation.region], chance.random()
        for _ in range(chance.choice([0, *range(1, position.settings.movement_points + 1), 1, 1][:7])):
            path += chance.sample(regions[path[-1]].borders, min(1, len(regions[path[-1]].borders)))
        to = path[1:]
        if formation.region in position.occupied[position.enemy_of(side)] and roll < 0.5:
            to = [formation.region] * (roll < 0.25)
        elif regions[formation.region].port and roll < 0.25:
            by, to = "sea", [chance.choice(coasts)]
        elif to and formation.type in position.settings.flying_types and roll > 0.88:
            by, to = "air", to[-1:]
        posture = chance.choice((*POSTURES, "heroic"))
        orders.append(Order(side, formation.number, posture, chance.choice("AC"), tuple(to), by, len(orders) + 1))
    return orders


def both_sides_orders(chance, position):
    return [order for side in position.sides for order in random_orders(chance, position, side)]


def random_result(chance, position, battle):
    """Often one that the rules refuse."""
    sheet = battle.sheet
    winner = chance.choice((*position.sides, *position.sides, None))
    abandoned = winner is None and chance.random() < 0.4
    lost = {
        side: chance.choice((0, 1, 333, points // 3, points)) % (points + 1) for side, points in sheet.points.items()
    }
    winners = [key for key in sorted(battle.precedence) if key.startswith(f"{winner}/")]
    others = [key for key in sorted(battle.precedence) if key not in winners]
    borders = position.map.regions[sheet.region].borders
    return Result(
        sheet.id,
        winner,
        abandoned,
        {} if abandoned else lost,
        retreats={key: chance.choice(borders) for key in others if borders and chance.random() < 0.2},
        hold=tuple(key for key in others if key in battle.steadfast and chance.random() < 0.7),
        pursue=tuple(key for key in winners if chance.random() < 0.5),
    )


def random_campaign(seed, turns, **sizes):
    """Yield (outcome, the orders or the result that gave it, the seed of its dice)."""
    chance = random.Random(seed)
    position = random_position(chance, **sizes)
    for turn in range(turns):
        dice = f"{seed}/{turn}"
        orders = both_sides_orders(chance, position)
        outcome = resolve(position, orders, dice=RandomDice(dice))
        yield outcome, orders, dice
        for battle in outcome.position.battles:
            for _ in range(chance.choice((0, 4, 4))):
                result = random_result(chance, outcome.position, battle)
                try:
                    outcome = settle(outcome.position, result, dice=RandomDice(dice))
                except InputError:
                    continue
                yield outcome, result, dice
                break
        position = outcome.position
