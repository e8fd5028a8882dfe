"""Drawings as PNG with a palette, which is a third of the size but would spoil a photograph."""

import io
import struct

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray
from PIL import Image, ImageChops
from PIL.PngImagePlugin import putchunk

from etatmajor.reports.raster.pixels import Colours, Pixels, image_of

_BACKDROP_COLOURS, _OTHER_COLOURS = (52, 32), (84, 72)  # common ones and rare ones; more would make larger files
_FAR = 20  # levels of red, green or blue
_SAMPLED = 7  # a palette is chosen from one pixel in so many
_BAND = 1 << 17  # pixels, which stay in the processor's cache


class Paletted:
    """A backdrop, reduced once to its own colours. What is painted over it later adds to the palette."""

    def __init__(self, backdrop: Pixels, sampled_rows: int) -> None:
        self._pixels = backdrop
        self._colours = _chosen(backdrop.rows[:sampled_rows:_SAMPLED, ::_SAMPLED], *_BACKDROP_COLOURS)
        palette = _palette(self._colours)
        self._rows = np.zeros((backdrop.height, 1 + backdrop.width), np.uint8)  # PNG begins a row with its filter, 0
        for top in range(0, backdrop.height, step := 1 + _BAND // backdrop.width):
            self._rows[top : top + step, 1:] = _numbers(backdrop.rows[top : top + step], palette)

    def png(self, changed: NDArray[np.int32], height: int) -> bytes:
        """The picture's first rows as they are now. It differs from the backdrop only at the `changed` pixels."""
        colours, numbers, covered = self._pixels.rows.reshape(1, -1), self._rows.reshape(-1), []
        listed = self._colours + _chosen(colours.take(changed[::_SAMPLED], 1), *_OTHER_COLOURS)
        palette = _palette(listed)
        for first in range(0, len(changed), _BAND):
            pixels = changed[first : first + _BAND]
            at = (pixels + pixels // self._pixels.width + 1).astype(np.intp)
            covered.append((at.astype(np.int32), numbers.take(at)))
            numbers[at] = _numbers(colours.take(pixels, 1), palette)[0]
        # Not Pillow's writer, which takes nine times as long.
        (made := io.BytesIO()).write(b"\x89PNG\r\n\x1a\n")
        putchunk(
            made, b"IHDR", struct.pack(">IIBBBBB", self._pixels.width, height, 8, 3, 0, 0, 0)
        )  # 8 bits, with a palette
        putchunk(made, b"PLTE", listed)
        putchunk(made, b"IDAT", isal_zlib.compress(self._rows[:height].data, 2))
        putchunk(made, b"IEND")
        for places, under in reversed(covered):
            numbers[places.astype(np.intp)] = under
        return made.getvalue()


def _chosen(sample: Colours, common: int, rare: int) -> bytes:
    """Colours for most pixels, then for those that are far from all of these, such as a single sign in the legend."""
    image = image_of(sample)
    reduced = image.quantize(common, Image.Quantize.FASTOCTREE)
    errors = np.asarray(ImageChops.difference(image, reduced.convert("RGB")))
    far = sample[(errors[..., 0] > _FAR) | (errors[..., 1] > _FAR) | (errors[..., 2] > _FAR)]
    more = image_of(far[None]).quantize(rare, Image.Quantize.FASTOCTREE).getpalette() if len(far) else None
    return bytes([*(reduced.getpalette() or ()), *(more or ())])


def _palette(colours: bytes) -> Image.Image:
    (palette := Image.new("P", (1, 1))).putpalette(colours)
    return palette


def _numbers(rows: Colours, palette: Image.Image) -> NDArray[np.uint8]:
    return np.asarray(image_of(rows).quantize(palette=palette, dither=Image.Dither.NONE))
