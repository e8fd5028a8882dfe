"""Reading `[sides]`: units, transports, sources, dumps and all else that a side has."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, get_args

from etatmajor.core import InputError, Message, closest, fold, with_hint
from etatmajor.formats.format_1 import SUPPLY
from etatmajor.formats.supply.ledger import read_fueled, read_ledger
from etatmajor.formats.supply.values import hex_on, hex_text, mobility, points, size
from etatmajor.formats.toml import dotted, not_saved
from etatmajor.formats.validation import Table
from etatmajor.formats.values import BadValue, Convert, as_table, choice, flag, list_of, text, whole
from etatmajor.supply.logistics.ledger import MOST_TOKENS
from etatmajor.supply.logistics.transport import MOST_POINTS
from etatmajor.supply.map import RAIL, Map
from etatmajor.supply.position import (
    HQ,
    MODES,
    STOCKS,
    Away,
    Extender,
    Face,
    Pin,
    Port,
    Position,
    Side,
    Transport,
    Unit,
)
from etatmajor.supply.settings import MOST_HITS
from etatmajor.supply.validation import checked_pin

MOST_UNITS, MOST_EXTENDERS, MOST_PINS = 50_000, 500, 500  # a side
MOST_TRANSPORTS = 2000


def _nations(value: object) -> tuple[str, ...]:
    if nations := list_of(text)([value] if isinstance(value, str) else value):
        return tuple(dict.fromkeys(nations))
    raise BadValue(Message("name at least one nation, or leave this out for all of them"))


mode = choice(MODES, {"dg": "disorganized", "disorganised": "disorganized", "exploitation": "exploit"})
_UNIT: dict[str, Convert[Any]] = {"re": size, "steps": whole(1, 100), "rating": whole(0, 5, "S12"), "mode": mode}
_UNIT |= dict.fromkeys(("can_attack", "out_of_supply", "eat"), flag)
_UNIT |= dict.fromkeys(("formation", "division", "nation"), text)
_UNIT |= {"face": choice(get_args(Face)), "engineer": flag, "full_steps": whole(1, 100), "stocks": choice(STOCKS)}
_UNIT |= {"mobility": mobility, "barrage": points, "allowance": points}
_HQ: dict[str, Convert[Any]] = {"division": text, "move_range": points, "nations": _nations, "source": flag}
_TRANSPORT: dict[str, Convert[Any]] = {"points": whole(1, MOST_POINTS), "allowance": points, "mobility": mobility}
_TRANSPORT |= {"load": whole(0, MOST_TOKENS), "formation": text, "spent": points}


def read_side(table: Table, map: Map | None) -> Side:
    hex, extenders = hex_on(map.grid if map else None), table.rows("extenders")
    if len(extenders) > MOST_EXTENDERS:
        table.complain("extenders", too_many(len(extenders), MOST_EXTENDERS))
    units = _units(table.table("units"), hex)
    return Side(
        units=units,
        sources=tuple(dict.fromkeys(table.items("sources", hex))),
        gauges=table.get("gauges", list_of(_gauge_on(map))),
        dumps=_by_hex(table.table("dumps"), hex, whole(0, MOST_TOKENS)),
        extenders=tuple(filter(None, (_extender(row, hex) for row in extenders))),
        losses=_by_hex(table.table("losses"), hex, whole(1)),
        stations=tuple(dict.fromkeys(table.items("stations", hex))),
        ports=_ports(table.table("ports"), hex),
        transports=_transports(table.table("transports"), hex),
        air_bases=tuple(dict.fromkeys(table.items("air_bases", hex))),
        rail_capacity=table.get("rail_capacity", points, Fraction()),
        rail_used=table.get("rail_used", points, Fraction()),
        trainbusting=tuple(dict.fromkeys(table.items("trainbusting", hex))),
        ledger=read_ledger(table, hex),
        fueled=read_fueled(table.table("fueled"), units),
        away=_away(table.table("away")),
    )


def read_pins(table: Table, position: Position | None, side: str) -> dict[str, Pin]:
    """They name units and places, so they are judged once those are read."""
    if (count := len(list(table))) > MOST_PINS:
        table.skip(table)
        table.complain(None, too_many(count, MOST_PINS))
        return {}
    pins = {}
    for key, entry in table.tables():
        pin = Pin(entry.get("railhead", hex_text), entry.get("hq", text), entry.get("dump", hex_text))
        try:
            if position:
                name, pins[name] = checked_pin(position, side, key, pin)
        except InputError as error:
            table.complain(key, error.problems[0].cause, error.problems[0].rule)
    return pins


def read_unit(name: str, table: Table, hex: Convert[str]) -> Unit:
    """One whose hex is bad has "" there."""
    unit = Unit(name, table.need("hex", hex) or "", **table.optional(SUPPLY.defaults(Unit), **_UNIT), hq=_hq(table))
    if unit.printed_steps < unit.steps:
        table.complain("full_steps", too_few_full_steps(unit), "S15")
    return unit


def too_few_full_steps(unit: Unit) -> Message:
    return Message(
        "it has {steps} steps left, so it cannot have had only {full}", steps=unit.steps, full=unit.full_steps
    )


def _units(table: Table, hex: Convert[str]) -> dict[str, Unit]:
    if (count := len(list(table))) > MOST_UNITS:
        table.skip(table)
        table.complain(None, too_many(count, MOST_UNITS))
        return {}
    units: dict[str, Unit] = {}
    spellings: dict[tuple[str, str], str] = {}
    for key, entry in table.tables():
        unit = read_unit(table.name(key), entry, hex)
        if units.setdefault(unit.name, unit) is not unit:
            table.complain(key, Message("this name is given twice"))
        # "25 Bde" and "25 bde" as two formations would change the result without a word.
        groups = [("formation", unit.formation), ("nation", unit.nation), ("division", unit.division)]
        if unit.hq:
            groups += [("division", unit.hq.division), *(("nation", nation) for nation in unit.hq.nations or ())]
        for what, word in groups:
            if word and (first := spellings.setdefault((what, fold(word)), word)) != word:
                entry.complain(
                    what, Message("{word} is spelled {first} elsewhere; spell them alike", word=word, first=first)
                )
    return units


def excesses(position: Position) -> Iterator[tuple[Message, str]]:
    """Where it has more pieces than a file may have: the cause, and the place."""
    limits = {"units": MOST_UNITS, "transports": MOST_TRANSPORTS, "extenders": MOST_EXTENDERS, "pins": MOST_PINS}
    for name, side in position.sides.items():
        for key, most in limits.items():
            if (count := len(getattr(side, key))) > most:
                yield too_many(count, most), dotted(("sides", name, key))


def check_counts(position: Position) -> None:
    """Play adds pieces, so this comes before each saving."""
    for cause, place in excesses(position):
        raise not_saved(cause, place)


def too_many(count: int, most: int) -> Message:
    return Message("there are {count} of these; the limit is {most}", count=count, most=most)


def _away(table: Table) -> dict[str, Away]:
    """The hex that such a unit left need not be on the map any more."""
    return {
        name: Away(read_unit(name, row, hex_text), row.need("returns", whole(1)) or 1)
        for key, row in table.tables()
        for name in [table.name(key)]
    }


def _hq(unit: Table) -> HQ | None:
    if unit.get("hq", as_table) is None:
        return None
    table = unit.table("hq")
    reach, by = table.need("range", points), table.need("mobility", mobility)
    return HQ(reach or Fraction(), by or "truck", **table.optional(SUPPLY.defaults(HQ), **_HQ))


def _extender(table: Table, hex: Convert[str]) -> Extender | None:
    at, reach, by = table.need("hex", hex), table.need("range", points), table.need("mobility", mobility)
    allowance = table.get("allowance", points)
    return Extender(at, reach, by, allowance) if at and by and reach is not None else None


def _ports(table: Table, hex: Convert[str]) -> dict[str, Port]:
    ports: dict[str, Port] = {}
    for key, row in table.tables():
        if key.isdigit():  # TOML splits a bare 45.29 at its point
            row.skip(row)
            table.complain(key, Message('write the hex in quotes, as "45.29" = {{ capacity = 4 }}'))
            continue
        if (at := table.name(key, hex)) in ports:
            table.complain(key, Message("hex {hex} is given twice", hex=at))
        ports[at] = Port(row.need("capacity", whole(0, MOST_TOKENS)) or 0, row.get("hits", whole(0, MOST_HITS), 0))
    return ports


def read_transport(name: str, table: Table, hex: Convert[str]) -> Transport:
    """One whose hex is bad has "" there."""
    return Transport(name, table.need("hex", hex) or "", **table.optional(SUPPLY.defaults(Transport), **_TRANSPORT))


def _transports(table: Table, hex: Convert[str]) -> dict[str, Transport]:
    if (count := len(list(table))) > MOST_TRANSPORTS:
        table.skip(table)
        table.complain(None, too_many(count, MOST_TRANSPORTS))
        return {}
    transports: dict[str, Transport] = {}
    for key, entry in table.tables():
        transport = read_transport(table.name(key), entry, hex)
        if transports.setdefault(transport.name, transport) is not transport:
            table.complain(key, Message("this name is given twice"))
    return transports


def _by_hex(table: Table, hex: Convert[str], count: Convert[int]) -> Mapping[str, int]:
    found: dict[str, int] = {}
    for key in table:
        try:
            if table.get(key, lambda value: isinstance(value, dict)):  # TOML splits a bare 45.29 at its point
                raise BadValue(Message('write the hex in quotes, as "45.29" = 4'))
            amount = table.get(key, count, 0)
            if (at := hex(key)) in found:
                raise BadValue(Message("hex {hex} is given twice", hex=at))
            found[at] = amount
        except BadValue as bad:
            table.complain(key, bad.causes[0])
    return found


def _gauge_on(map: Map | None) -> Convert[str]:
    """A side may list a gauge that this map lacks, but not a slip for one that it has."""
    gauges = sorted({line.gauge for line in map.lines if line.kind == RAIL}) if map else []

    def convert(value: object) -> str:
        if (gauge := text(value).lower()) not in gauges and closest(gauge, gauges):
            raise BadValue(with_hint(Message("no railway has the gauge {gauge}", gauge=gauge), gauge, gauges))
        return gauge

    return convert
