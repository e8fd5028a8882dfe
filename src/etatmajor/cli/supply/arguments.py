"""Changes and pins as they are typed on a command line."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

from etatmajor.core import InputError, Message, Problem, fold, refuse, with_hint
from etatmajor.formats.supply.sides import mode as mode_named
from etatmajor.formats.supply.sides import read_unit
from etatmajor.formats.supply.values import hex_text
from etatmajor.formats.validation import Source
from etatmajor.formats.values import BadValue
from etatmajor.supply import Add, Change, Move, Pin, Position, Remove, SetMode, SetPin
from etatmajor.supply.advice.what_if import checked_pin
from etatmajor.supply.position import Mode

Pairs = Sequence[tuple[str, str]]

_KEY = re.compile(r"[\s,;]+([\w.]+)\s*=\s*")


def read_changes(
    position: Position,
    move: Pairs = (),
    mode: Pairs = (),
    add: Sequence[tuple[str, str, str]] = (),
    remove: Sequence[str] = (),
) -> list[Change]:
    """A unit is looked for on every side. Where two sides share a name, it is written "axis:NAME"."""
    readers: list[tuple[str, Callable[[], Change]]] = [
        *(("--move", partial(_move, position, *words)) for words in move),
        *(("--mode", partial(_mode, position, *words)) for words in mode),
        *(("--remove", partial(_remove, position, name)) for name in remove),
        *(("--add", partial(_add, position, *words)) for words in add),
    ]
    if not readers:
        raise InputError(Problem(Message("give a change to try: --move, --mode, --add or --remove")))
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
    return SetMode(*_find(position, name), cast(Mode, mode_named(mode)))


def _remove(position: Position, name: str) -> Change:
    return Remove(*_find(position, name))


def _add(position: Position, side: str, name: str, where: str) -> Change:
    """`where` is a hex, then any keys of a unit. Quotes are hard to type in a shell, so values need none."""
    hex, *parts = _KEY.split(where)
    keys: dict[str, Any] = {}
    for key, typed in zip(parts[::2], parts[1::2], strict=True):
        value = typed.strip(" ,;\"'")
        table = keys.setdefault("hq", {}) if key.startswith("hq.") else keys
        if not isinstance(table, dict) or (key := key.removeprefix("hq.")) in table:
            raise InputError(Problem(Message("this name is given twice"), key))
        table[key] = {"true": True, "false": False}.get(value.lower(), value)
    source = Source(keys | {"hex": position.hex(hex)})
    unit = read_unit(source.root.name(name), source.root, hex_text)
    source.check()
    return Add(position.side_name(side), unit)


def _pin(position: Position, side: str, name: str, choice: str) -> Change:
    hqs = [unit.name for unit in position.sides[side].units.values() if unit.hq]
    if fold(choice) in map(fold, hqs):
        name, pin = checked_pin(position, side, name, Pin(hq=choice))
    else:
        try:
            railhead = position.hex(choice)
        except InputError:
            cause = Message("{choice} is no HQ of this side, and no hex or place of the map", choice=choice)
            raise BadValue(with_hint(cause, choice, [*hqs, *position.map.places])) from None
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
