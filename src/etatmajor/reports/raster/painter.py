"""Painting the SVG that `reports.svg` writes. It knows what the campaign's maps use, and is no general reader."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

import numpy as np

from etatmajor.reports import svg
from etatmajor.reports.raster import lines, sprites
from etatmajor.reports.raster.coverage import Box
from etatmajor.reports.raster.pixels import Pixels, Spots, Sprite
from etatmajor.reports.raster.shapes import Coat, Place, Shape, Style, coats, is_shape
from etatmajor.reports.raster.sprites import Sign

_MOST_IN_SIGN, _LARGEST_SIGN = 16, 260  # elements, and units across: a larger group is painted piece by piece


class Stamp(NamedTuple):
    sign: Sign
    spots: Spots


Step = Stamp | Shape


class Painter:
    """It keeps the sprites that it has typeset, for the next picture."""

    def __init__(self) -> None:
        self._signs: dict[object, Sign] = {}
        self.sprites: dict[Sign, Sprite] = {}
        self._patterns: dict[str, str] = {}  # the markup of those read so far, by the fill that names them

    def paint(
        self, pixels: Pixels, steps: list[Step], clip: Box, shapes: Callable[[Shape, Box, int], Iterable[Coat]] = coats
    ) -> None:
        self.typeset(steps)
        for step in steps:
            if isinstance(step, Stamp):
                pixels.stamp(self.sprites[step.sign], step.spots, clip)
            else:
                for coat in shapes(step, clip, pixels.width):
                    pixels.fill(*coat)

    def typeset(self, steps: list[Step]) -> None:
        signs = {each.sign for each in steps if isinstance(each, Stamp)}
        self.sprites.update(sprites.sprites_of(signs - self.sprites.keys()))

    def read(self, markup: str, place: Place) -> list[Step]:
        root = fromstring(f"<g>{markup}</g>")
        self._patterns |= {f"url(#{each.attrib['id']})": sprites.markup_of(each) for each in root.iter("pattern")}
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
                yield Stamp(sign, [place.pixel()])
            elif len(element) > 1 and all(child.keys() == ["d"] for child in element):  # one path, in patches
                whole = Element("path", d="".join(child.attrib["d"] for child in element))
                yield from self._steps(whole, place, style, named)
            else:
                yield from (step for child in element for step in self._steps(child, place, style, named))
        elif marker := element.get("marker-mid"):
            spots = lines.read_path(style["d"]).placed(*place).starts[1:-1].round().view(float).astype(np.intp)
            yield Stamp(self._sign(list(named[marker[5:-1]]), place.scale), spots.reshape(-1, 2).tolist())
        elif is_shape(element):
            yield Shape(element.tag, tuple(style.items()), place, self._patterns.get(style["fill"], ""))
        elif element.tag not in ("defs", "marker"):
            yield Stamp(self._sign([element], place.scale), [place.pixel()])

    def _small_sign(self, group: Element, scale: float) -> Sign | None:
        if not len(group) or len(list(group.iter())) > _MOST_IN_SIGN:
            return None
        sign = self._sign(list(group), scale)
        return sign if sign.box[2] - sign.box[0] <= _LARGEST_SIGN * scale else None

    def _sign(self, elements: list[Element], scale: float) -> Sign:
        key = scale, *((part.tag, len(part), part.text, *part.items()) for each in elements for part in each.iter())
        if not (sign := self._signs.get(key)):
            sign = sprites.sign_of(elements, scale)
            patterns = "".join(markup for fill, markup in self._patterns.items() if fill in sign.markup)
            sign = self._signs[key] = sign._replace(markup=patterns + sign.markup)
        return sign
