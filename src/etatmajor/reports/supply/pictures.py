"""The board as SVG: a position, a supply check, a unit's reach, or the threats."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

from etatmajor.reports import svg
from etatmajor.reports.language import Language
from etatmajor.reports.supply.advice import reach_title, threats_title
from etatmajor.reports.supply.canvas import Area, Canvas
from etatmajor.reports.supply.counters import ENEMY, SIDE_LOOKS, STATUS_LOOKS, Look, draw_badges, draw_stacks, sample
from etatmajor.reports.supply.documents import title, totals
from etatmajor.reports.supply.overlays import draw_dangers, draw_paths, draw_railheads, draw_statuses, draw_zones
from etatmajor.reports.supply.routes import Arrow, draw_routes
from etatmajor.reports.supply.terrain import draw_ground, draw_numbers, draw_places
from etatmajor.reports.supply.words import Words
from etatmajor.reports.svg import placed
from etatmajor.supply import Position, Status, Threat, Trace

_MARGIN = 28
_NARROWEST = 620
_MOST_PIXELS = 40_000_000
_OWN = Look("#fffdf5", svg.INK)


def draw_position(
    position: Position, *, language: Language | None = None, area: Area | None = None, routes: Iterable[Arrow] = ()
) -> str:
    """The map and the pieces, coloured by side. In each picture, `area` is two corners of the part to draw.

    Each of `routes` is an arrow: a dict of its `hexes`, its `label` and its `kind`.
    """
    words, canvas = Words(position, language), Canvas(position, area)
    ground = draw_ground(canvas, words)
    canvas.section()
    looks = dict(zip(position.sides, cycle(SIDE_LOOKS)))
    for side, look in looks.items():
        canvas.key(sample(look), side)
    pieces = [(unit, looks[name]) for name, side in position.sides.items() for unit in side.units.values()]
    stacks = draw_stacks(canvas, words, pieces)
    badges = "".join(draw_badges(canvas, words, side, looks[name], {}) for name, side in position.sides.items())
    ground.append(draw_routes(canvas, routes))
    return _sheet(canvas, words, position.title or words.say("The position"), "", ground, [stacks, badges])


def draw_trace(
    result: Trace,
    *,
    language: Language | None = None,
    area: Area | None = None,
    units: Iterable[str] | None = None,
    routes: Iterable[Arrow] = (),
) -> str:
    """A supply check, with the paths of every unit or of those named, and `routes` as in `draw_position`."""
    words, canvas = Words(result.position, language), Canvas(result.position, area)
    shown = result.units if units is None else [unit.name for unit in result.position.units(result.side, units)]
    ground, pieces = _board(canvas, words, result)
    paths = draw_paths(canvas, words, result, shown)
    return _sheet(
        canvas,
        words,
        title(result, words),
        totals(result, words),
        [*ground, paths, draw_routes(canvas, routes)],
        pieces,
    )


def draw_reach(
    result: Trace, unit: str, hexes: Mapping[str, Status], *, language: Language | None = None, area: Area | None = None
) -> str:
    """The hexes that `reach` found for a unit, with the rest of the map in shadow."""
    words, canvas = Words(result.position, language), Canvas(result.position, area)
    ground, pieces = _board(canvas, words, result)
    tints = draw_statuses(canvas, words, hexes)
    return _sheet(canvas, words, reach_title(result, unit, words), "", [*ground, tints], pieces)


def draw_threats(
    result: Trace, threats: Sequence[Threat], *, language: Language | None = None, area: Area | None = None
) -> str:
    """A disc on each hex that `threats` found."""
    words, canvas = Words(result.position, language), Canvas(result.position, area)
    ground, pieces = _board(canvas, words, result)
    discs = draw_dangers(canvas, words, threats)
    return _sheet(canvas, words, threats_title(result, words), "", ground, [*pieces, discs])


def to_png(picture: str) -> bytes:
    """One of these pictures: sharp for a small board, and no larger than a viewer opens for a large one."""
    from etatmajor.reports import typeset  # only a PNG pays for typst

    box = re.search(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', picture)
    assert box
    width, height = float(box[1]), float(box[2])
    zoom = min(1.5, math.sqrt(_MOST_PIXELS / (width * height)), 16_000 / max(width, height))
    return typeset.to_png(picture, max(1, round(width * zoom)))


def _board(canvas: Canvas, words: Words, result: Trace) -> tuple[list[str], list[str]]:
    """What lies under the paths, and the pieces that stand over them."""
    position = result.position
    ground = draw_ground(canvas, words, result.controlled_rail)
    canvas.section()
    own = position.sides[result.side].units
    present = {result.units[name].status for name, unit in own.items() if canvas.shown([unit.hex])}
    for status in filter(present.__contains__, STATUS_LOOKS):
        canvas.key(sample(STATUS_LOOKS[status]), words.status(status))
    enemies = position.enemies(result.side)
    if canvas.shown(unit.hex for unit in enemies):
        canvas.key(sample(ENEMY), words.say("enemy"))
    pieces = [(unit, STATUS_LOOKS[result.units[name].status]) for name, unit in own.items()]
    stacks = draw_stacks(canvas, words, pieces + [(unit, ENEMY) for unit in enemies])
    badges = [draw_badges(canvas, words, position.sides[result.side], _OWN, result.tokens)]
    others = [side for name, side in position.sides.items() if name != result.side]
    badges += [draw_badges(canvas, words, side, ENEMY, {}) for side in others]
    canvas.section()
    return [*ground, draw_zones(canvas, words, result), draw_railheads(canvas, words, result)], [stacks, *badges]


def _sheet(canvas: Canvas, words: Words, heading: str, subtitle: str, under: list[str], over: list[str]) -> str:
    """The title, the board and the legend. Around a large board, the lettering grows with it."""
    zoom = round(max(1, canvas.width / 1300), 2)
    width = max(canvas.width / zoom, _NARROWEST)
    position = words.position
    caption = ". ".join(filter(None, [position.title if position.title != heading else None, position.note]))
    top, top_height = _lines([(heading, 27, True), (subtitle, 16, False), (caption, 13.5, False)], width)
    legend, legend_height = _legend(canvas, width)

    busy = {canvas.grid.cell[unit.hex] for side in position.sides.values() for unit in side.units.values()}
    dots, names = draw_places(canvas, busy)
    frame = f"board-{canvas.width:.0f}-{canvas.height:.0f}"
    clip = svg.tag("clipPath", svg.tag("rect", width=canvas.width, height=canvas.height), id=frame)
    clipped = svg.tag("g", *under, clip_path=f"url(#{frame})")
    margin, board_top = _MARGIN * zoom, (_MARGIN + top_height + 8) * zoom
    layers = clip, clipped, draw_numbers(canvas, busy), dots, *over, names
    board = placed((margin + (width * zoom - canvas.width) / 2, board_top), *layers)
    legend_top = board_top + canvas.height + 14 * zoom
    return svg.picture(
        width * zoom + 2 * margin,
        legend_top + legend_height * zoom + margin / 2,
        heading,
        placed((margin, margin), top, scale=zoom),
        board,
        placed((margin, legend_top), legend, scale=zoom),
    )


def _lines(texts: list[tuple[str, float, bool]], width: float) -> tuple[str, float]:
    """Paragraphs (text, size, bold) wrapped to a width, and their height."""
    drawn, y = [], 0.0
    for text, size, bold in texts:
        lines: list[str] = []
        for word in text.split(" ") if text else ():
            fits = lines and svg.text_width(f"{lines[-1]} {word}", size, bold) <= width
            lines.append(f"{lines.pop()} {word}" if fits else svg.shorten(word, width, size, bold))
        for line in lines:
            drawn.append(svg.text(line, 0, y + size * 0.8, size, bold=bold, text_anchor="start"))
            y += size * 1.35
    return "".join(drawn), y


def _legend(canvas: Canvas, width: float) -> tuple[str, float]:
    """Each section flows in rows of its own, under a thin rule."""
    drawn, y = [], 0.0
    for section in filter(None, canvas.legend):
        drawn.append(svg.tag("path", d=f"M0 {y}H{width:.0f}", stroke=svg.INK, stroke_width=0.5, opacity=0.5))
        x, y = 0.0, y + 20
        for text, symbol in section.items():
            shown = svg.shorten(text, width - 50, 14.5)
            if x + (needed := 40 + svg.text_width(shown, 14.5)) > width:
                x, y = 0, y + 32
            drawn += [placed((x + 16, y), symbol), svg.text(shown, x + 38, y + 4.5, 14.5, text_anchor="start")]
            x += needed + 16
        y += 20
    return "".join(drawn), y
