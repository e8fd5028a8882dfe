"""A limit on the time that one request may compute for.

No limit on size gives one: a small board with long ranges, or costs of nothing, takes minutes to search.
"""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from etatmajor.core.errors import InputError, refusal
from etatmajor.core.messages import Message

MOST_SECONDS = 20.0


class _Stopped(Exception):
    """Not an `InputError`, which the rules may catch and pass over."""


def too_long() -> InputError:
    cause = Message(
        "the site gives up on this after {seconds} seconds; try something smaller, or use the commands",
        seconds=round(MOST_SECONDS),
    )
    return refusal(cause)


@contextmanager
def limited() -> Iterator[None]:
    """The block may be stopped at any line, so it must write nothing, and what it was filling in must be dropped."""
    thread, guard = ctypes.c_ulong(threading.get_ident()), threading.Lock()
    running, stopped = True, False

    def stop() -> None:
        nonlocal stopped
        with guard:
            if stopped := running:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Stopped))

    timer = threading.Timer(MOST_SECONDS, stop)
    timer.daemon = True
    try:
        try:
            timer.start()
            yield
        finally:
            with guard:
                running = False
            timer.cancel()
    except Exception:
        if stopped:  # a reader may have taken `_Stopped` for a fault of its file
            raise too_long() from None
        raise
