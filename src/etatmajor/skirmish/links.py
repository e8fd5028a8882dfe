"""Grouping a unit's figures by the links between them, of distance or of sight (K6)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, compress, islice, starmap, takewhile
from math import dist
from operator import itemgetter
from typing import Any, NamedTuple

from etatmajor.core.time_limit import check_deadline
from etatmajor.skirmish.roster import Point, Unit

Group = tuple[str, ...]
Cause = tuple[str, dict[str, Any]]  # of a broken link: a ruling's code and facts

# Lengths this close are equal: 8.3 − 3.3 is more than 5 in floating point, and must not be so on the table.
SLACK = 1e-7


class Line(NamedTuple):
    """Between two figures of a side."""

    side: str
    start: Point
    end: Point


@dataclass(frozen=True, slots=True)
class Link:
    one: str
    other: str
    by_sight: bool


@dataclass(frozen=True)
class Chains:
    groups: list[Group]  # in the roster's order, as are the figures of each
    near_groups: list[Group]  # by 5 m links alone
    links: list[Link]  # the shortest that hold the groups together


def within(one: Point, other: Point, reach: float) -> bool:
    return dist(one, other) <= reach + SLACK


def length(one: Point, other: Point) -> float:
    """A distance without its floating-point noise, so that equal ones tie wherever the table lies."""
    return round(dist(one, other), 6)


def chains(units: Sequence[Unit], reach: float, sees: Callable[[Sequence[Line]], list[bool]]) -> list[Chains]:
    """Sight is slow to test, so the shortest lines go first, and those that would join nothing are never tested."""
    linkings = [_Linking(unit, reach) for unit in units]
    count = 16
    while asked := [(linking, pair) for linking in linkings for pair in linking.next_pairs(count)]:
        clear = sees([linking.line(*pair) for linking, pair in asked])
        for linking, pair in compress(asked, clear):
            linking.join(*pair, by_sight=True)
        count *= 4
    return [Chains(linking.groups(), linking.near_groups, linking.links) for linking in linkings]


class _Linking:
    """One unit's groups, as they grow."""

    def __init__(self, unit: Unit, reach: float) -> None:
        check_deadline()
        self._side, self._at = unit.side, (at := unit.positions)
        self._group_of: dict[str, Group] = {name: (name,) for name in at}
        self.links: list[Link] = []
        measured = zip(starmap(length, combinations(at.values(), 2)), combinations(at, 2), strict=True)
        pairs = [pair for _, pair in sorted(measured, key=itemgetter(0))]
        for one, other in takewhile(lambda pair: within(at[pair[0]], at[pair[1]], reach + 1), pairs):
            if within(at[one], at[other], reach):
                self.join(one, other, by_sight=False)
        self.near_groups = self.groups()
        self._apart = ((one, other) for one, other in pairs if self._group_of[one] is not self._group_of[other])

    def next_pairs(self, count: int) -> Iterator[tuple[str, str]]:
        return islice(self._apart, count)

    def line(self, one: str, other: str) -> Line:
        return Line(self._side, self._at[one], self._at[other])

    def join(self, one: str, other: str, by_sight: bool) -> None:
        if self._group_of[one] is not self._group_of[other]:
            merged = self._group_of[one] + self._group_of[other]
            self._group_of.update(dict.fromkeys(merged, merged))
            self.links.append(Link(one, other, by_sight))

    def groups(self) -> list[Group]:
        members: dict[str, list[str]] = {}
        for name, group in self._group_of.items():
            members.setdefault(group[0], []).append(name)
        return list(map(tuple, members.values()))
