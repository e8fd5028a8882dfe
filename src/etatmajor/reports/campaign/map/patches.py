"""Long lines as many small paths.

A browser draws a map a tile at a time. For each tile it works out the whole of every path that comes near, so one path
of all the borders is stroked a hundred times over. Small paths that lie elsewhere are skipped.
"""

from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from etatmajor.reports.svg import tag

_SIDE = 320  # of a patch, in pixels
_STEPS = 10  # in a pixel. Whole numbers are short to send and quick to read


def paths(*shapes: BaseGeometry) -> str:
    """The lines, and the edges of the areas, for `stroked`. An edge that two of them share is drawn once."""
    exact, line = shapely.get_coordinates(_lines(shapes), return_index=True)
    points = np.rint(exact * _STEPS).astype(np.int64)
    starts = np.flatnonzero((line[:-1] == line[1:]) & (points[:-1] != points[1:]).any(axis=1))
    ends = np.sort(np.stack([_numbered(points[starts]), _numbered(points[starts + 1])], axis=1))
    order = np.lexsort(ends.T)
    starts = np.delete(starts, order[1:][(ends[order[1:]] == ends[order[:-1]]).all(axis=1)])
    patch = _numbered(points[starts] // (_SIDE * _STEPS))
    order = np.argsort(patch, kind="stable")
    starts, patch = starts[order], patch[order]
    cuts = [*np.unique(patch, return_index=True)[1].tolist(), len(starts)]
    return "".join(tag("path", d=_steps(points[starts[a:b]], points[starts[a:b] + 1])) for a, b in pairwise(cuts))


def stroked(drawn: str, colour: str, width: float) -> str:
    """The colour must be opaque, since the paths overlap where they meet."""
    look = {"stroke": colour, "stroke_width": float(width * _STEPS), "stroke_linecap": "round"}
    return tag("g", drawn, transform=f"scale({1 / _STEPS})", fill="none", **look) if drawn else ""


def _lines(shapes: tuple[BaseGeometry, ...]) -> NDArray[np.object_]:
    parts = shapely.get_parts(shapely.get_parts(np.array(shapes, object)))
    return np.concatenate([parts[shapely.get_dimensions(parts) == 1], shapely.get_rings(parts)])


def _numbered(points: NDArray[np.int64]) -> NDArray[np.int64]:
    return points[:, 0] * 2**32 + points[:, 1]


def _steps(starts: NDArray[np.int64], ends: NDArray[np.int64]) -> str:
    steps = ends - starts
    firsts = [0, *(np.flatnonzero((starts[1:] != ends[:-1]).any(axis=1)) + 1).tolist()]
    numbers, lines = list(map(str, steps.ravel().tolist())), pairwise([*firsts, len(steps)])
    written = (
        f"M{x} {y}l{' '.join(numbers[2 * a : 2 * b])}"
        for (x, y), (a, b) in zip(starts[firsts].tolist(), lines, strict=True)
    )
    return "".join(written).replace(" -", "-")
