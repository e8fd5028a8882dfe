"""The units of a supply position."""

import re
from dataclasses import fields
from fractions import Fraction
from typing import Any

from etatmajor.core import InputError, Message
from etatmajor.formats.spreadsheets.cells import Number
from etatmajor.formats.spreadsheets.columns import DECIMAL, FLAG, SIDE, TEXT, WHOLE, Column, Content, side, words
from etatmajor.formats.spreadsheets.table_kind import Kind, Record, given, nested
from etatmajor.formats.supply.sides import read_side
from etatmajor.formats.supply.values import mobility, written
from etatmajor.formats.toml import KeyPath
from etatmajor.formats.validation import Source
from etatmajor.formats.values import BadValue, as_converter
from etatmajor.supply.editing.losses import check_debtors_stay
from etatmajor.supply.editing.pieces import lost_pins
from etatmajor.supply.grid import LABEL
from etatmajor.supply.logistics.transport import check_transports
from etatmajor.supply.position import HQ, Position, Unit
from etatmajor.supply.validation import clashes

_MODES = {
    "combat": "combat, combat, combate",
    "move": "move, mouvement, movimiento",
    "strat": "strat, stratégique, estratégico, strategic",
    "reserve": "reserve, réserve, reserva",
    "disorganized": "disorganized, désorganisé, desorganizado, désorganisée, desorganizada",
    "exploit": "exploit, exploitation, explotación",
}
_MOBILITIES = {
    "leg": "leg, à pied, piernas, pied, a pie, foot",
    "track": "track, chenille, cadenas, oruga, tracked",
    "truck": "truck, camion, rueda, roues",
}
_FACES = {"combat": _MODES["combat"], "move": _MODES["move"]}
_STOCKS = {
    "full": "full, pleins, llenas, plein, llena, lleno",
    "low": "low, bas, bajas, baja, bajo",
    "exhausted": "exhausted, épuisés, agotadas, épuisé, agotada, agotado, exh",
}
_NAMES = Content(
    lambda cell: [name for name in map(str.strip, re.split("[;,]", cell)) if name],
    lambda names, language: "; ".join(names),
)
_MOVES_BY = "moves_by"  # a column's key is a heading too, and release 1.0 gave "mobility" to the HQ
_MOBILITY = Content(lambda cell: mobility(words(_MOBILITIES).read(cell)), words(_MOBILITIES).write)
_AMOUNT = Content(lambda cell: DECIMAL.read(cell) if re.fullmatch(r"[\d.,]+", cell) else cell)  # or a fraction


