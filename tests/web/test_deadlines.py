"""In time is in time: orders that wait, outages, wrong clocks and changes of schedule. See test_schedule's dates."""

import datetime
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection
from django.test import Client, RequestFactory

from etatmajor import store
from etatmajor.store import journal as journals
from etatmajor.store.club import accounts
from etatmajor.store.club.models import Delivery, Schedule
from etatmajor.store.club.schedule import arrivals, deadlines, uptime
from etatmajor.store.club.schedule.arrivals import Arrival
from etatmajor.store.club.schedule.uptime import Reporter
from etatmajor.store.journal.clock import PROOF, SteadyClock
from etatmajor.store.journal.verification import check_stored
from etatmajor.store.orders import orders_in_force
from etatmajor.web import health, server
from etatmajor.web.availability import Availability
from tests.web.conftest import open_site
from tests.web.table import Table
from tests.web.test_accounts import MAIL
from tests.web.test_hosting import break_database
from tests.web.test_schedule import SUNDAY, deadline

pytestmark = pytest.mark.slow

HOUR, SECOND = 1 / 24, 1 / 86_400
DUE = 13 + 8 * HOUR  # days from the clock's start to the first deadline
FIRST, SECOND_TURN = "1941-11-01", "1941-11-15"
ORDER = "180 - Héroïque - A - 2"


@pytest.fixture
def table(table, monkeypatch):
    monkeypatch.setattr(arrivals, "_unanswered", [])
    table.umpire.send("desk/schedule/", **SUNDAY)
    return table


@pytest.fixture
def impatient(monkeypatch):
    """The test's one thread plays both the waiting request and the scheduler."""
    monkeypatch.setattr(arrivals, "wait_for_earlier", lambda: None)


def entries(*kinds):
    with store.reading("club") as journal:
        return journal.entries(*kinds)


def standing():
    with store.reading("club") as journal:
        return {key: order.to for key, order in orders_in_force(journal, None)[0].items()}


def up_until(clock, days):
    """A process that has been serving, and has just reported."""
    clock(days)
    (process := Reporter()).report()
    return process


def test_the_turn_waits_for_an_order_that_arrived_in_time(table, clock, impatient):
    send = table.falke.open_form("map/text/")
    clock(DUE - 3 * SECOND)
    arrival = Arrival(awaited=True)
    clock(40 * SECOND)
    assert table.tick() == FIRST
    assert "too late" in table.graf.send("map/text/", 400, text="12 - Prudente - A - Non")
    with arrival.answering():
        send(text=ORDER)
    assert table.tick() == SECOND_TURN
    with store.reading("club") as journal:
        assert [order.key for order in store.outcome_at(journal).orders] == ["axis/180"]


def test_the_turn_waits_for_an_order_in_another_process(table, clock, monkeypatch):
    other, own = up_until(clock, DUE - 3 * SECOND), up_until(clock, 0)
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(arrivals, "_unanswered", [])
        Arrival(awaited=True)
        clock(30 * SECOND)
        other.report()
    own.report()
    assert table.tick() == FIRST
    other.report()
    assert table.tick() == SECOND_TURN


def test_neither_a_stuck_request_nor_a_dead_process_stops_the_turns(table, clock, impatient):
    up_until(clock, DUE - 3 * SECOND)
    own, turns = up_until(clock, 0), []
    Arrival(awaited=True)
    for _ in range(3):
        clock(50 * SECOND)
        own.report()
        turns.append(table.tick())
    assert turns == [FIRST, FIRST, SECOND_TURN]


@pytest.mark.parametrize("route", ["typed", "panel", "hold", "api"])
def test_the_lock_refuses_only_the_orders_that_arrived_after_the_deadline(table, clock, route):
    table.umpire.send("desk/schedule/", automatic="")
    token = accounts.new_api_token(accounts.find_person("falke"))

    def api(status):
        headers = {"Authorization": f"Bearer {token}"}
        reply = Client().post("/api/campaigns/1/orders", {"text": ORDER}, "application/json", headers=headers)
        assert reply.status_code == status

    def form(path, **values):
        send = table.falke.open_form(path)
        return lambda status: send(status, **values)

    send = {
        "typed": lambda: form("map/text/", text=ORDER),
        "panel": lambda: form("map/?pick=180", posture="brave", attitude="C", move="land\t2"),
        "hold": lambda: form("map/hold/"),
        "api": lambda: api,
    }[route]()
    clock(DUE - SECOND)
    early = Arrival(awaited=False)
    clock(2 * SECOND)
    late = Arrival(awaited=False)
    clock(SECOND)
    table.tick()
    assert len(entries("lock")) == 1
    with late.answering():
        send(400)
    assert standing() == {}
    with early.answering():
        send(200)
    assert "axis/180" in standing()


