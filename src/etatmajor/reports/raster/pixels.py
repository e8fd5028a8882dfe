"""A picture in memory: laying colour on it, and saving it."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from etatmajor.reports.raster.coverage import FULL, Box, Runs
from etatmajor.reports.raster.lines import counted

Colours = NDArray[np.uint32]  # red in the lowest byte, then green and blue
Spots = NDArray[np.intp]  # an x and a y in each row

_AT_ONCE = 1 << 16  # pixels, which stay in the processor's cache
_LONG = 48  # a run of this many pixels is worth a step of Python
_SAMPLED = 7  # the palette is chosen from one pixel in so many, each way


class Sprite(NamedTuple):
    """The pixels that are not clear, from its origin."""

    xs: NDArray[np.int16]
    ys: NDArray[np.int16]
    colours: Colours
    weights: Colours
    box: Box


@lru_cache(maxsize=256)
def colour_of(name: str) -> int:
    return int.from_bytes(bytes(ImageColor.getrgb(name)), "little")


class Pixels:
    def __init__(self, rows: Colours) -> None:
        self.rows = rows
        self.height, self.width = rows.shape
        self._flat = rows.reshape(-1)
        self._covered: list[tuple[NDArray[np.int32], Colours]] | None = None

    @contextmanager
    def undoing(self) -> Iterator[None]:
        """What is painted in the block is taken off at its end. That costs far less than a copy of the picture."""
        self._covered = []
        yield
        for at, colours in reversed(self._covered):
            self._flat[at] = colours
        self._covered = None

    def paste(self, picture: Image.Image, left: int, top: int) -> None:
        for row in range(0, picture.height, 128):
            band = picture.crop((0, row, picture.width, min(row + 128, picture.height)))
            colours = np.frombuffer(band.tobytes("raw", "RGBX"), "<u4").reshape(band.height, band.width)
            self.rows[top + row : top + row + band.height, left : left + band.width] = colours

    def fill(self, runs: Runs, paint: int | Colours, opacity: float) -> None:
        """With a colour, or with the square tile of a pattern."""
        if isinstance(paint, int) and opacity == 1 and self._covered is None:
            solid = (runs.cover == FULL) & (runs.lengths >= _LONG)
            for start, length in zip(runs.starts[solid].tolist(), runs.lengths[solid].tolist(), strict=True):
                self._flat[start : start + length] = paint
            runs = Runs(*(each.compress(~solid) for each in runs))
        for starts, lengths, cover in _in_parts(runs):
            at, weights = (
                counted(starts.astype(np.intp), lengths),
                np.repeat((cover * (opacity * 256 / FULL)).astype("u4"), lengths),
            )
            if isinstance(paint, int):
                self._blend(at, np.uint32(paint), weights)
            else:
                (ys, xs), side = np.divmod(starts, self.width), len(paint)
                across = counted(xs, lengths)
                colours = paint.take(np.repeat(ys % side * side, lengths) + across - across // side * side)
                self._blend(at, colours, weights * weights_of(colours) >> 8)

    def stamp(self, sprite: Sprite, spots: Spots, clip: Box) -> None:
        """Its copies must not overlap."""
        (left, top, right, bottom), box = clip, sprite.box
        offsets, weights = sprite.ys.astype(np.intp) * self.width + sprite.xs, sprite.weights
        step = _AT_ONCE // (len(offsets) + 1) + 1
        for first in range(0, len(spots), step):
            xs, ys = spots[first : first + step].T[..., None]
            at = ys * self.width + xs + offsets
            if all(
                left <= x + box[0] and x + box[2] <= right and top <= y + box[1] and y + box[3] <= bottom
                for x, y in spots[first : first + step].tolist()
            ):
                self._blend(at, sprite.colours, weights)
                continue
            xs, ys = xs + sprite.xs, ys + sprite.ys
            copy, pixel = np.nonzero((left <= xs) & (xs < right) & (top <= ys) & (ys < bottom))
            self._blend(at[copy, pixel], sprite.colours[pixel], weights[pixel])

    def _blend(self, at: NDArray[np.intp], colours: Colours | np.uint32, weights: Colours) -> None:
        """Weights run to 256. Red and blue are far enough apart to be multiplied as one number."""
        under, rest = self._flat.take(at), 256 - weights
        if self._covered is not None:
            self._covered.append((at.astype(np.int32), under))
        outer = (under & 0xFF00FF) * rest + (colours & 0xFF00FF) * weights + 0x800080
        green = (under & 0xFF00) * rest + (colours & 0xFF00) * weights + 0x8000
        self._flat[at] = (outer & 0xFF00FF00 | green & 0xFF0000) >> 8

    def png(self, palette: bool) -> bytes:
        """A palette makes a drawing a third of the size, but would spoil a photograph."""
        made = io.BytesIO()
        (self._indexed() if palette else _image(self.rows)).save(made, "PNG", compress_level=4 if palette else 2)
        return made.getvalue()

    def _indexed(self) -> Image.Image:
        colours = _image(self.rows[::_SAMPLED, ::_SAMPLED]).quantize(256, Image.Quantize.FASTOCTREE)
        indexed, step = Image.new("P", (self.width, self.height), None), max(1, 4 * _AT_ONCE // self.width)
        indexed.putpalette(colours.getpalette() or [])
        for top in range(0, self.height, step):
            band = _image(self.rows[top : top + step])
            indexed.paste(band.quantize(palette=colours, dither=Image.Dither.NONE), (0, top))
        return indexed


def weights_of(colours: Colours) -> Colours:
    """From their opacity, which is in the highest byte."""
    return (colours >> 24) + (colours >> 31)


def _in_parts(runs: Runs) -> Iterator[Runs]:
    if runs.lengths.sum() <= _AT_ONCE:
        return iter([runs])
    ends = runs.lengths.cumsum()
    cuts = [*np.searchsorted(ends, range(0, ends[-1], _AT_ONCE)), len(ends)]
    return (Runs(*(each[first:last] for each in runs)) for first, last in pairwise(cuts))


def _image(rows: Colours) -> Image.Image:
    return Image.frombytes("RGB", rows.shape[::-1], np.ascontiguousarray(rows).data, "raw", "RGBX")
