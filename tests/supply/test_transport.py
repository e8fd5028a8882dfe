"""S19 and S20: drives, trains, extenders, captures and demolitions, and what-if changes to them."""

import json
import random
from fractions import Fraction
from pathlib import Path

import pytest

from etatmajor import supply
from etatmajor.core import GivenDice, InputError
from etatmajor.formats.supply import parse_position, position_to_toml, read_position, write_position
from etatmajor.reports.supply.logistics.acts import act_document
from etatmajor.supply import Extender, Transport
from etatmajor.supply.editing.next_save import next_save
from etatmajor.supply.logistics.ledger import holdings, opening
from tests.supply.positions import rail
from tests.supply.test_haul import HQ, road


def causes(act, *given, **named):
    with pytest.raises(InputError) as caught:
        act(*given, **named)
    return str(caught.value)


def test_a_file_with_bad_transports_gets_every_error():
    transports = 'A = { hex = "10.10", load = 5 }\nB = { hex = "10.25" }\nC = { hex = "10.99", spent = 46 }'
    said = causes(road, transports, enemies='E = { hex = "10.25" }').splitlines()
    assert len(said) == 4
    for words in ("transports.A: it can carry 4", "transports.B: it shares 10.25", "off the map", "spent more"):
        assert words in "".join(said)


def test_a_drive_pays_for_its_way_and_its_handling():
    position = road('T = { hex = "10.12", points = 2 }\nO = { hex = "10.10", load = 1, formation = "F" }')
    loaded = supply.drive(position, "allies", "t", "10.10", load=7).position
    after = supply.drive(loaded, "allies", "T", "10.20", load=-6).position
    own = after.sides["allies"]
    assert (own.transports["T"], own.dumps) == (Transport("T", "10.20", 2, load=1, spent=22), {"10.10": 73, "10.20": 6})
    assert "unloading needs" in causes(supply.drive, loaded, "allies", "T", "10.19", load=-1)
    assert "never unloads" in causes(supply.drive, loaded, "allies", "O", load=-1)
    assert "8 tokens at most, not 9" in causes(supply.drive, loaded, "allies", "T", load=2)
    far = supply.drive(after, "allies", "T", "10.30").position
    assert "takes 15 movement points, and it has 13 left" in causes(supply.drive, far, "allies", "T", "10.20", load=1)


def test_terrain_that_costs_all_takes_a_whole_move():
    text = position_to_toml(road('T = { hex = "10.10", load = 4 }\nU = { hex = "10.10", load = 4, spent = 1 }'))
    position = parse_position(
        text.replace('lake = { leg = "no", track = "no", truck = "no"', 'lake = { leg = 1, track = 1, truck = "all"')
    )
    assert supply.drive(position, "allies", "T", "11.10").legs[0].cost == 45
    assert [leg.transport for leg in supply.haul(position, "allies", "11.10").legs] == ["T"]
    assert "44 left" in causes(supply.drive, position, "allies", "U", "11.10")


def railway(multi=10, units="", enemies="", side="", axis="", top='rail_control = "connected"'):
    lines = f"{rail(10, multi)[:-1]}, multi_track = true }}, {rail(multi, 20)}"
    riders = {
        "Foot": "re = 3, allowance = 6",
        "Fast": "re = 3, allowance = 7",
        "Tank": 'mobility = "track", allowance = 5',
    }
    units += "".join(f'\n{name} = {{ hex = "10.10", mode = "move", {keys} }}' for name, keys in riders.items())
    return road(
        'T = { hex = "10.10", points = 2, load = 2 }',
        units=units,
        enemies=f"{enemies}\n[sides.axis]\n{axis}",
        side=f"rail_capacity = 8\n{side}",
        map=f'places = {{ A = "10.10", B = "10.15", C = "10.20" }}\nlines = [{lines}]',
        top=top,
    )


