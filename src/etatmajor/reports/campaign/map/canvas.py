"""One picture of a chart, in pixels: the whole map, a front or a window on it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from etatmajor.campaign.model.atlas import Line
from etatmajor.reports.campaign.map.geometry import Bounds, Chart, merged
from etatmajor.reports.campaign.map.seams import Seams
from etatmajor.reports.raster.lines import counted
from etatmajor.reports.svg import Point

CELL = 4  # pixels; labels and counters are placed on this grid
WATER, OUTER = -1, -2  # in `Canvas.cells`

_WHOLE_REGION, _FRONT_REGION, _DISC = 155, 200, 165  # the width of a typical region
_LEAST = 1000, 420
_MOST_SIDE = 5200  # a long front is drawn smaller to keep within this, but never smaller than the whole map
_LIMIT = 14_000

P = ParamSpec("P")
T = TypeVar("T")


class Canvas:
    def __init__(self, chart: Chart, front: str | None, window: tuple[Bounds, int, int] | None = None) -> None:
        """A `window` gives what to show, and its width and height in pixels."""
        self.chart = chart
        self.front = front
        left, top, right, bottom = window[0] if window else chart.bounds(front)
        across = max(right - left, bottom - top)
        scale = (_DISC if chart.diagram else _WHOLE_REGION) / chart.unit
        if not chart.diagram:
            scale = max(scale, min(_FRONT_REGION / chart.unit, _MOST_SIDE / across) if front else 1400 / across)
        self.scale = min(scale, _LIMIT / across)
        self.width = max(round((right - left) * self.scale), _LEAST[0])
        self.height = max(round((bottom - top) * self.scale), _LEAST[1])
        if window:
            self.scale, self.width, self.height = window[1] / (right - left), window[1], window[2]
        self._origin = np.array([left + right, top + bottom]) / 2 - np.array([self.width, self.height]) / 2 / self.scale
        seen = shapely.box(
            *self._origin - 40 / self.scale, *self._origin + np.add((self.width, self.height), 40) / self.scale
        )
        names, every = list(chart.shapes), list(chart.shapes.values())
        shapes = {names[at]: self.fit(every[at]) for at in sorted(shapely.STRtree(every).query(seen))}
        self.shapes = {name: shape for name, shape in shapes.items() if not shape.is_empty}
        self.kept: dict[object, tuple[object, Any]] = {}
        self._fill_paths: dict[tuple[str, ...], str] = {}

    def forget(self) -> None:
        """Drop what was kept for the next drawing."""
        self.kept.clear()
        self._fill_paths.clear()
        for name in ("paths", "cells"):
            vars(self).pop(name, None)

    def point(self, at: Point) -> Point:
        x, y = (at - self._origin) * self.scale
        return float(x), float(y)

    def anchor(self, region: str) -> Point:
        return self.point(self.chart.anchors[region])

    def is_on_another_front(self, region: str) -> bool:
        return self.front not in (None, self.chart.map.regions[region].front)

    def shows(self, point: Point, margin: float = 0) -> bool:
        return margin <= point[0] <= self.width - margin and margin <= point[1] <= self.height - margin

    def fit(self, shape: BaseGeometry) -> BaseGeometry:
        """In pixels, and cut off a little outside the picture."""
        moved = shapely.transform(shape, lambda points: (points - self._origin) * self.scale)
        left, top, right, bottom = moved.bounds
        if min(left, top, self.width - right, self.height - bottom) > -40:
            return moved
        return moved.intersection(shapely.box(-40, -40, self.width + 40, self.height + 40))

    def fit_lines(self, lines: Iterable[Line]) -> BaseGeometry:
        moved = shapely.MultiLineString([(np.array(line) - self._origin) * self.scale for line in lines])
        return shapely.clip_by_rect(moved, -40, -40, self.width + 40, self.height + 40)

    @cached_property
    def seams(self) -> Seams:
        """In pixels."""
        own = self.chart.seams
        return replace(
            own, corner=self.point(own.corner), periods=(own.periods[0] * self.scale, own.periods[1] * self.scale)
        )

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.shapes)}

    @cached_property
    def paths(self) -> dict[str, str]:
        return {name: outline(shape) for name, shape in self.shapes.items()}

    def fill_path(self, regions: Iterable[str]) -> str:
        """Their joint outline, in whole pixels, which are half as long to write. The borders hide the difference."""
        if (names := tuple(regions)) not in self._fill_paths:
            self._fill_paths[names] = outline(shapely.transform(merged([self.shapes[name] for name in names]), np.rint))
        return self._fill_paths[names]

    @cached_property
    def cells(self) -> NDArray[np.int32]:
        """What lies under each cell, by row and column: a region's number, `WATER` or `OUTER`."""
        cells = np.full((self.height // CELL, self.width // CELL), WATER, np.int32)
        layers = [(OUTER, part) for part in shapely.get_parts(self.fit(self.chart.outer_land))]
        for number, shape in [*layers, *enumerate(self.shapes.values())]:
            if shape.is_empty:
                continue
            left, top, right, bottom = (max(0, int(edge // CELL)) for edge in shape.bounds)
            window = cells[top : bottom + 1, left : right + 1]
            window[_inside(shape, left, top, window.shape)] = number
        return cells


def _inside(shape: BaseGeometry, left: int, top: int, size: tuple[int, ...]) -> NDArray[np.bool_]:
    """The cells whose middles lie in the shape: those with an odd number of its edges to their left."""
    points, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(shape)), return_index=True)
    xs, ys = (points / CELL - (left + 0.5, top + 0.5)).T
    rows = np.ceil(ys).clip(0, size[0]).astype(np.intp)
    counts = np.abs(np.diff(rows)) * (ring[1:] == ring[:-1])
    edge, row = np.repeat(np.arange(len(counts)), counts), counted(np.minimum(rows[1:], rows[:-1]), counts)
    crossings = xs[edge] + (row - ys[edge]) * np.diff(xs)[edge] / np.diff(ys)[edge]
    flips = np.zeros((size[0], size[1] + 1), bool)
    np.logical_xor.at(flips, (row, np.ceil(crossings).clip(0, size[1]).astype(np.intp)), True)
    return np.logical_xor.accumulate(flips, 1)[:, :-1]


def kept(draw: Callable[Concatenate[Canvas, P], T]) -> Callable[Concatenate[Canvas, P], T]:
    """Keep a layer's latest drawing with its canvas, since the umpire and both sides get the same one in turn."""

    @wraps(draw)
    def draw_once(canvas: Canvas, /, *args: P.args, **kwargs: P.kwargs) -> T:
        latest = canvas.kept.get(draw)
        if latest is None or latest[0] != (args, kwargs):
            latest = canvas.kept[draw] = (args, kwargs), draw(canvas, *args, **kwargs)
        drawn: T = latest[1]
        return drawn

    return draw_once


def outline(shape: BaseGeometry) -> str:
    """The `d` of any shape or line."""
    if isinstance(shape, shapely.Polygon):
        rings = shapely.get_rings(shape) if shapely.get_num_interior_rings(shape) else [shape]
        return "".join(f"{d}Z" for ring in rings if (d := _steps(shapely.get_coordinates(ring)[:-1])))
    if isinstance(shape, shapely.LineString):
        return _steps(shapely.get_coordinates(shape))
    return "".join(map(outline, getattr(shape, "geoms", ())))


def _steps(points: NDArray[np.float64]) -> str:
    """From each point to the next, which takes half the room of the points themselves."""
    tenths = np.rint(points * 10).astype(np.int64)
    steps = tenths[1:] - tenths[:-1]
    if not (written := "".join(map(_number, steps[steps.any(axis=1)].ravel().tolist()))):
        return ""
    return f"M{''.join(map(_number, tenths[0].tolist())).lstrip()}l{written.lstrip()}"


@lru_cache(maxsize=4096)
def _number(tenths: int) -> str:
    return f"{tenths / 10: .7g}".replace("-0.", "-.").replace(" 0.", " .")
