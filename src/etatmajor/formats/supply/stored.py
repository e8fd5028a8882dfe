"""A board as it is stored: the text of its map, and that of all the rest with every setting. They load as they were."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import tomli

from etatmajor.formats.format_1 import SUPPLY
from etatmajor.formats.supply.reading import FORMAT
from etatmajor.formats.supply.writing import map_to_toml, pieces_to_toml
from etatmajor.formats.toml import toml_table
from etatmajor.supply import Map, Position
from etatmajor.supply.map import ALL, Cost, split_terrain


def map_to_stored(map: Map) -> str:
    """Less its image."""
    return toml_table((), {"format": FORMAT}) + map_to_toml(replace(map, image=None))


def pieces_to_stored(position: Position) -> str:
    return pieces_to_toml(position, whole_settings=True)


def map_from_stored(text: str) -> Map:
    data = tomli.loads(text)
    table = data["map"]
    costs = {kind: {mobility: _cost(cost) for mobility, cost in row.items()} for kind, row in data["costs"].items()}
    hexes, more = split_terrain(table.pop("hexes", {}).items(), costs)
    map = SUPPLY.load(Map, {"grid": _take_grid(table), "costs": {}, "hexes": hexes, "more_terrain": more} | table)
    return replace(map, costs=costs)


def _cost(written: object) -> Cost:
    return None if written == "no" else ALL if written == ALL else Fraction(str(written))


def pieces_from_stored(text: str, map: Map) -> Position:
    data = tomli.loads(text)
    del data["format"]
    for side in data.get("sides", {}).values():
        for name, piece in [*side.get("units", {}).items(), *side.get("transports", {}).items()]:
            piece["name"] = name
        away = side.get("away", {}).items()
        side["away"] = {name: {"returns": own.pop("returns"), "unit": own | {"name": name}} for name, own in away}
    return SUPPLY.load(Position, data | {"map": map})


def _take_grid(table: dict[str, Any]) -> dict[str, Any]:
    """The reverse of `grid_entries`. Its keys are taken out of the table."""
    corners = table.pop("sheets", None) or {"": {key: table.pop(key) for key in ("first", "last")}}
    sheets = []
    for letter, sheet in corners.items():
        first, last, at = ([*map(int, sheet.get(key, sheet["first"]).split("."))] for key in ("first", "last", "at"))
        sheets.append({"letter": letter, "first": first, "last": last, "shift": (at[0] - first[0], at[1] - first[1])})
    return {
        "sheets": sheets,
        "shifted": table.pop("low_columns", None) or table.pop("right_rows"),
        "pointy": table.pop("tops", None) == "pointy",
        "rows_down": table.pop("rows", None) == "down",
        "columns_left": table.pop("columns", None) == "left",
        "digits": map(len, next(iter(corners.values()))["first"].split(".")),
    }
