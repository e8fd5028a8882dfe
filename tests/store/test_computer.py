"""C31: the computer's officers in a stored campaign, and its suggestions for a file."""

import json
import zipfile
from pathlib import Path

import pytest

from etatmajor import computer, store
from etatmajor.campaign import check_order, view
from etatmajor.formats.campaign import parse_orders, parse_position, position_to_toml, read_example
from etatmajor.reports.language import LANGUAGES
from etatmajor.store.computer import tasks
from tests.campaign.front import edited, with_settings


def sources(data, side="axis"):
    return {order["number"]: order.get("source", "") for order in data["orders"][side]}


@pytest.fixture
def thoughts(monkeypatch):
    """The arguments of each call to the computer."""
    calls, suggest = [], computer.suggest
    monkeypatch.setattr(computer, "suggest", lambda seen, **more: calls.append(more) or suggest(seen, **more))
    return calls


@pytest.mark.parametrize(
    ("hand", "back", "played"),
    [
        (("formation", "axis/12"), ("return-formation", "axis/12"), [12]),
        (("officer", "Falke"), ("return-officer", "Falke"), [180]),
        (("unplayed", "axis"), ("return-side", "axis"), [13]),
        (("side", "axis"), ("return-side", "axis"), [12, 13, 180]),
    ],
)
def test_it_takes_over_and_hands_back(new_club, hand, back, played):
    club = new_club("club", edited(("12 = {", '13 = { type = "infantry", size = 1000, region = 6 }\n12 = {')))
    club(f"computer {hand[0]}", hand[1])
    assert "handed to the computer already" in club(f"computer {hand[0]}", hand[1], code=2)
    club(f"computer {back[0]}", back[1])
    assert sources(club.json("advance", "--preview")) == {}
    club("undo")
    turn = club.json("advance")
    assert sources(turn) == dict.fromkeys(played, "computer")
    assert all(order["reason"] for order in turn["orders"]["axis"])
    assert (turn["participation"], turn["refused"]) == ([], [])


def test_it_fits_around_the_latest_orders_and_thinks_once_for_each(club, thoughts):
    club("computer side", "axis")
    club("computer level", "axis", "facile")
    club("computer aim", "axis", "take", "--region", "Vyazma")
    store.prepare("club", apart=False)
    store.prepare("club", apart=False)
    club.post("allies", "53 - Brave - C - Hold")
    assert "Level: easy. Aim: take 4 Vyazma." in club("status", "--side", "axis")
    club.post("axis", "180 - Brave - C - March to Brest")
    assert sources(club.json("advance")) == {180: "", 12: "computer"}
    assert [(each["only"], each["level"], each["take"]) for each in thoughts] == [
        (("axis/12", "axis/180"), "easy", "4"),
        (("axis/12",), "easy", "4"),
    ]
    assert [(order.number, order.to) for order in thoughts[1]["given"]] == [(180, ("6",))]


def test_an_order_that_comes_while_it_thinks_is_neither_held_up_nor_missed(club, monkeypatch):
    club("computer side", "axis")
    asked, suggest = [], computer.suggest

    def interrupted(seen, **more):
        if not asked:
            club.post("axis", "180 - Brave - C - Hold")
        asked.append(more["only"])
        return suggest(seen, **more)

    monkeypatch.setattr(computer, "suggest", interrupted)
    store.prepare("club", apart=False)
    with store.writing("club") as journal:
        store.advance(journal)
        assert [entry.kind for entry in journal.written] == ["advance", "secrets"]
    assert asked == [("axis/12", "axis/180"), ("axis/12",)]


@pytest.mark.slow
def test_a_preview_a_process_apart_and_advance_alone_give_the_same_orders(club):
    club("computer side", "axis")
    club("computer side", "allies")
    with store.reading("club") as journal:
        previewed, dummy = store.preview(journal, apart=True)
    with store.writing("club") as journal:
        assert store.advance(journal).orders == previewed.orders
    assert dummy
    assert len(previewed.orders) == 4


def test_its_seed_follows_its_own_secret_and_does_not_show_it(club):
    def seed():
        with store.reading("club") as journal:
            (task,) = tasks(journal)
            assert all(secret.hash != task.seed for secret in store.known_secrets(journal, None))
            return task.seed

    club("computer side", "axis")
    first = seed()
    club.edit("secret", "allies")
    assert seed() == first
    assert first not in club.edit("secret", "axis")
    assert seed() != first


def test_overrule_undo_and_rollback_keep_its_orders_and_its_replacements(new_club, thoughts):
    worn = edited(("size = 2000, region = 1", "size = 2000, men = 1000, materiel = 400, region = 1"))
    club = new_club("club", with_settings("replacements = { axis = 250 }", toml=worn))
    club("advance")
    club("computer side", "axis")
    club("computer aim", "axis", "hold")
    first = club.json("advance")
    again = club.json("overrule", "allies/54", "first", "--reason", "a test")
    assert club.json()["replacements"]["axis"] == 250
    club("undo")
    club("undo")
    assert club.json()["formations"]["axis/180"]["strength"] == 1400
    for turn in (again, club.json("advance")):
        assert (turn["orders"], turn["formations"]) == (first["orders"], first["formations"])
    assert "The computer allots replacement points: Axis 180 +250" in club("show", "--side", "axis")
    assert len(thoughts) == 1
    club.edit("rollback", "1")
    assert sources(club.json("advance")) == {}
    club("export", "--out", "all.zip")
    assert store.verify("all.zip").entries > 10


