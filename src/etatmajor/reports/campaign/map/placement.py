"""Finding room for every plaque: inside its region as far as can be, and never over another."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from etatmajor.reports.campaign.map.canvas import CELL, Canvas, kept
from etatmajor.reports.campaign.map.labels import Plaque
from etatmajor.reports.svg import Point

Box = tuple[float, float, float, float]  # left, top, right, bottom
Choice = tuple[int, float, float]  # which of its plaques, and its left and top

ARROW_MARGIN = 3  # the space that an arrow leaves about a plaque

# What it costs to lie over another region, and over the sea; for a whole plaque.
_ABROAD, _OFFSHORE = 10.0, 3.5
_DISTANCE = 1 / 70  # for each pixel from the region's anchor
_SMALL = 80**2  # a region of less area has its name on it, and its counters below
_TINY = 36**2  # and one of less than this is left in sight, beside its name
_PLAINER = 0.12  # for each step down the list of shapes
_REACHES = 170, 500, 2000  # how far from the anchor it looks, in turn


@dataclass(frozen=True)
class Placed:
    plaque: Plaque
    left: float
    top: float

    @property
    def box(self) -> Box:
        width, height = self.plaque.size
        return self.left, self.top, self.left + width, self.top + height

    @property
    def middle(self) -> Point:
        left, top, right, bottom = self.box
        return (left + right) / 2, (top + bottom) / 2

    @property
    def shape(self) -> BaseGeometry:
        return _shape(tuple(self.rows()), 0)

    @property
    def room(self) -> BaseGeometry:
        """With the space that an arrow leaves about it."""
        return _shape(tuple(self.rows()), ARROW_MARGIN)

    def rows(self) -> list[Box]:
        return [
            (self.left + x, self.top + y, self.left + x + row.width, self.top + y + row.height)
            for row, x, y in self.plaque.boxes()
        ]


@lru_cache(maxsize=2048)  # most plaques stand in the same place for every reader
def _shape(rows: tuple[Box, ...], margin: float) -> BaseGeometry:
    """The rows stand one under the other, so its outline goes down their right ends and up their left ends."""
    right = [(row[2], y) for row in rows for y in (row[1], row[3])]
    left = [(row[0], y) for row in rows[::-1] for y in (row[3], row[1])]
    return shapely.Polygon(np.round(right + left, 3)).buffer(margin, 1)


class Ground:
    """The cells of a canvas, and which are taken."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.taken = np.zeros(canvas.cells.shape, bool)

    def take(self, box: Box, margin: float = 2) -> None:
        self.taken[_cells(box, margin)] = True

    def place_all(self, choices: dict[str, list[Plaque]]) -> dict[str, Placed]:
        """The regions that are shortest of room choose first."""

        def slack(region: str) -> float:
            return self.canvas.shapes[region].area / math.prod(choices[region][0].size)

        for shape in self.canvas.shapes.values():
            if shape.area < _TINY:
                self.take(shape.bounds)
        placed = {}
        for region in sorted(choices, key=slack):
            if found := self._place(region, choices[region]):
                placed[region] = found
                for row in found.rows():
                    self.take(row)
        return placed

    def _place(self, region: str, plaques: list[Plaque]) -> Placed | None:
        """Its best place on an empty map is the same for every reader who has such plaques, and is mostly free."""
        known = _best_when_alone(self.canvas)
        key = region, *((len(each.label), *((row.width, row.height) for row in each.rows)) for each in plaques)
        if key not in known:
            known[key] = self._search(region, plaques, _REACHES[0], alone=True)
        if best := known[key]:
            order, left, top = best
            under = self.taken[int(top) // CELL :, int(left) // CELL :]
            if not any(under[cells].any() for cells in _covered(plaques[order])):
                return Placed(plaques[order], left, top)
        for reach in _REACHES:
            if best := self._search(region, plaques, reach):
                return Placed(plaques[best[0]], *best[1:])
        return None  # only a picture that is full from edge to edge

    def _search(self, region: str, plaques: list[Plaque], reach: int, alone: bool = False) -> Choice | None:
        x, y = self.canvas.anchor(region)
        small = self.canvas.shapes[region].area < _SMALL
        rows, columns = _cells((x, y, x, y), reach)
        cells = self.canvas.cells[rows, columns]
        costs = np.where(cells == self.canvas.numbers[region], 0, np.where(cells >= 0, _ABROAD, _OFFSHORE))
        totals = _summed(costs if alone else np.where(self.taken[rows, columns], 1e9, costs))
        corner = columns.start * CELL, rows.start * CELL
        least, best = math.inf, None
        for order, plaque in enumerate(plaques):
            if order * _PLAINER >= least:
                break  # no plainer shape can do better
            spot = _best_spot(plaque, totals, (x - corner[0], y - corner[1]), small)
            if spot and spot[0] + order * _PLAINER < least:
                left, top = spot[1]
                least, best = spot[0] + order * _PLAINER, (order, corner[0] + left, corner[1] + top)
        return best


@kept
def _best_when_alone(canvas: Canvas) -> dict[object, Choice | None]:
    return {}


def _covered(plaque: Plaque) -> list[tuple[slice, slice]]:
    """The cells of each row, from the plaque's top left corner."""
    width, height = plaque.size
    return [_cells((x, y, min(x + row.width, width), min(y + row.height, height)), 0) for row, x, y in plaque.boxes()]


def _cells(box: Box, margin: float) -> tuple[slice, slice]:
    def span(start: float, end: float) -> slice:
        return slice(max(0, math.floor((start - margin) / CELL)), max(0, math.ceil((end + margin) / CELL)))

    return span(box[1], box[3]), span(box[0], box[2])


def _summed(costs: NDArray[np.float64]) -> NDArray[np.float64]:
    """A summed-area table, which gives the total of any rectangle from its four corners."""
    totals = np.zeros((costs.shape[0] + 1, costs.shape[1] + 1))
    costs.cumsum(0).cumsum(1, out=totals[1:, 1:])
    return totals


def _best_spot(plaque: Plaque, totals: NDArray[np.float64], anchor: Point, small: bool) -> tuple[float, Point] | None:
    width, height = plaque.size
    down, across = totals.shape[0] - math.ceil(height / CELL), totals.shape[1] - math.ceil(width / CELL)
    if down <= 0 or across <= 0:
        return None

    def corner(row: int, column: int) -> NDArray[np.float64]:
        return totals[row : row + down, column : column + across]

    cost, covered = np.zeros((down, across)), 0
    for rows, columns in _covered(plaque):
        cost += corner(rows.stop, columns.stop) - corner(rows.start, columns.stop)
        cost += corner(rows.start, columns.start) - corner(rows.stop, columns.start)
        covered += (rows.stop - rows.start) * (columns.stop - columns.start)
    ys, xs = np.arange(down)[:, None], np.arange(across)
    middle = sum(row.height for row in (plaque.label if small else plaque.rows)) / 2
    away = np.sqrt((xs * CELL + width / 2 - anchor[0]) ** 2 + (ys * CELL + middle - anchor[1]) ** 2)
    cost = cost / covered + _DISTANCE * (10 if small else 1) * away
    top, left = np.unravel_index(np.argmin(cost), cost.shape)
    return (float(cost[top, left]), (float(left * CELL), float(top * CELL))) if cost[top, left] < 1e4 else None
