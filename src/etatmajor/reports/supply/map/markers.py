"""What stands beside the counters: dumps and transports on the right, and on the left what belongs to the place."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from etatmajor.reports.supply.canvas import Plane
from etatmajor.reports.supply.map.lettering import Box
from etatmajor.reports.supply.map.parts import Part, box, circle, fitted, group, line, shape, text
from etatmajor.reports.supply.map.style import HALO, HIGHLIGHT, RED, STATUS_LOOKS, WHITE, Look
from etatmajor.reports.supply.words import Words
from etatmajor.reports.svg import INK, Point
from etatmajor.supply import Position, Side
from etatmajor.supply.grid import Cell
from etatmajor.supply.logistics.transport import capacity, is_wagon
from etatmajor.supply.position import Transport

_STAR = "M0-7L1.9-2.4L6.7-2.2L3 .9L4.1 5.7L0 3.1L-4.1 5.7L-3 .9L-6.7-2.2L-1.9-2.4Z"
_ANCHOR = "M0-3.5V6M-3-1.5H3M-5.5 2Q-4.5 6 0 6Q4.5 6 5.5 2M0-3.5a1.5 1.5 0 1 0-.01 0"
_ENGINE = "M-6 3V-4.5h4.5V-1H2V-4.5H4.5V-1H6V3Z" + circle(1.7, -3, 4) + circle(1.7, 3, 4)
_PARAPETS = "M-8.5-6.5-6-3.5H6L8.5-6.5M-8.5 6.5-6 3.5H6L8.5 6.5"
_AIRCRAFT = "M0-7.5 1.3-5.5V-3L7.5-1V1H1.2L.8 4.6 3.2 5.6V7H-3.2V5.6L-.8 4.6-1.2 1H-7.5V-1L-1.3-3V-5.5Z"
_DRUM = "M-10-8Q0-13 10-8V8Q0 13-10 8Z"
_PITCH, _TALLEST = 22, 66  # of a column of markers


class Marker(NamedTuple):
    parts: list[Part]
    width: float = 20
    movable: bool = False
    transport: tuple[str, str, str] | None = None  # its side, its name and its hex


class Placed(NamedTuple):
    marker: Marker
    at: Point
    scale: float

    @property
    def box(self) -> Box:
        return *self.at, self.marker.width * self.scale, 21 * self.scale

    @property
    def part(self) -> Part:
        return group(self.at, self.marker.parts, self.scale)


def place_markers(
    plane: Plane,
    words: Words,
    position: Position,
    looks: Mapping[str, Look],
    side: str | None,
    spent: Mapping[str, int],
    chosen: Set[str],
) -> list[Placed]:
    """`spent` and `chosen` are the tokens that `side` will take from each dump, and its transports to highlight."""
    columns: defaultdict[tuple[Cell, bool], list[Marker]] = defaultdict(list)
    for name, own in position.sides.items():
        mine = side in (name, None)
        for hex, meaning, marker in _markers(words, name, own, looks[name], spent if mine else {}):
            for cell in plane.shown([hex]):
                plane.key([group((0, 0), marker.parts, min(1.15, 36 / marker.width))], meaning)
                ring = mine and marker.transport and marker.transport[1] in chosen
                glow = [shape(box(marker.width + 8, 28, corner=7), HIGHLIGHT, INK, 1.2)] if ring else []
                columns[cell, marker.movable].append(marker._replace(parts=glow + marker.parts))
    busy = {plane.grid.cell[unit.hex] for own in position.sides.values() for unit in own.units.values()}
    placed = []
    for (cell, right), markers in columns.items():
        x, y = plane.at(cell)
        crowded = cell in plane.map.ground.places or (cell, not right) in columns
        scale = 1 if cell in busy or not right else 1.25 if len(markers) < 3 else 1
        pitch = min(_PITCH * scale, _TALLEST / len(markers))
        for row, marker in enumerate(markers):
            half = marker.width * scale / 2
            aside = 25 + half if cell in busy else 7 + half if crowded else 0
            at = round(x + (aside if right else -aside)), round(y + pitch * (row - (len(markers) - 1) / 2))
            placed.append(Placed(marker, at, scale))
    return placed


def draw_bridges(plane: Plane, words: Words, position: Position) -> list[Part]:
    """A bridge on each hexside that a unit beside it makes cheaper (S14)."""
    grid, map = plane.grid, plane.map
    units = (unit for side in position.sides.values() for unit in side.units.values())
    bridging = {unit.hex for unit in units if unit.bridges} if map.bridged else set()
    pairs = [pair for kind in map.bridged or () for pair in map.hexsides.get(kind, ()) if not bridging.isdisjoint(pair)]
    bridge = [line(_PARAPETS, HALO, 4.5), shape("M-7-3.5H7v7H-7Z", HALO), line(_PARAPETS, INK, 2)]
    drawn = []
    for one, other in sorted(plane.joins(pairs)):
        (x, y), (u, v) = grid.centre(one), grid.centre(other)
        drawn.append(group(plane.between(one, other), bridge, 0.85, turn=round(math.degrees(math.atan2(v - y, u - x)))))
        plane.key(bridge, words.say("bridged hexside"))
    return drawn


def _markers(
    words: Words, name: str, side: Side, look: Look, spent: Mapping[str, int]
) -> Iterator[tuple[str, str, Marker]]:
    disc = shape(circle(9.5), look.fill, INK)
    for hex in side.sources:
        yield hex, words.say("supply source"), Marker([disc, shape(_STAR, look.ink)])
    for hex, port in side.ports.items():
        hits = [shape(circle(5.5, -8, -7), RED, WHITE, 0.8), text(str(port.hits), -8, -3.8, 10, WHITE)] * (
            port.hits > 0
        )
        meaning = words.say("port, with its hits") if hits else words.say("port")
        yield hex, meaning, Marker([disc, line(_ANCHOR, look.ink, 1.5), *hits])
    for hex in side.stations:
        station = [shape(box(16, 15), look.fill, INK), group((0, -0.4), [shape(_ENGINE, look.ink)], 0.95)]
        yield hex, words.say("station: {side}", side=words.side(name)), Marker(station, 17)
    for piece in side.extenders:
        arrows = line("M-4.5-3.5-1 0-4.5 3.5M.5-3.5 4 0 .5 3.5", look.ink, 1.7)
        yield piece.hex, words.say("extender"), Marker([shape("M0-11 11 0 0 11-11 0Z", look.fill, INK), arrows], 22)
    for hex in side.trainbusting:
        yield hex, words.say("trainbusting"), Marker([disc, shape(_AIRCRAFT, look.ink)])
    for hex, steps in side.losses.items():
        loss = [shape(circle(9.5), RED, WHITE), fitted(f"−{steps}", 0, 4, 13, WHITE, 17)]
        yield hex, words.say("steps to lose"), Marker(loss)
    for hex, tokens in side.dumps.items():
        meaning = words.say("dump, and the tokens that it spends") if spent.get(hex) else words.say("dump, in tokens")
        yield hex, meaning, Marker(_dump(tokens, spent.get(hex, 0), look), 21, True)
    for piece_name, transport in side.transports.items():
        wagon = is_wagon(transport, words.position.settings)
        meaning = (
            words.say("wagons: load and room, in tokens") if wagon else words.say("trucks: load and room, in tokens")
        )
        meaning = words.say("a formation’s own trucks") if transport.formation else meaning
        parts = _transport(transport, wagon, capacity(transport, words.position.settings), look)
        yield transport.hex, meaning, Marker(parts, 34, True, (name, piece_name, transport.hex))


def _dump(tokens: int, spent: int, look: Look) -> list[Part]:
    drum = line(_DRUM, HALO, 3.5), shape(_DRUM, look.fill, INK), line("M-10-8Q0-3.5 10-8", look.ink, 0.8)
    tag = [
        shape(box(20, 12, 7, -14, 5), STATUS_LOOKS["eats"].colour, WHITE),
        fitted(f"−{spent}", 7, -10.3, 11.5, WHITE, 17),
    ]
    return [*drum, fitted(str(tokens), 0, 6.3, 13.5, look.ink, 18), *(tag if spent else [])]


def _transport(piece: Transport, wagon: bool, room: int, look: Look) -> list[Part]:
    """Its body is pale while it is empty. A formation's own flies a pennant."""
    body = look if piece.load else Look(HALO, INK)
    front = line("M8 3 17 0", INK, 1.8) if wagon else shape("M8-5h5l4 5.5V6H8Z", look.fill, INK)
    wheels = circle(3.2, -11, 7.5) + circle(3.2, 2 if wagon else 11, 7.5)
    pennant = [shape("M10-5V-13l7 2.5-7 2.5", RED, INK, 0.8)] if piece.formation else []
    load = fitted(f"{piece.load}/{room}", -4.5, 1.8, 12, body.ink, 23)
    crate = box(25, 15, -4.5, -2, 1.5)
    return [
        line(crate, HALO, 3.5),
        front,
        shape(crate, body.fill, INK),
        shape(wheels, look.fill, INK, 1.6),
        load,
        *pennant,
    ]
