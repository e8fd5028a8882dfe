"""The map of the levant-1941 example, with no pieces. See scripts/levant.py.

Natural Earth gives the coast, the lakes, the Jordan, most towns, the course of the roads and the railways that still
exist. Relief, the other rivers, the smaller places and the Haifa–Deraa line are sketched here, as longitude, latitude.
"""

import json
import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import networkx as nx
from shapely import LineString, Point, Polygon, box, get_num_coordinates, unary_union
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from etatmajor.supply import Map
from etatmajor.supply.grid import Cell, Grid, Sheet
from etatmajor.supply.map import Costs, Line

GRID = Grid((Sheet((10, 10), (36, 33)),))
WEST, SOUTH = 34.75, 31.935  # the centre of the first hex
NORTHWARD = 5 * 1.609 / 111.0  # five miles to a hex
EASTWARD = NORTHWARD / math.cos(math.radians(32.8))

TOWNS = {  # Natural Earth's name: that of 1941
    "Haifa": "Haifa", "Nazareth": "Nazareth", "Tel Aviv-Yafo": "Jaffa", "Nablus": "Nablus", "Amman": "Amman",
    "As Salt": "Es Salt", "Az Zarqa": "Zerqa", "Al Mafraq": "Mafraq", "Irbid": "Irbid", "Dar'a": "Deraa",
    "As Suwayda": "Soueida", "Al Qunaytirah": "Kuneitra", "Damascus": "Damascus", "Saida": "Sidon",
}  # fmt: skip
VILLAGES = {
    "Lydda": (34.89, 31.96), "Tulkarm": (35.02, 32.31), "Hadera": (34.93, 32.45), "Acre": (35.09, 32.93),
    "Jenin": (35.30, 32.46), "Afula": (35.27, 32.61), "Beisan": (35.50, 32.50), "Samakh": (35.59, 32.69),
    "Tiberias": (35.50, 32.78), "Safed": (35.50, 32.96), "Tyre": (35.22, 33.27), "Merdjayoun": (35.59, 33.36),
    "Jezzine": (35.58, 33.54), "Fiq": (35.72, 32.79), "Sheikh Miskin": (36.13, 32.83), "Ezraa": (36.25, 32.86),
    "Sanamein": (36.18, 33.07), "Kissoue": (36.24, 33.35), "Sassa": (36.02, 33.28), "Jerash": (35.89, 32.28),
    "Bosra": (36.48, 32.52), "Rachaya": (35.84, 33.52),
}  # fmt: skip
RELIEF = [  # later entries lie over earlier ones
    ("desert", [(36.2, 31.8), (37, 31.8), (37, 32.42), (36.3, 32.42)]),
    ("desert", [(36.5, 33.2), (37, 33.0), (37, 33.8), (36.55, 33.8)]),
    ("hills", [(35.02, 31.8), (35.44, 31.8), (35.46, 32.42), (35.2, 32.52), (35.0, 32.76), (34.98, 32.62),
               (35.1, 32.3)]),
    ("hills", [(35.17, 32.72), (35.48, 32.68), (35.55, 33.3), (35.9, 33.8), (35.5, 33.8), (35.28, 33.25),
               (35.12, 33.1)]),
    ("hills", [(35.63, 31.8), (36.02, 31.8), (36.0, 32.4), (35.8, 32.66), (35.64, 32.66)]),
    ("hills", [(35.66, 32.7), (35.86, 32.72), (35.92, 33.2), (36.28, 33.56), (36.4, 33.8), (35.66, 33.8)]),
    ("hills", [(36.5, 32.45), (36.95, 32.35), (36.95, 33.0), (36.55, 32.95)]),
    ("rough", [(35.3, 31.8), (35.46, 31.8), (35.48, 32.3), (35.33, 32.3)]),
    ("rough", [(35.64, 32.05), (35.8, 32.1), (35.83, 32.42), (35.65, 32.42)]),
    ("rough", [(35.3, 32.93), (35.46, 32.92), (35.5, 33.15), (35.32, 33.12)]),
    ("rough", [(35.68, 32.66), (35.93, 32.68), (35.93, 32.76), (35.7, 32.75)]),
    ("mountain", [(35.68, 33.26), (35.85, 33.27), (36.06, 33.55), (36.1, 33.8), (35.93, 33.8), (35.9, 33.52),
                  (35.72, 33.38)]),
    ("mountain", [(35.52, 33.43), (35.66, 33.45), (35.8, 33.8), (35.62, 33.8)]),
    ("mountain", [(36.65, 32.55), (36.85, 32.55), (36.85, 32.82), (36.66, 32.82)]),
    ("lava", [(36.28, 32.86), (36.56, 32.84), (36.62, 33.08), (36.4, 33.16), (36.28, 33.06)]),
    ("swamp", [(35.57, 33.04), (35.67, 33.04), (35.67, 33.17), (35.57, 33.17)]),
]  # fmt: skip
RIVERS = {
    "river": [
        [(35.57, 32.64), (35.68, 32.68), (35.80, 32.74), (35.92, 32.72)],  # Yarmuk
        [(35.22, 33.34), (35.42, 33.31), (35.54, 33.32), (35.60, 33.42), (35.70, 33.55), (35.76, 33.66)],  # Litani
    ],
    "wadi": [
        [(35.55, 32.11), (35.68, 32.19), (35.88, 32.21), (36.02, 32.18)],  # Zerqa
        [(35.92, 33.34), (36.12, 33.33), (36.3, 33.31), (36.5, 33.3)],  # Awaj
        [(35.84, 32.76), (35.87, 32.9), (35.91, 33.04)],  # Raqqad
    ],
}
VALLEY_LINE = [
    "Haifa",
    (35.11, 32.69),
    "Afula",
    "Beisan",
    "Samakh",
    (35.74, 32.71),
    (35.92, 32.72),
    (36.02, 32.68),
    "Deraa",
]
ROADS = [
    ["Jaffa", "Hadera", "Haifa", "Acre", "Tyre", "Sidon"],
    ["Jaffa", "Lydda"],
    ["Hadera", "Tulkarm", "Nablus", "Jenin", "Afula", "Nazareth", "Tiberias", "Safed", "Merdjayoun", "Sidon"],
    ["Haifa", "Nazareth"],
    ["Acre", "Safed", "Kuneitra", "Sassa", "Damascus"],
    ["Afula", "Beisan", "Irbid", "Mafraq"],
    ["Tiberias", "Samakh"],
    ["Nablus", "Es Salt", "Amman", "Zerqa"],
    ["Irbid", "Deraa", "Sheikh Miskin", "Sanamein", "Kissoue", "Damascus"],
    ["Sheikh Miskin", "Ezraa", "Soueida"],
]
TRAILS = [
    ["Samakh", "Fiq", "Sheikh Miskin"],
    ["Sheikh Miskin", "Kuneitra", "Merdjayoun", "Jezzine", "Sidon"],
    ["Merdjayoun", "Rachaya", "Damascus"],
    ["Amman", "Jerash", "Irbid"],
    ["Deraa", "Bosra", "Soueida"],
]
CELLS = sorted(GRID.cells)


