"""Drawings as plain data. `to_svg` writes them for a picture, and parts.js draws them on the board."""

import itertools
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

from etatmajor.core.time_limit import check_deadline
from etatmajor.reports import svg
from etatmajor.reports.svg import INK, Point

Part = dict[str, Any]
Chain = Sequence[Point]


def pen(stroke: str, width: float, dashes: Sequence[float] = (), opacity: float = 1) -> Part:
    return {"stroke": stroke, "width": width} | _given(dashes=dashes, opacity=opacity < 1 and opacity)


def line(d: str, stroke: str, width: float, dashes: Sequence[float] = (), opacity: float = 1) -> Part:
    return {"d": d} | pen(stroke, width, dashes, opacity)


def shape(d: str, fill: str, stroke: str = "", width: float = 1, opacity: float = 1) -> Part:
    return {"d": d, "fill": fill} | _given(stroke=stroke, width=stroke and width, opacity=opacity < 1 and opacity)


def text(words: str, x: float, y: float, size: float, fill: str = INK, *, halo: str = "") -> Part:
    """In bold, centred on `x`, on the baseline `y`."""
    width = round(svg.text_width(words, size, bold=True) * 1.04, 1)
    return {"text": words, "x": x, "y": y, "size": size, "fill": fill, "width": width} | _given(halo=halo)


def fitted(words: str, x: float, y: float, size: float, fill: str, width: float) -> Part:
    """Smaller if it is too wide, and cut short if that is not enough."""
    size = max(0.6 * size, min(size, round(width / max(svg.text_width(words, 1, bold=True), 0.1) - 0.05, 1)))
    return text(svg.shorten(words, width, size, bold=True), x, y, size, fill)


def group(at: Point, parts: Iterable[Part], scale: float = 1, turn: float = 0) -> Part:
    """What was drawn about the origin, moved to a point. It turns clockwise, in degrees."""
    return {"parts": list(parts), "x": round(at[0], 1), "y": round(at[1], 1)} | _given(
        scale=scale != 1 and scale, turn=turn
    )


def stamps(parts: Iterable[Part], points: Iterable[Point]) -> Part:
    """A drawing no larger than a hex, at each of many points."""
    return {"stamp": list(parts), "at": _flat(points)}


def lines(chains: Iterable[Chain], *pens: Part, closed: bool = False, straight: bool = False) -> Part:
    """Curves that round each point, with one pen over another. A point that is given twice stays sharp."""
    return {"chains": list(map(_flat, chains)), "pens": pens} | _given(closed=closed, straight=straight)


def box(width: float, height: float, x: float = 0, y: float = 0, corner: float = 2.5) -> str:
    """The outline of a rounded rectangle about a point."""
    w, h, r = width - 2 * corner, height - 2 * corner, corner
    arc = f"a{r:g} {r:g} 0 0 1"
    top = f"M{x - w / 2:g} {y - height / 2:g}h{w:g}{arc} {r:g} {r:g}"
    return f"{top}v{h:g}{arc} {-r:g} {r:g}h{-w:g}{arc} {-r:g} {-r:g}v{-h:g}{arc} {r:g} {-r:g}Z"


def circle(radius: float, x: float = 0, y: float = 0) -> str:
    arc = f"a{radius:g} {radius:g} 0 1 0"
    return f"M{x - radius:g} {y:g}{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0Z"


def to_svg(parts: Iterable[Part]) -> str:
    return "".join(map(_element, parts))


def _element(part: Part) -> str:
    check_deadline()
    if "d" in part:
        return _path(part["d"], part)
    if "text" in part:
        return svg.text(
            *(part[key] for key in ("text", "x", "y", "size")), bold=True, fill=part["fill"], halo=part.get("halo", "")
        )
    if "parts" in part:
        inside = (svg.tag("title", svg.plain(part["hint"])) if "hint" in part else "") + to_svg(part["parts"])
        turned = svg.tag("g", inside, transform=f"rotate({part['turn']})") if "turn" in part else inside
        return svg.placed((part["x"], part["y"]), turned, scale=part.get("scale", 1))
    if "chains" in part:
        d = "".join(_curve(_points(chain), "closed" in part, "straight" in part) for chain in part["chains"])
        return "".join(_path(d, each) for each in part["pens"] if d)
    if not (points := _points(part["at"])):
        return ""
    # As the markers of one unseen path, whose two ends get none: a browser is slow to build thousands of elements.
    inside = to_svg(part["stamp"])
    name = f"stamp-{zlib.crc32(inside.encode()):x}"  # so that two pictures in one page agree on it
    marker = svg.tag("marker", inside, id=name, markerUnits="userSpaceOnUse", overflow="visible")
    d = svg.path([points[0], *points, points[-1]])
    return marker + svg.tag("path", d=d, fill="none", marker_mid=f"url(#{name})")


def _path(d: str, style: Part) -> str:
    return svg.tag(
        "path",
        d=d,
        fill=style.get("fill", "none"),
        stroke=style.get("stroke"),
        stroke_width=style.get("width"),
        stroke_dasharray=" ".join(map(str, style["dashes"])) if "dashes" in style else None,
        stroke_linecap="round" if "stroke" in style and "dashes" not in style else None,
        opacity=style.get("opacity"),
    )


def _curve(points: list[Point], closed: bool, straight: bool) -> str:
    if straight:
        return svg.path(points, closed)
    around = [points[-1], *points, points[0]] if closed else [points[0], *points, points[-1]]
    first, *middles = (f"{(x + u) / 2:.7g} {(y + v) / 2:.7g}" for (x, y), (u, v) in itertools.pairwise(around))
    return f"M{first}Q" + " ".join(f"{x} {y} {middle}" for (x, y), middle in zip(points, middles, strict=True))


def _flat(points: Iterable[Point]) -> list[int]:
    return list(map(round, itertools.chain.from_iterable(points)))


def _points(flat: list[int]) -> list[Point]:
    return list(zip(flat[::2], flat[1::2], strict=True))


def _given(**values: object) -> Part:
    return {name: value for name, value in values.items() if value}
