"""When orders close. Deadlines lie on a fixed grid of local times, so they neither drift nor move with summer time."""

import datetime
from collections.abc import Sequence
from itertools import takewhile
from typing import Any
from zoneinfo import ZoneInfo

from etatmajor.campaign import Position
from etatmajor.campaign.aftermath.dice_policy import awaited_battles
from etatmajor.campaign.turn.absence import computer_plays
from etatmajor.core import Message, refusal
from etatmajor.store import journal as journals
from etatmajor.store.club.models import Schedule, Seat
from etatmajor.store.club.schedule.arrivals import arrival_time
from etatmajor.store.journal import Journal
from etatmajor.store.journal.entry import RESOLUTIONS
from etatmajor.store.orders import phase, reopen
from etatmajor.store.powers import use_power

Time = datetime.datetime

AUTHOR = "etatmajor"  # of what the site does by itself
LEAST_GIVEN_BACK, MOST_GIVEN_BACK = datetime.timedelta(minutes=15), datetime.timedelta(days=1)  # after an outage
GIVEN_BACK_AGAIN = datetime.timedelta(hours=1)


def schedule_of(journal: Journal) -> Schedule:
    """With the deadline of the open turn, even if that turn has only just been opened from the command line."""
    schedule = Schedule.objects.get(campaign=journal.rows.campaign)
    if schedule.turn != journal.position.date:
        schedule.turn = journal.position.date
        _set_deadline(schedule, next_deadline(schedule, journals.now()))
    return schedule


def next_deadline(schedule: Schedule, now: Time) -> Time | None:
    """The first on the grid that leaves at least half a period. Deadlines missed in a long stop are skipped."""
    return _on_grid(schedule, now + datetime.timedelta(days=schedule.days) / 2)


