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


def covered(outline: Lines, clip: Box, stride: int, even_odd: bool = False) -> Iterator[Runs]:
    """The inside of closed lines, in a picture that is `stride` pixels wide."""
    left, top, right, bottom = clip
    first, last = (np.ceil(end.imag * 4 - 0.5).clip(4 * top, 4 * bottom).astype(np.int32) for end in outline)
    if not len(crossing := np.flatnonzero(first != last)):
        return
    outline, first, last = outline.only(crossing), first[crossing], last[crossing]
    counts, bits = np.abs(last - first), (8 * right + 1).bit_length()
    if bottom - top > 1 and (counts.sum() > _MOST_CROSSINGS or 4 * (bottom - top) << bits >= 2**31):
        middle = (top + bottom) // 2
        yield from covered(outline, (left, top, right, middle), stride, even_odd)
        yield from covered(outline, (left, middle, right, bottom), stride, even_odd)
        return
    # Each crossing of a sampling line is one number, so that a plain sort orders them: line, then x, then direction.
    step, upper = outline.ends - outline.starts, np.minimum(first, last)
    slope, below = step.real / step.imag, counted(np.zeros_like(counts), counts)
    xs = np.repeat(slope.astype(np.float32), counts) * below.astype(np.float32)
    xs += np.repeat(
        (4 * outline.starts.real + slope * (upper + 0.5 - 4 * outline.starts.imag) + 0.5).astype("f4"), counts
    )
    crossings = np.repeat((upper - 4 * top) << bits | (last > first), counts)
    crossings += (below << bits) + (xs.clip(4 * left, 4 * right).astype(np.int32) << 1)
    crossings.sort()
    if not even_odd:
        turns = (crossings & 1) * 2 - 1
        winding = turns.cumsum(dtype=np.int32)
        crossings = crossings.compress((winding == 0) | (winding == turns))
    quarters = crossings >> 1 & (1 << bits - 1) - 1
    yield _runs(((crossings >> bits + 2) + top) * stride + (quarters >> 2), quarters & 3)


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
