"""S8 and S12 to S17, in small positions that each show one sentence of a rule."""

import pytest

from etatmajor import InputError
from etatmajor.core import GivenDice
from etatmajor.formats.supply import parse_position, position_to_toml, stored
from etatmajor.formats.tables import parse_table, read_table, write_table
from etatmajor.reports.supply import messages, trace_json
from etatmajor.supply import Move, SetMode, after_phase, apply, fixes, take_losses, threats, trace, what_if
from tests.supply.positions import corridor, corridor_text, full_position, rail

HQ = 'hq = { range = 4, mobility = "truck" }'
RIVER = 'hexsides.river = [["10.12", "10.13"]]\n'
BRIDGED = RIVER + 'bridged = { river = "none" }'
LINE = f'lines = [{rail(10, 28)}]\nplaces = {{ Near = "10.14", Far = "10.28" }}'
THEIRS = 'sources = ["10.10"]\n[sides.axis]\nstations = ["10.14"]'


def result(*arguments, **parts):
    return trace(corridor(*arguments, **parts), "allies")


def notes(found):
    return {note["code"]: next(iter(note["facts"].values())) for note in trace_json(found)["notes"]}


@pytest.mark.parametrize(
    ("keys", "bridges"),
    [
        ("engineer = true", True),
        ('engineer = true, mode = "disorganized", face = "combat"', True),
        ('engineer = true, mode = "disorganized"', False),
        ('engineer = true, mode = "reserve", face = "combat"', False),
        ('engineer = true, mode = "exploit", face = "combat"', False),
        ('engineer = false, hq = { range = 0, mobility = "truck" }', False),
    ],
)
def test_who_bridges(keys, bridges):
    found = result(f'A = {{ hex = "10.15" }}\nB = {{ hex = "10.12", {keys} }}', map=BRIDGED)
    assert found.units["A"].traces == bridges
    assert ("over a bridge made at 10.12 (S6, S14)" in messages(found)["A"]) == bridges


def test_fixes_send_engineers_to_the_river_and_end_no_imposed_mode():
    def advice(keys):
        found = result(f'A = {{ hex = "10.15" }}\nB = {{ {keys} }}', map=BRIDGED)
        return [(fix.kind, *fix.changes) for fix in fixes(found, "A") if fix.kind != "move"]

    assert advice('hex = "10.10", engineer = true') == [("bridge", Move("allies", "B", "10.12"))]
    assert advice('hex = "10.12", engineer = true, mode = "move"') == [("order", SetMode("allies", "B", "combat"))]
    for mode in ("disorganized", "exploit"):
        assert "order" not in [kind for kind, *_ in advice(f'hex = "10.12", mode = "{mode}", {HQ}')]


@pytest.mark.parametrize(("face", "status"), [(', face = "combat"', "out"), ("", "draw")])
def test_exploiting_on_the_combat_face_keeps_the_zone(face, status):
    assert (
        result('A = { hex = "10.15" }', f'Foe = {{ hex = "11.12", mode = "exploit"{face} }}').units["A"].status
        == status
    )


@pytest.mark.parametrize(("re", "steps", "lost", "left"), [(4, 4, 3, 1), (2, 4, 3, 1), (1.5, 3, 2, 0.5), (1, 2, 1, 1)])
def test_a_lost_step_lowers_the_re_but_never_to_nothing(re, steps, lost, left):
    unit = f'A = {{ hex = "10.20", re = {re}, steps = {steps}, out_of_supply = true }}'
    after = take_losses(corridor(unit, side=f'losses = {{ "10.20" = {lost} }}'), "allies", {"A": lost}).unit(
        "allies", "A"
    )
    assert (after.re, after.steps, after.full_steps) == (left, steps - lost, steps)


def test_a_division_on_its_last_step_is_no_small_unit_for_another_division_s_hq():
    hq = 'H = { hex = "10.15", hq = { range = 8, mobility = "truck", division = "1" } }'
    found = result(f'{hq}\nA = {{ hex = "10.20", full_steps = 3 }}\nB = {{ hex = "10.20" }}')
    assert [found.units[name].status for name in "AB"] == ["out", "throw"]


def test_only_the_strat_unit_of_a_stack_counts_as_rating_zero():
    units = 'A = { hex = "10.25", rating = 5, mode = "strat" }\nB = { hex = "10.25", rating = 2 }'
    assert trace(corridor(units), "allies", dice=GivenDice([1, 2])).attrition["10.25"].rating == 2


def test_a_strat_unit_is_not_sent_into_an_enemy_zone_in_that_mode():
    found = result('A = { hex = "10.18", mode = "strat" }', 'Z = { hex = "11.16" }')
    (fix,) = (fix for fix in fixes(found, "A") if fix.kind == "move")
    assert fix.changes == (SetMode("allies", "A", "move"), Move("allies", "A", "10.16"))


