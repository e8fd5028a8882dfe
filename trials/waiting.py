"""Waiting for something to happen, or for a moment of the real clock."""

import time
from collections.abc import Callable


def wait_until(condition: Callable[[], object], seconds: float = 60, every: float = 0.25) -> bool:
    """Whether it came true in time."""
    began = time.monotonic()
    while not condition():
        if time.monotonic() > began + seconds:
            return False
        time.sleep(every)
    return True


def sleep_until(timestamp: float) -> None:
    time.sleep(max(0, timestamp - time.time()))
