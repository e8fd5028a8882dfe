"""A roster, with a row for each figure or for several alike."""

import re
from collections import Counter
from typing import Any

from etatmajor.core import InputError, Message, Problem, fold
from etatmajor.formats.skirmish import roster_to_data
from etatmajor.formats.skirmish.reading import roster_under
from etatmajor.formats.skirmish.words import KIND_SPELLINGS, TYPE_SPELLINGS, WEAPON_SPELLINGS
from etatmajor.formats.spreadsheets.columns import FLAG, ID, SIDE, TEXT, WHOLE, Column, Content, X, Y, side, words
from etatmajor.formats.spreadsheets.table_kind import Entry, Kind, Record, flattened, given, nested
from etatmajor.formats.toml import KeyPath, dotted
from etatmajor.formats.values import BadValue, expected
from etatmajor.skirmish import Roster, Settings

# In a file, PM or FM may be the name of a player's own weapon.
_WEAPONS = WEAPON_SPELLINGS | {"smg": f"{WEAPON_SPELLINGS['smg']}, PM", "lmg": f"{WEAPON_SPELLINGS['lmg']}, FM"}
_OF_THE_UNIT = ("name", "side", "nation", "kind")
_QUOTED = r'"(?:[^"]|"")*"'  # the name of a skill, if it has a separator in it


def _skills(cell: str) -> dict[str, int]:
    skills = {}
    for part in filter(str.strip, re.findall(rf"(?:\s*{_QUOTED})?[^;,\n]*", cell[:2000])):
        if not (found := re.fullmatch(r"(.*[^\s:=])[\s:=]+(\d{1,9})", part.strip())):
            raise expected(Message("skills such as rifle 14; smg 19"), cell)
        name = found[1][1:-1].replace('""', '"') if re.fullmatch(_QUOTED, found[1]) else found[1]
        if name in skills:
            raise BadValue(Message("this name is given twice"))
        skills[name] = int(found[2])
    return skills


def _skills_cell(skills: dict[str, int], language: str) -> str:
    def written(name: str) -> str:
        return '"' + name.replace('"', '""') + '"' if re.search(r'^$|[;,"]|[:=]$', name) else name

    return "; ".join(f"{written(name)} {level}" for name, level in skills.items())


_SKILLS = Content(_skills, _skills_cell)


