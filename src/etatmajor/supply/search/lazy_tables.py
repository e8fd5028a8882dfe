"""Tables that fill themselves, so that a large map costs only what is looked at."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """Unlike `functools.cache`, a hit is a plain dictionary look-up, which the searches make by the million."""

    __slots__ = ("_make",)

    def __init__(self, make: Callable[[K], V]) -> None:
        self._make = make

    def __missing__(self, key: K) -> V:
        value = self[key] = self._make(key)
        return value


class RecentMemo(Memo[K, V]):
    """One that can be told to drop what is no longer asked for."""

    __slots__ = ("_older",)

    def __init__(self, make: Callable[[K], V]) -> None:
        super().__init__(make)
        self._older: dict[K, V] = {}

    def __missing__(self, key: K) -> V:
        value = self[key] = self._older.pop(key) if key in self._older else self._make(key)
        return value

    def age(self) -> None:
        """Drop what has not been asked for since the last call."""
        self._older = dict(self)
        self.clear()

    def drop(self) -> None:
        self._older = {}
        self.clear()
