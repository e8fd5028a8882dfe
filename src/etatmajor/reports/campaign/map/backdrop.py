"""A map's own picture. It may have 150 megapixels, so a drawing takes only the part that it shows, at its own size."""

import io

from PIL import Image

from etatmajor.core import Message, scans
from etatmajor.reports import notes, svg
from etatmajor.reports.campaign.map.canvas import Canvas

MOST_SIDE = 1600  # of a reduced copy, in pixels

LEFT_OUT = Message(
    "Warning: the map’s image is left out of the PNG pictures, since it is damaged or takes too much memory to read. "
    "Save it again as a PNG, or as a JPEG that is not progressive."
)


def part(canvas: Canvas, scale: float) -> tuple[Image.Image, tuple[int, int]] | None:
    """What the canvas shows of it, at that many pixels for each of its own, and where that begins."""
    try:
        return _part(canvas, scale)
    except scans.Undecodable:
        notes.add(LEFT_OUT)
        return None


def _part(canvas: Canvas, scale: float) -> tuple[Image.Image, tuple[int, int]] | None:
    atlas = canvas.chart.atlas
    assert atlas.image and atlas.size
    # As in the SVG, a picture that is not of the atlas's shape keeps its own, and is centred.
    (width, height), own = atlas.size, scans.size_of(atlas.image)
    fit = min(width / own[0], height / own[1])
    size = own[0] * fit, own[1] * fit
    corner = canvas.point(((width - size[0]) / 2, (height - size[1]) / 2))
    spans, shares = [], []
    for start, units, most in zip(corner, size, (canvas.width, canvas.height), strict=True):
        length = units * canvas.scale
        spans.append([round(min(max(edge, 0), most) * scale) for edge in (start, start + length)])
        shares.append([min(max((edge / scale - start) / length, 0), 1) for edge in spans[-1]])
    (left, right), (top, bottom), (across, down) = *spans, shares
    if left == right or top == bottom:
        return None
    box = across[0], down[0], across[1], down[1]
    return scans.part(atlas.image, box, (right - left, bottom - top), svg.PAPER), (left, top)


def reduced(canvas: Canvas, most_side: int = 0) -> str:
    """As SVG, for the small drawings."""
    scale = min(1, (most_side or MOST_SIDE) / max(canvas.width, canvas.height))
    if not (found := part(canvas, scale)):
        return ""
    (picture, (left, top)), made = found, io.BytesIO()
    picture.save(made, "JPEG", quality=85)
    image = svg.image(made.getvalue(), "image/jpeg", picture.width / scale, picture.height / scale)
    return svg.placed((left / scale, top / scale), image)
