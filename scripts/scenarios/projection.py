"""From degrees to an atlas's units: an equidistant conic projection, with y down.

The script's lengths and areas are all in those units, so a map at a larger scale keeps finer detail.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import shapely

XY = tuple[float, float]

EARTH_RADIUS = 6371
GRID = 0.1  # every vertex of the atlas is a multiple of this


@dataclass(frozen=True)
class Projection:
    meridian: float
    parallels: XY
    kilometres: float  # in one unit
    size: XY
    apex: XY  # of the cone, from the frame's top left corner

    @cached_property
    def frame(self) -> shapely.Polygon:
        return shapely.box(0, 0, *self.size)

    @cached_property
    def _cone(self) -> XY:
        """Its constant, and the equator's distance from its apex in radii of the Earth."""
        south, north = map(math.radians, self.parallels)
        constant = (math.cos(south) - math.cos(north)) / (north - south)
        return constant, math.cos(south) / constant + south

    def point(self, longitude: float, latitude: float) -> XY:
        constant, equator = self._cone
        radius = EARTH_RADIUS / self.kilometres * (equator - math.radians(latitude))
        angle = constant * math.radians(longitude - self.meridian)
        return self.apex[0] + radius * math.sin(angle), self.apex[1] + radius * math.cos(angle)

    def parse(self, text: str) -> XY:
        """Project "longitude,latitude"."""
        longitude, latitude = text.split(",")
        return self.point(float(longitude), float(latitude))

    def shape(self, shape: shapely.Geometry) -> shapely.Geometry:
        def each(longitudes: list[float], latitudes: list[float]) -> list[tuple[float, ...]]:
            return list(zip(*map(self.point, longitudes, latitudes), strict=True))

        return shapely.transform(shape, each, interleaved=False)
