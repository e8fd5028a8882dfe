"""All that lies under the plaques: sea, land, owners, rivers, borders and the front line.

What is translucent has `fill_opacity` or `stroke_opacity`. With `opacity`, a renderer first paints it on a layer of its
own, which took a third of a PNG's time.
"""

import math
from collections.abc import Mapping

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from etatmajor.campaign import View
from etatmajor.reports import svg
from etatmajor.reports.campaign.map import patches, style
from etatmajor.reports.campaign.map.canvas import Canvas, kept, outline
from etatmajor.reports.campaign.map.geometry import merged
from etatmajor.reports.campaign.map.placement import Ground
from etatmajor.reports.svg import INK, stroke, tag

_FRONT_WIDTH = 5


def fill(d: str, colour: str, **more: object) -> str:
    return tag("path", d=d, fill=colour, fill_rule="evenodd", **more) if d else ""


def _each_filled(shape: BaseGeometry, colour: str, **more: object) -> str:
    """A path for each part, so that a browser can skip those that are out of sight."""
    parts = "".join(tag("path", d=d) for d in map(outline, shapely.get_parts(shape)) if d)
    return tag("g", parts, fill=colour, fill_rule="evenodd", **more) if parts else ""


@kept
def sea_and_land(canvas: Canvas) -> str:
    atlas = canvas.chart.atlas
    if atlas.image and atlas.size:
        width, height = (length * canvas.scale for length in atlas.size)
        return svg.placed(canvas.point((0, 0)), svg.image(atlas.image, atlas.image_type, width, height))
    if canvas.chart.diagram:
        return ""
    coast, outer_land = patches.paths(canvas.fit(canvas.chart.land).simplify(2)), canvas.fit(canvas.chart.outer_land)
    shallows = (
        patches.stroked(tag("use", href="#coast"), style.mixed(style.SEA, style.SHALLOWS, share), width)
        for width, share in ((40, 0.22), (22, 0.39), (9, 0.53))
    )
    return "".join(
        [
            tag("rect", width=canvas.width, height=canvas.height, fill=style.SEA),
            tag("defs", tag("g", coast, id="coast")),
            tag("g", *shallows, shape_rendering="optimizeSpeed"),  # they are too faint to need smooth edges
            stroke(outline(canvas.fit_lines(atlas.graticule)), style.WATER_INK, 0.8, stroke_opacity=0.35),
            _each_filled(outer_land, style.OUTER_LAND),
            patches.stroked(patches.paths(outer_land), "#a39b88", 0.8),
        ]
    )


def regions(canvas: Canvas, view: View) -> str:
    colours = {side: colours.land for side, colours in style.side_colours(view).items()}
    opacity = 0.6 if canvas.chart.atlas.image else None
    layers = []
    for discs in (False, True):  # a disc may lie on a shape
        names = [name for name in canvas.shapes if (name in canvas.chart.discs) == discs]
        for owner in sorted({view.owners[name] for name in names}):
            d = canvas.fill_path(name for name in names if view.owners[name] == owner)
            layers.append(tag("path", d=d, fill=colours.get(owner, style.NEUTRAL_LAND), fill_opacity=opacity))
    return "".join(layers)


@kept
def waters_and_borders(canvas: Canvas) -> str:
    atlas = canvas.chart.atlas
    rivers = []
    for rank, width in enumerate((3, 2, 1.2), 1):
        lines = canvas.fit_lines(line for own, line in atlas.rivers if min(max(own, 1), 3) == rank)
        rivers.append(patches.stroked(patches.paths(lines), "#5f9cc0", width))
    return (
        "".join(rivers)
        + patches.stroked(patches.paths(*canvas.shapes.values()), style.BORDER, 2 if canvas.chart.diagram else 1.6)
        + patches.stroked(patches.paths(canvas.fit_lines(atlas.frontiers)), "#4a4236", 3)
        + _each_filled(canvas.fit(canvas.chart.lakes), style.SEA, stroke=style.WATER_INK, stroke_width=0.8)
    )


@kept
def cities(canvas: Canvas) -> str:
    """Fortified towns are small, and would be lost without a wall."""
    towns = {name for name, each in canvas.chart.map.regions.items() if each.stronghold and each.terrain == "town"}
    walls = "".join(outline(shape) for name, shape in canvas.shapes.items() if name in towns)
    return fill(walls, "#5a4630", fill_opacity=0.16, stroke=INK, stroke_width=2.6)


def front_line(canvas: Canvas, view: View) -> str:
    """A band of each side's colour, and a line between them."""
    edges = {side: colours.edge for side, colours in style.side_colours(view).items()}
    return "" if canvas.chart.diagram else _front_line(canvas, edges, view.owners)


@kept
def _front_line(canvas: Canvas, edges: Mapping[str, str], owners: Mapping[str, str]) -> str:
    owned = [[shape for name, shape in canvas.shapes.items() if owners[name] == side] for side in edges]
    facing = shapely.STRtree(owned[1]).query(
        shapely.buffer(shapely.envelope(np.array(owned[0], object)), 13, quad_segs=1)
    )
    first, second = (merged([side[at] for at in np.unique(near)]) for side, near in zip(owned, facing, strict=True))
    if first.is_empty or second.is_empty:
        return ""
    line = shapely.line_merge(first.boundary.intersection(second.buffer(1.5, 1)))
    line = shapely.MultiLineString([part for part in shapely.get_parts(line) if part.length > 8])
    bands = [
        _each_filled(line.buffer(11, 3).intersection(land), edge, fill_opacity=0.55)
        for land, edge in zip((first, second), edges.values(), strict=True)
    ]
    return "".join(bands) + patches.stroked(patches.paths(line), style.FRONT, _FRONT_WIDTH)


