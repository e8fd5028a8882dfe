"""Building a campaign position from a TripleA game."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from etatmajor.campaign import NEUTRAL, Map, Position, Region, Sea, Settings, Strait
from etatmajor.core import Message, fold, is_number
from etatmajor.core.imports import Import
from etatmajor.formats.campaign.limits import excesses
from etatmajor.formats.campaign.writing import position_to_data, position_to_toml
from etatmajor.formats.importing.archives import Bundle
from etatmajor.formats.importing.result import POSITION, Names, Warnings, stem
from etatmajor.formats.importing.terrain import kind_of
from etatmajor.formats.importing.triplea.attachments import is_set, listed
from etatmajor.formats.importing.triplea.forces import make_formations
from etatmajor.formats.importing.triplea.game import Game, read_game
from etatmajor.formats.importing.triplea.sides import Chosen, choose_sides
from etatmajor.formats.importing.xml_and_json import parse_xml

ATLAS = "atlas.json"
_TERRAINS = {"woods": "forest", "swamp": "marsh", "city": "town", "rough": "hills"}  # where our two games differ
_USUAL_YEAR = 1941

Near = Mapping[str, list[str]]


def import_triplea(bundle: Bundle, name: str, chosen: Chosen) -> Import:
    from etatmajor.formats.importing.triplea.shapes import MapFiles, make_atlas  # the other formats skip shapely

    warnings, file = Warnings(), bundle.shown(name)
    game = read_game(parse_xml(bundle.read(name), file), file, warnings)
    ids = {name: str(number) for number, name in enumerate(sorted(game.land, key=fold), 1)}
    near = defaultdict(list)
    for one, other in sorted(game.connections):
        if not game.closed_water.intersection((one, other)):
            near[one].append(other)
    map_files = MapFiles(bundle, name)
    centres = map_files.centres()
    atlas, shaped = make_atlas(map_files, game, ids, centres, warnings)
    regions = {
        ids[name]: replace(region, at=None if name in shaped else centres.get(name))
        for name, region in _regions(game, ids, near, warnings).items()
    }
    game_map = Map(regions, *_waters(game, ids, near, warnings), atlas=ATLAS if atlas else None)
    sides, side_of = choose_sides(game, chosen, warnings)
    position = _position(game, ids, game_map, game.title or stem(name), sides, side_of, warnings)
    unconnected = [name for name in ids if not near[name]]
    warnings.about(Message("these territories touch no other, and cannot be reached"), unconnected)
    counts = {
        "regions": len(regions),
        "borders": sum(len(region.borders) for region in regions.values()) // 2,
        "seas": len(game_map.seas),
        "coastal": sum(region.port for region in regions.values()),
        "canals": len({strait.name for strait in game_map.straits.values()}),
        "owned": sum(bool(region.country) for region in regions.values()),
        "unconnected": len(unconnected),
        "formations": len(position.formations),
    }
    for cause, place in excesses(position_to_data(position)):
        warnings.too_large(cause, place)
    files = {POSITION: position_to_toml(position)} | ({ATLAS: atlas} if atlas else {})
    held = Counter(region.country for region in regions.values())
    players = [{"name": name, "side": side_of.get(name, NEUTRAL), "regions": held[name]} for name in game.players]
    details = {"sides": list(sides), "players": players}
    return Import("triplea", position.title, files, counts, tuple(warnings), details)


def _position(
    game: Game,
    ids: Mapping[str, str],
    game_map: Map,
    title: str,
    sides: tuple[str, str],
    side_of: Mapping[str, str],
    warnings: Warnings,
) -> Position:
    closed = [name for name in ids if is_set(game.options.get(name, {}), "isImpassable")]
    warnings.about(Message("impassable territories are neutral, so that no one enters them"), closed)
    owners = {ids[name]: side_of.get(game.owners.get(name, ""), NEUTRAL) for name in ids}
    owners |= {ids[name]: NEUTRAL for name in closed}
    empty = (name for name in ids if not game.owners.get(name) and name not in closed)
    warnings.about(Message("territories with no owner are neutral, and closed until they are given a side"), empty)
    cities = {name: own for name in ids if is_set(own := game.options.get(name, {}), "victoryCity")}
    points = {ids[name]: listed(own, "victoryCity")[-1] for name, own in cities.items()}
    objectives = {region: int(worth) if is_number(worth) and len(worth) < 4 else 1 for region, worth in points.items()}
    year = re.search(r"\b1[0-9]{3}\b", title)
    date = datetime.date(int(year[0]) if year else _USUAL_YEAR, 1, 1)
    formations = make_formations(game, ids, owners, side_of, warnings)
    warnings.append(Message("production, unit values and TripleA's own rules are not carried over"))
    warnings.append(Message("the date ({date}), the weather and the formations are stand-ins: check them", date=date))
    return Position(date, sides, game_map, owners, formations, settings=Settings(objectives=objectives), title=title)


def _regions(game: Game, ids: Mapping[str, str], near: Near, warnings: Warnings) -> dict[str, Region]:
    regions, unknown, terrains = {}, [], Settings().terrains
    for name, number in ids.items():
        options = game.options.get(name, {})
        kinds = {effect: kind_of(effect) or "" for effect in listed(options, "territoryEffect")}
        kinds = {effect: _TERRAINS.get(kind, kind) for effect, kind in kinds.items()}
        unknown += [effect for effect, kind in kinds.items() if kind not in terrains]
        seas = tuple(other for other in near[name] if other not in ids)
        regions[name] = Region(
            number,
            name,
            borders=tuple(ids[other] for other in near[name] if other in ids),
            terrain=next((kind for kind in reversed(terrains) if kind in kinds.values()), terrains[0]),  # the hardest
            seas=seas,
            port=bool(seas),  # in TripleA troops embark from any coast
            depot=is_set(options, "capital"),
            country=game.owners.get(name, ""),
        )
    warnings.about(Message("unknown terrain is taken as open"), unknown)
    return regions


def _waters(
    game: Game, ids: Mapping[str, str], near: Near, warnings: Warnings
) -> tuple[dict[str, Sea], dict[str, Strait]]:
    """A canal takes the place of the connection between its sea zones."""
    straits: dict[str, Strait] = {}
    water, keys, lost, cut = set(game.water) - game.closed_water, Names(), [], []
    for name, canal in game.canals.items():
        shores = [ids[shore] for shore in dict.fromkeys(canal.shores) if shore in ids]
        zones = water.intersection(canal.zones)
        pairs = [(one, other) for one in sorted(zones) for other in near[one] if one < other and other in zones]
        if not (name and shores and pairs):
            lost.append(name)
            continue
        if len(shores) > 2:
            cut.append(name)
        for pair in pairs:
            key = keys.unique(name)
            straits[key] = Strait(key, name, seas=pair, shores=(shores[0], shores[-1]))
    warnings.about(Message("canals that do not join two sea zones by a shore are left out"), lost)
    warnings.about(Message("a strait has two shores, so these canals keep only their first and last"), cut)
    gated = {frozenset(strait.seas) for strait in straits.values()}
    seas = {
        name: Sea(name, joins=tuple(other for other in near[name] if other in water and {name, other} not in gated))
        for name in game.water
        if name in water
    }
    return seas, straits
