"""A campaign's regions and formations."""

import datetime
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Any

from etatmajor.campaign import NEUTRAL, Position, Settings
from etatmajor.core import InputError, Message, Problem, closest, fold, refuse
from etatmajor.formats.campaign.position import USUAL_SIDES, position_from_data
from etatmajor.formats.campaign.writing import position_to_plain
from etatmajor.formats.spreadsheets.cells import Number
from etatmajor.formats.spreadsheets.columns import (
    FLAG,
    ID,
    POINTS,
    SIDE,
    TEXT,
    WHOLE,
    Column,
    Content,
    X,
    Y,
    side,
    size,
    words,
)
from etatmajor.formats.spreadsheets.table_kind import Entry, Kind, Record, flattened, nested
from etatmajor.formats.toml import KeyPath, dotted
from etatmajor.formats.values import BadValue, whole

FIRST_TURN = datetime.date(1941, 6, 15)  # of a position that is made from a table alone

_TERRAINS = {
    "open": "open, plaine, llanura, plain, clear, dégagé, découvert, abierto, despejado",
    "desert": "desert, désert, desierto",
    "forest": "forest, forêt, bosque, woods, bois",
    "hills": "hills, collines, colinas, hill, colline, colina",
    "town": "town, ville, ciudad, city",
    "marsh": "marsh, marais, pantano, swamp",
    "mountain": "mountain, montagne, montaña",
}
_FRONTS = {
    "south": "south, sud, sur",
    "west-north": "west-north, ouest-nord, oeste-norte",
    "west-south": "west-south, ouest-sud, oeste-sur",
    "east-north": "east-north, est-nord, este-norte",
    "east-centre": "east-centre, est-centre, este-centro, east-center",
    "east-south": "east-south, est-sud, este-sur",
}
_TYPES = {
    "infantry": "infantry, infanterie, infantería",
    "combined": "combined arms, interarmes, interarmas",
    "armoured": "armoured, blindée, acorazada, blindé, acorazado, blindada, blindado, armour, armor",
    "mechanised": "mechanised, mécanisée, mecanizada, mécanisé, mecanizado",
    "territorial": "territorial, territoriale, territorial",
}
_SIZES = {
    "company": "company, compagnie, compañía",
    "battalion": "battalion, bataillon, batallón",
    "regiment": "regiment, régiment, regimiento",
    "brigade": "brigade, brigade, brigada",
}
_NUMBER = Content(lambda cell: whole()(POINTS.read(cell)))
_LINKS = ("borders", "air_links", "rails")
# The cell is kept whole until every region is known. With a comma between them, 14 and 50 would become 14.5.
_LIST = Content(lambda cell: cell, lambda names, language: "; ".join(map(str, names)))


class _Places:
    """Regions or seas, by id or by any of their names."""

    def __init__(self, records: list[Record]) -> None:
        self._ids = {record["id"] for record in records}
        self._named: defaultdict[str, set[str]] = defaultdict(set)
        for record in records:
            for key in (key for key in record if key == "id" or key.startswith("name")):
                self._named[fold(record[key])].add(record["id"])

    def find(self, name: str) -> str:
        """One that is unknown is left as it is, for the position's reader to refuse."""
        name = " ".join(name.split())
        found = [name] if name in self._ids else sorted(self._named.get(fold(name), [name]))
        if len(found) > 1:
            raise BadValue(
                Message("this could mean {one} or {other}; give the regions by number", one=found[0], other=found[1])
            )
        return found[0]

    def find_all(self, cell: str) -> list[str]:
        pair = re.fullmatch(r"(\d+)[.,](\d+)", cell)
        if pair and cell not in self._ids and (isinstance(cell, Number) or {f"{pair[2]}0", f"{pair[2]}00"} & self._ids):
            cause = Message(
                "{value} may be a list that a spreadsheet took for a number; write it as 14; 50", value=cell
            )
            raise BadValue(cause)
        parts = [cell]
        for separator in (r"[;|\n]", "[,/]", r"(?<=\d)(?:[\s.+&–-]+|\s(?:et|and|y)\s)(?=\d)"):
            split = ([part] if fold(part.strip()) in self._named else re.split(separator, part) for part in parts)
            parts = [piece for pieces in split for piece in pieces if piece.strip()]
        return [self.find(part) for part in parts]


