"""A position as it is stored: the tables of its file, with every setting. It loads as it was, whatever the rules."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar, cast

from etatmajor.campaign import Formation, Map, Position, Settings
from etatmajor.campaign.model.position import key_order
from etatmajor.core import id_order
from etatmajor.formats.campaign.writing import FORMATION_TABLES, REGION_KEYS, position_to_plain
from etatmajor.formats.canonical_json import plain
from etatmajor.formats.format_1 import CAMPAIGN

Data = Mapping[str, Any]
Loaded = dict[str, tuple[Data, object]]  # each formation, and the settings, as last stored and as loaded

T = TypeVar("T")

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

    Give the same `earlier` for a series of positions, and only changed formations and settings are loaded again.
    """
    earlier = {} if earlier is None else earlier
    battles = data["battles"]
    rest = {key: value for key, value in data.items() if key not in ("format", *MAP_TABLES)}
    rest |= {
        "map": game_map,
        "owners": {name: owners[name] for name in game_map.regions},
        "formations": {},
        "arrivals": {},
        "battles": [_battle(name, battles[name], data["sides"]) for name in sorted(battles, key=_order)],
        "continued": map(str, data.get("continued", ())),
        "settings": _reused(earlier, "settings", data["settings"], _settings),
    }
    formations, arrivals = _formations(data["formations"], earlier), _formations(data.get("arrivals", {}), earlier)
    return replace(CAMPAIGN.load(Position, rest), formations=formations, arrivals=arrivals)


def _reused(earlier: Loaded, key: str, entry: Data, load: Callable[[str, Data], T]) -> T:
    if (known := earlier.get(key)) is None or known[0] != entry:
        known = earlier[key] = entry, load(key, entry)
    return cast(T, known[1])


def _settings(_: str, entry: Data) -> Settings:
    settings = _SETTINGS | entry
    for name in _TABLES:
        settings[name] = {key: item for key, item in (_SETTINGS[name] | settings[name]).items() if item is not None}
    return CAMPAIGN.load(Settings, settings)


def _formation(key: str, entry: Data) -> Formation:
    side, number = key_order(key)
    return CAMPAIGN.load(Formation, _with_ids(entry) | {"side": side, "number": number})


def _formations(armies: Data, earlier: Loaded) -> dict[str, Formation]:
    found = {}
    for side, army in sorted(armies.items()):
        for number in sorted(army, key=int):
            key = f"{side}/{number}"
            found[key] = _reused(earlier, key, army[number], _formation)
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
