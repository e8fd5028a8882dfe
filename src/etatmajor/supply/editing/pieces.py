"""Changing the sides, their units, and what they have in a hex."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from etatmajor.core import Message, fold, refusal
from etatmajor.supply.advice.what_if import apply
from etatmajor.supply.editing.map import change_map
from etatmajor.supply.grid import LABEL
from etatmajor.supply.position import Extender, Pin, Port, Position, RailControl, Side, Unit
from etatmajor.supply.settings import Mobility
from etatmajor.supply.stations import nearest_sides, stations_of, without_lost_stations


def set_unit(position: Position, old_side: str, old_name: str, side: str, unit: Unit) -> Position:
    """It takes the old unit's place, if there is one. Pins follow a new name, for as long as they have a meaning."""
    same = (old_side, old_name) == (side, unit.name)
    if not same and unit.name in position.sides[side].units:
        cause = Message("{side} already has a unit named {name}", side=position.side_label(side), name=unit.name)
        raise refusal(cause)
    if old_name and side == old_side:
        own = position.sides[side]
        fueled = {unit.name if name == old_name else name: marker for name, marker in own.fueled.items()}
        position = position.with_side(side, pins=_pins_renamed(own, old_name, unit), fueled=fueled)
    unit, gone = replace(unit, hex=position.hex(unit.hex)), [old_name] if old_name and not same else []
    if side == old_side:
        return apply(position.with_units(side, [unit], gone)).entered(side, [unit.hex])
    return apply(position.with_units(side, [unit]).with_units(old_side, without=gone)).entered(side, [unit.hex])


def _pins_renamed(side: Side, old_name: str, unit: Unit) -> dict[str, Pin]:
    pins = {party: replace(pin, hq=unit.name) if pin.hq == old_name else pin for party, pin in side.pins.items()}
    was, now = side.units[old_name].formation or old_name, unit.formation or unit.name
    others = {each.formation or each.name for each in side.units.values() if each.name != old_name}
    return pins | {now: pins[was]} if was in pins and others.isdisjoint((was, now)) else pins


def pinned_to(side: Side, *, hq: str = "", dump: str = "") -> tuple[str, ...]:
    """The formations and units whose pin would go with that HQ or dump."""
    return tuple(party for party, pin in side.pins.items() if pin.hq == hq or pin.dump == dump)


def set_hex(
    position: Position,
    side: str,
    hex: str,
    *,
    place: str,
    source: bool,
    tokens: int | None,
    range: Fraction | None,
    mobility: Mobility,
) -> Position:
    """Its name, and that side's source, dump and extender there. With no `range` there is no extender."""
    own, old_name = position.sides[side], position.map.place_at.get(hex, "")
    if place != old_name:
        if LABEL.fullmatch(place):
            raise refusal(Message("{name} would be taken for the number of a hex; choose another name", name=place))
        places = {name: at for name, at in position.map.places.items() if name != old_name}
        if place and places.setdefault(place, hex) != hex:
            raise refusal(Message("{name} is already the name of {hex}", name=place, hex=places[place]))
        position = change_map(position, places=places)
    extenders = [each for each in own.extenders if each.hex != hex]
    allowance = next((each.allowance for each in own.extenders if (each.hex, each.mobility) == (hex, mobility)), None)
    return position.with_side(
        side,
        sources=tuple(each for each in dict.fromkeys([*own.sources, hex]) if source or each != hex),
        dumps={at: count for at, count in {**own.dumps, hex: tokens}.items() if count is not None},
        extenders=(*extenders, *([] if range is None else [Extender(hex, range, mobility, allowance)])),
    ).with_units(side)


def set_port(position: Position, side: str, hex: str, capacity: int | None, hits: int | None) -> Position:
    """With no `capacity` there is no port."""
    ports = dict(position.sides[side].ports)
    if capacity is not None:
        ports[hex] = Port(capacity, hits or 0)
    elif ports.pop(hex, None) is None and hits:
        raise refusal(Message("a port with hits needs a capacity"), rule="S16")
    return without_lost_stations(position.with_side(side, ports=ports))


def set_station(position: Position, hex: str, side: str | None) -> Position:
    """With no `side`, it is open to all."""
    if hex not in stations_of(position):
        raise refusal(Message("there is no station at {hex}: it needs a railway and a name", hex=hex), rule="S16")
    return position.with_stations(side and position.side_name(side), [hex])


def share_stations(position: Position, every: bool) -> Position:
    """Give the stations that nobody owns, or `every` one, to the side that is nearest to each."""
    owned = () if every else {hex for side in position.sides.values() for hex in side.stations}
    cells = map(position.map.grid.cell.__getitem__, stations_of(position).difference(owned))
    nearest = nearest_sides(position, position.map.grid.labels(cells))
    for name in position.sides:
        position = position.with_stations(name, [hex for hex, side in nearest.items() if side == name])
    return position


def set_sides(position: Position, sides: Sequence[tuple[str, Sequence[str]]], rail_control: RailControl) -> Position:
    """The name and the gauges of each side in turn, then of any new ones. With no gauge, a side uses them all."""
    old = iter(position.sides.values())
    named = {name: replace(next(old, Side()), gauges=tuple(gauges) or None) for name, gauges in sides}
    renamed = list(named) != list(position.sides)
    if len(named) < len(sides) or (renamed and len(set(map(fold, named))) < len(named)):
        raise refusal(Message("two sides have the same name"))
    return replace(position, sides=named, rail_control=rail_control)


def lost_pins(before: Position, after: Position) -> list[Message]:
    """One sentence, if some formations or units that are still there have lost a pinned choice."""
    lost = []
    for name, side in after.sides.items():
        parties = {unit.formation or unit.name for unit in side.units.values()}
        pins = before.sides.get(name, side).pins
        lost += [party for party, pin in pins.items() if party in parties and side.pins.get(party) != pin]
    cause = Message("These lose a pinned choice, as its HQ or dump is gone: {names}", names=tuple(lost))
    return [cause] if lost else []