def _on_grid(schedule: Schedule, earliest: Time) -> Time | None:
    if schedule.anchor is None:
        return None
    period = datetime.timedelta(days=schedule.days)
    local = schedule.anchor.astimezone(ZoneInfo(schedule.timezone))  # adding days to this keeps its hour
    local += period * ((earliest - schedule.anchor) // period - 1)
    while local.astimezone(datetime.UTC) < earliest:
        local += period
    return local.astimezone(datetime.UTC)


def _usual_deadline(schedule: Schedule) -> Time | None:
    """The open turn's, without its extensions: the last on the grid that is not after it."""
    if schedule.deadline is None:
        return None
    margin = datetime.timedelta(days=schedule.days, hours=2)  # summer time lengthens a period
    usual = _on_grid(schedule, schedule.deadline - margin)
    while usual and (later := _on_grid(schedule, usual + datetime.timedelta.resolution)) and later <= schedule.deadline:
        usual = later
    return usual


def closes(schedule: Schedule) -> Time | None:
    """When the last order is taken, unless that is past and has been acted on, or the campaign is paused."""
    return None if schedule.paused or schedule.closed else _end_of_grace(schedule)


def _end_of_grace(schedule: Schedule) -> Time | None:
    return schedule.deadline and schedule.deadline + datetime.timedelta(minutes=schedule.grace_minutes)


def is_late(schedule: Schedule) -> bool:
    """A request is judged by when it reached the server, however long it has waited there."""
    return (time := closes(schedule)) is not None and time <= arrival_time()


def is_in_time(journal: Journal, schedule: Schedule) -> bool:
    """Whether a player's order is taken. A lock that came while it was waiting does not count."""
    if phase(journal) != "locked":
        return not is_late(schedule)
    lock, arrived = journal.entries("lock", turn=journal.position.date)[-1], arrival_time()
    last = None if schedule.paused else _end_of_grace(schedule)
    return arrived < lock.time <= journals.now() and (last is None or arrived < last)


def _set_deadline(schedule: Schedule, deadline: Time | None) -> None:
    schedule.deadline, schedule.reminded, schedule.closed, schedule.wake = deadline, False, False, None


def _move_deadline(journal: Journal, schedule: Schedule, deadline: Time | None, reason: str) -> None:
    if deadline and deadline <= journals.now():
        raise refusal(Message("that time is already past"))
    if deadline and deadline != schedule.deadline:
        if schedule.closed and phase(journal) == "locked":
            reopen(journal, reason or "—")
        journal.note("deadline", {"time": deadline.astimezone(datetime.UTC)}, reason=reason)
    elif schedule.deadline and not deadline and not journal.state.books.ended:
        journal.note("deadline", {"time": None}, reason=reason)
    _set_deadline(schedule, deadline)


def configure(journal: Journal, /, deadline: Time | None, **options: Any) -> None:
    """A new deadline also sets the hour of all those that follow. A new period counts from the present deadline.

    In a new time zone, the deadlines that are still to come keep their local hour.
    """
    schedule = schedule_of(journal)
    old, new = ZoneInfo(schedule.timezone), ZoneInfo(options.get("timezone", schedule.timezone))

    def in_new_zone(time: Time) -> Time:
        return time.astimezone(old).replace(tzinfo=new).astimezone(datetime.UTC)

    if deadline != schedule.deadline:
        _move_deadline(journal, schedule, deadline, "")
        schedule.anchor = deadline
    elif old.key != new.key or options.get("days", schedule.days) != schedule.days:
        usual = _usual_deadline(schedule)
        schedule.anchor = usual and in_new_zone(usual)
        if old.key != new.key and deadline and deadline > journals.now() and in_new_zone(deadline) != deadline:
            _move_deadline(journal, schedule, in_new_zone(deadline), "")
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
    if paused == schedule.paused:
        return
    journal.note("paused" if paused else "resumed", {}, reason=reason)
    if not paused and schedule.deadline and schedule.deadline <= journals.now() and not schedule.closed:
        _move_deadline(journal, schedule, next_deadline(schedule, journals.now()), "")
    schedule.paused, schedule.wake = paused, None
    schedule.save()


def battle_time(journal: Journal, now: Time) -> Time:
    """As after an outage, no battle's clock that ran out during a pause is acted on for as long again, up to a day."""
    match journal.entries("paused", "resumed")[-2:]:
        case [paused, resumed] if journals.now() < resumed.time + min(resumed.time - paused.time, MOST_GIVEN_BACK):
            return min(now, paused.time)
    return now


def give_time_back(journal: Journal, stopped: Time, resumed: Time) -> None:
    """After an outage, the players have at least as long as it took from them, up to a day. This turn only."""
    schedule = schedule_of(journal)
    last = closes(schedule)
    if last is None or last <= stopped or phase(journal) not in ("open", "reopened"):
        return
    lost = min(min(last, resumed) - stopped, _most_given_back(journal, schedule, stopped))
    if last < resumed + lost:
        deadline = resumed + max(lost, LEAST_GIVEN_BACK) + datetime.timedelta(seconds=59)
        deadline = deadline.replace(second=0, microsecond=0)
        journal.note("outage", {"time": deadline, "was": schedule.deadline})
        _set_deadline(schedule, deadline)
        schedule.save()


def _most_given_back(journal: Journal, schedule: Schedule, stopped: Time) -> datetime.timedelta:
    """Less for a deadline that was postponed a while ago, or a site that runs only in the evening would owe it days."""
    earlier = journal.entries("outage", turn=journal.position.date)
    postponed = earlier and Time.fromisoformat(earlier[-1].facts["time"]) == schedule.deadline
    return GIVEN_BACK_AGAIN if postponed and earlier[0].time + GIVEN_BACK_AGAIN <= stopped else MOST_GIVEN_BACK


def wait_for_battles(journal: Journal, schedule: Schedule, battles: Sequence[str]) -> None:
    """C30: the deadline has passed with battles unsettled, and orders are taken until there is a new one."""
    journal.note("waiting", {"battles": battles})
    schedule.closed = True


def stop_waiting(journal: Journal, schedule: Schedule) -> None:
    """Once the battles are settled, their fighters have as long for their orders as for their choices."""
    marks = journal.entries("waiting", "deadline", "lock", *RESOLUTIONS, turn=journal.position.date)
    if schedule.closed and marks and marks[-1].kind == "waiting":
        hours = max(1, min(journal.position.settings.choice_hours, schedule.days * 12))
        deadline = journals.now() + datetime.timedelta(hours=hours, seconds=59)
        _move_deadline(journal, schedule, deadline.replace(second=0, microsecond=0), "")


def correct_misdated(journal: Journal, schedule: Schedule) -> None:
    """Bring back a deadline that was worked out while the clock was far ahead."""
    now = journals.now()
    if schedule.deadline is None or schedule.deadline <= now + journals.FAR_AHEAD:
        return
    causes = journal.entries(*RESOLUTIONS, "undo", "rollback", "deadline", "outage")
    misdated = list(takewhile(journal.is_misdated, reversed(causes)))
    if not misdated:
        return
    if all(entry.kind == "outage" for entry in misdated):
        deadline: Time | None = max(Time.fromisoformat(misdated[-1].facts["was"]), now + LEAST_GIVEN_BACK)
    else:
        deadline = next_deadline(schedule, now)
    _move_deadline(journal, schedule, deadline, "")


def set_ready(journal: Journal, seat: Seat, ready: bool) -> None:
    Seat.objects.filter(pk=seat.pk).update(ready_for=journal.position.date if ready else None)
    Schedule.objects.filter(campaign=seat.campaign).update(wake=None)


def everyone_is_ready(journal: Journal) -> bool:
    """No one waits for a side or a player that the computer has replaced. But someone must have asked for the turn."""
    position, players = journal.position, list(Seat.objects.filter(campaign=journal.rows.campaign).exclude(side=""))
    waiting, seated = [seat for seat in players if seat.ready_for != position.date], {seat.side for seat in players}
    both_sides = all(side in seated or _computer_plays_all(position, side) for side in position.sides)
    return both_sides and len(waiting) < len(players) and all(is_replaced(journal, seat) for seat in waiting)


def is_due_early(journal: Journal, schedule: Schedule) -> bool:
    """Whether the turn is to be resolved now, before its deadline."""
    runs = schedule.early and not schedule.paused and phase(journal) not in ("over", "ended")
    return runs and not awaited_battles(journal.position) and everyone_is_ready(journal)


def is_replaced(journal: Journal, seat: Seat) -> bool:
    """A staff that has handed over only what no one plays is still in command, even if that is every formation."""
    if seat.role == "officer":
        return _computer_plays_all(journal.position, seat.side, seat.officer)
    return journal.state.books.directive(seat.side).whole_side and _computer_plays_all(journal.position, seat.side)


def _computer_plays_all(position: Position, side: str, officer: str = "") -> bool:
    own = [f for f in position.formations.values() if f.side == side and officer in ("", f.officer)]
    played = [computer_plays(f, position.settings) for f in own if not f.territorial]
    return bool(played) and all(played)
