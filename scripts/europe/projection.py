"""From degrees to the atlas's kilometres: an equidistant conic projection, with y down."""

import math

import shapely

XY = tuple[float, float]

EARTH_RADIUS = 6371
MERIDIAN = 18
PARALLELS = (math.radians(37), math.radians(62))
WIDTH, HEIGHT = 5480, 4830
FRAME = shapely.box(0, 0, WIDTH, HEIGHT)
APEX = (2750, -2880)  # of the cone, from the frame's top left corner
GRID = 0.1  # every vertex of the atlas is a multiple of this

_CONE = (math.cos(PARALLELS[0]) - math.cos(PARALLELS[1])) / (PARALLELS[1] - PARALLELS[0])
_EQUATOR = math.cos(PARALLELS[0]) / _CONE + PARALLELS[0]


def project(longitude: float, latitude: float) -> XY:
    radius = EARTH_RADIUS * (_EQUATOR - math.radians(latitude))
    angle = _CONE * math.radians(longitude - MERIDIAN)
    return APEX[0] + radius * math.sin(angle), APEX[1] + radius * math.cos(angle)


def parse_point(text: str) -> XY:
    """Project "longitude,latitude"."""
    longitude, latitude = text.split(",")
    return project(float(longitude), float(latitude))


def project_shape(shape: shapely.Geometry) -> shapely.Geometry:
    def each(longitudes: list[float], latitudes: list[float]) -> list[tuple[float, ...]]:
        return list(zip(*map(project, longitudes, latitudes), strict=True))

    return shapely.transform(shape, each, interleaved=False)
