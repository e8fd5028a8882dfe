"""A picture of the board as a PNG, in little memory.

typst holds every element of an SVG at once, and 14 bytes for each pixel. So a large board has fewer pixels, and is
drawn in layers that are laid over each other. This reads only the SVG that `pictures` writes.
"""

import base64
import io
import math
import re
from collections.abc import Iterator
from itertools import islice

from PIL import Image

from etatmajor.core import scans
from etatmajor.reports import svg, typeset

MOST_PIXELS = 20_000_000
LAYER_KILOBYTES = 100_000
SMALLEST_LETTERS = 3  # pixels: a picture of several layers leaves out smaller ones, which nobody could read
_READABLE = 0.3  # the zoom below which no counter can be read, so that half the pixels do as well
_TEXT, _SHAPE, _STAMPED = 9, 2, 0.6  # the kilobytes that typst takes for each, as measured
_ELEMENT = re.compile(r"<(marker|clipPath|text|title)\b.*?</\1>|<[^>]*>")
_SCAN = re.compile(r'<image href="data:[^,]*,([^"]*)" width="([\d.]+)" height="([\d.]+)"')


def layered_png(picture: str) -> bytes:
    box = re.search(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', picture)
    assert box
    width, height = float(box[1]), float(box[2])
    zoom = min(1.5, math.sqrt(MOST_PIXELS / (width * height)), 16_000 / max(width, height))
    if zoom < _READABLE:
        zoom = min(zoom, math.sqrt(MOST_PIXELS / 2 / (width * height)))
    across, picture = max(1, round(width * zoom)), _SCAN.sub(_smaller_scan, picture)
    if not any(islice(_layers(picture, 0), 1, None)):
        return typeset.to_png(picture, across)
    layers, made = _layers(picture, SMALLEST_LETTERS / zoom), io.BytesIO()
    whole = Image.open(io.BytesIO(typeset.to_png(next(layers), across)))
    for layer in layers:
        with Image.open(io.BytesIO(typeset.to_png(layer, across, clear=True))) as drawn:
            whole.paste(drawn, mask=drawn)
            drawn.close()
    whole.convert("RGB").save(made, "PNG", compress_level=3)
    return made.getvalue()


def _smaller_scan(scan: re.Match[str]) -> str:
    """It keeps its width and height in the picture, with no more pixels than the PNG has."""
    width, height = float(scan[2]), float(scan[3])
    if (shrink := math.sqrt(MOST_PIXELS / (width * height))) >= 1:
        return scan[0]
    size, made = (math.ceil(width * shrink), math.ceil(height * shrink)), io.BytesIO()
    try:
        scans.part(base64.b64decode(scan[1]), (0, 0, 1, 1), size, svg.PAPER).save(made, "JPEG", quality=90)
    except scans.Undecodable:
        return scan[0]
    link = f"data:image/jpeg;base64,{base64.b64encode(made.getvalue()).decode()}"
    return f'<image href="{link}" width="{scan[2]}" height="{scan[3]}" preserveAspectRatio="none"'


def _layers(picture: str, smallest: float) -> Iterator[str]:
    """Whole pictures that each hold a run of its elements, from the back. `smallest` is the size of letters to keep."""
    groups: list[tuple[str, float]] = []  # those that are open, each with the scale inside it
    layer: list[str] = []
    clips, marker, kilobytes = "", "", 0.0
    for element, weight in _elements(picture):
        if weight and kilobytes >= LAYER_KILOBYTES:
            yield "".join(layer) + "</g>" * (len(groups) - 1) + "</svg>"
            layer, kilobytes = [*(tag for tag, _ in groups), clips, marker], 0
        scale = groups[-1][1] if groups else 1
        if element.startswith(("<svg", "<g")) and not element.endswith("/>"):
            grown = re.search(r"scale\(([\d.]+)\)", element)
            groups.append((element, scale * float(grown[1]) if grown else scale))
        elif element.startswith("</"):
            groups.pop()
        elif element.startswith("<clipPath"):
            clips += element
        elif element.startswith("<marker"):
            marker = element
        elif element.startswith("<text") and scale * float(re.findall(r'font-size="([\d.]+)', element)[0]) < smallest:
            continue
        layer.append(element)
        kilobytes += weight
    yield "".join(layer)


def _elements(picture: str) -> Iterator[tuple[str, float]]:
    """Each with its kilobytes. A stamp at very many points comes in several parts."""
    stamp = 0.0
    for found in _ELEMENT.finditer(picture):
        element = found[0]
        if found[1] == "marker":
            stamp = _STAMPED * (element.count("<") - element.count("</"))
        if element.startswith("<path") and "marker-mid" in element:
            start, d, end = element.split('"', 2)
            numbers, most = d[1:].split(), 2 * math.ceil(LAYER_KILOBYTES / 10 / stamp)
            for first in range(2, len(numbers) - 2, most):  # the two ends of a path get no stamp
                part = numbers[first - 2 : first + most + 2]
                yield f'{start}"M{" ".join(part)}"{end}', stamp * len(part) / 2
        elif found[1] != "title":
            yield element, _TEXT if found[1] == "text" else _SHAPE * element.endswith("/>")
