"""Reading a side's `ledger` and its fuel markers."""

import contextlib
from collections.abc import Mapping
from typing import get_args

from etatmajor.core import Message, with_hint
from etatmajor.formats.supply.values import hex_text
from etatmajor.formats.validation import Table
from etatmajor.formats.values import LARGEST, BadValue, Convert, choice, list_of, optional_text, text, whole
from etatmajor.supply.position import Entry, FuelMarker, Purpose, Unit

_purpose: Convert[Purpose] = choice(get_args(Purpose))
_marker: Convert[FuelMarker] = choice(get_args(FuelMarker))


def read_ledger(side: Table, hex: Convert[str]) -> tuple[Entry, ...]:
    return tuple(filter(None, (_entry(row, hex) for row in side.rows("ledger"))))


def _entry(row: Table, hex: Convert[str]) -> Entry | None:
    """It is history, so it may name pieces and hexes that are gone."""
    turn, purpose = row.need("turn", whole(1)), row.need("purpose", _purpose)
    rule, tokens = row.get("rule", optional_text, ""), row.need("tokens", whole(-LARGEST))
    dump, transport = row.get("dump", hex_text), row.get("transport", text)
    hq, units = row.get("hq", text), row.get("units", list_of(text)) or ()
    if ("dump" in row) == ("transport" in row):
        row.complain(None, Message("an entry names either a dump or a transport"))
    with contextlib.suppress(BadValue):
        dump = dump and hex(dump)
    if not turn or not purpose or tokens is None:
        return None
    return Entry(turn, rule, purpose, tokens, dump, transport, hq, units)


def read_fueled(table: Table, units: Mapping[str, Unit]) -> dict[str, FuelMarker]:
    markers = {}
    for key in table:
        name, marker = table.name(key), table.get(key, _marker)
        if name not in units:
            table.complain(key, with_hint(Message("there is no unit named {name}", name=name), name, list(units)))
        elif marker:
            markers[name] = marker
    return markers
