"""When a request reached this process, and which of those that may hold an order are still unanswered."""

import datetime
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from etatmajor.store import journal as journals

LONGEST_WAIT = datetime.timedelta(minutes=2)  # a request that is stuck for longer holds up no turn

_current: ContextVar["Arrival | None"] = ContextVar("arrival", default=None)
_unanswered: list["Arrival"] = []  # the oldest first
_changed = threading.Condition()


class Arrival:
    """Make one as soon as a request has been received whole. The turn waits for it if it is `awaited`."""

    def __init__(self, awaited: bool) -> None:
        with _changed:
            self.time = journals.now()
            if awaited:
                _unanswered.append(self)

    @contextmanager
    def answering(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)
            self.close()

    def close(self) -> None:
        with _changed:
            if self in _unanswered:
                _unanswered.remove(self)
                _changed.notify_all()


def arrival_time() -> datetime.datetime:
    """That of the request being answered. Under another server, or with no request, it is the present."""
    arrival = _current.get()
    return arrival.time if arrival else journals.now()


def _awaited() -> list[Arrival]:
    oldest = journals.now() - LONGEST_WAIT
    return [each for each in _unanswered if each.time > oldest]


def answered_until() -> datetime.datetime:
    """Every awaited request that arrived before this time has had its answer."""
    with _changed:
        return min([journals.now(), *(each.time for each in _awaited())])


def wait_for_earlier(seconds: float = 20) -> None:
    """Let the requests that arrived before this one finish. Call it before the lock is taken, since they need that."""
    with _changed:
        waiting, own = _awaited(), _current.get()
        earlier = set(waiting[: waiting.index(own)] if own in waiting else waiting)
        _changed.wait_for(lambda: earlier.isdisjoint(_unanswered), seconds)
