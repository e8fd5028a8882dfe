"""A small picture of the map about one region. It has no counters, so anyone may see it (C27)."""

from dataclasses import replace

from etatmajor.reports import svg
from etatmajor.reports.campaign.map import backdrop, background, symbols
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.geometry import Bounds, Chart, mainland
from etatmajor.reports.campaign.map.picture import all_plaques, leaders
from etatmajor.reports.campaign.map.placement import Ground
from etatmajor.reports.campaign.map.style import BATTLE, LABEL_HALO
from etatmajor.reports.campaign.map.terrain import terrain
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.svg import stroke, tag

WIDTH, HEIGHT = 600, 400


def window(chart: Chart, region: str) -> Bounds:
    """The region, with some of its neighbours on every side."""
    left, top, right, bottom = mainland(chart.shapes[region]).bounds
    least = chart.unit * (4.4 if chart.diagram else 3.2)
    width = max(least, 1.3 * (right - left), 1.3 * (bottom - top) * WIDTH / HEIGHT)
    height = width * HEIGHT / WIDTH
    x, y = (left + right - width) / 2, (top + bottom - height) / 2
    if chart.atlas.size and not chart.discs:  # there is nothing to show beyond the map's edge
        x, y = max(0, min(x, chart.atlas.size[0] - width)), max(0, min(y, chart.atlas.size[1] - height))
    return x, y, x + width, y + height


def cutout(chart: Chart, region: str, words: Wording) -> str:
    view = replace(words.view, formations={}, sightings=())
    canvas = Canvas(chart, None, (window(chart, region), WIDTH, HEIGHT))
    ground, links = Ground(canvas), background.links(canvas, view)
    labels = all_plaques(canvas, Wording(view, words.language))
    placed = ground.place_all({name: each for name, each in labels.items() if canvas.shows(canvas.anchor(name), 8)})
    return svg.picture(
        WIDTH,
        HEIGHT,
        words.region(region),
        tag("defs", symbols.war_hatching()),
        backdrop.reduced(canvas) if chart.atlas.image else background.sea_and_land(canvas),
        links if chart.diagram else "",
        background.regions(canvas, view),
        terrain(ground),
        background.waters_and_borders(canvas),
        "" if chart.diagram else links,
        background.cities(canvas),
        background.front_line(canvas, view),
        background.regions_at_war(canvas, view),
        stroke(canvas.paths[region], LABEL_HALO, 8),
        stroke(canvas.paths[region], BATTLE, 3.5),
        *leaders(canvas, placed),
        *(each.plaque.draw(each.left, each.top) for each in placed.values()),
    )
