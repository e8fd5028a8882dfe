"""Painting several pictures that may have the same backdrop."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from etatmajor.reports import svg
from etatmajor.reports.raster.coverage import Box
from etatmajor.reports.raster.painter import Painter
from etatmajor.reports.raster.palette import Paletted
from etatmajor.reports.raster.pixels import Pixels, Sprite, colour_of
from etatmajor.reports.raster.shapes import Place, coats
from etatmajor.reports.raster.sprites import Sign


class Layers(NamedTuple):
    """One picture, in SVG, from the frame's top left corner. Only its margins may lie outside the frame."""

    height: int
    backdrop: str
    pieces: list[str]
    margins: str


class Series(NamedTuple):
    width: int
    frame: Box
    scale: float
    scan: tuple[Image.Image, tuple[int, int]] | None  # it lies under the backdrop, so far from the frame's corner
    pictures: Sequence[Layers]


def typeset_ahead(signs: Iterable[str], painter: Painter) -> dict[Sign, Sprite]:
    """The sprites of small drawings that will be painted at their own size, wherever that may be."""
    painter.typeset(painter.read("".join(svg.placed((0, 0), each) for each in signs), Place(0, 0, 1)))
    return painter.sprites


def paint(series: Series, painter: Painter) -> list[bytes]:
    """Each picture as a PNG, which is what it would be if it were painted alone."""
    width, frame, scale, scan, pictures = series
    place = Place(*frame[:2], scale)
    pixels = Pixels(np.empty((max(each.height for each in pictures), width), "<u4"))
    read = cache(lambda markup: painter.read(markup, place))  # most plaques are in every picture
    shapes = cache(lambda *which: list(coats(*which)))  # and so are most arrows
    # The backdrop comes first, since it defines the patterns of the legend's signs.
    markups = (markup for each in pictures for markup in (each.backdrop, *each.pieces, each.margins))
    painter.typeset([step for markup in markups for step in read(markup)])
    made, painted = [], None
    for height, backdrop, pieces, margins in pictures:
        if backdrop != painted:
            pixels.rows.fill(colour_of(svg.PAPER))
            if scan:
                pixels.paste(scan[0], frame[0] + scan[1][0], frame[1] + scan[1][1])
            painter.paint(pixels, read(painted := backdrop), frame)
            paletted = None if scan else Paletted(pixels, frame[3])
        with pixels.undoing():
            painter.paint(pixels, [step for piece in pieces for step in read(piece)], frame, shapes)
            painter.paint(pixels, read(margins), (0, 0, width, height), shapes)
            made.append(paletted.png(pixels.changed(), height) if paletted else Pixels(pixels.rows[:height]).png())
    return made