def front_stroke(d: str) -> str:
    return stroke(d, style.FRONT, _FRONT_WIDTH, stroke_linecap="round")


def paler(path: str) -> str:
    return fill(path, svg.PAPER, fill_opacity=0.36)


def at_war(d: str) -> str:
    return fill(d, "url(#war)", stroke=style.BATTLE, stroke_width=2.5)


def regions_at_war(canvas: Canvas, view: View) -> str:
    return _at_war(canvas, [sheet.region for sheet in view.battles if sheet.region in canvas.shapes])


@kept
def _at_war(canvas: Canvas, regions: list[str]) -> str:
    return at_war("".join(outline(canvas.shapes[name]) for name in dict.fromkeys(regions)))


def air_link(d: str) -> str:
    return stroke(d, "#2d5673", 1.8, stroke_dasharray="2 5", stroke_linecap="round")


def links(canvas: Canvas, view: View) -> str:
    """Borders between regions that do not touch, and air links. They go under the regions."""
    return _links(canvas, set(view.sides), view.owners)


@kept
def _links(canvas: Canvas, sides: set[str], owners: Mapping[str, str]) -> str:
    chart, quiet, hostile = canvas.chart, list[str](), list[str]()
    others = shapely.STRtree(list(canvas.shapes.values()))
    for a, b in chart.bridges:
        (hostile if {owners[a], owners[b]} == sides else quiet).append(_link(canvas, a, b, others))
    drawn = stroke("".join(quiet), style.BORDER, 3) + front_stroke("".join(hostile))
    hops = [(a, b) for a, region in chart.map.regions.items() for b in region.air_links if a < b]
    return drawn + air_link("".join(_link(canvas, a, b, others) for a, b in hops))


def _link(canvas: Canvas, a: str, b: str, others: shapely.STRtree) -> str:
    if not canvas.chart.diagram:
        shapes, anchors = canvas.chart.shapes, [canvas.chart.anchors[name] for name in (a, b)]
        if (ends := canvas.chart.seams.unrolled((a, b), anchors)) != anchors:
            # It reaches a little way into each region, as they may touch across the seam.
            inland = shapely.buffer(shapely.union(shapes[a], shapes[b]), -canvas.chart.unit / 20)
            return outline(canvas.fit(canvas.chart.seams.cut(shapely.LineString(ends)).difference(inland)))
        return outline(canvas.fit(canvas.chart.gap(a, b)))
    (x0, y0), (x1, y1) = canvas.anchor(a), canvas.anchor(b)

    def curve(bend: float) -> shapely.LineString:
        steps = [(t / 16, 4 * bend * t / 16 * (1 - t / 16)) for t in range(17)]
        return shapely.LineString(
            [(x0 + (x1 - x0) * t - (y1 - y0) * s, y0 + (y1 - y0) * t + (x1 - x0) * s) for t, s in steps]
        )

    # It bends around any disc in its way, which it would seem to stop at.
    curves = []
    for line in map(curve, (0, 0.08, -0.08, 0.16, -0.16, 0.25, -0.25, 0.35, -0.35)):
        curves.append((len(others.query(line, "dwithin", 6)), line))
        if curves[-1][0] <= 2:  # only its own two
            break
    return outline(min(curves, key=lambda each: each[0])[1].simplify(0.2))


def lettering(ground: Ground, language: str) -> list[tuple[str, shapely.Polygon]]:
    """The names of the seas, each with the room that it takes, which it keeps against the plaques."""
    canvas, drawn = ground.canvas, []
    for label in canvas.chart.atlas.lettering:
        words = label.names.get(language) or next(iter(label.names.values()), "")
        (x, y), size = canvas.point(label.at), min(label.size * canvas.scale, 64)
        half = (svg.text_width(words, size) + 0.15 * size * len(words)) / 2
        dx, dy = math.cos(math.radians(label.angle)) * half, math.sin(math.radians(label.angle)) * half
        if not (canvas.shows((x - dx, y - dy), size) and canvas.shows((x + dx, y + dy), size)):
            continue
        for step in range(-12, 13):
            middle = x + dx * step / 12, y + dy * step / 12
            ground.take((*middle, *middle), size / 2)
        colour = style.WATER_INK if label.kind == "sea" else "#8d8471"
        look = {"fill": colour, "font_style": "italic", "letter_spacing": 0.15 * size}
        turn = f"rotate({svg.short(label.angle)} {svg.short(x)} {svg.short(y)})"
        markup = svg.text(words, x, y + size * 0.3, size, bold=False, halo="", transform=turn, **look)
        drawn.append((markup, shapely.LineString([(x - dx, y - dy), (x + dx, y + dy)]).buffer(size / 2)))
    return drawn


def leader(start: svg.Point, end: svg.Point) -> str:
    """The line from a plaque that had to stand outside its region."""
    dot = tag("circle", cx=end[0], cy=end[1], r=3.5, fill=INK, stroke=style.LABEL_HALO)
    return stroke(svg.path([start, end]), INK, 1.4) + dot
