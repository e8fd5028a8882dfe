"""The clock starts on Monday 2 March 2026, at noon UTC. Summer time begins in Paris on the 29th."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core import mail
from django.db import connection

from etatmajor import store
from etatmajor.store.club import accounts
from etatmajor.store.club.models import Schedule
from etatmajor.store.club.news import outbox
from etatmajor.store.club.schedule import scheduler
from tests.web.conftest import open_site
from tests.web.table import Table
from tests.web.test_accounts import MAIL

SUNDAY = {"deadline": "2026-03-15T21:00", "timezone": "Europe/Paris", "automatic": "on"}


def deadline():
    return f"{Schedule.objects.get().deadline:%m-%d %H:%M}"


@pytest.fixture
def table(table):
    table.umpire.send("desk/schedule/", **SUNDAY)
    return table


@pytest.mark.slow
def test_deadlines_keep_their_local_hour_and_do_not_drift(table, clock):
    clock(13.3)
    assert (table.tick(), deadline()) == ("1941-11-01", "03-15 20:00")
    clock(2)  # it is resolved late
    assert (table.tick(), deadline()) == ("1941-11-15", "03-29 19:00")
    accounts.update_person(accounts.find_person("falke"), timezone="America/New_York")
    assert "Sunday, 29 March 2026, 15:00 EDT" in table.falke.read("")
    assert (
        "DTSTART:20260329T190000Z\r\nSUMMARY:club: orders are due"
        in table.stranger.get("/calendar/calendar-falke.ics").content.decode()
    )


@pytest.mark.slow
def test_a_server_that_was_down_catches_up_by_one_turn_once(table, clock):
    clock(100)
    assert [table.tick() for _ in range(3)] == ["1941-11-15"] * 3
    assert deadline() == "06-21 19:00"


@pytest.mark.slow
def test_grace_then_a_late_order_is_refused_even_before_the_scheduler_looks(table, clock):
    table.umpire.send("desk/schedule/", grace_minutes=60, automatic="")
    clock(13 + 8.5 / 24)
    table.tick()
    table.falke.send("map/text/", text="180 - Héroïque - A - 2")
    clock(1 / 24)
    assert "too late" in table.falke.send("map/text/", 400, text="180 - Héroïque - A - 6")
    assert table.tick() == "1941-11-01"
    assert "Orders are locked" in table.falke.read("")
    table.umpire.send("desk/extend/", hours=24)
    table.tick()
    table.falke.send("map/text/", text="180 - Héroïque - A - 6")


@pytest.mark.slow
def test_an_extension_is_for_one_turn(table, clock):
    table.umpire.send("desk/extend/", hours=48)
    clock(15)
    assert table.tick() == "1941-11-01"
    clock(0.5)
    assert (table.tick(), deadline()) == ("1941-11-15", "03-29 19:00")


@pytest.mark.slow
def test_a_pause_stops_everything_and_puts_the_deadline_off(table, clock):
    table.umpire.send("desk/pause/")
    clock(30)
    assert table.tick() == "1941-11-01"
    table.falke.send("map/text/", text="180 - Héroïque - A - 2")
    table.umpire.send("desk/resume/")
    assert (table.tick(), deadline()) == ("1941-11-01", "04-12 19:00")


@pytest.mark.slow
def test_early_once_everyone_is_ready_and_not_again_after_an_undo(table):
    table.umpire.send("desk/schedule/", early="on")
    for player in (table.falke, table.graf, table.chief, table.orlov, table.stavka):
        assert table.tick() == "1941-11-01"
        player.send("", ready="yes")
    assert [table.tick(), table.tick()] == ["1941-11-15"] * 2
    table.umpire.send("desk/undo/")
    assert table.tick() == "1941-11-01"


@pytest.mark.slow
@pytest.mark.parametrize("looks_between", [True, False])
def test_a_turn_that_the_umpire_published_and_undid_waits_for_the_players_again(table, looks_between):
    players = table.falke, table.graf, table.chief, table.orlov, table.stavka
    table.umpire.send("desk/schedule/", early="on")
    for player in players:
        player.send("", ready="yes")
    table.umpire.send("desk/publish/")
    stale = table.falke.open_form("")
    if looks_between:
        table.tick()
    table.umpire.send("desk/undo/")
    assert "The turn has changed" in stale(ready="yes")
    for player in players:
        assert table.tick() == "1941-11-01"
        player.send("", ready="yes")
    assert table.tick() == "1941-11-15"


@pytest.mark.slow
def test_several_schedulers_resolve_a_turn_once(fresh_database, clock):
    def run(_):
        scheduler.run_due()
        connection.close()

    open_site()
    Table().umpire.send("desk/schedule/", **SUNDAY)
    clock(14)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, range(4)))
    with store.reading("club") as journal:
        assert len(journal.entries("advance")) == 1


@MAIL
@pytest.mark.slow
def test_reminders_and_results_by_mail_hold_only_the_readers_own(table, clock):
    def sent():
        mail.outbox = []
        table.tick()
        outbox.send_due()
        return {message.to[0].partition("@")[0]: message.body for message in mail.outbox}

    table.falke.send("map/text/", text="180 - Héroïque - A - 2")
    sent()
    clock(12)
    reminders = sent()
    assert sorted(reminders) == ["chief", "graf", "orlov", "stavka"]
    assert ("order: 12." in reminders["chief"], "order: 53, 54." in reminders["stavka"], sent()) == (True, True, {})
    clock(2)
    results = sent()
    assert ["1 order, 0 refused" in results[name] for name in ("falke", "orlov", "umpire")] == [True, False, True]


@MAIL
@pytest.mark.slow
def test_a_message_has_the_readers_own_time_and_warns_of_a_dissolution(table, clock):
    accounts.update_person(accounts.find_person("graf"), timezone="America/Argentina/Buenos_Aires")
    with store.writing("club") as journal:
        store.use_power(journal, "setting", "a test", name="absence_turns", value=1)
    mail.outbox = []
    clock(12)
    table.tick()
    outbox.send_due()
    told = " ".join(message.body for message in mail.outbox if message.to == ["graf@example.org"])
    assert ("dissolved this turn (C5): 12." in told, told.count(":00 UTC-03"), ":00 UTC." in told) == (True, 2, False)
