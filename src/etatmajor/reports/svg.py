"""Writing SVG. Text and attributes are escaped here, so that no drawing code has to think of it."""

import base64
import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from html import escape

from etatmajor.core.exif import SIDEWAYS, split_orientation
from etatmajor.reports.direction import isolated
from etatmajor.reports.document import printable

Point = tuple[float, float]

# typst brings the first, for PNG. A browser falls back on the others, whose letters are about as wide.
FONT = "'Libertinus Serif', 'Linux Libertine', 'Times New Roman', 'Liberation Serif', serif"
PAPER = "#f6f0df"
INK = "#2b2722"

ROOT = {"xmlns": "http://www.w3.org/2000/svg", "font_family": FONT, "fill": INK, "stroke_linejoin": "round"}

# The width of each character from " " to "~" in Libertinus Serif, in hundredths of the size: regular, then bold.
_MEASURED = (
    "25 29 34 47 47 64 71 19 30 30 37 55 22 34 22 32 47 47 47 47 47 47 47 47 47 47 24 24 55 55 55 44 90 70 59 65 70 56 "
    "49 69 73 30 32 64 53 84 70 70 54 70 59 49 60 66 65 95 66 58 60 36 29 36 52 49 39 46 49 43 51 45 33 50 54 27 27 51 "
    "26 79 54 50 52 50 37 39 32 53 50 75 49 52 42 28 21 28 45",
    "25 27 38 51 51 64 73 22 32 32 43 54 24 36 24 32 51 51 51 51 51 51 51 51 51 51 26 26 51 55 51 43 99 74 65 71 73 61 "
    "55 73 82 37 37 74 58 90 74 73 61 73 72 50 65 73 70 103 72 62 62 40 31 40 52 49 39 51 54 46 56 49 39 52 62 32 31 "
    "61 33 91 62 55 58 57 43 43 36 60 53 78 56 56 45 31 22 31 47",
)
_WIDTHS = [list(map(int, widths.split())) for widths in _MEASURED]
# For each EXIF orientation, the first four numbers of the matrix that sets a picture upright.
_TURNS = {
    2: (-1, 0, 0, 1),
    3: (-1, 0, 0, -1),
    4: (1, 0, 0, -1),
    5: (0, 1, 1, 0),
    6: (0, 1, -1, 0),
    7: (0, -1, -1, 0),
    8: (0, -1, 1, 0),
}
_HARMLESS = re.compile(r"[A-Za-z0-9 #().,-]*")  # as most attributes are, which saves escaping them


def tag(name: str, /, *children: str, **attributes: object) -> str:
    """An element around markup. `stroke_width=2` is written stroke-width="2"; None is left out."""
    written = "".join(
        [f' {_name(key)}="{_attribute(value)}"' for key, value in attributes.items() if value is not None]
    )
    return f"<{name}{written}>{''.join(children)}</{name}>" if children else f"<{name}{written}/>"


@cache
def _name(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")


def _attribute(value: object) -> str:
    if isinstance(value, float):
        return short(value, 3)
    written = str(value)
    return written if _HARMLESS.fullmatch(written) else plain(written)


def plain(words: str) -> str:
    """Words as the content of an element."""
    return escape(printable(words), quote=False).replace('"', "&quot;")


def short(value: float, places: int = 1) -> str:
    return f"{value:.{places}f}".rstrip("0").rstrip(".")


def picture(width: float, height: float, title: str, *children: str) -> str:
    """A whole picture, on paper."""
    return tag(
        "svg",
        tag("title", plain(title)),
        tag("rect", width=width, height=height, fill=PAPER),
        *children,
        viewBox=f"0 0 {short(width)} {short(height)}",
        **ROOT,
        role="img",
    )


def image(content: bytes, media_type: str, width: float, height: float, **style: object) -> str:
    """A PNG or a JPEG, upright and at this size, with its top left at the origin."""
    orientation, content = split_orientation(content)
    link = f"data:{media_type};base64,{base64.b64encode(content).decode()}"
    if orientation == 1:
        return tag("image", href=link, width=width, height=height, **style)
    a, b, c, d = _TURNS[orientation]
    turn = f"matrix({a} {b} {c} {d} {short(width * (a + c < 0), 3)} {short(height * (b + d < 0), 3)})"
    width, height = (height, width) if orientation in SIDEWAYS else (width, height)
    return tag("g", tag("image", href=link, width=width, height=height, transform=turn), **style)


def text(words: str, x: float, y: float, size: float, *, bold: bool = False, halo: str = "", **style: object) -> str:
    """Words on the baseline `y`, centred on `x` unless `text_anchor` says otherwise. A halo is a colour behind them."""
    style = {"text_anchor": "middle", "font_weight": "bold" if bold else None} | style
    if halo:
        style |= {"stroke": halo, "stroke_width": size * 0.22, "paint_order": "stroke"}
    return tag("text", plain(isolated(words)), x=short(x), y=short(y), font_size=size, **style)


def text_width(words: str, size: float, bold: bool = False) -> float:
    return _hundredths(words, bold) * size / 100


@lru_cache(maxsize=4096)
def _hundredths(words: str, bold: bool) -> int:
    letters = (letter for letter in unicodedata.normalize("NFD", words) if not unicodedata.combining(letter))
    return sum(_WIDTHS[bold][ord(letter) - 32] if " " <= letter <= "~" else _guess(letter) for letter in letters)


def _guess(letter: str) -> int:
    return 100 if ord(letter) > 0x2E80 else 75 if letter.isupper() or letter in "œæ—…" else 55


def shorten(words: str, width: float, size: float, bold: bool = False) -> str:
    """The words, cut with an ellipsis if they are wider than `width`."""
    if text_width(words, size, bold) <= width:
        return words
    while words and text_width(words + "…", size, bold) > width:
        words = words[:-1]
    return words.rstrip() + "…"


def path(points: Iterable[Point], closed: bool = False) -> str:
    """The `d` of a line through points."""
    numbers = "".join([f"{x:.1f} {y:.1f} " for x, y in points]).replace(".0 ", " ")
    return "M" + numbers.rstrip() + "Z" * closed


def stroke(d: str, colour: str, width: float, **style: object) -> str:
    return tag("path", d=d, fill="none", stroke=colour, stroke_width=width, **style) if d else ""


def placed(at: Point, *children: str, scale: float = 1) -> str:
    """What was drawn about the origin, moved to a point."""
    grown = f" scale({short(scale, 3)})" if scale != 1 else ""
    return tag("g", *children, transform=f"translate({short(at[0])} {short(at[1])}){grown}")
