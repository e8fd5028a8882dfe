"""The Logistics tab of a board, without its script."""

import pytest

from tests.web.logistics import Panel
from tests.web.test_supply import ann  # noqa: F401 (a fixture)

# ruff: noqa: F811


def test_a_dump_changed_by_hand_is_entered_in_the_turn_that_it_was_changed(ann):
    hex, tokens = next(iter(ann.position.sides["allies"].dumps.items()))
    state = ann.act("next turn", tab="logistics", view="ledger")
    assert state["undo_text"] == "Undo: end of turn 1"
    ann.send(f"{ann.url}hex/?side=allies&hex={hex}", tokens=tokens + 5)
    [entry] = ann.position.sides["allies"].ledger
    assert (entry.turn, entry.purpose, entry.dump, entry.tokens) == (2, "edit", hex, 5)
    assert "+1 SP 1T" in ann.get(f"{ann.url}state/?side=allies&tab=logistics&view=ledger").json()["panel"]


@pytest.mark.slow
def test_a_bill_is_paid_once_and_only_on_the_board_that_was_shown(ann):
    view = Panel(ann, "bill")
    assert "it costs 2T" in view.tap("BM 1")
    ann.act("move", unit="Collet", to="33.27")
    assert "Another change came first" in view.act("pay")
    assert "The bill is paid" in view.act("pay")
    assert view.again() == []
    assert "The bill is paid" in view.text
    assert ann.position.sides["allies"].dumps["28.20"] == 6
    assert "it costs 2T" in view.act("undo")
    assert "The bill is paid" in view.act("redo")
    assert "it costs 1T" in view.tap("13 DBLE")


@pytest.mark.slow
def test_a_bad_choice_is_explained_and_leaves_the_plan_as_it_was(ann):
    view = Panel(ann, "bill")
    view.ask(start="attack")
    assert "it costs 3T" in view.ask(name="1 dlfl")
    plan = view.state["kept"]["plan"]
    assert "1 Fd cannot attack" in view.tap("1 Fd")
    assert "RAML is an enemy" in view.ask(name="RAML")
    assert "No unit of this side" in view.tap("RAML", "vichy")
    assert view.state["kept"]["plan"] == plan
    ann.act("remove", unit="BM 2")
    assert "no unit named BM 2" in view.ask()
    assert "it costs 2T" in view.ask(edit_plan="remove BM 2")
    assert "cannot be read" in view.ask(plan="AAAA")


@pytest.mark.slow
def test_a_breakout_shows_its_odds_takes_the_players_dice_and_returns_the_unit(ann):
    view = Panel(ann, "breakout")
    assert "Royals · It escapes on 4 or more, a chance of 50%" in view.ask(toggle="Royals")
    assert "type this die too" in view.act("break out", **{"die 1 Royals": "4"})
    assert "it returns in turn 2" in view.act("break out", **{"die 1 Royals": "04", "die 2 Royals": "1"})
    ann.act("next turn")
    view.ask()
    view.act("bring back", returning="Royals", to="Haifa")
    assert ann.position.unit("allies", "Royals").hex == "13.22"


def test_any_unit_shows_the_dumps_in_its_reach(ann):
    for owner, unit, told in (("allies", "BM 1", "2 SP, thrown by Gentforce"), ("vichy", "RAML", "2 SP 2T, drawn")):
        assert told in ann.get(f"{ann.url}state/?side=allies&owner={owner}&unit={unit}").json()["panel"]
