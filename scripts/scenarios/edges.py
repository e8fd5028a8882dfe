"""What the shapes say about play: who borders whom, and which seas wash each coast."""

from collections import Counter, defaultdict
from itertools import pairwise

import shapely
from shapely import Geometry, LineString

from scripts.scenarios.natural_earth import Feature
from scripts.scenarios.shapes import BACKGROUND, Shapes

SHORTEST_BORDER = 10
SHORTEST_COAST = 20  # on any sea but the region's main one

Edges = dict[tuple[str, ...], Geometry]


def find_edges(shapes: Shapes) -> Edges:
    """The line between each pair of names, and each coast under a single name."""
    sides = defaultdict(list)
    for name, shape in sorted(shapes.items()):
        for ring in shapely.get_rings(shapely.get_parts(shape)):
            for segment in pairwise(ring.coords):
                sides[tuple(sorted(segment))].append(name)
    segments = defaultdict(list)
    for segment, names in sides.items():
        segments[tuple(names)].append(segment)
    return {names: shapely.MultiLineString(lines) for names, lines in segments.items()}


def find_borders(edges: Edges, lakes: list[Geometry]) -> dict[str, list[str]]:
    """Regions that meet only in a lake do not border each other."""
    water = shapely.union_all(lakes).buffer(1)
    borders = defaultdict(list)
    for names, line in edges.items():
        if len(names) == 2 and BACKGROUND not in names and line.difference(water).length >= SHORTEST_BORDER:
            borders[names[0]].append(names[1])
            borders[names[1]].append(names[0])
    return dict(borders)


def find_seas(edges: Edges, marine: list[Feature], waters: dict[str, list[str]]) -> dict[str, list[str]]:
    sea_of = {water: sea for sea, names in waters.items() for water in names}
    areas = [area for area in marine if area.name in sea_of]
    index = shapely.STRtree([area.shape.simplify(2) for area in areas])
    seas = {}
    for (name, *other), line in edges.items():
        if name != BACKGROUND and not other:
            lengths: Counter[str] = Counter()
            segments: list[LineString] = list(line.geoms)
            for segment, nearest in zip(segments, index.nearest(shapely.centroid(segments)), strict=True):
                lengths[sea_of[areas[nearest].name]] += segment.length
            enough = min(SHORTEST_COAST, max(lengths.values()))
            seas[name] = [sea for sea in waters if lengths[sea] >= enough]
    return seas