def test_a_whole_move_bars_the_way_in_but_not_the_way_out():
    text = corridor_text('In = { hex = "10.13" }\nBeyond = { hex = "10.14" }', map='hexes.rough = ["10.13"]')
    position = parse_position(text.replace("track = 2, truck = 4", 'track = 2, truck = "All"'))
    assert [supply.status for supply in trace(position, "allies").units.values()] == ["draw", "out"]
    assert position.map.hexes["10.13"] == "open"
    assert 'truck = "all"' in position_to_toml(position)


def test_a_station_is_opened_by_standing_in_it_and_stays_taken():
    before = result('Raider = { hex = "10.29" }\nGuard = { hex = "10.12" }', side=THEIRS, map=LINE)
    assert "the station at 10.14 belongs to Axis (S16)" in messages(before)["Raider"]
    (fix,) = (fix for fix in fixes(before, "Raider") if fix.kind == "station")
    assert fix.changes == (Move("allies", "Guard", "10.14"),)
    back = what_if(before, *fix.changes, Move("allies", "Guard", "10.12")).after
    assert back.units["Raider"].railhead == "10.28"
    assert [side.stations for side in back.position.sides.values()] == [("10.14",), ()]
    standing = result('Guard = { hex = "10.14" }', side=THEIRS, map=LINE)
    assert "10.28" in standing.railheads
    assert after_phase(standing).sides["allies"].stations == ("10.14",)


def test_a_station_that_nobody_lists_stays_open_to_all():
    position = apply(corridor('A = { hex = "10.12" }', map=LINE), Move("allies", "A", "Near"))
    assert position.sides["allies"].stations == ()


@pytest.mark.parametrize(
    ("capacity", "hits", "works"), [(4, 0, 1), (4, 1, 0), (5, 1, 1), (6, 2, 1), (8, 3, 0), (18, 4, 1)]
)
def test_a_port_is_a_source_while_it_has_one_point(capacity, hits, works):
    side = f'sources = ["10.10"]\nports."10.10" = {{ capacity = {capacity}, hits = {hits} }}'
    found = result('A = { hex = "10.29" }', side=side, map=LINE)
    assert (found.units["A"].traces, "is no source" in messages(found)["A"]) == (works, not works)


def test_the_hq_of_a_pocket_feeds_its_own_nations_and_controls_no_rail():
    hq = 'H = { hex = "10.22", hq = { range = 4, mobility = "leg", source = true, nations = ["Italy"] } }'
    found = result(f'{hq}\nA = {{ hex = "10.26", nation = "Italy" }}\nB = {{ hex = "10.23" }}')
    assert [supply.status for supply in found.units.values()] == ["draw", "throw", "out"]
    assert (found.railheads, found.controlled_rail) == (("10.10",), ())


def test_an_extender_beside_a_railway_works_from_plain_rail_and_controls_both_stretches():
    side = 'sources = ["10.10"]\nextenders = [{ hex = "10.21", range = 1, mobility = "leg" }]'
    map = f'lines = [{rail(10, 19)}, {rail(22, 28)}]\nplaces.Far = "10.28"'
    found = result('A = { hex = "10.29" }', side=side, map=map)
    assert (found.railheads, found.extenders["10.21"].rail) == (("10.10", "10.28"), "10.19")
    assert [(run[0], run[-1]) for run in found.stretches] == [("10.22", "10.28"), ("10.10", "10.19")]
    wider = result('A = { hex = "10.29" }', side=side.replace("range = 1", "range = 4"), map=map)
    assert (wider.railheads, wider.controlled_rail) == (("10.10", "10.21", "10.28"), found.controlled_rail)


def test_a_raid_cuts_such_an_extender_only_between_it_and_the_source():
    side = 'sources = ["10.10"]\nextenders = [{ hex = "11.20", range = 0, mobility = "leg" }]'
    other = rail(20, 30).replace('"10.', '"12.')
    text = corridor_text(
        'A = { hex = "12.30" }', side=side, map=f'lines = [{rail(10, 28)}, {other}]\nplaces.Far = "12.30"'
    )
    found = {threat.hex for threat in threats(trace(parse_position(text.replace("11.30", "12.30")), "allies"))}
    assert ("10.15" in found, "10.25" in found) == (True, False)


