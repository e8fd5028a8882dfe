import datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from etatmajor import store
from etatmajor.formats.campaign import read_example
from etatmajor.formats.examples import example_folder
from etatmajor.store.club import accounts, seats
from etatmajor.store.club.schedule import deadlines
from tests.web.table import Visitor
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


def paste(visitor, path, **values):
    """What is shown first, and what is said once it is applied."""
    return visitor.send(path, **values), visitor.form_of(visitor.last)()


@pytest.mark.slow
@pytest.mark.parametrize(("who", "path"), [("umpire", "desk/paste/"), ("chief", "map/paste/")])
def test_refused_lines_reach_the_sides_report_once(table, clock, who, path):
    clock(5)
    for _ in range(2):
        paste(getattr(table, who), path, side="axis", text=SHEET)
    table.umpire.send("desk/publish/")
    assert table.falke.read("reports/").count("“12 - Héroïque - A - 99”") == 1
    assert "A - 99" not in table.orlov.read("reports/")


@pytest.mark.slow
@pytest.mark.parametrize(("who", "path"), [("umpire", "desk/paste/"), ("falke", "map/paste/")])
def test_a_doubt_is_in_the_preview_the_receipt_and_only_its_sides_report(table, who, path):
    doubt = "taken for 180, passing over “180 brave A 6”: it repeats an order that had been replaced"
    shown, said = paste(getattr(table, who), path, side="axis", text="180 heroic A 2\n180 brave A 6\n180 heroic A 2")
    assert "180 – Brave – A – 6 (a later order for this formation counts instead)" in shown
    assert shown.count("counts instead") == 2
    assert (shown.count(doubt), said.count(doubt)) == (1, 1)
    table.umpire.send("desk/publish/")
    assert table.falke.read("reports/").count(doubt) == 1
    assert "passing over" not in table.orlov.read("reports/")


@pytest.mark.slow
def test_a_paste_lists_the_orders_that_it_replaces_and_keeps_the_time_of_the_others(table, clock):
    table.chief.send("map/text/", text="180 brave A 6\n12 brave A 1")
    clock(1)
    shown, said = paste(table.umpire, "desk/paste/", side="axis", text="180 heroic A 2\n12 brave A 1")
    assert "that this replaces 180 – Brave – A – 6 Orders understood" in shown
    assert "Unchanged, as it was already given: 12" in said
    assert list(posted()) == [12, 180]


@pytest.mark.slow
def test_europes_axis_topic_is_refused_as_the_allies(empty_site):
    store.create("club", read_example("europe-1941"))
    with store.writing("club") as journal:
        seats.take_charge(journal, accounts.create_person("umpire", "a long password"))
    topic = (example_folder("campaign", "europe-1941") / "axis.txt").read_text(encoding="utf-8")
    assert "the other side's file" in Visitor("umpire").send("desk/paste/", 400, side="allies", text=topic)


# The deadline is at noon on the 3rd, with ten minutes of grace.
AROUND_THE_DEADLINE = (
    "Auteur;Date;Ordre\nFalke;2026-03-03 12:09;180 brave A 6\nGraf;2026-03-03 12:11;12 brave A 1\n"
    "Falke;2026-03-03 13:00;180 heroic A 2\n"
)


@pytest.fixture
def closed(table, clock):
    with store.writing("club") as journal:
        noon = datetime.datetime(2026, 3, 3, 12, tzinfo=datetime.UTC)
        deadlines.configure(journal, noon, automatic=False, grace_minutes=10)
    clock(2)
    return table


@pytest.mark.slow
@pytest.mark.parametrize("locked", [True, False])
def test_after_the_deadline_the_umpire_applies_the_posts_from_before_it(closed, locked):
    if locked:
        closed.tick()
    shown, _ = paste(closed.umpire, "desk/paste/", side="axis", text=AROUND_THE_DEADLINE)
    assert shown.count("it is dated after the deadline") == 2
    assert posted() == {180: ("brave", "land", ("6",))}
    assert "applies, for Axis, posts that are dated before" in closed.orlov.read("")
    assert "came too late" in closed.graf.send("map/text/", 400, text="12 brave A 1")
    assert "it has no date" in closed.umpire.send("desk/paste/", side="axis", text="12 brave A 1")


@pytest.mark.slow
def test_after_a_reopening_later_posts_are_taken_and_flagged(closed):
    closed.tick()
    closed.umpire.send("desk/reopen/", reason="x")
    for page in paste(closed.umpire, "desk/paste/", side="axis", text=AROUND_THE_DEADLINE):
        assert page.count("it is dated after the deadline") == 2
    assert (posted()[180][0], posted()[12][0]) == ("heroic", "brave")


@pytest.mark.slow
def test_posts_within_an_extended_deadline_are_not_flagged(closed):
    closed.tick()
    closed.umpire.send("desk/extend/", hours=24, reason="x")
    assert "dated after" not in closed.umpire.send("desk/paste/", side="axis", text=AROUND_THE_DEADLINE)
