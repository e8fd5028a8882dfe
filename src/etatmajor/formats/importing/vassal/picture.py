"""The boards' images as the one PNG or JPEG that a supply map is drawn on."""

import io
import math
from typing import TYPE_CHECKING

from etatmajor.core import Message, tidy
from etatmajor.core.exif import split_orientation
from etatmajor.formats.importing.result import Warnings
from etatmajor.formats.importing.vassal.boards import Laid
from etatmajor.formats.importing.vassal.hexes import Point
from etatmajor.formats.importing.vassal.lattice import Lattice
from etatmajor.formats.pictures import DAMAGED, MOST_MEGAPIXELS, measure, open_picture, suffix
from etatmajor.formats.text import MAX_MEGABYTES
from etatmajor.supply.map import MapImage

if TYPE_CHECKING:
    from PIL.Image import Image

_JOINED_PIXELS = (16_000_000, 4_000_000)  # the second is sure to fit in a file


def make_picture(lattice: Lattice, warnings: Warnings) -> MapImage | None:
    boards = [laid for laid in lattice.boards if laid.picture]
    sheets = lattice.grid.sheets
    ends = lattice.pixel(sheets[0].cell(*sheets[0].first)), lattice.pixel(sheets[-1].cell(*sheets[-1].last))
    if not boards:
        return None
    main = lattice.main.laid
    if min(abs(ends[0][axis] - ends[1][axis]) for axis in (0, 1)) < lattice.main.grid.dy / 4:
        why = Message("the map is too narrow to draw on it")
    elif any(math.prod(laid.size or ()) > MOST_MEGAPIXELS * 10**6 for laid in boards):
        why = Message("it is above the limit of {most} megapixels", most=MOST_MEGAPIXELS)
    elif image := (boards == [main] and _image(main.picture or b"", *ends)) or _joined(boards, main, ends):
        return image
    else:
        why = Message("the image is damaged")
    names = ", ".join(dict.fromkeys(tidy(laid.board.image) for laid in boards))
    warnings.append(Message("the board image {name} is left out: {why}", name=names, why=why))
    return None


def _image(data: bytes, first: Point, last: Point) -> MapImage | None:
    data = split_orientation(data)[1]  # its hexes are placed on the pixels as they are stored
    found = measure(data)
    if not found or len(data) > MAX_MEGABYTES * 2**20:
        return None
    first, last = ((round(x, 2), round(y, 2)) for x, y in (first, last))
    return MapImage("board" + suffix(data), data, *found, first, last)


def _resized(data: bytes, size: tuple[int, int]) -> "Image | None":
    from etatmajor.core import scans

    if not (picture := open_picture(data)):
        return None
    try:
        if picture.width * picture.height > _JOINED_PIXELS[0]:
            return scans.part(split_orientation(data)[1], (0, 0, 1, 1), size, "white").convert("RGBA")
        return picture.convert("RGBA").resize(size)
    except (*DAMAGED, scans.Undecodable):
        return None


def _joined(boards: list[Laid], main: Laid, ends: tuple[Point, Point]) -> MapImage | None:
    """Several boards, a GIF or too large a file: redrawn the way up that the main board is."""
    from PIL import Image

    boxes = []
    for laid in boards:
        xs, ys = zip(*(main.local(laid.on_map(corner)) for corner in ((0, 0), laid.size or (0, 0))), strict=True)
        boxes.append((min(xs), min(ys), max(xs), max(ys)))
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    width, height = max(box[2] for box in boxes) - left, max(box[3] for box in boxes) - top
    for pixels in _JOINED_PIXELS:
        scale = min(1, math.sqrt(pixels / (width * height)), 16_000 / max(width, height))
        whole = Image.new("RGB", (max(1, round(width * scale)), max(1, round(height * scale))), "white")
        for laid, box in zip(boards, boxes, strict=True):
            x0, y0, x1, y1 = (round((at - origin) * scale) for at, origin in zip(box, (left, top) * 2, strict=True))
            if not (part := _resized(laid.picture or b"", (max(1, x1 - x0), max(1, y1 - y0)))):
                return None
            part = part.rotate(180 * (laid.reversed != main.reversed))
            whole.paste(part, (x0, y0), part)
        whole.save(data := io.BytesIO(), "PNG", compress_level=3)
        if image := _image(data.getvalue(), *(((x - left) * scale, (y - top) * scale) for x, y in ends)):
            return image
    return None
