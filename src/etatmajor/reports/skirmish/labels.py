"""Placing names on a picture where they hide nothing."""

from collections.abc import Iterable, Iterator

import numpy as np

from etatmajor.reports.svg import Point

Box = tuple[float, float, float, float]  # left, top, right, bottom
_CELL = 4  # pixels
_MOST_LINES = 2000


class Lettering:
    """Keeps, for each small cell of the picture, the harm of covering it."""

    def __init__(self, frame: Box) -> None:
        self._frame = frame
        self._harm = np.zeros((int(frame[2] // _CELL) + 1, int(frame[3] // _CELL) + 1))
        self._lines: list[tuple[float, float, float, float, float]] = []  # to be laid on the cells all at once

    def avoid(self, at: Point, half_width: float, half_height: float, harm: float = 100) -> None:
        self._harm[_cells(at, half_width, half_height)] += harm

    def avoid_line(self, one: Point, other: Point, harm: float) -> None:
        self._lines.append((*one, *other, harm))
        if len(self._lines) >= _MOST_LINES:
            self._lay_lines()

    def _lay_lines(self) -> None:
        lines, self._lines = np.array(self._lines), []
        starts, along = lines[:, :2], lines[:, 2:4] - lines[:, :2]
        steps = np.maximum(np.ceil(np.hypot(*along.T) / _CELL), 1).astype(np.intp)
        line = np.repeat(np.arange(len(lines)), steps)
        step = np.arange(len(line)) - (steps.cumsum() - steps)[line]
        cells = ((starts[line] + along[line] * step[:, None] / steps[line, None]) // _CELL).astype(np.intp)
        shown = ((cells >= 0) & (cells < self._harm.shape)).all(axis=1)
        np.add.at(self._harm, (cells[shown, 0], cells[shown, 1]), lines[line[shown], 4])

    def place(self, width: float, height: float, wishes: Iterable[tuple[Point, float]]) -> Point | None:
        """The best centre for a name among those wished, each with its cost. None if all would hide a figure."""
        if self._lines:
            self._lay_lines()
        left, top, right, bottom = self._frame
        best, least = None, 100.0
        for (x, y), cost in sorted(wishes, key=lambda wish: wish[1]):
            if cost >= least:
                break
            if left <= x - width / 2 and x + width / 2 <= right and top <= y - height / 2 and y + height / 2 <= bottom:
                harm = cost + float(self._harm[_cells((x, y), width / 2, height / 2)].sum())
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


def _cells(at: Point, half_width: float, half_height: float) -> tuple[slice, slice]:
    x, y = at
    columns = slice(max(int((x - half_width) // _CELL), 0), max(int((x + half_width) // _CELL) + 1, 0))
    return columns, slice(max(int((y - half_height) // _CELL), 0), max(int((y + half_height) // _CELL) + 1, 0))
