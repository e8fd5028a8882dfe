"""Arrows for the moves, from plaque to plaque, bent to keep clear of the others."""

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from etatmajor.campaign import MoveKind, View
from etatmajor.campaign.model.keys import side_of
from etatmajor.reports import svg
from etatmajor.reports.campaign.map import style
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.placement import ARROW_MARGIN, Box, Placed
from etatmajor.reports.campaign.map.sea_routes import seaway
from etatmajor.reports.svg import Point, tag

# Width and dashes. A pursuit is an advance; a redeployment is a withdrawal.
_PENS = {
    MoveKind.LAND: (8.0, None),
    MoveKind.WITHDRAWAL: (4.5, None),
    MoveKind.SEA: (6.0, "18 7"),
    MoveKind.AIR: (6.0, "0.1 12"),
}
_KINDS = {MoveKind.PURSUIT: MoveKind.LAND, MoveKind.REDEPLOYMENT: MoveKind.WITHDRAWAL}
_BENDS = (0.08, -0.08, 0.2, -0.2, 0.35, -0.35, 0.5, -0.5, 0.7, -0.7)
_SHORTEST = 34
_BEZIER = [((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3) for t in (step / 14 for step in range(14))]


def arrows(view: View, canvas: Canvas, placed: dict[str, Placed]) -> tuple[str, shapely.MultiLineString]:
    """The arrows, and the lines that they follow."""
    colours = {side: colours.arrow for side, colours in style.side_colours(view).items()}
    picture = shapely.box(0, 0, canvas.width, canvas.height)
    afloat = {key for key, formation in view.formations.items() if formation.voyage}
    moves = {
        (side_of(move.formation), _KINDS.get(move.kind, move.kind), move.route, move.formation in afloat)
        for move in view.moves
    }
    drawn, lines, obstacles = [], [], [each.room for each in placed.values()] if moves else []
    for side, kind, route, at_sea in sorted(moves):
        middles = [placed[name].middle if name in placed else canvas.anchor(name) for name in route]
        stops = canvas.seams.unrolled(route, middles)
        waters = [canvas.point(point) for point in seaway(canvas.chart, *route)] if kind == MoveKind.SEA else []
        if not picture.dwithin(canvas.seams.cut(shapely.LineString([stops[0], *waters, *stops[1:]])), _SHORTEST):
            continue  # on another front
        ends = tuple(
            tuple(row + np.tile(np.subtract(stops[at], middles[at]), 2))
            for at in (0, -1)
            if route[at] in placed
            for row in placed[route[at]].rows()
        )
        way, bends = ((stops[0], *waters, stops[-1]), [None]) if len(waters) > 1 else (tuple(stops), _BENDS)
        choices = (canvas.seams.cut(line) for bend in bends if (line := _line(way, bend, ends, 0.6 if at_sea else 1)))
        # Across a seam, one arrow leaves the map and another comes in.
        for line in shapely.get_parts(_clearest(choices, obstacles)):
            if line.length > 3:
                lines.append(line)
                obstacles.append(line.buffer(9, 2))
                drawn.append(arrow(line, kind, colours[side]))
    return "".join(drawn), shapely.MultiLineString(lines)


@lru_cache(maxsize=1024)  # a side's arrows are mostly the umpire's too
def _line(way: tuple[Point, ...], bend: float | None, ends: tuple[Box, ...], share: float) -> shapely.LineString | None:
    return _between(_smooth(list(way)) if bend is None else _bent(list(way), bend), ends, share)


def _clearest(choices: Iterable[shapely.MultiLineString], obstacles: list[BaseGeometry]) -> shapely.MultiLineString:
    """The one that least runs over plaques and arrows, and is neither stubby nor long. The straightest come first."""
    nearby = shapely.STRtree(obstacles)
    least, best = math.inf, shapely.MultiLineString()
    for line in choices:
        if 0.25 * line.length >= least:
            continue  # too long to win, however clear
        hidden = shapely.length(shapely.intersection(line, nearby.geometries[nearby.query(line)])).sum()
        clutter = hidden + 4 * max(0, _SHORTEST - line.length)
        if clutter + 0.25 * line.length < least:
            least, best = clutter + 0.25 * line.length, line
        if not clutter:
            break
    return best


@lru_cache(maxsize=1024)
def arrow(line: shapely.LineString, kind: MoveKind, colour: str) -> str:
    width, dashes = _PENS[kind]
    length = min(9 + 1.5 * width, line.length * 0.7)
    tip, base = np.array(line.coords[-1]), np.array(line.interpolate(line.length - length).coords[0])
    wing = np.array([base[1] - tip[1], tip[0] - base[0]]) * 0.56
    head = svg.path([tuple(tip), tuple(base + wing), tuple(base - wing)], closed=True)
    shaft = svg.path(shapely.get_coordinates(substring(line, 0, line.length - length * 0.9).simplify(0.3)).tolist())
    line_style = {"d": shaft, "fill": "none", "stroke_linecap": "round" if kind == MoveKind.AIR else "butt"}
    # A withdrawal is hollow: the colours of the edge and of the body change places.
    edge, body = (colour, "#fff") if kind == MoveKind.WITHDRAWAL else ("#fff", colour)
    return (
        tag("path", **line_style, stroke=edge, stroke_width=width + 4, stroke_dasharray=dashes)
        + tag("path", d=head, fill=body, stroke=edge, stroke_width=4, paint_order="stroke")
        + tag("path", **line_style, stroke=body, stroke_width=width, stroke_dasharray=dashes)
    )


def _bent(stops: list[Point], bend: float) -> list[Point]:
    """A curve from the first stop to the last, which passes beside the plaques of those between."""

    def aside(point: Point, a: Point, b: Point, by: float) -> Point:
        length = math.dist(a, b) or 1
        return point[0] - (b[1] - a[1]) / length * by, point[1] + (b[0] - a[0]) / length * by

    if len(stops) == 2:
        a, b = stops
        return _smooth([a, aside(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2), a, b, bend * math.dist(a, b)), b])
    between = [aside(stop, a, b, bend * 110) for a, stop, b in zip(stops, stops[1:], stops[2:], strict=False)]
    return _smooth([stops[0], *between, stops[-1]])


