"""What the cases cannot say: the umpire's choices, ties, and sentences."""

import pytest

from etatmajor import InputError
from etatmajor.campaign import Result, Verdict, settle, view
from etatmajor.reports.campaign import view_json
from tests.campaign.front import TOML, edited, turn

TWINS = edited(('"armoured", size = 1000, region = 6', '"infantry", size = 2000, region = 1'))


def said(outcome, side=None):
    return [ruling["message"] for ruling in view_json(view(outcome, side))["rulings"]]


def test_a_withdrawal_is_told_with_its_figures():
    outcome = turn(axis="180 - Prudente - A - 2 - 3", allies="53 - Héroïque - A - Non")
    assert said(outcome, "axis") == [
        "Axis 180 stops in 2 Saint-Lô, short of 3 Côte-d'Or: it meets 2000 points of the enemy (C8).",
        "Axis 180 does not want to fight in 2 Saint-Lô: cautious, 2000 against 2000, and it fights up to 1000 (C14).",
        "Axis 180 withdraws from 2 Saint-Lô to 1 Minsk, the way it came (C15).",
    ]
    assert said(outcome, "allies")[-1] == "Axis 180 is no longer in 2 Saint-Lô (C27)."


def test_a_tie_that_matters_is_flagged_and_the_umpire_can_settle_it():
    orders = {"axis": "180 - Héroïque - A - 2", "allies": "53 - Héroïque - A - 1"}
    outcome = turn(**orders)
    assert outcome.position.battles[0].sheet.region == "1"  # the lower number goes through
    assert [(r.about, r.facts["other"], r.seen_by) for r in outcome.rulings if r.rule == "C6"] == [
        ("allies/53", "axis/180", ())
    ]

    settled = turn(**orders, verdicts=[Verdict("axis/180", "first")])
    assert settled.position.battles[0].sheet.region == "2"
    assert not [ruling for ruling in settled.rulings if ruling.code == "tie"]


def test_a_tie_that_decides_nothing_is_not_flagged():
    outcome = turn(axis="180 - Héroïque - A - 2", allies="53 - Héroïque - A - Non")
    assert not [ruling for ruling in outcome.rulings if ruling.rule == "C6"]


def test_a_tie_for_the_last_room_is_flagged_only_if_one_is_left_out():
    def ties(size):
        toml = edited(("size = 2000, region = 2", "size = 3000, region = 2"), ("region = 4", "region = 2"))
        toml += f'9 = {{ type = "territorial", size = {size}, region = 3 }}'
        return [(r.about, r.facts["under"]) for r in turn(toml, "180 - Héroïque - A - 2").rulings if r.rule == "C6"]

    assert ties(1000) == []
    assert ties(1001) == [("allies/53", "C15")]


def test_officers_may_agree_on_their_commander():
    orders = {"axis": "180 - Héroïque - C - 2\n12 - Héroïque - C - 2", "allies": "53 - Héroïque - A - Non"}
    assert turn(TWINS, **orders).position.battles[0].sheet.commanders["axis"] == 180
    agreed = turn(TWINS, **orders, verdicts=[Verdict("axis/12", "commands")])
    assert agreed.position.battles[0].sheet.commanders["axis"] == 12


@pytest.mark.parametrize(
    ("order", "dice", "kind", "by_the_rules", "overruled"),
    [
        ("180 - Prudente - A - 2", (), "fights", "1", "2"),
        ("180 - Prudente - A - 2", (), "stays", "1", "2"),
        ("180 - Héroïque - A - 2", (), "declines", "2", "1"),
        ("180 - Héroïque - A - Air 2", (1, 1), "withdraws", "2", "1"),
        ("180 - Héroïque - A - 2 - 3", (), "passes", "2", "3"),
        ("180 - Héroïque - A - Air 3", (6, 1), "goes", "1", "3"),
        ("180 - Héroïque - A - Air 3", (1, 1), "cancelled", "3", "1"),
    ],
)
def test_the_umpire_overrules(order, dice, kind, by_the_rules, overruled):
    plain, ruled = (
        turn(TOML, order, "53 - Héroïque - A - Non", dice, verdicts=verdicts)
        for verdicts in ([], [Verdict("axis/180", kind)])
    )
    assert [outcome.position.formations["axis/180"].region for outcome in (plain, ruled)] == [by_the_rules, overruled]
    assert said(ruled)[0].startswith("The umpire rules that Axis 180 ")
    assert "umpire" not in str(said(ruled, "allies"))


def test_the_umpire_spares_favours_and_directs():
    idle = edited(('"Graf"', '"Graf", idle = 5'))
    assert turn(idle).removed == ("axis/12",)
    assert turn(idle, verdicts=[Verdict("axis/12", "spared")]).removed == ()

    unharmed = turn(TOML, "180 - Héroïque - A - Air 3", dice=(1, 6), verdicts=[Verdict("axis/180", "unharmed")])
    assert unharmed.position.formations["axis/180"].strength == 2000

    faster = edited(('53 = { type = "infantry"', '53 = { type = "armoured"'))
    head_on = turn(
        faster, "180 - Héroïque - A - 2", "53 - Héroïque - A - 1", verdicts=[Verdict("axis/180", "priority")]
    )
    assert head_on.position.battles[0].sheet.region == "2"

    sent = turn(
        edited(('"neutral"', '"allies"')), "180 - Héroïque - A - 2", verdicts=[Verdict("allies/53", "withdraws", "5")]
    )
    assert sent.position.formations["allies/53"].region == "5"


def test_comparing_strengths_never_tells_the_enemys():
    toml = edited(('officer = "Orlov"', 'officer = "Orlov", men = 601, materiel = 300'))
    outcome = turn(toml + "[settings]\ncompare_strengths = true", "180 - Prudente - A - 2", "53 - Héroïque - A - Non")
    assert outcome.position.battles
    assert any("2000 against 901" in line for line in said(outcome))
    assert "901" not in str(view_json(view(outcome, "axis")))


def test_out_of_supply_a_formation_neither_withdraws_nor_pursues():
    toml = edited(("format = 1", 'supply = "range"'), ('"infantry", size = 2000', '"armoured", size = 2000'))
    outcome = turn(edited(("borders = [2, 6]", "borders = [2, 6], depot = true"), toml=toml), "180 - Héroïque - A - 2")
    assert "Allies 53 cannot withdraw from 2 Saint-Lô: it is out of supply (C28)." in said(outcome)

    starved = turn(
        edited(("region = 1,", "region = 2,"), ('2 = { owner = "allies"', '2 = { owner = "axis"'), toml=toml),
        "180 - Héroïque - A - 2",
    )
    with pytest.raises(InputError, match="out of supply"):
        settle(starved.position, Result("2-1", "axis", pursue=("axis/180",)))


def test_a_bad_result_gets_all_its_errors():
    position = turn(TOML, "180 - Héroïque - A - 2", "53 - Héroïque - A - Non").position
    result = Result("2-1", "axis", lost={"allies": 2001}, retreats={"axis/180": "1"}, hold=("allies/53", "allies/54"))
    with pytest.raises(InputError) as raised:
        settle(position, result)
    assert str(raised.value).splitlines() == [
        "allies: it cannot lose 2001 points: it had 2000 (C25)",
        "axis/180: a winner cannot be given a retreat (C22)",
        "allies/53: it cannot hold on: 2 is neither a stronghold nor a port (C24)",
        "allies/54: it does not fight in battle 2-1",
    ]
