"""The feed, as the icalendar library reads it."""

import datetime

import pytest
from icalendar import Calendar

from etatmajor.core import fold
from etatmajor.store.models import Campaign


def feed(table):
    content = table.stranger.get("/calendar/calendar-falke.ics").content
    assert max(map(len, content.split(b"\r\n"))) <= 75
    calendar = Calendar.from_ical(content)
    assert [error for component in calendar.walk() for error in component.errors] == []
    assert calendar.subcomponents
    return calendar


def test_a_feed_with_no_deadline_is_still_a_calendar(table):
    (zone,) = feed(table).subcomponents
    assert zone.to_tz(lookup_tzid=False).utcoffset(datetime.datetime(2026, 7, 1)) == datetime.timedelta(0)
    table.umpire.send("desk/schedule/", deadline="2026-03-15T21:00")
    assert len(feed(table).walk("VEVENT")) == 1
    table.umpire.send("desk/powers/end/")
    assert feed(table).walk("VEVENT") == []


@pytest.mark.slow
def test_a_deadline_that_moves_keeps_its_event_and_gets_a_higher_sequence(table, clock):
    def event():
        table.tick()
        (found,) = feed(table).walk("VEVENT")
        return found["UID"], int(found["SEQUENCE"]), f"{found.decoded('DTSTART'):%m-%d %H}"

    table.umpire.send("desk/schedule/", deadline="2026-03-15T21:00")
    seen = [event()]
    assert event() == seen[0]
    table.umpire.send("desk/extend/", hours=24)
    seen.append(event())
    table.umpire.send("desk/publish/")
    assert event()[0] != seen[0][0]
    clock(12)
    table.umpire.send("desk/undo/")
    seen.append(event())
    uids, sequences, times = zip(*seen, strict=True)
    assert (len(set(uids)), times[:2], len(set(times))) == (1, ("03-15 21", "03-16 21"), 3)
    assert list(sequences) == sorted(set(sequences))


def test_a_campaigns_name_stays_text(table):
    table.umpire.send("desk/schedule/", deadline="2026-03-15T21:00")
    Campaign.objects.update(name=(name := "Été, hiver; \\ " + "é" * 60), key=fold(name))
    (event,) = feed(table).walk("VEVENT")
    assert event["SUMMARY"] == f"{name}: orders are due"