def centre(cell: Cell) -> Point:
    (x, y), (x0, y0) = GRID.centre(cell), GRID.centre(CELLS[0])
    return Point(WEST + (x - x0) * EASTWARD, SOUTH + (y0 - y) * NORTHWARD)


CENTRES = {cell: centre(cell) for cell in CELLS}
FRAME = box(*unary_union(list(CENTRES.values())).buffer(0.02).bounds)


def features(path: Path) -> list[tuple[dict[str, Any], BaseGeometry]]:
    collection = json.loads(path.read_text(encoding="utf-8"))
    return [(feature["properties"], shape(feature["geometry"])) for feature in collection["features"]]


def nearest(point: Point, cells: list[Cell]) -> Cell:
    return min(cells, key=lambda cell: CENTRES[cell].distance(point))


def terrain(folder: Path) -> dict[Cell, str]:
    land = unary_union([area for _, area in features(folder / "admin1.geojson") if area.intersects(FRAME)])
    lakes = unary_union([lake for _, lake in features(folder / "levant/lakes.geojson")])
    shore = land.union(lakes.buffer(0.05)).buffer(0.022)  # a hex with some coast in it is land
    hexes = {}
    for cell, point in CENTRES.items():
        for kind, outline in RELIEF:
            if Polygon(outline).contains(point):
                hexes[cell] = kind
        if lakes.buffer(0.008).contains(point):
            hexes[cell] = "lake"
        elif not shore.contains(point):
            hexes[cell] = "sea"
    return hexes


