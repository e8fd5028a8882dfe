"""The searches by sea and by land, against plain ones."""

import datetime
import random
from dataclasses import replace
from itertools import product

from etatmajor.campaign import Map, Position, Region, Settings
from etatmajor.campaign.model.map import Sea, Strait
from etatmajor.campaign.turn.standing import march_route
from etatmajor.campaign.turn.voyages import Route, sea_route, seas_reached
from etatmajor.core import id_order
from tests.campaign.generators import random_position


def random_seas(chance):
    names = [f"s{n}" for n in range(9)]
    weathers = list(Settings().sea_modifiers)
    seas = {
        n: Sea(n, weather=chance.choice(weathers), joins=tuple(chance.sample(names, chance.randrange(2))))
        for n in names
    }
    regions = {n: Region(n, seas=tuple(chance.sample(names, chance.randrange(3))), port=True) for n in "123456"}
    straits = {
        n: Strait(n, seas=tuple(chance.sample(names, 2)), shores=("1", chance.choice("23")), slow=chance.random() < 0.5)
        for n in "abcde"
    }
    owners = dict.fromkeys(regions, "axis") | {"3": "allies"}
    return Position(
        datetime.date(1941, chance.randint(1, 12), 1), ("axis", "allies"), Map(regions, seas, straits), owners, {}
    )


def flooded(position, port, allowed, slow):
    """The seas that can be reached through those allowed."""
    straits = [position.map.straits[name] for name in position.open_straits["axis"]]
    links = [{sea.id, other} for sea in position.map.seas.values() for other in sea.joins]
    links += [set(strait.seas) for strait in straits if slow or not strait.slow]
    reached = allowed.intersection(position.map.regions[port].seas)
    for _ in allowed:
        reached |= allowed.intersection(sea for link in links if link & reached for sea in link)
    return reached


def test_a_voyage_takes_the_quickest_route_and_then_the_mildest():
    kinds = set()
    for seed in range(12):
        position = random_seas(random.Random(seed))
        seas, regions = position.map.seas, position.map.regions
        ranked = sorted((dict(position.sea_weather)[sea.weather], sea.id) for sea in seas.values())
        for port in regions:
            assert seas_reached(position, "axis", port) == flooded(position, port, set(seas), True)
            ways = [
                (Route(slow, *worst), flooded(position, port, {sea for _, sea in ranked[: rank + 1]}, slow))
                for slow, (rank, worst) in product((False, True), enumerate(ranked))
            ]
            for to in regions:
                best = next((route for route, reached in ways if reached.intersection(regions[to].seas)), None)
                assert sea_route(position, "axis", port, to) == best
                kinds.add(best and best.slow)
    assert kinds == {None, False, True}


def walked(position, start, goal, passable):
    routes = [(start,)]
    for _ in position.owners:
        if arrived := [route[1:] for route in routes if route[-1] == goal]:
            return min(arrived, key=lambda route: list(map(id_order, route)))
        seen = {region for route in routes for region in route}
        onward = (route for route in routes if len(route) == 1 or route[-1] in passable)
        routes = [(*route, to) for route in onward for to in position.map.regions[route[-1]].borders if to not in seen]
    return None


def test_a_march_goes_round_the_enemy_if_it_can():
    for seed in range(4):
        position = random_position(random.Random(seed), formations=8)
        side, enemy = position.sides
        owners = {name: owner if int(name) % 3 == 0 else side for name, owner in position.owners.items()}
        position = replace(position, owners=owners)
        own = {name for name, owner in owners.items() if owner == side}
        for start, goal in product(own, (name for name in owners if owners[name] != "neutral")):
            around = walked(position, start, goal, own - position.occupied[enemy])
            wanted = walked(position, start, goal, own) if around is None else around
            assert march_route(position, side, start, goal) == wanted
