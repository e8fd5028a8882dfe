"""A phone stores a photograph as its sensor saw it, with a tag that says how to turn it.

Browsers obey the tag and typst does not. So a picture is measured as it is meant to be seen, and a drawing holds it
without the tag and turns it itself.

Pillow is not used for this. It removes the tag only by encoding the pixels again, decodes a whole PNG to look for it,
and also takes it from the XMP, which browsers ignore.
"""

import struct
from contextlib import suppress

ORIENTATION = 0x0112
_JPEG_MARK = b"Exif\0\0"
SIDEWAYS = (5, 6, 7, 8)  # these exchange its width and its height


def split_orientation(picture: bytes) -> tuple[int, bytes]:
    """The tag of a PNG or a JPEG, from 1 (upright) to 8, and the same picture with no tag to turn it."""
    with suppress(struct.error):
        start, end, exif = _in_png(picture) if picture.startswith(b"\x89PNG") else _in_jpeg(picture)
        if exif and (orientation := _read(exif)) != 1:
            return orientation, picture[:start] + picture[end:]
    return 1, picture


def _read(exif: bytes) -> int:
    order = {b"II": "<", b"MM": ">"}.get(exif[:2])
    if not order:
        return 1
    (table,) = struct.unpack_from(f"{order}I", exif, 4)
    (count,) = struct.unpack_from(f"{order}H", exif, table)
    for place in range(table + 2, table + 2 + 12 * count, 12):
        tag, _kind, _count, value = struct.unpack_from(f"{order}HHIH", exif, place)
        if tag == ORIENTATION and 1 <= value <= 8:
            return int(value)
    return 1


def _in_jpeg(picture: bytes) -> tuple[int, int, bytes]:
    """Where the segment starts and ends, and its content."""
    end = 2
    while True:
        start = end
        marker, length = struct.unpack_from(">HH", picture, start)
        end = start + 2 + length
        if not 0xFFC0 <= marker < 0xFFFF or marker == 0xFFDA:  # the pixels begin
            return 0, 0, b""
        if marker == 0xFFE1 and picture.startswith(_JPEG_MARK, start + 4):
            return start, end, picture[start + 4 + len(_JPEG_MARK) : end]


def _in_png(picture: bytes) -> tuple[int, int, bytes]:
    end = 8
    while True:
        start = end
        length, kind = struct.unpack_from(">I4s", picture, start)
        end = start + 12 + length
        if kind == b"IDAT":
            return 0, 0, b""
        if kind == b"eXIf":
            return start, end, picture[start + 8 : end - 4]
