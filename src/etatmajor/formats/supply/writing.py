"""Writing a position, a piece a line."""

import contextlib
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from etatmajor.core import InputError
from etatmajor.core.caching import cached_by_identity
from etatmajor.formats.canonical_json import plain
from etatmajor.formats.format_1 import SUPPLY
from etatmajor.formats.output import path_from, write_files
from etatmajor.formats.supply.numbering import grid_entries
from etatmajor.formats.supply.reading import FORMAT, parse_position
from etatmajor.formats.supply.settings import settings_entries
from etatmajor.formats.supply.sides import check_counts
from etatmajor.formats.supply.values import written, written_cost
from etatmajor.formats.text import FilePath
from etatmajor.formats.toml import to_save, toml_table
from etatmajor.supply.map import RAIL, Map
from etatmajor.supply.position import HQ, Entry, Extender, Pin, Port, Position, Side, Transport, Unit


def write_position(position: Position, path: FilePath) -> None:
    """Save it whole or not at all. A map that has its own file stays there."""
    write_files({Path(path): position_to_toml(position, folder=Path(path).parent)})


def position_to_toml(position: Position, *, folder: FilePath | None = None) -> str:
    """With the `folder` where it will be saved, a map that is still as in its own file is named, not copied."""
    home = None if folder is None else Path(folder).resolve()
    linked = _linked_map(position.map, home) if home else None
    check_counts(position)
    return to_save(pieces_to_toml(position, linked or map_to_toml(position.map, home)))


def position_to_data(position: Position) -> dict[str, Any]:
    """The tables of its file, less the image, as `position_from` reads them."""
    data: dict[str, Any] = plain({"map": _map(position.map), "costs": _costs(position.map)}, keep_none=False)
    return data | pieces_to_data(position)


def pieces_to_data(position: Position) -> dict[str, Any]:
    """All but the map."""
    sides = {
        name: _side(side)
        | {"pins": _pieces(side.pins), "transports": _pieces(side.transports) or None, "units": _pieces(side.units)}
        for name, side in position.sides.items()
    }
    tables = {"settings": settings_entries(position.settings), "sides": sides}
    data: dict[str, Any] = plain(_top(position) | tables, keep_none=False)
    return data


def pieces_to_toml(position: Position, map: str = "", *, whole_settings: bool = False) -> str:
    """All but the map, unless its text is given."""
    parts = [toml_table((), _top(position)), map]
    parts.append(_table(("settings",), settings_entries(position.settings, whole_settings)))
    for name, side in position.sides.items():
        parts += [toml_table(("sides", name), _side(side)), _table(("sides", name, "pins"), _pieces(side.pins))]
        parts.append(_table(("sides", name, "transports"), _pieces(side.transports)))
        if side.units:
            parts += [toml_table(("sides", name, "units"), {}), *(_unit_line(unit) for unit in side.units.values())]
    return "".join(parts)


def map_to_toml(map: Map, home: Path | None = None) -> str:
    """Its `[map]` and `[costs]`."""
    entries = _map(map)
    lines = entries.pop("lines")
    tables = [_table(("map", key), entries.pop(key)) for key in ("hexes", "hexsides", "places")]
    if image := map.image:
        entries |= {"image": path_from(home, image.file), "image_first": image.first, "image_last": image.last}
    return "".join([toml_table(("map",), entries | {"lines": lines}), *tables, toml_table(("costs",), _costs(map))])


def _table(path: tuple[str, ...], entries: Mapping[str, object]) -> str:
    return toml_table(path, entries) if entries else ""


def _linked_map(map: Map, home: Path) -> str | None:
    if map.file:
        for costs in ("", toml_table(("costs",), _costs(map))):
            with contextlib.suppress(InputError):
                if parse_position(toml_table((), {"map": map.file}) + costs, folder=home).map == map:
                    return toml_table((), {"map": path_from(home, map.file)}) + costs
    return None


def _top(position: Position) -> dict[str, object]:
    control = None if position.rail_control == SUPPLY.defaults(Position)["rail_control"] else position.rail_control
    turn = position.turn if position.turn > 1 else None
    return {"format": FORMAT, "title": position.title, "note": position.note, "rail_control": control, "turn": turn}


def _map(map: Map) -> dict[str, Any]:
    lines = [
        {"kind": line.kind, "gauge": line.gauge if line.kind == RAIL else None}
        | {"multi_track": line.multi_track or None, "hexes": line.hexes}
        for line in map.lines
    ]
    hexes = defaultdict(list)
    for hex, terrain in map.hexes.items():
        hexes[terrain].append(hex)
    for hex, terrains in map.more_terrain.items():
        for terrain in terrains:
            hexes[terrain].append(hex)
    tables = {"hexes": hexes, "hexsides": map.hexsides, "places": map.places}
    return grid_entries(map.grid) | {"terrain": map.terrain, "bridged": map.bridged, "lines": lines or None} | tables


def _costs(map: Map) -> dict[str, object]:
    return {
        kind: {mobility: written_cost(cost) for mobility, cost in costs.items()} for kind, costs in map.costs.items()
    }


def _side(side: Side) -> dict[str, object]:
    return {
        "sources": side.sources or None,
        "gauges": side.gauges,
        "dumps": side.dumps or None,
        "extenders": [_piece(extender) for extender in side.extenders] or None,
        "losses": side.losses or None,
        "stations": side.stations or None,
        "ports": _pieces(side.ports) or None,
        "air_bases": side.air_bases or None,
        "rail_capacity": written(side.rail_capacity) or None,
        "rail_used": written(side.rail_used) or None,
        "trainbusting": side.trainbusting or None,
        "fueled": side.fueled or None,
        "away": {name: _piece(own.unit) | {"returns": own.returns} for name, own in side.away.items()} or None,
        "ledger": list(map(_entry, side.ledger)) or None,
    }


@lru_cache(maxsize=4096)
def _entry(entry: Entry) -> Mapping[str, object]:
    return SUPPLY.given(entry)


def _pieces(pieces: Mapping[str, Unit | Transport | Port | Pin]) -> dict[str, object]:
    return {name: _piece(piece) for name, piece in pieces.items()}


@cached_by_identity  # a board is written again at every move
def _unit_line(unit: Unit) -> str:
    return toml_table((), {unit.name: _piece(unit)})


def _piece(piece: Unit | HQ | Extender | Transport | Port | Pin) -> dict[str, object]:
    return {
        key: _piece(value) if isinstance(value, HQ) else written(value) if isinstance(value, Fraction) else value
        for key, value in SUPPLY.given(piece, "name").items()
    }
