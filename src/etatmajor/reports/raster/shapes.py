"""The pixels of an SVG path, rectangle or circle: those of its inside, and those of its stroke."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

import numpy as np

from etatmajor.reports.raster import lines, sprites
from etatmajor.reports.raster.coverage import Box, Runs, covered
from etatmajor.reports.raster.lines import Lines
from etatmajor.reports.raster.pixels import Colours, colour_of

Style = Mapping[str, str]
Coat = tuple[Runs, int | Colours, float]  # where, the colour or the pattern, and its opacity

_SEGMENTS_AT_ONCE, _DASHED_AT_ONCE = 40_000, 200


class Place(NamedTuple):
    x: float
    y: float
    scale: float

    def pixel(self, x: float = 0, y: float = 0) -> tuple[int, int]:
        return round(self.x + x * self.scale), round(self.y + y * self.scale)


class Shape(NamedTuple):
    kind: str
    attributes: tuple[tuple[str, str], ...]  # with those that it inherits
    place: Place
    pattern: str  # the markup of the one that fills it, if any


def is_shape(element: Element) -> bool:
    return element.tag in ("rect", "circle") or (element.tag == "path" and lines.is_straight(element.attrib["d"]))


def coats(shape: Shape, clip: Box, stride: int) -> Iterable[Coat]:
    style = dict(shape.attributes)
    parts = (_stroke, _fill) if style.get("paint-order") == "stroke" else (_fill, _stroke)
    return (coat for part in parts for coat in part(shape, style, clip, stride))


def _outline(kind: str, given: Style, closed: bool) -> Lines:
    if kind == "path":
        return lines.read_path(given["d"], closed)
    if kind == "rect":
        x, y, width, height = (float(given.get(name, 0)) for name in ("x", "y", "width", "height"))
        return lines.ring(complex(x, y) + np.array([0, width, width + 1j * height, 1j * height]))
    x, y, radius = (float(given.get(name, 0)) for name in ("cx", "cy", "r"))
    return lines.ring(complex(x, y) + radius * np.exp(2j * np.pi * np.arange(24) / 24))


def _fill(shape: Shape, style: Style, clip: Box, stride: int) -> Iterator[Coat]:
    if style["fill"] == "none":
        return
    paint = _tile(shape.pattern, shape.place.scale) if shape.pattern else colour_of(style["fill"])
    outline = _outline(shape.kind, style, closed=True).placed(*shape.place)
    for runs in covered(outline, clip, stride, style.get("fill-rule") == "evenodd"):
        yield runs, paint, float(style.get("fill-opacity", 1))


def _stroke(shape: Shape, style: Style, clip: Box, stride: int) -> Iterator[Coat]:
    if "stroke" not in style:
        return
    path, width = _outline(shape.kind, style, closed=False), float(style.get("stroke-width", 1)) * shape.place.scale
    dashes = list(map(float, style.get("stroke-dasharray", "").split()))
    for first in range(0, len(path.starts), step := _DASHED_AT_ONCE if dashes else _SEGMENTS_AT_ONCE):
        part = path.only(slice(first, first + step))
        part = (lines.dashed(part, *dashes) if dashes else part).placed(*shape.place)
        outline = lines.stroked(part, width, style.get("stroke-linecap") == "round")
        for runs in covered(outline, clip, stride, smooth=style.get("shape-rendering") != "optimizeSpeed"):
            yield runs, colour_of(style["stroke"]), float(style.get("stroke-opacity", 1))


@lru_cache(maxsize=16)
def _tile(markup: str, scale: float) -> Colours:
    """Of a square pattern. It must be a whole number of pixels across."""
    pattern = fromstring(markup)
    units = float(pattern.attrib["width"])
    side = max(2, round(units * scale))
    sign = sprites.Sign("".join(map(sprites.markup_of, pattern)), side / units, (0, 0, side, side))
    return sprites.multiplied(next(sprites.typeset_signs([sign]))[1])
