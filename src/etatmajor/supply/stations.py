"""Stations (S16): the places on a railway, and who owns each."""

from collections.abc import Iterable, Iterator
from itertools import chain

from etatmajor.core import Message
from etatmajor.supply.position import Position


def stations_of(position: Position) -> set[str]:
    """Every hex that a side could own: a place or a port, on a railway."""
    ports = (hex for side in position.sides.values() for hex in side.ports)
    return {*position.map.places.values(), *ports} & position.map.rail_hexes


def owner_of(position: Position, hex: str) -> str | None:
    return next((name for name, side in position.sides.items() if hex in side.stations), None)


def station_faults(position: Position) -> Iterator[tuple[str, Message]]:
    """What is wrong with each side's list of stations."""
    if not any(side.stations for side in position.sides.values()):
        return
    possible, owners = stations_of(position), dict[str, str]()
    for name, side in position.sides.items():
        for hex in side.stations:
            if hex not in position.map.rail_hexes:
                yield name, Message("the station at {hex} is not on a railway", hex=hex)
            elif hex not in possible:
                yield name, Message("the station at {hex} is in no place; give that hex a name", hex=hex)
            if (owner := owners.setdefault(hex, name)) != name:
                label = position.side_label(owner)
                yield name, Message("the station at {hex} already belongs to {side}", hex=hex, side=label)


def without_lost_stations(position: Position) -> Position:
    """After an edit that may have removed a railway, a place or a port."""
    for name, side in position.sides.items():
        if side.stations and not (possible := stations_of(position)).issuperset(side.stations):
            position = position.with_side(name, stations=tuple(filter(possible.__contains__, side.stations)))
    return position


def lost_stations(before: Position, after: Position) -> dict[str, str]:
    """By hex, the owner of each station that an edit has left without its railway, or its place or port."""
    owned = {hex: name for name, side in before.sides.items() for hex in side.stations}
    gone = owned.keys() - {hex for side in after.sides.values() for hex in side.stations}
    return {hex: owned[hex] for hex in sorted(gone - stations_of(after))} if gone else {}


def settle_stations(position: Position) -> Position:
    """Each side takes the other sides' stations that its units stand in."""
    for name, side in position.sides.items():
        position = position.entered(name, (unit.hex for unit in side.units.values()))
    return position


def nearest_sides(position: Position, hexes: Iterable[str]) -> dict[str, str]:
    """For each of these hexes, the side with the nearest unit or source. A hex is left out if two are as near."""
    grid, found = position.map.grid, {}
    owners: dict[int, set[str]] = {}
    for name, side in position.sides.items():
        for hex in [*side.sources, *(unit.hex for unit in side.units.values())]:
            owners.setdefault(grid.cell[hex], set()).add(name)
    for hex in hexes if owners else ():
        here = grid.cell[hex]
        rings = chain([[here]], grid.rings(here))
        nearest = next(filter(None, (owners.keys() & ring for ring in rings)), ())
        sides = {name for cell in nearest for name in owners[cell]}
        if len(sides) == 1:
            found[hex] = sides.pop()
    return found
