"""A club with fewer players than formations: no one is dissolved unwarned, and one form orders all the rest."""

import pytest

from etatmajor import store
from tests.campaign.front import edited
from tests.web.table import Table

THIS_TURN = "will be dissolved this turn"


def standing():
    with store.reading("club") as journal:
        return {order.key: (order.posture, order.to) for order in store.status(journal).orders}


@pytest.fixture
def idle(empty_site):
    """No one plays Petrov."""
    return Table(edited(('"Petrov"', '"Petrov", idle = 5'), ('"Orlov"', '"Orlov", idle = 4')))


@pytest.mark.slow
def test_those_who_can_prevent_a_dissolution_are_warned_and_the_enemy_is_not(idle):
    for visitor, path in (
        (idle.umpire, "desk/"),
        (idle.umpire, "desk/publish/"),
        (idle.stavka, ""),
        (idle.stavka, "staff/"),
    ):
        page = visitor.read(path)
        assert f"1 formation {THIS_TURN}" in page
        assert "1 formation will be dissolved next turn" in page
    assert "54 4 Vyazma infantry 3000 · Petrov · about to be dissolved" in idle.stavka.read("map/")
    assert "dissolved next turn" in idle.orlov.read("")
    assert THIS_TURN not in idle.orlov.read("")
    assert "dissolved" not in idle.chief.read("")
    idle.stavka.send("staff/powers/officer-excuse/", officer="allies/Petrov", reason="away")
    assert THIS_TURN not in idle.umpire.read("desk/")


@pytest.mark.slow
def test_the_staff_orders_the_unplayed_to_hold_and_they_live(idle):
    idle.stavka.send("map/hold/", posture="brave")
    assert standing() == {"allies/54": ("brave", ())}
    assert "is without an order" in idle.stavka.send("map/hold/", whose="unplayed")
    idle.umpire.send("desk/publish/")
    assert idle.position.formations["allies/54"].idle == 0


@pytest.mark.slow
def test_holding_never_replaces_an_order_given_meanwhile(table):
    hold = table.chief.open_form("map/hold/")
    table.falke.send("map/text/", text="180 heroic A 2")
    hold(whose="all")
    assert standing() == {"axis/180": ("heroic", ("2",)), "axis/12": ("regular", ())}


@pytest.mark.slow
def test_an_officer_holds_only_his_own_and_the_umpire_all_even_after_the_lock(table):
    table.falke.send("map/hold/", whose="all")
    assert list(standing()) == ["axis/180"]
    late = table.graf.open_form("map/hold/")
    table.umpire.send("desk/lock/")
    assert "came too late" in late(400)
    table.umpire.send("desk/hold/", whose="all", reason="as the staffs asked")
    assert len(standing()) == 4
    stale = table.umpire.open_form("desk/hold/")
    table.umpire.send("desk/publish/")
    assert "has changed since" in stale(400)
