"""C11, C12: where a formation can go by sea and by air."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from etatmajor.campaign.model.map import NEUTRAL, Strait
from etatmajor.campaign.model.position import Position


@dataclass(frozen=True)
class Route:
    slow: bool  # it takes two turns
    modifier: int  # C13
    sea: str  # the worst on the way, which gives the modifier


def is_open(position: Position, strait: Strait, side: str) -> bool:
    holders = {position.owners[shore] for shore in strait.shores}
    return holders == {side} or (holders == {side, NEUTRAL} and strait.open_while_neutral == side)


def sea_route(position: Position, side: str, port: str, to: str) -> Route | None:
    """The quickest route, and among those the one whose worst sea is mildest."""
    regions = position.map.regions
    for slow in (False, True):
        for sea, (modifier, worst) in _reached(position, side, regions[port].seas, slow):
            if sea in regions[to].seas:
                return Route(slow, modifier, worst)
    return None


def seas_reached(position: Position, side: str, port: str) -> set[str]:
    return {sea for sea, _ in _reached(position, side, position.map.regions[port].seas, slow=True)}


def _reached(
    position: Position, side: str, starts: tuple[str, ...], slow: bool
) -> Iterator[tuple[str, tuple[int, str]]]:
    """Each sea that can be reached, with the worst on the way to it, mildest first."""
    seas, settings = position.map.seas, position.settings
    season = settings.season(position.date)

    def weather(sea: str) -> tuple[int, str]:
        return settings.sea_modifiers[seas[sea].weather][season], sea

    queue = sorted((weather(sea), sea) for sea in starts)
    seen = set()
    while queue:
        worst, sea = heapq.heappop(queue)
        if sea not in seen:
            seen.add(sea)
            yield sea, worst
            beyond = seas[sea].joins
            for strait in position.map.straits.values():
                if sea in strait.seas and (slow or not strait.slow) and is_open(position, strait, side):
                    beyond += strait.seas
            for other in beyond:
                if other not in seen:
                    heapq.heappush(queue, (max(worst, weather(other)), other))


def within_flight(position: Position, start: str, to: str) -> bool:
    return any(to in ring for ring in islice(position.map.rings(start, by_air=True), position.settings.air_range))
