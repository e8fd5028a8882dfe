"""The title above the map and the legend below it, where they hide nothing."""

import math
from collections.abc import Iterator

import shapely

from etatmajor.campaign import NEUTRAL, Formation, MoveKind, Sighting
from etatmajor.core import Message, Term
from etatmajor.reports import svg
from etatmajor.reports.campaign.map import background, style, supply, symbols
from etatmajor.reports.campaign.map.arrows import arrow
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.wording import FRONTS, SIZES, TERRAINS, TYPES, Wording
from etatmajor.reports.svg import INK, tag

TITLE_HEIGHT = 74

Entry = tuple[str, str]  # a sign, drawn about the origin, and what it means

_SIZE, _ROW, _SIGN = 16, 34, 54
_SWATCH = "M-20-11H20V11H-20Z"
_ARROWS = {
    MoveKind.LAND: Message("advance"),
    MoveKind.WITHDRAWAL: Message("withdrawal"),
    MoveKind.SEA: Message("by sea"),
    MoveKind.AIR: Message("by air"),
}


def title(front: str | None, words: Wording) -> str:
    named = words.term(FRONTS, front) if front else ""
    return " — ".join(filter(None, (words.title(), named))) or words.say("The campaign")


def heading(canvas: Canvas, words: Wording, width: float) -> str:
    view = words.view
    reader = (
        words.say("As known to: {side}", side=words.reader())
        if view.side
        else words.say("Umpire's map: keep it secret")
    )
    occasion = words.say("After the turn of {turn}", turn=words.occasion()) if view.resolved else words.occasion()
    occasion = svg.shorten(occasion, width * 0.4, 21)
    room = width - max(svg.text_width(occasion, 21), svg.text_width(reader, 17, True)) - 30
    name = title(canvas.front, words)
    size = max(24.0, min(40.0, room / svg.text_width(name, 1, True) - 0.1))
    return (
        svg.text(svg.shorten(name, room, size, True), 0, 52, size, bold=True, text_anchor="start")
        + svg.text(occasion, width, 33, 21, text_anchor="end")
        + svg.text(reader, width, 56, 17, bold=True, text_anchor="end", fill=INK if view.side else style.BATTLE)
    )


def entries(canvas: Canvas, words: Wording) -> list[list[Entry]]:
    groups = _owners(canvas, words), _types(words), _sizes(words), _moves(canvas, words), _ground(canvas, words)
    return [*map(list, groups), *filter(None, [list(_supply(canvas, words))])]


def legend(canvas: Canvas, words: Wording, width: float, zoom: float) -> tuple[str, float]:
    """The legend and its height. It is drawn `zoom` times larger than it is laid out, which the scale bar must undo."""
    groups = entries(canvas, words)
    for most in range(3, 12):  # as few rows as the width allows
        columns = [group[start : start + most] for group in groups for start in range(0, len(group), most)]
        widths = [_SIGN + 18 + max(svg.text_width(meaning, _SIZE) for _, meaning in column) for column in columns]
        if sum(widths) <= width:
            break
    fit = min(1.0, width / sum(widths))
    parts, left = [], 0.0
    for column, wide in zip(columns, widths, strict=True):
        for row, (sign, meaning) in enumerate(column):
            y = 34 + row * _ROW
            parts.append(svg.placed((left + 22, y), sign))
            parts.append(svg.text(meaning, left + _SIGN, y + 5, _SIZE, text_anchor="start"))
        left += wide + max(0, width - sum(widths)) / len(columns)
    height = (34 + max(map(len, columns)) * _ROW) * fit + 26
    footer = svg.placed((0, height - 16), _footer(canvas, words, width, zoom))
    return svg.placed((0, 0), *parts, scale=fit) + footer, height


def _owners(canvas: Canvas, words: Wording) -> Iterator[Entry]:
    for side, colours in style.side_colours(words.view).items():
        counter = tag("rect", x=-7, y=-7, width=14, height=14, rx=2, fill=colours.counter, stroke=INK, stroke_width=0.8)
        yield background.fill(_SWATCH, colours.land, stroke=style.BORDER) + counter, words.side(side)
    yield background.fill(_SWATCH, style.NEUTRAL_LAND, stroke=style.BORDER), words.side(NEUTRAL)
    hostile = words.say("border with the enemy") if canvas.chart.diagram else words.say("front line")
    yield background.front_stroke("M-19 3L-7-3L6 3L19-3"), hostile
    yield background.at_war(_SWATCH) + svg.placed((0, 0), symbols.battle(), scale=0.8), words.say("region at war")
    if canvas.chart.bridges:
        yield svg.stroke("M-20 0H20", style.BORDER, 3), words.say("border")


def _own(words: Wording, otherwise: int) -> str:
    """The side whose colours the samples take."""
    view = words.view
    return view.side if view.side and view.side in view.sides else view.sides[otherwise]


