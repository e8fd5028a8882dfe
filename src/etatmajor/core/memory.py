"""Sharing a fixed amount of memory between pieces of work that run at once."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import NamedTuple

SHARED_MEGABYTES = 550  # for heavy work; the site itself and its caches take the rest of 1 GB
READING_MEGABYTES = 250  # for a process that reads an upload
_WITH_CACHES = 700  # megabytes, for the shared work and the large caches together
_PATIENCE = 180  # seconds
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from glibc's malloc.h


class Busy(Exception):
    """The memory was not free in time."""


class LargeCache(NamedTuple):
    megabytes: Callable[[], float]
    clear: Callable[[], None]


class Budget:
    """First come, first served, so that large work is never passed over for ever."""

    def __init__(self, total: float) -> None:
        self._total = self._free = total
        self._changed = threading.Condition()
        self._queue: list[object] = []

    @property
    def taken(self) -> float:
        return self._total - self._free

    def take(self, amount: float, patience: float | None = None) -> None:
        """Wait until that much is free. Work that needs more than the total runs alone."""
        needed, ticket = min(amount, self._total), object()
        with self._changed:
            self._queue.append(ticket)
            try:
                if not self._changed.wait_for(lambda: self._queue[0] is ticket and self._free >= needed, patience):
                    raise Busy
                self._free -= amount
            finally:
                self._queue.remove(ticket)
                self._changed.notify_all()

    def give_back(self, amount: float) -> None:
        with self._changed:
            self._free += amount
            self._changed.notify_all()


_shared = Budget(SHARED_MEGABYTES)
_held: ContextVar[int] = ContextVar("megabytes held", default=0)
large_caches: list[LargeCache] = []


@contextmanager
def heavy(megabytes: float) -> Iterator[None]:
    """Around whatever draws, decodes or packs something big. It must hold no lock that an order needs."""
    outer = _held.get()
    _shared.give_back(outer)  # two that each held a part would wait for the rest for ever
    try:
        _shared.take(whole := outer + round(megabytes), _PATIENCE)
    except Busy:
        _shared.give_back(-outer)
        raise
    token = _held.set(whole)
    try:
        _make_room()
        yield
    finally:
        _held.reset(token)
        _shared.give_back(whole - outer)


def _make_room() -> None:
    """Empty the largest caches, until the rest fit beside the work that is under way."""
    for cache in sorted(large_caches, key=lambda each: each.megabytes(), reverse=True):
        if _shared.taken + sum(each.megabytes() for each in large_caches) > _WITH_CACHES:
            cache.clear()


def share_heap(give_back: bool = False) -> None:
    """On Linux each thread gets a heap of its own, which reserves 64 MB and keeps what is freed in it.

    With `give_back`, a large block returns to the system as soon as it is freed, which suits a server.
    """
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # only glibc has it
            (mallopt := ctypes.CDLL(None).mallopt)(_M_ARENA_MAX, 2)
            if give_back:
                mallopt(_M_MMAP_THRESHOLD, 2**20)
