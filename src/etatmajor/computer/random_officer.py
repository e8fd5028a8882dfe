"""An officer who gives legal orders at random."""

import random

from etatmajor.campaign import Attitude, Order, Posture, View, Way
from etatmajor.campaign.legal_moves import choices, known_position


def random_orders(seen: View, chance: random.Random, boldness: float) -> list[Order]:
    """A formation beside the enemy's land marches into it with the probability `boldness`. The others hold."""
    position, orders = known_position(seen), list[Order]()
    for line, key in enumerate(seen.ready, 1):
        formation = seen.formations[key]
        marches = [each.to for each in choices(position, key) if each.by == Way.LAND and len(each.to) == 1]
        forward = [to for to in marches if seen.owners[to[-1]] == position.enemy_of(formation.side)]
        to = chance.choice(forward) if forward and chance.random() < boldness else ()
        posture = chance.choice((Posture.REGULAR, Posture.BRAVE, Posture.HEROIC))
        orders.append(Order(formation.side, formation.number, posture, Attitude.CONCERTED, to, line=line))
    return orders
