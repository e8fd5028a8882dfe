"""What a campaign does by itself. Each is looked at under its lock, so any number of processes may run this."""

import datetime
import logging
import time
from enum import Enum, auto
from functools import partial

from django.db import connection
from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from etatmajor.campaign import Result, Sheet
from etatmajor.campaign.aftermath.clocks import answer_due, is_overdue, unanswered_calls
from etatmajor.campaign.aftermath.dice_policy import awaited_battles
from etatmajor.store import computer
from etatmajor.store import journal as journals
from etatmajor.store.battles import battle_file, enter_result, step_in, subject_of
from etatmajor.store.club import claims, dice_battles
from etatmajor.store.club.files import retention
from etatmajor.store.club.models import Schedule, Seat
from etatmajor.store.club.news import messages
from etatmajor.store.club.schedule import arrivals, deadlines, thinking, uptime
from etatmajor.store.club.story import publishing
from etatmajor.store.club.threads import digests
from etatmajor.store.club.viewer import has_neutral_umpire
from etatmajor.store.due_battles import roll_times
from etatmajor.store.journal import Journal
from etatmajor.store.journal.entry import RESOLUTIONS
from etatmajor.store.models import Entry
from etatmajor.store.orders import lock, phase
from etatmajor.store.turns import advance

LONGEST_SLEEP = datetime.timedelta(minutes=30)

log = logging.getLogger("etatmajor")


class Thinking(Enum):
    """Why the computer is to think, once the lock is released."""

    AHEAD = auto()
    URGENT = auto()  # the turn is due


def due_schedules() -> QuerySet[Schedule]:
    last = Entry.objects.filter(campaign=OuterRef("campaign")).order_by("-number").values("number")[:1]
    schedules = Schedule.objects.filter(campaign__solo=None).annotate(last=Subquery(last))
    return schedules.filter(
        Q(wake=None)
        | Q(wake__lte=uptime.horizon().deadlines)
        | Q(wake__gt=journals.now() + 2 * LONGEST_SLEEP)  # the clock has gone back
        | Q(last__gt=F("told"))
    )


def run_due(background: bool = False) -> bool:
    """Whether all went well. One campaign's failure does not hold up the others, and nor does the computer's thinking.

    A server has that done in the `background`. Otherwise it is done before this returns, after all the rest.
    """
    arrivals.wait_for_earlier()  # a turn may be resolved early, with no deadline to judge an order by
    due = due_schedules()
    went_well = True
    # Shuffled, so that several processes share the work instead of queueing for the same campaign.
    queue = [(pk, name, False) for pk, name in due.order_by("?").values_list("campaign", "campaign__name")]
    for pk, name, thinks in queue:
        try:
            if thinks:
                computer.prepare(name, apart=False)
            elif not due.filter(campaign=pk).exists():
                continue
            if background:
                _tend_in_background(name)
            elif _tend_and_log(name):
                queue.append((pk, name, True))
        except Exception:
            log.exception("The scheduler failed on campaign %d", pk)
            went_well = False
    return went_well


def _tend_in_background(name: str, wait: bool = False) -> None:
    if wait:
        arrivals.wait_for_earlier()
    if wanted := _tend_and_log(name):
        thinking.start(name, wanted is Thinking.URGENT, partial(_tend_in_background, name, wait=True))


def _tend_and_log(name: str) -> Thinking | None:
    with journals.writing(name, deadlines.AUTHOR) as journal:
        wanted = tend(journal)
    for entry in journal.written:
        if entry.kind in ("lock", "advance", "result"):  # those that both sides are told of
            log.info("Campaign %d, turn of %s: %s", journal.rows.campaign.pk, entry.turn, entry.kind)
    if journal.written and connection.vendor == "sqlite":
        time.sleep(0.1)  # SQLite has no queue: a waiting writer looks for a free lock ten times a second
    return wanted


