"""The deadline, and what the campaign does by itself."""

import datetime
from functools import partial
from zoneinfo import ZoneInfo

from django import forms
from django.core.validators import MaxValueValidator
from django.http import HttpResponse

from etatmajor.core import Message, refusal
from etatmajor.store import journal as journals
from etatmajor.store.club import deadlines
from etatmajor.store.club.viewer import Viewer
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

    fields = {
        "deadline": forms.DateTimeField(
            label=say("The next deadline"),
            required=False,
            initial=shown,
            widget=forms.DateTimeInput({"type": "datetime-local", "max": "2200-01-01T00:00"}),
            validators=[MaxValueValidator(datetime.datetime(2200, 1, 1, tzinfo=datetime.UTC))],
            help_text=say("Those that follow keep this local hour. Leave it empty to publish each turn yourself."),
        ),
        "timezone": zone_field(now.timezone),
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
    return visit.action(say("Deadlines and spectators"), fields, act, submit=say("Save"))


class _Shown(forms.CharField):
    """What the page showed. A refused form comes back with the present value, so that it can be sent again."""

    widget = forms.HiddenInput

    def bound_data(self, data: object, initial: object) -> object:
        return initial


@campaign_page(UMPIRES)
def extend(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, data: Data) -> None:
        if (present := viewer.schedule.deadline) and data["extending"] not in ("", present.isoformat()):
            cause = Message(
                "the deadline has been moved to {time} since you opened this page; send it again to extend that one",
                time=visit.time(present),
            )
            raise refusal(cause)
        viewer.do(deadlines.extend, data["hours"], data["reason"])

    deadline = visit.viewer.schedule.deadline
    fields = {
        "hours": forms.IntegerField(label=say("Hours more"), min_value=1, max_value=24 * 90, initial=48),
        "reason": reason_field(False),
        "extending": _Shown(required=False, initial=deadline and deadline.isoformat()),
    }
    intro = say("For this turn only: the deadlines that follow stay where they were.")
    if deadline and deadline > journals.now():
        intro = say("Orders are due by {time}.", time=visit.time(deadline)) + " " + intro
    elif deadline:
        intro = say("The deadline has passed, so the hours count from now.") + " " + intro
    return visit.action(say("Extend the deadline"), fields, act, intro=intro)


@campaign_page(UMPIRES)
def pause(visit: Visit, paused: bool) -> HttpResponse:
    title = say("Pause the campaign") if paused else say("Resume the campaign")
    intro = say("While it is paused, orders are taken but nothing happens by itself.")
    fields = {"reason": reason_field(False)}
    return visit.desk_action(title, fields, partial(deadlines.pause, paused=paused), intro=intro)
