"""Placing names on a picture where they hide nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import ceil, dist

from etatmajor.reports.svg import Point

Box = tuple[float, float, float, float]  # left, top, right, bottom
_CELL = 4  # pixels


class Lettering:
    """Keeps, for each small cell of the picture, the harm of covering it."""

    def __init__(self, frame: Box) -> None:
        self._frame = frame
        self._harm: defaultdict[tuple[int, int], float] = defaultdict(float)

    def avoid(self, at: Point, half_width: float, half_height: float, harm: float = 100) -> None:
        for cell in _cells(at, half_width, half_height):
            self._harm[cell] += harm

    def avoid_line(self, one: Point, other: Point, harm: float) -> None:
        steps = ceil(dist(one, other) / _CELL) or 1
        for step in range(steps):
            x, y = (start + (end - start) * step / steps for start, end in zip(one, other, strict=True))
            self.avoid((x, y), 0, 0, harm)

    def place(self, width: float, height: float, wishes: Iterable[tuple[Point, float]]) -> Point | None:
        """The best centre for a name among those wished, each with its cost. None if all would hide a figure."""
        left, top, right, bottom = self._frame
        best, least = None, 100.0
        for (x, y), cost in sorted(wishes, key=lambda wish: wish[1]):
            if cost >= least:
                break
            if left <= x - width / 2 and x + width / 2 <= right and top <= y - height / 2 and y + height / 2 <= bottom:
                harm = cost + sum(self._harm.get(cell, 0) for cell in _cells((x, y), width / 2, height / 2))
                if harm < least:
                    best, least = (x, y), harm
        if best:
            self.avoid(best, width / 2 + 3, height / 2 + 1)
            self.avoid(best, width / 2 + 12, height / 2 + 10, harm=0.2)  # or two names read as one
        return best


def around(at: Point, width: float, height: float, clearance: float) -> Iterator[tuple[Point, float]]:
    """Wishes for a name beside a point: above or below it by preference."""
    x, y = at
    across, down = clearance + width / 2, clearance + height / 2
    for cost, dx, dy in ((0, 0, -down), (0.5, 0, down), (1, across, 0), (1, -across, 0)):
        yield (x + dx, y + dy), cost
    for dx in (-width / 2, width / 2):
        yield from (((x + dx, y + dy), 1.5) for dy in (-down, down))


def _cells(at: Point, half_width: float, half_height: float) -> Iterator[tuple[int, int]]:
    columns = range(int((at[0] - half_width) // _CELL), int((at[0] + half_width) // _CELL) + 1)
    rows = range(int((at[1] - half_height) // _CELL), int((at[1] + half_height) // _CELL) + 1)
    return ((column, row) for column in columns for row in rows)
