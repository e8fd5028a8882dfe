"""A person's deadlines, as a feed for a calendar."""

import datetime
import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from etatmajor.reports.language import Language
from etatmajor.store import journal as journals
from etatmajor.store.club.models import Person, Schedule


def feed(request: HttpRequest, token: str) -> HttpResponse:
    """RFC 5545. It holds only the campaigns' names and deadlines."""
    person = get_object_or_404(Person, calendar_token=token)
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//etatmajor//deadlines//EN", "X-WR-CALNAME:etatmajor"]
    schedules = Schedule.objects.filter(campaign__seat__person=person, paused=False, closed=False)
    for schedule in schedules.select_related("campaign").order_by("pk"):
        if schedule.deadline:
            url = settings.SITE_URL + reverse("campaign:overview", args=[schedule.campaign_id])
            summary = Language(person.language).say("{campaign}: orders are due", campaign=schedule.campaign.name)
            lines += ["BEGIN:VEVENT", f"UID:{url}{schedule.turn}"]
            lines += [f"DTSTAMP:{_utc(journals.now())}", f"DTSTART:{_utc(schedule.deadline)}"]
            lines += ["SUMMARY:" + re.sub(r"[\\;,]", r"\\\g<0>", summary), f"URL:{url}", "END:VEVENT"]
    text = "".join(f"{_folded(line)}\r\n" for line in [*lines, "END:VCALENDAR"])
    return HttpResponse(text, "text/calendar; charset=utf-8")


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
