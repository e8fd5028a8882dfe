"""Roll back and Undo."""

import pytest

from etatmajor import store
from etatmajor.store.club import invitations
from tests.web.test_orders import posted

pytestmark = pytest.mark.slow

VOID = "Axis 12 – Brave – A – 2 no longer counts: 2 does not border 6"


def officers():
    with store.reading("club") as journal:
        return set(journal.state.books.officers)


def test_a_rollback_lists_what_it_drops_and_keeps_orders_and_invited_officers(table):
    table.chief.send("people/invite/officers/", name="Huber")
    with store.writing("club") as journal:
        store.use_power(journal, "officer-add", "a mistake", side="axis", name="Nobody")
    table.umpire.send("desk/powers/move/", formation="axis/12", region="1", reason="x")
    table.graf.send("map/text/", text="12 brave A 2")
    table.umpire.send("desk/orders/", side="axis", text="180 brave A 6", reason="x")
    table.umpire.send("desk/publish/")
    page = table.umpire.send("desk/rollback/", entry="1", reason="x", show="")
    dropped, _, kept = page.partition("What is dropped")[2].partition("What is kept")
    for said in ("Nobody joins", "is moved to 1 Minsk", "The turn is resolved", VOID):
        assert said in dropped
    assert ("Huber" in dropped, "umpire enters" in dropped, "invited since: Huber" in kept) == (False, False, True)
    assert str(table.position.date) == "1941-11-15"

    table.umpire.form_of(table.umpire.last)()
    assert posted() == {180: ("brave", "land", ("6",))}
    assert officers() & {"axis/Huber", "axis/Nobody"} == {"axis/Huber"}
    for visitor, path in ((table.graf, ""), (table.graf, "map/"), (table.chief, "staff/"), (table.umpire, "desk/")):
        page = visitor.read(path)
        assert (VOID in page, "No order" in page) == (True, False)
    with store.reading("club") as journal:
        assert [each.undone for each in store.log(journal) if each.kind in ("officer-add", "order")] == [0, 1, 0]

    table.umpire.send("desk/publish/")
    table.umpire.send("desk/rollback/", entry="1", reason="again")
    assert (list(posted()), "axis/Huber" in officers()) == ([180], True)


def test_an_officer_who_has_a_player_is_kept_however_he_was_added(table):
    table.umpire.send("desk/powers/officer-add/", side="axis", name="Huber", reason="x")
    with store.writing("club") as journal:
        invitations.invite(journal, "officer", "axis", "Huber")
    table.umpire.send("desk/rollback/", entry="1", reason="x")
    assert "axis/Huber" in officers()


def test_the_umpires_orders_for_a_later_turn_wait_for_it_and_a_struck_post_stays_out(table):
    table.falke.send("map/text/", text="180 brave A 6")
    table.umpire.send("desk/withdraw/", reason="x")
    table.umpire.send("desk/publish/")
    table.umpire.send("desk/orders/", side="axis", text="12 brave A 1", reason="x")
    table.umpire.send("desk/orders/", side="axis", text="180 brave A 2", reason="x")
    table.umpire.send("desk/undo/")
    table.umpire.send("desk/rollback/", entry="1", reason="x")
    assert posted() == {}
    table.umpire.send("desk/publish/")
    assert posted() == {12: ("brave", "land", ("1",))}


def test_a_rollback_acts_once_and_only_on_the_list_that_was_shown(table):
    table.umpire.send("desk/publish/")
    table.umpire.send("desk/rollback/", entry="1", reason="x", show="")
    stale = table.umpire.form_of(table.umpire.last)
    table.umpire.send("desk/powers/move/", formation="axis/12", region="1", reason="x")
    assert "is moved to 1 Minsk" in stale(400)
    send = table.umpire.form_of(table.umpire.last)
    send()
    send(form_id="")
    with store.reading("club") as journal:
        assert len(journal.entries("rollback")) == 1


def test_the_dice_are_said_to_be_the_same_only_if_they_are(table, cli):
    table.umpire.send("desk/publish/")
    assert "with the same dice" in table.umpire.send("desk/rollback/", entry="1", reason="x")
    table.umpire.send("desk/powers/end/")
    assert "What is dropped" in cli("campaign", "rollback", "club", "1", "--reason", "x").output
    for said in (cli("campaign", "status", "club").output, table.falke.read("map/")):
        assert ("with new dice" in said, "with the same dice" in said) == (True, False)


def test_undo_names_its_change_and_refuses_once_another_is_the_last(table):
    table.umpire.send("desk/publish/")
    assert "1 – 14 November 1941 · The turn is resolved. (umpire," in table.umpire.read("desk/undo/")
    stale = table.umpire.open_form("desk/undo/")
    table.chief.send("staff/powers/officer-excuse/", officer="axis/Graf", reason="away")
    page = stale(400)
    assert ("nothing is undone" in page, "The absence of Graf is excused" in page) == (True, True)
    table.umpire.form_of(table.umpire.last)()
    assert str(table.position.date) == "1941-11-15"


def test_the_order_of_an_officer_who_has_left_is_shown_with_its_cause(table):
    table.graf.send("map/text/", text="12 brave A 1")
    table.umpire.send("desk/powers/officer-remove/", officer="axis/Graf", reason="x")
    assert "12 – Brave – A – 1 no longer counts: Graf has left" in table.chief.read("map/")
    assert "no longer counts" not in table.stavka.read("map/")
    assert "no longer counts" not in table.chief.send("map/text/", text="12 brave A 1")
