"""The plain way to find what breaks a sight link (K6): merge every obstacle, and give every line to shapely."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import shapely

from etatmajor.skirmish.links import SLACK, length, within
from etatmajor.skirmish.roster import Obstacle, Point, Roster

# A line no deeper than this in an obstacle only touches its edge. It must be well above SLACK, which closes seams.
SKIN = 1e-5

Line = tuple[Point, Point]
Cause = tuple[str, dict[str, Any]]  # a ruling's code and facts


class Guard(NamedTuple):
    """A figure that breaks the links of other sides."""

    side: str
    unit: str
    figure: str
    at: Point


class Sight:
    def __init__(self, roster: Roster) -> None:
        self._obstacles = roster.obstacles
        self._enemy_reach = roster.settings.enemy_distance + SLACK
        self._shapes = shapely.STRtree(_polygons(roster.obstacles))
        self._solids = shapely.STRtree(_solids(self._shapes.geometries))
        self._walls = [
            (number, wall)
            for number, obstacle in enumerate(roster.obstacles)
            for wall in pairwise((*obstacle.outline, obstacle.outline[0]))
            if wall[0] != wall[1]
        ]
        self._wall_tree = shapely.STRtree(_lines([wall for _, wall in self._walls]))

        self._guards: list[Guard] = []
        self._screens: list[tuple[Guard, Guard]] = []
        for unit in roster.units.values():
            guards = [Guard(unit.side, unit.id, figure.id, figure.at) for figure in unit.formed if figure.at]
            self._guards += guards
            reach = roster.settings.link_distance
            self._screens += [(a, b) for a, b in combinations(guards, 2) if a.at != b.at and within(a.at, b.at, reach)]
        self._guard_tree = shapely.STRtree(_points([guard.at for guard in self._guards]))
        self._enemies: dict[str, shapely.STRtree] = {}
        self._screen_tree = shapely.STRtree(_lines([(a.at, b.at) for a, b in self._screens]))

    def sees(self, side: str, lines: Sequence[Line]) -> list[bool]:
        """Which of these lines are sight links for figures of this side."""
        shapes = _lines(lines)
        shapes[self._solids.query(shapes, "intersects")[0]] = None  # shapely skips what is None
        shapes[self._near_enemy(side, shapes)] = None
        shapes[list(self._screens_across(side, shapes, lines))] = None
        return [shape is not None for shape in shapes]

    def causes(self, side: str, lines: Sequence[Line]) -> list[Cause]:
        """What breaks each of these lines, none of which is a link: the first obstacle on it, else an enemy."""
        shapes = _lines(lines)
        found = self._obstacle_causes(shapes, lines)
        shapes[list(found)] = None
        for line in self._near_enemy(side, shapes):
            found[line] = self._guard_cause(side, shapes[line])
            shapes[line] = None
        for line, screen in self._screens_across(side, shapes, lines).items():
            found[line] = _screen_cause(shapes[line], *screen)
        return [found[line] for line in range(len(lines))]

    def _near_enemy(self, side: str, shapes: Any) -> list[int]:
        """The lines that pass near an enemy."""
        if side not in self._enemies:
            enemies = self._guard_tree.geometries[[guard.side != side for guard in self._guards]]
            self._enemies[side] = shapely.STRtree(enemies)
        near = self._enemies[side].query_nearest(shapes, self._enemy_reach, all_matches=False)
        return list(near[0].tolist())

    def _guard_cause(self, side: str, line: shapely.LineString) -> Cause:
        near = self._guard_tree.query(line, "dwithin", self._enemy_reach + SLACK)
        gaps = shapely.distance(line, self._guard_tree.geometries[near]).round(6)
        hits = zip(gaps.tolist(), near.tolist(), strict=True)
        gap, index = min((gap, index) for gap, index in hits if self._guards[index].side != side)
        guard, point = self._guards[index], line.interpolate(line.project(self._guard_tree.geometries[index]))
        facts = {"enemy": guard.unit, "enemies": (guard.figure,), "gap": gap}
        return "enemy", facts | {"point": _rounded((point.x, point.y))}

    def _screens_across(self, side: str, shapes: Any, lines: Sequence[Line]) -> dict[int, tuple[Guard, Guard]]:
        found: dict[int, tuple[Guard, Guard]] = {}
        for line, index in _hits(self._screen_tree, shapes):
            one, other = self._screens[index]
            # A link that ends on the enemy's line does not cross it.
            if one.side != side and all(_offset(end, one.at, other.at) > SLACK for end in lines[line]):
                found.setdefault(line, (one, other))
        return found

    def _obstacle_causes(self, shapes: Any, lines: Sequence[Line]) -> dict[int, Cause]:
        starts = _points([start for start, _ in lines])
        found: dict[int, Cause] = {}
        inside = self._solids.query(starts, "intersects")[0].tolist()
        for hit, number in _hits(self._shapes, starts[inside], SKIN):
            found.setdefault(inside[hit], ("inside", self._obstacle_facts(number, lines[inside[hit]][0])))

        blocked, solids = self._solids.query(shapes, "intersects")
        edges = shapely.intersection(shapes[blocked], shapely.boundary(self._solids.geometries[solids]))
        points, owners = shapely.get_coordinates(edges, return_index=True)
        crossings: dict[int, list[Point]] = {}
        for line, (x, y) in zip(blocked[owners].tolist(), points.tolist(), strict=True):
            crossings.setdefault(line, []).append((x, y))
        entries = [(line, _nearest(lines[line][0], points)) for line, points in crossings.items() if line not in found]
        for hit, index in _hits(self._wall_tree, _points([point for _, point in entries]), 2 * SKIN):
            (line, point), (number, wall) = entries[hit], self._walls[index]
            found.setdefault(line, ("wall", self._obstacle_facts(number, point) | {"wall": wall}))
        return found

    def _obstacle_facts(self, number: int, point: Point) -> dict[str, Any]:
        obstacle = self._obstacles[number]
        return {"obstacle": number + 1, "kind": obstacle.kind, "name": obstacle.name, "point": _rounded(point)}


def _solids(shapes: Any) -> Any:
    """The insides of the obstacles. They are swollen so that those that touch merge, then peeled of their edge."""
    merged = shapely.disjoint_subset_union_all(shapely.buffer(shapes, SLACK, join_style="mitre"))
    return shapely.buffer(shapely.get_parts(merged), -SKIN, quad_segs=2)


def _screen_cause(line: shapely.LineString, one: Guard, other: Guard) -> Cause:
    point = line.intersection(shapely.LineString([one.at, other.at])).centroid
    facts = {"enemy": one.unit, "enemies": (one.figure, other.figure), "gap": length(one.at, other.at)}
    return "screen", facts | {"point": _rounded((point.x, point.y))}


def _hits(tree: shapely.STRtree, shapes: Any, reach: float | None = None) -> list[tuple[int, int]]:
    """Each shape's index with that of each item of the tree that it meets, in order."""
    found = tree.query(shapes, "intersects") if reach is None else tree.query(shapes, "dwithin", reach)
    return sorted(zip(*found.tolist(), strict=True))


def _offset(point: Point, one: Point, other: Point) -> float:
    """How far a point is from the endless line through two others."""
    along = complex(*other) - complex(*one)
    return abs(((complex(*point) - complex(*one)) * along.conjugate()).imag) / abs(along)


def _nearest(start: Point, points: list[Point]) -> Point:
    return min(points, key=lambda point: length(start, point))


def _rounded(point: Point) -> Point:
    return round(point[0], 3), round(point[1], 3)


def _polygons(obstacles: Sequence[Obstacle]) -> Any:
    corners = [corner for obstacle in obstacles for corner in obstacle.outline]
    owners = [number for number, obstacle in enumerate(obstacles) for _ in obstacle.outline]
    return shapely.polygons(shapely.linearrings(corners, indices=owners)) if obstacles else shapely.empty(0)


def _points(points: Sequence[Point]) -> Any:
    return shapely.points(points) if points else shapely.empty(0)


def _lines(lines: Sequence[Line]) -> Any:
    return shapely.linestrings(lines) if lines else shapely.empty(0)
