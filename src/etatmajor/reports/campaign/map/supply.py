"""C28 on the map: where the reader's formations would be in supply, and the railways. Depots are on the plaques."""

from etatmajor.campaign import NEUTRAL, View
from etatmajor.campaign.legal_moves import known_position
from etatmajor.campaign.turn.supply import supplied_regions
from etatmajor.reports import svg
from etatmajor.reports.campaign.map import background, style
from etatmajor.reports.campaign.map.canvas import Canvas, outline
from etatmajor.reports.campaign.map.geometry import merged
from etatmajor.reports.svg import INK, tag


def layer(canvas: Canvas, view: View) -> str:
    if not view.supply:
        return ""
    fed = merged([canvas.shapes[name] for name in shown_as_supplied(view) if name in canvas.shapes])
    return _dots() + area(outline(fed)) + (railway(_tracks(canvas)) if view.supply == "rail" else "")


def shown_as_supplied(view: View) -> list[str]:
    """For a side, the enemy's regions within reach too. For the umpire, the regions that their owner supplies."""
    if view.side == NEUTRAL:
        return []  # a gap would tell the public where a formation stands
    position = known_position(view)
    fed = {side: supplied_regions(position, side) for side in view.sides if view.side in (None, side)}
    return [name for name, owner in view.owners.items() if owner != NEUTRAL and name in fed[view.side or owner]]


def area(d: str) -> str:
    """Dots, since a tint would hide the owner's colour and the moves that a page offers."""
    return background.fill(d, "url(#supply)", stroke=style.SUPPLY, stroke_width=3)


def _dots() -> str:
    dots = (tag("circle", cx=at, cy=at, r=2.1, fill=style.SUPPLY, opacity=0.5) for at in (5, 15))
    return tag("defs", tag("pattern", *dots, id="supply", width=20, height=20, patternUnits="userSpaceOnUse"))


def railway(d: str) -> str:
    return svg.stroke(d, INK, 4.2, stroke_opacity=0.75) + svg.stroke(d, "#fff", 2, stroke_dasharray="8 8")


def _tracks(canvas: Canvas) -> str:
    pairs = [(name, other) for name, region in canvas.chart.map.regions.items() for other in region.rails]
    return "".join(svg.path([canvas.anchor(a), canvas.anchor(b)]) for a, b in pairs if a < b)
