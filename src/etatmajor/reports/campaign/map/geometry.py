"""The geometry of a map, in its own units: a shape for every region, given or made up."""

import math
import statistics
from contextlib import suppress
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import polylabel

from etatmajor.campaign import Map
from etatmajor.campaign.model.atlas import Atlas, Polygon
from etatmajor.reports.campaign.map.layout import automatic_layout
from etatmajor.reports.campaign.map.seams import Seams, find_seams
from etatmajor.reports.campaign.map.thinning import thinned
from etatmajor.reports.svg import Point

Bounds = tuple[float, float, float, float]


class Chart:
    def __init__(self, game_map: Map, atlas: Atlas) -> None:
        self.map = game_map
        self.atlas = atlas = thinned(atlas)
        given = {name: area(atlas.regions[name]) for name in game_map.regions if name in atlas.regions}
        given = {name: shape for name, shape in given.items() if shape.area}
        # A diagram has discs and links. A real map has land, and sea around it.
        self.diagram = not given
        self.discs = _discs(game_map, given, atlas.size)
        self.shapes = {name: given[name] if name in given else self.discs[name] for name in game_map.regions}
        self.unit = math.sqrt(statistics.median(shape.area for shape in self.shapes.values()))
        self.anchors = {name: self._anchor(shape) for name, shape in self.shapes.items()}
        # Regions that a campaign has dropped from its atlas are still land.
        unused = tuple(part for name, parts in atlas.regions.items() if name not in self.shapes for part in parts)
        self.is_part = bool(given) and 4 * len(given) < 3 * len(atlas.regions)  # it was cut out of a larger map
        self.outer_land = area(atlas.land + unused)
        self.land = merged(list(given.values())).union(self.outer_land)
        self.sea_routes: dict[tuple[str, str], list[Point]] = {}
        self._gaps: dict[tuple[str, str], BaseGeometry] = {}
        self.sailing_costs: dict[Bounds, list[list[float]]] = {}

    @property
    def fronts(self) -> list[str]:
        return sorted({region.front for region in self.map.regions.values()})

    @cached_property
    def bridges(self) -> list[tuple[str, str]]:
        """Borders between shapes that do not touch, which must be drawn as lines."""
        pairs = [(name, other) for name, region in self.map.regions.items() for other in region.borders if name < other]
        return [(a, b) for a, b in pairs if not shapely.dwithin(self.shapes[a], self.shapes[b], self.unit / 50)]

    @cached_property
    def seams(self) -> Seams:
        if self.diagram:
            return Seams()
        return find_seams(self.map, self.atlas, self.shapes, self.anchors, lambda name: mainland(self.shapes[name]))

    @cached_property
    def lakes(self) -> BaseGeometry:
        return area(self.atlas.lakes)

    def gap(self, a: str, b: str) -> BaseGeometry:
        """The shortest line between two regions' largest parts."""
        if (a, b) not in self._gaps:
            self._gaps[a, b] = shapely.shortest_line(mainland(self.shapes[a]), mainland(self.shapes[b]))
        return self._gaps[a, b]

    def bounds(self, front: str | None) -> Bounds:
        """What a picture of that front, or of the whole map, takes in."""
        whole = (0.0, 0.0, *self.atlas.size) if self.atlas.size and not self.discs else None
        if whole and not front and not self.is_part:
            return whole
        shapes = [self.shapes[name] for name, region in self.map.regions.items() if front in (None, region.front)]
        if self.atlas.size and not front and not self.is_part:
            shapes.append(shapely.box(0, 0, *self.atlas.size))
        margin = self.unit * (0.35 if self.diagram else 0.55)
        left, top, right, bottom = shapely.total_bounds(shapes) + np.array([-margin, -margin, margin, margin])
        if whole:
            return max(left, 0), max(top, 0), min(right, whole[2]), min(bottom, whole[3])
        return left, top, right, bottom

    def _anchor(self, shape: BaseGeometry) -> Point:
        """The roomiest point of its largest part."""
        largest = mainland(shape)
        middle = largest.centroid
        pole = polylabel(largest, math.sqrt(largest.area) / 40)
        depth = largest.boundary.distance
        best = middle if largest.contains(middle) and depth(middle) > 0.85 * depth(pole) else pole
        return best.x, best.y


def mainland(shape: BaseGeometry) -> shapely.Polygon:
    largest: shapely.Polygon = max(shapely.get_parts(shape), key=lambda part: part.area)
    return largest


def area(polygons: tuple[Polygon, ...]) -> BaseGeometry:
    """One valid shape, even from an outline that crosses itself."""
    parts = [shapely.polygons(rings[0], [*map(shapely.linearrings, rings[1:])] or None) for rings in polygons]
    whole = parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)
    if parts and whole.is_valid:
        return shapely.orient_polygons(whole, exterior_cw=True)  # a hole must wind the other way, or SVG fills it
    return shapely.union_all(shapely.make_valid(parts, method="structure", keep_collapsed=False))


def merged(shapes: list[BaseGeometry]) -> BaseGeometry:
    """Their union. It is ten times as quick if they meet exactly and do not overlap, as on most maps."""
    with suppress(shapely.errors.GEOSException):
        whole = shapely.coverage_union_all(shapes)
        if whole.is_valid and math.isclose(whole.area, sum(shape.area for shape in shapes)):
            return whole
    return shapely.union_all(shapes)


def _discs(game_map: Map, shapes: dict[str, BaseGeometry], size: Point | None) -> dict[str, BaseGeometry]:
    """A disc for each region that has no shape."""
    missing = [name for name in game_map.regions if name not in shapes]
    if not missing:
        return {}
    places = {name: (shape.centroid.x, shape.centroid.y) for name, shape in shapes.items()}
    places |= {name: at for name in missing if (at := game_map.regions[name].at)}
    if len(set(places.values())) < min(2, len(game_map.regions)) and not shapes:
        places = _fitted(automatic_layout(game_map), size)
    step = math.sqrt(statistics.median(s.area for s in shapes.values())) if shapes else _spacing(list(places.values()))
    for name in missing:
        if name not in places:
            places[name] = _beside_neighbours(game_map, name, places, step)
    return {name: shapely.Point(places[name]).buffer(step * 0.37, 16) for name in missing}


def _fitted(places: dict[str, Point], size: Point | None) -> dict[str, Point]:
    """Spread a layout over the map's image, if it has one."""
    if size is None:
        return places
    points = np.array(list(places.values()))
    points -= points.min(axis=0) - 0.5
    points *= min(size / (points.max(axis=0) + 0.5))
    return {name: (x, y) for name, (x, y) in zip(places, points.tolist(), strict=True)}


def _spacing(points: list[Point]) -> float:
    distinct = shapely.points(sorted(set(points)))
    if len(points) < 2:
        return 1.0
    _, distances = shapely.STRtree(distinct).query_nearest(distinct, exclusive=True, return_distance=True)
    return float(max(np.min(distances), 0.7 * np.median(distances)))


def _beside_neighbours(game_map: Map, name: str, places: dict[str, Point], step: float) -> Point:
    region = game_map.regions[name]
    known = [places[other] for other in region.borders + region.air_links if other in places] or list(places.values())
    x, y = np.mean(known, axis=0)
    turn = 0
    while True:  # outward, on a spiral
        radius = step * math.sqrt(turn) / 3
        spot = x + radius * math.cos(turn * 2.4), y + radius * math.sin(turn * 2.4)
        if all(math.dist(spot, place) > 0.9 * step for place in places.values()):
            return spot
        turn += 1
