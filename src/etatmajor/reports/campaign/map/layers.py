"""The map in layers, for a page: what never changes apart from what a turn changes."""

import math
from typing import Any

from etatmajor.reports import svg
from etatmajor.reports.campaign.map import background, legend, style, supply, symbols
from etatmajor.reports.campaign.map.arrows import arrows
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.picture import all_plaques, leaders
from etatmajor.reports.campaign.map.placement import Ground
from etatmajor.reports.campaign.map.terrain import terrain
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.svg import tag


def _sheet(width: float, height: float, *children: str) -> str:
    size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    return tag(
        "svg", "", *children, xmlns="http://www.w3.org/2000/svg", **size, font_family=svg.FONT, stroke_linejoin="round"
    )


def under_the_regions(canvas: Canvas, language: str) -> str:
    names = (name for name, _ in background.lettering(Ground(canvas), language))
    return _sheet(canvas.width, canvas.height, background.sea_and_land(canvas), *names)


def over_the_regions(canvas: Canvas) -> str:
    ground = Ground(canvas)
    for x, y in map(canvas.anchor, canvas.shapes):
        ground.take((x - 44, y - 22, x + 44, y + 22))  # where its name will most likely be
    layers = terrain(ground), background.waters_and_borders(canvas), background.cities(canvas)
    return _sheet(canvas.width, canvas.height, *layers)


def region_shapes(canvas: Canvas) -> dict[str, Any]:
    return {
        "width": canvas.width,
        "height": canvas.height,
        "paths": canvas.paths,
        "clear": bool(canvas.chart.atlas.image),
    }


def pieces(canvas: Canvas, words: Wording) -> dict[str, Any]:
    """Each region's colour, name and middle, and the markup of all that stands on the map."""
    view, ground, seams = words.view, Ground(canvas), canvas.seams
    background.lettering(ground, words.language.code)
    placed = ground.place_all(all_plaques(canvas, words))
    colours = style.side_colours(view)
    under = [supply.layer(canvas, view), tag("defs", symbols.war_hatching()), background.front_line(canvas, view)]
    under += [background.regions_at_war(canvas, view), *leaders(canvas, placed), arrows(view, canvas, placed)[0]]
    return {
        "regions": {
            name: {
                "name": words.region(name),
                "fill": colours[owner].land if owner in colours else style.NEUTRAL_LAND,
                "box": [round(edge) for edge in placed[name].box] if name in placed else None,
            }
            for name, owner in view.owners.items()
        },
        "links": background.links(canvas, view),
        "under": "".join(under),
        "plaques": "".join(each.plaque.draw(each.left, each.top) for each in placed.values()),
        "busiest": _busiest(canvas, [sheet.region for sheet in view.battles]),
        "seams": {"corner": seams.corner, "periods": seams.periods, "direct": sorted(seams.direct)},
        "arrows": {side: colours[side].arrow for side in view.sides},
    }


def _busiest(canvas: Canvas, regions: list[str]) -> list[str]:
    """The region at war that is nearest to all the others: where a reader will want to look first."""
    anchors = list(map(canvas.anchor, regions))
    return sorted(regions, key=lambda name: sum(math.dist(canvas.anchor(name), other) for other in anchors))[:1]


def key(canvas: Canvas, words: Wording) -> list[tuple[str, str]]:
    """The legend, as a small picture and its meaning for each sign."""
    frame = {"viewBox": "-26 -17 52 34", "width": 52, "height": 34, "font_family": svg.FONT, "aria_hidden": "true"}
    return [(tag("svg", sign, **frame), meaning) for group in legend.entries(canvas, words) for sign, meaning in group]
