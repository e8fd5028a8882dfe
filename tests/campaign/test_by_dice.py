"""C30 on a position: powers, the two tables, the odds, and the commands."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from etatmajor import InputError
from etatmajor.campaign import Code, Formation, Order, Result, Settings, advice, odds, settle_by_dice, view
from etatmajor.campaign.aftermath.by_dice import POWER_SCALE, THROWS, bonus, formation_power, loss_percents
from etatmajor.core.dice import GivenDice
from etatmajor.formats.campaign import parse_position, position_to_toml
from tests.campaign.front import TOML, edited, turn

ATTACK = {"axis": "180 - Héroïque - A - 2", "allies": "53 - Héroïque - A - Non"}
WORN = edited(("size = 2000, region = 2,", "size = 2000, men = 700, materiel = 300, region = 2,"))


@pytest.mark.parametrize(
    ("terrain", "how", "power"),
    [
        ("desert", {}, 1026.25),
        ("town", {}, 675.75),
        ("mountain", {}, 500.5),
        ("tundra", {}, 851),
        ("open", {"by_air": True}, 588.125),
        ("forest", {"by_air": True, "supplied": False}, 309.65625),
    ],
)
def test_nothing_is_rounded_in_a_power(terrain, how, power):
    formation = Formation("axis", 1, "armoured", 1000, 150, 701, "1")
    assert formation_power(formation, terrain, Settings(), **how) / POWER_SCALE == power


@pytest.mark.parametrize(("least", "added"), [(120, 1), (150, 2), (200, 3), (250, 4), (300, 5), (400, 6), (600, 8)])
def test_a_bonus_begins_exactly_at_its_ratio(least, added):
    assert bonus(least * 10**9, 10**11, Settings()) == added > bonus(least * 10**9 - 1, 10**11, Settings())


def test_the_tables_are_settings_and_their_last_figure_holds():
    settings = Settings(bonus_ratios=(110, 200, 900), bonuses=(2, 3), loss_margins=(1, 2), winner_losses=(7,))
    assert [bonus(power, 100, settings) for power in (50, 109, 110, 200, 9000)] == [0, 0, 2, 3, 3]
    assert [loss_percents(margin, settings) for margin in (0, 1, 9)] == [(30, 30), (7, 40), (7, 55)]
    assert (bonus(1, 0, settings), bonus(0, 0, settings)) == (3, 0)


def test_the_odds_count_the_throws():
    position = turn(WORN, **ATTACK).position
    results = [settle_by_dice(position, Result("2-1"), dice=GivenDice(throw)).result for throw in THROWS]
    found, wins = odds(position, "2-1"), Counter(result.winner for result in results)
    assert (found.wins["axis"], found.draws, found.wins["allies"]) == (wins["axis"], wins[None], wins["allies"])
    assert (found.wins, found.powers) == ({"axis": 26, "allies": 6}, {"axis": 2150, "allies": 1343.75})
    assert found.losses["axis"] == round(sum(result.lost["axis"] for result in results) / 36)


def test_a_drop_and_a_lack_of_supply_weaken_a_force():
    toml = edited(("sides =", 'supply = "range"\nsides ='), ('"Minsk",', '"Minsk", depot = true,'))
    position = turn(toml, "180 - Héroïque - A - Air 2", ATTACK["allies"], dice=[1, 1]).position
    assert odds(position, "2-1").powers == {"axis": 1400 + 375, "allies": 2150 * 0.75 * 1.25}


def test_an_estimate_does_not_depend_on_the_enemys_strength():
    fresh, worn = (view(turn(toml, **ATTACK).position, "axis") for toml in (TOML, WORN))
    assert advice.estimated_odds(worn, "2-1") == advice.estimated_odds(fresh, "2-1")
    assert advice.estimated_odds(worn, "2-1") == replace(odds(turn(**ATTACK).position, "2-1"), estimate=True)


def test_a_planned_attack_counts_the_friends_who_join_it():
    seen = view(parse_position(TOML), "axis")
    found = advice.attacks(seen, "axis/180", [Order("axis", 12, "heroic", "C", ("1", "2"))])
    by_land = {
        str(attitude): each for (move, attitude), each in found.items() if (move.by, move.to) == ("land", ("2",))
    }
    assert by_land["C"].odds.powers["axis"] == 2150 + 1200
    assert (by_land["C"].odds.wins["axis"], by_land["C"].if_entrenched.wins["axis"]) == (21, 15)
    assert "A" not in by_land  # the concerted formation is paired first, and this one is left with no opponent
    assert {move.to[0] for move, _ in found if move.by == "land"} == {"2"}


def test_a_choice_that_the_rules_forbid_lapses_with_a_ruling():
    choices = Result("2-1", retreats={"axis/180": "1"}, hold=("allies/53",), pursue=("axis/180", "allies/53"))
    outcome = settle_by_dice(turn(**ATTACK).position, choices, dice=GivenDice([6, 1]))
    lapsed = {
        (r.about, r.facts["choice"], r.facts["moot"], r.seen_by) for r in outcome.rulings if r.code == Code.LAPSED
    }
    assert lapsed == {
        ("axis/180", "retreat", True, ("axis",)),
        ("axis/180", "pursue", False, ("axis",)),
        ("allies/53", "hold", False, ("allies",)),
        ("allies/53", "pursue", True, ("allies",)),
    }
    assert [outcome.position.formations[key].region for key in ("axis/180", "allies/53")] == ["2", "3"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("bonus_ratios = [150, 120]", "each value must be larger"),
        ('by_dice = ["garison"]', "did you mean garrison"),
        ("ground_percent = { forrest = 10 }", "did you mean forest"),
        ("loser_losses = [101]", "from 0 to 100"),
    ],
)
def test_a_bad_setting(settings, cause):
    with pytest.raises(InputError, match=cause):
        parse_position(f"{TOML}\n[settings]\n{settings}")


def test_the_commands(cli):
    Path("p.toml").write_text(position_to_toml(turn(WORN, **ATTACK).position), encoding="utf-8")
    command = ("campaign", "odds", "p.toml", "--battle")
    exact, seen = (json.loads(cli(*command, "2-1", "--json", *side).stdout) for side in ((), ("--side", "axis")))
    assert (exact["wins"], exact["draws"], exact["estimate"]) == ({"axis": 26, "allies": 6}, 4, False)
    assert (seen["wins"], seen["draws"], seen["estimate"]) == ({"axis": 10, "allies": 21}, 5, True)
    assert "26 in 36 (72%)" in cli(*command, "2-1").output
    assert "This is an estimate" in cli(*command, "2-1", "--side", "axis").output
    assert "the choices are 2-1" in cli(*command, "2", code=2).output

    command = ("campaign", "settle", "p.toml", "--battle", "2-1", "--by-dice")
    assert "Axis 4 + a bonus of 2 = 6 and Allies 2" in cli(*command, "--dice", "4,2").output
    assert "give one of" in cli(*command, "--draw", code=2).output
    assert "does not fight" in cli(*command, "--pursue", "axis/12", code=2).output
