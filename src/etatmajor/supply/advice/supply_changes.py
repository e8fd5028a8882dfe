"""What-if changes that add or move a dump, a transport or an extender. No rule of movement limits them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from etatmajor.core import Message, Problem, refusal, refuse
from etatmajor.supply.logistics.carrying.extenders import check_no_extender, extender_at
from etatmajor.supply.logistics.checks import Checks
from etatmajor.supply.logistics.ledger import Store, post
from etatmajor.supply.logistics.transport import transport_faults
from etatmajor.supply.position import Extender, Pin, Position, Transport


@dataclass(frozen=True)
class AddDump:
    """Put tokens in a hex, on top of any that are there."""

    side: str
    hex: str  # or the name of a place, as in each of these changes
    tokens: int


@dataclass(frozen=True)
class MoveDump:
    """Put all the tokens of a dump in another hex."""

    side: str
    hex: str
    to: str


@dataclass(frozen=True)
class AddTransport:
    """Bring trucks or wagons on to the map."""

    side: str
    transport: Transport


@dataclass(frozen=True)
class MoveTransport:
    """Put a transport in another hex, with its load."""

    side: str
    transport: str
    to: str


@dataclass(frozen=True)
class AddExtender:
    """Bring an extender on to the map."""

    side: str
    extender: Extender


@dataclass(frozen=True)
class MoveExtender:
    """Put an extender in another hex."""

    side: str
    hex: str
    to: str


SupplyChange = AddDump | MoveDump | AddTransport | MoveTransport | AddExtender | MoveExtender


def with_supply_change(position: Position, side: str, change: SupplyChange) -> Position:
    own, turn = position.sides[side], position.turn
    match change:
        case AddDump(_, hex, tokens):
            if tokens < 1:
                raise refusal(Message("add at least one token"))
            return post(position, side, [Store(position.hex(hex)).entry(turn, "", "edit", tokens)])
        case MoveDump(_, hex, to):
            return _dump_moved(position, side, *_hexes(position, side, hex, to))
        case AddTransport(_, piece):
            if piece.name in own.transports:
                label = position.side_label(side)
                raise refusal(Message("{side} already has a transport named {name}", side=label, name=piece.name))
            position = position.with_transports(side, [replace(piece, hex=position.hex(piece.hex), load=0)])
            return post(position, side, [Store(transport=piece.name).entry(turn, "", "edit", piece.load)])
        case MoveTransport(_, name, to):
            return position.with_transports(side, [replace(position.transport(side, name), hex=position.hex(to))])
        case AddExtender(_, extender):
            check_no_extender(position, side, hex := position.hex(extender.hex))
            return position.with_side(side, extenders=(*own.extenders, replace(extender, hex=hex)))
        case MoveExtender(_, hex, to):
            hex, to = _hexes(position, side, hex, to)
            moved = extender_at(position, side, hex)
            others = position.with_side(side, extenders=tuple(each for each in own.extenders if each is not moved))
            return with_supply_change(others, side, AddExtender(side, replace(moved, hex=to)))


def supply_faults(position: Position, changes: Iterable[SupplyChange]) -> list[Problem]:
    """Of the position that these changes have led to: nothing is put under an enemy, or loaded above its capacity."""
    problems = []
    for change in changes:
        checks = Checks(position, side := position.side_name(change.side))
        checks.free_hex(_destination(change))
        if isinstance(change, AddTransport):
            for owner, name, cause, rule in transport_faults(position):
                if (owner, name) == (side, change.transport.name) and rule != "S20":  # the hex has been judged
                    checks.fail(cause, name, rule)
        problems += checks.problems
    return problems


def _destination(change: SupplyChange) -> str:
    match change:
        case AddDump(_, hex, _) | AddTransport(_, Transport(hex=hex)) | AddExtender(_, Extender(hex=hex)):
            return hex
        case _:
            return change.to


def _hexes(position: Position, side: str, *names: str) -> list[str]:
    checks = Checks(position, side)
    hexes = list(map(checks.hex, names))
    refuse(checks.problems)
    return hexes


def _dump_moved(position: Position, side: str, hex: str, to: str) -> Position:
    """The pins on it follow it."""
    checks, own = Checks(position, side), position.sides[side]
    checks.in_dump(hex, 0)
    checks.finish()
    if hex == to:
        return position
    changes = ((hex, -own.dumps[hex]), (to, own.dumps[hex]))
    position = post(position, side, [Store(at).entry(position.turn, "", "edit", tokens) for at, tokens in changes])
    dumps = {at: tokens for at, tokens in {to: 0, **position.sides[side].dumps}.items() if at != hex}
    pins: dict[str, Pin] = {name: replace(pin, dump=to) if pin.dump == hex else pin for name, pin in own.pins.items()}
    return position.with_side(side, dumps=dumps, pins=pins)
