"""The land: a patch of colour for each terrain, strewn with its signs so that none is told by colour alone."""

import random
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import cycle
from typing import NamedTuple

from etatmajor.core import fold
from etatmajor.reports.campaign.map.style import OUTER_LAND, SEA, SHALLOWS, WATER_INK
from etatmajor.reports.campaign.map.symbols import TERRAIN
from etatmajor.reports.supply.canvas import HEX, Plane
from etatmajor.reports.supply.map.parts import Part, group, line, lines, pen, shape, stamps
from etatmajor.reports.supply.map.style import GRID
from etatmajor.reports.supply.words import Words
from etatmajor.reports.svg import Point
from etatmajor.supply import Map
from etatmajor.supply.grid import Cell

_VARIANTS = 3
_SPOTS = {  # by how many signs a hex has, from the back to the front
    1: [(0, 4)],
    3: [(4, -13), (-16, 8), (13, 18)],
    5: [(-13, -15), (15, -12), (-1, 3), (-18, 17), (15, 20)],
    8: [(-13, -18), (13, -18), (0, -6), (-24, 0), (24, 0), (-11, 13), (13, 14), (0, 24)],
}
_SHARED_SPOTS = [(-17, -14), (23, -2), (-5, 23)]  # of a second terrain in the hex


class Land(NamedTuple):
    fill: str
    sign: tuple[Part, ...] = ()
    signs: int = 3  # to a hex
    shore: str = ""


def _campaign_sign(terrain: str, scale: float = 1) -> tuple[Part, ...]:
    colour, d, filled = TERRAIN[terrain]
    sign = shape(d, colour, colour, 1.2, 0.7) if filled else line(d, colour, 1.2, opacity=0.7)
    return (group((0, 0), [sign], scale),)


_HILL = (
    shape("M-12 4Q-3-11 5-1Q8 3 12 4Z", "#eee3bd"),
    shape("M-1-4.5Q3-4 5-1Q8 3 12 4H2Q3-1-1-4.5Z", "#cdb982"),
    line("M-12 4Q-3-11 5-1Q8 3 12 4", "#a48d58", 1),
)
_CRAG = (
    shape("M-9 5-4-5 0-1 3-4 9 5Z", "#e6d3a6"),
    shape("M-4-5 0-1 1 5H-3L-2 0ZM3-4 9 5H4Z", "#b3966a"),
    line("M-9 5-4-5 0-1 3-4 9 5", "#8a7150", 1),
)
_PEAK = (
    shape("M-17 10-3-14 4-3 8-7 18 10Z", "#e9dcc0"),
    shape("M-3-14 4-3 6 10H-3L0 3-4-3ZM8-7 18 10H10L7 0Z", "#96795a"),
    line("M-17 10-3-14 4-3 8-7 18 10", "#6b5b48", 1.2),
)
_WAVE = (line("M-9 0q3-4 6 0t6 0 6 0", WATER_INK, 1, opacity=0.4),)
# In the order in which they are laid, each a little over the edges of those before it.
_LANDS = {
    "open": Land("#f1e9cb"),
    "desert": Land("#f4dfa9", _campaign_sign("desert")),
    "hills": Land("#e3d5a6", _HILL),
    "rough": Land("#d6bf90", _CRAG, 5),
    "lava": Land("#bdb3a6", (shape("M-6 2-4-2-1-1 0 3ZM2-3 5-5 7-1 4 0ZM3 4h2v2H3Z", "#7b7168", opacity=0.7),), 8),
    "swamp": Land("#cddcc3", _campaign_sign("marsh"), 5),
    "woods": Land("#c3d3a0", _campaign_sign("forest", 1.1), 8),
    "mountain": Land("#c0a47c", _PEAK),
    "city": Land("#dccfc2", _campaign_sign("town", 1.3), 8),
    "lake": Land(SEA, _WAVE, 1, SHALLOWS),
    "void": Land("#ffffff"),  # where an imported map has no tile
}
_ALIKE = {
    "open": "clear plain plains clair plaine degage llano despejado",
    "desert": "sand dunes desierto",
    "hills": "hill colline collines colina colinas",
    "rough": "broken accidente difficile abrupto",
    "mountain": "mountains montagne montana",
    "woods": "wood forest bois foret bosque",
    "swamp": "marsh marais pantano",
    "city": "town ville ciudad",
    "lake": "sea water ocean lac mer lago mar",
}
_LAND_OF = {word: _LANDS[name] for name in _LANDS for word in [name, *_ALIKE.get(name, "").split()]}
_SPARE_FILLS = ("#dcd0e0", "#e8cdbf", "#c9dad6", "#e3dfa8", "#cfcfcf")
_SPARE_SIGNS = ("M-4 0h8M0-4v8", "M-4-4l8 8", "M-3-3h6v6h-6z", "M-5 0h10", "M0-4l4 7h-8z", "M-3-3l6 6m0-6l-6 6")


