"""C11, C12: where a formation can go by sea and by air."""

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice

from etatmajor.campaign.model.map import Map
from etatmajor.campaign.model.position import Position


@dataclass(frozen=True)
class Route:
    slow: bool  # it takes two turns
    modifier: int  # C13
    sea: str  # the worst on the way, which gives the modifier


def sea_route(position: Position, side: str, port: str, to: str) -> Route | None:
    """The quickest route, and among those the one whose worst sea is mildest."""
    coast = position.map.regions[to].seas
    for sea, route in _routes(position, side, port).items():
        if sea in coast:
            return route
    return None


def seas_reached(position: Position, side: str, port: str) -> set[str]:
    return set(_routes(position, side, port))


def _routes(position: Position, side: str, port: str) -> dict[str, Route]:
    """The best route to each sea that can be reached, best first."""
    map, straits, weather = position.map, position.open_straits[side], position.sea_weather
    starts = map.regions[port].seas
    if (routes := map.searches.get(key := (starts, straits, weather))) is None:
        routes = {}
        for slow in (False, True):
            links = [strait.seas for strait in (map.straits[name] for name in straits) if slow or not strait.slow]
            for sea, worst in _reached(map, starts, links, dict(weather)):
                routes.setdefault(sea, Route(slow, *worst))
        map.searches[key] = routes
    return routes


def _reached(
    map: Map, starts: tuple[str, ...], links: list[tuple[str, ...]], modifiers: Mapping[str, int]
) -> Iterator[tuple[str, tuple[int, str]]]:
    """Each sea that can be reached, with the worst on the way to it, mildest first."""

    def weather(sea: str) -> tuple[int, str]:
        return modifiers[map.seas[sea].weather], sea

    queue = sorted((weather(sea), sea) for sea in starts)
    seen = set()
    while queue:
        worst, sea = heapq.heappop(queue)
        if sea not in seen:
            seen.add(sea)
            yield sea, worst
            for other in chain(map.seas[sea].joins, *(link for link in links if sea in link)):
                if other not in seen:
                    heapq.heappush(queue, (max(worst, weather(other)), other))


def within_flight(position: Position, start: str, to: str) -> bool:
    map, most = position.map, position.settings.air_range
    if (start, most) not in map.searches:
        map.searches[start, most] = frozenset(chain(*islice(map.rings(start, by_air=True), most)))
    return to in map.searches[start, most]