def _counter(piece: Formation | Sighting, words: Wording) -> str:
    colours = style.side_colours(words.view)[piece.side]
    return svg.placed((-16, -15), symbols.counter(piece, colours, words.view.settings), scale=0.66)


def _types(words: Wording) -> Iterator[Entry]:
    side, size = _own(words, 0), words.view.settings.sizes["battalion"]
    for kind in words.view.settings.manoeuvre:
        yield _counter(Sighting(side, 12, kind, size, ""), words), words.term(TYPES, kind)


def _sizes(words: Wording) -> Iterator[Entry]:
    side, sizes = _own(words, 1), words.view.settings.sizes
    for name in SIZES:
        sample = Sighting(side, 12, "infantry", sizes[name], "")
        yield _counter(sample, words), f"{words.term(SIZES, name)}, {sizes[name]}"
    size = sizes["battalion"]
    dug_in = Formation(side, 12, "infantry", size, size, 0, None, entrenched=True)
    yield _counter(dug_in, words), words.language.show(Term("stance", "entrenched"))
    yield _counter(Formation(side, 12, "infantry", size, size // 2, 0, None), words), words.say("strength left")


def _moves(canvas: Canvas, words: Wording) -> Iterator[Entry]:
    view = words.view
    colour = style.side_colours(view)[_own(words, 0)].arrow
    line = shapely.LineString([(-28, 0), (28, 0)])
    for kind, meaning in _ARROWS.items() if view.moves else ():
        yield svg.placed((0, 0), arrow(line, kind, colour), scale=0.8), words.language.show(meaning)
    if any(region.air_links for region in canvas.chart.map.regions.values()):
        yield background.air_link("M-20 0H20"), words.say("air link")


def _ground(canvas: Canvas, words: Wording) -> Iterator[Entry]:
    regions = [canvas.chart.map.regions[name] for name in canvas.shapes]
    if any(map(canvas.is_on_another_front, canvas.shapes)):
        lands = [colours.land for colours in style.side_colours(words.view).values()]
        halves = "".join(map(background.fill, ("M-20-11H0V11H-20Z", "M0-11H20V11H0Z"), lands))
        outline = svg.stroke(_SWATCH, style.BORDER, 1)
        yield halves + outline + background.paler(_SWATCH), words.say("paler: another front")
    if any(region.port for region in regions):
        yield svg.placed((0, 0), symbols.port(), scale=1.4), words.say("port")
    if any(region.stronghold for region in regions):
        yield svg.placed((0, 0), symbols.stronghold(), scale=1.4), words.say("stronghold")
    if objectives := words.view.settings.objectives:
        yield svg.placed((0, 0), symbols.objective(max(objectives.values()))), words.say("objective, and its score")
    for kind in symbols.TERRAIN:
        if any(region.terrain == kind for region in regions) and not canvas.chart.atlas.image:
            yield svg.placed((0, 0), symbols.terrain_sign(kind), scale=1.4), words.term(TERRAINS, kind)


def _supply(canvas: Canvas, words: Wording) -> Iterator[Entry]:
    view = words.view
    if not view.supply:
        return
    if view.side != NEUTRAL:
        yield supply.area(_SWATCH), words.say("in supply") if view.side else words.say("in its owner's supply")
    yield svg.placed((0, 0), symbols.depot(), scale=1.4), words.say("depot")
    if view.supply == "rail" and any(region.rails for region in canvas.chart.map.regions.values()):
        yield supply.railway("M-20 0H20"), words.say("railway")


def _footer(canvas: Canvas, words: Wording, width: float, zoom: float) -> str:
    atlas = canvas.chart.atlas
    notes = [words.say("A counter has its number, then its size: 2k is 2000 points.")]
    if afloat := [words.formation(key) for key, formation in words.view.formations.items() if formation.voyage]:
        notes.insert(0, words.say("At sea: {formations}.", formations=afloat))
    if words.view.side:
        notes.append(words.say("The enemy is shown only in or next to your regions."))
    footer = svg.text(svg.shorten(" ".join(notes), width - 400, 14), 0, 0, 14, text_anchor="start", font_style="italic")
    footer += svg.text(svg.shorten(atlas.credit, 160, 13), width, 0, 13, text_anchor="end", opacity=0.7)
    if not atlas.kilometres:
        return footer
    pixels = canvas.scale / atlas.kilometres / zoom  # in a kilometre
    power = 10 ** math.floor(math.log10(150 / pixels))
    distance = max(step * power for step in (1, 2, 5) if step * power * pixels <= 151)
    bar = distance * pixels
    scale_bar = [
        tag("rect", y=-9, width=bar, height=7, fill="#fff", stroke=INK),
        tag("rect", y=-9, width=bar / 2, height=7),
        svg.text(f"{distance:g} km", -8, 0, 14, text_anchor="end"),
    ]
    return footer + svg.placed((width - 190 - bar, 0), *scale_bar)