def test_publishing_waits_for_an_order_that_arrived_first(table, monkeypatch):
    order, publish = table.falke.open_form("map/text/"), table.umpire.open_form("desk/publish/")
    first, second, waiting = Arrival(awaited=True), Arrival(awaited=True), threading.Event()
    wait = arrivals.wait_for_earlier
    monkeypatch.setattr(arrivals, "wait_for_earlier", lambda: (waiting.set(), wait()))

    def umpire():
        with second.answering():
            publish()
        connection.close()

    with ThreadPoolExecutor() as pool:
        published = pool.submit(umpire)
        assert waiting.wait(30)
        with first.answering():
            order(text=ORDER)
        published.result()
    assert [entry.kind for entry in entries("post", "advance")] == ["post", "advance"]


@pytest.mark.parametrize(
    ("hours_before", "hours_down", "expected"),
    [
        (3, 5, "03-16 01:00"),  # the three hours that were left
        (0.01, 0.49, "03-15 20:44"),  # a quarter of an hour at least
        (10, 9, "03-16 04:00"),  # it came back with only an hour to go
        (100, 2400, "06-20 16:00"),  # a day at most
        (10, 2, "03-15 20:00"),  # there is still time enough
    ],
)
def test_a_stopped_site_gives_the_time_back_for_one_turn(table, clock, hours_before, hours_down, expected):
    up_until(clock, DUE - hours_before * HOUR)
    clock(hours_down * HOUR)
    assert table.tick() == FIRST  # even before the new process has reported
    up_until(clock, 0)
    up_until(clock, 0)  # a second process gives nothing more
    assert (table.tick(), deadline()) == (FIRST, expected)
    assert [entry.audience for entry in entries("outage")] == [table.position.sides] * (expected != "03-15 20:00")
    table.falke.send("map/text/", text=ORDER)
    assert Schedule.objects.get().anchor.isoformat() == "2026-03-15T20:00:00+00:00"


def serve_for(process, clock, hours):
    """As if it had reported all the while."""
    clock(hours * HOUR)
    process._last = journals.now()
    process.report()


@pytest.mark.parametrize(
    ("hours_up", "postponed_to"),
    [
        (4, ["03-16T14:00", "03-16T19:00"]),
        (0.6, ["03-16T17:24", "03-17T16:48", "03-17T19:00", "03-18T18:24"]),
    ],
)
def test_a_site_that_runs_only_in_the_evening_plays_its_turn(table, clock, hours_up, postponed_to):
    process = up_until(clock, DUE - 26 * HOUR)
    for _ in range(5):
        serve_for(process, clock, hours_up)
        table.tick()
        process = up_until(clock, 1 - hours_up * HOUR)
    assert ([entry.facts["time"][5:16] for entry in entries("outage")], table.tick()) == (postponed_to, SECOND_TURN)


@MAIL
def test_a_deadline_waits_for_the_database_and_both_sides_are_told(table, clock, monkeypatch):
    process = up_until(clock, DUE - 2 * SECOND)
    table.tick()
    Delivery.objects.all().delete()
    with monkeypatch.context() as outage, pytest.raises(OperationalError):
        outage.setattr(uptime, "_reports", lambda *_: connection.cursor().execute("SELECT nothing FROM nowhere"))
        process.report()
    clock(12 * SECOND)
    process.report()
    assert (table.tick(), deadline()) == (FIRST, "03-15 20:16")
    told = Delivery.objects.filter(body__contains="could not take orders").values_list("address", flat=True)
    assert {"falke@example.org", "orlov@example.org"} <= set(told)
    for _ in range(17):
        clock(59 * SECOND)
        process.report()
    assert (table.tick(), deadline()) == (SECOND_TURN, "03-29 19:00")


def test_a_deadline_that_passed_before_the_site_stopped_is_played_once(table, clock):
    up_until(clock, DUE + SECOND)
    up_until(clock, 100)
    assert [table.tick(), table.tick(), entries("outage")] == [SECOND_TURN, SECOND_TURN, []]


def test_one_damaged_campaign_does_not_stop_the_reports(table, clock, monkeypatch):
    up_until(clock, DUE - HOUR)
    monkeypatch.setattr(deadlines, "give_time_back", lambda *_: 1 / 0)
    up_until(clock, 2 * HOUR)
    assert uptime.horizon().deadlines == journals.now()


