import re
from pathlib import Path

import pytest

from tests.campaign.front import TOML

# Eight flights are sixteen dice, which two secrets are most unlikely to share.
FLIERS = TOML.replace(
    "[formations.allies]",
    "".join(f'{n} = {{ type = "infantry", size = 500, region = 1 }}\n' for n in range(1, 9)) + "[formations.allies]",
)
FLIGHTS = "".join(f"{number} - Héroïque - A - Air 6\n" for number in range(1, 9))


@pytest.fixture
def club(new_club):
    club = new_club("club", FLIERS)
    club.post("axis", FLIGHTS)
    club.post("allies", "54 - Héroïque - A - Air 3")
    return club


def dice(outcome):
    return {
        (r["formation"], "percent" in r["facts"]): r["facts"]["die"] for r in outcome["rulings"] if "die" in r["facts"]
    }


def secrets(club, *side):
    return [(each["turn"][5:], each["side"]) for each in club.json("dice", *side)["secrets"] if each["value"]]


def test_no_one_can_fish(club):
    dummy = club.json("advance", "--preview")
    assert dummy["dummy_dice"]
    assert "with dummy dice" in club("advance", "--preview")
    club("lock")
    real = club.json("advance", "--preview")
    assert not real["dummy_dice"]
    assert dice(club.json("advance")) == dice(real) != dice(dummy)

    club("undo")
    club.post("axis", "180 - Héroïque - A - Air 3")  # it rolls before all the others
    assert dice(real).items() < dice(club.json("advance", "--preview")).items()
    assert dice(real).items() < dice(club.json("advance")).items()


def test_orders_changed_since_the_lock_are_flagged_to_both_sides_once(club):
    assert "changed" not in club("log")
    club("advance")
    club("undo")
    club.post("axis", "180 - Héroïque - A - 6")
    club.post("axis", "12 - Héroïque - A - 1")
    told = club("log", "--side", "allies")
    assert (told.count("Axis has changed its orders"), "180" in told) == (1, False)


def test_a_new_number_is_not_a_new_roll(club):
    club.edit("edit rename", "axis/1", "21")
    club("lock")
    assert "may be known" in club.edit("edit rename", "axis/2", "22", code=2)
    club.edit("edit rename", "axis/180", "181")  # it has no dice to roll
    club("undo")
    club("undo")
    assert "Axis has changed its orders" in club("log", "--side", "allies")


def test_hashes_come_first_and_each_side_gets_only_its_own_secret_after_the_turn(club):
    assert (len(club.json("dice", "--side", "axis")["secrets"]), secrets(club)) == (2, [])
    club("advance")
    assert secrets(club, "--side", "allies") == [("11-01", "allies")]
    assert {roll["side"] for roll in club.json("dice", "--side", "allies")["rolls"]} == {"allies"}
    club("end")
    assert len(secrets(club, "--side", "allies")) == 4
    assert len(club.json("dice", "--side", "allies")["rolls"]) == 18


def test_undoing_the_end_replaces_the_secrets_that_it_showed(club):
    club("end")
    assert club("undo").count("is replaced") == 2
    assert [each["value"] for each in club.json("dice")["secrets"] if not each["replaced"]] == [None, None]


def test_replacing_a_secret_is_announced_reveals_it_and_changes_that_sides_dice(club):
    first = dice(club.json("advance"))
    club("undo")
    (old,) = filter(None, (each["value"] for each in club.json("dice", "--side", "axis")["secrets"]))
    club.edit("secret", "axis")
    assert old in "".join(str(notice["facts"]) for notice in club.json("log", "--side", "allies"))
    assert club.json("advance", "--preview")["dummy_dice"]
    second = dice(club.json("advance"))
    assert second != first
    assert [second["allies/54", loss] for loss in (False, True)] == [first["allies/54", loss] for loss in (False, True)]


def test_dice_by_hand_are_labelled_and_kept(club):
    first = dice(club.json("advance", "--dice", ",".join("123456" * 3)))
    assert "with dice entered by hand" in club("log", "--side", "allies")
    assert {roll["secret"] for roll in club.json("dice")["rolls"]} == {None}
    club("undo")
    assert dice(club.json("advance")) == first


def test_the_manuals_lines_check_a_roll(club, capsys):
    club("advance")
    book = club.json("dice", "--side", "axis")
    secret = next(each for each in book["secrets"] if each["value"])
    page = (Path(__file__).parents[2] / "docs/campaign-journal.md").read_text(encoding="utf-8")
    code = re.search(r"```python\n(import hashlib.*?)```", page, re.S)[1]
    assert len(code.splitlines()) <= 10
    for roll in book["rolls"]:
        given = {"published": secret["hash"], "secret": secret["value"], "purpose": roll["purpose"]}
        exec(re.sub(r'(?m)^(published|secret|purpose) = ".*"', "", code), given)
        assert capsys.readouterr().out == f"{roll['value']}\n"
