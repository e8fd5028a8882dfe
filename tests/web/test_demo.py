"""In the demo, the computer plays whatever the visitor does not."""

from urllib.parse import urlsplit

import pytest

from etatmajor import store
from etatmajor.store.club import demo
from etatmajor.store.club.models import Seat
from etatmajor.store.club.schedule import scheduler
from etatmajor.web.demo import build
from tests.web.table import Visitor


@pytest.mark.slow
def test_one_visitor_moves_the_campaign_on(empty_site, monkeypatch):
    monkeypatch.setattr(demo, "TURNS", 1)
    link, visitor = urlsplit(build("en")["axis"]).path, Visitor()
    visitor.get(link)
    token = visitor.client.cookies["csrftoken"].value
    assert "The computer plays the enemy" in visitor.read(link)  # a link can be opened again
    assert visitor.client.cookies["csrftoken"].value == token  # and the forms of other tabs stay good
    assert "the turn is being resolved" in visitor.send("", ready="yes")
    assert b'http-equiv="refresh"' in visitor.get("").content  # or the visitor would wait on the old page
    scheduler.run_due()
    assert b'http-equiv="refresh"' not in visitor.get("").content
    officer = Seat.objects.get(side="axis").officer
    with store.reading(demo.NAME) as journal:
        turn = store.outcome_at(journal, journal.entries("advance")[1].turn)
    assert {order.side for order in turn.orders if order.source == "computer"} == {"axis", "allies"}
    assert {turn.before.formations[key].officer for key in turn.absent} == {officer}