class Units(Kind[Position]):
    title = "Units, Unités, Unidades"
    identity = required = ("side", "name")

    def __init__(self, position: Position) -> None:
        self._position = position

    def columns(self) -> list[Column]:
        return [
            Column("side", SIDE, side(self._position.sides, closed=True)),
            Column("name", "Unit, Unité, Unidad, nom, nombre", TEXT),
            Column("hex", "Hex, Hex, Hexágono, hexagone, hexagon, case, casilla", Content(self._hex)),
            Column("re", "RE, ER, RE, size, taille, tamaño", _AMOUNT),
            Column("steps", "Steps, Pas, Pasos", WHOLE),
            Column("rating", "Rating, Valeur d’action, Valor de acción, action rating, AR, VA", WHOLE),
            Column("mode", "Mode, Mode, Modo", words(_MODES)),
            Column("formation", "Formation, Formation, Formación", TEXT),
            Column("division", "Division, Division, División", TEXT),
            Column("nation", "Nation, Nation, Nación, nationality, nationalité, nacionalidad", TEXT),
            Column("hq.range", "HQ range, Portée du QG, Alcance del CG, range, portée, alcance, portée QG", _AMOUNT),
            Column(
                "hq.mobility",
                "HQ mobility, Mobilité du QG, Movilidad del CG, mobility, mobilité, movilidad, mobilité QG",
                words(_MOBILITIES),
            ),
            Column("hq.division", "HQ of division, QG de la division, CG de la división", TEXT),
            Column("can_attack", "Can attack, Peut attaquer, Puede atacar", FLAG),
            Column("eat", "May eat, Peut manger, Puede comer", FLAG),
            Column("out_of_supply", "Out of supply, Non ravitaillée, Sin suministro, non ravitaillé, OOS", FLAG),
            Column("full_steps", "Full steps, Pas au complet, Pasos completos, printed steps, max steps", WHOLE),
            Column("face", "Face, Face, Cara", words(_FACES)),
            Column("stocks", "Stocks, Stocks, Reservas, internal stocks, internals, stocks internes", words(_STOCKS)),
            Column("engineer", "Engineer, Génie, Ingenieros, engineers, sapeurs", FLAG),
            Column(_MOVES_BY, "Unit mobility, Mobilité de l’unité, Movilidad de la unidad", _MOBILITY),
            Column(
                "allowance",
                "Allowance, Potentiel de mouvement, Capacidad de movimiento, movement allowance",
                _AMOUNT,
            ),
            Column("barrage", "Barrage, Barrage, Barrera, barrage strength", _AMOUNT),
            Column("hq.move_range", "HQ move range, Portée du QG en mouvement, Alcance del CG en movimiento", _AMOUNT),
            Column("hq.nations", "HQ nations, Nations du QG, Naciones del CG", _NAMES),
            Column("hq.source", "HQ is a source, QG source, CG fuente", FLAG),
        ]

    def _hex(self, cell: str) -> str:
        if (found := LABEL.fullmatch(cell)) and not found[1]:
            column, row = found[2], found[3]
            short = len(row) < self._position.map.grid.digits[1]
            if short or (isinstance(cell, Number) and self._on_map(f"{column}.{row}0")):
                cause = Message(
                    "{hex} could be {one} or {other}, as a spreadsheet drops a final zero; format the column as "
                    "text, and type the hex in full",
                    hex=cell,
                    one=self._position.map.grid.write((int(column), int(row))),
                    other=self._position.map.grid.write((int(column), int(row) * 10)),
                )
                raise BadValue(cause)
        return as_converter(self._position.hex)(cell[:100])

    def _on_map(self, hex: str) -> bool:
        try:
            return bool(self._position.hex(hex))
        except InputError:
            return False

    def records(self) -> list[Record]:
        return [
            given({"side": name, **_fields(unit), **(_fields(unit.hq, "hq.") if unit.hq else {})})
            for name, pieces in self._position.sides.items()
            for unit in pieces.units.values()
        ]

    def paths(self, records: list[Record]) -> list[KeyPath]:
        return [(record["side"], "units", record["name"]) for record in records]

    def build(self, records: list[Record], notes: list[Message]) -> Position:
        position = self._position
        data: dict[str, Any] = {name: {"units": {}} for name in position.sides}
        for record in records:
            keys = {"mobility" if key == _MOVES_BY else key: value for key, value in record.items()}
            data[record["side"]]["units"][record["name"]] = nested(keys, self.identity)
        source = Source(data)
        for name, table in source.root.tables():
            units = read_side(table, position.map).units
            old = position.sides[name].units
            turned = (_turned(old.get(unit.name, unit), unit) for unit in units.values())
            moved = [unit.hex for unit in units.values() if unit.name not in old or old[unit.name].hex != unit.hex]
            position = position.with_units(name, turned, old.keys() - units.keys()).entered(name, moved)
        for name, unit, cause in clashes(position):
            if unit.hex:
                source.note((name, "units", unit.name, "hex"), cause)
        source.check()
        check_debtors_stay(self._position, position)
        check_transports(position)
        notes += lost_pins(self._position, position)
        return position


def _turned(old: Unit, new: Unit) -> Unit:
    """A table that gives a unit another mode, and says nothing new of its face, turns the counter."""
    return new.in_mode(new.mode) if new.mode != old.mode and new.face == old.face else new


def _fields(piece: Unit | HQ, prefix: str = "") -> Record:
    values = {field.name: getattr(piece, field.name) for field in fields(piece) if field.name != "hq"}
    if isinstance(piece, HQ):  # a table with no column for these can still take away its throw
        values |= {"source": piece.source or None, "nations": piece.nations and list(piece.nations)}
    else:
        values[_MOVES_BY] = values.pop("mobility")
    return {prefix + key: written(value) if isinstance(value, Fraction) else value for key, value in values.items()}
