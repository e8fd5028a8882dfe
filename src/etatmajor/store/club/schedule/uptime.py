"""Whether the site was there for its players. Each process that serves it reports every few seconds.

The reports tell the scheduler which deadlines have no order still waiting. A gap in them is an outage, and the
players get that time back.
"""

import datetime
import logging
import secrets
from typing import NamedTuple

from django.db import transaction

from etatmajor.core import DatabaseError
from etatmajor.formats.canonical_json import plain
from etatmajor.store import journal as journals
from etatmajor.store.club.models import Schedule, Uptime
from etatmajor.store.club.schedule import arrivals, deadlines

Time = datetime.datetime

SILENCE = datetime.timedelta(minutes=1)  # after this, a process is taken to have stopped, or to be asleep

log = logging.getLogger("etatmajor")


class Report(NamedTuple):
    made: Time
    answered_until: Time


class Horizon(NamedTuple):
    """The times up to which the scheduler may act."""

    deadlines: Time
    battles: Time


def _reports(row: Uptime, now: Time) -> dict[str, Report]:
    """Those dated ahead come from a clock that has since been put right."""
    reports = {name: Report(*map(Time.fromisoformat, times)) for name, times in row.reports.items()}
    return {name: report for name, report in reports.items() if report.made < now + SILENCE}


def horizon() -> Horizon:
    until = arrivals.answered_until()
    row, now = Uptime.objects.first() or Uptime(), journals.now()
    until = min([until, *(report.answered_until for report in _reports(row, now).values())])
    if row.stopped and row.excused_until and row.stopped < now < row.excused_until:
        return Horizon(until, min(until, row.stopped))
    return Horizon(until, until)


def is_up_to_date() -> bool:
    """False if the reports have stopped, since no deadline is then acted on."""
    return horizon().deadlines > journals.now() - arrivals.LONGEST_WAIT - SILENCE


class Reporter:
    """One for each process that serves the site."""

    def __init__(self) -> None:
        self._name = secrets.token_hex(8)
        self._last: Time | None = None
        self._faults = self._faults_reported = 0

    def note_fault(self) -> None:
        """The database has refused someone's form."""
        self._faults += 1

    @property
    def was_interrupted(self) -> bool:
        """Whether this process has started, slept or lost its database since its last report."""
        return self._last is None or self._last < journals.now() - SILENCE or self._faults != self._faults_reported

    def report(self) -> None:
        answered = arrivals.answered_until()  # first: a request that fails is noted before it counts as answered
        faults, interrupted = self._faults, self.was_interrupted
        try:
            with transaction.atomic():
                now = self._save(answered, interrupted)
        except Exception:
            self.note_fault()
            raise
        self._last, self._faults_reported = now, faults

    def _save(self, answered: Time, interrupted: bool) -> Time:
        row, now = Uptime.objects.select_for_update().get_or_create(pk=1)[0], journals.now()
        reports = _reports(row, now)
        if reports and interrupted:  # the site was up for as long as any process was
            stopped = min(now, max(report.answered_until for report in reports.values()))
            _excuse_battles(row, stopped, now)
            _postpone_deadlines(stopped, now)
        reports[self._name] = Report(now, answered)
        row.reports = {name: plain(list(report)) for name, report in reports.items() if report.made >= now - SILENCE}
        row.save()
        return now


def _excuse_battles(row: Uptime, stopped: Time, now: Time) -> None:
    """No battle's clock that ran out during the outage is acted on, until the players have had that time back."""
    until = now + min(now - stopped, deadlines.MOST_GIVEN_BACK)
    if not (row.excused_until and until < row.excused_until <= now + deadlines.MOST_GIVEN_BACK):
        row.stopped, row.excused_until = stopped, until


def _postpone_deadlines(stopped: Time, now: Time) -> None:
    near = Schedule.objects.filter(paused=False, closed=False, deadline__lt=now + (now - stopped))
    for pk, name in list(near.order_by("campaign").values_list("campaign", "campaign__name")):
        try:
            with journals.writing(name, deadlines.AUTHOR) as journal:
                deadlines.give_time_back(journal, stopped, now)
        except DatabaseError:
            raise
        except Exception:  # one damaged campaign must not stop every other's deadlines
            log.exception("The deadline of campaign %d could not be postponed", pk)
