"""Putting a map together."""

from dataclasses import dataclass

import shapely

from etatmajor.reports import svg
from etatmajor.reports.campaign.map import background, legend, supply, symbols
from etatmajor.reports.campaign.map.arrows import arrows
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.labels import Plaque, plaques_of
from etatmajor.reports.campaign.map.placement import Ground, Placed
from etatmajor.reports.campaign.map.terrain import terrain
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.svg import INK, Point, tag

_SCAN = "<scan/>"


@dataclass(frozen=True)
class Drawing:
    """Its three layers are drawn from the map's top left `corner`."""

    canvas: Canvas
    words: Wording
    size: Point
    corner: Point
    backdrop: str  # without the map's own picture, if it has one
    pieces: list[str]
    margins: str
    placed: dict[str, Placed]

    @property
    def svg(self) -> str:
        canvas = self.canvas
        frame = tag("clipPath", tag("rect", width=canvas.width, height=canvas.height), id="frame")
        within = tag("g", _SCAN, self.backdrop, *self.pieces, clip_path="url(#frame)")
        title = f"{legend.title(canvas.front, self.words)} — {self.words.occasion()}"
        whole = svg.picture(*self.size, title, frame, svg.placed(self.corner, within, self.margins))
        # It may be 27 MB long, and so goes in last.
        return whole.replace(_SCAN, background.sea_and_land(canvas) if canvas.chart.atlas.image else "", 1)


def draw(canvas: Canvas, words: Wording) -> Drawing:
    view = words.view
    ground = Ground(canvas)
    lettering = background.lettering(ground, words.language.code)
    placed = ground.place_all(all_plaques(canvas, words))
    moves, tracks = arrows(view, canvas, placed)
    links = background.links(canvas, view)
    backdrop = [
        tag("defs", symbols.war_hatching()),
        "" if canvas.chart.atlas.image else background.sea_and_land(canvas),
        links if canvas.chart.diagram else "",
        background.regions(canvas, view),
        background.waters_and_borders(canvas),
        "" if canvas.chart.diagram else links,
        background.cities(canvas),
        supply.layer(canvas, view),
        _veil(canvas),
        background.front_line(canvas, view),
        background.regions_at_war(canvas, view),
    ]
    pieces = [
        terrain(ground),
        *(name for name, room in lettering if not room.intersects(tracks)),
        *leaders(canvas, placed),
        moves,
        *(each.plaque.draw(each.left, each.top) for each in placed.values()),
    ]
    return _framed(canvas, words, "".join(backdrop), pieces, placed)


def all_plaques(canvas: Canvas, words: Wording) -> dict[str, list[Plaque]]:
    shown = (
        name for name in canvas.shapes if not canvas.is_on_another_front(name) or canvas.shows(canvas.anchor(name), 20)
    )
    return plaques_of(shown, words)


def _veil(canvas: Canvas) -> str:
    return background.paler(canvas.fill_path(filter(canvas.is_on_another_front, canvas.shapes)))


def leaders(canvas: Canvas, placed: dict[str, Placed]) -> list[str]:
    lines = []
    for name, each in placed.items():
        x, y = canvas.anchor(name)
        if any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in each.rows()):
            continue
        plaque, anchor = each.shape, shapely.Point(x, y)
        if plaque.distance(anchor) > 6 and plaque.intersection(canvas.shapes[name]).area < 0.4 * plaque.area:
            start, end = shapely.get_coordinates(shapely.shortest_line(plaque, anchor)).tolist()
            lines.append(background.leader(start, end))
    return lines


def _framed(canvas: Canvas, words: Wording, backdrop: str, pieces: list[str], placed: dict[str, Placed]) -> Drawing:
    zoom = max(1.0, canvas.width / 1750)  # so that the margins can be read when the whole picture is in sight
    margin, top, across = 22 * zoom, legend.TITLE_HEIGHT * zoom, canvas.width / zoom
    key, key_height = legend.legend(canvas, words, across, zoom)
    width, height = canvas.width + 2 * margin, top + canvas.height + key_height * zoom
    size = {"width": canvas.width, "height": canvas.height}
    rule = 5 * zoom
    outer = {name: length + 2 * rule for name, length in size.items()}
    margins = [
        tag("rect", **size, fill="none", stroke=INK, stroke_width=zoom),
        tag("rect", x=-rule, y=-rule, **outer, fill="none", stroke=INK, stroke_width=2.5 * zoom),
        svg.placed((0, -top), legend.heading(canvas, words, across), scale=zoom),
        svg.placed((0, canvas.height), key, scale=zoom),
    ]
    return Drawing(canvas, words, (width, height), (margin, top), backdrop, pieces, "".join(margins), placed)
