"""Breakout (S21)."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from etatmajor import supply
from etatmajor.core import GivenDice, InputError
from etatmajor.formats.supply import parse_position, position_to_toml, stored
from tests.supply.positions import corridor, corridor_text

FRIEND = 'F = { hex = "10.11" }\n'


def attempt(keys='hex = "10.20"', enemies="", friend=FRIEND, **parts):
    position = corridor(f"{friend}U = {{ {keys}, out_of_supply = true }}", enemies, **parts)
    return supply.breakout_odds(supply.trace(position, "allies"), ["U"]).attempts[0]


def test_a_friend_on_trace_must_be_within_fifteen_hexes():
    near, far = attempt('hex = "10.26"'), attempt('hex = "10.27"')
    assert (near.bars, near.chance, near.distance, far.bars) == ((), Fraction(1, 3), 15, ("too far",))
    assert attempt(friend='F = { hex = "10.19" }\n').bars == ("too far", "no path")


def test_zones_stop_only_trucks_and_an_enemy_stops_all():
    beside = 'E = { hex = "11.17" }'
    assert [attempt(f'hex = "10.20", mobility = "{by}"', beside).bars for by in ("track", "truck")] == [
        (),
        ("no path",),
    ]
    assert attempt(enemies='E = { hex = "10.17" }').bars == ("no path",)


def test_terrain_must_be_open_to_it_however_dear():
    river = 'hexsides.river = [["10.17", "10.18"]]'
    assert [attempt(f'hex = "10.20", mobility = "{by}"', map=river).bars for by in ("leg", "truck")] == [
        (),
        ("no path",),
    ]
    text = corridor_text(FRIEND + 'U = { hex = "10.20", out_of_supply = true }', map=river)
    position = parse_position(text.replace("river = { leg = 1", 'river = { leg = "all"'))
    assert supply.breakout_odds(supply.trace(position, "allies")).attempts[0].path[-1] == "10.11"


def test_a_unit_on_trace_or_that_cannot_move_may_not_try():
    assert (attempt('hex = "10.12"').bars, attempt('hex = "10.20", allowance = 0').bars) == (
        ("on trace",),
        ("cannot move",),
    )


def test_the_first_turn_waives_both_conditions_unless_it_has_eaten():
    position = corridor('U = { hex = "10.30" }', side='dumps = { "10.30" = 1 }')
    [fresh] = supply.breakout_odds(result := supply.trace(position, "allies")).attempts
    assert (fresh.bars, fresh.chance) == ((), Fraction(1, 2))
    later = supply.trace(supply.next_turn(supply.after_phase(result)), "allies")
    assert supply.breakout_odds(later).attempts[0].bars == ("too far", "no path")
    assert supply.breakout_odds(later, first=True).attempts[0].needs == 4


def test_one_that_escapes_is_kept_until_its_turn_and_the_other_is_gone():
    position = corridor(FRIEND + 'A = { hex = "10.20", out_of_supply = true }\nB = { hex = "10.20", re = 2 }')
    after = supply.break_out(supply.trace(position, "allies"), ["A", "B"], GivenDice([4, 4, 2])).position
    assert (list(after.sides["allies"].units), list(after.sides["allies"].away)) == (["F"], ["B"])
    assert parse_position(position_to_toml(after)) == after
    assert stored.pieces_from_stored(stored.pieces_to_stored(after), after.map) == after
    with pytest.raises(InputError, match="returns in turn 3, and this is turn 2"):
        supply.bring_back(after := supply.next_turn(after), "allies", "B", "10.10")
    back = supply.bring_back(supply.next_turn(after), "allies", "b", "10.10").sides["allies"]
    assert (back.units["B"].hex, back.units["B"].re, back.away) == ("10.10", 2, {})


def test_the_command_shows_odds_and_writes_only_a_legal_roll(cli):
    text = corridor_text(FRIEND + 'U = { hex = "10.20" }', 'E = { hex = "10.30" }')
    Path("position.toml").write_text(text, encoding="utf-8")
    asked = "supply", "breakout", "position.toml", "--side", "allies"
    assert "U: It escapes on 5 or more, a chance of 33%" in cli(*asked, "--later-turn").stdout
    assert "F: it has trace supply (S21)" in cli(*asked, "U", "F", "--dice", "6,1", "--out", "next.toml", code=2).stderr
    assert "too few dice" in cli(*asked, "U", "--dice", "6", "--out", "next.toml", code=2).stderr
    assert not Path("next.toml").exists()
    assert json.loads(cli(*asked, "U", "--dice", "4,3", "--out", "next.toml", "--json").stdout)["away"] == {"U": 4}
