"""The marks of a picture: figures, links and terrain. Each side has a shape as well as a colour."""

from dataclasses import dataclass
from math import cos, pi, sin

from etatmajor.reports import svg
from etatmajor.reports.svg import INK, PAPER, Point, tag
from etatmajor.skirmish import Roster, Unit

_WOOD = "#cfdcb4"
_LEAVES = "#5d7a48"
_BRICK = "#d8c8aa"
# Okabe and Ito's blue, vermilion, green and purple, with the corners of each shape and its turn. 0 is a circle.
_STYLES = (("#0072b2", 0, 0), ("#d55e00", 4, pi / 4), ("#009e73", 4, 0), ("#cc79a7", 6, 0))


@dataclass(frozen=True)
class Style:
    colour: str
    corners: int
    turn: float

    def token(self, at: Point, radius: float, label: str = "", *, dispersed: bool = False) -> str:
        """Solid in formation; hollow, in a dotted ring, when dispersed."""
        x, y = at
        parts = []
        if dispersed:
            ring = {"r": radius * 1.55, "stroke_dasharray": f"{radius * 0.22:.2f} {radius * 0.26:.2f}"}
            parts.append(tag("circle", cx=x, cy=y, fill="none", stroke=INK, stroke_width=radius / 9, **ring))
        fill, edge, width = ("#fff", self.colour, radius / 4.5) if dispersed else (self.colour, INK, radius / 10)
        if self.corners:
            angles = (self.turn + 2 * pi * corner / self.corners for corner in range(self.corners))
            reach = radius * (1.27 if self.corners == 4 else 1.1)
            outline = svg.path(((x + reach * cos(angle), y + reach * sin(angle)) for angle in angles), closed=True)
            parts.append(tag("path", d=outline, fill=fill, stroke=edge, stroke_width=width))
        else:
            parts.append(tag("circle", cx=x, cy=y, r=radius, fill=fill, stroke=edge, stroke_width=width))
        if label and radius >= 5:
            size = min(radius * 1.3, radius * 1.65 / max(svg.text_width(label, 1, bold=True), 1))
            parts.append(svg.text(label, x, y + size * 0.33, size, bold=True, fill=INK if dispersed else "#fff"))
        return "".join(parts)

    def link(self, one: Point, other: Point, *, by_sight: bool, weight: float = 1) -> str:
        width = (1.3 if by_sight else 4.0) * weight
        return tag("path", d=svg.path([one, other]), stroke=self.colour, stroke_width=width, fill="none")


def side_styles(roster: Roster) -> dict[str, Style]:
    sides = sorted({unit.side for unit in roster.units.values()})
    return {side: Style(*_STYLES[index % len(_STYLES)]) for index, side in enumerate(sides)}


def token_labels(unit: Unit) -> dict[str, str]:
    """What tells the tokens apart: a short id, the start of a long one, or else its number in the unit."""
    labels = {figure.id: figure.id if len(figure.id) <= 3 else figure.id[:2] for figure in unit.figures}
    if len(set(labels.values())) < len(labels):
        return {name: str(number) for number, name in enumerate(labels, 1)}
    return labels


def casualty(at: Point, radius: float) -> str:
    x, y = at
    cross = svg.path([(x, y - radius * 0.8), (x, y + radius * 0.8)])
    cross += svg.path([(x - radius * 0.5, y - radius * 0.25), (x + radius * 0.5, y - radius * 0.25)])
    return tag("path", d=cross, stroke=INK, stroke_width=radius / 4.5, opacity=0.65)


def broken_link(one: Point, other: Point) -> str:
    return tag("path", d=svg.path([one, other]), stroke=INK, stroke_width=1.1, stroke_dasharray="5 4", fill="none")


def break_mark(at: Point, size: float = 4.5) -> str:
    x, y = at
    cross = svg.path([(x - size, y - size), (x + size, y + size)])
    cross += svg.path([(x - size, y + size), (x + size, y - size)])
    return "".join(
        tag("path", d=cross, stroke=colour, stroke_width=size * width, stroke_linecap="round")
        for colour, width in ((PAPER, 1.0), (INK, 0.5))
    )


def terrain(kind: str, outline: list[Point]) -> str:
    d = svg.path(outline, closed=True)
    colour, edge, width = (_WOOD, _LEAVES, 1.6) if kind == "wood" else (_BRICK, INK, 2.2)
    ground = tag("path", d=d, fill=colour)  # not in the pattern, whose tiles would show their seams
    return ground + tag("path", d=d, fill=f"url(#skirmish-{kind})", stroke=edge, stroke_width=width)


def patterns() -> str:
    trees = "".join(_crown(x, y, radius) for x, y, radius in ((10, 10, 7), (33, 14, 5), (21, 32, 7.5), (41, 36, 4.5)))
    wood = tag("g", trees, stroke=_LEAVES, stroke_width=0.6, opacity=0.55)
    hatch = tag("path", d="M-1 8L8 -1M-1 1L1 -1M6 8L8 6", stroke=INK, stroke_width=0.5, opacity=0.4)
    return tag(
        "defs",
        tag("pattern", wood, id="skirmish-wood", width=48, height=44, patternUnits="userSpaceOnUse"),
        tag("pattern", hatch, id="skirmish-building", width=7, height=7, patternUnits="userSpaceOnUse"),
    )


def _crown(x: float, y: float, radius: float) -> str:
    """A tree from above: a ring of seven lobes."""
    ring = [f"{x + radius * cos(2 * pi * lobe / 7):.1f} {y + radius * sin(2 * pi * lobe / 7):.1f}" for lobe in range(8)]
    return tag("path", d="M" + f"A{radius / 2} {radius / 2} 0 0 1 ".join(ring), fill="#aec590")
