"""A roster as it is stored: the tables of its file, and every setting. It loads as it was, whatever the rules."""

from collections.abc import Mapping
from typing import Any

from etatmajor.core import fold
from etatmajor.formats.canonical_json import plain
from etatmajor.formats.format_1 import SKIRMISH
from etatmajor.formats.skirmish.words import TYPE_NAMES
from etatmajor.formats.skirmish.writing import roster_to_data
from etatmajor.skirmish import Roster

Data = Mapping[str, Any]

_SETTINGS = SKIRMISH.tables["Settings"]


def roster_to_stored(roster: Roster) -> dict[str, Any]:
    """The whole settings have a key of their own, since a value under `settings` or `weapons` is a confirmed one."""
    settings = plain(roster.settings) | {"confirmed": sorted(roster.settings.confirmed)}
    data = {key: value for key, value in roster_to_data(roster).items() if key not in ("settings", "weapons")}
    tables = data["units"] | data.get("splits", {})
    for name, unit in [*roster.units.items(), *((name, split.squad) for name, split in roster.splits.items())]:
        for row, figure in zip(tables[name]["figures"], unit.figures, strict=True):
            if figure.character and figure.character.skills:
                row |= {"type": TYPE_NAMES[figure.type], "morale": figure.morale}
    return data | {"whole_settings": settings}


def roster_from_stored(data: Data) -> Roster:
    rest = {key: value for key, value in data.items() if key not in ("format", "settings", "weapons")}
    settings, sides = rest.pop("whole_settings", None) or _whole_settings(data), dict[str, str]()

    def unit(name: str, table: Data) -> dict[str, Any]:
        figures = [_figure(row, table.get("morale") or data.get("morale"), settings) for row in table["figures"]]
        side = sides.setdefault(fold(table["side"]), table["side"])  # "Axis" is no enemy of "axis"
        return {**table, "id": name, "side": side, "figures": figures}

    units = {name: unit(name, table) for name, table in data["units"].items()}
    squads = {name: unit(name, table) for name, table in data.get("splits", {}).items()}
    splits = {name: {"order": squad.pop("order"), "squad": squad} for name, squad in squads.items()}
    return SKIRMISH.load(Roster, rest | {"settings": settings, "units": units, "splits": splits})


def _whole_settings(data: Data) -> Data:
    """Release 1.0.0 stored only what the player had given."""
    given, weapons = data.get("settings", {}), _SETTINGS["weapons"] | data.get("weapons", {})
    return {**_SETTINGS, **given, "weapons": weapons, "confirmed": given.keys() & SKIRMISH.tables["stand-ins"]}


def _figure(row: Data, morale: int | None, settings: Data) -> dict[str, Any]:
    figure = {"morale": morale, "own_morale": "morale" in row and "will" not in row, **row}
    if "will" in row:
        figure["character"] = {key: figure.pop(key) for key in ("will", *SKIRMISH.tables["Character"]) if key in row}
    if "type" in row:
        return figure | {"type": TYPE_NAMES.index(row["type"])}
    # A character with no type of its own has that of K13 as it stood in release 1.0.0, whatever it is now.
    skills, own = row.get("skills", {}), None if row.get("use_best") else row.get("weapon")
    level = skills.get(own, max(skills.values(), default=0))
    rank = 1 + (level >= settings["regular_skill"]) + (level >= settings["veteran_skill"])
    return figure | {"type": rank if skills else 0, "morale": row["will"] * settings["morale_per_will"]}