class Figures(Kind[Roster]):
    title = "Roster, Liste d’unités, Lista de unidades"
    identity = ("unit", "id")
    required = ("unit",)

    def __init__(self, roster: Roster | None = None) -> None:
        """With no roster, an import makes a new one."""
        self._roster = roster
        self._data = roster_to_data(roster) if roster else {}

    def columns(self) -> list[Column]:
        sides = {unit.side for unit in self._roster.units.values()} if self._roster else ()
        weapons = self._roster.settings.weapons if self._roster else ()
        return [
            Column("unit", "Unit, Unité, Unidad", ID),
            Column("name", "Unit name, Nom de l’unité, Nombre de la unidad, nom", TEXT),
            Column("side", SIDE, side(sides)),
            Column("nation", "Nation, Nation, Nación, nationality, nationalité, nacionalidad", TEXT),
            Column("kind", "Unit kind, Type d’unité, Tipo de unidad, unit type, genre, clase", words(KIND_SPELLINGS)),
            Column("id", "Figure, Figurine, Figura", ID),
            Column(
                "count", "Count, Effectif, Cantidad, quantity, quantité, qty, nb, nombre, nombre de figurines", WHOLE
            ),
            Column("type", "Type, Type, Tipo, quality, qualité, calidad", words(TYPE_SPELLINGS)),
            Column("weapon", "Weapon, Arme, Arma", words(_WEAPONS, weapons)),
            Column("morale", "Morale, Moral, Moral", WHOLE),
            X,
            Y,
            Column("wounds", "Wounds, Blessures, Heridas", WHOLE),
            Column("casualty", "Casualty, Perte, Baja", FLAG),
            Column("dispersed", "Dispersed, Dispersée, Disgregada, dispersé, dispersa", FLAG),
            Column("must_return", "Must return, Doit revenir, Debe volver", FLAG),
            Column("will", "Will, Volonté, Voluntad", WHOLE),
            Column("skills", "Skills, Compétences, Habilidades", _SKILLS),
            Column("use_best", "Best skill, Meilleure compétence, Mejor habilidad", FLAG),
        ]

    def records(self) -> list[Record]:
        """A figure shows the morale that it inherits, so that the table stands alone."""
        records = []
        for name, unit in self._data.get("units", {}).items():
            head = {"unit": name} | {key: unit[key] for key in _OF_THE_UNIT if key in unit}
            morale = unit.get("morale") or self._data.get("morale")
            for figure in unit["figures"]:
                records.append(given(head | {"morale": None if "will" in figure else morale} | flattened(figure)))
        return records

    def complete(self, entries: list[Entry]) -> None:
        """What is said of a unit need only be on its first row. A unit may be known by its name alone."""
        units = self._data.get("units", {})
        known = {fold(unit.get("name", name)): name for name, unit in units.items()} | {fold(n): n for n in units}
        last, heads = None, dict[str | None, Record]()
        for _, record in entries:
            if "unit" not in record and "name" not in record:
                continue
            name = record.get("unit") or record.get("name")
            last = record["unit"] = (name if name in units else known.setdefault(fold(name), name)) if name else last
            head = heads.setdefault(last, {})
            for key in (key for key in _OF_THE_UNIT if key in record):
                record[key] = head[key] = record[key] or head.get(key)

    def merge(self, entries: list[Entry], replace: bool) -> list[Entry]:
        """A unit that is listed has the figures that are listed. Each keeps what the table has no column for."""
        old = {self.key(record): record for record in self.records()}
        heads = {record["unit"]: {key: record.get(key) for key in _OF_THE_UNIT} for record in old.values()}
        listed: dict[str, list[Entry]] = {}
        for row, record in entries:
            known = old.get(self.key(record)) or heads.get(record["unit"], {})
            listed.setdefault(record["unit"], []).append(Entry(row, given(known | record)))
        sides = {rows[0].record.get("side") for rows in listed.values()}
        units: dict[str, list[Entry]] = {}
        for record in old.values():
            if record["unit"] in listed or not replace or record["side"] not in sides:
                units.setdefault(record["unit"], []).append(Entry(0, record))
        return [entry for rows in (units | listed).values() for entry in rows]

    def paths(self, records: list[Record]) -> list[KeyPath]:
        """As the roster's reader names a figure: by its id, else by its rank in the unit."""
        counts, paths = Counter[str](), list[KeyPath]()
        for record in records:
            paths.append(
                ("units", record["unit"], "figures", record["id"][:60] if "id" in record else counts[record["unit"]])
            )
            counts[record["unit"]] += 1
        return paths

    def build(self, records: list[Record], notes: list[Message]) -> Roster:
        units: dict[str, Any] = {}
        for record, path in zip(records, self.paths(records), strict=True):
            name = record["unit"]
            if name not in units:
                old = self._data.get("units", {}).get(name, {})
                units[name] = {key: value for key, value in old.items() if key not in _OF_THE_UNIT} | {"figures": []}
            for key in (key for key in _OF_THE_UNIT if key in record):
                if fold(first := units[name].setdefault(key, record[key])) != fold(record[key]):
                    cause = Message("an earlier row of this unit has {value}", value=first)
                    raise InputError(Problem(cause, dotted((*path, key))))
            figure = nested(record, ("unit", *_OF_THE_UNIT))
            if self._inherits(units[name], name, figure):
                del figure["morale"]
            if "id" not in figure:
                figure.setdefault("count", 1)
            units[name]["figures"].append(figure)
        return roster_under(self._roster.settings if self._roster else Settings(), self._data | {"units": units})

    def _inherits(self, unit: Record, name: str, figure: Record) -> bool:
        """A table shows every figure's morale. One that is its unit's does not become the figure's own by that."""
        if "morale" not in figure or figure["morale"] != (unit.get("morale") or self._data.get("morale")):
            return False
        rows = self._data.get("units", {}).get(name, {}).get("figures", ())
        own = any(row["id"] == figure.get("id") and row.get("morale") == figure["morale"] for row in rows)
        return not own and "will" not in figure
