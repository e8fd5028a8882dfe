"""The deadline, and what the campaign does by itself."""

import datetime
from functools import partial
from zoneinfo import ZoneInfo

from django import forms
from django.core.validators import MaxValueValidator
from django.http import HttpResponse

from etatmajor.store import journal as journals
from etatmajor.store.club.schedule import deadlines
from etatmajor.store.club.viewer import Viewer, changed_meanwhile
from etatmajor.web.campaign.visit import UMPIRES, Visit, campaign_page
from etatmajor.web.common.pages import Data, reason_field, say, tick_field, zone_field

_LOCAL = "%Y-%m-%dT%H:%M"


@campaign_page(UMPIRES)
def schedule(visit: Visit) -> HttpResponse:
    now = visit.viewer.schedule
    shown = now.deadline and now.deadline.astimezone(ZoneInfo(now.timezone)).strftime(_LOCAL)

    def act(viewer: Viewer, data: Data) -> None:
        # Django read it as UTC; it is meant in the zone that was shown or picked beside it.
        typed: datetime.datetime | None = data.pop("deadline")
        deadline, former = viewer.schedule.deadline, viewer.schedule.timezone
        if (typed and typed.strftime(_LOCAL)) != shown:
            deadline = typed and typed.replace(tzinfo=ZoneInfo(visit.request.POST["timezone"]))
        changed = {name: value for name, value in data.items() if value != getattr(now, name)}
        viewer.do(deadlines.configure, deadline, **changed)
        viewer.do(deadlines.follow_time_zone, changed.get("timezone", former), former, say("Time zone"))

    zone = zone_field(now.timezone)
    zone.help_text = say(
        "The time above is read in this zone. If you change the zone, deadlines keep their local hour."
    )
    fields = {
        "deadline": forms.DateTimeField(
            label=say("The next deadline"),
            required=False,
            initial=shown,
            widget=forms.DateTimeInput({"type": "datetime-local", "max": "2200-01-01T00:00"}),
            validators=[MaxValueValidator(datetime.datetime(2200, 1, 1, tzinfo=datetime.UTC))],
            help_text=say("Those that follow keep this local hour. Leave it empty to publish each turn yourself."),
        ),
        "timezone": zone,
        "days": forms.IntegerField(label=say("Days between deadlines"), min_value=1, max_value=365, initial=now.days),
        "grace_minutes": forms.IntegerField(
            label=say("Minutes of grace after a deadline"), min_value=0, max_value=10_080, initial=now.grace_minutes
        ),
        "automatic": tick_field(
            say("Resolve the turn at the deadline; otherwise the orders are only locked"), now.automatic
        ),
        "early": tick_field(say("Resolve it early once every player is ready"), now.early),
        "public": tick_field(
            say("Let anyone see the owners, battles and winners, and everything once it has ended"), now.public
        ),
    }
    return visit.action(say("Deadlines and spectators"), fields, act, edits=True, submit=say("Save"))


@campaign_page(UMPIRES)
def extend(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, data: Data) -> None:
        if viewer.schedule.deadline != deadline:  # while this waited for the lock
            raise changed_meanwhile()
        viewer.do(deadlines.extend, **data)

    deadline = visit.viewer.schedule.deadline
    fields = {
        "hours": forms.IntegerField(label=say("Hours more"), min_value=1, max_value=24 * 90, initial=48),
        "reason": reason_field(False),
    }
    intro = say("For this turn only: the deadlines that follow stay where they were.")
    if deadline and deadline > journals.now():
        intro = say("Orders are due by {time}.", time=visit.time(deadline)) + " " + intro
    elif deadline:
        intro = say("The deadline has passed, so the hours count from now.") + " " + intro
    return visit.action(say("Extend the deadline"), fields, act, intro=intro, about={"deadline": deadline})


@campaign_page(UMPIRES)
def pause(visit: Visit, paused: bool) -> HttpResponse:
    title = say("Pause the campaign") if paused else say("Resume the campaign")
    intro = say("While it is paused, orders are taken but nothing happens by itself.")
    fields = {"reason": reason_field(False)}
    return visit.desk_action(title, fields, partial(deadlines.pause, paused=paused), intro=intro)
