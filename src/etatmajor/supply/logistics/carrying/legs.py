"""One stage of a journey by road or rail, and what it does to the position."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction

from etatmajor.core import Ruling
from etatmajor.supply.logistics.ledger import Store, post
from etatmajor.supply.position import Entry, Position


@dataclass(frozen=True)
class Leg:
    """A transport drives to a hex and may load or unload there; or a train runs (S19)."""

    transport: str | None  # None for a train
    hexes: tuple[str, ...]  # only one if it does not move
    cost: Fraction  # movement points, or rail capacity
    carried: int  # tokens, on the way
    loaded: int = 0  # at the end; negative if they are unloaded
    handling: int = 0  # the movement points that this costs
    stopped: bool = False  # by a zone, which ends its move


@dataclass(frozen=True)
class Act:
    """Something that a side does with its supply or its transport, and the position that it leads to."""

    side: str
    rulings: tuple[Ruling, ...]
    legs: tuple[Leg, ...]
    position: Position = field(repr=False)


def entries_of(legs: Iterable[Leg], turn: int) -> list[Entry]:
    entries = []
    for leg in legs:
        start, end, aboard = Store(leg.hexes[0]), Store(leg.hexes[-1]), Store(transport=leg.transport)
        if leg.transport is None:
            entries += [start.entry(turn, "S19", "rail", -leg.carried), end.entry(turn, "S19", "rail", leg.carried)]
        elif leg.loaded > 0:
            entries += [end.entry(turn, "S19", "load", -leg.loaded), aboard.entry(turn, "S19", "load", leg.loaded)]
        else:
            entries += [aboard.entry(turn, "S19", "unload", leg.loaded), end.entry(turn, "S19", "unload", -leg.loaded)]
    return [entry for entry in entries if entry.tokens]


def after_legs(position: Position, side: str, legs: Iterable[Leg]) -> Position:
    own, legs = position.sides[side], list(legs)
    transports, used = dict(own.transports), own.rail_used
    for leg in legs:
        if leg.transport is None:
            used += leg.cost
        else:
            piece = transports[leg.transport]
            spent = piece.allowance if leg.stopped else piece.spent + leg.cost + leg.handling
            transports[piece.name] = replace(piece, hex=leg.hexes[-1], spent=min(spent, piece.allowance))
    return post(position.with_side(side, transports=transports, rail_used=used), side, entries_of(legs, position.turn))
