"""Outlines that look surveyed rather than ruled, from a few points. The same points always give the same outline."""

import math
import random
from itertools import pairwise

import shapely
from shapely import LineString, Point, Polygon
from shapely.ops import substring

from scripts.scenarios.natural_earth import Feature
from scripts.scenarios.projection import XY, Projection

STEP = 7  # a shorter stretch stays straight
WANDER = 0.16  # how far the middle of a stretch may stray, as a share of its length
MOST_WANDER = 16


def outline(text: str, rivers: list[Feature], projection: Projection) -> shapely.Geometry:
    """The shape inside "longitude,latitude" points. A river's name between two points follows that river."""
    words = text.split()
    words.append(words[0])
    stops = [index for index, word in enumerate(words) if "," in word]
    points: list[XY] = []
    for first, last in pairwise(stops):
        start, end = projection.parse(words[first]), projection.parse(words[last])
        river = " ".join(words[first + 1 : last])
        points += _along(river, rivers, start, end) if river else _wander(start, end)
    return shapely.make_valid(Polygon(points), method="structure", keep_collapsed=False)


def blob(centre: XY, radius: float) -> Polygon:
    """A rough disc."""
    dice = _dice(centre)
    corners = []
    for ninth in range(9):
        angle, reach = math.tau * ninth / 9, radius * dice.uniform(0.9, 1.14)
        corners.append((centre[0] + reach * math.cos(angle), centre[1] + reach * math.sin(angle)))
    return _roughen([*corners, corners[0]])


def hinterlands(towns: list[Point], frame: Polygon) -> list[shapely.Geometry]:
    """Roughly the land that is nearest to each town. Neighbours share their edge."""
    cells = shapely.voronoi_polygons(shapely.MultiPoint(towns), extend_to=frame, ordered=True)
    rings = ([(round(x, 1), round(y, 1)) for x, y in cell.exterior.coords] for cell in cells.geoms)
    return [shapely.make_valid(_roughen(ring), method="structure", keep_collapsed=False) for ring in rings]


def _roughen(ring: list[XY]) -> Polygon:
    return Polygon([point for start, end in pairwise(ring) for point in _wander(start, end)])


def _wander(start: XY, end: XY) -> list[XY]:
    """From `start` to just before `end`. The way back is the same, so two cuts can share a stretch."""
    length = math.dist(start, end)
    if length < STEP:
        return [start]
    (x0, y0), (x1, y1) = sorted([start, end])
    stray = _dice((x0 + x1, y0 + y1)).uniform(-1, 1) * min(WANDER, MOST_WANDER / length)
    middle = ((x0 + x1) / 2 - (y1 - y0) * stray, (y0 + y1) / 2 + (x1 - x0) * stray)
    return _wander(start, middle) + _wander(middle, end)


def _dice(place: XY) -> random.Random:
    return random.Random(f"{place[0]:.1f} {place[1]:.1f}")


def _along(name: str, rivers: list[Feature], start: XY, end: XY) -> list[XY]:
    ends = Point(start), Point(end)
    reaches = shapely.line_merge(shapely.union_all([river.shape for river in rivers if river.name == name]))
    reach: LineString = min(shapely.get_parts(reaches), key=lambda line: max(map(line.distance, ends)))
    if max(map(reach.distance, ends)) > 2 * STEP:
        raise ValueError(f"no unbroken reach of the {name} joins the points on either side of its name")
    return list(substring(reach, *map(reach.project, ends)).coords)
