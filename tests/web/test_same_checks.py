"""What one of the site, the API, the commands and the library refuses, the others refuse too."""

from pathlib import Path

import pytest
from django.test import Client

from etatmajor import InputError, store
from etatmajor.campaign.editing.map import set_owner
from etatmajor.formats.campaign import parse_position
from tests.campaign.front import edited
from tests.store.test_powers import START
from tests.web.table import Table
from tests.web.test_hosting import bearer
from tests.web.test_orders import posted

# Of these numbers, the allies have only 53.
AXIS_TOPIC = "".join(f"{number} - Héroïque - A - Non\n" for number in (180, 12, 13, 53))


def call(name, path, **body):
    return Client().post(f"/api/campaigns/1/{path}", body, "application/json", headers=bearer(name))


def test_the_end_of_a_voyage_cannot_become_neutral(empty_site, cli):
    with pytest.raises(InputError, match="bound for it"):
        set_owner(parse_position(START), "7", "neutral")
    assert "bound for it" in Table(START).umpire.send("desk/powers/owner/", 400, region=7, owner="neutral", reason="-")
    assert "bound for it" in cli("campaign", "edit", "owner", "club", "7", "neutral", "--reason", "-", code=2).output


def test_supply_is_not_turned_on_without_a_depot(table, cli):
    assert "no depot" in table.umpire.send("desk/options/", 400, supply="rail", reason="-")
    assert "no depot" in table.umpire.send("desk/options/", 400, supply="range", reason="-")
    assert "no depot" in cli("campaign", "edit", "setting", "club", "supply", "rail", "--reason", "-", code=2).output
    assert table.position.supply is None


def test_a_campaign_that_has_supply_and_no_depot_still_plays(empty_site):
    table = Table(edited(("sides =", 'supply = "rail"\nsides =')))
    with store.writing("club") as journal:
        store.use_power(journal, "setting", "-", name="air_range", value="2")
        store.advance(journal)
    assert (table.position.supply, str(table.position.date)) == ("rail", "1941-11-15")
    table.umpire.send("desk/options/", supply="off", reason="-")
    assert table.position.supply is None


@pytest.mark.slow
def test_the_other_sides_topic_is_refused_whole(table, cli):
    Path("axis.txt").write_text(AXIS_TOPIC, encoding="utf-8")
    replies = [
        cli("campaign", "post", "club", "--side", "allies", "axis.txt", code=2).output,
        table.umpire.send("desk/paste/", 400, side="allies", text=AXIS_TOPIC),
        table.stavka.send("map/paste/", 400, text=AXIS_TOPIC),
        table.stavka.send("map/text/", 400, text=AXIS_TOPIC),
        call("stavka", "orders", text=AXIS_TOPIC).json()["errors"][0],
    ]
    assert ["the other side's file" in reply for reply in replies] == [True] * 5
    assert posted("allies") == {}


@pytest.mark.slow
def test_a_reported_result_is_answered_before_another_is_reported(table):
    table.fight()
    table.falke.send("battles/2-1/report/", winner="axis", lost0=10, lost1=20)
    assert "Confirm the result" in table.orlov.read("battles/2-1/report/")
    assert "confirm it or dispute it" in call("orlov", "battles/2-1/result", winner="allies").json()["errors"][0]
    call("orlov", "battles/2-1/dispute", reason="we won")
    assert call("stavka", "battles/2-1/result", winner="allies").json() == {"status": "reported"}


@pytest.mark.slow
def test_an_umpire_is_warned_of_an_order_that_does_not_stand(table, cli, clock):
    clock(5)
    table.falke.send("map/text/", text="180 - Héroïque - A - 2")
    earlier = "Auteur;Date;Ordre\nFalke;2026-03-01 10:00;180 - Prudente - C - Non\n"
    assert "a later order stands" in table.umpire.send("desk/orders/", side="axis", text=earlier, reason="-")
    assert "a later order stands" in cli("campaign", "order", "club", "--side", "axis", earlier, "--reason", "-").output
