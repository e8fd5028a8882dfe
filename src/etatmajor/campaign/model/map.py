"""The map: what does not change from turn to turn."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from etatmajor.core import id_order

NEUTRAL = "neutral"

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Place:
    id: str
    name: str = ""
    names: Mapping[str, str] = field(default_factory=dict)  # by language, where they differ from `name`

    def name_in(self, language: str) -> str:
        return self.names.get(language, self.name)


@dataclass(frozen=True, slots=True)
class Region(Place):
    """Where formations stand. Its links are the ids of other regions, and `seas` those of its coasts."""

    borders: tuple[str, ...] = ()
    air_links: tuple[str, ...] = ()
    rails: tuple[str, ...] = ()
    terrain: str = "open"
    front: str = "east-centre"
    seas: tuple[str, ...] = ()
    port: bool = False
    stronghold: bool = False
    depot: bool = False
    country: str = ""  # so that the umpire can bring a neutral one into the war
    at: Point | None = None  # for drawing only, as is the shape
    shape: tuple[Point, ...] = ()


@dataclass(frozen=True, slots=True)
class Sea(Place):
    """C11: a voyage may pass freely to the seas that it `joins`."""

    weather: str = "atlantic"
    joins: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Strait(Place):
    """C11: it links two seas for the side that holds both its shores."""

    seas: tuple[str, ...] = ()
    shores: tuple[str, ...] = ()
    open_while_neutral: str | None = None
    slow: bool = False

    def is_open(self, owners: Mapping[str, str], side: str) -> bool:
        holders = {owners[shore] for shore in self.shores}
        return holders == {side} or (holders == {side, NEUTRAL} and self.open_while_neutral == side)


@dataclass(frozen=True)
class Map:
    """Links may be given from one end or both. Everything is kept sorted by id."""

    regions: Mapping[str, Region]
    seas: Mapping[str, Sea] = field(default_factory=dict)
    straits: Mapping[str, Strait] = field(default_factory=dict)
    atlas: str | None = None  # for drawing only: the name of a bundled atlas, or the full path of one
    image: str | None = None  # likewise, the full path of a picture

    def __post_init__(self) -> None:
        object.__setattr__(self, "regions", _linked(self.regions, "borders", "air_links", "rails"))
        object.__setattr__(self, "seas", _linked(self.seas, "joins"))
        object.__setattr__(self, "straits", _linked(self.straits))

    @cached_property
    def searches(self) -> dict[Hashable, Any]:
        """What `turn.voyages` has found on this map, since each turn and each trial of one asks the same again."""
        return {}

    def rings(self, start: str, by_air: bool = False) -> Iterator[list[str]]:
        """The regions one border away, then two, and so on, each ring sorted by id."""
        seen, ring = {start}, [start]
        while True:
            regions = [self.regions[name] for name in ring]
            reached = {other for region in regions for other in region.borders + region.air_links * by_air} - seen
            if not reached:
                return
            seen |= reached
            ring = sorted(reached, key=id_order)
            yield ring


P = TypeVar("P", bound=Place)


def _linked(places: Mapping[str, P], *kinds: str) -> dict[str, P]:
    links = {name: {kind: set(getattr(place, kind)) for kind in kinds} for name, place in places.items()}
    for name, place in places.items():
        for kind in kinds:
            for other in getattr(place, kind):
                links[other][kind].add(name)
    result = {}
    for name in sorted(places, key=id_order):
        both_ways: dict[str, Any] = {kind: tuple(sorted(ends, key=id_order)) for kind, ends in links[name].items()}
        result[name] = replace(places[name], **both_ways)
    return result
