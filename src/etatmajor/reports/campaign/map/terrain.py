"""The signs of forest, hills and marsh, strewn over each region."""

import zlib

import numpy as np
import shapely
from numpy.typing import NDArray

from etatmajor.reports.campaign.map import symbols
from etatmajor.reports.campaign.map.canvas import CELL, Canvas, kept
from etatmajor.reports.campaign.map.placement import Ground
from etatmajor.reports.svg import tag

_SPACING = {"town": 22, "forest": 27, "desert": 44}  # in pixels
_USUAL_SPACING = 33
_CORNERS = np.array([(-4, -4), (4, -4), (-4, 4), (4, 4)])  # of a sign, none of which may lie in a lake
_SHAKES = np.random.default_rng(0).integers((-5, -4), (6, 5), (1009, 2))


def terrain(ground: Ground) -> str:
    """Wherever the plaques have left room. A map that has a picture shows its own terrain."""
    if ground.canvas.chart.atlas.image:
        return ""
    return "".join(_signs(kind, pale, spots, ground) for (kind, pale), spots in _strewn(ground.canvas).items())


def _signs(kind: str, pale: bool, spots: NDArray[np.int64], ground: Ground) -> str:
    """As the markers of one unseen path, since a browser is slow to build thousands of elements."""
    free = spots[~ground.taken[_around(spots, 8, 6)].any(axis=(1, 2))].tolist()
    if not free:
        return ""
    name, strength = (f"{kind}-pale", 0.64) if pale else (kind, 1)
    sign = tag("g", symbols.terrain_sign(kind), fill_opacity=0.5 * strength, stroke_opacity=0.55 * strength)
    marker = tag("marker", sign, id=name, markerUnits="userSpaceOnUse", overflow="visible")
    points = "M" + " ".join(f"{x} {y}" for x, y in [free[0], *free, free[-1]])  # its two ends get no marker
    return marker + tag("path", d=points, fill="none", marker_mid=f"url(#{name})")


@kept
def _strewn(canvas: Canvas) -> dict[tuple[str, bool], NDArray[np.int64]]:
    """The x and y of every sign that lies well inside its region, by its terrain and whether it is on another front."""
    spots: dict[tuple[str, bool], list[NDArray[np.int64]]] = {}
    for name in canvas.shapes:
        region = canvas.chart.map.regions[name]
        if region.terrain in symbols.TERRAIN:
            tried = _lattice(canvas, name, _SPACING.get(region.terrain, _USUAL_SPACING))
            inside = tried[(canvas.cells[_around(tried, 11, 9)] == canvas.numbers[name]).all(axis=(1, 2))]
            spots.setdefault((region.terrain, canvas.is_on_another_front(name)), []).append(inside)
    shapely.prepare(lakes := canvas.fit(canvas.chart.lakes))
    joined = {key: np.concatenate(points) for key, points in spots.items()}
    return {key: each[~shapely.contains_xy(lakes, each[:, None] + _CORNERS).any(1)] for key, each in joined.items()}


def _lattice(canvas: Canvas, region: str, step: int) -> NDArray[np.int64]:
    """Staggered rows, a little shaken, and always the same for a region."""
    left, top, right, bottom = map(int, canvas.shapes[region].bounds)
    xs, ys = np.meshgrid(np.arange(left, right, step), np.arange(top, bottom, step * 5 // 6))
    xs[1::2] += step // 2
    shaken = _SHAKES.take(np.arange(xs.size) + zlib.crc32(ascii(region).encode()) % len(_SHAKES), 0, mode="wrap")
    spots: NDArray[np.int64] = np.column_stack([xs.ravel(), ys.ravel()]) + shaken
    return spots[((spots >= 16) & (spots <= (canvas.width - 16, canvas.height - 16))).all(axis=1)]


def _around(spots: NDArray[np.int64], across: int, down: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The rows and columns of the cells within so many pixels of each spot, as an index by spot, row and column."""
    xs = spots[:, 0, None, None] + np.array([*range(-across, across, CELL), across])
    ys = spots[:, 1, None, None] + np.array([*range(-down, down, CELL), down])[:, None]
    return ys // CELL, xs // CELL
