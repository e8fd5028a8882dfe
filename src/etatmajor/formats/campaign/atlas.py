"""What a map is drawn from: its atlas file, its picture, and the shapes given with its regions."""

import json
import threading
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached

from etatmajor.campaign import Map
from etatmajor.campaign.model.atlas import Atlas, Lettering, Line, Polygon
from etatmajor.core import Message
from etatmajor.formats.examples import SCENARIOS
from etatmajor.formats.pictures import check_picture
from etatmajor.formats.text import decode, file_error, read_bytes
from etatmajor.formats.values import LARGEST

_MOST_KEPT_BYTES = 4 * 2**20


def bundled_atlases() -> dict[str, Path]:
    """By name. An example that is played on another's map has none."""
    return {path.parent.name: path for path in SCENARIOS.glob("campaign/*/atlas.json")}


def atlas_path(name: str) -> Path:
    return bundled_atlases().get(name, Path(name))


def read_atlas(game_map: Map) -> Atlas:
    """Open the files that the map names. With none, the atlas holds only the shapes of its regions, if any."""
    return make_atlas(game_map, read_artwork(game_map))


def read_artwork(game_map: Map) -> dict[str, bytes]:
    """The contents of its "atlas" and of its "image", where it has them."""
    paths = {"atlas": game_map.atlas and atlas_path(game_map.atlas), "image": game_map.image}
    return {kind: read_bytes(path) for kind, path in paths.items() if path}


def make_atlas(game_map: Map, artwork: Mapping[str, bytes]) -> Atlas:
    atlas = _kept(artwork["atlas"], game_map.atlas or "atlas")[0] if "atlas" in artwork else Atlas()
    if shapes := {name: ((region.shape,),) for name, region in game_map.regions.items() if region.shape}:
        atlas = replace(atlas, regions={**atlas.regions, **shapes})
    if "image" in artwork:
        header = check_picture(artwork["image"], game_map.image or "image")
        atlas = replace(atlas, image=artwork["image"], image_type=header.media_type, size=atlas.size or header.size)
    return atlas


# An atlas takes ten times the room of its file, so they are kept by their size.
@cached(LRUCache(_MOST_KEPT_BYTES, getsizeof=lambda kept: kept[1]), lock=threading.Lock())
def _kept(content: bytes, name: str) -> tuple[Atlas, int]:
    return _parse(content, name), len(content)


def _parse(content: bytes, name: str) -> Atlas:
    try:
        data = json.loads(decode(content, name))
        regions = data["regions"].items()
        return Atlas(
            size=_size(*data["size"]),
            regions={key: _polygons(region["polygons"]) for key, region in regions},
            towns={key: _line(region["town"], 1)[0] for key, region in regions if region.get("town")},
            land=_polygons(data.get("land", [])),
            lakes=_polygons(data.get("lakes", [])),
            rivers=tuple((int(river["rank"]), _line(river["line"], 2)) for river in data.get("rivers", [])),
            frontiers=tuple(_line(line, 2) for line in data.get("frontiers", [])),
            graticule=tuple(_line(line, 2) for line in data.get("graticule", [])),
            lettering=tuple(map(_lettering, data.get("labels", []))),
            kilometres=_positive(data["kilometres"]) if "kilometres" in data else None,
            credit=str(data.get("credit", "")),
            wraps=_axes(data.get("wraps", "")),
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise file_error(name, Message("this is not an atlas that etatmajor can read ({why})", why=error)) from None


def _axes(value: object) -> str:
    if value not in ("", "x", "y", "xy"):
        raise ValueError(f"wraps: {value}"[:40])
    return str(value)


def _number(value: float) -> float:
    if not -LARGEST <= value <= LARGEST:  # nan is neither
        raise ValueError(str(value)[:40])
    return value


def _positive(value: float) -> float:
    if _number(value) < 1 / LARGEST:
        raise ValueError(value)
    return value


def _size(width: float, height: float) -> tuple[float, float]:
    return _positive(width), _positive(height)


def _line(flat: list[float], least: int) -> Line:
    if len(flat) < 2 * least:
        raise ValueError(str(flat)[:40])
    return tuple(zip(map(_number, flat[::2]), map(_number, flat[1::2]), strict=True))


def _polygons(polygons: list[list[list[float]]]) -> tuple[Polygon, ...]:
    return tuple(tuple(_line(ring, 3) for ring in polygon) for polygon in polygons if polygon)


def _lettering(label: dict[str, Any]) -> Lettering:
    names = {str(code): str(name) for code, name in label["names"].items()}
    return Lettering(
        str(label["kind"]), _line(label["at"], 1)[0], _number(label.get("angle", 0)), _positive(label["size"]), names
    )
