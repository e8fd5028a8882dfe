"""Running the supply phase on a board: its dice, its losses, and what is shown and kept afterwards."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from etatmajor.formats.supply import parse_position
from etatmajor.store.documents import storage
from etatmajor.store.documents.boards import Board
from tests.web.test_supply import ann  # noqa: F401 (a fixture)

# ruff: noqa: F811
SMALL = """
[map]
first = "01.01"
last = "20.09"
low_columns = "even"
terrain = "open"
[costs]
open = { leg = 1, track = 1, truck = 1 }
[sides.allies]
sources = ["01.01"]
dumps = { "11.01" = 1 }
[sides.allies.units]
Depot = { hex = "02.01", hq = { range = 4, mobility = "truck" } }
Near = { hex = "03.01" }
Eater = { hex = "11.01" }
Big = { hex = "20.09", steps = 3, rating = 5 }
Small = { hex = "20.09" }
Lone = { hex = "19.08", rating = 5 }
[sides.axis.units]
Raid = { hex = "01.09" }
"""
DICE = {"die 1 19.08": "1", "die 2 19.08": "2", "die 1 20.09": "5", "die 2 20.09": "6"}  # Big and Small owe two steps


@pytest.fixture
def desk(ann):
    """Ann, with the small board."""
    ann.work = storage.create(ann.work.person, "Small", Board.new(parse_position(SMALL)))
    ann.url = f"/supply/{ann.work.token}/"
    return ann


def colours(state):
    return {name: status for side, name, _, status, _ in state["pieces"]["units"] if side == "allies"}


def test_each_die_goes_to_the_stack_that_its_box_names(desk):
    panel = LexborHTMLParser(desk.get(f"{desk.url}state/?tab=phase").json()["panel"])
    assert [box.attributes["name"] for box in panel.css("#dice input")] == list(DICE)
    state = desk.act("phase", tab="phase", **DICE)
    assert "19.08: rolled 3 + 0; steps lost: 0." in state["panel"]
    assert desk.position.sides["allies"].losses == {"20.09": 2}


@pytest.mark.parametrize(
    ("dice", "causes"),
    [
        ({"dice": "11 12"}, ["11 looks like a total"]),
        ({"dice": "1 2 5 6 3"}, ["Too many dice: 5 given"]),
        (DICE | {"die 1 19.08": "11", "die 2 20.09": ""}, ["19.08, die 1: expected", "20.09, die 2: type this die"]),
    ],
)
def test_totals_and_spare_or_missing_dice_are_refused(desk, dice, causes):
    state = desk.act("phase", **dice)
    assert [said[: len(cause)] for said, cause in zip(state["errors"], causes, strict=True)] == causes
    assert not state["undo"]


def test_dice_typed_for_other_stacks_are_refused(desk):
    desk.act("move", unit="Lone", to="19.09")
    assert "came first" in desk.act("phase", version="1", **DICE)["errors"][0]


def test_a_phase_a_fix_and_a_loss_sent_twice_act_once_and_succeed_twice(desk):
    for action, fields in [
        ("phase", {"version": "1", **DICE}),
        ("lose", {"loser": "Big", "steps": "3"}),
        ("lose", {"loser": "Small", "steps": "1"}),
        ("fix", {"version": "4", "unit": "Eater", "fix": "0"}),
        ("remove", {"unit": "Near", "shown": "5"}),
    ]:
        first, second = (desk.act(action, request_id=f"{action}{fields.get('loser')}{n}", **fields) for n in (1, 2))
        assert (first["errors"], second["errors"], second["version"]) == ([], [], first["version"]), action
    assert second["version"] == 6
    assert desk.position.unit("allies", "Big").steps == 2


def test_the_board_and_its_files_show_the_phase_that_was_run(desk):
    ran = desk.act("phase", **DICE)
    assert (colours(ran)["Eater"], ran["pieces"]["dumps"]) == ("eats", {"11.01": 0})
    assert ran["pieces"]["marked"] == {"allies": ["Big", "Small", "Lone"], "axis": []}
    desk.act("lose", loser="Small")
    desk.act("lose", loser="Big")
    storage._cached.cache_clear()
    assert colours(desk.get(f"{desk.url}state/").json())["Eater"] == "eats"
    assert colours(desk.get(f"{desk.url}state/?phase=next").json())["Eater"] == "out"
    report = desk.get(f"{desk.url}files/supply.md").content.decode()
    assert "| 20.09 | Big, Small | 5 | 4 | 11 | 2 |" in " ".join(report.split())
    assert "| 11.01 | 1 token | 0 tokens |" in " ".join(report.split())
    assert "eats off the map" in desk.get(f"{desk.url}files/board.svg").content.decode()

    assert colours(desk.act("move", unit="Near", to="04.01"))["Eater"] == "out"
    assert "Not rolled yet" in desk.get(f"{desk.url}files/supply.md").content.decode()
    assert "Marked out of supply" in desk.get(f"{desk.url}files/board.svg").content.decode()
    assert colours(desk.act("undo"))["Eater"] == "eats"


def test_past_phases_stay_readable_after_the_map_has_changed(desk):
    assert "No phase has been run" in desk.read(f"{desk.url}phases/")
    desk.act("phase", **DICE)
    first = desk.get(f"{desk.url}files/supply.md").content
    desk.act("cancel loss", at="20.09")
    desk.send(f"{desk.url}hex/?side=allies&hex=11.01", place="Oasis")
    desk.act("phase", side="axis", dice="1 1")
    storage._cached.cache_clear()
    assert desk.get(f"{desk.url}files/supply.md?phase=1").content == first
    assert "Big, Small 5 4 11 2" in desk.read(f"{desk.url}phases/?phase=1")
    assert "Phase 2: Axis Phase 1: Allies" in desk.read(f"{desk.url}phases/")
    for wrong in ("0", "3", "x", "next"):
        desk.get(f"{desk.url}phases/?phase={wrong}", 404)


@pytest.mark.slow
def test_units_that_owe_steps_stay_until_the_loss_is_taken_or_cancelled(desk):
    desk.act("phase", **DICE)
    before, owed = desk.position, "teps are still owed at 20.09"
    for action, fields in [
        ("move", {"unit": "Big", "to": "18.01"}),
        ("move", {"unit": "Lone", "to": "20.09"}),
        ("remove", {"unit": "Small"}),
        ("phase", {}),
    ]:
        assert owed in desk.act(action, **fields)["errors"][0]
    for fields in ({"hex": "18.01"}, {"out_of_supply": ""}, {"side": "axis"}):
        desk.send(f"{desk.url}unit/?side=allies&unit=Big", 400, **fields)
    assert owed in desk.send(f"{desk.url}import/units/", 400, text="Unit;Hex\nBig;18.01")
    assert desk.position == before
    desk.send(f"{desk.url}unit/?side=allies&unit=Big", name="Bigger")
    assert desk.act("lose", loser="Bigger")["errors"] == []
    assert desk.act("cancel loss", at="20.09")["undo_text"] == "Undo: cancelling of the loss at 20.09"
    assert desk.act("move", unit="Bigger", to="18.01")["errors"] == []


def test_the_stacks_that_owe_keep_their_order(desk):
    desk.send(f"{desk.url}unit/?side=allies&unit=Lone", steps="2")
    desk.act("phase", dice="6 6 6 6")
    panel = LexborHTMLParser(desk.act("lose", loser="Lone")["panel"])
    assert [each.text() for each in panel.css("[name=loser]")] == ["Lone (1)", "Big (3)", "Small (1)"]


def test_a_loss_that_a_file_leaves_without_units_can_be_cancelled(desk):
    storage.change(Board, desk.work, lambda _: Board.new(desk.position.with_side("allies", losses={"05.05": 1})))
    assert "No unit is left there" in desk.get(f"{desk.url}state/").json()["panel"]
    assert "supply lose" not in desk.get(f"{desk.url}files/supply.md").content.decode()
    desk.act("cancel loss", at="05.05")
    assert desk.act("phase")["errors"] == []
