"""Waiting for something to happen, or for a moment of the real clock."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager


def wait_until(condition: Callable[[], object], seconds: float = 60, every: float = 0.25) -> bool:
    """Whether it came true in time."""
    began = time.monotonic()
    while not condition():
        if time.monotonic() > began + seconds:
            return False
        time.sleep(every)
    return True


@contextmanager
def repeating(chores: Sequence[tuple[Callable[[], object], float]]) -> Iterator[None]:
    """Until the block ends, each chore is done again and again in a thread of its own, after its pause in seconds."""
    stopping = threading.Event()

    def repeat(chore: Callable[[], object], pause: float) -> None:
        while not stopping.wait(pause):
            chore()

    with ThreadPoolExecutor(len(chores)) as pool:
        running = [pool.submit(repeat, *chore) for chore in chores]
        try:
            yield
        finally:
            stopping.set()
    for each in running:
        each.result()  # a chore that broke must not pass for a quiet one


def sleep_until(timestamp: float) -> None:
    time.sleep(max(0, timestamp - time.time()))