def hexsides(courses: list[BaseGeometry], dry: list[Cell]) -> tuple[tuple[str, str], ...]:
    """Those whose two centres lie on opposite banks."""
    pairs = [(one, other) for one in dry for other in GRID.around[one] if one < other and other in dry]
    banks = [(pair, LineString([CENTRES[cell] for cell in pair])) for pair in sorted(pairs)]
    return tuple(
        (GRID.label[one], GRID.label[other])
        for (one, other), across in banks
        if any(get_num_coordinates(across.intersection(course)) % 2 for course in courses)
    )


def follow(guide: BaseGeometry, dry: list[Cell]) -> nx.Graph:
    """A graph of the dry hexes on which the shortest paths keep close to some real lines."""
    away = {cell: min(guide.distance(CENTRES[cell]) / NORTHWARD, 1.5) for cell in dry}
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        (one, other, 1 + away[one] + away[other]) for one in dry for other in GRID.around[one][1:] if other in away
    )
    return graph


def line(kind: str, graph: nx.Graph, stops: list[Cell], gauge: str = "standard") -> Line:
    cells = stops[:1]
    for one, other in pairwise(stops):
        cells += nx.shortest_path(graph, one, other, weight="weight")[1:]
    for one, other in pairwise(cells):
        graph[one][other]["weight"] = 0.9  # a later road joins this one rather than run beside it
    return Line(kind, tuple(GRID.label[cell] for cell in cells), gauge)


def build_map(folder: Path, costs: Mapping[str, Costs]) -> Map:
    hexes = terrain(folder)
    dry = [cell for cell in CELLS if hexes.get(cell) not in ("sea", "lake")]
    towns = {
        TOWNS[about["name"]]: at for about, at in features(folder / "levant/places.geojson") if about["name"] in TOWNS
    }
    points = towns | {name: Point(at) for name, at in VILLAGES.items()}
    places = {name: nearest(at, dry) for name, at in sorted(points.items())}

    def stops(names: Sequence[str | tuple[float, float]]) -> list[Cell]:
        return [places[name] if isinstance(name, str) else nearest(Point(name), dry) for name in names]

    def layer(name: str) -> list[BaseGeometry]:
        return [
            geometry
            for about, geometry in features(folder / f"levant/{name}.geojson")
            if "Ferry" not in about.get("class", "")
        ]

    valley = LineString([points.get(stop, stop) for stop in VALLEY_LINE])
    rails, roads = follow(unary_union([*layer("railroads"), valley]), dry), follow(unary_union(layer("roads")), dry)
    lines = [
        line("rail", rails, stops(["Lydda", "Tulkarm", "Hadera", "Haifa"])),
        line("rail", rails, stops(["Jaffa", "Lydda"])),
        line("rail", rails, stops(["Haifa", "Acre"]), "narrow"),
        line("rail", rails, stops(VALLEY_LINE), "narrow"),
        line(
            "rail",
            rails,
            stops(["Amman", "Zerqa", "Mafraq", "Deraa", "Ezraa", "Kissoue", "Damascus", (36.1, 33.7)]),
            "narrow",
        ),
        *(line("road", roads, stops(names)) for names in ROADS),
        *(line("trail", roads, stops(names)) for names in TRAILS),
    ]
    courses = {kind: [LineString(course) for course in own] for kind, own in RIVERS.items()}
    courses["river"].append(unary_union(layer("rivers")))
    return Map(
        GRID,
        "open",
        costs,
        {GRID.label[cell]: kind for cell, kind in hexes.items()},
        {kind: hexsides(own, dry) for kind, own in courses.items()},
        tuple(lines),
        {name: GRID.label[cell] for name, cell in places.items()},
    )
