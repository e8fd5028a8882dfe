"""PNG and PDF, by typst. Users' text reaches it as data, never as markup."""

import html
import json
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

import typst

from etatmajor.reports import notes

Kind = Literal["pdf", "png", "svg"]

_PICTURE = b"""
#let data = json(bytes(sys.inputs.data))
#set page(width: auto, height: auto, margin: 0pt, fill: if data.clear { none } else { white })
#image(bytes(data.svg), format: "svg", width: data.width * 1pt)
"""
_SPECIMENS = b"""
#set page(width: 24pt, height: 24pt, margin: 4pt)
#set text(top-edge: 1em)
#json(bytes(sys.inputs.data)).map(letter => box(letter)).join(pagebreak())
"""
_WORDS = b"""
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#let data = json(bytes(sys.inputs.data))
#set text(size: data.size * 1pt, weight: data.weight, style: data.style, top-edge: 1em, dir: ltr)
#data.words
"""
_IN_NO_FONT = "\U0010fffd"
_UNUSUAL = re.compile("[^\0-\u017f\u2010-\u201f\u2026\u2192\ud800-\udfff]")  # the rest is sure to be drawn
_TEXT = re.compile("<text ([^>]*)>([^<]*[\u0530-\u1dff\u2600-\U0010ffff][^<]*)</text>")  # beyond European alphabets


def to_png(svg: str, width: int, clear: bool = False) -> bytes:
    """An SVG picture as a PNG that many pixels wide. What it does not cover is white, or else `clear`."""
    png = typeset(_PICTURE, {"svg": outlined(svg), "width": width, "clear": clear}, "png")[0]
    _forget()
    return png


def outlined(svg: str) -> str:
    """With its texts in other alphabets as shapes. Inside an SVG, typst often fails to find a second font for one."""
    return _TEXT.sub(_shapes, svg)


def _shapes(text: re.Match[str]) -> str:
    given = dict(re.findall(r'([\w-]+)="([^"]*)"', text[1]))
    size = float(given["font-size"])
    style = {"weight": given.get("font-weight", "regular"), "style": given.get("font-style", "normal")}
    drawn = typeset(_WORDS, {"words": html.unescape(text[2]), "size": size, **style}, "svg")[0].decode()
    head, _, shapes = drawn.strip().removesuffix("</svg>").partition(">")
    width = float(re.findall(r'viewBox="\S+ \S+ (\S+)', head)[0])
    left = float(given["x"]) - width * {"middle": 0.5, "end": 1}.get(given.get("text-anchor", ""), 0)
    shapes = shapes.replace(' fill="#000000"', "")  # so that they take the text's colour
    if "stroke" in given:  # the halo of one letter must not cover the next
        shapes += f'<g stroke="none">{shapes}</g>'
    place = f'transform="translate({left} {float(given["y"]) - size})"'
    return f'<g {text[1]}><g xmlns:xlink="http://www.w3.org/1999/xlink" {place}>{shapes}</g></g>'


def _forget() -> None:
    """typst keeps the pixels of its last ten pictures, a gigabyte for large maps, and has no call to drop them."""
    for _ in range(11):
        typeset(b"#set page(width: 1pt, height: 1pt)", None, "png")


def typeset(template: Path | bytes, data: Any, kind: Kind, ppi: float = 72) -> list[bytes]:
    """Compile a template of ours, which reads `json(bytes(sys.inputs.data))`: one PDF, or a picture of each page."""
    source = template.read_bytes() if isinstance(template, Path) else template
    text = json.dumps(data, ensure_ascii=False)
    # Only the fonts that typst brings, if they will do, so that a picture is the same on every machine.
    if lacking := _lacking(frozenset(_UNUSUAL.findall(text)), system_fonts=False):
        notes.add(letters=_lacking(lacking, system_fonts=True))
    return _compile(source, data, kind, ppi, system_fonts=bool(lacking))


@lru_cache(maxsize=4096)
def _lacking(letters: frozenset[str], system_fonts: bool) -> frozenset[str]:
    """typst gives no warning, so each letter is drawn, and compared with the box."""
    if not letters:
        return letters
    box, *drawn = _compile(_SPECIMENS, [_IN_NO_FONT, *letters], "png", 72, system_fonts)
    return frozenset(letter for letter, page in zip(letters, drawn, strict=True) if page == box)


def _compile(source: bytes, data: Any, kind: Kind, ppi: float, system_fonts: bool) -> list[bytes]:
    # With no root, typst would take the current folder, which may not be readable.
    compiler = typst.Compiler(source, root=Path(__file__).parent, font_paths=_fonts(system_fonts))
    result = compiler.compile(format=kind, ppi=ppi, sys_inputs={"data": json.dumps(data)}, timestamp=0)
    assert result is not None  # None is for output to a file
    return result if isinstance(result, list) else [result]


@cache
def _fonts(system_fonts: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=system_fonts)
