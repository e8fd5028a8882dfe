"""The shapes that a map is drawn from. No rule reads them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from etatmajor.campaign.model.map import Point

Line = tuple[Point, ...]
Polygon = tuple[Line, ...]  # the outer ring, then the holes; a ring does not repeat its first point


@dataclass(frozen=True)
class Lettering:
    """The name of a sea or of a land outside the game."""

    kind: str
    at: Point
    angle: float
    size: float
    names: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Atlas:
    """x runs right and y down. Regions that touch share their vertices, which is how the front line is found."""

    size: Point | None = None
    regions: Mapping[str, tuple[Polygon, ...]] = field(default_factory=dict)
    towns: Mapping[str, Point] = field(default_factory=dict)
    land: tuple[Polygon, ...] = ()
    lakes: tuple[Polygon, ...] = ()
    rivers: tuple[tuple[int, Line], ...] = ()  # with their rank: 1 is the greatest
    frontiers: tuple[Line, ...] = ()
    graticule: tuple[Line, ...] = ()
    lettering: tuple[Lettering, ...] = ()
    kilometres: float | None = None  # in one unit
    credit: str = ""
    image: bytes | None = None  # a PNG or a JPEG of `size`, laid under everything
    image_type: str = "image/png"
    wraps: str = ""  # "x" if the left and right edges meet, as on a map of the world; "y" for the top and bottom
