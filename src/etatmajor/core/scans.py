"""Decoding a part of a very large picture, at a smaller size, in little memory.

Pillow holds four bytes a pixel, which is 600 MB at the limit. So a PNG is decoded in strips, and a JPEG at a fraction.
"""

import io
import math
import struct
import zlib
from collections.abc import Iterator

from PIL import GifImagePlugin, Image, ImageFile, JpegImagePlugin, PngImagePlugin

from etatmajor.core.exif import SIDEWAYS, split_orientation

Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the upright picture

MOST_DECODED_BYTES = 300 * 2**20
_STRIP_PIXELS = 2_000_000
_CHANNELS = {"LA": 2, "RGB": 3, "RGBA": 4}  # Pillow holds a PNG of any other kind in one or two bytes a pixel
_PASSES = (0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)  # all but the last
_DAMAGE = OSError, SyntaxError, ValueError, zlib.error, struct.error
_T = Image.Transpose
_UPRIGHT = {
    2: _T.FLIP_LEFT_RIGHT,
    3: _T.ROTATE_180,
    4: _T.FLIP_TOP_BOTTOM,
    5: _T.TRANSPOSE,
    6: _T.ROTATE_270,
    7: _T.TRANSVERSE,
    8: _T.ROTATE_90,
}


class Undecodable(Exception):
    """The picture is damaged, or of a kind that cannot be decoded in so little memory."""


def size_of(data: bytes) -> tuple[int, int]:
    """Its width and height when it is upright."""
    orientation, data = split_orientation(data)
    try:
        width, height = opened(data).size
    except _DAMAGE:
        raise Undecodable from None
    return (height, width) if orientation in SIDEWAYS else (width, height)


def opened(data: bytes) -> ImageFile.ImageFile:
    """`Image.open` refuses the largest maps, and its limit can be raised only for the whole process."""
    readers = {b"\xff": JpegImagePlugin.JpegImageFile, b"G": GifImagePlugin.GifImageFile}
    return readers.get(data[:1], PngImagePlugin.PngImageFile)(io.BytesIO(data))


def part(data: bytes, box: Box, size: tuple[int, int], paper: str) -> Image.Image:
    """That part of a PNG, JPEG or GIF, upright and at that size. What is clear takes the colour of the paper."""
    orientation, data = split_orientation(data)
    left, top, right, bottom = box
    if orientation in (2, 3, 6, 7):
        left, right = 1 - right, 1 - left
    if orientation in (3, 4, 7, 8):
        top, bottom = 1 - bottom, 1 - top
    box = left, top, right, bottom
    if orientation in SIDEWAYS:
        box, size = (top, left, bottom, right), (size[1], size[0])
    try:
        whole, strips = _jpeg(data, box, size) if data.startswith(b"\xff") else _lossless(data)
        picture = _resized(strips, whole, box, size, paper)
    except _DAMAGE:
        raise Undecodable from None
    return picture.transpose(_UPRIGHT[orientation]) if orientation in _UPRIGHT else picture


def _resized(
    strips: Iterator[Image.Image], whole: tuple[int, int], box: Box, size: tuple[int, int], paper: str
) -> Image.Image:
    """Each strip is brought to its width, and joined to the last rows of those before so that no seam shows."""
    left, top, right, bottom = (share * whole[axis % 2] for axis, share in enumerate(box))
    step = (bottom - top) / size[1]  # rows of the picture in a row of the result
    reach = math.ceil(2 * max(step, 1)) + 1
    result, held = Image.new("RGB", size), Image.new("RGB", (size[0], 0))
    read = done = 0
    for strip in strips:
        read += strip.height
        if read < top - reach:
            continue
        narrow = _on_paper(strip, paper).resize((size[0], strip.height), box=(left, 0, right, strip.height))
        held = held.crop((0, max(0, held.height - 3 * reach), size[0], held.height + strip.height))
        held.paste(narrow, (0, held.height - strip.height))
        ready = size[1] if read == whole[1] else min(size[1], math.floor((read - reach - top) / step))
        if ready > done:
            first, last = (min(top + row * step - read + held.height, held.height) for row in (done, ready))
            result.paste(held.resize((size[0], ready - done), box=(0, first, size[0], last)), (0, done))
            done = ready
        if done == size[1]:
            break
    return result


