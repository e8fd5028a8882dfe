"""Painting the SVG that `reports.svg` writes. It knows what the campaign's maps use, and is no general reader."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

import numpy as np

from etatmajor.reports import svg
from etatmajor.reports.raster import lines, sprites
from etatmajor.reports.raster.coverage import Box, covered
from etatmajor.reports.raster.lines import Lines
from etatmajor.reports.raster.pixels import Colours, Pixels, Spots, Sprite, colour_of
from etatmajor.reports.raster.sprites import Sign

Style = Mapping[str, str]

_MOST_IN_SIGN, _LARGEST_SIGN = 16, 260  # elements, and units across: a larger group is painted piece by piece
_SEGMENTS_AT_ONCE = 40_000


class Place(NamedTuple):
    x: float
    y: float
    scale: float

    def pixel(self, x: float = 0, y: float = 0) -> tuple[int, int]:
        return round(self.x + x * self.scale), round(self.y + y * self.scale)


class Stamp(NamedTuple):
    sign: Sign
    spots: Spots


class Shape(NamedTuple):
    outline: Callable[[bool], Lines]  # told whether to close it
    style: Style
    place: Place
    pattern: Element | None


Step = Stamp | Shape


class Painter:
    """It keeps the sprites that it has typeset, for the next picture. Threads may share one."""

    def __init__(self) -> None:
        self._signs: dict[object, Sign] = {}
        self._sprites: dict[Sign, Sprite] = {}

    def paint(self, pixels: Pixels, steps: list[Step], clip: Box) -> None:
        known = self._sprites
        known.update(sprites.sprites_of({each.sign for each in steps if isinstance(each, Stamp)} - known.copy().keys()))
        for step in steps:
            if isinstance(step, Stamp):
                pixels.stamp(known[step.sign], step.spots, clip)
            else:
                for part in (_stroke, _fill) if step.style.get("paint-order") == "stroke" else (_fill, _stroke):
                    part(pixels, step, clip)

    def read(self, markup: str, place: Place) -> list[Step]:
        root = fromstring(f"<g>{markup}</g>")
        named = {each.attrib["id"]: each for each in root.iterfind(".//*[@id]")}
        return [step for child in root for step in self._steps(child, place, {"fill": svg.INK}, named)]

    def _steps(self, element: Element, place: Place, outer: Style, named: Mapping[str, Element]) -> Iterator[Step]:
        style = {**outer, **element.attrib}
        if element.tag == "use":
            yield from self._steps(named[element.attrib["href"][1:]], place, style, named)
        elif element.tag == "g":
            x, y, scale = sprites.placement(element.get("transform", ""))
            place = Place(place.x + x * place.scale, place.y + y * place.scale, place.scale * scale)
            if "translate" in element.get("transform", "") and (sign := self._small_sign(element, place.scale)):
                yield Stamp(sign, np.array([place.pixel()]))
            elif len(element) > 1 and all(child.keys() == ["d"] for child in element):  # one path, in patches
                whole = Element("path", d="".join(child.attrib["d"] for child in element))
                yield from self._steps(whole, place, style, named)
            else:
                yield from (step for child in element for step in self._steps(child, place, style, named))
        elif marker := element.get("marker-mid"):
            spots = lines.read_path(style["d"]).placed(*place).starts[1:-1].round().view(float).astype(np.intp)
            yield Stamp(self._sign(list(named[marker[5:-1]]), place.scale), spots.reshape(-1, 2))
        elif outline := _outline(element):
            yield Shape(outline, style, place, named[style["fill"][5:-1]] if "url" in style["fill"] else None)
        elif element.tag not in ("defs", "marker"):
            yield Stamp(self._sign([element], place.scale), np.array([place.pixel()]))

    def _small_sign(self, group: Element, scale: float) -> Sign | None:
        if not 0 < len(group) <= _MOST_IN_SIGN:
            return None
        sign = self._sign(list(group), scale)
        return sign if sign.box[2] - sign.box[0] <= _LARGEST_SIGN * scale else None

    def _sign(self, elements: list[Element], scale: float) -> Sign:
        key = scale, *((part.tag, part.text, *part.attrib.items()) for each in elements for part in each.iter())
        if not (sign := self._signs.get(key)):
            sign = self._signs[key] = sprites.sign_of(elements, scale)
        return sign


def _outline(element: Element) -> Callable[[bool], Lines] | None:
    given = element.attrib
    if element.tag == "path" and lines.is_straight(given["d"]):
        return lambda closed: lines.read_path(given["d"], closed)
    if element.tag == "rect":
        x, y, width, height = (float(given.get(name, 0)) for name in ("x", "y", "width", "height"))
        return lambda _: lines.ring(complex(x, y) + np.array([0, width, width + 1j * height, 1j * height]))
    if element.tag == "circle":
        x, y, radius = (float(given.get(name, 0)) for name in ("cx", "cy", "r"))
        angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        return lambda _: lines.ring(complex(x, y) + radius * np.exp(1j * angles))
    return None


def _fill(pixels: Pixels, shape: Shape, clip: Box) -> None:
    style, pattern = shape.style, shape.pattern
    if style["fill"] == "none":
        return
    paint = colour_of(style["fill"]) if pattern is None else _tile(sprites.markup_of(pattern), shape.place.scale)
    outline = shape.outline(True).placed(*shape.place)
    for runs in covered(outline, clip, pixels.width, style.get("fill-rule") == "evenodd"):
        pixels.fill(runs, paint, float(style.get("fill-opacity", 1)))


def _stroke(pixels: Pixels, shape: Shape, clip: Box) -> None:
    style, scale = shape.style, shape.place.scale
    if "stroke" not in style:
        return
    path, width = shape.outline(False), float(style.get("stroke-width", 1)) * scale
    if "stroke-dasharray" in style:
        path = lines.dashed(path, *map(float, style["stroke-dasharray"].split()))
    path = path.placed(*shape.place)
    for first in range(0, len(path.starts), _SEGMENTS_AT_ONCE):
        part = path.only(slice(first, first + _SEGMENTS_AT_ONCE))
        for runs in covered(lines.stroked(part, width, style.get("stroke-linecap") == "round"), clip, pixels.width):
            pixels.fill(runs, colour_of(style["stroke"]), float(style.get("stroke-opacity", 1)))


@lru_cache(maxsize=16)
def _tile(markup: str, scale: float) -> Colours:
    """Of a square pattern. It must be a whole number of pixels across."""
    pattern = fromstring(markup)
    units = float(pattern.attrib["width"])
    side = max(2, round(units * scale))
    sign = Sign("".join(map(sprites.markup_of, pattern)), side / units, (0, 0, side, side))
    return next(sprites.typeset_signs([sign]))[1]
