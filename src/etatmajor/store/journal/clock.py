"""The time, as the computer's clock gives it, less that clock's short jumps."""

import datetime
import threading
import time
from collections.abc import Callable

TOLERANCE = 5  # seconds: a smaller correction is followed at once
PROOF = 300  # seconds for which a jump must last before it is believed


def elapsed() -> float:
    """Seconds on a counter that cannot be set. On Linux and macOS, `monotonic` would stop while a laptop sleeps."""
    counter = getattr(time, "CLOCK_BOOTTIME", getattr(time, "CLOCK_MONOTONIC_RAW", None))  # the second is for macOS
    return time.monotonic() if counter is None else time.clock_gettime(counter)


class SteadyClock:
    """A sleep that the counter missed looks like a jump that lasts, and is believed in the same way."""

    def __init__(self, wall: Callable[[], float] = time.time, counter: Callable[[], float] = elapsed) -> None:
        self._wall, self._counter = wall, counter
        self._lock = threading.Lock()
        self._offset = self._seen = wall() - counter()  # from the counter to the clock: as believed, and as last seen
        self._seen_since = counter()

    def now(self) -> datetime.datetime:
        with self._lock:
            count = self._counter()
            offset = self._wall() - count
            if abs(offset - self._seen) > TOLERANCE:
                self._seen_since = count
            self._seen = offset
            if abs(offset - self._offset) <= TOLERANCE or count - self._seen_since >= PROOF:
                self._offset = offset
            return datetime.datetime.fromtimestamp(count + self._offset, datetime.UTC)
