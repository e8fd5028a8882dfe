"""The board as SVG: a position, a supply check, a unit's reach, the threats, a bill or a haul."""

import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set

from etatmajor.reports import svg
from etatmajor.reports.language import Language
from etatmajor.reports.supply.advice import reach_title, threats_title
from etatmajor.reports.supply.canvas import HEX, Area, Canvas
from etatmajor.reports.supply.documents import title, totals
from etatmajor.reports.supply.logistics.bill import bill_routes, verdict
from etatmajor.reports.supply.logistics.haul import arrows, headline
from etatmajor.reports.supply.map import overlays, ways
from etatmajor.reports.supply.map.lettering import SIZE, draw_names
from etatmajor.reports.supply.map.parts import Part, line, stamps, to_svg
from etatmajor.reports.supply.map.pieces import Pieces
from etatmajor.reports.supply.map.routes import Arrow, draw_labels, draw_routes, lay
from etatmajor.reports.supply.map.style import GRID, NUMBERS
from etatmajor.reports.supply.map.terrain import draw_terrain
from etatmajor.reports.supply.words import Words
from etatmajor.reports.svg import placed
from etatmajor.supply import Bill, Haul, Position, Status, Threat, Trace
from etatmajor.supply.editing.fitting import scan_box
from etatmajor.supply.grid import Cell
from etatmajor.supply.map import MapImage
from etatmajor.supply.phase import without_searches

MOST_NUMBERED = 4000  # on a larger picture, only hexes with something in them show their number
_MARGIN = 28
_NARROWEST = 620


def draw_position(
    position: Position,
    *,
    language: Language | None = None,
    area: Area | None = None,
    routes: Iterable[Arrow] = (),
    chosen: Iterable[str] = (),
) -> str:
    """The map and the pieces, coloured by side. In each picture, `area` is two corners of the part to draw.

    Each of `routes` is an arrow: a dict of its `hexes`, its `label` and its `kind`, which is "trip", "empty", "rail",
    "draw", "throw" or "breakout". The units that are named in `chosen` are highlighted.
    """
    sheet = Sheet(position, None, language, area, chosen)
    return sheet.write(sheet.words.title() or sheet.words.say("The position"), routes=routes)


def draw_trace(
    result: Trace,
    *,
    language: Language | None = None,
    area: Area | None = None,
    units: Iterable[str] | None = None,
    routes: Iterable[Arrow] = (),
    chosen: Iterable[str] = (),
) -> str:
    """A supply check, with the paths of every unit or of those named. The rest is as in `draw_position`."""
    sheet = Sheet(result.position, result, language, area, chosen)
    shown = result.units if units is None else [unit.name for unit in result.position.units(result.side, units)]
    return _with_paths(sheet, result, shown, routes)


def trace_drawer(result: Trace, language: Language, area: Area | None) -> Callable[[], str]:
    """`draw_trace` in two steps. The second holds none of the searches, which may take half the memory."""
    misses, light = overlays.near_misses(result, result.units), without_searches(result)
    return lambda: _with_paths(Sheet(light.position, light, language, area), light, light.units, (), misses)


def _with_paths(
    sheet: "Sheet",
    result: Trace,
    names: Collection[str],
    routes: Iterable[Arrow],
    misses: overlays.NearMisses | None = None,
) -> str:
    paths = overlays.draw_paths(sheet.canvas, sheet.words, result, names, misses)
    return sheet.write(title(result, sheet.words), totals(result, sheet.words), under=paths, routes=routes)


def draw_reach(
    result: Trace, unit: str, hexes: Mapping[str, Status], *, language: Language | None = None, area: Area | None = None
) -> str:
    """The hexes that `reach` found for a unit, with the rest of the map in shadow."""
    sheet = Sheet(result.position, result, language, area, [result.position.unit(result.side, unit).name])
    tints = overlays.draw_statuses(sheet.canvas, sheet.words, hexes)
    return sheet.write(reach_title(result, unit, sheet.words), under=tints)


