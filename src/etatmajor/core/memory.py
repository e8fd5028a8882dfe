"""Sharing a fixed amount of memory between pieces of work that run at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Budget:
    """First come, first served, so that large work is never passed over for ever."""

    def __init__(self, total: float) -> None:
        self._total = self._free = total
        self._changed = threading.Condition()
        self._queue: list[object] = []

    @contextmanager
    def taking(self, amount: float, patience: float | None = None) -> Iterator[None]:
        """Wait until that much is free, or raise `TimeoutError`. Work that needs more than the total runs alone."""
        amount, ticket = min(amount, self._total), object()
        with self._changed:
            self._queue.append(ticket)
            try:
                if not self._changed.wait_for(lambda: self._queue[0] is ticket and self._free >= amount, patience):
                    raise TimeoutError
                self._free -= amount
            finally:
                self._queue.remove(ticket)
                self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._free += amount
                self._changed.notify_all()
