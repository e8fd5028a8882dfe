"""Maps as PNG. The umpire's and the sides' have the same backdrop, which is painted once."""

from collections.abc import Sequence

from etatmajor.core import Message
from etatmajor.reports import notes, svg
from etatmajor.reports.campaign.map import backdrop
from etatmajor.reports.campaign.map.picture import Drawing
from etatmajor.reports.notes import Notes
from etatmajor.reports.raster.painter import Painter
from etatmajor.reports.raster.series import Layers, Series, paint
from etatmajor.reports.raster.shapes import Place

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


def series(drawings: Sequence[Drawing], scale: float) -> Series:
    """Drawings of one canvas, ready to be painted."""
    first = drawings[0]
    canvas, corner = first.canvas, Place(0, 0, scale).pixel(*first.corner)
    frame = *corner, *Place(*corner, scale).pixel(canvas.width, canvas.height)
    scan, warnings = notes.with_notes(backdrop.part, canvas, scale) if canvas.chart.atlas.image else (None, Notes())
    pictures = [
        Layers(round(each.size[1] * scale), each.backdrop, each.pieces, each.margins + _shown(warnings, each))
        for each in drawings
    ]
    return Series(round(first.size[0] * scale), frame, scale, notes.passed_on(scan, warnings), pictures)


def _shown(warnings: Notes, drawing: Drawing) -> str:
    """On the picture too, since a download has no other way to say it."""
    size, show = drawing.canvas.width / 90, drawing.words.language.show
    return "".join(svg.text(show(each), 45 * size, 2 * size, size, halo=svg.PAPER) for each in warnings.messages)


def png(drawing: Drawing) -> bytes:
    return paint(series([drawing], scale_of(drawing)), Painter())[0]