def test_health_notices_that_the_reports_have_stopped(table, clock, monkeypatch):
    monkeypatch.setattr(health, "_last_round", time.monotonic() - health.LONGEST_STALL)
    process = up_until(clock, 0)
    clock(HOUR)
    server.run_scheduler()
    assert not table.stranger.client.get("/health").json()["scheduler"]
    process.report()
    server.run_scheduler()
    assert table.stranger.client.get("/health").json()["scheduler"]


def test_a_battles_clock_waits_for_an_outage(empty_site, clock):
    (table := Table(umpire_plays="axis")).fight()
    with store.writing("club") as journal:
        store.step_in(journal, "2-1", "allies")
    up_until(clock, table.position.settings.answer_days - 60 * SECOND)
    process = up_until(clock, 120 * SECOND)
    table.tick()
    assert len(table.position.battles) == 1
    for _ in range(3):
        clock(59 * SECOND)
        process.report()
    Schedule.objects.update(wake=None)  # by itself, the scheduler looks at battles every half hour
    table.tick()
    assert len(table.position.battles) == 0


@pytest.mark.parametrize("clock_of", ["battle", "turn"])
def test_the_time_since_a_backup_is_given_back_to_a_restored_site(empty_site, clock, cli, monkeypatch, clock_of):
    (table := Table(umpire_plays="axis")).fight()
    with store.writing("club") as journal:
        store.step_in(journal, "2-1", "allies")
        if clock_of == "turn":
            deadlines.configure(journal, journals.now() + datetime.timedelta(days=30, minutes=5))
    up_until(clock, 0)
    cli("backup", "site.sqlite3")
    monkeypatch.setenv("ETATMAJOR_DATA", ".")
    open_site()
    up_until(clock, 30)  # the host has started the empty site by mistake
    cli("restore", "site.sqlite3")
    up_until(clock, 0)
    table.tick()
    assert len(table.position.battles) == 1
    assert [entry.facts["time"][5:13] for entry in entries("outage")] == ["04-02T12"] * (clock_of == "turn")


class Computer:
    """Its clock, and the counter that cannot be set."""

    def __init__(self):
        self.wall, self.counter = 1_800_000_000.0, 50.0
        self.clock = SteadyClock(lambda: self.wall, lambda: self.counter)

    def after(self, seconds, jump=0):
        """Seconds since it was made, as the steady clock has it."""
        self.wall, self.counter = self.wall + seconds + jump, self.counter + seconds
        return self.clock.now().timestamp() - 1_800_000_000


@pytest.mark.parametrize("jump", [365 * 86_400, -365 * 86_400, 3600, 10])
def test_a_jump_of_the_clock_is_believed_only_if_it_lasts(jump):
    computer = Computer()
    assert [computer.after(1, jump), computer.after(15), computer.after(1, -jump)] == [1, 16, 17]
    assert computer.after(1000) == 1017
    assert [computer.after(0, jump), computer.after(PROOF - 1), computer.after(1)] == [1017, 1316, 1317 + jump]


def test_a_sleep_and_a_small_correction_are_followed_at_once():
    computer = Computer()
    assert [computer.after(86_400), computer.after(1, 2)] == [86_400, 86_403]


def test_a_site_that_starts_with_its_clock_a_year_ahead_recovers(table, clock):
    up_until(clock, 1)
    process = up_until(clock, 365)
    assert table.tick() == FIRST
    table.falke.send("map/text/", text=ORDER)
    clock(-365 + 15 * SECOND)
    process.report()
    assert (table.tick(), deadline()) == (FIRST, "03-15 20:00")
    table.falke.send("map/text/", text="180 - Héroïque - A - 6")
    assert standing() == {"axis/180": ("6",)}  # C6: the later order still wins
    assert [entry.time.year for entry in entries("post")] == [2027, 2026]
    with store.reading("club") as journal:
        assert check_stored(journal).entries == journal.last.number


def test_a_turn_published_a_year_ahead_does_not_leave_the_next_deadline_there(table, clock):
    clock(365)
    table.umpire.send("desk/publish/")
    table.tick()
    clock(-365 + 13)
    assert (table.tick(), deadline(), Schedule.objects.get().deadline.year) == (SECOND_TURN, "03-29 19:00", 2026)


def test_a_distant_deadline_of_the_umpires_is_left_alone(table):
    table.umpire.send("desk/schedule/", deadline="2027-01-10T21:00")
    assert (table.tick(), deadline()) == (FIRST, "01-10 20:00")


def test_times_still_grow_if_the_clock_goes_back_a_year(table, clock):
    clock(-365)
    table.falke.send("map/text/", text=ORDER)
    times = [entry.time for entry in entries()]
    assert times == sorted(set(times))


