"""The seams of a map whose opposite edges meet, as a world's do. A line crosses one where that is the short way."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from etatmajor.campaign import Map
from etatmajor.campaign.model.atlas import Atlas
from etatmajor.reports.svg import Point


@dataclass(frozen=True)
class Seams:
    corner: Point = (0, 0)  # the top left of the world
    periods: Point = (0, 0)  # its width and its height; 0 where the edges do not meet
    direct: frozenset[tuple[str, str]] = frozenset()  # neighbours that are far apart, but meet within the map

    def unrolled(self, route: Sequence[str], points: Sequence[Point]) -> list[Point]:
        """The points of those regions, each moved by whole turns of the world to lie the short way from the last."""
        moved, by = [points[0]], [0.0, 0.0]
        for step, (start, end) in zip(pairwise(route), pairwise(points), strict=True):
            for axis, period in enumerate(self.periods):
                if period and step not in self.direct:
                    by[axis] += period * round((start[axis] - end[axis]) / period)
            moved.append((end[0] + by[0], end[1] + by[1]))
        return moved

    def rolled(self, *coordinates: NDArray[np.float64]) -> list[NDArray[np.float64]]:
        """The x and the y of points, brought back onto the map."""
        axes = zip(coordinates, self.corner, self.periods, strict=True)
        return [(values - edge) % period + edge if period else values for values, edge, period in axes]

    def cut(self, line: shapely.LineString) -> shapely.MultiLineString:
        """Its parts between the seams, each brought back onto the map."""
        if not any(self.periods):
            return shapely.MultiLineString([line])
        parts = []
        for (left, right, x), (top, bottom, y) in product(*(self._copies(line, axis) for axis in (0, 1))):
            parts += list(shapely.get_parts(translate(shapely.clip_by_rect(line, left, top, right, bottom), -x, -y)))
        return shapely.MultiLineString([part for part in parts if part.length])

    def _copies(self, line: shapely.LineString, axis: int) -> list[tuple[float, float, float]]:
        """Where each copy of the world that the line enters begins and ends, and how far it is from the real one."""
        (low, high), edge, period = line.bounds[axis::2], self.corner[axis], self.periods[axis]
        if not period:
            return [(low - 1, high + 1, 0)]
        turns = range(math.floor((low - edge) / period), math.floor((high - edge) / period) + 1)
        return [(edge + turn * period, edge + (turn + 1) * period, turn * period) for turn in turns]


def find_seams(
    game_map: Map,
    atlas: Atlas,
    shapes: Mapping[str, BaseGeometry],
    anchors: Mapping[str, Point],
    mainland: Callable[[str], BaseGeometry],
) -> Seams:
    """The atlas may say that edges meet. A border between regions on opposite edges says so too."""
    left, top, right, bottom = (0, 0, *atlas.size) if atlas.size else shapely.total_bounds([*shapes.values()]).tolist()
    sizes, periods = (right - left, bottom - top), [0.0, 0.0]
    borders = [(name, other) for name, region in game_map.regions.items() for other in region.borders]
    direct = set()
    for axis, size in enumerate(sizes):
        crossed = "xy"[axis] in atlas.wraps
        for a, b in borders:
            if abs(apart := anchors[a][axis] - anchors[b][axis]) > size * 0.4:
                turn = np.eye(2)[axis] * math.copysign(size, apart)
                within, across = (mainland(a).distance(each) for each in (mainland(b), translate(mainland(b), *turn)))
                crossed |= within > size / 4 and across < within / 5
                if within < across:
                    direct.add((a, b))
        periods[axis] = size * crossed
    seams = Seams((left, top), (periods[0], periods[1]))
    return replace(seams, direct=frozenset(direct)) if any(periods) else seams
