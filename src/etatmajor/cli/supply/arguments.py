"""Changes and pins as they are typed on a command line."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, cast, get_args

from etatmajor.core import InputError, Message, Problem, fold, refuse, with_hint
from etatmajor.formats.supply.sides import mode as mode_named
from etatmajor.formats.supply.sides import read_transport, read_unit
from etatmajor.formats.supply.values import hex_text, mobility, points
from etatmajor.formats.validation import Source, Table
from etatmajor.formats.values import BadValue, Convert, choice, whole
from etatmajor.supply import (
    Add,
    AddDump,
    AddExtender,
    AddTransport,
    Change,
    Extender,
    Move,
    MoveDump,
    MoveExtender,
    MoveTransport,
    Pin,
    Position,
    Remove,
    SetMode,
    SetPin,
)
from etatmajor.supply.logistics.ledger import MOST_TOKENS
from etatmajor.supply.position import Face, Mode
from etatmajor.supply.validation import checked_pin

Pairs = Sequence[tuple[str, str]]
T = TypeVar("T")

_KEY = re.compile(r"[\s,;]+([\w.]+)\s*=\s*")


def read_changes(
    position: Position,
    side: str,
    move: Pairs = (),
    mode: Pairs = (),
    add: Sequence[tuple[str, str, str]] = (),
    remove: Sequence[str] = (),
    **stores: Sequence[Sequence[str]],
) -> list[Change]:
    """A unit is looked for on every side. Where two sides share a name, it is written "axis:NAME".

    The dumps, transports and extenders are those of `side`.
    """
    readers: list[tuple[str, Callable[[], Change]]] = [
        *(("--move", partial(_move, position, *words)) for words in move),
        *(("--mode", partial(_mode, position, *words)) for words in mode),
        *(("--remove", partial(_remove, position, name)) for name in remove),
        *(("--add", partial(_add, position, *words)) for words in add),
        *(
            (f"--{key.replace('_', '-')}", partial(read, position, side, *words))
            for key, read in _STORES.items()
            for words in stores.get(key, ())
        ),
    ]
    if not readers:
        raise InputError(
            Problem(Message("give a change to try, such as --move, --mode, --add, --remove or --add-dump"))
        )
    return _all(readers)


def read_pins(position: Position, side: str, pins: Pairs) -> list[Change]:
    """Each choice is the name of an HQ, or else a hex or a place."""
    return _all(("--pin", partial(_pin, position, side, *words)) for words in pins)


def _all(readers: Iterable[tuple[str, Callable[[], Change]]]) -> list[Change]:
    changes, problems = [], list[Problem]()
    for option, read in readers:
        try:
            changes.append(read())
        except BadValue as bad:
            problems += [Problem(cause, option) for cause in bad.causes]
        except InputError as error:
            problems += [
                Problem(found.cause, f"{option} {found.place}".strip(), found.rule) for found in error.problems
            ]
    refuse(problems)
    return changes


def _move(position: Position, name: str, hex: str) -> Change:
    return Move(*_find(position, name), position.hex(hex))


def _mode(position: Position, name: str, mode: str) -> Change:
    """A marker's face may follow it: "disorganized:combat"."""
    mode, _, typed = mode.partition(":")
    face = cast(Face, choice(get_args(Face))(typed)) if typed else None
    return SetMode(*_find(position, name), cast(Mode, mode_named(mode)), face)


def _remove(position: Position, name: str) -> Change:
    return Remove(*_find(position, name))


def _add(position: Position, side: str, name: str, where: str) -> Change:
    return Add(position.side_name(side), _piece(position, read_unit, name, where))


def _piece(position: Position, read: Callable[[str, Table, Convert[str]], T], name: str, where: str) -> T:
    """`where` is a hex, then any keys of the piece. Quotes are hard to type in a shell, so values need none."""
    hex, *parts = _KEY.split(where)
    keys: dict[str, Any] = {}
    for key, typed in zip(parts[::2], parts[1::2], strict=True):
        value = typed.strip(" ,;\"'")
        table = keys.setdefault("hq", {}) if key.startswith("hq.") else keys
        if not isinstance(table, dict) or (key := key.removeprefix("hq.")) in table:
            raise InputError(Problem(Message("this name is given twice"), key))
        table[key] = {"true": True, "false": False}.get(value.lower(), value)
    source = Source(keys | {"hex": position.hex(hex)})
    piece = read(source.root.name(name), source.root, hex_text)
    source.check()
    return piece


_STORES: dict[str, Callable[..., Change]] = {
    "add_dump": lambda position, side, hex, tokens: AddDump(side, position.hex(hex), whole(1, MOST_TOKENS)(tokens)),
    "move_dump": lambda position, side, hex, to: MoveDump(side, position.hex(hex), position.hex(to)),
    "add_transport": lambda position, side, *words: AddTransport(side, _piece(position, read_transport, *words)),
    "move_transport": lambda position, side, name, to: MoveTransport(
        side, position.transport(side, name).name, position.hex(to)
    ),
    "add_extender": lambda position, side, hex, reach, by: AddExtender(
        side, Extender(position.hex(hex), points(reach), mobility(by))
    ),
    "move_extender": lambda position, side, hex, to: MoveExtender(side, position.hex(hex), position.hex(to)),
}


def _pin(position: Position, side: str, name: str, typed: str) -> Change:
    hqs = [unit.name for unit in position.sides[side].units.values() if unit.hq]
    if fold(typed) in map(fold, hqs):
        name, pin = checked_pin(position, side, name, Pin(hq=typed))
    else:
        try:
            railhead = position.hex(typed)
        except InputError:
            cause = Message("{choice} is no HQ of this side, and no hex or place of the map", choice=typed)
            raise BadValue(with_hint(cause, typed, [*hqs, *position.map.places])) from None
        name, pin = checked_pin(position, side, name, Pin(railhead))
    return SetPin(side, name, replace(pin, dump=position.sides[side].pins.get(name, Pin()).dump))


def _find(position: Position, name: str) -> tuple[str, str]:
    """A unit's side and name."""
    everyone = [(side, unit) for side, pieces in position.sides.items() for unit in pieces.units]
    for same in (str, fold):
        found = [(side, unit) for side, unit in everyone if same(name) in (same(unit), same(f"{side}:{unit}"))]
        if len(found) == 1:
            return found[0]
        if found:
            choices = tuple(map(":".join, found))
            raise BadValue(
                Message("more than one unit is named {name}; write one of {choices}", name=name, choices=choices)
            )
    raise BadValue(with_hint(Message("there is no unit named {name}", name=name), name, [unit for _, unit in everyone]))
