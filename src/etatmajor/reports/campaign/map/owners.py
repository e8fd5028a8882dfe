"""Maps that show only who owns what: a campaign's small picture, and how simulated games end."""

from collections.abc import Mapping

from etatmajor.campaign import NEUTRAL, View
from etatmajor.campaign.model.simulation import Simulation
from etatmajor.reports import svg
from etatmajor.reports.campaign.map import backdrop, background, style
from etatmajor.reports.campaign.map.canvas import Canvas, outline
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.svg import INK, tag

_MOST_SIDE = 3000  # of the PNG of simulated games


def thumbnail(canvas: Canvas, view: View) -> str:
    """With no words and little detail, so that a page of them loads quickly."""
    chart, rough = canvas.chart, max(canvas.width, canvas.height) / 500
    colours = {side: each.strong for side, each in style.side_colours(view).items()}
    layers = []
    if not chart.diagram and not chart.atlas.image:
        layers.append(tag("rect", width=canvas.width, height=canvas.height, fill=style.SEA))
        layers.append(background.fill(outline(canvas.fit(chart.outer_land).simplify(rough)), style.OUTER_LAND))
    layers.append(background.links(canvas, view) if chart.diagram else "")
    for name in sorted(canvas.shapes, key=lambda name: name in chart.discs):
        shape, colour = canvas.shapes[name].simplify(rough), colours.get(view.owners[name], style.NEUTRAL_LAND)
        layers.append(background.fill(outline(shape), colour, stroke=style.BORDER, stroke_width=rough * 0.6))
    for x, y in map(canvas.anchor, sorted({sheet.region for sheet in view.battles} & canvas.shapes.keys())):
        layers.append(tag("circle", cx=x, cy=y, r=rough * 4.5, fill=style.BATTLE, stroke="#fff", stroke_width=rough))
    return svg.picture(canvas.width, canvas.height, view.title, *layers)


def holding_map(canvas: Canvas, words: Wording, simulation: Simulation) -> tuple[str, int]:
    """The picture and its width. A region that changes hands says in how many games it does."""
    view, chart = words.view, canvas.chart
    links = background.links(canvas, view)
    ground = backdrop.reduced(canvas, _MOST_SIDE) if chart.atlas.image else background.sea_and_land(canvas)
    layers = [ground, links if chart.diagram else ""]
    opacity, labels = 0.75 if chart.atlas.image else None, []
    for name in sorted(canvas.paths, key=lambda name: name in chart.discs):
        held = simulation.holders[name]
        layers.append(background.fill(canvas.paths[name], _shade(held, view), fill_opacity=opacity))
        (x, y), lost = canvas.anchor(name), simulation.games - held.get(view.owners[name], 0)
        place = words.name(view.map.regions[name]) or name
        place = svg.shorten(f"★ {place}" if name in view.settings.objectives else place, 150, 21)
        labels.append(svg.text(place, x, y - (6 if lost else -6), 21, bold=bool(lost), halo=style.LABEL_HALO))
        if lost:
            share = words.say("{percent}%", percent=max(1, round(100 * lost / simulation.games)))
            labels.append(svg.text(share, x, y + 24, 30, bold=True, halo=style.LABEL_HALO, fill=style.FRONT))
    layers += [background.waters_and_borders(canvas), "" if chart.diagram else links]
    layers += [background.front_line(canvas, view), *labels]
    zoom = max(1.0, canvas.width / 1100)
    top, title = 150 * zoom, words.say("Who holds what at the end")
    size = {"width": canvas.width, "height": canvas.height}
    picture = svg.picture(
        canvas.width,
        canvas.height + top,
        title,
        svg.placed(
            (0, top), tag("clipPath", tag("rect", **size), id="frame"), tag("g", *layers, clip_path="url(#frame)")
        ),
        svg.placed((canvas.width / 2 - 500 * zoom, 0), _heading(title, words), scale=zoom),
    )
    return picture, min(canvas.width, round(_MOST_SIDE * canvas.width / (canvas.height + top)), _MOST_SIDE)


def _shade(held: Mapping[str, int], view: View) -> str:
    """From one side's colour to the other's, through white."""
    games = sum(held.values())
    if held.get(NEUTRAL, 0) == games:
        return style.OUTER_LAND
    lead = (held.get(view.sides[0], 0) - held.get(view.sides[1], 0)) / games
    return style.mixed("#ffffff", style.side_colours(view)[view.sides[lead < 0]].strong, abs(lead))


def _heading(title: str, words: Wording) -> str:
    one, other = sides = words.view.sides
    steps = [{one: 8 - step, other: step} for step in range(9)]
    scale = (
        tag("rect", x=330 + 38 * step, y=66, width=38, height=24, fill=_shade(held, words.view), stroke=INK)
        for step, held in enumerate(steps)
    )
    first, second = (svg.shorten(words.say("Always: {side}", side=words.side(side)), 300, 22) for side in sides)
    note = words.say("A red figure is the share of games in which it changes hands. The red line is the first front.")
    if words.view.settings.objectives:
        note += " " + words.say("★ is an objective.")
    return "".join(
        [
            svg.text(title, 500, 44, 36, bold=True),
            *scale,
            svg.text(first, 318, 86, 22, text_anchor="end"),
            svg.text(second, 684, 86, 22, text_anchor="start"),
            svg.text(note, 500, 126, 19, font_style="italic"),
        ]
    )
