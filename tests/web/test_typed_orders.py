"""The boxes for typed orders: the player's, the umpire's and What if's."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from etatmajor import store
from etatmajor.campaign import Result, view
from etatmajor.core import GivenDice
from etatmajor.formats.campaign import parse_position
from tests.campaign.front import edited
from tests.web.table import Table
from tests.web.test_orders import posted
from tests.web.test_same_checks import call

BOXES = [("chief", "map/text/", {}), ("umpire", "desk/orders/", {"side": "axis", "reason": "by telephone"})]
each_box = pytest.mark.parametrize(("who", "path", "more"), BOXES)


def boxes(response):
    return [each.text().strip() for each in LexborHTMLParser(response.content).css("main textarea[name]")]


def times():
    with store.reading("club") as journal:
        return {order.number: order.posted for order in store.status(journal, "axis").orders}


def entries():
    with store.reading("club") as journal:
        return journal.last.number


def test_every_box_starts_empty_with_the_standing_orders_beside_it(table):
    table.falke.send("map/text/", text="180 heroic A 2")
    for who, path in ((table.falke, "map/text/"), (table.falke, "map/what-if/"), (table.umpire, "desk/orders/")):
        page = who.get(path)
        assert set(boxes(page)) == {""}
        assert "Heroic – A – 2" in LexborHTMLParser(page.content).css_first(".standing").text()
    assert list(posted()) == [180]


@each_box
def test_each_line_is_answered_and_only_the_bad_ones_stay(table, who, path, more):
    table.graf.send("map/text/", text="12 brave A 1")
    first, visitor = times()[12], getattr(table, who)
    text = "Hello all\n180 cautious A 6\n12 - Courageuse - A - 1\n180 heroic A 2\n7 heroic A 2"
    page = visitor.send(path, 400, text=text, **more)
    for said in (
        "Line 1, “Hello all”: this is not an order",
        "Line 2, “180 cautious A 6”: a later order for this formation counts instead",
        "Unchanged, as it was already given: 12 – Brave – A – 1",
        "Order received: 180 – Heroic – A – 2",
        "Line 5, “7 heroic A 2”: refused: your side has no formation 7",
    ):
        assert said in page
    assert (boxes(visitor.last), times()[12], posted()[180][0]) == (["7 heroic A 2"], first, "heroic")
    assert "Order received: 180 – Brave" in visitor.form_of(visitor.last)(text="180 brave A 2")


@each_box
def test_an_order_given_meanwhile_stops_no_other_line_and_is_replaced_only_on_request(table, who, path, more):
    visitor = getattr(table, who)
    send = visitor.open_form(path)
    table.graf.send("map/text/", text="12 brave A 1")
    page = send(400, text="180 heroic A 2\n12 discreet A hold", **more)
    assert "graf has just given another order: 12 – Brave – A – 1" in page
    assert (boxes(visitor.last), posted()[180][0]) == (["12 discreet A hold"], "heroic")
    visitor.form_of(visitor.last)(400)
    assert posted()[12][0] == "brave"
    visitor.form_of(visitor.last)(replace="on")
    assert posted()[12][0] == "discreet"


def test_a_mended_line_does_not_replace_an_order_that_was_not_shown(table):
    send = table.falke.open_form("map/text/")
    table.chief.send("map/text/", text="180 brave A 6")
    send(400, text="180 heroc A 2")
    assert "chief has just given another order" in table.falke.form_of(table.falke.last)(400, text="180 heroic A 2")


@pytest.mark.slow
def test_a_post_with_an_old_date_is_a_conflict_too(table, clock):
    table.graf.send("map/text/", text="12 brave A 1")
    send = table.falke.open_form("map/text/")
    table.umpire.send("desk/paste/", side="axis", text="Auteur;Date;Ordre\nFalke;2026-03-01 10:00;180 brave A 6\n")
    table.umpire.form_of(table.umpire.last)()
    assert "umpire has just given another order" in send(400, text="180 heroic A 2")


def test_an_order_that_is_repeated_in_any_way_succeeds_and_writes_nothing(table, clock):
    tabs = [table.falke.open_form("map/?pick=180") for _ in range(3)]
    holds = [table.graf.open_form("map/hold/") for _ in range(2)]
    tabs[0](move="land\t2")
    holds[0]()
    before = times(), entries()
    clock(1)
    assert "Unchanged" in tabs[1](move="land\t2")
    holds[1]()
    assert call("falke", "orders", text="180 regular C 2").json()["accepted"][0]["number"] == 180
    assert (times(), entries()) == before
    table.umpire.send("desk/lock/")
    assert "Unchanged" in tabs[2](move="land\t2")


def test_what_if_lays_the_typed_orders_over_the_standing_ones(table):
    table.chief.send("map/text/", text="180 heroic A 2\n12 brave A 1")
    assert "Battle 2-1" in table.falke.send("map/what-if/")
    dated = "Auteur;Date;Ordre\nx;2026-02-01 10:00;{}\n".format
    assert "Battle 2-1" not in table.falke.send("map/what-if/", own=dated("180 heroic A hold"))
    page = table.falke.send("map/what-if/", enemy=dated("53 discreet A hold"), own="12 brave A 4")
    assert ("Allies 53 withdraws" in page, "Axis: Line 1, “12 brave A 4”: refused" in page) == (True, True)


@pytest.mark.slow
def test_a_forecast_knows_who_is_caught_in_a_pursuit(empty_site):
    table = Table(edited(('180 = { type = "infantry"', '180 = { type = "armoured"')))
    table.fight()
    with store.writing("club") as journal:
        store.enter_result(journal, Result("2-1", "axis", pursue=("axis/180",)), dice=GivenDice([6]))
    for visitor, guess in ((table.orlov, "180 discreet A 2"), (table.falke, "53 discreet A 4")):
        page = visitor.send("map/what-if/", enemy=guess)
        assert "is caught up in a pursuit, and takes no orders" in page
    warnings = table.stavka.send("map/text/", text="54 discreet A 3")  # a pursuer has no points left to pin it with
    assert ("Allies 54" in warnings, "pins it" in warnings) == (True, False)
    assert "Allies 54 withdraws" in table.umpire.read("desk/preview/")


def test_a_side_is_not_told_of_a_caught_enemy_that_it_has_not_met():
    position = parse_position(edited(('"Orlov"', '"Orlov", caught = true')))
    assert view(position, "axis").caught_enemies == frozenset()
