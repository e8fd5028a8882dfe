"""What is slow to work out and the same for a whole side, kept for the next request."""

import tempfile
import threading
import weakref
from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar, cast

import cachetools

from etatmajor.core import memory

T = TypeVar("T")

_MOST_PICTURES, _PICTURE_BYTES = 60, 300 * 2**20


class Cache(Protocol):
    def __call__(self, key: Hashable, make: Callable[[], T], /) -> T:
        """The key must name all that the value depends on, the reader's side above all."""


def lru_cache(size: int, weigh: Callable[[Any], int] | None = None, megabytes: float = 0) -> Cache:
    """`size` counts the values, or else adds up their weights.

    One that says how many `megabytes` it holds when it is full is emptied when memory is short.
    """
    values = cachetools.LRUCache[Hashable, Any](size, weigh)
    keep = cachetools.cached(values, key=lambda key, _: key, lock=threading.Lock())
    cache = keep(lambda _, make: make())
    if megabytes:
        memory.large_caches.append(memory.LargeCache(lambda: megabytes * values.currsize / size, cache.cache_clear))
    return cast(Cache, cache)


def one_maker(cache: Cache) -> Cache:
    """Those who ask for a value while it is being made wait for it, and do not make it again."""
    locks: weakref.WeakValueDictionary[Hashable, threading.Lock] = weakref.WeakValueDictionary()
    listing = threading.Lock()

    def cached(key: Hashable, make: Callable[[], T], /) -> T:
        with listing:
            lock = locks.setdefault(key, threading.Lock())
        with lock:
            return cache(key, make)

    return cached


class _OnDisk:
    """In a file with no name, which goes when it is dropped or the process ends."""

    def __init__(self, content: bytes) -> None:
        self.size, self._lock = len(content), threading.Lock()
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (closed with this object)
        weakref.finalize(self, self._file.close)
        self._file.write(content)

    def read(self) -> bytes:
        with self._lock:
            self._file.seek(0)
            return self._file.read()


_pictures = one_maker(lru_cache(_PICTURE_BYTES, lambda kept: max(kept.size, _PICTURE_BYTES // _MOST_PICTURES)))


def kept_picture(key: Hashable, make: Callable[[], bytes]) -> bytes:
    """A download, drawn once. One of a scan may weigh 50 MB, so they are kept on disk."""
    return _pictures(key, lambda: _OnDisk(make())).read()
