"""Dropping the detail of an atlas that has more points than a picture can show, or than memory can hold."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np

from etatmajor.campaign.model.atlas import Atlas, Line, Polygon

MOST_POINTS = 250_000


def thinned(atlas: Atlas) -> Atlas:
    """Points move to a grid, so regions that touch still share their vertices, as they would not if simplified."""
    polygons = chain(*atlas.regions.values(), atlas.land, atlas.lakes)
    lines = [*chain.from_iterable(polygons), *(line for _, line in atlas.rivers), *atlas.frontiers, *atlas.graticule]
    if sum(map(len, lines)) <= MOST_POINTS:
        return atlas
    thin = dict(zip(map(id, lines), _on_a_grid(lines), strict=True))

    def each(given: Iterable[Line], least: int) -> tuple[Line, ...]:
        return tuple(thin[id(line)] for line in given if len(thin[id(line)]) >= least)

    def areas(given: Iterable[Polygon]) -> tuple[Polygon, ...]:
        return tuple(each(rings, 3) for rings in given if each(rings[:1], 3))

    return replace(
        atlas,
        regions={name: areas(given) for name, given in atlas.regions.items()},
        land=areas(atlas.land),
        lakes=areas(atlas.lakes),
        rivers=tuple((rank, line) for rank, given in atlas.rivers for line in each([given], 2)),
        frontiers=each(atlas.frontiers, 2),
        graticule=each(atlas.graticule, 2),
    )


def _on_a_grid(lines: list[Line]) -> list[Line]:
    """The finest on which few enough points are left. A line that shrinks to one point is left with none."""
    points = np.fromiter(chain.from_iterable(chain.from_iterable(lines)), float).view(complex)
    owner = np.repeat(np.arange(len(lines), dtype=np.int32), list(map(len, lines)))
    same_line, step = owner[1:] == owner[:-1], max(np.ptp(points.real), np.ptp(points.imag), 1e-9) / 20_000
    while True:
        cells = np.round(points / step)
        moves = same_line & (cells[1:] != cells[:-1])
        kept = np.append(False, moves) | (np.append(True, ~same_line) & np.isin(owner, owner[1:][moves], kind="table"))
        if kept.sum() <= MOST_POINTS:
            break
        step *= 1.4
    left = cells[kept] * step
    pairs = list(zip(left.real.tolist(), left.imag.tolist(), strict=True))
    ends = np.bincount(owner[kept], minlength=len(lines)).cumsum().tolist()
    return [tuple(pairs[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
