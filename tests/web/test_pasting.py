import datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from etatmajor import store
from tests.web.test_orders import posted

SHEET = (
    "Auteur;Date;Ordre\nGraf;2026-03-01 10:00;180 - Héroïque - A - 2\nFalke;2026-02-28 09:00;180 - Prudente - C - Non\n"
)
SHEET += "Graf;2026-03-01 10:05;12 - Héroïque - A - 99\n"


@pytest.mark.slow
def test_the_umpire_sees_what_is_understood_then_takes_it_with_its_times(table, clock):
    clock(5)
    shown = table.umpire.send("desk/paste/", side="axis", file=SimpleUploadedFile("orders.csv", SHEET.encode("cp1252")))
    assert "it was posted by Graf, but the officer of 180 is Falke" in shown
    assert "Refused orders" in shown
    assert posted() == {}
    assert "Orders taken: 2." in table.umpire.form_of(table.umpire.last)()
    with store.reading("club") as journal:
        (order,) = store.status(journal, "axis").orders
    assert (order.posture, order.time) == ("heroic", datetime.datetime(2026, 3, 1, 10, tzinfo=datetime.UTC))


@pytest.mark.slow
def test_a_players_latest_order_stands_and_counts_from_now(table, clock):
    clock(5)
    table.falke.send("map/paste/", text=SHEET)
    table.falke.form_of(table.falke.last)()
    with store.reading("club") as journal:
        (order,) = store.status(journal, "axis").orders
    assert order.posture == "heroic"
    assert order.time > datetime.datetime(2026, 3, 2, tzinfo=datetime.UTC)


@pytest.mark.slow
def test_another_officers_formation_is_not_offered(table):
    shown = table.graf.send("map/paste/", text="180 - Héroïque - A - 2")
    assert "180 is not one of your formations" in shown
    assert "Apply it" not in shown


@pytest.mark.slow
def test_a_lock_between_the_preview_and_the_click_keeps_the_text(table):
    table.falke.send("map/paste/", text="180 - Héroïque - A - 2")
    apply = table.falke.form_of(table.falke.last)
    table.umpire.send("desk/lock/")
    said = apply(400)
    assert "came too late" in said
    assert "180 - Héroïque - A - 2" in said
    assert "open it again" in apply(400, understood="altered")
    assert posted() == {}
