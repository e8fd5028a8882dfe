"""The checks of units and pins that a file and a what-if both make."""

from collections.abc import Iterable

from etatmajor.core import InputError, Message, Problem
from etatmajor.supply.position import Pin, Position, Unit, spelled


def clashes(position: Position) -> Iterable[tuple[str, Unit, Message]]:
    """Each unit that shares its hex with an enemy, with its side."""
    holders: dict[str, tuple[str, Unit]] = {}
    for side, pieces in position.sides.items():
        for unit in pieces.units.values():
            holder, other = holders.setdefault(unit.hex, (side, unit))
            if holder != side:
                yield side, unit, Message("it shares {hex} with an enemy, {enemy}", hex=unit.hex, enemy=other.name)


def checked_pin(position: Position, side: str, name: str, pin: Pin, label: Message | str = "") -> tuple[str, Pin]:
    """A pin and its party as the position spells them. An error calls the side by `label`, if given."""
    pieces, label = position.sides[side], label or side
    parties = dict.fromkeys(unit.formation or unit.name for unit in pieces.units.values())
    if name not in parties and name in pieces.units:
        cause = Message("{name} traces with {formation}: pin that", name=name, formation=pieces.units[name].formation)
        raise InputError(Problem(cause, rule="S9"))
    name = spelled(name, parties, Message("{side} has no formation or unit named {name}", side=label, name=name))
    if pin.railhead and pin.hq:
        raise InputError(Problem(Message("pin a railhead or an HQ, not both"), rule="S9"))
    hqs = [unit.name for unit in pieces.units.values() if unit.hq]
    hq = pin.hq and spelled(pin.hq, hqs, Message("{side} has no HQ named {name}", side=label, name=pin.hq))
    dump = pin.dump and position.hex(pin.dump)
    if dump and dump not in pieces.dumps:
        raise InputError(Problem(Message("{side} has no dump at {hex}", side=label, hex=dump)))
    return name, Pin(pin.railhead and position.hex(pin.railhead), hq, dump)
