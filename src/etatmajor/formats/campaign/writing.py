"""Writing a position. It comes out whole, map included, so that the next command can read it from anywhere."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from etatmajor.campaign import Battle, Formation, Position
from etatmajor.formats.campaign.limits import MOST_CHARACTERS
from etatmajor.formats.campaign.position import FORMAT
from etatmajor.formats.campaign.settings import changed_settings
from etatmajor.formats.canonical_json import plain
from etatmajor.formats.format_1 import CAMPAIGN
from etatmajor.formats.output import path_from, write_files
from etatmajor.formats.text import FilePath
from etatmajor.formats.toml import to_save, toml_table

REGION_KEYS = {"borders", "air_links", "rails", "shores", "region", "port", "to"}
FORMATION_TABLES = ("voyage", "standing")


def write_position(position: Position, path: FilePath) -> None:
    """Write it whole, map included. If that fails, a file that was there is left as it was."""
    write_files({Path(path): position_to_toml(position, folder=Path(path).parent)})


def position_to_toml(position: Position, *, folder: FilePath = ".") -> str:
    """The text of a file to be kept in `folder`, from which it names its atlas and its image."""
    data = position_to_data(position)
    tables: dict[tuple[str, ...], dict[str, Any]] = {(): data}
    tables |= {(name,): data.pop(name) for name in ("settings", "regions", "seas", "straits")}
    for name in ("formations", "arrivals", "battles", "briefings"):
        tables |= {(name, key): entries for key, entries in (data.pop(name) or {}).items()}
    for f in position.order_of_battle.values():
        if f.strength == f.size and f.men == position.settings.fresh_men(f.type, f.size):
            tables["arrivals" if f.arrives else "formations", f.side][str(f.number)].update(men=None, materiel=None)
    data |= {"atlas": _file(position.map.atlas, folder), "image": _file(position.map.image, folder)}
    return to_save("".join(toml_table(path, entries) for path, entries in tables.items() if entries), MOST_CHARACTERS)


def position_to_data(position: Position) -> dict[str, Any]:
    """The tables of its file, less the names of its atlas and image. What is None is to be left out."""
    game_map = position.map
    return {
        "format": FORMAT,
        "title": position.title or None,
        "date": position.date,
        "turn_name": position.turn_name or None,
        "sides": position.sides,
        "supply": position.supply,
        "continued": [_id(name) for name in game_map.regions if name in position.continued] or None,
        "settings": changed_settings(position.settings),
        "regions": {name: {"owner": position.owners[name], **_entry(r)} for name, r in game_map.regions.items()},
        "seas": {name: {"weather": sea.weather, **_entry(sea)} for name, sea in game_map.seas.items()},
        "straits": {name: _entry(strait) for name, strait in game_map.straits.items()},
        "formations": _armies(position.formations),
        "arrivals": _armies(position.arrivals) or None,
        "briefings": {reader: dict(texts) for reader, texts in position.briefings.items()} or None,
        "battles": {battle.sheet.id: _battle(battle) for battle in position.battles},
    }


def position_to_plain(position: Position) -> dict[str, Any]:
    """The same, as JSON can hold it."""
    data: dict[str, Any] = plain(position_to_data(position), keep_none=False)
    return data


def _entry(value: Any, *left_out: str) -> dict[str, Any]:
    entry = CAMPAIGN.given(value, "id", *left_out)
    return entry | {key: _id(entry[key]) for key in entry.keys() & REGION_KEYS}


def _id(name: Any) -> Any:
    """A region's id as people write it: a number without quotes."""
    if isinstance(name, tuple):
        return [_id(item) for item in name]
    plain = isinstance(name, str) and name.isascii() and name.isdigit() and len(name) < 10 and name == str(int(name))
    return int(name) if plain else name


def _armies(formations: Mapping[str, Formation]) -> dict[str, dict[str, Any]]:
    armies: dict[str, dict[str, Any]] = {}
    for formation in formations.values():
        armies.setdefault(formation.side, {})[str(formation.number)] = _formation(formation)
    return armies


def _formation(formation: Formation) -> dict[str, Any]:
    entry = _entry(formation, "side", "number", "key")
    return entry | {name: _entry(entry[name]) for name in FORMATION_TABLES if name in entry}


def _battle(battle: Battle) -> dict[str, Any]:
    return _entry(battle.sheet, "region", "number") | _entry(battle, "sheet")


def _file(name: str | None, folder: FilePath) -> str | None:
    return path_from(folder, name) if name and Path(name).is_absolute() else name
