"""How much of each pixel a shape covers. The work goes with the length of its outline, not with its area."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from etatmajor.reports.raster.lines import Integers, Lines, counted

Box = tuple[int, int, int, int]  # left, top, right, bottom

FULL = 16  # a pixel is sampled on 4 lines, to a quarter of its width
_MOST_CROSSINGS = 250_000  # at once, which bounds the memory


class Runs(NamedTuple):
    """Stretches of pixels that are equally covered. Pixels are numbered row after row."""

    starts: Integers
    lengths: Integers
    cover: Integers  # from 1 to FULL


def covered(outline: Lines, clip: Box, stride: int, even_odd: bool = False, smooth: bool = True) -> Iterator[Runs]:
    """The inside of closed lines, in a picture `stride` pixels wide. Unless `smooth`, a pixel is wholly in or out."""
    (left, top, right, bottom), fine = clip, 4 if smooth else 1
    first, last = (np.ceil(end.imag * fine - 0.5).clip(fine * top, fine * bottom).astype(np.int32) for end in outline)
    if not len(crossing := np.flatnonzero(first != last)):
        return
    outline, first, last = outline.only(crossing), first[crossing], last[crossing]
    counts, bits = np.abs(last - first), (2 * fine * right + 1).bit_length()
    if bottom - top > 1 and (counts.sum() > _MOST_CROSSINGS or fine * (bottom - top) << bits >= 2**31):
        middle = (top + bottom) // 2
        yield from covered(outline, (left, top, right, middle), stride, even_odd, smooth)
        yield from covered(outline, (left, middle, right, bottom), stride, even_odd, smooth)
        return
    # Each crossing of a sampling line is one number, so that a plain sort orders them: line, then x, then direction.
    step, upper, starts = outline.ends - outline.starts, np.minimum(first, last), fine * outline.starts
    slope, below = step.real / step.imag, counted(np.zeros_like(counts), counts)
    xs = np.repeat(slope.astype(np.float32), counts) * below.astype(np.float32)
    xs += np.repeat((starts.real + slope * (upper + 0.5 - starts.imag) + 0.5).astype("f4"), counts)
    crossings = np.repeat((upper - fine * top) << bits | (last > first), counts)
    crossings += (below << bits) + (xs.clip(fine * left, fine * right).astype(np.int32) << 1)
    crossings.sort()
    if not even_odd:
        turns = (crossings & 1) * 2 - 1
        winding = turns.cumsum(dtype=np.int32)
        crossings = crossings.compress((winding == 0) | (winding == turns))
    rows, columns = crossings >> bits, crossings >> 1 & (1 << bits - 1) - 1
    if smooth:
        yield _runs(((rows >> 2) + top) * stride + (columns >> 2), columns & 3)
    else:
        pixels = (rows + top) * stride + columns
        yield Runs(pixels[::2], pixels[1::2] - pixels[::2], np.full(len(pixels) // 2, FULL))


def _runs(pixels: Integers, rest: Integers) -> Runs:
    """Crossings go in and out by turns. Each changes the cover of its pixel in part, and of the next by the rest."""
    own = 4 - rest
    own[1::2] *= -1
    rest[1::2] *= -1
    changes = np.concatenate([(pixels << 4) + own + 4, ((pixels << 4) + rest + 20).compress(rest)])
    changes.sort()
    cover, starts = ((changes & 15) - 4).cumsum(dtype=np.int32)[:-1], changes >> 4
    lengths = np.diff(starts)
    shown = np.flatnonzero((lengths > 0) & (cover > 0))
    return Runs(starts[shown], lengths[shown], cover[shown])
