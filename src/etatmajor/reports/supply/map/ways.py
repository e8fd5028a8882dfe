"""What runs over the land: rivers and other hexsides, roads and railways."""

from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise

from etatmajor.core import fold
from etatmajor.reports.supply.canvas import Plane, chains
from etatmajor.reports.supply.map.parts import Part, circle, lines, pen, shape, stamps
from etatmajor.reports.supply.map.style import GOLD, HALO, WATER, WHITE
from etatmajor.reports.supply.map.terrain import jittered
from etatmajor.reports.supply.words import Words
from etatmajor.reports.svg import INK, Point
from etatmajor.supply.grid import Cell
from etatmajor.supply.map import RAIL

_RIVERS = {"river", "riviere", "fleuve", "rio", "canal", "major"}
_STREAMS = {"stream", "wadi", "ruisseau", "oued", "arroyo"}
_TRAILS = {"trail", "track", "piste", "sentier", "pista", "senda"}
_EARTH = "#7a5a36"
_STANDARD = pen(INK, 4.4), pen(WHITE, 2.2, (9, 9))
_DOUBLED = pen(INK, 9.5), pen(WHITE, 7)
_NARROW = pen(INK, 1.8), pen(INK, 7, (1.3, 7.7))


def sample(*pens: Part) -> list[Part]:
    """For the legend."""
    return [lines([[(-14, 0), (14, 0)]], *pens)]


def draw_hexsides(plane: Plane, words: Words) -> list[Part]:
    drawn = []
    for kind, pairs in plane.map.hexsides.items():
        if sides := [plane.hexside(*join) for join in plane.joins(pairs)]:
            pens = _hexside_pens(fold(kind).split())
            drawn.append(lines((list(map(jittered, chain)) for chain in chains(sides)), *pens))
            plane.key(sample(*pens), words.kind(kind))
    return drawn


def draw_lines(plane: Plane, words: Words) -> list[Part]:
    pairs: defaultdict[tuple[bool, str, str, bool], list[tuple[str, str]]] = defaultdict(list)
    for line in plane.map.lines:
        pairs[line.kind == RAIL, line.kind, line.gauge, line.multi_track] += pairwise(line.hexes)
    railed = {plane.grid.cell[hex] for hex in plane.map.rail_hexes}
    drawn = []
    for layer, ((is_rail, kind, gauge, multi_track), own) in enumerate(sorted(pairs.items())):
        if network := _network(plane, layer, own, () if is_rail else railed):
            pens, names = _road_pens(fold(kind).split()), [words.kind(kind)]
            if is_rail:
                pens = _DOUBLED * multi_track + (_STANDARD if gauge == "standard" else _NARROW)
                names += [words.gauge(gauge), *[words.say("multi-track")] * multi_track]
            drawn.append(lines(network, *pens))
            plane.key(sample(*pens), ", ".join(names))
    return drawn


def draw_towns(plane: Plane) -> Part:
    dot = shape(circle(5.5), HALO, INK, 1.8), shape(circle(2), INK)
    return stamps(dot, map(plane.at, plane.shown(plane.map.place_at)))


def draw_controlled(plane: Plane, words: Words, hexes: Collection[str]) -> Part:
    """A band to lie under the railway."""
    controlled, band = set(hexes), pen(GOLD, 14, opacity=0.75)
    joined = [pair for pair in _rails(plane) if controlled.issuperset(pair)]
    alone = [[plane.at(cell)] * 2 for cell in sorted(plane.shown(controlled.difference(*joined)))]
    if network := _network(plane, "controlled", joined, ()) + alone:
        plane.key(sample(band, *_NARROW), words.say("controlled rail"))
    return lines(network, band)


def _rails(plane: Plane) -> list[tuple[str, str]]:
    return [pair for line in plane.map.lines if line.kind == RAIL for pair in pairwise(line.hexes)]


def _network(plane: Plane, layer: object, pairs: list[tuple[str, str]], aside: Collection[Cell]) -> list[list[Point]]:
    """A road runs `aside` from the centres where a railway would hide it, and less so where it must meet a town."""
    places = plane.map.ground.places

    def point(cell: Cell) -> Point:
        (x, y), shift = plane.at(cell), 0 if cell not in aside else 7 if cell in places else 12
        return (x, y + shift) if plane.grid.pointy else (x + shift, y)

    def network() -> list[list[Point]]:
        return [list(map(point, chain)) for chain in chains(plane.joins(pairs), places)]

    return plane.drawn.get(("ways", layer), (pairs, aside, places), network)


def _hexside_pens(words: list[str]) -> tuple[Part, ...]:
    if _RIVERS.intersection(words):
        return pen(WATER, 7), pen("#a9d0e4", 4)
    if _STREAMS.intersection(words):
        return (pen(WATER, 2.6),)
    return pen("#6b4f2e", 2), pen("#6b4f2e", 8, (1.5, 3.7))


def _road_pens(words: list[str]) -> tuple[Part, ...]:
    return (pen(_EARTH, 1.8, (6, 4)),) if _TRAILS.intersection(words) else (pen(_EARTH, 5), pen("#fdf4dc", 2.8))