def _smooth(points: list[Point]) -> list[Point]:
    """A curve through the points: cubic Béziers, with handles along the line between each point's neighbours."""
    knots = [complex(*point) for point in points]
    across = [after - before for before, after in zip([knots[0], *knots[:-1]], [*knots[1:], knots[-1]], strict=True)]
    headings = [each / max(abs(each), 1e-9) for each in across]
    curve: list[complex] = []
    for (a, out), (b, into) in pairwise(zip(knots, headings, strict=True)):
        reach = abs(b - a) / 3
        curve += (p * a + q * (a + out * reach) + r * (b - into * reach) + s * b for p, q, r, s in _BEZIER)
    return [*((each.real, each.imag) for each in curve), points[-1]]


def _between(points: list[Point], ends: tuple[Box, ...], share: float) -> shapely.LineString | None:
    """The stretch from where the curve leaves one plaque to where it meets the other, or a share of that."""
    xs, ys = np.array(points).T
    along = np.append(0, np.hypot(np.diff(xs), np.diff(ys)).cumsum())

    def spots(distances: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.column_stack([np.interp(distances, along, xs), np.interp(distances, along, ys)])

    clear = np.arange(0, along[-1], 2.0)
    # Not `shapely.intersects_xy`, which prepares a shape in place: the site's threads share the plaques' shapes.
    boxes, at = np.reshape(ends, (-1, 1, 4)), spots(clear)
    clear = clear[~((boxes[..., :2] - ARROW_MARGIN <= at) & (at <= boxes[..., 2:] + ARROW_MARGIN)).all(2).any(0)]
    if len(clear) < 4:
        return None
    start, stop = clear[0], clear[0] + (clear[-1] - clear[0]) * share
    return shapely.LineString(spots(np.concatenate([[start], along[(along > start) & (along < stop)], [stop]])))
