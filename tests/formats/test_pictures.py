import struct

import pytest

from etatmajor import InputError
from etatmajor.formats.pictures import check_picture, media_type, suffix


def png(width, height):
    return b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR" + struct.pack(">II", width, height) + bytes(13) + b"IEND"


def jpeg(width, height, frame=0xC0):
    comment = b"\xff\xfe\0\x04hi"
    return b"\xff\xd8" + comment + b"\xff" + struct.pack(">BBHBHH", 0xFF, frame, 17, 8, height, width)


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
    "data", [b"", b"GIF89a", png(15_000, 10_001), png(0, 5), png(5, 5)[:-4], jpeg(60_000, 60_000), jpeg(5, 5)[:-1]]
)
def test_anything_else_is_refused(data):
    with pytest.raises(InputError, match="map: expected a PNG or JPEG image of at most 20 MB and 150 megapixels"):
        check_picture(data, "map")