def tend(journal: Journal) -> Thinking | None:
    wanted, rethink = None, None
    schedule, (now, battle_time) = deadlines.schedule_of(journal), uptime.horizon()
    _clear_readiness(journal, schedule)  # the umpire may have published a turn
    if not schedule.paused and not journal.state.books.ended:
        deadlines.correct_misdated(journal, schedule)
        battle_time = deadlines.battle_time(journal, battle_time)
        for battle in () if has_neutral_umpire(journal) else journal.position.battles:
            if not journal.state.books.ended:  # C34: a result may have ended it
                _run_clocks(journal, battle.sheet, battle_time)
        hurried = schedule.early and bool(journal.position.battles) and deadlines.everyone_is_ready(journal)
        dice_battles.roll_due(journal, clock=battle_time, hurried=hurried)
        wanted = _run_turn(journal, schedule, now)
        if not wanted and (rethink := thinking.next_time(journal)) and rethink <= journals.now():
            wanted = Thinking.AHEAD
        schedule.save()
        schedule = deadlines.schedule_of(journal)
    publishing.publish(journal, schedule.told)
    messages.tell_news(journal, schedule)
    retention.set_expiry(journal)
    times = [now + LONGEST_SLEEP, deadlines.closes(schedule), _reminder(schedule), *roll_times(journal)]
    times.append(now + thinking.RETRY if wanted else rethink)
    times.append(digests.queue_due(journal, schedule))
    schedule.wake = min(moment for moment in times if moment and moment > now)
    schedule.save()
    return wanted


def _clear_readiness(journal: Journal, schedule: Schedule) -> None:
    """For the turns resolved since the last look, or undoing one would have it resolved again at once."""
    if turns := [entry.turn for entry in journal.entries(*RESOLUTIONS) if entry.number > schedule.told]:
        Seat.objects.filter(campaign=journal.rows.campaign, ready_for__in=turns).update(ready_for=None)


def _reminder(schedule: Schedule) -> datetime.datetime | None:
    if schedule.reminded or schedule.deadline is None:
        return None
    return schedule.deadline - min(datetime.timedelta(days=2), datetime.timedelta(days=schedule.days) / 4)


def _run_turn(journal: Journal, schedule: Schedule, now: datetime.datetime) -> Thinking | None:
    stage = phase(journal)
    if stage in ("over", "ended"):
        return None
    late = (last := deadlines.closes(schedule)) is not None and last <= now
    if not (battles := awaited_battles(journal.position)):
        deadlines.stop_waiting(journal, schedule)
    elif late:
        deadlines.wait_for_battles(journal, schedule, battles)
        return None
    is_due = (late and schedule.automatic) or deadlines.is_due_early(journal, schedule)
    if is_due and computer.unplanned(journal):
        return Thinking.URGENT  # late orders are refused meanwhile; a lock would tell the enemy that the computer plays
    schedule.closed |= late
    if is_due:
        advance(journal)
        _clear_readiness(journal, schedule)
        dice_battles.roll_due(journal)
    elif late and stage != "locked":
        lock(journal)
    elif (reminder := _reminder(schedule)) and reminder <= now and stage != "locked":
        schedule.reminded = True
        messages.remind(journal, schedule)
    return None


def _run_clocks(journal: Journal, sheet: Sheet, now: datetime.datetime) -> None:
    """C21, with no neutral umpire to step in; and a result that is left unanswered."""
    settings = journal.position.settings
    claim, file = claims.claim_of(journal, sheet), battle_file(journal, sheet)
    if claim and not claim.disputed:
        if claim.time + claims.STANDS_AFTER <= now:
            claims.let_stand(journal, sheet, claim)
    elif file.due or ("overdue" in settings.by_dice and is_overdue(file, settings, now)):
        return  # C30: the dice will settle it
    elif is_overdue(file, settings, now) and not journal.entries("result", subject=subject_of(sheet)):
        enter_result(journal, Result(sheet.id, abandoned=True))  # but not again, if an umpire has undone that
        dice_battles.ask_for_orders(journal)
    else:
        for silent in unanswered_calls(file):
            if not answer_due(file, silent, settings):
                step_in(journal, sheet.id, silent)
