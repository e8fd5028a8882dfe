import io
import random
import struct
import zlib

import pytest
from PIL import Image

from etatmajor import InputError
from etatmajor.formats.pictures import check_picture, measure, media_type, suffix


def png(width, height):
    """It claims this size, and has no pixels to speak of."""
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0), b"IDAT" + zlib.compress(b""), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def jpeg(width, height, frame=0xC0):
    """Its headers alone: a comment, a byte of padding, the frame and the start of a scan."""
    comment, scan = b"\xff\xfe\0\x04hi", b"\xff\xda\0\x08\1\1\0\0\x3f\0"
    header = struct.pack(">BBHBHH", 0xFF, frame, 11, 8, height, width) + b"\1\1\x11\0"
    return b"\xff\xd8" + comment + b"\xff" + header + scan


@pytest.mark.parametrize(
    ("picture", "kind", "ending"),
    [
        (png(15_000, 10_000), "image/png", ".png"),
        (jpeg(15_000, 10_000), "image/jpeg", ".jpg"),
        (jpeg(15_000, 10_000, frame=0xC2), "image/jpeg", ".jpg"),
    ],
)
def test_a_picture_at_the_limit_is_measured(picture, kind, ending):
    assert check_picture(picture) == (kind, (15_000, 10_000))
    assert (media_type(picture), suffix(picture)) == (kind, ending)


@pytest.mark.parametrize(
    "data", [b"", b"GIF89a", png(15_000, 10_001), png(0, 5), png(5, 5)[:-8], jpeg(60_000, 60_000), jpeg(5, 5)[:-1]]
)
def test_anything_else_is_refused(data):
    with pytest.raises(InputError, match="map: expected a PNG or JPEG image of at most 20 MB and 150 megapixels"):
        check_picture(data, "map")


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF"])
def test_a_damaged_picture_is_measured_or_refused_but_never_crashes(kind):
    Image.linear_gradient("L").resize((30, 20)).save(file := io.BytesIO(), kind)
    data, chance = file.getvalue(), random.Random(1)
    assert measure(data) == (None if kind == "GIF" else (f"image/{kind.lower()}", (30, 20)))
    for at in range(len(data)):
        for damaged in (data[:at], data[:at] + chance.randbytes(1) + data[at + 1 :]):
            assert (found := measure(damaged)) is None or found.media_type == f"image/{kind.lower()}"
