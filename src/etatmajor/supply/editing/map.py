"""Painting a map, and changing its grid or its costs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from etatmajor.core import InputError, Message, Problem, refusal, refuse
from etatmajor.supply.grid import Grid
from etatmajor.supply.map import RAIL, Costs, Line, Map, split_terrain
from etatmajor.supply.position import Position
from etatmajor.supply.stations import without_lost_stations

Pair = tuple[str, str]
GAUGES = ("standard", "narrow")
MULTI_TRACK = " MULTI"  # in capitals, which no gauge has


def change_map(position: Position, /, **values: Any) -> Position:
    return without_lost_stations(replace(position, map=replace(position.map, **values)))


def change_grid(position: Position, grid: Grid, crop: bool) -> Position:
    """What is painted off the new grid, or between hexes that no longer touch, is removed if `crop` allows it."""
    map = position.map

    def fits(*hexes: str) -> bool:
        try:
            cells = [grid.cell[hex] for hex in hexes]
        except InputError:
            return False
        return all(grid.distance(*pair) == 1 for pair in pairwise(cells))

    hexes = {hex: kind for hex, kind in map.hexes.items() if fits(hex)}
    places = {name: hex for name, hex in map.places.items() if fits(hex)}
    hexsides = {kind: tuple(pair for pair in pairs if fits(*pair)) for kind, pairs in map.hexsides.items()}
    gone = {frozenset(pair) for line in map.lines for pair in pairwise(line.hexes) if not fits(*pair)}
    lost = {
        "hexes": len(map.hexes) - len(hexes),
        "hexsides": sum(len(pairs) - len(hexsides[kind]) for kind, pairs in map.hexsides.items()),
        "lines": len(gone),
        "places": len(map.places) - len(places),
    }
    if any(lost.values()) and not crop:
        cause = Message(
            "some of the map does not fit this grid (painted hexes: {hexes}; hexsides: {hexsides}; stretches of road "
            "or rail: {lines}; place names: {places}); to go on, tick “Remove what does not fit”",
            **lost,
        )
        raise refusal(cause)
    lines = tuple(part for line in map.lines for part in _cut(line, gone) if fits(*part.hexes))
    hexsides = {kind: pairs for kind, pairs in hexsides.items() if pairs}
    more = {hex: kinds for hex, kinds in map.more_terrain.items() if hex in hexes}
    return change_map(
        position, grid=grid, hexes=hexes, more_terrain=more, places=places, hexsides=hexsides, lines=lines
    )


def set_costs(position: Position, costs: Mapping[str, Costs]) -> Position:
    map = position.map
    used = {map.terrain, *map.hexes.values(), *map.hexsides, *(line.kind for line in map.lines)}
    used.update(*map.more_terrain.values())
    bridged = map.bridged and {kind: lower for kind, lower in map.bridged.items() if kind in costs}
    used.update((bridged or {}).values())
    cause = Message("the map uses this, so it needs its costs")
    refuse([Problem(cause, kind) for kind in map.costs if kind in used and kind not in costs])
    return change_map(position, costs=costs, bridged=bridged)


def set_bridged(position: Position, bridged: Mapping[str, str | None]) -> Position:
    """What these kinds of hexside cost when they are bridged (S14). None is for one that a bridge does not change."""
    map = position.map
    kinds = {kind: lower for kind, lower in {**(map.bridged or {}), **bridged}.items() if lower and kind in map.costs}
    return position if not bridged or kinds == map.bridged else change_map(position, bridged=kinds)


def gauges_of(map: Map) -> list[str]:
    return list(dict.fromkeys([*GAUGES, *(line.gauge for line in map.lines)]))


def paint_terrain(position: Position, terrain: Mapping[str, str]) -> Position:
    """A hex painted with the default terrain is listed too: it is a sample for the suggestions."""
    map = position.map
    painted = {_hex(map, hex): _kind(map, kind) for hex, kind in terrain.items()}
    more = {hex: kinds for hex, kinds in map.more_terrain.items() if hex not in painted}
    return change_map(position, hexes={**map.hexes, **painted}, more_terrain=more)


def set_terrains(position: Position, hex: str, kinds: Sequence[str]) -> Position:
    """Give one hex several terrains, of which a path pays the dearest (S15)."""
    map = position.map
    if set(kinds) == set(map.terrains(hex)):
        return position
    first, more = split_terrain([(_kind(map, kind), [hex]) for kind in kinds or [map.terrain]], map.costs)
    others = {at: own for at, own in map.more_terrain.items() if at != hex}
    return change_map(position, hexes={**map.hexes, **first}, more_terrain=others | more)


def paint_hexsides(position: Position, kind: str, pairs: Sequence[Pair]) -> Position:
    """With no kind, they are rubbed out."""
    map = position.map
    painted = {frozenset(pair): pair for pair in (_touching(map, *each) for each in pairs)}
    hexsides = {
        own: tuple(pair for pair in listed if frozenset(pair) not in painted or kind not in ("", own))
        for own, listed in map.hexsides.items()
    }
    if kind:
        hexsides[kind] = (*hexsides.get(_kind(map, kind), ()), *painted.values())
    return change_map(position, hexsides={own: listed for own, listed in hexsides.items() if listed})


def paint_line(position: Position, kind: str, gauge: str, hexes: Sequence[str]) -> Position:
    """With no kind, every line is rubbed out along these hexes. A gauge may end in `MULTI_TRACK`."""
    map, multi_track = position.map, kind == RAIL and gauge.endswith(MULTI_TRACK)
    gauge = gauge.removesuffix(MULTI_TRACK)
    pairs = [_touching(map, *pair) for pair in pairwise(hexes)]
    if not pairs:
        raise refusal(Message("drag through at least two hexes"))
    if kind:
        gauge = gauge if kind == RAIL and gauge in gauges_of(map) else GAUGES[0]
        line = Line(_kind(map, kind), (pairs[0][0], *(pair[1] for pair in pairs)), gauge, multi_track)
        return change_map(position, lines=tuple(dict.fromkeys([*map.lines, line])))
    gone = {frozenset(pair) for pair in pairs}
    return change_map(position, lines=tuple(part for line in map.lines for part in _cut(line, gone)))


def _cut(line: Line, gone: set[frozenset[str]]) -> Iterator[Line]:
    runs = [[line.hexes[0]]]
    for one, other in pairwise(line.hexes):
        if frozenset((one, other)) in gone:
            runs.append([])
        runs[-1].append(other)
    return (replace(line, hexes=tuple(run)) for run in runs if len(run) > 1 or len(runs) == 1)


def _hex(map: Map, hex: str) -> str:
    return map.grid.label[map.grid.cell[hex]]


def _kind(map: Map, kind: str) -> str:
    if kind not in map.costs:
        raise refusal(Message("{kind} is not in the cost table", kind=kind))
    return kind


def _touching(map: Map, one: str, other: str) -> Pair:
    if map.grid.distance(map.grid.cell[one], map.grid.cell[other]) != 1:
        raise refusal(Message("hexes {one} and {other} do not touch", one=one, other=other))
    return _hex(map, one), _hex(map, other)
