"""The picture of a roster: the table if it has one, a legend, and a line-up of each unit."""

from collections.abc import Iterator
from math import ceil

from etatmajor.core import Message, Term
from etatmajor.reports import svg
from etatmajor.reports.language import Language
from etatmajor.reports.skirmish import tokens
from etatmajor.reports.skirmish.words import FIRE, MORALE, OBSTACLES, decimal, side_name, slashed, stage
from etatmajor.reports.svg import INK, Point, tag
from etatmajor.skirmish import Check, Roster, Unit, UnitCheck, check

WIDTH = 1100
PNG_WIDTH = 2200  # about 300 dots an inch, across a page
_MARGIN = 32
_INNER = WIDTH - 2 * _MARGIN
_COLUMNS = 3
_GUTTER = 28
_CARD = (_INNER - _GUTTER * (_COLUMNS - 1)) / _COLUMNS
_IN_A_ROW = 12
_PITCH = _CARD / _IN_A_ROW
_MOST_CARDS = 30


def draw_roster(roster: Roster, *, language: Language | None = None) -> str:
    """An SVG picture of the roster as `check` finds it."""
    language, found = language or Language(), check(roster)
    title = roster.title or language.say("Skirmish")
    parts = [
        tokens.patterns(),
        svg.text(svg.shorten(title, _INNER, 30, bold=True), _MARGIN, 50, 30, bold=True, text_anchor="start"),
        svg.text(language.show(stage(roster)), _MARGIN, 74, 16, text_anchor="start", font_style="italic"),
    ]
    y = 90.0
    if roster.obstacles or any(unit.positions for unit in roster.units.values()):
        from etatmajor.reports.skirmish.tabletop import Tabletop  # play by marks does not pay for shapely

        table = Tabletop(roster, found, language, (_MARGIN, y), _INNER)
        parts.append(table.draw())
        y = table.foot + 26
    key, y = legend(roster, language, y + 20)
    cards, y = _cards(roster, found, language, y + 24)
    return svg.picture(WIDTH, y + 14, title, *parts, key, cards)


def legend(roster: Roster, language: Language, y: float) -> tuple[str, float]:
    parts, x = [], float(_MARGIN)
    for mark, meaning in _legend_entries(roster, language):
        words = svg.shorten(language.show(meaning), 260, 14)
        width = 40 + svg.text_width(words, 14)
        if x + width > WIDTH - _MARGIN:
            x, y = _MARGIN, y + 30
        parts.append(svg.placed((x + 16, y), mark))
        parts.append(svg.text(words, x + 38, y + 5, 14, text_anchor="start"))
        x += width + 16
    return "".join(parts), y


def _legend_entries(roster: Roster, language: Language) -> Iterator[tuple[str, Message | str]]:
    """Each mark is drawn around (0, 0)."""
    styles = tokens.side_styles(roster)
    for side, style in list(styles.items())[:8]:
        yield style.token((0, 0), 8), side_name(side)
    plain, left, right = tokens.Style("#555", 0, 0), (-15, 0), (15, 0)
    yield plain.token((0, 0), 8, dispersed=True), Term("legend of the table", "dispersed")
    yield tokens.casualty((0, 0), 10), Term("legend of the table", "casualty")
    if any(unit.positions for unit in roster.units.values()):
        reach = decimal(roster.settings.link_distance, language)
        yield plain.link(left, right, by_sight=False), Message("within {distance} m", distance=reach)
        yield plain.link(left, right, by_sight=True), Term("legend of the table", "in sight")
        yield tokens.broken_link(left, right) + tokens.break_mark((0, 0)), Term("legend of the table", "broken link")
    for kind, name in OBSTACLES.items():
        if any(obstacle.kind == kind for obstacle in roster.obstacles):
            yield tokens.terrain(kind, [(-14, -9), (14, -9), (14, 9), (-14, 9)]), name


def _cards(roster: Roster, found: Check, language: Language, y: float) -> tuple[str, float]:
    styles = tokens.side_styles(roster)
    units = sorted(roster.units.values(), key=lambda unit: unit.side)[:_MOST_CARDS]
    parts: list[str] = []
    for start in range(0, len(units), _COLUMNS):
        row = units[start : start + _COLUMNS]
        for column, unit in enumerate(row):
            corner = (_MARGIN + column * (_CARD + _GUTTER), y)
            parts += _card(unit, found.units[unit.id], styles[unit.side], language, corner)
        y += 38 + 32 * ceil(max(len(unit.figures) for unit in row) / _IN_A_ROW)
    if more := len(roster.units) - len(units):
        y += 14
        parts.append(svg.text(language.say("… and {more} more", more=more), _MARGIN, y, 14, text_anchor="start"))
    return "".join(parts), y


def _card(unit: Unit, found: UnitCheck, style: tokens.Style, language: Language, corner: Point) -> Iterator[str]:
    left, top = corner
    shown = unit.sheet[-1] if unit.sheet else found  # the sheet's values hold until the morale phase
    values = f"{language.show(FIRE)} {slashed(shown.fire)} · {language.show(MORALE)} {shown.morale}"
    name = svg.shorten(unit.title, _CARD - svg.text_width(values, 14) - 10, 16, bold=True)
    yield tag("path", d=svg.path([corner, (left + _CARD, top)]), stroke=INK, stroke_width=0.8)
    yield svg.text(name, left, top + 20, 16, bold=True, text_anchor="start")
    yield svg.text(values, left + _CARD, top + 20, 14, text_anchor="end")
    labels = tokens.token_labels(unit)
    for index, figure in enumerate(unit.figures):
        row, column = divmod(index, _IN_A_ROW)
        at = (left + _PITCH * (column + 0.5) - 3, top + 42 + 32 * row)
        if figure.casualty:
            yield tokens.casualty(at, 10)
        else:
            yield style.token(at, 8.5, labels[figure.id], dispersed=figure.id in found.dispersed)
