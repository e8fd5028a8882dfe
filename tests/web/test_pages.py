"""The front page, To do, the staff page, the desk and the records."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from etatmajor import store
from etatmajor.formats.campaign import parse_position
from etatmajor.store.club import accounts, joining, seats
from tests.campaign.front import TOML
from tests.web.table import Table

pytestmark = pytest.mark.slow


def step(visitor, path=""):
    """The front page must say the same as To do."""
    (title,) = visitor.texts(path, ".lead h2")
    assert path or visitor.texts("/", ".campaigns .step") == [title]
    return title


def queries(visitor, path):
    """Once the caches are filled."""
    visitor.get(path)
    with CaptureQueriesContext(connection) as made:
        visitor.get(path)
    return len(made)


def test_each_reader_is_led_through_a_turn_and_a_battle(table):
    assert step(table.falke) == "1 of your formations needs an order"
    assert step(table.chief) == step(table.chief, "staff/") == "2 formations of your side have no order"
    assert step(table.umpire, "desk/") == "The players are giving their orders"
    table.falke.send("map/text/", text="180 - Heroic - A - 2")
    assert step(table.falke) == "Say when you are ready for the turn"
    assert step(table.chief) == "1 formation of your side has no order"
    table.falke.send("", ready="yes")
    assert step(table.falke) == "Nothing is waiting for you"
    table.chief.send("map/hold/")
    table.stavka.send("map/text/", text="53 heroic A hold\n54 heroic A hold")
    assert step(table.umpire) == "All the orders are in"
    table.umpire.send("desk/lock/")
    assert step(table.umpire, "desk/") == "The orders are closed, and the turn waits for you"
    table.umpire.send("desk/publish/")
    table.falke.send("battles/2-1/report/", winner="/", lost0=10, lost1=20)
    assert step(table.orlov) == "Battle 2-1: 2 Saint-Lô · A result is waiting to be confirmed"
    assert step(table.falke) == "Say when you are ready for the turn"  # waiting for an opponent is not a step
    table.falke.send("", ready="yes")
    assert step(table.falke) == "Battle 2-1: 2 Saint-Lô · Waiting for your opponent"


def test_a_card_follows_what_leaves_no_entry_in_the_journal(table, clock):
    table.umpire.send("desk/schedule/", deadline="2026-03-15T21:00")
    assert "in 13 days" in table.falke.read("/")
    clock(10)
    assert "in 3 days" in table.falke.read("/")
    table.orlov.send("talk/public/", text="Good luck")
    assert table.falke.texts("/", ".badge") == ["1"]
    with store.writing("club") as journal:
        joining.new_link(journal)
    table.umpire.get("/")
    joining.ask(joining.token_of(journal.rows.campaign), accounts.create_person("Cat", None), "axis")
    assert step(table.umpire) == "Waiting to be admitted: Cat."
    clock(4)
    assert step(table.falke) == "Nothing is waiting for you"


def test_the_front_page_takes_as_many_queries_for_five_campaigns_as_for_one(table):
    one = queries(table.falke, "/")
    for name in "abcd":
        store.create(name, parse_position(TOML))
        with store.writing(name) as journal:
            seats.take_charge(journal, accounts.find_person("umpire"))
            seats.add_seat(journal, accounts.find_person("falke"), role="officer", side="axis", officer="Falke")
    assert len(table.falke.texts("/", ".campaigns > li")) == 5
    assert queries(table.falke, "/") == one


def test_the_records_are_paged_and_take_no_more_queries_as_they_grow(table):
    def play(turns):
        for _ in range(turns):
            table.chief.send("map/text/", text="180 - Brave - A - Hold")
            table.umpire.send("desk/publish/")
        paths = ["", "records/", "records/formations/axis/180/"]
        paths += [f"records/{name}/" for name in ("officers", "formations", "journal", "dice")]
        return [queries(table.falke, path) for path in paths]

    assert play(7) == play(12)
    for path, selector, count in (
        ("records/journal/", ".timeline ul > .major", 20),
        ("records/formations/axis/180/", ".timeline .kicker", 19),
        ("records/dice/", ".rolls h2", 20),
    ):
        last = int(table.falke.texts(path, ".pager")[0].split()[3])
        found = [text for page in range(1, last + 1) for text in table.falke.texts(f"{path}?page={page}", selector)]
        assert (last > 1, len(found), len(set(found))) == (True, count, count)


def test_the_readers_own_come_first(table):
    assert table.graf.texts("records/officers/", "h3") == ["Graf", "Falke"]
    assert table.falke.texts("records/formations/", ".unit a") == ["infantry 2000", "armoured 1000"]
    table.falke.send("map/text/", text="180 - Heroic - A - 2")
    table.falke.send("", ready="yes")
    assert table.chief.texts("staff/", ".commands h2") == ["Graf", "Falke ready"]  # those who are late
    assert "Axis 180" in table.falke.texts("records/formations/?formation=axis/180", "h1")


def test_a_playing_umpires_desk_counts_only_one_side(empty_site):
    table = Table(umpire_plays="axis")
    table.orlov.send("", ready="yes")
    own, enemy = table.umpire.texts("desk/", ".versus > section")
    assert "0 / 2" in own
    assert enemy == "Allies You play against this side, so its orders are hidden from you."


def test_an_archived_campaign_does_not_say_that_orders_are_open(table):
    pages = [(table.falke, ""), (table.falke, "map/"), (table.chief, "staff/"), (table.umpire, "desk/")]
    assert all("Orders are open" in reader.read(path) for reader, path in pages)
    table.umpire.send("desk/archive/")
    for reader, path in pages:
        assert "Orders are open" not in (told := reader.read(path)) and "This campaign is archived." in told
