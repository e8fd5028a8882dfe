"""Putting a map together."""

from collections import defaultdict
from dataclasses import dataclass

import shapely

from etatmajor.reports import svg
from etatmajor.reports.campaign.map import background, legend, supply, symbols
from etatmajor.reports.campaign.map.arrows import arrows
from etatmajor.reports.campaign.map.canvas import Canvas, outline
from etatmajor.reports.campaign.map.labels import Piece, Plaque, plaques
from etatmajor.reports.campaign.map.placement import Ground, Placed
from etatmajor.reports.campaign.map.terrain import terrain
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.svg import INK, PAPER, tag

MOST_PIXELS = 24_000_000  # in a PNG; the SVG keeps all the detail of a larger map
_CLIP = "url(#frame)"


@dataclass(frozen=True)
class Drawing:
    svg: str
    title: str
    width: int  # for a PNG
    placed: dict[str, Placed]

    def png(self) -> bytes:
        from etatmajor.reports.typeset import to_png  # typst is slow to import, and SVG has no use for it

        # Clipping takes a sixth of the time, and the mount already hides all that a PNG would show beyond the frame.
        return to_png(self.svg.replace(f' clip-path="{_CLIP}"', "", 1), self.width)


def draw(canvas: Canvas, words: Wording) -> Drawing:
    view = words.view
    ground = Ground(canvas)
    lettering = background.lettering(ground, words.language.code)
    placed = ground.place_all(all_plaques(canvas, words))
    moves, tracks = arrows(view, canvas, placed)
    links = background.links(canvas, view)
    layers = [
        background.sea_and_land(canvas),
        links if canvas.chart.diagram else "",
        background.regions(canvas, view),
        terrain(ground),
        background.waters_and_borders(canvas),
        "" if canvas.chart.diagram else links,
        background.cities(canvas),
        supply.layer(canvas, view),
        _veil(canvas),
        background.front_line(canvas, view),
        background.regions_at_war(canvas, view),
        *(name for name, room in lettering if not room.intersects(tracks)),
        *leaders(canvas, placed),
        moves,
        *(each.plaque.draw(each.left, each.top) for each in placed.values()),
    ]
    return _framed(canvas, words, layers, placed)


def all_plaques(canvas: Canvas, words: Wording) -> dict[str, list[Plaque]]:
    view = words.view
    pieces: defaultdict[str | None, list[Piece]] = defaultdict(list)
    shown: list[Piece] = [*view.formations.values(), *view.sightings]
    for piece in shown:
        pieces[piece.region].append(piece)
    at_war = {sheet.region for sheet in view.battles}
    return {
        name: plaques(region, pieces[name], name in at_war, words)
        for name, region in view.map.regions.items()
        if name in canvas.shapes and (canvas.front in (None, region.front) or canvas.shows(canvas.anchor(name), 20))
    }


def _veil(canvas: Canvas) -> str:
    """The other fronts are paler."""
    regions = canvas.chart.map.regions
    others = (path for name, path in canvas.paths.items() if canvas.front not in (None, regions[name].front))
    return background.fill("".join(others), PAPER, fill_opacity=0.36)


def leaders(canvas: Canvas, placed: dict[str, Placed]) -> list[str]:
    lines = []
    for name, each in placed.items():
        plaque, anchor = each.shape, shapely.Point(canvas.anchor(name))
        if plaque.distance(anchor) > 6 and plaque.intersection(canvas.shapes[name]).area < 0.4 * plaque.area:
            start, end = shapely.get_coordinates(shapely.shortest_line(plaque, anchor)).tolist()
            lines.append(background.leader(start, end))
    return lines


def _framed(canvas: Canvas, words: Wording, layers: list[str], placed: dict[str, Placed]) -> Drawing:
    zoom = max(1.0, canvas.width / 1750)  # so that the margins can be read when the whole picture is in sight
    margin, top, across = 22 * zoom, legend.TITLE_HEIGHT * zoom, canvas.width / zoom
    key, key_height = legend.legend(canvas, words, across, zoom)
    width, height = canvas.width + 2 * margin, top + canvas.height + key_height * zoom
    size = {"width": canvas.width, "height": canvas.height}
    rule = 5 * zoom
    outer = {name: length + 2 * rule for name, length in size.items()}
    sheet = shapely.box(-margin - 1, -top - 1, width - margin + 1, height - top + 1)
    mount = outline(sheet.difference(shapely.box(0, 0, canvas.width, canvas.height)))
    title = legend.title(canvas, words)
    picture = svg.picture(
        width,
        height,
        f"{title} — {words.occasion()}",
        tag("defs", symbols.war_hatching(), tag("clipPath", tag("rect", **size), id="frame")),
        svg.placed(
            (margin, top),
            tag("g", *layers, clip_path=_CLIP),
            background.fill(mount, PAPER),
            tag("rect", **size, fill="none", stroke=INK, stroke_width=zoom),
            tag("rect", x=-rule, y=-rule, **outer, fill="none", stroke=INK, stroke_width=2.5 * zoom),
        ),
        svg.placed((margin, 0), legend.heading(canvas, words, across), scale=zoom),
        svg.placed((margin, top + canvas.height), key, scale=zoom),
    )
    return Drawing(picture, title, round(width * min(1.0, (MOST_PIXELS / (width * height)) ** 0.5)), placed)
