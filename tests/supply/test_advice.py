from fractions import Fraction

import pytest

from etatmajor import InputError
from etatmajor.supply import (
    Add,
    Move,
    Remove,
    SetEating,
    SetMode,
    SetPin,
    Unit,
    apply,
    explain,
    fixes,
    reach,
    threats,
    trace,
    what_if,
)
from tests.supply.positions import corridor, rail

TOWN = f'places.Town = "10.20"\nlines = [{rail(10, 20)}]'


def ideas(position, name="A", within=8):
    return [(fix.kind, *fix.changes) for fix in fixes(trace(position, "allies"), name, within=within)]


@pytest.mark.parametrize("count", [2, 40])  # many dumps are looked up in an index
@pytest.mark.parametrize(("row", "nearest"), [(49, "10.29"), (50, "10.29"), (51, "10.71")])
def test_a_unit_far_from_every_dump_is_told_the_nearest_or_the_lower_of_two(count, row, nearest):
    dumps = ", ".join(f'"10.{at}" = 4' for n in range(count // 2) for at in (29 - n, 71 + n))
    position = corridor(f'A = {{ hex = "10.{row}" }}', side=f"dumps = {{ {dumps} }}", length=99)
    gaps = [ruling.facts["gap"] for ruling in explain(trace(position, "allies"))["A"] if ruling.facts.get("gap")]
    assert [gap["target"] for gap in gaps] == [nearest]


def test_what_if_lists_only_those_that_change():
    result = trace(corridor('A = { hex = "10.22" }\nB = { hex = "10.11" }', map=TOWN), "allies")
    trial = what_if(result, Add("axis", Unit("Raider", "11.14")))
    assert [(shift.unit, shift.before.status, shift.after.status, shift.gain) for shift in trial.shifts] == [
        ("A", "draw", "out", -2)
    ]
    assert what_if(trial.after, SetMode("axis", "Raider", "move")).after.units == result.units


def test_a_unit_may_take_the_hex_of_an_enemy_that_leaves():
    position = corridor('A = { hex = "10.12" }', 'Foe = { hex = "10.13" }')
    assert apply(position, Move("allies", "a", "10.13"), Remove("Axis", "Foe")).unit("allies", "A").hex == "10.13"


def test_bad_changes_are_all_refused_at_once():
    position = corridor('A = { hex = "10.12" }', 'Foe = { hex = "10.13" }')
    changes = [
        Move("allies", "A", "10.13"),
        Move("allies", "A", "9.9"),
        Remove("axis", "Fo"),
        Add("allies", Unit("A", "10.10")),
        SetMode("allies", "A", "dug in"),
    ]
    with pytest.raises(InputError) as refusal:
        apply(position, *changes)
    for words in ("off the map", "did you mean Foe", "already has", "dug in", "shares 10.13"):
        assert words in str(refusal.value)


def test_removing_a_piece_drops_the_pins_that_name_it():
    units = 'A = { hex = "10.12" }\nHQ = { hex = "10.11", hq = { range = 3, mobility = "leg" } }'
    position = corridor(units, side='pins.A.hq = "HQ"')
    assert [apply(position, Remove("allies", name)).sides["allies"].pins for name in ("A", "HQ")] == [{}, {}]


def test_fix_by_the_nearest_move_of_the_unit_or_of_an_hq():
    position = corridor('A = { hex = "10.22" }\nHQ = { hex = "10.14", hq = { range = 5, mobility = "truck" } }')
    assert ideas(position) == [("move", Move("allies", "A", "10.20")), ("move_hq", Move("allies", "HQ", "10.16"))]
    assert ideas(position, within=1) == ideas(position, "HQ") == []


def test_fix_by_negating_both_hexes_of_a_zone_on_the_railway():
    position = corridor(
        'A = { hex = "10.25" }\nB = { hex = "10.12" }\nC = { hex = "10.12" }', 'Foe = { hex = "11.13" }', map=TOWN
    )
    assert ideas(position, within=3) == [
        ("negate", Move("allies", "B", "10.13"), Move("allies", "C", "10.14")),
        ("attack", Remove("axis", "Foe")),
    ]


def test_fix_by_an_order():
    hq = 'HQ = { hex = "10.20", mode = "move", hq = { range = 1, mobility = "truck" } }'
    assert ideas(corridor('A = { hex = "10.24" }\n' + hq, map=f"lines = [{rail(10, 20)}]"), within=0) == [
        ("order", SetMode("allies", "HQ", "combat"))
    ]
    hungry = corridor('A = { hex = "10.24", mode = "strat", eat = false }', side='dumps = { "10.24" = 1 }')
    assert ideas(hungry, within=0) == [("order", SetMode("allies", "A", "move"), SetEating("allies", "A", True))]
    units = 'A = { hex = "10.20", formation = "F" }\nB = { hex = "10.16", formation = "F" }'
    pinned = corridor(units, side='sources = ["10.10", "10.20"]\npins.F.railhead = "10.10"')
    assert ideas(pinned, within=0) == [("order", SetPin("allies", "F", None))]


def test_a_fix_names_whom_it_would_harm():
    units = 'A = { hex = "10.30" }\nB = { hex = "10.17" }\nHQ = { hex = "10.20", hq = { range = 0, mobility = "leg" } }'
    found = fixes(trace(corridor(units, map=f"lines = [{rail(10, 30)}]"), "allies"), "A")
    assert [(fix.changes, fix.worse, fix.harm) for fix in found] == [
        ((Move("allies", "A", "10.26"),), (), 0),
        ((Move("allies", "HQ", "10.24"),), ("B",), 1),
    ]


def test_threats_are_ranked_and_can_be_kept_near_the_enemy():
    units = 'A = { hex = "10.21", re = 2 }\nB = { hex = "10.25", re = 0.5 }'
    result = trace(
        corridor(units, 'Foe = { hex = "10.28" }', side='sources = ["10.10"]\ndumps = { "10.21" = 1 }', map=TOWN),
        "allies",
    )
    found = threats(result)
    assert [(threat.hex, threat.re, threat.out) for threat in found[:1]] == [("10.20", Fraction(5, 2), Fraction(1, 2))]
    assert {threat.hex for threat in found} == {f"10.{row}" for row in (*range(10, 21), 22, 23, 24)}
    assert [(threat.hex, threat.units, threat.distance) for threat in threats(result, within=4)] == [
        ("10.24", ("B",), 4)
    ]


@pytest.mark.parametrize("range_", [5, 20, 90])
def test_a_long_throw_is_found_however_far_the_hq_is(range_):
    """HQs are filed by the squares of the map that they could reach."""
    hq = f'HQ = {{ hex = "10.10", hq = {{ range = {range_}, mobility = "truck" }} }}'
    road = ", ".join(f'"10.{row}"' for row in range(10, 301))
    position = corridor(
        hq + '\nA = { hex = "10.10" }', map=f'lines = [{{ kind = "road", hexes = [{road}] }}]', length=300
    )
    assert list(reach(trace(position, "allies"), "A")) == [f"10.{row}" for row in range(10, 12 + 3 * range_)]


def test_an_hq_in_combat_mode_is_in_supply_all_along_connected_rail():
    position = corridor(
        'HQ = { hex = "10.10", hq = { range = 1, mobility = "truck" } }', map=f"lines = [{rail(10, 20)}]"
    )
    assert reach(trace(position, "allies"), "HQ") == {f"10.{row}": "draw" for row in range(10, 21)}
    assert list(reach(trace(position, "allies"), "HQ", within=2)) == ["10.10", "10.11", "10.12"]
