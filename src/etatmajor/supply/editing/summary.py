"""Naming the difference between two positions, for Undo."""

from dataclasses import replace

from etatmajor.core import Message
from etatmajor.supply.position import Position, Side, Unit


def summary(before: Position, after: Position) -> Message | None:
    """Of a change to anything but the map."""
    if list(before.sides) != list(after.sides) or before.rail_control != after.rail_control:
        return Message("change to the sides")
    if before.settings != after.settings:
        return Message("change to the settings")
    sides = [(old, new) for old, new in zip(before.sides.values(), after.sides.values(), strict=True) if old != new]
    gone = [unit for old, new in sides for unit in _only_in(old, new)]
    come = [unit for old, new in sides for unit in _only_in(new, old)]
    paid = tuple(hex for old, new in sides for hex, count in old.losses.items() if new.losses.get(hex) != count)
    if paid and len(gone) == 1:
        return Message("step lost by {unit}", unit=gone[0].name)
    if gone or come:
        return _of_units(gone, come)
    if paid:
        return Message("cancelling of the loss at {hex}", hex=paid)
    return _of_side(*sides[0]) if sides else None


def _only_in(one: Side, other: Side) -> list[Unit]:
    return [unit for name, unit in one.units.items() if (now := other.units.get(name)) is not unit and now != unit]


def _of_units(gone: list[Unit], come: list[Unit]) -> Message:
    if len(gone) == len(come) == 1 and replace(gone[0], hex=come[0].hex) == come[0] != gone[0]:
        return Message("move of {unit} to {hex}", unit=come[0].name, hex=come[0].hex)
    if len(names := tuple(dict.fromkeys(unit.name for unit in [*gone, *come]))) > 3:
        return Message("change to {count} units", count=len(names))
    if not gone:
        return Message("addition of {units}", units=names)
    return Message("change to {units}", units=names) if come else Message("removal of {units}", units=names)


def _of_side(old: Side, new: Side) -> Message:
    hexes = {*old.sources} ^ {*new.sources} | {hex for hex, _ in old.dumps.items() ^ new.dumps.items()}
    hexes |= {*old.stations} ^ {*new.stations} | {hex for hex, _ in old.ports.items() ^ new.ports.items()}
    if len(hexes) > 3 and old.stations != new.stations:
        return Message("change to the stations")
    if hexes := hexes | {each.hex for each in {*old.extenders} ^ {*new.extenders}}:
        return Message("change to hex {hex}", hex=tuple(sorted(hexes)))
    if pins := sorted({name for name, _ in old.pins.items() ^ new.pins.items()}):
        return Message("change to the pins of {names}", names=tuple(pins))
    return Message("change to the sides")
