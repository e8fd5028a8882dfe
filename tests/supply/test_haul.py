"""S19: the most that can be brought to a hex."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

from etatmajor import supply
from etatmajor.core import InputError
from etatmajor.formats.supply import parse_position, position_to_toml
from etatmajor.supply.logistics.ledger import opening
from tests.supply.naive_haul import most, replay, small_position
from tests.supply.positions import corridor, rail

HQ = 'hq = { range = 8, mobility = "truck" }'
BRIDGED = 'bridged = { river = "none" }'


def road(transports, *, units=f'HQ = {{ hex = "10.20", {HQ} }}', dumps='"10.10" = 80', side="", **parts):
    """Each hex of the corridor costs one point."""
    side = f'sources = ["10.10"]\ndumps = {{ {dumps} }}\n{side}\n[sides.allies.transports]\n{transports}'
    return corridor(units, side=side, **parts)


def test_the_rulebooks_example_brings_five_points():
    transports = 'Trucks = { hex = "10.10", points = 2 }\nWagon = { hex = "10.10", allowance = 10 }'
    line = f"lines = [{rail(10, 11)}]".replace('"rail", gauge = "standard"', '"road"')
    position = road(transports, units=f'HQ = {{ hex = "10.16", {HQ} }}', map=line)
    half = dict.fromkeys(("leg", "track", "truck"), Fraction(1, 2))
    position = replace(position, map=replace(position.map, costs={**position.map.costs, "road": half}))
    plan = supply.haul(position, "allies", "10.16")
    after = plan.position.sides["allies"]
    assert (plan.tokens, plan.exact, after.dumps) == (20, True, {"10.10": 60, "10.16": 20})
    assert {name: each.spent for name, each in after.transports.items()} == {"Trucks": 36.5, "Wagon": 7.5}
    assert supply.haul(plan.position, "allies", "10.16").tokens == 0
    assert supply.haul(supply.next_turn(plan.position), "allies", "10.16").tokens == 16


@pytest.mark.parametrize(
    ("transports", "more", "asked", "tokens"),
    [
        (
            'T = { hex = "10.10" }',
            {},
            {"to": "10.20"},
            8,
        ),  # the second load arrives on point 45, and stays aboard
        ('T = { hex = "10.10" }', {}, {"to": "10.20", "aboard": False}, 4),
        ('T = { hex = "10.10", spent = 0.5 }', {}, {"to": "10.20"}, 4),
        ('T = { hex = "10.10" }', {}, {"to": "10.20", "most": 5}, 5),
        ('T = { hex = "10.10" }', {}, {"to": "10.12"}, 4),  # nothing to unload beside
        ('T = { hex = "10.10" }', {"side": 'air_bases = ["10.12"]'}, {"to": "10.12"}, 12),
        ('T = { hex = "10.10" }', {"side": 'ports = { "10.12" = { capacity = 4 } }'}, {"to": "10.12"}, 12),
        ('T = { hex = "10.10" }', {"dumps": '"10.10" = 1, "10.12" = 1, "10.14" = 2'}, {"to": "10.25"}, 4),
        ('T = { hex = "10.10" }', {"dumps": '"10.10" = 1, "10.14" = 2'}, {"to": "10.25", "dumps": ["10.14"]}, 2),
        ('T = { hex = "10.30", load = 3, allowance = 10 }', {}, {"to": "10.20"}, 3),
        ('T = { hex = "10.20", load = 3, allowance = 10 }', {}, {"to": "10.20"}, 0),
        ('T = { hex = "10.10" }', {"enemies": 'E = { hex = "11.15" }'}, {"to": "10.20"}, 0),
        ('T = { hex = "10.10", mobility = "leg" }', {"enemies": 'E = { hex = "11.15" }'}, {"to": "10.20"}, 8),
        ('T = { hex = "10.10", formation = "F" }', {}, {"to": "10.20"}, 0),
        ('T = { hex = "10.10", formation = "F" }', {}, {"to": "10.20", "formation": "f"}, 4),
    ],
)
def test_what_can_be_brought(transports, more, asked, tokens):
    plan = supply.haul(road(transports, **more), "allies", **asked)
    assert (plan.tokens, plan.exact) == (tokens, True)


def test_a_zone_ends_the_move_of_a_truck_that_enters_it_but_not_of_one_that_starts_there():
    position = road('T = { hex = "10.10" }', dumps='"10.10" = 80, "10.15" = 1', enemies='E = { hex = "11.15" }')
    plan = supply.haul(position, "allies", "10.15")
    assert (plan.tokens, plan.legs[-1].stopped, plan.legs[-1].loaded) == (4, True, -4)
    assert supply.haul(plan.position, "allies", "10.10").tokens == 0
    assert supply.haul(supply.next_turn(plan.position), "allies", "10.10").tokens == 5 - 1


@pytest.mark.parametrize(("crowd", "effort"), [(0, 1500), (22, 1500), (22, 400)])
@pytest.mark.slow
def test_wagons_relay_where_there_is_a_unit_to_unload_beside(crowd, effort):
    wagons = "\n".join(f'W{row} = {{ hex = "10.{row}", allowance = 10, mobility = "leg" }}' for row in (10, 18, 26))
    units = "\n".join(f'U{row} = {{ hex = "10.{row}" }}' for row in {18, 26, 34, *range(11, 11 + crowd)})
    position = road(wagons, units=units, length=34, top=f"settings.haul_effort = {effort}")
    assert supply.haul(position, "allies", "10.34").tokens == 4
    assert supply.haul(position, "allies", "10.34", relays=False).tokens == 0


def test_trains_bring_supply_to_the_railhead_for_the_trucks():
    map = f'places = {{ Port = "10.10", Halt = "10.57" }}\nlines = [{rail(10, 57)}]'
    position = road(
        'T = { hex = "10.57", points = 3 }', units='U = { hex = "10.60" }', side="rail_capacity = 7", map=map, length=60
    )
    plan = supply.haul(position, "allies", "10.60")
    assert (plan.tokens, plan.exact, plan.legs[0].transport, plan.legs[0].cost) == (28, True, None, 7)
    assert supply.haul(position, "allies", "10.60", rail=False).tokens == 0


@pytest.mark.slow
def test_a_plan_that_is_not_proved_says_so():
    units = "\n".join(f'U{row} = {{ hex = "10.{row}" }}' for row in range(11, 31))
    plan = supply.haul(road('T = { hex = "10.10", points = 4 }', units=units), "allies", "10.30")
    assert (plan.exact, plan.rulings[-1].code, plan.rulings[-1].facts) == (False, "not proved", {"direct": 16})
    assert plan.tokens >= 16


def test_every_error_comes_at_once():
    position = road('T = { hex = "10.10" }', enemies='E = { hex = "10.25" }')
    position = position.with_transports("allies", [supply.Transport("Big", "10.25", load=5)])
    with pytest.raises(InputError) as caught:
        supply.haul(position, "allies", "10.25", transports=["Tee"], dumps=["10.11"], most=0)
    causes = [
        "held by an enemy",
        "no transport named Tee",
        "no dump at 10.11",
        "one token",
        "4 tokens at most",
        "shares",
    ]
    assert [cause in line for cause, line in zip(causes, str(caught.value).splitlines(), strict=True)] == [True] * 6


@pytest.mark.slow
def test_hauls_match_brute_force():
    compared = 0
    for seed in range(40):
        (position, target), aboard = small_position(seed), seed % 4 > 0
        plan = supply.haul(position, "allies", target, formation="F", aboard=aboard)
        replay(position, plan, aboard)
        assert opening(plan.position.sides["allies"]) == opening(position.sides["allies"]), seed
        assert parse_position(position_to_toml(plan.position)) == plan.position, seed
        if (best := most(position, target, aboard, states=3000)) is not None:
            assert (plan.tokens, plan.exact) == (best, True), seed
            compared += 1
    assert compared >= 15


def crowded(seed):
    """Too large for brute force, and for the search to try everything."""
    position, target = small_position(seed)
    rng, own = random.Random(seed), position.sides["allies"]
    free = [hex for hex in position.map.grid.label.values() if not hex.startswith("12")]
    allowances = [Fraction(each) for each in (4, 8, 10, 15, 25)]
    pieces = [
        supply.Transport(f"X{index}", rng.choice(free), 2, rng.choice(allowances), load=rng.choice([0, 0, 5]))
        for index in range(3)
    ]
    position = position.with_side("allies", dumps=own.dumps | {hex: rng.randint(1, 30) for hex in rng.sample(free, 3)})
    position = position.with_units("allies", [supply.Unit(f"V{hex}", hex) for hex in rng.sample(free, 5)])
    return replace(position.with_transports("allies", pieces), settings=supply.Settings(haul_effort=300)), target


@pytest.mark.slow
def test_a_plan_that_is_not_proved_is_still_legal():
    for seed in range(6):
        position, target = crowded(seed)
        plan = supply.haul(position, "allies", target, formation="F")
        replay(position, plan)
        assert plan.tokens >= supply.haul(position, "allies", target, formation="F", relays=False).tokens, seed


def test_a_truck_crosses_a_river_by_its_hqs_bridge():
    map = 'hexsides.river = [["10.19", "10.20"]]'
    plans = [
        supply.haul(road('T = { hex = "10.10" }', map=f"{map}\n{more}"), "allies", "10.20") for more in ("", BRIDGED)
    ]
    assert [plan.tokens for plan in plans] == [0, 8]
