"""Changing a side's transports and rail capacity by hand."""

from fractions import Fraction

from etatmajor.core import Message, refusal
from etatmajor.supply.logistics.checks import Checks
from etatmajor.supply.logistics.transport import transport_faults
from etatmajor.supply.position import Position, Transport


def set_transport(position: Position, side: str, old_name: str, piece: Transport) -> Position:
    """It takes the place of the old one, if there is one."""
    if piece.name != old_name and piece.name in position.sides[side].transports:
        label = position.side_label(side)
        raise refusal(Message("{side} already has a transport named {name}", side=label, name=piece.name))
    position = position.with_transports(side, [piece], [old_name] if old_name not in ("", piece.name) else [])
    checks = Checks(position, side)
    for owner, name, cause, rule in transport_faults(position):
        if (owner, name) == (side, piece.name):
            checks.fail(cause, name, rule)
    checks.finish()
    return position


def set_rail(
    position: Position, side: str, capacity: Fraction, used: Fraction, hex: str, air_base: bool, trainbusting: bool
) -> Position:
    """Its rail capacity and, unless `hex` is blank, its markers there."""

    def listed(hexes: tuple[str, ...], wanted: bool) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*hexes, hex])) if wanted and hex else tuple(at for at in hexes if at != hex)

    own = position.sides[side]
    markers = {"air_bases": listed(own.air_bases, air_base), "trainbusting": listed(own.trainbusting, trainbusting)}
    return position.with_side(side, rail_capacity=capacity, rail_used=used, **markers)