def draw_threats(
    result: Trace, threats: Sequence[Threat], *, language: Language | None = None, area: Area | None = None
) -> str:
    """A disc on each hex that `threats` found."""
    sheet = Sheet(result.position, result, language, area)
    return sheet.write(
        threats_title(result, sheet.words), over=overlays.draw_dangers(sheet.canvas, sheet.words, threats)
    )


def draw_bill(bill: Bill, *, language: Language | None = None, area: Area | None = None) -> str:
    """The position before a bill is paid, with its units highlighted, its moves, and the ways that its tokens take."""
    named = [name for charge in bill.charges for name in charge.expense.units]
    before, after = (position.sides[bill.side].dumps for position in (bill.survey.position, bill.position))
    spent = {hex: tokens - after.get(hex, 0) for hex, tokens in before.items()}
    sheet = Sheet(bill.survey.position, None, language, area, named, bill.side, spent)
    heading = sheet.words.say("Bill of {side}", side=sheet.words.side(bill.side))
    return sheet.write(heading, " ".join(verdict(bill, sheet.words)), routes=bill_routes(bill, sheet.words))


def draw_haul(plan: Haul, *, language: Language | None = None, area: Area | None = None) -> str:
    """The position before a haul, with its transports highlighted, and their trips."""
    used = [leg.transport for leg in plan.legs if leg.transport]
    sheet, words = Sheet(plan.survey.position, None, language, area, used, plan.side), Words(plan.position, language)
    heading = words.say("Haul to {hex}", hex=words.place(plan.to))
    return sheet.write(heading, headline(plan, words), routes=arrows(plan.legs, words))


def to_png(picture: str) -> bytes:
    """One of these pictures: sharp for a small board, and no larger than a viewer opens for a large one."""
    from etatmajor.reports.supply.png import layered_png  # only a PNG pays for typst

    return layered_png(picture)


class Sheet:
    """The map and the pieces, with what a supply check adds if there is one. Without one, `side` is as in `Pieces`."""

    def __init__(
        self,
        position: Position,
        result: Trace | None,
        language: Language | None,
        area: Area | None,
        chosen: Iterable[str] = (),
        side: str | None = None,
        spent: Mapping[str, int] | None = None,
    ) -> None:
        self.words, self.canvas = words, canvas = Words(position, language), Canvas(position, area)
        drawn = not canvas.map.image  # a scan stands in for all but the grid and the controlled rail
        self._land = draw_terrain(canvas, words) if drawn else []
        self._land.append(
            stamps([line(canvas.hexagon(), GRID, 0.7, opacity=0.22)], map(canvas.at, sorted(canvas.cells)))
        )
        rivers, roads = (ways.draw_hexsides(canvas, words), ways.draw_lines(canvas, words)) if drawn else ([], [])
        self._ground = [*rivers, ways.draw_controlled(canvas, words, result.controlled_rail if result else ()), *roads]
        if result:
            statuses = {name: own.status for name, own in result.units.items()}
            self._pieces = Pieces(canvas, words, result.side, statuses, result.tokens, chosen)
            canvas.section()
            self._ground += [
                *overlays.draw_zones(canvas, words, result),
                overlays.draw_railheads(canvas, words, result),
            ]
        else:
            self._pieces = Pieces(canvas, words, side, None, spent, chosen)

    def write(
        self,
        heading: str,
        subtitle: str = "",
        *,
        under: Iterable[Part] = (),
        over: Iterable[Part] = (),
        routes: Iterable[Arrow] = (),
    ) -> str:
        """The title, the board and the legend. Around a large board, the lettering grows with it."""
        canvas, title = self.canvas, self.words.title()
        board = self._board(under, over, routes)
        zoom = round(max(1, canvas.width / 1300), 2)
        width = max(canvas.width / zoom, _NARROWEST)
        caption = ". ".join(filter(None, [title if title != heading else None, self.words.note()]))
        top, top_height = _lines([(heading, 27, True), (subtitle, 16, False), (caption, 13.5, False)], width)
        legend, legend_height = _legend(canvas, width)
        margin, board_top = _MARGIN * zoom, (_MARGIN + top_height + 8) * zoom
        legend_top = board_top + canvas.height + 18 * zoom
        return svg.picture(
            width * zoom + 2 * margin,
            legend_top + legend_height * zoom + margin / 2,
            heading,
            placed((margin, margin), top, scale=zoom),
            placed((margin + (width * zoom - canvas.width) / 2, board_top), board),
            placed((margin, legend_top), legend, scale=zoom),
        )

    def _board(self, under: Iterable[Part], over: Iterable[Part], routes: Iterable[Arrow]) -> str:
        canvas, pieces = self.canvas, self._pieces
        laid = lay(canvas, routes, pieces.stacks.keys())
        arrows, heads = draw_routes(canvas, self.words, laid)
        room = pieces.room(heads)
        names = draw_names(canvas, room)
        edge = "".join(svg.path(loop, closed=True) for loop in canvas.edge)
        frame = f"board-{zlib.crc32(edge.encode()):x}"
        land = (_scan(canvas, canvas.map.image) if canvas.map.image else "") + to_svg(self._land)
        ground = to_svg([*self._ground, *under, *arrows, ways.draw_towns(canvas)])
        return (
            svg.tag("clipPath", svg.tag("path", d=edge), id=frame)
            + svg.tag("g", land, ground, _numbers(canvas, pieces.stacks.keys()), clip_path=f"url(#{frame})")
            + svg.stroke(edge, GRID, 1.5)
            + to_svg([*pieces.draw(), *heads, *over, *draw_labels(room, laid, SIZE), *names])
        )


