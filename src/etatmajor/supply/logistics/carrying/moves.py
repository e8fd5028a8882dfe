"""Moves that the player chooses: one transport by road, or some cargo by rail (S19)."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from etatmajor.core import Message, Ruling
from etatmajor.core.numbers import figure
from etatmajor.supply.logistics.carrying.legs import Act, Leg, after_legs
from etatmajor.supply.logistics.carrying.railway import Railway
from etatmajor.supply.logistics.carrying.roads import Roads
from etatmajor.supply.logistics.checks import Checks
from etatmajor.supply.logistics.transport import capacity, check_transports, handling, unloading_hexes
from etatmajor.supply.position import Position, Transport, Unit
from etatmajor.supply.search.suppliers import Survey
from etatmajor.supply.settings import Settings


def drive(position: Position, side: str, transport: str, to: str | None = None, *, load: int = 0) -> Act:
    """Move a transport by the cheapest way, then load these tokens where it ends. A negative `load` is unloaded."""
    side = position.side_name(side)
    checks = Checks(position, side)
    pieces = checks.transports([transport])
    start = checks.free_hex(pieces[0].hex) if pieces else ""
    end = start if to is None else checks.free_hex(to)
    if pieces and load:
        _check_load(checks, pieces[0], end, load)
    if start and start == end and not load:
        checks.fail(Message("give another hex to go to, or some tokens to load or unload"), rule="")
    leg = _leg(checks, pieces[0], end, load) if start and end else None
    checks.finish()
    assert leg
    return Act(side, (), (leg,), after_legs(position, side, [leg]))


def _check_load(checks: Checks, piece: Transport, hex: str, load: int) -> None:
    if piece.load + load > (most := capacity(piece, checks.position.settings)):
        cause = Message("it can carry {most} tokens at most, not {load}", most=most, load=piece.load + load)
        checks.fail(cause, piece.name)
    if piece.load < -load:
        checks.fail(Message("it has too few tokens: {held} of {wanted}", held=piece.load, wanted=-load), piece.name)
    if load < 0 and piece.formation:
        checks.fail(Message("an organic truck never unloads"), piece.name)
    elif load < 0 and hex and hex not in unloading_hexes(checks.position.sides[checks.side]):
        checks.fail(Message("unloading needs a friendly unit, a port, an air base or a dump, and there is none"), hex)
    elif load > 0 and hex:
        checks.in_dump(hex, load)


def _leg(checks: Checks, piece: Transport, hex: str, load: int) -> Leg | None:
    survey = Survey(checks.position, checks.side)
    roads, start, end = Roads(survey.field, piece.mobility), survey.grid.cell[piece.hex], survey.grid.cell[hex]
    tree = roads.outward({start: 0}, survey.ground.ticks(3 * piece.allowance), [end])
    path, cost = tree.path(end)[::-1], survey.ground.points[tree.cost[end]] if end in tree.cost else None
    if roads.takes_whole_move(start, end) and (cost is None or cost > piece.allowance):
        path, cost = [start, end], piece.allowance
    work, left = handling(piece, checks.position.settings) if load else 0, piece.allowance - piece.spent
    if cost is None:
        checks.fail(Message("no way to {hex} is short enough and clear of the enemy and of zones", hex=hex), piece.name)
    elif cost + work > left or not left:
        cause = Message(
            "this takes {cost} movement points, and it has {left} left", cost=figure(cost + work), left=figure(left)
        )
        checks.fail(cause, piece.name)
    else:
        hexes = tuple(survey.grid.label[cell] for cell in path)
        return Leg(piece.name, hexes, cost, piece.load, load, work, start != end and end in roads.stops)
    return None


def send_by_rail(
    position: Position,
    side: str,
    to: str,
    *,
    units: Iterable[str] = (),
    transports: Iterable[str] = (),
    tokens: int = 0,
    start: str | None = None,
) -> Act:
    """Send units, transports and the tokens of a dump from one hex to another. Tokens alone need their `start`."""
    side = position.side_name(side)
    checks, settings = Checks(position, side), position.settings
    end, riders, pieces = checks.hex(to), checks.units(units), checks.transports(transports)
    hex = _check_cargo(checks, riders, pieces, tokens, start)
    weight = sum((_weight(unit, settings) for unit in riders), Fraction()) + sum(each.points for each in pieces)
    weight += Fraction(tokens + sum(each.load for each in pieces), settings.tokens_per_point)
    railway, cell = Railway(Survey(position, side), side), position.map.grid.cell
    factor = _check_route(checks, railway, hex, end)
    if factor and weight * factor > railway.left:
        cost, left = figure(weight * factor), figure(railway.left)
        checks.fail(Message("this takes {cost} points of rail capacity, and {left} are left", cost=cost, left=left))
    checks.finish()
    assert factor
    route = tuple(position.map.grid.label[each] for each in railway.route(cell[hex], cell[end]))
    leg = Leg(None, route, weight * factor, tokens)
    after = after_legs(position, side, [leg]).with_units(side, [replace(unit, hex=end) for unit in riders])
    after = after.with_transports(side, [replace(each, hex=end, spent=each.allowance) for each in pieces])
    check_transports(after)
    facts = {
        "riders": [*(unit.name for unit in riders), *(each.name for each in pieces)],
        "weight": str(weight),
        "factor": str(factor),
    }
    multi_track, busted = railway.grade(cell[hex], cell[end]) or (False, False)
    rulings = [Ruling("S19", "rail", facts={**facts, "multi_track": multi_track, "busted": busted})]
    if unknown := [unit.name for unit in riders if unit.mobility == "leg" and unit.allowance is None]:
        rulings.append(Ruling("S19", "no allowance", facts={"units": unknown}))
    return Act(side, tuple(rulings), (leg,), after.entered(side, route if riders else ()))


def _weight(unit: Unit, settings: Settings) -> Fraction:
    slow = unit.mobility == "leg" and unit.allowance is not None and 1 <= unit.allowance <= settings.slow_allowance
    return unit.re * (settings.slow_rail_factor if slow else 1)


def _check_cargo(checks: Checks, riders: list[Unit], pieces: list[Transport], tokens: int, start: str | None) -> str:
    """Gives the hex where it starts."""
    places = {each.name: each.hex for each in riders} | {each.name: each.hex for each in pieces}
    if tokens < 0 or not (places or tokens or checks.problems):
        checks.fail(Message("name the units, the transports or the tokens to send"), rule="")
    elif start is None and not places and tokens:
        checks.fail(Message("give the hex from which the tokens are sent"), rule="")
    hex = next(iter(places.values()), "") if start is None else checks.hex(start)
    for name, at in places.items():
        if hex and at != hex:
            checks.fail(Message("it is at {at}, and the train leaves from {hex}", at=at, hex=hex), name)
    for unit in (unit for unit in riders if unit.mode != "move"):
        checks.fail(Message("a unit rides a train only in move mode"), unit.name)
    for piece in (piece for piece in pieces if piece.spent):
        checks.fail(Message("a ride takes a transport’s whole move, and it has already moved"), piece.name)
    if hex and tokens > 0:
        checks.in_dump(hex, tokens)
    return hex


def _check_route(checks: Checks, railway: Railway, start: str, end: str) -> Fraction | None:
    """Gives the cost of a point of cargo."""
    cell = checks.position.map.grid.cell
    faults = [fault for hex in dict.fromkeys((start, end)) if hex and (fault := railway.fault(cell[hex]))]
    factor = railway.factor(cell[start], cell[end]) if start and end else None
    if start and start == end:
        faults.append(Message("the train would start and end at {hex}", hex=start))
    elif start and end and not faults and not factor:
        faults.append(Message("no controlled railway clear of zones joins {start} to {end}", start=start, end=end))
    for fault in faults:
        checks.fail(fault)
    return factor
