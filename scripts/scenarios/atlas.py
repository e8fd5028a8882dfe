"""atlas.json: everything that the maps are drawn from."""

import json
from typing import Any

import shapely
from shapely import Geometry, LineString

from scripts.scenarios.edges import Edges
from scripts.scenarios.facts import Facts, Region
from scripts.scenarios.natural_earth import Feature
from scripts.scenarios.projection import Projection
from scripts.scenarios.shapes import BACKGROUND, Shapes

SMALLEST_LAKE = 400
LAST_MAJOR_RANK = 6  # on Natural Earth's scale for rivers
TOLERANCE = 1.5


def choose_lakes(facts: Facts, lakes: list[Feature]) -> list[Geometry]:
    """The large lakes that were there at the time."""
    scenery = facts.toml("scenery.toml")
    natural = [
        lake.shape
        for lake in lakes
        if lake.name in scenery.get("natural_lakes", [])
        or (lake.kind != "Reservoir" and lake.name not in scenery.get("hidden_lakes", []))
    ]
    parts = shapely.get_parts(shapely.union_all(natural).intersection(facts.projection.frame))
    return [part.simplify(TOLERANCE) for part in parts if part.area >= SMALLEST_LAKE]


def atlas_text(facts: Facts, shapes: Shapes, edges: Edges, lakes: list[Geometry], rivers: list[Feature]) -> str:
    scenery, regions, projection = facts.toml("scenery.toml"), facts.regions, facts.projection
    atlas = {
        "format": 1,
        "size": projection.size,
        "kilometres": projection.kilometres,
        "credit": "Made with Natural Earth",
        "regions": {
            region.number: {"polygons": _polygons(shapes[name]), "town": _flat(region.town.coords)}
            for name, region in regions.items()
        },
        "land": _polygons(shapes[BACKGROUND]),
        "lakes": _polygons(lakes),
        "rivers": _rivers(rivers, scenery, shapely.union_all(list(shapes.values()))),
        "frontiers": _frontiers(regions, edges),
        "graticule": _graticule(projection, scenery["graticule"]),
        "labels": [_label(label, projection) for label in scenery["labels"]],
    }
    return json.dumps(atlas, ensure_ascii=False, separators=(",", ":")) + "\n"


def _flat(points: Any) -> list[float]:
    rounded = (round(value, 1) for point in points for value in point)
    return [int(value) if value.is_integer() else value for value in rounded]


def _polygons(shape: Geometry | list[Geometry]) -> list[list[list[float]]]:
    return [[_flat(ring.coords[:-1]) for ring in shapely.get_rings(part)] for part in shapely.get_parts(shape)]


def _lines(shape: Geometry) -> list[list[float]]:
    return [_flat(line.coords) for line in shapely.get_parts(shapely.line_merge(shape))]


def _rivers(rivers: list[Feature], scenery: dict[str, Any], land: Geometry) -> list[dict[str, Any]]:
    ranks: dict[int, list[Geometry]] = {1: [], 2: [], 3: []}
    for river in rivers:
        if river.name in scenery["great_rivers"]:
            ranks[1].append(river.shape)
        elif river.name not in scenery.get("hidden_rivers", []):
            ranks[2 if river.rank <= LAST_MAJOR_RANK else 3].append(river.shape)
    return [
        {"rank": rank, "line": line}
        for rank, shapes in ranks.items()
        for line in _lines(shapely.line_merge(shapely.union_all(shapes)).simplify(TOLERANCE).intersection(land))
    ]


def _frontiers(regions: dict[str, Region], edges: Edges) -> list[list[float]]:
    between_states = [
        line
        for names, line in edges.items()
        if BACKGROUND not in names and len({regions[name].state for name in names}) == 2
    ]
    return _lines(shapely.multilinestrings(shapely.get_parts(between_states)))


def _graticule(projection: Projection, step: int) -> list[list[float]]:
    meridians = [[(longitude, 20), (longitude, 80)] for longitude in range(-50, 90, step)]
    parallels = [[(longitude, latitude) for longitude in range(-50, 90)] for latitude in range(20, 80, step)]
    lines = [LineString([projection.point(*point) for point in line]) for line in meridians + parallels]
    return [flat for line in lines for flat in _lines(line.intersection(projection.frame))]


def _label(label: dict[str, Any], projection: Projection) -> dict[str, Any]:
    return {
        "kind": label["kind"],
        "at": _flat([projection.parse(label["at"])]),
        "angle": label["angle"],
        "size": label["size"],
        "names": {language: label[language] for language in ("en", "fr", "es")},
    }
