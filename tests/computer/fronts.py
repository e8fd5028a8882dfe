"""Seeded random fronts on which the two sides are each other's mirror image, so that only play tells them apart."""

import datetime
import random
from collections import Counter

from etatmajor.campaign import Formation, Map, Position, Region, Settings
from etatmajor.campaign.model.position import key_order
from etatmajor.campaign.model.standings import lasting

SIDES = ("axis", "allies")
TYPES = ("infantry", "infantry", "combined", "armoured", "mechanised")
SIZES = (1000, 2000, 2000, 3000, 3000, 5000)
TERRAINS = ("open", "open", "open", "forest", "hills", "town", "marsh")


def mirrored_front(seed, width=5, depth=3, formations=10, turns=8):
    """Each side has `width` rows of `depth` regions, and an objective for each row. Column 0 is on the front."""
    chance = random.Random(seed)

    def name(side, row, column):
        return str(2 * (row * depth + column) + SIDES.index(side) + 1)

    cells = [(row, column) for row in range(width) for column in range(depth)]
    worth = {cell: chance.randint(1, 3) for cell in chance.sample(cells, width)}
    regions, owners = {}, {}
    for row, column in cells:
        links = [(row, column - 1)] * (column > 0) + [(row - 1, column)] * (row > 0 and chance.random() < 0.9)
        if row > 0 and column > 0 and chance.random() < 0.4:
            links.append((row - 1, column - 1))
        terrain, stronghold = chance.choice(TERRAINS), (row, column) in worth and chance.random() < 0.2
        slants = column == 0 and row > 0 and chance.random() < 0.3
        for side, enemy in (SIDES, SIDES[::-1]):
            across = [name(enemy, row, 0)] * (column == 0) + [name(enemy, row - 1, 0)] * slants
            here, borders = name(side, row, column), (*(name(side, *link) for link in links), *across)
            regions[here] = Region(here, borders=borders, terrain=terrain, stronghold=stronghold)
            owners[here] = side
    settings = Settings(objectives={name(side, *cell): points for cell, points in worth.items() for side in SIDES})
    placed, loads = {}, Counter()
    while len(placed) < 2 * formations:
        cell, kind, size = (
            (chance.randrange(width), min(chance.choices(range(depth), k=2))),
            chance.choice(TYPES),
            chance.choice(SIZES),
        )
        if loads[cell] + size <= settings.stack_limit:
            loads[cell] += size
            men, number = settings.fresh_men(kind, size), len(placed) // 2 + 1
            for side in SIDES:
                placed[f"{side}/{number}"] = Formation(side, number, kind, size, men, size - men, name(side, *cell))
    placed = {key: placed[key] for key in sorted(placed, key=key_order)}
    return lasting(Position(datetime.date(1942, 5, 1), SIDES, Map(regions), owners, placed, settings=settings), turns)
