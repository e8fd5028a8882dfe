"""PNG and JPEG pictures, known by their headers alone: nothing here decodes one."""

import struct
from typing import NamedTuple

from etatmajor.core.messages import Message
from etatmajor.formats.text import MAX_MEGABYTES, file_error

MOST_MEGAPIXELS = 150
_PNG = b"\x89PNG\r\n\x1a\n"
_JPEG = b"\xff\xd8"
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


class Header(NamedTuple):
    media_type: str
    size: tuple[int, int]  # width and height, in pixels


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
    if data.startswith(_PNG) and b"IEND" in data[24:]:
        width, height = struct.unpack_from(">II", data, 16)
        return Header("image/png", (width, height))
    return _measure_jpeg(data) if data.startswith(_JPEG) else None


def _measure_jpeg(data: bytes) -> Header | None:
    """Walk the segments as far as the frame's header."""
    at = len(_JPEG)
    while at + 9 <= len(data) and data[at] == 0xFF:
        marker, length, _, height, width = struct.unpack_from(">xBHBHH", data, at)
        if marker in _JPEG_FRAMES:
            return Header("image/jpeg", (width, height))
        at += 1 if marker == 0xFF else 2 + length  # 0xFF may be repeated, as padding
    return None


def media_type(picture: bytes) -> str:
    """Of a picture that has been checked."""
    return "image/png" if picture.startswith(_PNG) else "image/jpeg"


def suffix(picture: bytes) -> str:
    """Of a picture that has been checked."""
    return ".png" if picture.startswith(_PNG) else ".jpg"
