"""Making an extender of transport points, and turning it back into them (S19)."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from etatmajor.core import Message, Ruling, refusal
from etatmajor.supply.logistics.carrying.legs import Act
from etatmajor.supply.logistics.checks import Checks
from etatmajor.supply.logistics.transport import is_wagon, part_name
from etatmajor.supply.position import Extender, Position, Transport
from etatmajor.supply.search.suppliers import Survey


def make_extender(position: Position, side: str, transports: Iterable[str], *, range: Fraction | None = None) -> Act:
    """From the first five empty points of these pieces, which stand in one hex. Its range has a default."""
    side = position.side_name(side)
    checks, settings = Checks(position, side), position.settings
    pieces = checks.transports(transports)
    empty = {each.name: empty_points(each, position) for each in pieces}
    for piece in (piece for piece in pieces if piece.formation):
        checks.fail(Message("an organic truck cannot be part of an extender"), piece.name)
    if len({each.hex for each in pieces}) > 1:
        checks.fail(Message("these stand in different hexes: {names}", names=tuple(empty)))
    if len({(each.allowance, each.mobility) for each in pieces}) > 1:
        checks.fail(Message("these are not all of one kind: {names}", names=tuple(empty)))
    if (pieces or not checks.problems) and (count := sum(empty.values())) < settings.extender_points:
        checks.fail(
            Message(
                "an extender takes {needed} empty points, not {count}", needed=settings.extender_points, count=count
            )
        )
    if pieces and checks.free_hex(pieces[0].hex):
        checks.run(check_no_extender, position, side, pieces[0].hex)
    checks.finish()

    needed, first = settings.extender_points, pieces[0]
    for piece in pieces:
        taken = min(needed, empty[piece.name])
        needed, rest = needed - taken, replace(piece, points=piece.points - taken)
        position = position.with_transports(side, [rest], [] if rest.points else [rest.name])
    usual = settings.wagon_extender_range if is_wagon(first, settings) else settings.truck_extender_range
    made = Extender(first.hex, usual if range is None else range, first.mobility, first.allowance)
    position = position.with_side(side, extenders=(*position.sides[side].extenders, made))
    survey = Survey(position, side)
    works = survey.grid.cell[made.hex] in survey.network.working
    facts = {"hex": made.hex, "range": str(made.range), "mobility": made.mobility, "works": works}
    return Act(side, (Ruling("S19", "extender made", facts=facts),), (), position)


def collapse_extender(position: Position, side: str, hex: str, *, name: str | None = None) -> Act:
    """It becomes five empty points in its hex: one piece, which is given this name."""
    side = position.side_name(side)
    checks = Checks(position, side)
    hex = checks.free_hex(hex)
    checks.finish()
    position, piece = collapsed(position, side, extender_at(position, side, hex), name)
    facts = {"hex": hex, "points": piece.points}
    return Act(side, (Ruling("S19", "extender collapsed", piece.name, facts),), (), position)


def collapsed(position: Position, side: str, extender: Extender, name: str | None = None) -> tuple[Position, Transport]:
    settings, own = position.settings, position.sides[side]
    usual = settings.wagon_allowance if extender.mobility == "leg" else settings.truck_allowance
    allowance = usual if extender.allowance is None else extender.allowance
    piece = Transport("", extender.hex, settings.extender_points, allowance, extender.mobility)
    piece = replace(
        piece, name=part_name(name or ("Wagons" if is_wagon(piece, settings) else "Trucks"), own.transports)
    )
    others = list(own.extenders)
    others.remove(extender)
    return position.with_side(side, extenders=tuple(others)).with_transports(side, [piece]), piece


def empty_points(piece: Transport, position: Position) -> int:
    return piece.points + piece.load // -position.settings.tokens_per_point


def extender_at(position: Position, side: str, hex: str) -> Extender:
    if found := next((each for each in position.sides[side].extenders if each.hex == hex), None):
        return found
    raise refusal(Message("{side} has no extender at {hex}", side=position.side_label(side), hex=hex))


def check_no_extender(position: Position, side: str, hex: str) -> None:
    if any(each.hex == hex for each in position.sides[side].extenders):
        raise refusal(Message("{side} already has an extender at {hex}", side=position.side_label(side), hex=hex))
