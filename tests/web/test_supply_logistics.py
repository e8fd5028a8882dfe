"""The Logistics tab of a board, without its script."""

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