@pytest.mark.parametrize(
    ("line", "cargo", "cost"),
    [
        ({}, {"units": ["Foot"]}, 1.5),
        ({}, {"units": ["Fast", "Tank"]}, 4),
        ({}, {"transports": ["T"], "tokens": 5}, 3.75),
        ({"multi": 20}, {"units": ["Fast"]}, 1.5),
        ({"multi": 19}, {"units": ["Fast"]}, 3),
        ({"axis": 'trainbusting = ["10.21"]'}, {"units": ["Fast"]}, 6),
        ({"axis": 'trainbusting = ["10.22"]', "side": 'trainbusting = ["10.15"]'}, {"units": ["Fast"]}, 3),
        ({"axis": 'trainbusting = ["11.14"]', "multi": 20}, {"units": ["Fast"]}, 3),
    ],
)
def test_what_a_train_costs(line, cargo, cost):
    after = supply.send_by_rail(railway(**line), "allies", "C", **cargo).position
    own = after.sides["allies"]
    assert own.rail_used == cost
    assert {piece.hex for name, piece in (own.units | own.transports).items() if name in str(cargo).split("'")} == {
        "10.20"
    }
    assert supply.next_turn(after).sides["allies"].rail_used == 0


@pytest.mark.parametrize(
    ("line", "to", "words"),
    [
        ({}, "10.19", "no place, and no HQ"),
        ({"units": f'HQ = {{ hex = "10.19", mode = "move", {HQ} }}'}, "10.19", "no place, and no HQ"),
        ({}, "10.21", "on no railway"),
        ({"top": ""}, "C", "does not control"),
        ({"axis": 'stations = ["10.15"]'}, "C", "back to a source"),
        (
            {"units": 'X = { hex = "10.12" }\nY = { hex = "10.13" }', "enemies": 'E = { hex = "11.12" }'},
            "C",
            "clear of zones",
        ),
        (
            {
                "enemies": 'E = { hex = "10.12", mode = "move" }',
                "axis": "",
                "side": 'extenders = [{ hex = "10.14", range = 9, mobility = "leg" }]',
            },
            "C",
            "an extender does not count",
        ),
        ({"side": "rail_used = 5.5"}, "C", "takes 3 points of rail capacity, and 2½ are left"),
    ],
)
def test_where_no_train_runs(line, to, words):
    assert words in causes(supply.send_by_rail, railway(**line), "allies", to, units=["Fast"])


def test_a_train_ends_at_a_bridging_hq_and_takes_only_those_who_are_ready():
    position = railway(units=f'HQ = {{ hex = "10.19", {HQ} }}')
    assert (
        supply.send_by_rail(position, "allies", "10.19", tokens=3, start="A").position.sides["allies"].dumps["10.19"]
        == 3
    )
    said = causes(supply.send_by_rail, position, "allies", "C", units=["Foot", "HQ", "Nobody"], tokens=81)
    assert [words in said for words in ("Nobody", "leaves from 10.10", "only in move mode", "80 of 81")] == [True] * 4


def test_five_empty_points_of_one_kind_make_an_extender_and_back():
    position = road(
        'A = { hex = "10.25", points = 4, load = 1, allowance = 40 }\n'
        'B = { hex = "10.25", points = 3, allowance = 40 }\n'
        'W = { hex = "10.25", points = 5, allowance = 10, mobility = "leg" }'
    )
    made = supply.make_extender(position, "allies", ["A", "B"]).position
    own = made.sides["allies"]
    assert own.extenders == (Extender("10.25", 20, "truck", 40),)
    assert [(each.points, each.load) for each in own.transports.values()] == [(1, 1), (1, 0), (5, 0)]
    assert "10.25" in supply.trace(made, "allies").railheads
    back = supply.collapse_extender(made, "allies", "10.25").position.sides["allies"]
    assert (back.extenders, back.transports["Trucks"]) == ((), Transport("Trucks", "10.25", 5, 40))
    assert supply.make_extender(position, "allies", ["W"]).position.sides["allies"].extenders[0].range == 10
    assert "5 empty points, not 3" in causes(supply.make_extender, position, "allies", ["A"])
    assert "one kind" in causes(supply.make_extender, position, "allies", ["B", "W"])


def raided(transports="", dumps="", side=""):
    return road(
        transports, dumps=dumps, side=side, enemies=f'Raider = {{ hex = "10.30" }}\nStaff = {{ hex = "10.30", {HQ} }}'
    )


