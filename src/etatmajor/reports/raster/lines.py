"""Paths of straight lines, and the outlines of their strokes. A point is a complex number, x + iy."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]
Integers = NDArray[np.signedinteger]

_MARK = 2_000_000_000  # in place of M, among the numbers
_MOST_MITRE = 2.5  # pixels
_NOT_STRAIGHT = re.compile(r"[^-\d. MlZ]")


class Lines(NamedTuple):
    """Segments, each from a start to an end."""

    starts: Points
    ends: Points

    def only(self, wanted: NDArray[np.bool_] | Integers | slice) -> "Lines":
        return Lines(self.starts[wanted], self.ends[wanted])

    def placed(self, x: float, y: float, scale: float) -> "Lines":
        return Lines(*(points * scale + complex(x, y) for points in self))


def is_straight(d: str) -> bool:
    """Whether it has only what the maps write for lines: points after M, or one point and then steps after l."""
    return not _NOT_STRAIGHT.search(d)


def read_path(d: str, close_all: bool = False) -> Lines:
    parts = d.split("M")[1:]
    numbers = d.replace("-", " -").replace("l", " ").replace("Z", "").replace("M", f" {_MARK} 0 ")
    points = np.fromstring(numbers, float if "." in d else int, sep=" ").astype(float).view(complex)
    marks = points.real == _MARK
    points, firsts = points[~marks], np.flatnonzero(marks) - np.arange(len(parts))
    counts = np.diff(firsts, append=len(points))
    if "l" in d:
        totals = points.cumsum()
        walked = totals - np.repeat((totals - points)[firsts], counts)
        points = np.where(np.repeat(["l" in part for part in parts], counts), walked, points)
    ends, lasts = np.roll(points, -1), firsts + counts - 1
    ends[lasts] = np.where([close_all or part.endswith("Z") for part in parts], points[firsts], points[lasts])
    return Lines(points, ends)


def ring(points: NDArray[np.complexfloating]) -> Lines:
    return Lines(points.astype(complex), np.roll(points, -1).astype(complex))


def dashed(lines: Lines, on: float, off: float) -> Lines:
    lengths = np.abs(lines.ends - lines.starts)
    before = lengths.cumsum() - lengths
    along = before - np.maximum.accumulate(np.where(_breaks(lines), before, 0))  # from the start of its own line
    period = on + off
    first = (along // period).astype(np.int32)
    counts = ((along + lengths) // period).astype(np.int32) - first + 1
    segment = np.repeat(np.arange(len(counts)), counts)
    begins = counted(first, counts) * period - along[segment]
    shares = np.clip(np.array([begins, begins + on]) / np.maximum(lengths[segment], 1e-9), 0, 1)
    starts, ends = lines.only(segment)
    return Lines(*(starts * (1 - share) + ends * share for share in shares)).only(shares[0] < shares[1])


def stroked(lines: Lines, width: float, round_ends: bool) -> Lines:
    """The outline goes out along one side of each line and back along the other, with round joins."""
    lines = lines.only(lines.starts != lines.ends)
    count, firsts = len(lines.starts), np.flatnonzero(_breaks(lines))
    lasts = np.append(firsts[1:], count)[: len(firsts)] - 1
    closed = lines.starts[firsts] == lines.ends[lasts]
    following = np.concatenate([np.arange(count) + 1, np.arange(count) + count - 1])
    following[lasts] = np.where(closed, firsts, lasts + count)
    following[firsts + count] = np.where(closed, lasts + count, firsts)
    starts, ends = np.concatenate(lines), np.concatenate(lines[::-1])
    aside = (ends - starts) / np.abs(ends - starts) * (0.5j * width)
    turns = np.angle(aside[following] / aside)
    turns[np.concatenate([lasts[~closed], firsts[~closed] + count])] = -np.pi if round_ends else np.pi
    # At a slight bend the two sides simply meet, which leaves a third as many edges to follow.
    reach = np.tan(turns / 2)
    slight = np.abs(reach) * width < _MOST_MITRE
    froms, tos = starts + aside, ends + aside * (1 + 1j * reach * slight)
    froms[following[slight]] = tos[slight]
    # On the inside of a sharper one it passes through the line's own corner, so that short segments leave no hole.
    sharp = np.flatnonzero(~slight)
    arcs = np.exp(1j * np.outer((0.2, 0.4, 0.6, 0.8), turns[sharp])) * (aside[sharp] * (turns[sharp] < 0))
    joins = (ends[sharp] + arcs).ravel()
    return Lines(np.concatenate([froms, tos[sharp], joins]), np.concatenate([tos, joins, froms[following[sharp]]]))


def _breaks(lines: Lines) -> NDArray[np.bool_]:
    """The segments that do not go on from the one before."""
    breaks = np.ones(len(lines.starts), bool)
    breaks[1:] = lines.starts[1:] != lines.ends[:-1]
    return breaks


def counted(firsts: Integers, counts: Integers) -> Integers:
    """So many numbers from each first one, end to end."""
    numbers = np.repeat(firsts - (counts.cumsum(dtype=firsts.dtype) - counts), counts)
    numbers += np.arange(len(numbers), dtype=numbers.dtype)
    return numbers
