"""The kind and size of a PNG or JPEG picture, and a part of one."""

import io
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from etatmajor.core import Message
from etatmajor.core.exif import SIDEWAYS, split_orientation
from etatmajor.formats.text import MAX_MEGABYTES, file_error

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

MOST_MEGAPIXELS = 150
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
    from PIL import GifImagePlugin, Image, JpegImagePlugin, PngImagePlugin

    # `Image.open` has a lower limit than MOST_MEGAPIXELS, which can be raised only for the whole process.
    for reader in (PngImagePlugin.PngImageFile, JpegImagePlugin.JpegImageFile, GifImagePlugin.GifImageFile):
        with suppress(*DAMAGED, Image.DecompressionBombError):
            return reader(io.BytesIO(data))
    return None


def cut(data: bytes, box: tuple[int, int, int, int]) -> tuple[bytes, tuple[int, int]]:
    """As much of that box as the upright picture has, and the left and top of that part."""
    from PIL import ImageOps

    (width, height), picture, made = check_picture(data).size, open_picture(data), io.BytesIO()
    assert picture
    left, top = min(max(box[0], 0), width - 1), min(max(box[1], 0), height - 1)
    part = left, top, max(left + 1, min(box[2], width)), max(top + 1, min(box[3], height))
    ImageOps.exif_transpose(picture).crop(part).save(made, picture.format, quality=90)
    return made.getvalue(), (left, top)


def media_type(picture: bytes) -> str:
    """Of a picture that has been checked."""
    return "image/png" if suffix(picture) == ".png" else "image/jpeg"


def suffix(picture: bytes) -> str:
    """Of a picture that has been checked."""
    return ".png" if picture.startswith(b"\x89PNG") else ".jpg"