def test_the_rulebooks_capture():
    position = raided('T = { hex = "10.25", points = 3, load = 12 }', '"10.25" = 36')
    dump, trucks = supply.capture_odds(position, "axis", "Raider", "10.25").stakes
    assert [loss.tokens for loss in dump.losses] == [0, 9, 9, 18, 18, 27]
    assert [loss.points for loss in trucks.losses] == [0, 0, 1, 2, 2, 2]
    allies, axis = supply.capture(position, "axis", "Raider", "10.25", dice=GivenDice([5, 3])).position.sides.values()
    assert (axis.dumps, axis.transports) == ({"10.25": 18}, {"T": Transport("T", "10.25", 1, load=3)})
    assert (allies.dumps, allies.transports) == ({"10.20": 1}, {"T": Transport("T", "10.20", 2, load=8)})
    assert axis.units["Raider"].hex == "10.25"


def test_the_rulebooks_demolition():
    position = raided(dumps='"10.25" = 16')
    assert supply.demolish(position, "allies", "10.25", 12, dice=GivenDice([4])).position.sides["allies"].dumps == {
        "10.25": 7
    }
    assert [loss.tokens for loss in supply.demolition_odds(position, "allies", "10.25", 2).stakes[0].losses] == [
        1,
        1,
        1,
        2,
        2,
        2,
    ]
    assert "16 of 17" in causes(supply.demolition_odds, position, "allies", "10.25", 17)


def test_wagons_have_their_own_row_and_a_shorter_escape():
    position = raided('W = { hex = "10.25", points = 4, allowance = 10 }\nT = { hex = "10.25", allowance = 11 }')
    trucks, wagons = supply.capture_odds(position, "axis", "Raider", "10.25", retreats={"trucks": "10.15"}).stakes
    assert (trucks.retreat, [loss.points for loss in wagons.losses]) == ("10.15", [0, 0, 1, 2, 3, 4])
    said = causes(
        supply.capture_odds, position, "axis", "Raider", "10.25", retreats={"wagons": "10.19", "trucks": "11.25"}
    )
    assert len(said.splitlines()) == 2
    assert "can attack" in causes(supply.capture_odds, position, "axis", "Staff", "10.25")


@pytest.mark.parametrize(("reach", "hex"), [(9, "10.16"), (8, None)])
def test_an_overrun_extender_goes_to_a_hex_on_trace_or_rolls(reach, hex):
    position = raided(side=f'extenders = [{{ hex = "10.25", range = {reach}, mobility = "truck" }}]')
    act = supply.capture(position, "axis", "Raider", "10.25", dice=GivenDice([] if hex else [4]))
    allies, axis = act.position.sides.values()
    assert allies.extenders == ()
    assert [(each.hex, each.points) for each in allies.transports.values()] == [(hex, 5) if hex else ("10.20", 2)]
    assert [each.points for each in axis.transports.values()] == ([] if hex else [3])


@pytest.mark.slow
def test_no_capture_makes_or_loses_a_token_or_a_point_in_silence():
    for seed in range(25):
        rng = random.Random(seed)
        sizes = [(rng.randint(1, 3), rng.choice([10, 45])) for _ in range(rng.randint(1, 4))]
        pieces = [
            Transport(f"T{index}", "10.25", points, Fraction(allowance), load=rng.randint(0, 4 * points))
            for index, (points, allowance) in enumerate(sizes)
        ]
        position = raided(dumps=f'"10.25" = {rng.randint(0, 9)}').with_transports("allies", pieces)
        act = supply.capture(position, "axis", "Raider", "10.25", dice=GivenDice(rng.choices(range(1, 7), k=3)))
        before, after = position.sides.values(), act.position.sides.values()
        assert list(map(opening, after)) == list(map(opening, before))
        assert sum(holdings(act.position.sides["axis"]).values()) == sum(each.facts["tokens"] for each in act.rulings)
        escaped = sum(each.facts["tokens_left"] for each in act.rulings if each.code != "dump")
        assert sum(holdings(act.position.sides["allies"]).values()) == escaped
        assert sum(each.points for side in after for each in side.transports.values()) == sum(n for n, _ in sizes)
        assert parse_position(position_to_toml(act.position)) == act.position
        assert len(act_document(act)) == len(act.rulings)


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (supply.AddDump("allies", "10.29", 1), "eats"),
        (supply.MoveDump("allies", "10.10", "10.29"), "eats"),
        (supply.AddTransport("allies", Transport("New", "10.29", load=1)), "eats"),
        (supply.MoveTransport("allies", "T", "10.29"), "eats"),
        (supply.AddExtender("allies", Extender("10.28", Fraction(20), "leg")), "draw"),
        (supply.MoveExtender("allies", "10.11", "10.28"), "draw"),
    ],
)
def test_what_if_supply_were_nearer(change, status):
    extender = 'extenders = [{ hex = "10.11", range = 20, mobility = "truck" }]'
    position = road('T = { hex = "10.10", load = 1 }', units='U = { hex = "10.30" }', side=extender)
    trial = supply.what_if(supply.trace(position, "allies"), change)
    assert [(shift.before.status, shift.after.status) for shift in trial.shifts] == [("out", status)]
    assert opening(trial.after.position.sides["allies"]) == opening(position.sides["allies"])


