"""Keeping the results of work that a board repeats at every move."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")
_MOST_OBJECTS = 16_384


def cached_by_identity(function: Callable[[T], R]) -> Callable[[T], R]:
    """For a function of one frozen value that is slow to hash, as one with fractions is."""
    known: dict[int, tuple[T, R]] = {}  # with the value itself, so that no other can take its id

    @wraps(function)
    def cached(value: T) -> R:
        if (found := known.get(id(value))) is None:
            if len(known) >= _MOST_OBJECTS:
                known.clear()
            found = known[id(value)] = value, function(value)
        return found[1]

    return cached


class Latest:
    """The last result under each name, for as long as what it was made from stays equal."""

    def __init__(self) -> None:
        self._made: dict[Hashable, tuple[object, Any]] = {}

    def get(self, name: Hashable, inputs: object, make: Callable[[], R]) -> R:
        """Neither `inputs` nor the result may be changed afterwards."""
        if (found := self._made.get(name)) is None or found[0] != inputs:
            found = self._made[name] = inputs, make()
        result: R = found[1]
        return result
