"""Changing the sides, their units, and what they have in a hex."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from etatmajor.core import Message, refusal
from etatmajor.supply.advice.what_if import apply
from etatmajor.supply.editing.map import change_map
from etatmajor.supply.position import Extender, Position, RailControl, Side, Unit
from etatmajor.supply.settings import Mobility


def set_unit(position: Position, old_side: str, old_name: str, side: str, unit: Unit) -> Position:
    """It takes the old unit's place, if there is one. A pin is kept for as long as it has a meaning."""
    same = (old_side, old_name) == (side, unit.name)
    if not same and unit.name in position.sides[side].units:
        raise refusal(Message("{side} already has a unit named {name}", side=side, name=unit.name))
    position = position.with_units(side, [replace(unit, hex=position.hex(unit.hex))])
    return apply(position.with_units(old_side, without=[old_name] if old_name and not same else []))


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
        places = {name: at for name, at in position.map.places.items() if name != old_name}
        if place and places.setdefault(place, hex) != hex:
            raise refusal(Message("{name} is already the name of {hex}", name=place, hex=places[place]))
        position = change_map(position, places=places)
    extenders = [each for each in own.extenders if each.hex != hex]
    return position.with_side(
        side,
        sources=tuple(each for each in dict.fromkeys([*own.sources, hex]) if source or each != hex),
        dumps={at: count for at, count in {**own.dumps, hex: tokens}.items() if count is not None},
        extenders=(*extenders, *([] if range is None else [Extender(hex, range, mobility)])),
    )


def set_sides(position: Position, sides: Sequence[tuple[str, Sequence[str]]], rail_control: RailControl) -> Position:
    """The name and the gauges of each side in turn, then of any new ones. With no gauge, a side uses them all."""
    old = iter(position.sides.values())
    named = {name: replace(next(old, Side()), gauges=tuple(gauges) or None) for name, gauges in sides}
    if len(named) < len(sides):
        raise refusal(Message("two sides have the same name"))
    return replace(position, sides=named, rail_control=rail_control)


def next_save(old: Position, new: Position) -> Position:
    """The pieces of a later VASSAL save, with what VASSAL does not know: the painted map, sources and settings."""
    grid, grown = old.map.grid, new.map.grid
    if replace(grown, sheets=grid.sheets) == grid and grown.cells > grid.cells:
        old = change_map(old, grid=grown)
    sides = {name: _carried(old.sides.get(name, Side()), own) for name, own in new.sides.items()}
    return replace(old, sides=sides or old.sides, title=new.title)


def _carried(old: Side, new: Side) -> Side:
    sources = tuple(dict.fromkeys([*old.sources, *new.sources]))
    return replace(
        new, sources=sources, gauges=old.gauges, dumps=new.dumps or old.dumps, extenders=new.extenders or old.extenders
    )
