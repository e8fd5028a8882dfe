import base64
import io
import random
import re
import struct
import zlib

import pytest
from PIL import Image, ImageOps

from etatmajor import InputError
from etatmajor.core.exif import split_orientation
from etatmajor.formats.campaign import parse_position
from etatmajor.formats.campaign.atlas import make_atlas
from etatmajor.formats.pictures import check_picture, cut, measure, media_type, suffix
from etatmajor.formats.supply import read_example
from etatmajor.formats.supply.uploads import scan_from
from etatmajor.reports import svg
from etatmajor.reports.campaign.map.background import sea_and_land
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.geometry import Chart
from etatmajor.reports.supply import draw_position
from etatmajor.reports.typeset import to_png
from etatmajor.supply.editing.map import change_map
from tests.campaign.front import TOML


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


def photograph(kind, orientation, endian="<"):
    """Wider than it is high, with a colour in each corner."""
    picture, exif, saved = Image.new("RGB", (64, 32), "white"), Image.Exif(), io.BytesIO()
    for colour, box in {"red": (0, 0, 32, 16), "blue": (32, 0, 64, 16), "lime": (0, 16, 32, 32)}.items():
        picture.paste(colour, box)
    exif.endian, exif[0x010F], exif[0x0112] = endian, "A phone", orientation
    picture.save(saved, kind, exif=exif)
    return saved.getvalue()


def corners(picture):
    spots = [(picture.width * x // 4, picture.height * y // 4) for x in (1, 3) for y in (1, 3)]
    return [[value > 127 for value in picture.convert("RGB").getpixel(spot)] for spot in spots]


@pytest.mark.parametrize(("kind", "endian"), [("JPEG", "<"), ("JPEG", ">"), ("PNG", ">")])
@pytest.mark.parametrize("orientation", range(10))
def test_a_photograph_is_measured_and_drawn_upright(kind, endian, orientation):
    data = photograph(kind, orientation, endian)
    upright, header = ImageOps.exif_transpose(Image.open(io.BytesIO(data))), check_picture(data)
    assert header.size == upright.size
    drawing = svg.picture(*header.size, "", svg.image(data, header.media_type, *header.size))
    assert corners(Image.open(io.BytesIO(to_png(drawing, header.size[0])))) == corners(upright)
    # A browser, which obeys the tag, must not turn it a second time.
    held = Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]+)', drawing)[1])))
    assert corners(ImageOps.exif_transpose(held)) == corners(held)


@pytest.mark.parametrize("orientation", [1, 3, 6])
def test_a_part_is_cut_from_the_photograph_as_it_is_drawn(orientation):
    data = photograph("JPEG", orientation)
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    if orientation == 1:  # an editor has left a turn in the XMP alone, which no browser obeys
        note = b'http://ns.adobe.com/xap/1.0/\0<x tiff:Orientation="6"/>'
        upright.save(bare := io.BytesIO(), "JPEG")
        data = b"\xff\xd8\xff\xe1" + struct.pack(">H", len(note) + 2) + note + bare.getvalue()[2:]
    part = cut(data, (0, 0, 100, 100))[0]
    assert (measure(part).size, corners(Image.open(io.BytesIO(part)))) == (upright.size, corners(upright))


def test_a_damaged_tag_leaves_a_photograph_as_it_is_stored():
    data = photograph("JPEG", 6)
    start = data.index(b"Exif") + 6
    for damaged in (data[: start + 20], data[:start] + b"XX" + data[start + 2 :], data.replace(b"*\0\x08", b"*\0\xff")):
        assert split_orientation(damaged) == (1, damaged)


def test_a_campaign_and_a_board_both_draw_a_photograph_upright():
    data, position = photograph("JPEG", 6), parse_position(TOML)
    atlas, scan = make_atlas(position.map, {"image": data}), scan_from(data, "photo.jpg")
    assert atlas.size == scan.size == (32, 64)
    board = change_map(read_example("lessons"), image=scan)
    for drawing in (sea_and_land(Canvas(Chart(position.map, atlas), None)), draw_position(board)):
        assert re.search(r'<image [^>]*transform="matrix\(0 1 -1 0 ', drawing)
