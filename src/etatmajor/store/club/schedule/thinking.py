"""When the site has the computer think: before a turn can be resolved, and ahead of that for its comrades to read."""

import datetime
import logging
import threading
from collections.abc import Callable
from contextlib import nullcontext

from django.db import connection

from etatmajor.store import computer
from etatmajor.store.journal import Journal

RETRY = datetime.timedelta(minutes=1)  # if the thinking fails, or its process is stopped
_FIRST_PAUSE = datetime.timedelta(seconds=10)
_MOST_DOUBLINGS = 14

_ahead = threading.Semaphore()  # what no turn waits for takes one core, however many campaigns there are
_under_way: set[tuple[str, bool]] = set()
_guard = threading.Lock()


def next_time(journal: Journal) -> datetime.datetime | None:
    """When to bring a stale plan up to date. Each pause is twice the last, so a busy turn cannot fill the journal."""
    times = []
    for task in computer.unplanned(journal):
        made = computer.plans(journal, task.side)
        if not made or journal.head.number > made[-1].number:  # it has a new position or a new directive
            return journal.entry(1).time
        times.append(made[-1].time + _FIRST_PAUSE * 2 ** min(len(made) - 1, _MOST_DOUBLINGS))
    return min(times, default=None)


def start(name: str, urgent: bool, then: Callable[[], object]) -> None:
    """Think in the background, unless that is being done already. The turn waits for it if it is `urgent`."""

    def work() -> None:
        try:
            try:
                with nullcontext() if urgent else _ahead:
                    computer.prepare(name)
            finally:
                with _guard:
                    _under_way.remove((name, urgent))
            then()
        except Exception:
            logging.getLogger("etatmajor").exception("The computer's thinking failed, and will be tried again")
        finally:
            connection.close()

    with _guard:
        if (name, urgent) in _under_way:
            return
        _under_way.add((name, urgent))
    threading.Thread(target=work, daemon=True).start()
