"""PNG and PDF, by typst. Users' text reaches it as data, never as markup."""

import json
from functools import cache
from pathlib import Path
from typing import Any, Literal

import typst

_PICTURE = b"""
#set page(width: auto, height: auto, margin: 0pt)
#let data = json(bytes(sys.inputs.data))
#image(bytes(data.svg), format: "svg", width: data.width * 1pt)
"""


def to_png(svg: str, width: int) -> bytes:
    """An SVG picture as a PNG that many pixels wide."""
    png = typeset(_PICTURE, {"svg": svg, "width": width}, "png")[0]
    _forget()
    return png


def _forget() -> None:
    """typst keeps the pixels of its last ten pictures, a gigabyte for large maps, and has no call to drop them."""
    for _ in range(11):
        typeset(b"#set page(width: 1pt, height: 1pt)", None, "png")


def typeset(template: Path | bytes, data: Any, kind: Literal["pdf", "png"], ppi: float = 72) -> list[bytes]:
    """Compile a template of ours, which reads `json(bytes(sys.inputs.data))`: one PDF, or a PNG for each page."""
    source = template.read_bytes() if isinstance(template, Path) else template
    # With no root, typst would take the current folder, which may not be readable.
    compiler = typst.Compiler(source, root=Path(__file__).parent, font_paths=_fonts())
    result = compiler.compile(format=kind, ppi=ppi, sys_inputs={"data": json.dumps(data)}, timestamp=0)
    assert result is not None  # None is for output to a file
    return result if isinstance(result, list) else [result]


@cache
def _fonts() -> typst.Fonts:
    """Only the fonts that typst brings, so that a picture is the same on every machine."""
    return typst.Fonts(include_system_fonts=False)