def _on_paper(strip: Image.Image, paper: str) -> Image.Image:
    if strip.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to white
        strip = strip.point(lambda level: level / 256).convert("L")
    if not strip.has_transparency_data:
        return strip.convert("RGB")
    plain, strip = Image.new("RGB", strip.size, paper), strip.convert("RGBA")
    plain.paste(strip, mask=strip)
    return plain


def _jpeg(data: bytes, box: Box, size: tuple[int, int]) -> tuple[tuple[int, int], Iterator[Image.Image]]:
    picture = JpegImagePlugin.JpegImageFile(io.BytesIO(data))
    (width, height), room = picture.size, float(MOST_DECODED_BYTES)
    if picture.info.get("progressive"):  # its decoder holds two bytes for each sample, whatever the size asked for
        samples = [across * down for _, across, down, _ in picture.layer]
        room += 170 * 2**20 - 2 * width * height * sum(samples) / max(samples)
    fits = [by for by in (1, 2, 4, 8) if 4 * width * height / by**2 <= min(room, MOST_DECODED_BYTES)]
    if not fits:
        raise Undecodable
    spare = min(width * (box[2] - box[0]) / size[0], height * (box[3] - box[1]) / size[1])
    by = max(each for each in fits if each <= max(spare, fits[0]))
    picture.draft(None, (max(1, width // by), max(1, height // by)))
    picture.load()  # so that the decoder's memory is free again before the result takes its own
    return picture.size, _cut(picture)


def _cut(picture: Image.Image) -> Iterator[Image.Image]:
    rows = _STRIP_PIXELS // picture.width + 1
    for top in range(0, picture.height, rows):
        yield picture.crop((0, top, picture.width, min(top + rows, picture.height)))


def _lossless(data: bytes) -> tuple[tuple[int, int], Iterator[Image.Image]]:
    picture = opened(data)
    (width, height), depth, kind = picture.size, data[24] // 8, data[25]
    if picture.mode not in _CHANNELS or width * height <= _STRIP_PIXELS or height == 1:
        return picture.size, _cut(picture)
    mode, skipped = {2: "RGB", 4: "LA", 6: "RGBA"}[kind], 0
    pixel = _CHANNELS[mode] * depth
    if picture.info.get("interlace"):  # the last pass has every other row, whole, which must do
        passes = [(len(range(x, width, across)), len(range(y, height, down))) for x, y, across, down in _PASSES]
        skipped, height = sum(rows * (1 + columns * pixel) for columns, rows in passes if columns), height // 2
    return (width, height), _strips(
        _Inflater(data, skipped), mode, (width, height), depth, picture.info.get("transparency")
    )


def _strips(stream: "_Inflater", mode: str, size: tuple[int, int], depth: int, clear: object) -> Iterator[Image.Image]:
    """A row is stored as its difference from the one above, so each strip begins with the row above it."""
    width, height = size
    length, most = width * _CHANNELS[mode] * depth, _STRIP_PIXELS // width + 1
    above, kind = bytearray(length), (mode if depth == 1 else "RGBA" if mode == "LA" else mode)
    for top in range(0, height, most):
        rows = min(most, height - top)
        stored = zlib.compress(b"\0" + above + stream.read(rows * (length + 1)), 0)
        strip = Image.frombytes(kind, (width, rows + 1), stored, "zip", mode if depth == 1 else f"{mode};16B")
        above[::depth] = strip.crop((0, rows, width, rows + 1)).convert(mode).tobytes()  # low bytes affect no high one
        strip = strip.crop((0, 1, width, rows + 1))
        if depth == 1 and clear:
            strip.info["transparency"] = clear
        yield strip


class _Inflater:
    """A PNG's rows, as they are stored."""

    def __init__(self, data: bytes, skipped: int) -> None:
        chunks, at = [], 8
        while at + 8 <= len(data):
            length, kind = struct.unpack_from(">I4s", data, at)
            chunks += [memoryview(data)[at + 8 : at + 8 + length]] * (kind == b"IDAT")
            at += 12 + length
        self._chunks, self._zlib = iter(chunks), zlib.decompressobj()
        for done in range(0, skipped, _STRIP_PIXELS):
            self.read(min(_STRIP_PIXELS, skipped - done))

    def read(self, count: int) -> bytearray:
        found = bytearray()
        while len(found) < count:
            more = self._zlib.unconsumed_tail or next(self._chunks, None)
            found += (got := self._zlib.decompress(more or b"", count - len(found)))
            if not got and (more is None or self._zlib.eof):
                raise Undecodable
        return found
