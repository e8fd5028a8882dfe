"""A limit on the time that one piece of work may take. Searches check it as they go; a command sets none."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from etatmajor.core.errors import InputError, refusal
from etatmajor.core.messages import Message

MOST_SECONDS = 20.0
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


class _OutOfTime(Exception):
    """Not an `InputError`, which a search may catch and pass over."""


def too_long() -> InputError:
    cause = Message(
        "the site gives up on this after {seconds} seconds; try something smaller, or use the commands",
        seconds=round(MOST_SECONDS),
    )
    return refusal(cause)


@contextmanager
def time_limit() -> Iterator[None]:
    """The block may be stopped at any `check_deadline`, so what it was filling in must then be dropped."""
    token = _deadline.set(_deadline.get() or time.monotonic() + MOST_SECONDS)
    try:
        yield
    except _OutOfTime:
        raise too_long() from None
    finally:
        _deadline.reset(token)


def check_deadline() -> None:
    if (deadline := _deadline.get()) is not None and time.monotonic() > deadline:
        raise _OutOfTime


def seconds_left() -> float:
    """For work that cannot call `check_deadline` as it goes. It must call it when it stops."""
    deadline = _deadline.get()
    return math.inf if deadline is None else max(deadline - time.monotonic(), 0) + 0.01
