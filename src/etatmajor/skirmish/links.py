"""Grouping a unit's figures by the links between them, of distance or of sight (K6)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import dist

from etatmajor.skirmish.roster import Point

Line = tuple[Point, Point]
Group = tuple[str, ...]

# Lengths this close are equal: 8.3 − 3.3 is more than 5 in floating point, and must not be so on the table.
SLACK = 1e-7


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


def chain(positions: Mapping[str, Point], reach: float, sees: Callable[[Sequence[Line]], list[bool]]) -> Chains:
    group_of: dict[str, Group] = {name: (name,) for name in positions}
    links: list[Link] = []

    def connect(pairs: list[tuple[str, str]], by_sight: bool) -> list[Group]:
        for one, other in sorted(pairs, key=lambda pair: length(positions[pair[0]], positions[pair[1]])):
            if group_of[one] is not group_of[other]:
                merged = group_of[one] + group_of[other]
                group_of.update(dict.fromkeys(merged, merged))
                links.append(Link(one, other, by_sight))
        members: dict[Group, list[str]] = {}
        for name in positions:
            members.setdefault(group_of[name], []).append(name)
        return list(map(tuple, members.values()))

    pairs = list(combinations(positions, 2))
    near_groups = connect([(a, b) for a, b in pairs if within(positions[a], positions[b], reach)], by_sight=False)
    apart = [(a, b) for a, b in pairs if group_of[a] is not group_of[b]]
    clear = sees([(positions[a], positions[b]) for a, b in apart]) if apart else []
    groups = connect([pair for pair, seen in zip(apart, clear, strict=True) if seen], by_sight=True)
    return Chains(groups, near_groups, links)
