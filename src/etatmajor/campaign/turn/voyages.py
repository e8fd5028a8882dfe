"""C11, C12: where a formation can go by sea and by air."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, islice

from etatmajor.campaign.model.map import Map, Strait
from etatmajor.campaign.model.position import Position

_Weather = tuple[int, str]  # a sea, after its modifier


@dataclass(frozen=True)
class Route:
    slow: bool  # it takes two turns
    modifier: int  # C13
    sea: str  # the worst on the way, which gives the modifier


def sea_route(position: Position, side: str, port: str, to: str) -> Route | None:
    """The quickest route, and among those the one whose worst sea is mildest."""
    regions = position.map.regions
    for slow, waters in enumerate(_waters(position, side)):
        if worst := waters.worst_between(regions[port].seas, regions[to].seas):
            return Route(bool(slow), *worst)
    return None


def seas_reached(position: Position, side: str, port: str) -> frozenset[str]:
    return _waters(position, side)[True].reached(position.map.regions[port].seas)


class _Waters:
    """The seas are added from the mildest to the worst, each joining those beside it, as in Kruskal's algorithm.

    The sea whose turn first joins two others is then the worst on the best way between them.
    """

    def __init__(self, map: Map, straits: Iterable[Strait], modifiers: Mapping[str, int]) -> None:
        beside = {name: list(sea.joins) for name, sea in map.seas.items()}
        for strait in straits:
            for name in strait.seas:
                beside[name] += strait.seas
        self._weather = {name: (modifiers[sea.weather], name) for name, sea in map.seas.items()}
        self._parents: dict[str, tuple[str, _Weather]] = {}  # of each sea that has been joined to another, and when
        members: dict[str, list[str]] = {}
        for now in sorted(self._weather.values()):
            sea = now[1]
            members[sea] = [sea]
            for other in (other for other in beside[sea] if self._weather[other] < now):
                small, large = sorted((self._root(sea), self._root(other)), key=lambda root: len(members[root]))
                if small != large:
                    self._parents[small] = large, now
                    members[large] += members.pop(small)
        self._members = {root: frozenset(seas) for root, seas in members.items()}
        self._climbed: dict[tuple[str, ...], dict[str, _Weather]] = {}

    def reached(self, starts: tuple[str, ...]) -> frozenset[str]:
        parts = [self._members[sea] for sea in self._ancestors(starts) if sea in self._members]
        return parts[0] if len(parts) == 1 else frozenset().union(*parts)

    def worst_between(self, starts: tuple[str, ...], ends: tuple[str, ...]) -> _Weather | None:
        ours, theirs = self._ancestors(starts), self._ancestors(ends)
        return min([max(ours[sea], theirs[sea]) for sea in ours if sea in theirs], default=None)

    def _root(self, sea: str) -> str:
        while sea in self._parents:
            sea = self._parents[sea][0]
        return sea

    def _ancestors(self, seas: tuple[str, ...]) -> dict[str, _Weather]:
        """With when each is first joined to one of these."""
        if (found := self._climbed.get(seas)) is None:
            found = {}
            for sea in seas:
                step: tuple[str, _Weather] | None = sea, self._weather[sea]
                while step:
                    found[step[0]] = min(step[1], found.get(step[0], step[1]))
                    step = self._parents.get(step[0])
            self._climbed[seas] = found
        return found


def _waters(position: Position, side: str) -> tuple[_Waters, _Waters]:
    """Without the slow straits, and with them."""
    map, names, weather = position.map, position.open_straits[side], position.sea_weather
    both: tuple[_Waters, _Waters] | None = map.searches.get((names, weather))
    if both is None:
        straits, modifiers = [map.straits[name] for name in names], dict(weather)
        both = (
            _Waters(map, (strait for strait in straits if not strait.slow), modifiers),
            _Waters(map, straits, modifiers),
        )
        map.searches[names, weather] = both
    return both


def within_flight(position: Position, start: str, to: str) -> bool:
    map, most = position.map, position.settings.air_range
    if (start, most) not in map.searches:
        map.searches[start, most] = frozenset(chain(*islice(map.rings(start, by_air=True), most)))
    return to in map.searches[start, most]