@pytest.mark.parametrize(
    ("keys", "tokens", "spent", "stocks"),
    [
        ('re = 0.5, stocks = "low"', 9, 2, "full"),
        ('stocks = "exhausted", mode = "strat", eat = false', 9, 4, "full"),
        ('re = 3, steps = 3, stocks = "low"', 9, 6, "full"),
        ('re = 1, full_steps = 3, stocks = "low"', 9, 2, "full"),
        ('re = 3, stocks = "low"', 9, 2, "full"),
        ('stocks = "exhausted"', 3, 3, "low"),
        ('re = 3, steps = 3, stocks = "low"', 2, 2, "low"),
        ('stocks = "low"', 0, 0, "low"),
    ],
)
def test_a_unit_on_trace_is_refilled_from_the_dumps(keys, tokens, spent, stocks):
    found = result(f'A = {{ hex = "10.12", {keys} }}', side=f'sources = ["10.10"]\ndumps."10.11" = {tokens}')
    side = after_phase(found).sides["allies"]
    assert (found.spent, side.dumps["10.11"], side.units["A"].stocks) == (spent, tokens - spent, stocks)
    assert -sum(entry.tokens for entry in side.ledger if entry.rule == "S17") == spent


def test_an_organic_truck_feeds_its_formation_and_pays_for_no_refill():
    units = 'A = { hex = "10.20", formation = "F", stocks = "low" }\nB = { hex = "10.20" }'
    found = result(units, side='transports.T = { hex = "10.20", load = 4, formation = "F" }')
    assert [supply.status for supply in found.units.values()] == ["eats", "out"]
    assert (found.tokens, found.loads, found.refills["A"].after) == ({}, {"T": 1}, "low")
    assert after_phase(found).sides["allies"].transports["T"].load == 3
    assert "only their own formation" in messages(found)["B"]


def test_the_report_notes_a_missing_key_only_where_it_would_matter():
    at_river = f'H = {{ hex = "10.12", {HQ} }}'
    assert notes(result(at_river, map=RIVER)) == {"no_bridged": ("H",)}
    assert notes(result(at_river, map=BRIDGED)) == notes(result(at_river.replace("10.12", "10.11"), map=RIVER)) == {}
    assert notes(result(f'H = {{ hex = "10.20", mode = "disorganized", {HQ} }}', map=LINE)) == {"no_face": ("H",)}
    moving = f'H = {{ hex = "10.15", mode = "move", {HQ} }}\nA = {{ hex = "10.19" }}'
    assert notes(result(moving)) == {"no_move_range": ("H",)}
    assert notes(result('A = { hex = "10.20", re = 4 }', side='dumps."10.20" = 9')) == {"no_full_steps": ("A",)}
    raid = ('A = { hex = "10.29" }', 'Foe = { hex = "11.15", mode = "move" }')
    assert notes(result(*raid, map=LINE)) == {"no_stations": ("10.14",)}
    assert notes(result(*raid, side='sources = ["10.10"]\nstations = ["10.14"]', map=LINE)) == {}


def test_every_fault_of_the_new_keys_comes_at_once():
    units = 'A = { hex = "10.12", steps = 3, full_steps = 2, face = "back", stocks = "lo" }'
    side = 'stations = ["10.14", "10.29", "10.15"]\nports."10.10".hits = 1\n[sides.axis]\nstations = ["10.14"]'
    with pytest.raises(InputError) as caught:
        corridor(units, side=side, map=LINE)
    said = str(caught.value)
    wanted = [
        "not on a railway",
        "in no place",
        "belongs to Allies",
        "capacity is missing",
        "only 2",
        "back",
        "mean low",
    ]
    assert (len(said.splitlines()), [words for words in wanted if words not in said]) == (len(wanted), [])


@pytest.mark.parametrize("seed", range(4))
def test_every_new_key_is_written_and_stored(seed):
    position = full_position(seed)
    position = position.with_side("allies", transports={})  # their formations are at random
    assert parse_position(position_to_toml(position)) == position
    map = stored.map_from_stored(stored.map_to_stored(position.map))
    assert stored.pieces_from_stored(stored.pieces_to_stored(position), map) == position


@pytest.mark.parametrize(("seed", "language"), [(0, "en"), (1, "fr"), (2, "es")])
def test_a_table_of_units_carries_every_key(seed, language, tmp_path):
    position = full_position(seed)
    write_table(position, path := tmp_path / "units.csv", "units", language=language)
    units = read_table(path, "units", position.with_side("allies", units={})).game.sides["allies"].units
    assert units == position.sides["allies"].units


def test_a_table_turns_a_counter_and_takes_a_station():
    position = corridor(f'A = {{ hex = "10.12", mode = "reserve", face = "combat", {HQ} }}', side=THEIRS, map=LINE)
    table = "Side;Unit;Hex;Mode;Mobility;Unit mobility;HQ nations\nallies;A;Near;move;leg;track;Italy, Spain"
    side = parse_table(table, "units", position).game.sides["allies"]
    unit = side.units["A"]
    assert (side.stations, unit.shown_face, unit.mobility) == (("10.14",), "move", "track")
    assert (unit.hq.mobility, unit.hq.nations) == ("leg", ("Italy", "Spain"))
