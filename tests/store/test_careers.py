"""C32 and C33 in a stored campaign: men and materiel, and officers' careers."""

import pytest

from etatmajor import store
from etatmajor.campaign import view
from etatmajor.computer.self_play import play
from etatmajor.formats.campaign import parse_position, position_to_toml
from tests.campaign.front import edited, turn
from tests.campaign.test_position_file import problems

WORN = edited(
    ('name = "Minsk",', 'name = "Minsk", depot = true,'),
    ("size = 2000, region = 1,", "size = 2000, men = 1000, materiel = 500, region = 1,"),
    ("[regions]", "[settings]\nmen_yield = { 1 = 200, 6 = 100, 4 = 50 }\nmateriel_yield = { 1 = 80 }\n\n[regions]"),
)
CAREERS = edited(
    (
        "[regions]",
        '[settings]\ncareers = true\nrank_points = [0, 4, 9]\nranks.axis = ["Hauptmann", "Major", "Oberst"]\n[regions]',
    ),
    ('officer = "Graf"', 'officer = "Graf", rank = 2'),
)
ATTACK = ("180 - Héroïque - A - 2", "53 - Héroïque - A - Non")


def strength(club):
    formation = club.json()["formations"]["axis/180"]
    return formation["men"], formation["materiel"]


def test_each_kind_comes_from_its_regions_and_fills_only_its_own_losses(new_club):
    club = new_club("club", WORN)
    club("advance")
    club("advance")
    assert club.json("show", "--side", "allies")["reinforcements"] == {"allies": {"men": 100, "materiel": 0}}
    assert "600 points of men and 160 points of materiel" in club("show", "--side", "axis")
    assert "it can take 400 at most" in club("allot", "axis/180", "401", "--of", "men", code=2)
    assert "has 160 points of materiel" in club("allot", "axis/180", "161", "--of", "matériel", code=2)
    assert "has 0 replacement points" in club("allot", "axis/180", "1", code=2)
    assert "400 points of men" in club("allot", "axis/180", "400", "--of", "men")
    assert (strength(club), club.json()["reinforcements"]["axis"]) == ((1400, 500), {"men": 200, "materiel": 160})


def test_an_unsupplied_formation_takes_none(new_club):
    club = new_club(
        "club", edited(("sides =", 'supply = "mcp"\nsides ='), ("500, region = 1", "500, region = 7"), toml=WORN)
    )
    club("advance")
    assert "out of supply" in club("allot", "axis/180", "10", "--of", "men", code=2)


def test_the_computer_allots_both_kinds_in_a_club_and_in_self_play(new_club):
    club = new_club("club", WORN)
    club("advance")
    club("computer side", "axis")
    club("computer aim", "axis", "hold")
    club("advance")
    assert strength(club) == (1300, 580)
    assert "The computer allots materiel: Axis 180 +80" in club("log", "--side", "axis")
    assert "allots" not in club("log", "--side", "allies")
    idle = dict.fromkeys(("axis", "allies"), lambda seen, seed: [])
    formation = list(play(parse_position(WORN), idle, 0))[2][0].position.formations["axis/180"]
    assert (formation.men, formation.materiel) == (1400, 600)


def test_a_sheet_has_both_budgets_and_a_side_sees_its_own():
    outcome = turn(WORN, *ATTACK)
    assert [view(outcome, side).battles[0].men for side in (None, "allies")] == [
        {"axis": 1000, "allies": 1400},
        {"allies": 1400},
    ]
    assert parse_position(position_to_toml(outcome.position)) == outcome.position


def test_bad_yields_and_ranks_are_named():
    settings = 'men_yield = { 9 = 1 }\nmateriel_yield = { 2 = 1 }\nranks.axis = ["One"]\nrank_points = [0, 5]'
    said = "\n".join(problems(edited(("[regions]", f"[settings]\n{settings}\n[regions]"))))
    assert [each in said for each in ("unknown region 9", "2 is no depot", "each of the 2 ranks")] == [True] * 3


def rank():
    with store.reading("club") as journal:
        return journal.position.formations["axis/180"].rank


def officers(club, *side):
    rows = [line.split() for line in club("ledger", *side).splitlines()]
    return {row[1]: (row[2], row[-1]) for row in rows if row[:1] in (["Axis"], ["Allies"])}


@pytest.mark.parametrize(
    ("result", "falke", "orlov"),
    [
        (["--winner", "axis"], ("Major", "4"), ("captain", "3")),
        (["--draw"], ("Hauptmann", "3"), ("captain", "3")),
        (["--abandoned", "--reason", "both left"], ("Hauptmann", "1"), ("captain", "1")),
        (["--by-dice"], ("Hauptmann", "1"), ("captain", "1")),
    ],
    ids=["won", "drawn", "abandoned", "rolled"],
)
def test_points_come_from_turns_and_from_battles_that_were_played(new_club, result, falke, orlov):
    club = new_club("club", CAREERS)
    for side, order in zip(("axis", "allies"), ATTACK, strict=True):
        club.post(side, order)
    club("advance")
    club("battle result", "2-1", *result)
    club("advance")
    assert officers(club) == {"Falke": falke, "Graf": ("Major", "4"), "Orlov": orlov, "Petrov": ("captain", "0")}


def test_a_promotion_is_public_raises_the_rank_and_is_undone_with_its_turn(new_club):
    club = new_club("club", CAREERS.replace("[0, 4, 9]", "[0, 1, 9]"))
    club.post("axis", "180 - Prudente - A - Non")
    club("advance")
    assert rank() == 2
    assert "promotion (C33) for Falke (Axis, Major)" in club("log", "--side", "allies")
    assert officers(club, "--side", "allies")["Falke"] == ("Major", "Major")  # nothing follows the rank
    club("undo")
    assert (rank(), officers(club)["Falke"]) == (1, ("Hauptmann", "0"))