def _records(entries: dict[str, Any]) -> list[Record]:
    return [{"id": name, **flattened(entry)} for name, entry in entries.items()]


def _region(data: dict[str, Any]) -> Content:
    places = _Places(_records(data["regions"]))
    return Content(lambda cell: places.find(ID.read(cell)), ID.write)


def _position(data: dict[str, Any], old: Position | None) -> Position:
    new = position_from_data(data, vars(old.settings) if old else {})
    return replace(new, map=replace(new.map, atlas=old.map.atlas, image=old.map.image)) if old else new


class Regions(Kind[Position]):
    title = "Regions, Régions, Regiones"
    identity = required = ("id",)

    def __init__(self, position: Position | None = None) -> None:
        """With no position, an import makes a new one."""
        self._position = position
        self._data: dict[str, Any] = (
            position_to_plain(position) if position else {"date": FIRST_TURN, "regions": {}, "seas": {}}
        )

    def columns(self) -> list[Column]:
        settings, sides = (self._position.settings, self._position.sides) if self._position else (Settings(), ())
        return [
            Column(
                "id", "Region, Région, Región, number, numéro, número, no, n, #, region id, code", _region(self._data)
            ),
            Column("name", "Name, Nom, Nombre, region name, nom de la région", TEXT),
            Column("owner", f"Owner, Propriétaire, Propietario, dueño, contrôle, control, {SIDE}", side(sides)),
            Column(
                "borders",
                "Borders, Frontières, Fronteras, neighbours, neighbors, voisins, voisines, vecinos, vecinas",
                _LIST,
            ),
            Column("terrain", "Terrain, Terrain, Terreno", words(_TERRAINS, settings.terrains), "open"),
            Column("front", "Front, Front, Frente", words(_FRONTS, settings.air_modifiers), "east-centre"),
            Column("seas", "Seas, Mers, Mares, sea, mer, mar", _LIST),
            Column("port", "Port, Port, Puerto", FLAG),
            Column("stronghold", "Stronghold, Place forte, Plaza fuerte, fortress, forteresse, fortaleza", FLAG),
            Column("air_links", "Air links, Liaisons aériennes, Enlaces aéreos", _LIST),
            Column("depot", "Depot, Dépôt, Depósito", FLAG),
            Column("rails", "Rails, Voies ferrées, Vías férreas, railways, ferrocarriles", _LIST),
            Column("country", "Country, Pays, País", TEXT),
            Column("names.fr", "French name, Nom français, Nombre francés, name fr, nom fr, nombre fr", TEXT),
            Column("names.es", "Spanish name, Nom espagnol, Nombre español, name es, nom es, nombre es", TEXT),
            Column("names.en", "English name, Nom anglais, Nombre inglés, name en, nom en, nombre en", TEXT),
            X,
            Y,
        ]

    def records(self) -> list[Record]:
        return _records(self._data["regions"])

    def complete(self, entries: list[Entry]) -> None:
        """A table with no ids names its regions. A name that two regions share is left without one."""
        places = _Places(self.records())
        for _, record in entries:
            if "id" not in record and record.get("name"):
                with suppress(BadValue):
                    record["id"] = places.find(record["name"])

    def merge(self, entries: list[Entry], replace: bool) -> list[Entry]:
        """A row has the last word on its links to the regions that the table leaves out."""
        merged = super().merge(entries, replace)
        listed, present = ({entry.record["id"] for entry in each} for each in (entries, merged))
        for key in _LINKS:
            others = present - listed if any(key in entry.record for entry in entries) else present
            for record in (entry.record for entry in merged if isinstance(entry.record.get(key), list)):
                record[key] = [name for name in record[key] if str(name) in others]
        return merged

    def paths(self, records: list[Record]) -> list[KeyPath]:
        return [("regions", record["id"]) for record in records]

    def build(self, records: list[Record], notes: list[Message]) -> Position:
        regions, problems = {record["id"]: nested(record, ["id"]) for record in records}, []
        places = dict.fromkeys(_LINKS, _Places(records)) | {"seas": _Places(_records(self._data["seas"]))}
        for name, entry in regions.items():
            for key in (key for key in places if isinstance(entry.get(key), str)):
                try:
                    entry[key] = places[key].find_all(entry.pop(key))
                except BadValue as bad:
                    problems.append(Problem(bad.causes[0], dotted(("regions", name, key))))
        data = self._data | {"regions": regions, "seas": self._seas(regions, notes)}
        if not self._position:
            data["sides"] = _sides(records)
            notes.append(Message("the new position begins on {date}; change its date in the file", date=FIRST_TURN))
        try:
            position = _position(data, self._position)
        except InputError as error:
            raise InputError(*problems, *error.problems) from None
        refuse(problems)
        return position

    def _seas(self, regions: dict[str, Any], notes: list[Message]) -> dict[str, Any]:
        """A new name is a new sea, unless it looks like a slip for an old one."""
        seas, old = dict(self._data["seas"]), self._data["seas"]
        spellings: dict[str, str] = {}
        for entry in (entry for entry in regions.values() if "seas" in entry):
            entry["seas"] = [n if n in old else spellings.setdefault(fold(n), n) for n in entry["seas"]]
        for name in (name for name in spellings.values() if not closest(name, old)):
            seas[name] = {"weather": "atlantic"}
            notes.append(Message("{name} is a new sea, with Atlantic weather and joined to no other", name=name))
        return seas