def next_turn(table, clock):
    clock((Schedule.objects.get().deadline - journals.now()) / datetime.timedelta(1) + SECOND)
    table.tick()
    return deadline()


@pytest.mark.parametrize("extended", [False, True])
@pytest.mark.parametrize(("days", "following"), [(21, "04-19 19:00"), (10, "04-08 19:00")])
def test_a_new_period_counts_from_the_present_deadline(table, clock, days, following, extended):
    assert next_turn(table, clock) == "03-29 19:00"
    if extended:
        table.umpire.send("desk/extend/", hours=5)
    before = deadline()
    table.umpire.send("desk/schedule/", days=days)
    assert (deadline(), next_turn(table, clock)) == (before, following)


def test_in_a_new_zone_the_deadlines_keep_their_hour_and_an_extension_stays_for_one_turn(table, clock):
    next_turn(table, clock)
    table.umpire.send("desk/extend/", hours=24)
    assert "The deadline is now" in table.umpire.send("desk/schedule/", timezone="America/New_York")
    assert (deadline(), next_turn(table, clock)) == ("03-31 01:00", "04-13 01:00")


def test_the_zone_can_be_changed_once_the_orders_are_locked(table, clock):
    table.umpire.send("desk/schedule/", automatic="")
    next_turn(table, clock)
    table.umpire.send("desk/schedule/", timezone="America/New_York")
    assert (deadline(), entries("reopen")) == ("03-15 20:00", [])
    table.umpire.send("desk/publish/")
    assert (table.tick(), deadline()) == (SECOND_TURN, "03-30 01:00")


def test_a_stale_schedule_changes_only_what_its_user_changed(table):
    grace, days, hour = (table.umpire.open_form("desk/schedule/") for _ in range(3))
    table.umpire.send("desk/schedule/", days=21, public="on")
    table.umpire.send("desk/extend/", hours=24)
    grace(grace_minutes=30)
    assert "changed this to “21”" in days(400, days=7)
    assert "was not saved" in hour(400, deadline="2026-03-15T22:00")
    saved = Schedule.objects.get()
    assert (saved.days, saved.public, saved.grace_minutes, deadline()) == (21, True, 30, "03-16 20:00")


def test_a_stale_extension_is_shown_the_new_deadline_first(table):
    stale = table.umpire.open_form("desk/extend/")
    table.umpire.send("desk/extend/", hours=24)
    shown = stale(400, hours=24)
    assert ("nothing was done" in shown, "due by Monday, 16 March 2026, 20:00" in shown) == (True, True)
    assert deadline() == "03-16 20:00"
    table.umpire.form_of(table.umpire.last)()
    assert deadline() == "03-17 20:00"


@MAIL
def test_each_change_is_announced_once(table):
    for page in ("pause", "resume", "lock", "reopen"):
        reason = {} if page == "lock" else {"reason": "a holiday"}
        for send in [table.umpire.open_form(f"desk/{page}/") for _ in range(2)]:
            send(**reason)
    table.umpire.send("desk/schedule/", deadline="")
    table.tick()
    kinds = ["paused", "resumed", "lock", "reopen"]
    assert [entry.kind for entry in entries(*kinds)] == kinds
    told = Delivery.objects.get(address="orlov@example.org").body
    assert "The campaign is resumed. Reason: a holiday" in told
    assert "There is no longer a deadline." in told


def test_an_order_that_the_database_refused_can_be_sent_again_after_the_deadline(table, clock, monkeypatch):
    site, send = Availability(), table.falke.open_form("map/text/")
    clock(DUE - SECOND)
    site.report()
    table.falke.client.raise_request_exception = False
    with monkeypatch.context() as outage:
        break_database(outage, "INSERT")
        send(503, text=ORDER)
    clock(2 * SECOND)
    site(RequestFactory().post("/health").environ, lambda *_: None).close()  # the test client goes round it
    send(text=ORDER)
    assert (table.tick(), deadline(), list(standing())) == (FIRST, "03-15 20:16", ["axis/180"])


def test_an_outage_is_reported_over_a_connection_that_it_broke(fresh_database, clock):
    open_site()
    Table().umpire.send("desk/schedule/", **SUNDAY)
    up_until(clock, DUE - SECOND)
    if connection.vendor == "postgresql":
        with pytest.raises(OperationalError):
            connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")
    clock(HOUR)
    Availability()(RequestFactory().post("/health").environ, lambda *_: None).close()
    assert deadline() == "03-15 21:15"
