"""A position as it is stored: the tables of its file, with every setting. It loads as it was, whatever the rules."""

from collections.abc import Mapping
from typing import Any

from etatmajor.campaign import Formation, Map, Position
from etatmajor.core import id_order
from etatmajor.formats.campaign.writing import FORMATION_TABLES, REGION_KEYS, position_to_plain
from etatmajor.formats.canonical_json import plain
from etatmajor.formats.format_1 import CAMPAIGN

Data = Mapping[str, Any]
Loaded = dict[str, tuple[Data, Formation]]  # by key, each formation as it was last stored and loaded

MAP_TABLES = ("regions", "seas", "straits")

_SETTINGS = CAMPAIGN.tables["Settings"]
_TABLES = [name for name, value in _SETTINGS.items() if isinstance(value, dict)]


def position_to_stored(position: Position) -> dict[str, Any]:
    """A table of settings is laid over that of format 1 when it loads, so an entry that it lacks is a null."""
    settings = plain(position.settings)
    settings |= {name: dict.fromkeys(_SETTINGS[name]) | settings[name] for name in _TABLES}
    return position_to_plain(position) | {"settings": settings}


def position_from_stored(data: Data) -> Position:
    """Unlike a file, it may have no region yet."""
    owners = {name: region["owner"] for name, region in data["regions"].items()}
    return position_on(map_from_stored(data, usual_terrain(data)), owners, data)


def usual_terrain(data: Data) -> str:
    """That of a region that names none."""
    terrains, usual = data["settings"].get("terrains", _SETTINGS["terrains"]), CAMPAIGN.tables["Region"]["terrain"]
    return str(usual if usual in terrains else terrains[0])


def map_from_stored(data: Data, terrain: str) -> Map:
    places = {key: _places(data[key]) for key in MAP_TABLES}
    for region in places["regions"].values():
        region.pop("owner", None)
        region.setdefault("terrain", terrain)
    return CAMPAIGN.load(Map, places)


def position_on(game_map: Map, owners: Mapping[str, str], data: Data, earlier: Loaded | None = None) -> Position:
    """For a map that is loaded already, since many positions share one.

    Give the same `earlier` for a series of positions, and only the formations that change are loaded again.
    """
    earlier = {} if earlier is None else earlier
    settings = _SETTINGS | data["settings"]
    for name in _TABLES:
        settings[name] = {key: item for key, item in (_SETTINGS[name] | settings[name]).items() if item is not None}
    battles = data["battles"]
    rest = {key: value for key, value in data.items() if key not in ("format", *MAP_TABLES)}
    rest |= {
        "map": game_map,
        "owners": {name: owners[name] for name in game_map.regions},
        "formations": _formations(data["formations"], earlier),
        "arrivals": _formations(data.get("arrivals", {}), earlier),
        "battles": [_battle(name, battles[name], data["sides"]) for name in sorted(battles, key=_order)],
        "continued": map(str, data.get("continued", ())),
        "settings": settings,
    }
    return CAMPAIGN.load(Position, rest)


def _formations(armies: Data, earlier: Loaded) -> dict[str, Formation]:
    found = {}
    for side, army in sorted(armies.items()):
        for number in sorted(army, key=int):
            entry, known = army[number], earlier.get(key := f"{side}/{number}")
            if known is None or known[0] != entry:
                formation = CAMPAIGN.load(Formation, _with_ids(entry) | {"side": side, "number": int(number)})
                known = earlier[key] = entry, formation
            found[key] = known[1]
    return found


def _places(table: Data) -> dict[str, dict[str, Any]]:
    places: dict[str, dict[str, Any]] = {name: _with_ids(entry) | {"id": name} for name, entry in table.items()}
    for place in (place for place in places.values() if "names" in place):
        place["names"] = dict(sorted(place["names"].items(), reverse=True))  # fr, es, en, as from a file
    return places


def _with_ids(entry: Data) -> dict[str, Any]:
    """The id of a region is written as a number if it is one."""
    ids: dict[str, Any] = {name: _with_ids(entry[name]) for name in FORMATION_TABLES if name in entry}
    for key in entry.keys() & REGION_KEYS:
        if not isinstance(written := entry[key], bool):  # a region's own `port`
            ids[key] = map(str, written) if isinstance(written, list) else str(written)
    return {**entry, **ids}


def _order(battle: str) -> tuple[object, int]:
    region, _, number = battle.rpartition("-")
    return id_order(region), int(number)


def _battle(name: str, entry: Data, sides: list[str]) -> dict[str, Any]:
    """JSON has sorted its tables by key, so they are put back in the order that the rules gave them."""
    region, _, number = name.rpartition("-")
    sheet = {**entry, "region": region, "number": int(number)}
    sheet |= {key: {side: entry[key][side] for side in sides} for key in ("forces", "commanders", "points")}
    battle = {key: sheet.pop(key) for key in ("precedence", *CAMPAIGN.tables["Battle"]) if key in sheet}
    fighters = [f"{side}/{each}" for side in sorted(sides) for each in entry["forces"][side]]
    return battle | {"sheet": sheet, "precedence": {key: entry["precedence"][key] for key in fighters}}