def test_it_leaves_the_players_their_share_of_the_replacements(new_club):
    worn = edited(
        ("size = 2000,", "size = 2000, men = 1000, materiel = 400,"),
        ("size = 1000,", "size = 1000, men = 200, materiel = 600,"),
    )
    club = new_club("club", with_settings("replacements = { axis = 400 }", toml=worn))
    club("advance")
    club("computer formation", "axis/12")
    club("computer aim", "axis", "hold")
    club("advance")
    now = club.json()
    assert [now["formations"][key]["strength"] for key in ("axis/12", "axis/180")] == [900, 1400]
    assert now["replacements"]["axis"] == 700


def test_the_enemy_learns_nothing_of_it(club):
    club("computer side", "axis")
    club("computer level", "axis", "easy")
    club("advance")
    club("export", "--side", "allies", "--out", "allies.zip")
    with zipfile.ZipFile("allies.zip") as archive:
        told = [archive.read("journal.jsonl").decode()]
    told += [club(command, "--side", "allies") for command in ("show", "status", "log", "history", "ledger")]
    assert [text for text in told if "computer" in text.lower()] == []
    assert list(club.json("show", "--side", "allies")["computer"]) == ["allies"]
    assert "(by the computer)" in club("show", "--side", "axis")
    club("export", "--side", "axis", "--out", "axis.zip")
    assert store.verify("axis.zip").side == "axis"


def test_a_change_after_the_lock_is_flagged_like_an_order(club):
    club("lock")
    club("computer side", "axis")
    assert "Axis has changed its orders since they were locked" in club("log", "--side", "allies")


def test_it_stands_in_for_an_absent_officer_until_he_or_she_is_back(new_club):
    club = new_club("club", with_settings("stand_in_turns = 1\nabsence_turns = 2"))
    for side in ("axis", "allies"):
        club("computer aim", side, "hold")
    assert sources(club.json("advance")) == {}
    assert sources(club.json("advance")) == {12: "computer", 180: "computer"}
    club.post("axis", "180 - Brave - C - Hold")
    assert sources(club.json("advance")) == {12: "computer", 180: ""}
    assert sources(last := club.json("advance")) == {12: "computer"}
    assert len(last["formations"]) == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("level", "axis", "harder"), "did you mean hard?"),
        (("aim", "axis", "take"), "needs that region"),
        (("aim", "axis", "take", "--region", "Berne"), "5 is neutral"),
        (("return-officer", "Graf"), "has not been handed"),
    ],
)
def test_bad_input_changes_nothing(club, arguments, cause):
    before = club("log")
    assert cause in club(f"computer {arguments[0]}", *arguments[1:], code=2)
    assert club("log") == before


def test_a_campaign_of_release_1_has_neither_until_its_umpire_turns_them_on(cli):
    name = store.restore(Path(__file__).parents[1] / "format-1" / "fixture.zip")
    with store.reading(name) as journal:
        assert not journal.position.settings.standing_orders
    assert "played without the computer" in cli("campaign", "computer", "side", name, "axis", code=2).output
    cli("campaign", "edit", "setting", name, "computer_officers", "true", "--reason", "few players")
    cli("campaign", "computer", "side", name, "axis")


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_suggestions_read_back_as_an_orders_file(cli, language):
    position = read_example("europe-1941")
    Path("europe.toml").write_text(position_to_toml(position), encoding="utf-8")
    options = "--side", "allies", "--level", "easy", "--seed", 3, "--lang", language
    text = cli("campaign", "suggest", "europe.toml", *options).stdout
    orders = parse_orders(text, "allies", position)
    meant = computer.suggest(view(position, "allies"), level="easy", seed=3)
    assert [order.said for order in orders] == [order.said for order in meant]
    assert not any(check_order(position, order) or order.doubt or order.source for order in orders)
    assert all(line.partition("  # ")[2] for line in text.splitlines())


def test_a_file_can_hand_a_formation_over_and_give_another_a_standing_order(cli):
    toml = edited(
        ('"Falke"', '"Falke", computer = true'), ('"Graf"', '"Graf", standing = { posture = "brave", attitude = "A" }')
    )
    Path("start.toml").write_text(toml, encoding="utf-8")
    turn = json.loads(cli("campaign", "resolve", "start.toml", "--json").stdout)
    assert sources(turn) == {12: "standing", 180: "computer"}
    text = cli("campaign", "suggest", "start.toml", "--side", "axis").stdout
    assert [order.number for order in parse_orders(text, "axis", parse_position(toml))] == [180]
    assert (
        "the choices are" in cli("campaign", "suggest", "start.toml", "--side", "axis", "--level", "x", code=2).output
    )