def _sides(records: list[Record]) -> list[str]:
    owners = {fold(owner): owner for record in records if (owner := record.get("owner", NEUTRAL)) != NEUTRAL}
    return list(USUAL_SIDES) if len(owners) < 2 or set(USUAL_SIDES) <= owners.keys() else list(owners.values())[:2]


class Formations(Kind[Position]):
    title = "Formations, Formations, Formaciones"
    identity = required = ("side", "number")

    def __init__(self, position: Position) -> None:
        self._position = position
        self._data = position_to_plain(position)

    def columns(self) -> list[Column]:
        return [
            Column("side", SIDE, side(self._position.sides, closed=True)),
            Column("number", "Formation, Formation, Formación, numéro, no, n, #, id, unit, unité, unidad", _NUMBER),
            Column("type", "Type, Type, Tipo", words(_TYPES, self._position.settings.manoeuvre)),
            Column("size", "Size, Taille, Tamaño, points, puntos", size(words(_SIZES, self._position.settings.sizes))),
            Column("region", "Region, Région, Región, position, posición", _region(self._data)),
            Column("officer", "Officer, Officier, Oficial, player, joueur, jugador", TEXT),
            Column("rank", "Rank, Grade, Grado, rang, rango", WHOLE, 1),
            Column("men", "Men, Hommes, Hombres", POINTS),
            Column("materiel", "Materiel, Matériel, Material", POINTS),
            Column("entrenched", "Entrenched, Retranchée, Atrincherada, retranché, atrincherado", FLAG),
            Column("idle", "Turns without an order, Tours sans ordre, Turnos sin orden", WHOLE),
            Column("excused", "Excused, Excusée, Excusada, excusé, excusado", FLAG),
            Column("name", "Name, Nom, Nombre", TEXT),
        ]

    def records(self) -> list[Record]:
        """One at full strength has no men and materiel, so that it stays so if its size is changed."""
        records = []
        for formation in self._position.formations.values():
            record = dict(self._data["formations"][formation.side][str(formation.number)])
            fresh = self._position.settings.fresh_men(formation.type, formation.size)
            if (formation.strength, formation.men) == (formation.size, fresh):
                del record["men"], record["materiel"]
            records.append({"side": formation.side, "number": formation.number, **record})
        return records

    def paths(self, records: list[Record]) -> list[KeyPath]:
        return [("formations", record["side"], str(record["number"])) for record in records]

    def build(self, records: list[Record], notes: list[Message]) -> Position:
        formations: dict[str, dict[str, Any]] = {}
        for record in records:
            formations.setdefault(record["side"], {})[str(record["number"])] = nested(record, self.identity)
        return _position(self._data | {"formations": formations}, self._position)
