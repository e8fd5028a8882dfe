"""Drawing the map itself: terrain, hexsides, roads, railways and places."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Set
from itertools import cycle, pairwise

from etatmajor.core import fold
from etatmajor.reports import svg
from etatmajor.reports.supply.canvas import HEX, YELLOW, Canvas
from etatmajor.reports.supply.words import Words
from etatmajor.reports.svg import placed, stroke
from etatmajor.supply.grid import Cell
from etatmajor.supply.map import RAIL, MapImage

MOST_NUMBERED = 4000  # on a larger picture, only hexes with something in them show their number
SAMPLE = "M-15 0H15"

# A mark is repeated twice on a tile 36 wide, so that no terrain is told by its colour alone.
_LOOKS = {
    "open": ("#efe8cb", "", ""),
    "void": ("#ffffff", "", ""),  # where an imported map has no tile
    "desert": ("#f3e2b3", "#c9ad6c", "M0 0h.6M7 4h.6M-5 6h.6"),
    "hills": ("#e0d2a4", "#b39d68", "M-7 2q7-9 14 0"),
    "rough": ("#d2bb8c", "#9e8252", "M-7 3l4-6 4 6M3 1l2-3 3 5"),
    "mountain": ("#b89d76", "#755c3b", "M-9 6l7-13 4 7 2-3 5 9M-2-7l1 8"),
    "lava": ("#b9b0a3", "#70675d", "M-5-2l3 2-1 3M3-3l3 1v3"),
    "woods": ("#c2d0a0", "#6c8a52", "M0 6V2M0 2a4 4 0 1 1 .1 0"),
    "swamp": ("#cddcc3", "#5b8a84", "M-6 3H6M0 3v-6M-3 3l-2-4M3 3l2-4"),
    "city": ("#d9cfc4", "#857a70", "M-5-3h4v4h-4zM2 0h4v4H2z"),
    "lake": ("#b5d3e0", "#8bb6ca", "M-7 0q3.5-4 7 0t7 0"),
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
_LOOK_OF = {word: look for look, words in _ALIKE.items() for word in words.split()} | {look: look for look in _LOOKS}
_SPARE_FILLS = ("#dcd0e0", "#e8cdbf", "#c9dad6", "#e3dfa8", "#cfcfcf")
_SPARE_MARKS = ("M-4 0h8M0-4v8", "M-4-4l8 8", "M-3-3h6v6h-6z", "M-5 0h10", "M0-4l4 7h-8z", "M-3-3l6 6m0-6l-6 6")
_WATER = "#4b8fb8"
_RIVERS = {"river", "riviere", "fleuve", "rio", "canal"}
_STREAMS = {"stream", "wadi", "ruisseau", "oued", "arroyo"}
_TRAILS = {"trail", "track", "piste", "sentier", "pista", "senda"}


def fills(kinds: Iterable[str]) -> dict[str, str]:
    """A colour for each kind of terrain."""
    spare = cycle(_SPARE_FILLS)
    return {kind: _LOOKS[look][0] if (look := _LOOK_OF.get(fold(kind))) else next(spare) for kind in kinds}


def draw_ground(canvas: Canvas, words: Words, controlled: Collection[str] = ()) -> list[str]:
    """A scan, if the map has one, stands in for all but the grid and the controlled rail."""
    map = canvas.map
    rails = [pair for line in map.lines if line.kind == RAIL for pair in pairwise(line.hexes)]
    grid = stroke(canvas.hexagons(canvas.cells), "#7d7156", 0.7, stroke_opacity=0.5)
    if map.image:
        band = _controlled(canvas, words, rails, set(controlled))
        return [_scan(canvas, map.image), grid, svg.tag("g", band, opacity=0.6)]
    land, lines = [*_terrain(canvas, words), grid, *_hexsides(canvas, words)], _lines(canvas, words)
    return [*land, _controlled(canvas, words, rails, set(controlled)), *lines]


def draw_numbers(canvas: Canvas, busy: Set[Cell]) -> str:
    cells = canvas.cells if len(canvas.cells) <= MOST_NUMBERED else busy & canvas.cells
    numbers = [
        svg.text(canvas.grid.label[cell], x, y - 25.5, 9.5) for cell in sorted(cells) for x, y in [canvas.at(cell)]
    ]
    halo = {"stroke": svg.PAPER, "stroke_width": 2.4, "stroke_opacity": 0.7, "paint_order": "stroke"}
    return svg.tag("g", *numbers, fill="#4f4634", **halo)


def draw_places(canvas: Canvas, busy: Set[Cell]) -> tuple[str, str]:
    """Their dots, which counters may cover, and their names, which nothing may."""
    dots, names = [], []
    for hex, name in canvas.map.place_at.items():
        for x, y in map(canvas.at, canvas.shown([hex])):
            dots.append(svg.tag("circle", cx=x, cy=y, r=5, fill="#fffdf5", stroke=svg.INK, stroke_width=2.2))
            shown = svg.shorten(name, 1.5 * HEX, 13.5, bold=True)
            half = svg.text_width(shown, 13.5, bold=True) / 2
            x = min(max(x, half), canvas.width - half)
            y += 34 if canvas.grid.cell[hex] in busy else 21
            names.append(svg.text(shown, x, y, 13.5, bold=True, halo=svg.PAPER, font_style="italic"))
    return "".join(dots), "".join(names)


def _terrain(canvas: Canvas, words: Words) -> list[str]:
    cells = defaultdict(list)
    for cell in canvas.cells:
        cells[canvas.map.ground.terrain(cell)].append(cell)
    layers, spare = [], 0
    for kind in filter(cells.__contains__, canvas.map.costs):
        if (look := _LOOKS.get(_LOOK_OF.get(fold(kind), ""))) is None:
            look = _SPARE_FILLS[spare % len(_SPARE_FILLS)], "#857a70", _SPARE_MARKS[spare % len(_SPARE_MARKS)]
            spare += 1
        fill, ink, d = look
        mark = stroke(d, ink, 1.1, stroke_linecap="round")
        shape = canvas.hexagons(cells[kind])
        layers.append(svg.tag("path", d=shape, fill=fill))
        if mark:
            # Named by its look, so that two pictures in one page can share the name.
            name = f"ground-{fill[1:]}-{spare}"
            tile = placed((9, 9), mark) + placed((27, 27), mark)
            layers.append(svg.tag("pattern", tile, id=name, width=36, height=36, patternUnits="userSpaceOnUse"))
            layers.append(svg.tag("path", d=shape, fill=f"url(#{name})"))
        sample = svg.tag("path", d=canvas.hexagon((0, 0), 0.36), fill=fill, stroke="#7d7156", stroke_width=0.7)
        canvas.key(sample + mark, words.kind(kind))
    return layers


def _hexsides(canvas: Canvas, words: Words) -> list[str]:
    layers = []
    for kind, pairs in canvas.map.hexsides.items():
        if d := "".join(canvas.hexside(*join) for join in sorted(canvas.joins(pairs))):
            layers.append(_hexside(fold(kind), d))
            canvas.key(_hexside(fold(kind), SAMPLE), words.kind(kind))
    return layers


def _hexside(kind: str, d: str) -> str:
    if _RIVERS.intersection(kind.split()):
        return stroke(d, _WATER, 6.5, stroke_linecap="round") + stroke(d, "#a9d0e4", 3.2, stroke_linecap="round")
    if _STREAMS.intersection(kind.split()):
        return stroke(d, _WATER, 2.6, stroke_linecap="round")
    return stroke(d, "#6b4f2e", 2) + stroke(d, "#6b4f2e", 8, stroke_dasharray="1.5 3.7")


def _lines(canvas: Canvas, words: Words) -> list[str]:
    pairs: defaultdict[tuple[bool, str, str], list[tuple[str, str]]] = defaultdict(list)
    for line in canvas.map.lines:
        pairs[line.kind == RAIL, line.kind, line.gauge] += pairwise(line.hexes)
    gauges = {"standard": words.say("standard gauge"), "narrow": words.say("narrow gauge")}
    layers = []
    for (is_rail, kind, gauge), own in sorted(pairs.items()):
        # Roads run beside the centres, so that a railway along one does not hide it.
        if d := canvas.network(canvas.joins(own), (0, 0) if is_rail else (9, 8)):
            layers.append(_rail(gauge, d) if is_rail else _road(kind, d))
            name = f"{words.kind(kind)}, {gauges.get(gauge, gauge)}" if is_rail else words.kind(kind)
            canvas.key(_rail(gauge, SAMPLE) if is_rail else _road(kind, SAMPLE), name)
    return layers


def _road(kind: str, d: str) -> str:
    if _TRAILS.intersection(fold(kind).split()):
        return stroke(d, "#7a5a36", 1.7, stroke_dasharray="6 4")
    return stroke(d, "#7a5a36", 4.4) + stroke(d, "#fbf3dc", 2.2, stroke_linecap="round")


def _rail(gauge: str, d: str) -> str:
    if gauge == "standard":
        return stroke(d, svg.INK, 4.4) + stroke(d, "#fff", 2.2, stroke_dasharray="9 9")
    return stroke(d, svg.INK, 1.8) + stroke(d, svg.INK, 7.5, stroke_dasharray="1.4 7.6", stroke_dashoffset=5)


def _controlled(canvas: Canvas, words: Words, rails: list[tuple[str, str]], controlled: set[str]) -> str:
    joins = canvas.joins(pair for pair in rails if controlled.issuperset(pair))
    alone = set(canvas.shown(controlled)).difference(*joins)
    d = canvas.network(joins) + "".join(svg.path([canvas.at(cell)]) + "h.1" for cell in sorted(alone))

    def band(d: str) -> str:
        return stroke(d, "#a08c00", 15, stroke_linecap="round") + stroke(d, YELLOW, 13, stroke_linecap="round")

    if d:
        canvas.key(band("M-10 0H10") + _rail("narrow", SAMPLE), words.say("controlled rail"))
    return band(d)


def _scan(canvas: Canvas, image: MapImage) -> str:
    grid, sheets = canvas.grid, canvas.grid.sheets
    if image.first and image.last:
        points = canvas.at(sheets[0].cell(*sheets[0].first)), canvas.at(sheets[-1].cell(*sheets[-1].last))
        pixels = image.first, image.last
    else:
        xs, ys = zip(*map(canvas.at, grid.cells), strict=True)
        half_x, half_y = canvas.half
        points = (min(xs) - half_x, min(ys) - half_y), (max(xs) + half_x, max(ys) + half_y)
        pixels = (0, 0), image.size
    scale = [(points[1][axis] - points[0][axis]) / (pixels[1][axis] - pixels[0][axis]) for axis in (0, 1)]
    x, y = (points[0][axis] - pixels[0][axis] * scale[axis] for axis in (0, 1))
    matrix = f"matrix({scale[0]:.6f} 0 0 {scale[1]:.6f} {x:.2f} {y:.2f})"
    return svg.image(image.data, image.media_type, *image.size, transform=matrix)
