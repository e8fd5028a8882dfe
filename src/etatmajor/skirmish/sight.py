"""What breaks a sight link (K6): obstacles, and the enemy."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from etatmajor.skirmish.links import SLACK, Cause, Line, length, within
from etatmajor.skirmish.obstacles import Obstacles
from etatmajor.skirmish.roster import Point, Roster
from etatmajor.skirmish.segments import (
    Indices,
    Lines,
    Numbers,
    Segments,
    as_pair,
    as_points,
    least_of_each,
    nearest,
    offset,
    rounded,
)


class Guard(NamedTuple):
    """A figure that breaks the links of other sides."""

    side: int
    unit: str
    figure: str
    at: Point


class Sight:
    """The table as it was before a check. It is quick when it is asked about many lines at once."""

    def __init__(self, roster: Roster) -> None:
        units, reach = roster.units.values(), roster.settings.link_distance
        self._sides = {side: number for number, side in enumerate({unit.side for unit in units})}
        self._enemy_reach = roster.settings.enemy_distance + SLACK
        self._obstacles = Obstacles(roster.obstacles, as_points(at for unit in units for at in unit.positions.values()))
        self._guards: list[Guard] = []
        self._screens: list[tuple[Guard, Guard]] = []
        for unit in units:
            guards = [Guard(self._sides[unit.side], unit.id, each.id, each.at) for each in unit.formed if each.at]
            self._guards += guards
            self._screens += [(a, b) for a, b in combinations(guards, 2) if a.at != b.at and within(a.at, b.at, reach)]
        self._guard_tree = _tree([(guard, guard) for guard in self._guards])
        self._screen_tree = _tree(self._screens)

    def sees(self, asked: Sequence[Line]) -> list[bool]:
        """Which of these lines are sight links."""
        lines = self._lines(asked)
        lines.drop(self._obstacles.shelter(lines.starts) | self._obstacles.shelter(lines.ends))
        touches = self._obstacles.drop_crossing(lines)
        for line, _, _ in self._guards_near(lines):
            lines.drop(line)
        for line, _ in self._screens_across(lines):
            lines.drop(line)
        self._obstacles.drop_grazing(lines, touches)
        clear: list[bool] = (~lines.dropped).tolist()
        return clear

    def causes(self, asked: Sequence[Line]) -> list[Cause]:
        """What breaks each of these lines, none of which is a link: the first obstacle on it, else an enemy."""
        lines = self._lines(asked)
        found = self._obstacles.causes(asked)
        for causes in (self._guard_causes, self._screen_causes):
            lines.drop(np.array(list(found), np.intp))
            found |= causes(lines)
        return [found[line] for line in range(len(asked))]

    def _lines(self, asked: Sequence[Line]) -> Lines:
        starts, ends = as_points(line.start for line in asked), as_points(line.end for line in asked)
        return Lines(starts, ends, self._enemy_reach, np.array([self._sides[line.side] for line in asked], np.intp))

    def _guards_near(self, lines: Lines) -> Iterator[tuple[Indices, Indices, Numbers]]:
        for line, guard in self._guard_tree.near(lines):
            at = self._guard_tree.starts[guard]
            gap: Numbers = np.abs(nearest(at, lines.starts[line], lines.ends[line]) - at)
            near = gap <= lines.reach[line]
            yield line[near], guard[near], gap[near]

    def _guard_causes(self, lines: Lines) -> Iterator[tuple[int, Cause]]:
        """The nearest enemy, and of those the first listed."""
        gaps, guards = np.full(len(lines.starts), np.inf), np.zeros(len(lines.starts), np.intp)
        for line, guard, exact in self._guards_near(lines):
            gap = exact.round(6)
            better = np.flatnonzero((gap < gaps[line]) | ((gap == gaps[line]) & (guard < guards[line])))
            best = better[least_of_each(line[better], gap[better], guard[better])]
            gaps[line[best]], guards[line[best]] = gap[best], guard[best]
            lines.reach[line[best]] = np.minimum(gap[best] + 1e-6, self._enemy_reach + SLACK)
        line = np.flatnonzero(np.isfinite(gaps))
        points = nearest(self._guard_tree.starts[guards[line]], lines.starts[line], lines.ends[line])
        for index, point in zip(line.tolist(), points.tolist(), strict=True):
            yield index, _enemy_cause("enemy", [self._guards[guards[index]]], float(gaps[index]), point)

    def _screens_across(self, lines: Lines) -> Iterator[tuple[Indices, Indices]]:
        lines.reach[:] = 0
        for line, screen in self._screen_tree.near(lines):
            own = lines.starts[line], lines.ends[line]
            theirs = self._screen_tree.starts[screen], self._screen_tree.ends[screen]
            (before, after), (left, right) = (
                (offset(end, *theirs) for end in own),
                (offset(end, *own) for end in theirs),
            )
            # A link that ends on the enemy's line does not cross it.
            across = (before * after < 0) & (left * right <= 0) & (np.minimum(abs(before), abs(after)) > SLACK)
            yield line[across], screen[across]

    def _screen_causes(self, lines: Lines) -> Iterator[tuple[int, Cause]]:
        """The first pair listed."""
        screens = np.full(len(lines.starts), len(self._screens))
        for line, screen in self._screens_across(lines):
            np.minimum.at(screens, line, screen)
        line = np.flatnonzero(screens < len(self._screens))
        start, end, tree = lines.starts[line], lines.ends[line], self._screen_tree
        before, after = (offset(each, tree.starts[screens[line]], tree.ends[screens[line]]) for each in (start, end))
        points = start + (end - start) * (before / (before - after))
        for index, point in zip(line.tolist(), points.tolist(), strict=True):
            one, other = pair = self._screens[screens[index]]
            yield index, _enemy_cause("screen", pair, length(one.at, other.at), point)


def _tree(pairs: Sequence[tuple[Guard, Guard]]) -> Segments:
    sides = np.array([one.side for one, _ in pairs], np.intp)
    return Segments(as_points(one.at for one, _ in pairs), as_points(other.at for _, other in pairs), sides)


def _enemy_cause(code: str, guards: Sequence[Guard], gap: float, point: complex) -> Cause:
    figures = tuple(guard.figure for guard in guards)
    return code, {"enemy": guards[0].unit, "enemies": figures, "gap": gap, "point": rounded(as_pair(point))}
