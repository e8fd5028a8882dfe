"""A person's deadlines, as a feed for a calendar."""

import datetime
import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from etatmajor.reports.document import printable
from etatmajor.reports.language import Language
from etatmajor.store import journal as journals
from etatmajor.store.club.models import Person, Seat
from etatmajor.store.club.news.messages import OF_DEADLINES
from etatmajor.store.club.seats import seats_of
from etatmajor.store.club.viewer import viewing
from etatmajor.store.visibility import notices

# A calendar must have a component, even when there is no deadline (RFC 5545, 3.6).
_UTC = [
    *("BEGIN:VTIMEZONE", "TZID:UTC", "BEGIN:STANDARD", "DTSTART:19700101T000000"),
    *("TZOFFSETFROM:+0000", "TZOFFSETTO:+0000", "END:STANDARD", "END:VTIMEZONE"),
]


def feed(request: HttpRequest, token: str) -> HttpResponse:
    """RFC 5545. It holds only the campaigns' names and deadlines."""
    person = get_object_or_404(Person, calendar_token=token)
    seats = seats_of(person).order_by("campaign")
    events = [line for seat in seats for line in _event(seat, Language(person.language))]
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//etatmajor//deadlines//EN", "X-WR-CALNAME:etatmajor"]
    text = "".join(f"{_folded(line)}\r\n" for line in [*lines, *(events or _UTC), "END:VCALENDAR"])
    return HttpResponse(text, "text/calendar; charset=utf-8")


def _event(seat: Seat, language: Language) -> list[str]:
    seat.unveiled_until = None  # the count below must not fall when an umpire's hour of sight ends
    with viewing(seat.campaign.name, seat) as viewer:
        schedule = viewer.schedule
        if not schedule.deadline or schedule.paused or schedule.closed or viewer.ended:
            return []
        # A calendar takes a new time only with a higher SEQUENCE, so this counts all that can move a deadline.
        moves = viewer.read(notices, *OF_DEADLINES, "undo", "rollback")
    url = settings.SITE_URL + reverse("campaign:overview", args=[seat.campaign_id])
    summary = printable(language.say("{campaign}: orders are due", campaign=seat.campaign.name))
    return [
        "BEGIN:VEVENT",
        f"UID:{url}{schedule.turn}",
        f"SEQUENCE:{len(moves)}",
        f"DTSTAMP:{_utc(journals.now())}",
        f"DTSTART:{_utc(schedule.deadline)}",
        "SUMMARY:" + re.sub(r"[\\;,]", r"\\\g<0>", summary),
        f"URL:{url}",
        "END:VEVENT",
    ]


def _utc(time: datetime.datetime) -> str:
    return f"{time.astimezone(datetime.UTC):%Y%m%dT%H%M%SZ}"


def _folded(line: str) -> str:
    """A line holds at most 75 bytes, and goes on after a space."""
    parts = [""]
    for letter in line:
        if len((parts[-1] + letter).encode()) > 74:
            parts.append("")
        parts[-1] += letter
    return "\r\n ".join(parts)