def lands(map: Map) -> dict[str, Land]:
    """For each kind in the cost table. The few spare colours go first to those that are not lines or hexsides."""
    ways = {*map.hexsides, *(line.kind for line in map.lines)}
    kinds = sorted(map.costs, key=ways.__contains__)
    spare = (Land(fill, (line(d, "#857a70", 1.1),), 5) for fill, d in zip(cycle(_SPARE_FILLS), cycle(_SPARE_SIGNS)))
    return {kind: _LAND_OF.get(fold(kind)) or next(spare) for kind in kinds}


def draw_terrain(plane: Plane, words: Words) -> list[Part]:
    looks, cells = lands(plane.map), defaultdict(set)
    for cell in plane.cells:
        cells[plane.map.ground.terrain(cell)].add(cell)
    order = [land.fill for land in _LANDS.values()]
    kinds = sorted(
        filter(cells.__contains__, looks), key=lambda k: order.index(f) if (f := looks[k].fill) in order else 1
    )
    patches: list[Part] = []
    signs: list[Part] = []
    for layer, kind in enumerate(kinds):
        inputs = looks[kind], cells[kind], layer == 0
        patch, own = plane.drawn.get(("land", layer), inputs, partial(_draw_land, plane, *inputs))
        patches.append(patch)
        signs += own
        _key(plane, words, kind, looks[kind])
    for kind, land in looks.items():
        if shared := plane.shown(hex for hex, more in plane.map.more_terrain.items() if kind in more):
            signs += _scattered(plane, land, shared, _SHARED_SPOTS)
            _key(plane, words, kind, land)
    return patches + signs


def _draw_land(plane: Plane, land: Land, cells: set[Cell], lowest: bool) -> tuple[Part, list[Part]]:
    """Its patches and its signs. The lowest land covers the whole map."""
    # The stroke covers the gap that is left where three rounded patches meet.
    paint, signs = pen(land.fill, 7) | {"fill": land.fill}, _scattered(plane, land, cells, _SPOTS[land.signs])
    if lowest:
        return lines(plane.edge, paint, closed=True, straight=True), signs
    rim = {corner for loop in plane.edge for corner in loop}
    loops = [
        [point for corner in loop for point in ([corner, corner] if corner in rim else [jittered(corner)])]
        for loop in plane.outlines(cells)
    ]
    shore = [pen(WATER_INK, 13, opacity=0.7), pen(land.shore, 11), {"fill": land.fill}] if land.shore else []
    return lines(loops, *(shore or [paint]), closed=True), signs


def draw_surround(plane: Plane) -> list[Part]:
    """It covers what spills over the edge of the map, as a picture's clipping does."""
    xs, ys = zip(*(corner for loop in plane.edge for corner in loop), strict=True)
    left, top, right, bottom = min(xs) - HEX, min(ys) - HEX, max(xs) + HEX, max(ys) + HEX
    around = [(left, top), (left, bottom), (right, bottom), (right, top)]
    return [
        lines([around, *plane.edge], {"fill": OUTER_LAND}, closed=True, straight=True),
        lines(plane.edge, pen(GRID, 1.5), closed=True, straight=True),
    ]


def _key(plane: Plane, words: Words, kind: str, land: Land) -> None:
    plane.key([shape(plane.hexagon(0.42), land.fill, GRID, 0.6), group((0, 0), land.sign, 0.8)], words.kind(kind))


def jittered(corner: Point) -> Point:
    """A corner moved a little, always the same way, so that shores and rivers wander alike."""
    x, y = corner
    return x + (x * 7 + y * 13) % 9 - 4, y + (x * 11 + y * 5) % 7 - 3


def _scattered(plane: Plane, land: Land, cells: Iterable[Cell], places: list[tuple[int, int]]) -> list[Part]:
    centres = defaultdict(list)
    for cell in sorted(cells) if land.sign else ():
        centres[cell * cell // 7 % _VARIANTS].append(plane.at(cell))
    drawn = []
    for variant, points in centres.items():
        chance, across = random.Random(variant), -1 if variant % 2 else 1
        spots = [(x * across + chance.randint(-3, 3), y + chance.randint(-2, 2)) for x, y in places]
        drawn.append(stamps([group(spot, land.sign, chance.randint(85, 110) / 100) for spot in spots], points))
    return drawn