def test_what_if_refuses_all_its_bad_changes_at_once():
    changes = (
        supply.AddTransport("allies", Transport("New", "10.30", load=5)),
        supply.MoveDump("allies", "10.11", "10.12"),
    )
    said = causes(supply.apply, raided(), *changes)
    assert "holds at most" in causes(supply.apply, road(""), supply.AddDump("allies", "10.10", 99_921))
    assert [words in said for words in ("held by an enemy", "at most, not 5", "no dump at 10.11")] == [True] * 3


def test_the_commands_write_only_when_asked_and_only_what_is_legal(cli):
    write_position(raided('T = { hex = "10.25", points = 3, load = 12 }', '"10.25" = 36'), "p.toml")
    capture = ("supply", "capture", "p.toml", "--side", "axis", "Raider", "--to", "10.25")
    assert [stake["kind"] for stake in json.loads(cli(*capture, "--json").stdout)["stakes"]] == ["dump", "trucks"]
    assert "before the roll" in cli(*capture, "--out", "q.toml", code=2).stderr
    assert "too few dice" in cli(*capture, "--dice", "5", "--out", "q.toml", code=2).stderr
    what_if = ("supply", "what-if", "p.toml", "--side", "allies", "--move", "Raider", "10.25")
    assert "roll for capture" in cli(*what_if, "--out", "q.toml", code=2).stderr
    assert not Path("q.toml").exists()
    cli(*capture, "--dice", "5,3", "--out", "q.toml")
    assert read_position("q.toml").sides["axis"].dumps == {"10.25": 18}
    plan = json.loads(cli("supply", "haul", "p.toml", "--side", "allies", "--to", "10.20", "--json").stdout)
    assert (plan["tokens"], plan["exact"], plan["legs"][0]["hexes"][-1]) == (36, True, "10.20")


def test_the_empty_parts_of_a_transport_join_again_next_turn():
    parts = '"T" = { hex = "10.20", load = 1 }\n"T #2" = { hex = "10.20", spent = 9 }\n"T #3" = { hex = "10.21" }'
    after = supply.next_turn(road(parts)).sides["allies"].transports
    assert list(after.values()) == [Transport("T", "10.20", 2, load=1), Transport("T #3", "10.21")]


def test_the_next_save_has_the_last_word_on_the_transports_that_it_changes():
    earlier = road('T = { hex = "10.10", points = 2 }\nU = { hex = "10.10" }')
    board = road('T = { hex = "10.11" }\n"T #2" = { hex = "10.12" }\nU = { hex = "10.13" }\nMine = { hex = "10.25" }')
    save = road('T = { hex = "10.14", points = 2 }\nU = { hex = "10.10" }', enemies='E = { hex = "10.25" }')
    merged = next_save(board, save, earlier, {})
    assert {name: own.hex for name, own in merged.position.sides["allies"].transports.items()} == {
        "T": "10.14",
        "U": "10.13",
    }
    assert "enemy in their hex: Mine" in " ".join(map(str, merged.dropped))


def test_a_capture_names_its_own_rule_and_an_enemy_as_such():
    position = raided('T = { hex = "10.25" }')
    held = position.unit("allies", "HQ").hex
    assert causes(supply.capture_odds, position, "axis", "Raider", held).endswith("(S20)")
    assert "Raider is an enemy" in causes(supply.capture_odds, position, "allies", "Raider", "10.25")
