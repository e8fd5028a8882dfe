"""Natural Earth's layers, projected."""

import json
from dataclasses import dataclass
from pathlib import Path

import shapely
from shapely.geometry import shape

from scripts.scenarios.projection import Projection


@dataclass(frozen=True)
class Feature:
    name: str
    country: str
    group: str
    kind: str
    rank: int
    shape: shapely.Geometry


def read_layer(folder: Path, layer: str, projection: Projection) -> list[Feature]:
    features = json.loads((folder / f"{layer}.geojson").read_text(encoding="utf-8"))["features"]
    return [
        Feature(
            name=feature["properties"].get("name", ""),
            country=feature["properties"].get("country", ""),
            group=feature["properties"].get("region", ""),
            kind=feature["properties"].get("class", ""),
            rank=feature["properties"].get("rank", 0),
            shape=shapely.make_valid(projection.shape(shape(feature["geometry"])), method="structure"),
        )
        for feature in features
    ]
