"""Finding room for the names of places, and for other labels, among the counters and each other."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache, partial
from typing import NamedTuple

from etatmajor.reports import svg
from etatmajor.reports.supply.canvas import HEX, Canvas, Plane
from etatmajor.reports.supply.map.parts import Part, text
from etatmajor.reports.supply.map.style import HALO

Box = tuple[float, float, float, float]  # its centre, its width and its height
Square = tuple[float, float]

SIZE = 15
_LABEL_WEIGHT = 1000  # to cover a label is far worse than to cover the edge of a counter
_TRIES_FROM_AFAR = 6  # where a name may be left out, a long search is not worth its time
_SQUARE = 3 * HEX
_LONGEST = 9  # times the size of its letters
_AROUND = ((0, 1), (0, -1), (1, 0), (-1, 0), (0.6, 1), (-0.6, 1), (0.6, -1), (-0.6, -1), (1, 0.7), (-1, 0.7))


class Room:
    """What is free among some pieces, none of which is larger than a hex, and among the labels placed so far."""

    def __init__(self, plane: Plane, boxes: Iterable[Box]) -> None:
        self._size = (plane.width, plane.height) if isinstance(plane, Canvas) else None
        self._pieces: defaultdict[Square, list[Box]] = defaultdict(list)  # by the square of their centre
        self._labels: dict[Square, tuple[Box, ...]] = {}  # by each square that they reach
        for box in boxes:
            self._pieces[box[0] // _SQUARE, box[1] // _SQUARE].append(box)

    def unlettered(self) -> "Room":
        """The same, without the labels that were placed."""
        room = copy(self)
        room._labels = {}
        return room

    def take(self, boxes: Iterable[Box], most: float = math.inf) -> Box | None:
        """The best of them is no longer free."""
        if best := self.best(boxes, most):
            self.fill(best)
        return best

    def fill(self, box: Box) -> None:
        for square in _squares(box):
            self._labels[square] = (*self._labels.get(square, ()), box)

    def near(self, box: Box) -> object:
        """All that can cover any part of it."""
        squares = _squares(box)
        return [*map(self._pieces.get, squares), *map(self._labels.get, squares)]

    def best(self, boxes: Iterable[Box], most: float) -> Box | None:
        """The first that is free, or else the least covered, unless more than `most` of each is covered."""
        best = None
        for box in map(self._inside, boxes) if self._size else boxes:
            squares = _squares(box)
            covered = _covered(box, [piece for square in squares for piece in self._pieces.get(square, ())])
            if covered < most:
                labels = {label for square in squares for label in self._labels.get(square, ())}
                if (covered := covered + _LABEL_WEIGHT * _covered(box, labels)) < most:
                    best, most = box, covered
            if not covered:
                break
        return best

    def _inside(self, box: Box) -> Box:
        (x, y, width, height), (right, foot) = box, self._size or (0, 0)
        return max(width / 2, min(x, right - width / 2)), max(height / 2, min(y, foot - height / 2 + 8)), width, height


def draw_names(plane: Plane, room: Room, size: float = SIZE, most: float = math.inf) -> list[Part]:
    """Each near its place. They are drawn last, so nothing hides them. `most` is as in `Room.take`."""
    drawn = []
    for hex, name in plane.map.place_at.items():
        for x, y in map(plane.at, plane.shown([hex])):
            inputs = name, most, room.near((x, y, *_layouts(name, size).span))
            box, rows = plane.drawn.get(("name", hex, size), inputs, partial(_draw_name, room, name, x, y, size, most))
            if box:
                room.fill(box)
                drawn += rows
    return drawn


def _draw_name(room: Room, name: str, x: float, y: float, size: float, most: float) -> tuple[Box | None, list[Part]]:
    spots, rows_of, _ = _layouts(name, size)
    if not (box := room.best(((x + dx, y + dy, width, height) for dx, dy, width, height in spots), most)):
        return None, []
    top, rows = box[1] - box[3] / 2, enumerate(rows_of[box[3]])
    return box, [text(row, round(box[0]), round(top + size * (0.74 + 0.9 * n)), size, halo=HALO) for n, row in rows]


class _Layouts(NamedTuple):
    spots: list[Box]  # where a name may go about its place, the best first
    rows: dict[float, Sequence[str]]  # for each height
    span: tuple[float, float]  # of a box about the place that holds all the spots


@lru_cache(maxsize=4096)
def _layouts(name: str, size: float) -> _Layouts:
    shown = svg.shorten(name, _LONGEST * size, size, bold=True)
    tried = {box: rows for rows in _wrapped(shown) for box in _spots(rows, size)}
    spots = sorted(tried, key=_penalty)[: _TRIES_FROM_AFAR if size > 2 * SIZE else None]
    across, down = (max(2 * abs(box[axis]) + box[axis + 2] for box in spots) for axis in (0, 1))
    return _Layouts(spots, {box[3]: rows for box, rows in tried.items()}, (across, down))


def _wrapped(name: str) -> Iterator[Sequence[str]]:
    yield [name]
    if spaces := [index for index, letter in enumerate(name) if letter == " "]:
        cut = min(spaces, key=lambda index: abs(index - len(name) / 2))
        yield [name[:cut], name[cut + 1 :]]


def _spots(rows: Sequence[str], size: float) -> Iterator[Box]:
    """Around the dot of a town, then around a counter on it."""
    width, height = max(svg.text_width(row, size, bold=True) for row in rows), 0.9 * size * len(rows)
    for gap in (8, 15, 28.5):
        for across, down in _AROUND:
            x = (width / 2 + gap) * across if abs(across) == 1 else width / 2 * across
            yield x, (height / 2 + gap) * down, width, height


def _penalty(box: Box) -> float:
    """Its distance from the place, and more if it is not squarely below: a reader looks there first."""
    x, y, width, height = box
    return max(abs(x) - width / 2, abs(y) - height / 2) + abs(x) / 8 + (y <= 0) * 3 + height


def _covered(box: Box, others: Iterable[Box]) -> float:
    """As a share of it."""
    x, y, width, height = box
    area = 0.0
    for u, v, wide, high in others:
        if (down := (height + high) / 2 - abs(y - v)) > 0 and (across := (width + wide) / 2 - abs(x - u)) > 0:
            area += min(across, width, wide) * min(down, height, high)
    return area / (width * height)


def _squares(box: Box) -> list[Square]:
    """Those within half a hex of it."""
    x, y, across, down = box[0], box[1], (box[2] + HEX) / 2, (box[3] + HEX) / 2
    rows = range(int((y - down) // _SQUARE), int((y + down) // _SQUARE) + 1)
    return [(c, row) for c in range(int((x - across) // _SQUARE), int((x + across) // _SQUARE) + 1) for row in rows]
