"""The signs of forest, hills and marsh, strewn over each region."""

import random
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from etatmajor.reports.campaign.map import symbols
from etatmajor.reports.campaign.map.canvas import CELL, Canvas, kept
from etatmajor.reports.campaign.map.placement import Ground
from etatmajor.reports.svg import tag

_SPACING = {"town": 22, "forest": 27, "desert": 44}  # in pixels
_USUAL_SPACING = 33


def terrain(ground: Ground) -> str:
    """Wherever the plaques have left room. A map that has a picture shows its own terrain."""
    if ground.canvas.chart.atlas.image:
        return ""
    return "".join(_signs(kind, spots, ground) for kind, spots in _strewn(ground.canvas).items())


def _signs(kind: str, spots: NDArray[np.int64], ground: Ground) -> str:
    """As the markers of one unseen path, since a browser is slow to build thousands of elements."""
    free = spots[~ground.taken[_around(spots, 8, 6)].any(axis=(1, 2))].tolist()
    if not free:
        return ""
    sign = tag("g", symbols.terrain_sign(kind), fill_opacity=0.5, stroke_opacity=0.55)
    marker = tag("marker", sign, id=kind, markerUnits="userSpaceOnUse", overflow="visible")
    points = "M" + " ".join(f"{x} {y}" for x, y in [free[0], *free, free[-1]])  # its two ends get no marker
    return marker + tag("path", d=points, fill="none", marker_mid=f"url(#{kind})")


@kept
def _strewn(canvas: Canvas) -> dict[str, NDArray[np.int64]]:
    """For each terrain, the x and y of every sign that lies well inside its region."""
    spots: dict[str, list[list[int]]] = {}
    for name in canvas.shapes:
        kind = canvas.chart.map.regions[name].terrain
        if kind in symbols.TERRAIN:
            tried = np.array(list(_lattice(canvas, name, _SPACING.get(kind, _USUAL_SPACING))), np.int64).reshape(-1, 2)
            inside = tried[(canvas.cells[_around(tried, 11, 9)] == canvas.numbers[name]).all(axis=(1, 2))]
            spots.setdefault(kind, []).extend(inside.tolist())
    return {kind: np.array(points, np.int64).reshape(-1, 2) for kind, points in spots.items()}


def _lattice(canvas: Canvas, region: str, step: int) -> Iterator[tuple[int, int]]:
    """Staggered rows, a little shaken, and always the same for a region."""
    chance = random.Random(region)
    left, top, right, bottom = map(int, canvas.shapes[region].bounds)
    for row, middle in enumerate(range(top, bottom, step * 5 // 6)):
        for centre in range(left + row % 2 * step // 2, right, step):
            spot = centre + chance.randint(-5, 5), middle + chance.randint(-4, 4)
            if canvas.shows(spot, 16):
                yield spot


def _around(spots: NDArray[np.int64], across: int, down: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The rows and columns of the cells within so many pixels of each spot, as an index by spot, row and column."""
    xs = spots[:, 0, None, None] + np.array([*range(-across, across, CELL), across])
    ys = spots[:, 1, None, None] + np.array([*range(-down, down, CELL), down])[:, None]
    return ys // CELL, xs // CELL
