"""Words and small signs. typst draws each once, however many pictures show it."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from etatmajor.reports import svg, typeset
from etatmajor.reports.raster.coverage import Box
from etatmajor.reports.raster.pixels import Colours, Sprite, clearness, faded
from etatmajor.reports.svg import Point

# Each is a picture of its own, so that its pixels do not depend on what else is on the sheet: another side's secrets.
# It is a hair smaller than its cell. Otherwise typst may round its size up, and then drop a row or a column to fit it.
_SHEET = b"""
#let (width, height, signs) = json(bytes(sys.inputs.data))
#set page(width: width * 1pt, height: height * 1pt, margin: 0pt, fill: none)
#for (svg, x, y, w, _) in signs {
  place(dx: x * 1pt, dy: y * 1pt, image(bytes(svg), format: "svg", width: (w - 0.01) * 1pt))
}
"""
_SHEET_PIXELS, _SHEET_SIGNS = 600_000, 80  # typst keeps its last ten sheets in memory
_SHEET_WIDTH = 800
_FAINTEST = 8  # of 255: a fainter pixel would make no difference to see
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)")
_LATIN = re.compile("[ -\u017f\u2013\u2014\u2019\u2026]*")
_ARITY = {"h": 1, "v": 1, "q": 4, "s": 4, "c": 6, "a": 7}  # of a path's commands; the others take one point


class Sign(NamedTuple):
    markup: str
    scale: float
    box: Box  # in pixels, about its origin


def sign_of(elements: Iterable[Element], scale: float) -> Sign:
    xs, ys = zip(*(corner for each in elements for corner in _corners(each)), strict=True)
    left, top = (math.floor(min(values) * scale) - 1 for values in (xs, ys))
    right, bottom = (math.ceil(max(values) * scale) + 1 for values in (xs, ys))
    return Sign("".join(map(markup_of, elements)), scale, (left, top, right, bottom))


def markup_of(element: Element) -> str:
    inside = [svg.plain(element.text)] if element.text else map(markup_of, element)
    return svg.tag(element.tag, *inside, **element.attrib)


def sprites_of(signs: Iterable[Sign]) -> Iterator[tuple[Sign, Sprite]]:
    for sign, cell in typeset_signs(signs):
        shown = np.flatnonzero(cell >= _FAINTEST << 24)
        (ys, xs), (left, top, *_) = np.divmod(shown.astype(np.int32), cell.shape[1]), sign.box
        yield sign, Sprite((xs + left).astype("i2"), (ys + top).astype("i2"), multiplied(cell.take(shown)), sign.box)


def multiplied(colours: Colours) -> Colours:
    """From colours as a PNG has them, which are not multiplied by their opacity."""
    return faded(colours | np.uint32(0xFF000000), clearness(colours))


def typeset_signs(signs: Iterable[Sign]) -> Iterator[tuple[Sign, Colours]]:
    """They are set on shelves, the tallest first. Those far wider than the rest wait for a sheet of their own."""
    waiting = sorted(signs, key=lambda sign: (sign.box[2] - sign.box[0] > _SHEET_WIDTH, sign.box[3] - sign.box[1]))
    while waiting:
        cells: dict[Sign, Box] = {}
        x = y = width = height = 0
        while waiting and width * height < _SHEET_PIXELS and len(cells) < _SHEET_SIGNS:
            left, top, right, bottom = waiting[-1].box
            if right - left <= _SHEET_WIDTH < width:
                break
            if x + right - left > _SHEET_WIDTH:
                x, y = 0, height
            cells[waiting.pop()] = x, y, right - left, bottom - top
            x, width, height = x + right - left, max(width, x + right - left), max(height, y + bottom - top)
        data = {"width": width, "height": height, "signs": [(_picture(sign), *cell) for sign, cell in cells.items()]}
        sheet = np.asarray(Image.open(io.BytesIO(typeset.typeset(_SHEET, data, "png")[0])).convert("RGBA")).view("<u4")
        yield from ((sign, sheet[y : y + down, x : x + across, 0]) for sign, (x, y, across, down) in cells.items())


def _picture(sign: Sign) -> str:
    left, top, right, bottom = sign.box
    content = svg.tag("g", typeset.outlined(sign.markup), transform=f"scale({sign.scale})")
    return svg.tag("svg", content, viewBox=f"{left} {top} {right - left} {bottom - top - 0.01}", **svg.ROOT)


def _corners(element: Element) -> list[Point]:
    """Points that take in all that it draws."""

    def number(name: str) -> float:
        return float(element.get(name, 0))

    x, y, pad = number("x"), number("y"), float(element.get("stroke-width", 1)) / 2
    match element.tag:
        case "text":
            words, size = element.text or "", number("font-size")
            width = svg.text_width(words, size, "font-weight" in element.attrib) + number("letter-spacing") * len(words)
            # Widths beyond ASCII are guesses, and the letters of other alphabets may be tall.
            width += 0.4 * size * sum(not letter.isascii() for letter in words)
            width, pad = (width * 1.05, pad + size / 5) if _LATIN.fullmatch(words) else (width * 1.5, size)
            x -= width * {"middle": 0.5, "end": 1}.get(element.get("text-anchor", ""), 0)
            points = [(x, y - 0.9 * size), (x + width, y + 0.2 * size)]
        case "rect":
            points = [(x, y), (x + number("width"), y + number("height"))]
        case "circle":
            points, pad = [(number("cx"), number("cy"))], pad + number("r")
        case "path":
            points = list(_path_points(element.get("d", "")))
        case _:
            points = [corner for child in element for corner in _corners(child)]
    xs, ys = zip(*points or [(0, 0)], strict=True)
    corners = [(x, y) for x in (min(xs) - pad, max(xs) + pad) for y in (min(ys) - pad, max(ys) + pad)]
    return _transformed(corners, element.get("transform", ""))


def _path_points(d: str) -> Iterator[Point]:
    x = y = 0.0
    for letter, written in re.findall(r"([A-Ya-y])([^A-Za-z]*)", d):
        numbers, kind = list(map(float, _NUMBER.findall(written))), letter.lower()
        for first in range(0, len(numbers), step := _ARITY.get(kind, 2)):
            given, (dx, dy) = numbers[first : first + step], (x, y) if letter.islower() else (0, 0)
            given = {"h": [*given, y - dy], "v": [x - dx, *given]}.get(kind, given)
            x, y = given[-2] + dx, given[-1] + dy
            if kind == "a":
                yield from ((x + 2 * way * given[0], y + 2 * way * given[1]) for way in (-1, 1))
            else:
                yield from ((across + dx, down + dy) for across, down in zip(given[::2], given[1::2], strict=True))


def _transformed(points: list[Point], transform: str) -> list[Point]:
    if transform.startswith("rotate"):
        angle, x, y = map(float, _NUMBER.findall(transform))
        turn = complex(math.cos(math.radians(angle)), math.sin(math.radians(angle)))
        return [(x + (z := complex(a - x, b - y) * turn).real, y + z.imag) for a, b in points]
    x, y, scale = placement(transform)
    return [(x + a * scale, y + b * scale) for a, b in points]


def placement(transform: str) -> tuple[float, float, float]:
    """The x, y and scale that `svg.placed` wrote."""
    given = dict(re.findall(r"(\w+)\((.*?)\)", transform))
    x, y = map(float, given.get("translate", "0 0").split())
    return x, y, float(given.get("scale", 1))
