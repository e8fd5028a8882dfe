"""The kind and size of a PNG or JPEG picture, and a part of one."""

import io
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from etatmajor.core import Message
from etatmajor.core.exif import ORIENTATION, SIDEWAYS, split_orientation
from etatmajor.formats.text import MAX_MEGABYTES, file_error

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

MOST_MEGAPIXELS = 150
SHOWN_PIXELS, MOST_SHOWN_MEGAPIXELS = 1600, 25  # the longer side of a picture in a page; and what may be decoded for it
_MOST_CUT_PIXELS = 40_000_000
DAMAGED = (OSError, SyntaxError, ValueError)  # what Pillow raises for a bad file


class Header(NamedTuple):
    media_type: str
    size: tuple[int, int]  # width and height, in pixels, once it is turned upright


def check_picture(data: bytes, name: str = "") -> Header:
    """Refuse what is not a PNG or a JPEG within the limits."""
    header = measure(data)
    pixels = header.size[0] * header.size[1] if header else 0
    if not header or not 0 < pixels <= MOST_MEGAPIXELS * 10**6 or len(data) > MAX_MEGABYTES * 2**20:
        cause = Message(
            "expected a PNG or JPEG image of at most {size} MB and {most} megapixels",
            size=MAX_MEGABYTES,
            most=MOST_MEGAPIXELS,
        )
        raise file_error(name, cause)
    return header


def measure(data: bytes) -> Header | None:
    """None if it is neither a JPEG nor a whole PNG."""
    if (picture := open_picture(data)) and picture.format != "GIF":
        with suppress(*DAMAGED, IndexError):  # the last, for a PNG with no pixels
            picture.verify()
            width, height = picture.size
            sideways = split_orientation(data)[0] in SIDEWAYS
            return Header(media_type(data), (height, width) if sideways else (width, height))
    return None


def open_picture(data: bytes) -> "ImageFile | None":
    """A PNG, JPEG or GIF, of which only the header has been read."""
    from PIL import Image

    from etatmajor.core import scans

    with suppress(*DAMAGED, Image.DecompressionBombError):
        return scans.opened(data)
    return None


def decoding_megabytes(data: bytes) -> float:
    """About what `core.scans` needs for a picture that has been checked, with the picture that it gives."""
    picture = open_picture(data)
    assert picture
    return min(12 * picture.width * picture.height / 2**20, 450) + 3 * len(data) / 2**20


def cut(data: bytes, box: tuple[int, int, int, int]) -> tuple[bytes, tuple[int, int]]:
    """As much of that box as the upright picture has, and the left and top of that part.

    It stays whole if cutting it would take too much memory.
    """
    from PIL import ImageOps

    from etatmajor.core import scans

    (width, height), picture, made = check_picture(data).size, open_picture(data), io.BytesIO()
    assert picture
    left, top = min(max(box[0], 0), width - 1), min(max(box[1], 0), height - 1)
    part = left, top, max(left + 1, min(box[2], width)), max(top + 1, min(box[3], height))
    picture.getexif()[ORIENTATION] = split_orientation(data)[0]  # Pillow would also obey tags that no browser does
    size = part[2] - left, part[3] - top
    if size[0] * size[1] > _MOST_CUT_PIXELS:
        return data, (0, 0)
    if width * height <= _MOST_CUT_PIXELS or picture.mode in ("1", "P"):
        ImageOps.exif_transpose(picture, in_place=True)
        kept = picture.crop(part)
    else:
        try:
            kept = scans.part(data, (left / width, top / height, part[2] / width, part[3] / height), size, "white")
        except scans.Undecodable:
            return data, (0, 0)
    kept.save(made, picture.format, quality=90)
    return made.getvalue(), (left, top)


def for_showing(data: bytes, name: str) -> tuple[bytes, tuple[int, int]]:
    """An upright JPEG that fits a screen, and its size. Only the pixels are copied, so it has no metadata."""
    from PIL import Image, ImageOps

    (width, height), picture, made = check_picture(data, name).size, open_picture(data), io.BytesIO()
    assert picture
    picture.draft("RGB", (SHOWN_PIXELS, SHOWN_PIXELS))  # a JPEG is then decoded at a fraction of its size
    if picture.width * picture.height > MOST_SHOWN_MEGAPIXELS * 10**6:
        cause = Message(
            "it has {width} × {height} pixels, and the limit is {most} megapixels",
            width=width,
            height=height,
            most=MOST_SHOWN_MEGAPIXELS,
        )
        raise file_error(name, cause)
    try:
        upright = ImageOps.exif_transpose(picture)
        if upright.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to white
            upright = upright.point(lambda level: level / 256)
        upright = upright.convert("RGBA")
    except DAMAGED:
        raise file_error(name, Message("the picture is damaged or cut short")) from None
    upright.thumbnail((SHOWN_PIXELS, SHOWN_PIXELS))
    plain = Image.new("RGB", upright.size, "white")
    plain.paste(upright, mask=upright)
    plain.save(made, "JPEG", quality=85)
    return made.getvalue(), plain.size


def media_type(picture: bytes) -> str:
    """Of a picture that has been checked."""
    return "image/png" if suffix(picture) == ".png" else "image/jpeg"


def suffix(picture: bytes) -> str:
    """Of a picture that has been checked."""
    return ".png" if picture.startswith(b"\x89PNG") else ".jpg"
