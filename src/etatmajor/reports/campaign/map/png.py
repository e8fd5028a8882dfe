"""Maps as PNG. The umpire's and the sides' have the same backdrop, which is painted once."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from etatmajor.core import Message
from etatmajor.reports import notes, svg
from etatmajor.reports.campaign.map import backdrop
from etatmajor.reports.campaign.map.picture import Drawing
from etatmajor.reports.raster.painter import Painter
from etatmajor.reports.raster.pixels import Pixels, colour_of
from etatmajor.reports.raster.shapes import Place, coats

MOST_PIXELS = 24_000_000  # the SVG keeps all the detail of a larger map
_USUAL_LEGEND = 0.1  # its height, as a share of the width
_SMALLER = Message(
    "Note: a PNG has at most {most} megapixels, so the largest maps were drawn smaller. Their SVG files have all the "
    "detail.",
    most=MOST_PIXELS // 10**6,
)


def scale_of(drawing: Drawing, most_width: int | None = None) -> float:
    """It is the same for every reader, though their legends are not equally tall."""
    width = drawing.size[0]
    height = drawing.corner[1] + drawing.canvas.height + _USUAL_LEGEND * width
    wanted, possible = min(1, (most_width or width) / width), (MOST_PIXELS / (width * height)) ** 0.5
    if possible < 0.9 * wanted:
        notes.add(_SMALLER)
    return float(min(wanted, possible))


def pngs(drawings: Sequence[Drawing], scale: float, painter: Painter | None = None) -> list[bytes]:
    """Of drawings of one canvas. Each is what it would be if it were painted alone."""
    painter, first = painter or Painter(), drawings[0]
    canvas, heights = first.canvas, [round(each.size[1] * scale) for each in drawings]
    pixels = Pixels(np.empty((max(heights), round(first.size[0] * scale)), "<u4"))
    left, top = Place(0, 0, scale).pixel(*first.corner)
    on_map = Place(left, top, scale)
    frame = left, top, *on_map.pixel(canvas.width, canvas.height)
    with notes.collecting() as warnings:
        scan = backdrop.part(canvas, scale) if canvas.chart.atlas.image else None
    made, painted = [], None
    read = cache(lambda markup: painter.read(markup, on_map))  # most plaques are the same for every reader
    shapes = cache(lambda *which: list(coats(*which)))  # and so are most arrows
    for drawing, height in zip(drawings, heights, strict=True):
        if drawing.backdrop != painted:  # C28's supplied regions differ from side to side
            pixels.rows.fill(colour_of(svg.PAPER))
            if scan:
                pixels.paste(scan[0], left + scan[1][0], top + scan[1][1])
            painter.paint(pixels, painter.read(painted := drawing.backdrop, on_map), frame)
        with pixels.undoing():
            painter.paint(pixels, [step for piece in drawing.pieces for step in read(piece)], frame, shapes)
            margins = read(drawing.margins + _shown(warnings, drawing))
            painter.paint(pixels, margins, (0, 0, pixels.width, height), shapes)
            made.append(Pixels(pixels.rows[:height]).png(palette=not scan))
    return made


def _shown(warnings: list[Message], drawing: Drawing) -> str:
    """On the picture too, since a download has no other way to say it."""
    for each in warnings:
        notes.add(each)
    size, show = drawing.canvas.width / 90, drawing.words.language.show
    return "".join(svg.text(show(each), 45 * size, 2 * size, size, halo=svg.PAPER) for each in warnings)


def png(drawing: Drawing) -> bytes:
    return pngs([drawing], scale_of(drawing))[0]
