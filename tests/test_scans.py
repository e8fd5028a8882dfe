"""Decoding a part of a picture in strips, against decoding it whole."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from etatmajor.core import scans
from etatmajor.formats import pictures

BOX, SIZE = (0.25, 0.1, 1, 0.9), (50, 37)
YS, XS = np.indices((90, 120))
SMOOTH = np.stack([2 * XS, 2 * YS, XS + YS, 255 - XS], axis=2).astype(np.uint8)


@pytest.fixture(autouse=True)
def thin_strips(monkeypatch):
    monkeypatch.setattr(scans, "_STRIP_PIXELS", 500)


def saved(picture, kind="PNG", **options):
    picture.save(made := io.BytesIO(), kind, **options)
    return made.getvalue()


def error(data):
    whole = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGBA")
    whole = Image.alpha_composite(Image.new("RGBA", whole.size, "yellow"), whole).convert("RGB")
    wanted = whole.resize(SIZE, box=[share * whole.size[axis % 2] for axis, share in enumerate(BOX)])
    return np.abs(np.asarray(scans.part(data, BOX, SIZE, "yellow"), int) - np.asarray(wanted)).max()


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA"])
def test_every_kind_of_png(mode):
    noise = np.random.default_rng(0).integers(0, 60, SMOOTH.shape, np.uint8)
    assert error(saved(Image.fromarray(SMOOTH // 2 + noise).convert(mode))) <= 2


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photograph_is_set_upright(orientation):
    (exif := Image.Exif())[0x0112] = orientation
    assert error(saved(Image.fromarray(SMOOTH[..., :3]), "JPEG", exif=exif, quality=95)) <= 4


def by_hand(passes, depth, kind, interlaced):
    """Pillow writes neither 16 bits of colour nor interlaced rows. Each row is stored less the one above."""
    rows = b""
    for each in passes:
        stored = (each.astype(int) * 256 + 77 if depth == 16 else each).astype(f">u{depth // 8}")
        stored = np.frombuffer(stored.tobytes(), np.uint8).reshape(len(each), -1)
        rows += b"".join(b"\2" + row.tobytes() for row in np.diff(stored, axis=0, prepend=np.uint8(0)))
    head = struct.pack(">IIBBBBB", 120, 90, depth, kind, 0, 0, interlaced)
    chunks = b"IHDR" + head, b"IDAT" + zlib.compress(rows), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks
    )


@pytest.mark.parametrize(("kind", "channels"), [(2, [0, 1, 2]), (4, [0, 3]), (6, [0, 1, 2, 3])])
def test_sixteen_bits_and_interlaced_rows(kind, channels):
    whole = SMOOTH[..., channels]
    assert error(by_hand([whole], 16, kind, False)) <= 2
    passes = [whole[y::down, x::across] for x, y, across, down in (*scans._PASSES, (0, 1, 1, 2))]
    assert error(by_hand(passes, 8, kind, True)) <= 4


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_picture_that_is_cut_short_is_undecodable(kind):
    data = saved(Image.fromarray(SMOOTH[..., :3]), kind)
    with pytest.raises(scans.Undecodable):
        scans.part(data[: len(data) * 2 // 3], (0, 0, 1, 1), SIZE, "white")


def test_a_large_picture_is_cut_in_strips_and_too_large_a_part_is_not_cut(monkeypatch):
    monkeypatch.setattr(pictures, "_MOST_CUT_PIXELS", 2000)
    data = saved(Image.fromarray(SMOOTH[..., :3]))
    part, corner = pictures.cut(data, (10, 20, 50, 60))
    assert corner == (10, 20)
    assert np.array_equal(Image.open(io.BytesIO(part)), SMOOTH[20:60, 10:50, :3])
    assert pictures.cut(data, (10, 20, 110, 60)) == (data, (0, 0))
