"""Writing a position, a piece a line."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import fields
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from etatmajor.core.errors import InputError
from etatmajor.formats.output import write_files
from etatmajor.formats.supply.numbering import grid_entries
from etatmajor.formats.supply.reading import FORMAT, parse_position
from etatmajor.formats.supply.settings import settings_entries
from etatmajor.formats.supply.values import written
from etatmajor.formats.text import FilePath
from etatmajor.formats.toml import toml_table
from etatmajor.supply.map import RAIL, Map
from etatmajor.supply.position import HQ, Extender, Pin, Position, Side, Unit


def write_position(position: Position, path: FilePath) -> None:
    """Save it whole or not at all. A map that has its own file stays there."""
    write_files({Path(path): position_to_toml(position, folder=Path(path).parent)})


def position_to_toml(position: Position, *, folder: FilePath | None = None) -> str:
    """With the `folder` where it will be saved, a map that is still as in its own file is named, not copied."""
    home = None if folder is None else Path(folder).resolve()
    linked = _linked_map(position.map, home) if home else None
    return pieces_to_toml(position, linked or _map(position.map, home) + _costs(position.map))


def pieces_to_toml(position: Position, map: str = "") -> str:
    """All but the map, unless its text is given."""
    top = {
        "format": FORMAT,
        "title": position.title,
        "note": position.note,
        "rail_control": None if position.rail_control == "traced" else position.rail_control,
    }
    settings = settings_entries(position.settings)
    return (
        toml_table((), top)
        + map
        + (toml_table(("settings",), settings) if settings else "")
        + "".join(table for name, side in position.sides.items() for table in _side(name, side))
    )


def _linked_map(map: Map, home: Path) -> str | None:
    if map.file:
        for costs in ("", _costs(map)):
            with contextlib.suppress(InputError):
                if parse_position(toml_table((), {"map": map.file}) + costs, folder=home).map == map:
                    return toml_table((), {"map": _from(home, map.file)}) + costs
    return None


def _from(home: Path | None, file: str) -> str:
    """The way to a file from a folder. On Windows there is none between two drives."""
    with contextlib.suppress(ValueError):
        file = os.path.relpath(file, home) if home else file
    return Path(file).as_posix()


def _map(map: Map, home: Path | None) -> str:
    entries = grid_entries(map.grid) | {"terrain": map.terrain}
    if image := map.image:
        entries |= {"image": _from(home, image.file), "image_first": image.first, "image_last": image.last}
    entries["lines"] = [
        {"kind": line.kind, "gauge": line.gauge if line.kind == RAIL else None, "hexes": line.hexes}
        for line in map.lines
    ] or None
    hexes = defaultdict(list)
    for hex, terrain in map.hexes.items():
        hexes[terrain].append(hex)
    tables: dict[str, Mapping[str, object]] = {"hexes": hexes, "hexsides": map.hexsides, "places": map.places}
    return toml_table(("map",), entries) + "".join(
        toml_table(("map", key), rows) for key, rows in tables.items() if rows
    )


def _costs(map: Map) -> str:
    rows = {
        kind: {mobility: "no" if cost is None else written(cost) for mobility, cost in costs.items()}
        for kind, costs in map.costs.items()
    }
    return toml_table(("costs",), rows)


def _side(name: str, side: Side) -> Iterator[str]:
    entries = {
        "sources": side.sources or None,
        "gauges": side.gauges,
        "dumps": side.dumps or None,
        "extenders": [_piece(extender) for extender in side.extenders] or None,
        "losses": side.losses or None,
    }
    yield toml_table(("sides", name), entries)
    if side.pins:
        yield toml_table(("sides", name, "pins"), {own: _piece(pin) for own, pin in side.pins.items()})
    if side.units:
        yield toml_table(("sides", name, "units"), {}) + "".join(map(_unit_line, side.units, side.units.values()))


@lru_cache(maxsize=16_384)  # a board is written again at every move
def _unit_line(name: str, unit: Unit) -> str:
    return toml_table((), {name: _piece(unit)})


def _piece(piece: Unit | HQ | Extender | Pin) -> dict[str, object]:
    """Its fields, less its name and those that have their default."""
    entries: dict[str, object] = {}
    for field in fields(piece):
        if field.name != "name" and (value := getattr(piece, field.name)) != field.default:
            entries[field.name] = (
                _piece(value) if isinstance(value, HQ) else written(value) if isinstance(value, Fraction) else value
            )
    return entries