def _numbers(canvas: Canvas, busy: Set[Cell]) -> str:
    cells = canvas.cells if len(canvas.cells) <= MOST_NUMBERED else busy
    numbers = [
        svg.text(canvas.grid.label[cell], x, y + NUMBERS["y"], NUMBERS["size"])
        for cell in sorted(cells)
        for x, y in [canvas.at(cell)]
    ]
    halo = {"stroke": svg.PAPER, "stroke_width": 2.2, "stroke_opacity": 0.55, "paint_order": "stroke"}
    return svg.tag("g", *numbers, fill=GRID, fill_opacity=NUMBERS["opacity"], **halo)


def _scan(canvas: Canvas, image: MapImage) -> str:
    left, top, width, height = (HEX * each for each in scan_box(canvas.grid, image.size, image.first, image.last))
    x, y = left - canvas.origin[0], top - canvas.origin[1]
    matrix = f"matrix({width / image.size[0]:.6f} 0 0 {height / image.size[1]:.6f} {x:.2f} {y:.2f})"
    return svg.image(image.data, image.media_type, *image.size, transform=matrix)


def _lines(texts: list[tuple[str, float, bool]], width: float) -> tuple[str, float]:
    """Paragraphs (text, size, bold) wrapped to a width, and their height."""
    drawn, y = [], 0.0
    for text, size, bold in texts:
        lines: list[str] = []
        for word in text.split(" ") if text else ():
            fits = lines and svg.text_width(f"{lines[-1]} {word}", size, bold) <= width
            lines.append(f"{lines.pop()} {word}" if fits else svg.shorten(word, width, size, bold))
        for row in lines:
            drawn.append(svg.text(row, 0, y + size * 0.8, size, bold=bold, text_anchor="start"))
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
            if x + (needed := 43 + svg.text_width(shown, 14.5)) > width:
                x, y = 0, y + 34
            drawn += [placed((x + 18, y), to_svg(symbol)), svg.text(shown, x + 41, y + 4.5, 14.5, text_anchor="start")]
            x += needed + 16
        y += 20
    return "".join(drawn), y
