"""Straight segments by the hundred thousand, and finding those near a line. A point is a complex number, x + iy."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etatmajor.core.time_limit import check_deadline
from etatmajor.skirmish.links import SLACK
from etatmajor.skirmish.roster import Point

Points = NDArray[np.complex128]
Numbers = NDArray[np.float64]
Indices = NDArray[np.intp]

_FAN = 4  # the boxes within a box
_MOST_CUTS = 100_000
_BATCH = 8_000  # pairs that are tested at once


class Lines:
    """The lines of a search. The searcher may drop one, shorten it or lessen its reach, which spares later work."""

    def __init__(self, starts: Points, ends: Points, reach: float, sides: Indices | None = None) -> None:
        self.starts, self.ends = starts, ends.copy()
        self.reach = np.full(len(starts), reach)
        self.sides = sides

    def drop(self, which: NDArray[Any]) -> None:
        self.ends[which] = np.nan

    @property
    def dropped(self) -> NDArray[np.bool_]:
        return np.isnan(self.ends)


class Segments:
    """A tree of bounding boxes.

    Shapely's trees take a line for its own bounding box, which may hold half the table, and cannot stop at a first hit.
    """

    def __init__(self, starts: Points, ends: Points, sides: Indices | None = None) -> None:
        """A segment with a side is never found by a line of that side."""
        self.starts, self.ends = starts, ends
        whole, starts, ends = _pieces(starts, ends)
        order, owners = _z_order((starts + ends) / 2), np.zeros(len(whole)) if sides is None else sides[whole]
        self._order = whole[order]
        one, other = (np.stack([each.real, each.imag, owners])[:, order] for each in (starts, ends))
        low, high = np.minimum(one, other), np.maximum(one, other)
        self._levels = []  # from the segments up: each box's middle, half its size, and its side if it has only one
        while low.size:
            middle, half = (high + low) / 2, (high - low) / 2
            self._levels.append((*middle[:2], *half[:2], np.where(half[2] == 0, middle[2], -1)))
            firsts = np.arange(0, low.shape[1], _FAN)
            if low.shape[1] == 1:
                break
            low, high = np.minimum.reduceat(low, firsts, axis=1), np.maximum.reduceat(high, firsts, axis=1)

    def near(self, lines: Lines) -> Iterator[tuple[Indices, Indices]]:
        """Batches of lines, each beside a segment that may be within its reach. A pair may come twice.

        It goes depth first, so that a line which hits much is dropped early.
        """
        line = np.flatnonzero(~lines.dropped)
        waiting = _batches(len(self._levels) - 1, line, np.zeros_like(line)) if self._levels else []
        while waiting:
            check_deadline()
            level, line, box = waiting.pop()
            meets = self._meets(level, box, lines, line)
            line, box = line[meets], box[meets]
            if level:
                line, box = np.tile(line, _FAN), (box * _FAN + np.arange(_FAN)[:, None]).ravel()
                exists = box < len(self._levels[level - 1][0])
                waiting += _batches(level - 1, line[exists], box[exists])
            elif len(line):
                yield line, self._order[box]

    def _meets(self, level: int, box: Indices, lines: Lines, line: Indices) -> NDArray[np.bool_]:
        x, y, half_width, half_height, sides = self._levels[level]
        start, reach = lines.starts[line], lines.reach[line] + SLACK
        half = (lines.ends[line] - start) / 2
        dx, dy = x[box] - start.real - half.real, y[box] - start.imag - half.imag
        wide, high, across, down = half_width[box] + reach, half_height[box] + reach, abs(half.real), abs(half.imag)
        meets: NDArray[np.bool_] = (abs(dx) <= wide + across) & (abs(dy) <= high + down)
        meets &= abs(half.real * dy - half.imag * dx) <= wide * down + high * across
        return meets if lines.sides is None else meets & (sides[box] != lines.sides[line])


def as_points(points: Iterable[Point]) -> Points:
    return np.fromiter(chain.from_iterable(points), np.float64).view(np.complex128)


def as_pair(point: complex) -> Point:
    return float(point.real), float(point.imag)


def rounded(point: Point) -> Point:
    return round(point[0], 3), round(point[1], 3)


def offset(points: Points, starts: Points, ends: Points) -> Numbers:
    """How far each point is to the left of the endless line through two others."""
    along, away = ends - starts, points - starts
    return (along.real * away.imag - along.imag * away.real) / abs(along)


def nearest(points: Points, starts: Points, ends: Points) -> Points:
    """The point of each segment that is nearest to another point."""
    along, away = ends - starts, points - starts
    square = np.maximum(along.real**2 + along.imag**2, 1e-300)
    return starts + along * np.clip((along.real * away.real + along.imag * away.imag) / square, 0, 1)


def least_of_each(line: Indices, *keys: NDArray[Any]) -> Indices:
    """For each line that occurs, the index of its pair whose keys are least."""
    order = np.lexsort((*reversed(keys), line))
    return order[np.flatnonzero(np.diff(line[order], prepend=-1))]


def _batches(level: int, line: Indices, box: Indices) -> list[tuple[int, Indices, Indices]]:
    return [(level, line[at : at + _BATCH], box[at : at + _BATCH]) for at in range(0, len(line), _BATCH)]


def _pieces(starts: Points, ends: Points) -> tuple[Indices, Points, Points]:
    """Segments that run far across the table are cut up, or every box would hold all of it."""
    lengths, across = abs(ends - starts), abs(starts - starts[:1]).max(initial=1)
    counts = (lengths // max(across / 16, lengths.sum() / _MOST_CUTS)).astype(np.intp) + 1
    whole = np.repeat(np.arange(len(starts)), counts)
    piece, step = np.arange(len(whole)) - (counts.cumsum() - counts)[whole], ((ends - starts) / counts)[whole]
    return whole, starts[whole] + step * piece, starts[whole] + step * (piece + 1)


def _z_order(points: Points) -> Indices:
    """An order that keeps neighbours together. It goes by rank, so that one far point does not squeeze the rest."""
    x, y = (np.unique(axis, return_inverse=True)[1] for axis in (points.real, points.imag))
    code = np.zeros(len(points), np.int64)
    for bit in range(len(points).bit_length()):
        code |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << 2 * bit + 1
    return np.argsort(code)
