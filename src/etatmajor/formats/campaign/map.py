"""Regions, seas and straits, from a position and from the map file that it may name."""

import itertools
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from etatmajor.campaign import NEUTRAL, Map, Region, Sea, Settings, Strait
from etatmajor.core import Message, with_hint
from etatmajor.formats.campaign.atlas import atlas_path
from etatmajor.formats.format_1 import CAMPAIGN
from etatmajor.formats.validation import Table
from etatmajor.formats.values import BadValue, Convert, choice, flag, list_of, point, points, text

_LANGUAGES = ("fr", "es", "en")
_MOST_HINTS = 20  # each searches all the names


class Layers:
    """One entry as several files give it. For each key, the first file that has it wins."""

    def __init__(self, tables: list[Table]) -> None:
        self._tables = tables

    def holding(self, key: str) -> Table:
        if len(self._tables) == 1:
            return self._tables[0]
        for table in self._tables:
            table.skip([key])
        return next((table for table in self._tables if key in table), self._tables[-1])

    def get(self, key: str, convert: Convert[Any], default: Any = None) -> Any:
        return self.holding(key).get(key, convert, default)

    def need(self, key: str, convert: Convert[Any]) -> Any:
        return self.holding(key).need(key, convert)

    def items(self, key: str, convert: Convert[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.holding(key).items(key, convert)))

    def complain(self, key: str, cause: Message, rule: str = "") -> None:
        self.holding(key).complain(key, cause, rule)


def one_of(names: Collection[str], kind: Message) -> Convert[str]:
    """The id of a region, or of a sea."""
    faults = itertools.count()

    def convert(value: object) -> str:
        name = text(value)
        if name not in names:
            cause = Message("there is no {kind} {name}", kind=kind, name=name)
            raise BadValue(with_hint(cause, name, names) if next(faults) < _MOST_HINTS else cause)
        return name

    return convert


def read_map(roots: list[tuple[Table, Path]], sides: tuple[str, ...], settings: Settings) -> tuple[Map, dict[str, str]]:
    """The map and its owners. `roots` has the top of each file with its folder, the position first."""
    tops = [root for root, _ in roots]
    regions, seas, straits = (_entries(tops, key) for key in ("regions", "seas", "straits"))
    if not regions:
        tops[0].complain("regions", Message("a position needs at least one region"))
    region, sea = one_of(regions, Message("region")), one_of(seas, Message("sea"))
    owner = choice([*sides, NEUTRAL])
    owners = {name: entry.need("owner", owner) or NEUTRAL for name, entry in regions.items()}
    weather = choice(settings.sea_modifiers)
    game_map = Map(
        dict(_regions(regions, region, sea, settings)),
        {
            name: Sea(**_place(name, entry), weather=entry.need("weather", weather), joins=entry.items("joins", sea))
            for name, entry in seas.items()
        },
        {name: _strait(name, entry, region, sea, sides) for name, entry in straits.items()},
        atlas=_file(roots, "atlas"),
        image=_file(roots, "image"),
    )
    return game_map, {name: owners[name] for name in game_map.regions}


def _entries(tops: list[Table], key: str) -> dict[str, Layers]:
    found: dict[str, list[Table]] = {}
    for top in tops:
        table = top.table(key)
        for name, entry in table.tables():
            if not name or name != " ".join(name.split()):
                table.complain(name, Message("an id cannot be empty, or have stray spaces"))
            found.setdefault(name, []).append(entry)
    return {name: Layers(tables) for name, tables in found.items()}


def _place(name: str, entry: Layers) -> dict[str, Any]:
    names = entry.holding("names").table("names")
    translated = {code: found for code in _LANGUAGES if (found := names.get(code, text))}
    return {"id": name, "name": entry.get("name", text, ""), "names": translated}


def _regions(
    entries: dict[str, Layers], region: Convert[str], sea: Convert[str], settings: Settings
) -> Iterator[tuple[str, Region]]:
    optional: dict[str, Convert[Any]] = {"terrain": choice(settings.terrains), "front": choice(settings.air_modifiers)}
    optional |= {"port": flag, "stronghold": flag, "depot": flag, "country": text, "at": point, "shape": points}
    usual = CAMPAIGN.defaults(Region)
    if usual["terrain"] not in settings.terrains:
        usual = usual | {"terrain": settings.terrains[0]}
    for name, entry in entries.items():
        links: dict[str, Any] = {key: entry.items(key, region) for key in ("borders", "air_links", "rails")}
        for key in (key for key, ends in links.items() if name in ends):
            entry.complain(key, Message("a region cannot be its own neighbour"))
        given = {key: entry.get(key, convert, usual[key]) for key, convert in optional.items()}
        if 0 < len(given["shape"]) < 3:
            entry.complain("shape", Message("a shape needs at least three points"))
        yield name, Region(**_place(name, entry), **links, **given, seas=tuple(sorted(entry.items("seas", sea))))


def _strait(name: str, entry: Layers, region: Convert[str], sea: Convert[str], sides: tuple[str, ...]) -> Strait:
    ends = {key: entry.need(key, list_of(convert)) for key, convert in (("seas", sea), ("shores", region))}
    for key, pair in ends.items():
        if pair is not None and len(pair) != 2:
            entry.complain(key, Message("expected {length} values, not {found}", length=2, found=len(pair)), "C11")
    exception = entry.get("open_while_neutral", choice(sides))
    return Strait(**_place(name, entry), **ends, open_while_neutral=exception, slow=entry.get("slow", flag, False))


def _file(roots: list[tuple[Table, Path]], key: str) -> str | None:
    """A file is kept by its full path, and opened only to draw. A bundled atlas is kept by its name."""
    named = [(name, folder) for root, folder in roots if (name := root.get(key, text))]
    if not named:
        return None
    name, folder = named[0]
    return name if key == "atlas" and atlas_path(name) != Path(name) else str(beside(folder, name))


def beside(folder: Path, name: str) -> Path:
    """A path that a file gives, with either kind of slash."""
    return Path(os.path.normpath(folder.absolute() / name.replace("\\", "/")))
