"""A picture in memory: laying colour on it, and saving it."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from etatmajor.reports.raster.coverage import FULL, Box, Runs
from etatmajor.reports.raster.lines import counted

Colours = NDArray[np.uint32]  # red in the lowest byte, then green, blue and opacity, by which the three are multiplied
Spots = Sequence[Sequence[int]]  # each is an x and a y

_AT_ONCE = 1 << 16  # pixels, which stay in the processor's cache
_LONG = 80  # a run of this many pixels is worth a step of Python


class Sprite(NamedTuple):
    """The pixels that are not clear, from its origin."""

    xs: NDArray[np.int16]
    ys: NDArray[np.int16]
    colours: Colours
    box: Box


@lru_cache(maxsize=256)
def colour_of(name: str) -> int:
    return int.from_bytes(bytes([*ImageColor.getrgb(name), 255]), "little")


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
            self._flat[at.astype(np.intp)] = colours  # twice as quick as with the short numbers
        self._covered = None

    def changed(self) -> NDArray[np.int32]:
        """The numbers of the pixels painted so far within `undoing`."""
        return np.concatenate([at for at, _ in self._covered or ()])

    def paste(self, picture: Image.Image, left: int, top: int) -> None:
        for row in range(0, picture.height, 128):
            band = picture.crop((0, row, picture.width, min(row + 128, picture.height)))
            colours = np.frombuffer(band.tobytes("raw", "RGBX"), "<u4").reshape(band.height, band.width)
            self.rows[top + row : top + row + band.height, left : left + band.width] = colours

    def fill(self, runs: Runs, paint: int | Colours, opacity: float) -> None:
        """With a colour, or with the square tile of a pattern."""
        if isinstance(paint, int) and opacity == 1 and self._covered is None:
            solid = runs.cover == FULL
            self._fill_solid(Runs(*(each.compress(solid) for each in runs)), paint)
            runs = Runs(*(each.compress(~solid) for each in runs))
        clear = np.rint(255 - np.arange(FULL + 1) * (opacity * 255 / FULL)).astype(np.uint32)  # for each cover
        for starts, lengths, cover in _in_parts(runs):
            if isinstance(paint, int):
                colours = np.repeat(faded(np.full(FULL + 1, paint, np.uint32), clear).take(cover), lengths)
            else:
                (ys, xs), side = np.divmod(starts, self.width), len(paint)
                across = counted(xs, lengths)
                colours = paint.take(np.repeat(ys % side * side, lengths) + across - across // side * side)
                colours = faded(colours, np.repeat(clear.take(cover), lengths))
            self._blend(counted(starts.astype(np.intp), lengths), colours)

    def _fill_solid(self, runs: Runs, colour: int) -> None:
        long, flat, paint = runs.lengths >= _LONG, self._flat, np.array(colour, np.uint32)
        for start, end in zip(runs.starts[long].tolist(), (runs.starts + runs.lengths)[long].tolist(), strict=True):
            flat[start:end] = paint
        for starts, lengths, _ in _in_parts(Runs(*(each.compress(~long) for each in runs))):
            flat[counted(starts.astype(np.intp), lengths)] = paint

    def stamp(self, sprite: Sprite, spots: Spots, clip: Box) -> None:
        """Its copies must not overlap."""
        (left, top, right, bottom), box = clip, sprite.box
        offsets, within = sprite.ys.astype(np.intp) * self.width + sprite.xs, []
        for x, y in spots:
            if left <= x + box[0] and x + box[2] <= right and top <= y + box[1] and y + box[3] <= bottom:
                within.append(y * self.width + x)
            else:
                xs, ys = sprite.xs.astype(np.intp) + x, sprite.ys.astype(np.intp) + y
                shown = (left <= xs) & (xs < right) & (top <= ys) & (ys < bottom)
                self._blend(offsets[shown] + (y * self.width + x), sprite.colours[shown])
        if len(within) == 1:  # as for every word and counter
            self._blend(offsets + within.pop(), sprite.colours)
        for first in range(0, len(within), step := _AT_ONCE // (len(offsets) + 1) + 1):
            some = within[first : first + step]
            self._blend(np.add.outer(some, offsets).ravel(), np.tile(sprite.colours, len(some)))

    def _blend(self, at: NDArray[np.intp], colours: Colours) -> None:
        under = self._flat.take(at)
        if self._covered is not None:
            self._covered.append((at.astype(np.int32), under))
        self._flat[at] = _scaled(under, clearness(colours)) + colours

    def png(self) -> bytes:
        image_of(self.rows).save(made := io.BytesIO(), "PNG", compress_level=2)
        return made.getvalue()


def clearness(colours: Colours) -> Colours:
    """In 255ths."""
    return ~colours >> np.uint32(24)


def faded(colours: Colours, clear: Colours) -> Colours:
    """With so many 255ths taken from each."""
    return colours - _scaled(colours, clear)


def _scaled(colours: Colours, shares: Colours) -> Colours:
    products = np.multiply(colours.view(np.uint8), (shares * 0x01010101).view(np.uint8), dtype=np.uint16)
    products += 255
    products >>= 8
    return products.astype(np.uint8).view(np.uint32)


def _in_parts(runs: Runs) -> Iterator[Runs]:
    if runs.lengths.sum() <= _AT_ONCE:
        return iter([runs])
    ends = runs.lengths.cumsum()
    cuts = [*np.searchsorted(ends, range(0, ends[-1], _AT_ONCE)), len(ends)]
    return (Runs(*(each[first:last] for each in runs)) for first, last in pairwise(cuts))


def image_of(rows: Colours) -> Image.Image:
    return Image.frombytes("RGB", rows.shape[::-1], np.ascontiguousarray(rows).data, "raw", "RGBX")
