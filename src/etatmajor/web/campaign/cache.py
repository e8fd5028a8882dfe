"""What is slow to work out and the same for a whole side, kept for the next request."""

import threading
from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar, cast

import cachetools

T = TypeVar("T")


class Cache(Protocol):
    def __call__(self, key: Hashable, make: Callable[[], T], /) -> T:
        """The key must name all that the value depends on, the reader's side above all."""


def lru_cache(size: int) -> Cache:
    keep = cachetools.cached(cachetools.LRUCache(size), key=lambda key, _: key, lock=threading.Lock())
    return cast(Cache, keep(lambda _, make: make()))
