"""Finding room for the names of places, and for other labels, among the counters and each other."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy

from etatmajor.reports import svg
from etatmajor.reports.supply.canvas import HEX, Canvas, Plane
from etatmajor.reports.supply.map.parts import Part, text
from etatmajor.reports.supply.map.style import HALO
from etatmajor.reports.svg import Point

Box = tuple[float, float, float, float]  # its centre, its width and its height

SIZE = 15
_SQUARE = 2 * HEX
_LONGEST = 9  # times the size of its letters
_AROUND = ((0, 1), (0, -1), (1, 0), (-1, 0), (0.6, 1), (-0.6, 1), (0.6, -1), (-0.6, -1), (1, 0.7), (-1, 0.7))


class Room:
    """The boxes that are taken."""

    def __init__(self, plane: Plane, boxes: Iterable[Box]) -> None:
        self._size = (plane.width, plane.height) if isinstance(plane, Canvas) else None
        self._fixed: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)
        self._labels: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)
        for box in boxes:
            for square in _squares(box):
                self._fixed[square].append(box)

    def unlettered(self) -> "Room":
        """The same, without the labels that were placed."""
        room = copy(self)
        room._labels = defaultdict(list)
        return room

    def take(self, boxes: Iterable[Box], most: float = math.inf) -> Box | None:
        """The first that is free, or else the least covered, unless more than `most` of each is covered."""
        best, least = None, most
        for box in map(self._inside, boxes):
            if (covered := self._covered(box)) < least:
                best, least = box, covered
            if not covered:
                break
        for square in _squares(best) if best else ():
            self._labels[square] += [best] if best else []
        return best

    def _inside(self, box: Box) -> Box:
        x, y, width, height = box
        if self._size:
            x = max(width / 2, min(x, self._size[0] - width / 2))
            y = max(height / 2, min(y, self._size[1] - height / 2 + 8))
        return x, y, width, height

    def _covered(self, box: Box) -> float:
        """As a share of it. To cover a label is far worse than to cover the edge of a counter."""
        x, y, width, height = box
        area, squares = 0.0, _squares(box)
        for weight, taken in ((1, self._fixed), (20, self._labels)):
            for u, v, wide, high in {other for square in squares for other in taken.get(square, ())}:
                if (across := (width + wide) / 2 - abs(x - u)) > 0 and (down := (height + high) / 2 - abs(y - v)) > 0:
                    area += weight * min(across, width, wide) * min(down, height, high)
        return area / (width * height)


def draw_names(plane: Plane, room: Room, size: float = SIZE, most: float = math.inf) -> list[Part]:
    """Each near its place. They are drawn last, so nothing hides them. `most` is as in `Room.take`."""
    drawn = []
    for hex, name in plane.map.place_at.items():
        for centre in map(plane.at, plane.shown([hex])):
            shown = svg.shorten(name, _LONGEST * size, size, bold=True)
            tried = {box: rows for rows in _wrapped(shown) for box in _spots(centre, rows, size)}
            if found := room.take(sorted(tried, key=lambda box: _gap(centre, box) + box[3]), most):
                rows = next(rows for box, rows in tried.items() if box[2:] == found[2:])
                x, top = round(found[0]), found[1] - found[3] / 2
                drawn += [
                    text(row, x, round(top + size * (0.74 + 0.9 * n)), size, halo=HALO) for n, row in enumerate(rows)
                ]
    return drawn


def _wrapped(name: str) -> Iterator[Sequence[str]]:
    yield [name]
    if spaces := [index for index, letter in enumerate(name) if letter == " "]:
        cut = min(spaces, key=lambda index: abs(index - len(name) / 2))
        yield [name[:cut], name[cut + 1 :]]


def _spots(centre: Point, rows: Sequence[str], size: float) -> Iterator[Box]:
    """Around the dot of a town, then around a counter on it."""
    width, height = max(svg.text_width(row, size, bold=True) for row in rows), 0.9 * size * len(rows)
    for gap in (8, 15, 28.5):
        for across, down in _AROUND:
            x = (width / 2 + gap) * across if abs(across) == 1 else width / 2 * across
            yield centre[0] + x, centre[1] + (height / 2 + gap) * down, width, height


def _gap(centre: Point, box: Box) -> float:
    """From a point to a box, and more if it is not squarely below: a reader looks there first."""
    across, down = abs(box[0] - centre[0]), box[1] - centre[1]
    return max(across - box[2] / 2, abs(down) - box[3] / 2) + across / 8 + (down <= 0) * 3


def _squares(box: Box) -> list[tuple[int, int]]:
    x, y, width, height = box
    columns = range(int((x - width / 2) // _SQUARE), int((x + width / 2) // _SQUARE) + 1)
    rows = range(int((y - height / 2) // _SQUARE), int((y + height / 2) // _SQUARE) + 1)
    return [(column, row) for column in columns for row in rows]
