"""Laying the grid on a scan, from a few hexes whose centres the user has clicked."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from statistics import StatisticsError, linear_regression
from typing import NamedTuple

from etatmajor.core import Message, refusal
from etatmajor.supply.grid import STRIDE, Grid
from etatmajor.supply.map import Map

Point = tuple[float, float]
FEWEST_CLICKS = 3
WORST_MISFIT = 0.4


class Fit(NamedTuple):
    misfit: float  # the worst click's miss in hexes, plus a penalty for squashed hexes
    grid: Grid
    first: Point
    last: Point


def fit(map: Map, clicks: Mapping[str, Point]) -> Fit:
    """The clicks also tell which way the numbers run and how the hexes are staggered."""
    grid, may_turn = map.grid, not map.lines and not map.hexsides  # another stagger would part the hexes that they join
    cells = {grid.cell[hex]: point for hex, point in clicks.items()}
    if len(cells) < FEWEST_CLICKS:
        raise refusal(Message("click at least three hexes, far apart and not in one line"))
    fits = [found for each in (_layouts(grid) if may_turn else [grid]) if (found := _fit(each, cells))]
    best = min(fits, key=lambda found: round(found.misfit, 3), default=None)
    if best is None or best.misfit > WORST_MISFIT:
        raise refusal(Message("no grid passes through these hexes: check their numbers, and take them far apart"))
    if may_turn and _stagger_is_open(best.grid, cells):
        cause = Message(
            "these hexes do not show which columns sit lower; click one in an odd column and one in an even column"
        )
        pointy = Message(
            "these hexes do not show which rows sit to the right; click one in an odd row and one in an even row"
        )
        raise refusal(pointy if best.grid.pointy else cause)
    return best


def _stagger_is_open(grid: Grid, cells: Iterable[int]) -> bool:
    """Hexes that are all in even lines, or all in odd ones, fit either stagger as well."""
    return len({divmod(cell, STRIDE)[grid.pointy] % 2 for cell in cells}) == 1


def scan_box(grid: Grid, size: Point, first: Point | None, last: Point | None) -> list[float]:
    """Left, top, width and height, in the units of `Grid.centre`."""
    points: Sequence[Point] = _ends(grid)
    if first and last and all(points[0][axis] != points[1][axis] for axis in (0, 1)):
        pixels = first, last
    else:
        xs, ys = zip(*map(grid.centre, grid.cells), strict=True)
        across, down = (0.5, 1 / math.sqrt(3)) if grid.pointy else (1 / math.sqrt(3), 0.5)
        points, pixels = [(min(xs) - across, min(ys) - down), (max(xs) + across, max(ys) + down)], ((0, 0), size)
    scale = [(points[1][axis] - points[0][axis]) / (pixels[1][axis] - pixels[0][axis]) for axis in (0, 1)]
    corner = [points[0][axis] - pixels[0][axis] * scale[axis] for axis in (0, 1)]
    return [*corner, *(size[axis] * scale[axis] for axis in (0, 1))]


def _ends(grid: Grid) -> list[Point]:
    first, last = grid.sheets[0], grid.sheets[-1]
    return [grid.centre(first.cell(*first.first)), grid.centre(last.cell(*last.last))]


def _layouts(grid: Grid) -> list[Grid]:
    """The present one comes first, so that it wins a tie."""
    return [
        replace(grid, pointy=pointy, rows_down=down, columns_left=left, shifted=shifted)
        for pointy, down, left in product(*([now, not now] for now in (grid.pointy, grid.rows_down, grid.columns_left)))
        for shifted in (grid.shifted, "even", "odd")
    ]


def _fit(grid: Grid, clicks: Mapping[int, Point]) -> Fit | None:
    centres = list(map(grid.centre, clicks))
    try:
        x, y = (linear_regression([c[axis] for c in centres], [p[axis] for p in clicks.values()]) for axis in (0, 1))
    except StatisticsError:
        return None
    if x.slope <= 0 or y.slope <= 0:
        return None

    def pixel(centre: Point) -> Point:
        return round(x.slope * centre[0] + x.intercept, 2), round(y.slope * centre[1] + y.intercept, 2)

    miss = max(map(math.dist, map(pixel, centres), clicks.values())) / x.slope
    first, last = map(pixel, _ends(grid))
    if first[0] == last[0] or first[1] == last[1]:
        return None
    return Fit(miss + 2 * abs(math.log(x.slope / y.slope)), grid, first, last)
