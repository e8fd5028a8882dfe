"""When orders close. Deadlines lie on a fixed grid of local times, so they neither drift nor move with summer time."""

import datetime
from typing import Any
from zoneinfo import ZoneInfo

from etatmajor.core import Message, refusal
from etatmajor.store import journal as journals
from etatmajor.store.club.models import Schedule, Seat
from etatmajor.store.journal import Journal
from etatmajor.store.orders import phase, reopen
from etatmajor.store.powers import use_power

Time = datetime.datetime


def schedule_of(journal: Journal) -> Schedule:
    """With the deadline of the open turn, even if that turn has only just been opened from the command line."""
    schedule = Schedule.objects.get(campaign=journal.rows.campaign)
    if schedule.turn != journal.position.date:
        schedule.turn = journal.position.date
        _set_deadline(schedule, next_deadline(schedule, journals.now()))
    return schedule


def next_deadline(schedule: Schedule, now: Time) -> Time | None:
    """The first on the grid that leaves at least half a period. Deadlines missed in a long stop are skipped."""
    if schedule.anchor is None:
        return None
    period = datetime.timedelta(days=schedule.days)
    local = schedule.anchor.astimezone(ZoneInfo(schedule.timezone))  # adding days to this keeps its hour
    local += period * ((now - schedule.anchor) // period - 1)
    while local.astimezone(datetime.UTC) < now + period / 2:
        local += period
    return local.astimezone(datetime.UTC)


def closes(schedule: Schedule) -> Time | None:
    """When the last order is taken, unless that is past and has been acted on, or the campaign is paused."""
    if schedule.deadline is None or schedule.paused or schedule.closed:
        return None
    return schedule.deadline + datetime.timedelta(minutes=schedule.grace_minutes)


def is_late(schedule: Schedule) -> bool:
    return (time := closes(schedule)) is not None and time <= journals.now()


def _set_deadline(schedule: Schedule, deadline: Time | None) -> None:
    schedule.deadline, schedule.reminded, schedule.closed, schedule.wake = deadline, False, False, None


def _move_deadline(journal: Journal, schedule: Schedule, deadline: Time | None, reason: str) -> None:
    if deadline and deadline <= journals.now():
        raise refusal(Message("that time is already past"))
    if deadline and deadline != schedule.deadline:
        if schedule.closed and phase(journal) == "locked":
            reopen(journal, reason or "—")
        journal.note("deadline", {"time": deadline.astimezone(datetime.UTC)}, reason=reason)
    _set_deadline(schedule, deadline)


def configure(journal: Journal, /, deadline: Time | None, **options: Any) -> None:
    """A new deadline also sets the hour of all those that follow."""
    schedule = schedule_of(journal)
    if deadline != schedule.deadline:
        _move_deadline(journal, schedule, deadline, "")
        schedule.anchor = deadline
    for name, value in options.items():
        setattr(schedule, name, value)
    schedule.wake = None
    schedule.save()


def follow_time_zone(journal: Journal, zone: str, former: str, reason: str) -> None:
    """C6: a forum's times are read in the zone of the deadlines, unless another has been set for them."""
    present = journal.position.settings.timezone
    if present != zone and present in ("UTC", former) and not journal.state.books.ended:
        use_power(journal, "setting", reason, name="timezone", value=zone)


def extend(journal: Journal, hours: int, reason: str) -> None:
    """This turn only: the deadlines that follow stay where they were."""
    schedule = schedule_of(journal)
    if schedule.deadline is None:
        raise refusal(Message("this campaign has no deadline"))
    _move_deadline(journal, schedule, max(schedule.deadline, journals.now()) + datetime.timedelta(hours=hours), reason)
    schedule.save()


def pause(journal: Journal, paused: bool, reason: str) -> None:
    """Nothing happens by itself while it is paused. A deadline that passes meanwhile is put off."""
    schedule = schedule_of(journal)
    if paused:
        journal.note("paused", {}, reason=reason)
    elif schedule.deadline and schedule.deadline <= journals.now() and not schedule.closed:
        _move_deadline(journal, schedule, next_deadline(schedule, journals.now()), reason)
    schedule.paused, schedule.wake = paused, None
    schedule.save()


def set_ready(journal: Journal, seat: Seat, ready: bool) -> None:
    Seat.objects.filter(pk=seat.pk).update(ready_for=journal.position.date if ready else None)
    Schedule.objects.filter(campaign=seat.campaign).update(wake=None)


def everyone_is_ready(journal: Journal) -> bool:
    players = list(Seat.objects.filter(campaign=journal.rows.campaign).exclude(side=""))
    both_sides = {seat.side for seat in players} == set(journal.position.sides)
    return both_sides and all(seat.ready_for == journal.position.date for seat in players)
