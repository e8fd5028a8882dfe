"""Which lines pass through buildings and woods (K6), and where they enter.

The rule is `_solid`: the inside of the obstacles, merged where they touch. Merging them all can take minutes, so it is
done only for the few that a line grazes. Any other line has a point that is plainly inside one, or comes near none.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from etatmajor.core.time_limit import check_deadline
from etatmajor.skirmish.links import SLACK, Cause, Line, length
from etatmajor.skirmish.roster import Obstacle, Point
from etatmajor.skirmish.segments import (
    Indices,
    Lines,
    Points,
    Segments,
    as_pair,
    as_points,
    least_of_each,
    nearest,
    offset,
    rounded,
)

# A line no deeper than this in an obstacle only touches its edge. It must be well above SLACK, which closes seams.
SKIN = 1e-5
_NEAR = 3 * SKIN  # a wall farther than this from a line has no bearing on it
_DEEP = 10 * SKIN  # how far behind a wall a point is tried


def is_outline(points: Sequence[Point]) -> bool:
    """Whether the points go round an area without crossing their own path."""
    if len(set(points)) < 3:
        return False
    shape: Any = shapely.polygons(as_points(points).view(np.float64).reshape(-1, 2))
    return bool(shape.is_valid and shape.area > SKIN)


class Obstacles:
    def __init__(self, obstacles: Sequence[Obstacle], figures: Points) -> None:
        """Every line asked about must start and end on one of the `figures`."""
        self._obstacles = obstacles
        self._outlines = [as_points(obstacle.outline) for obstacle in obstacles]
        sizes = np.array([len(outline) for outline in self._outlines], np.intp)
        corners, owner = np.concatenate([figures[:0], *self._outlines]), np.repeat(np.arange(len(sizes)), sizes)
        none = shapely.empty(0)
        self._rings: Any = shapely.linearrings(corners.real, corners.imag, indices=owner) if obstacles else none
        self._shapes: Any = shapely.polygons(self._rings) if obstacles else none
        shapely.prepare(self._rings)
        shapely.prepare(self._shapes)
        self._solid = cache(lambda numbers: _solid(self._shapes[list(numbers)]))

        first = (sizes.cumsum() - sizes)[owner]
        place = np.arange(len(corners)) - first
        following = corners[first + (place + 1) % sizes[owner]]
        walls = corners != following
        self._walls = Segments(corners[walls], following[walls])
        self._owner, self._place = owner[walls], place[walls]
        self._inward = np.where(shapely.is_ccw(self._rings), 1, -1)[self._owner]  # 1 if the inside is to its left
        self._figures = np.unique(figures)
        self._touched, self._sheltered = self._locate(self._figures)

    def shelter(self, figures: Points) -> NDArray[np.bool_]:
        """Which figures are plainly inside an obstacle."""
        return self._sheltered[np.searchsorted(self._figures, figures)]

    def drop_crossing(self, lines: Lines) -> NDArray[np.bool_]:
        """Drop the lines that plainly cross a wall, and say which lines come near one."""
        touches = np.zeros(len(lines.starts), bool)
        for line, wall in self._walls.near(search := Lines(lines.starts, lines.ends, _NEAR)):
            touches[line[self._touches(search, line, wall)]] = True
            search.drop(self._crossings(search, line, wall)[0])
        lines.drop(search.dropped)
        return touches

    def drop_grazing(self, lines: Lines, touches: NDArray[np.bool_]) -> None:
        """Of the lines that come near a wall, drop those that get inside. This is slow, so it is asked last."""
        search = Lines(lines.starts, lines.ends, _NEAR)
        search.drop(~touches)
        for index, walls in self._walls_near(search).items():
            check_deadline()
            shape = shapely.linestrings([as_pair(lines.starts[index]), as_pair(lines.ends[index])])
            numbers = self._owners(walls)
            if any(self._solid(some).intersects(shape) for some in (*zip(numbers), numbers)):
                lines.drop(np.array(index))

    def causes(self, asked: Sequence[Line]) -> dict[int, Cause]:
        """For each line that is blocked, the obstacle that it starts in, or else the first wall that it crosses."""
        starts, ends = as_points(line.start for line in asked), as_points(line.end for line in asked)
        touched, lines = self._touched[np.searchsorted(self._figures, starts)].tolist(), Lines(starts, ends, _NEAR)
        lines.drop(self.shelter(starts))
        found = {i: self._cause("inside", touched[i], asked[i].start) for i in np.flatnonzero(lines.dropped).tolist()}
        for pairs in self._walls.near(lines):
            line, inside = self._crossings(lines, *pairs)
            lines.ends[line] = inside
        for index, walls in self._walls_near(lines).items():
            check_deadline()
            start, end = starts[index], ends[index]
            if len(walls) == 1 and lines.ends[index] != end and touched[index] < 0:  # it goes straight through
                one, other = self._walls.starts[walls[0]], self._walls.ends[walls[0]]
                before, after = (offset(point, one, other) * self._inward[walls[0]] for point in (start, end))
                entry = start + (end - start) * ((SKIN - SLACK - before) / (after - before))
                found[index] = self._wall_cause(walls[0], entry)
            elif cause := self._grazing_cause(asked[index], np.array(walls), touched[index]):
                found[index] = cause
        return found

    def _grazing_cause(self, line: Line, walls: Indices, touched: int) -> Cause | None:
        start, solid = line.start, self._solid(self._owners(walls))
        if touched >= 0 and shapely.intersects_xy(solid, *start):
            return self._cause("inside", touched, start)
        if not (
            crossings := shapely.get_coordinates(
                shapely.LineString([start, line.end]).intersection(solid.boundary)
            ).tolist()
        ):
            return None
        entry = np.array([complex(*min(crossings, key=lambda point: length(start, point)))])
        gaps = abs(nearest(entry, self._walls.starts[walls], self._walls.ends[walls]) - entry)
        return self._wall_cause(walls[gaps <= max(2 * SKIN, gaps.min())].min(), entry[0])

    def _locate(self, points: Points) -> tuple[Indices, NDArray[np.bool_]]:
        """For each point, the first obstacle that it is in or on, or -1; and whether it is plainly inside any."""
        touched, sheltered = np.full(len(points), -1), np.zeros(len(points), bool)
        shapes: Any = shapely.points(points.real, points.imag)
        bounds = shapely.bounds(self._shapes) + np.array([-_NEAR, -_NEAR, _NEAR, _NEAR])
        strips = np.searchsorted(points.real, bounds[:, ::2]).tolist()  # the points are sorted from west to east
        for number, ((west, east), (south, north)) in enumerate(zip(strips, bounds[:, 1::2].tolist(), strict=True)):
            check_deadline()
            ys = points[west:east].imag
            near = west + np.flatnonzero((south <= ys) & (ys <= north) & ~sheltered[west:east])
            if len(near) > 20:
                near = near[_alongside(self._outlines[number], points[near])]
            if len(near):
                near = near[shapely.dwithin(self._shapes[number], shapes[near], SKIN)]
                touched[near[touched[near] < 0]] = number
                sheltered[near] = self._plainly_inside(number, shapes[near])
        return touched, sheltered

    def _plainly_inside(self, numbers: int | Indices, points: Any) -> Any:
        at_edge = shapely.dwithin(self._rings[numbers], points, 2 * SKIN)
        return shapely.intersects(self._shapes[numbers], points) & ~at_edge

    def _crossings(self, lines: Lines, line: Indices, wall: Indices) -> tuple[Indices, Points]:
        """The lines that plainly cross their wall, and for each a point of it inside the obstacle, near its start."""
        start, end, one, other = lines.starts[line], lines.ends[line], self._walls.starts[wall], self._walls.ends[wall]
        before, after = (offset(point, one, other) * self._inward[wall] - _DEEP for point in (start, end))
        left, right = offset(one, start, end), offset(other, start, end)
        clean = np.flatnonzero((before * after < 0) & (left * right < 0) & (np.minimum(abs(left), abs(right)) > _DEEP))
        share = before[clean] / (before - after)[clean]
        firsts = least_of_each(line[clean], share)
        clean = clean[firsts]
        points = start[clean] + (end - start)[clean] * share[firsts]
        inside = self._plainly_inside(self._owner[wall[clean]], shapely.points(points.real, points.imag))
        return line[clean[inside]], points[inside]

    def _touches(self, lines: Lines, line: Indices, wall: Indices) -> NDArray[np.bool_]:
        """False only if the wall is not near the line."""
        own, walls = (lines.starts[line], lines.ends[line]), (self._walls.starts[wall], self._walls.ends[wall])
        touches = np.ones(len(line), bool)
        for ends, through in ((own, walls), (walls, own)):
            one, other = (offset(end, *through) for end in ends)
            touches &= (np.minimum(one, other) <= _NEAR) & (np.maximum(one, other) >= -_NEAR)
        return touches

    def _walls_near(self, lines: Lines) -> dict[int, list[int]]:
        found: dict[int, set[int]] = {}
        for line, wall in self._walls.near(lines):
            touches = self._touches(lines, line, wall)
            for index, number in zip(line[touches].tolist(), wall[touches].tolist(), strict=True):
                found.setdefault(index, set()).add(number)
        return {index: sorted(walls) for index, walls in found.items()}

    def _owners(self, walls: Any) -> tuple[int, ...]:
        return tuple(sorted(set(self._owner[walls].tolist())))

    def _wall_cause(self, wall: int, entry: complex) -> Cause:
        number, place = int(self._owner[wall]), self._place[wall]
        outline = self._obstacles[number].outline
        return self._cause("wall", number, as_pair(entry), wall=(outline[place], outline[(place + 1) % len(outline)]))

    def _cause(self, code: str, number: int, point: Point, **more: object) -> Cause:
        obstacle = self._obstacles[number]
        return code, {
            "obstacle": number + 1,
            "kind": obstacle.kind,
            "name": obstacle.name,
            "point": rounded(point),
        } | more


def _solid(shapes: Any) -> Any:
    """The inside of these obstacles. They are swollen so that those that touch merge, then peeled of their edge."""
    solid = shapely.union_all(shapely.buffer(shapes, SLACK, join_style="mitre")).buffer(-SKIN, quad_segs=2)
    shapely.prepare(solid)
    return solid


def _alongside(outline: Points, points: Points) -> NDArray[np.bool_]:
    """Which points are in the band that an outline sweeps along its length. A slanting hedge has a large box."""
    along = outline[np.argmax(abs(outline - outline[0]))]
    own, theirs = offset(outline, outline[0], along), offset(points, outline[0], along)
    within: NDArray[np.bool_] = (own.min() - _NEAR <= theirs) & (theirs <= own.max() + _NEAR)
    return within
