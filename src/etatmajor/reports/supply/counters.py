"""Drawing the pieces: counters, and the badges of sources, dumps and extenders."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from etatmajor.core import Term
from etatmajor.reports import svg
from etatmajor.reports.supply.canvas import BLUE, GREEN, ORANGE, PURPLE, VERMILION, Canvas
from etatmajor.reports.supply.words import MOBILITIES, MODES, Words, figure
from etatmajor.reports.svg import placed, stroke
from etatmajor.supply import Side, Unit

WIDTH, HEIGHT = 46, 42
MOST_IN_A_STACK = 3
_STAR = "M0-8 2.1-2.6 7.8-2.5 3.3 1.1 4.8 6.5 0 3.4-4.8 6.5-3.3 1.1-7.8-2.5-2.1-2.6Z"
_CROSS = "M-2.4-3.7 0-1.3 2.4-3.7 3.7-2.4 1.3 0 3.7 2.4 2.4 3.7 0 1.3-2.4 3.7-3.7 2.4-1.3 0-3.7-2.4Z"
INITIALS = {
    "move": Term("mode initial", "M"),
    "strat": Term("mode initial", "S"),
    "reserve": Term("mode initial", "R"),
    "disorganized": Term("mode initial", "D"),
    "exploit": Term("mode initial", "E"),
}


class Look(NamedTuple):
    fill: str
    ink: str
    colour: str = ""  # of its paths
    glyph: str = ""  # tells the status without the colour
    urgency: int = 0  # a tall stack shows its most urgent counters


STATUS_LOOKS = {
    "draw": Look("#8fd6bd", svg.INK, GREEN, "M-3 0a3 3 0 1 0 6 0 3 3 0 1 0-6 0"),
    "throw": Look("#a3d3f2", svg.INK, BLUE, "M0-3.6 3.6 3H-3.6Z"),
    "eats": Look("#f6c453", svg.INK, ORANGE, "M-3-3H3V3H-3Z", 1),
    "out": Look("#c24a00", "#fff", VERMILION, _CROSS, 2),
}
ENEMY = Look("#55565e", "#fff")
SIDE_LOOKS = (Look("#dcc08a", svg.INK), ENEMY, Look(PURPLE, svg.INK), Look(BLUE, "#fff"), Look("#fff", svg.INK))


def glyph(look: Look) -> str:
    return svg.tag("path", d=look.glyph, fill=look.ink) if look.glyph else ""


def sample(look: Look) -> str:
    return _card(22, 20, look) + placed((0, 0), glyph(look), scale=1.3)


def draw_stacks(canvas: Canvas, words: Words, pieces: list[tuple[Unit, Look]]) -> str:
    stacks = defaultdict(list)
    for unit, look in sorted(pieces, key=lambda piece: (-piece[1].urgency, piece[0].hq is None)):
        if canvas.shown([unit.hex]):
            stacks[canvas.grid.cell[unit.hex]].append((unit, look))
            _add_keys(canvas, words, unit)
    return "".join(placed(canvas.at(cell), _stack(stack, words)) for cell, stack in sorted(stacks.items()))


def draw_badges(canvas: Canvas, words: Words, side: Side, look: Look, spent: Mapping[str, int]) -> str:
    """Beside the counters: a source or an extender on the left, a dump on the right."""
    source = svg.tag("circle", r=10, fill=look.fill, stroke=svg.INK) + svg.tag("path", d=_STAR, fill=look.ink)
    extender = svg.tag("path", d="M0-11 11 0 0 11-11 0Z", fill=look.fill, stroke=svg.INK)
    extender += stroke("M-4.5-3.5-1 0-4.5 3.5M.5-3.5 4 0 .5 3.5", look.ink, 1.7)
    dumps = {hex: _dump(tokens, spent.get(hex, 0), look) for hex, tokens in side.dumps.items()}
    kinds = [
        (words.say("extender"), extender, -32, {piece.hex: extender for piece in side.extenders}),
        (words.say("supply source"), source, -32, dict.fromkeys(side.sources, source)),
        (words.say("dump, in tokens"), _dump(4, 0, look), 33, dumps),
    ]
    drawn = []
    for name, symbol, beside, badges in kinds:
        for cell in canvas.shown(badges):
            x, y = canvas.at(cell)
            drawn.append(placed((x + beside, y), badges[canvas.grid.label[cell]]))
            canvas.key(symbol, name)
    return "".join(drawn)


def _dump(tokens: int, spent: int, look: Look) -> str:
    drum = svg.tag("path", d="M-9-8q9-5 18 0V8q-9 5-18 0Z", fill=look.fill, stroke=svg.INK)
    number = svg.text(str(tokens), 0, 4.2, 13 if tokens < 100 else 9, bold=True, fill=look.ink)
    if not spent:
        return drum + number
    tag = svg.tag("rect", x=-10, y=-23, width=22, height=13, rx=5, fill=STATUS_LOOKS["eats"].fill, stroke=svg.INK)
    return drum + number + tag + svg.text(f"−{spent}", 1, -13, 11.5 if spent < 10 else 9, bold=True)


def _add_keys(canvas: Canvas, words: Words, unit: Unit) -> None:
    if unit.hq:
        canvas.key(placed((-5, 0), _flag(svg.INK)), words.say("HQ, with its throw"))
    else:
        canvas.key(placed((0, -1), _rating(3, svg.INK), scale=1.2), words.say("action rating"))
    if unit.out_of_supply:
        canvas.key(_card(22, 20, Look("#fff", svg.INK)) + _mark(unit, 22, 20), words.say("Marked out of supply"))
    if unit.mode in INITIALS:
        canvas.key(placed((0, 0), _mode(unit, words), scale=1.3), words.show(MODES[unit.mode]))


def _stack(stack: list[tuple[Unit, Look]], words: Words) -> str:
    hint = svg.tag("title", svg.plain(", ".join(unit.name for unit, _ in stack)))
    shadow = svg.tag("rect", x=2 - WIDTH / 2, y=2 - HEIGHT / 2, width=WIDTH, height=HEIGHT, rx=3, opacity=0.35)
    if len(stack) == 1:
        return hint + shadow + _counter(*stack[0], words)
    rows = min(len(stack), MOST_IN_A_STACK)
    height = HEIGHT / rows
    plates = [_plate(unit, look, height, words) for unit, look in stack[:rows]]
    if len(stack) > rows:
        look = stack[rows - 1][1]
        more = svg.text(f"+{len(stack) - rows + 1}", 0, 3.5, 11, bold=True, fill=look.ink)
        plates[-1] = _card(WIDTH, height, look) + more
    piled = (placed((0, height * (row + 0.5) - HEIGHT / 2), plate) for row, plate in enumerate(plates))
    return hint + shadow + "".join(piled)


def _counter(unit: Unit, look: Look, words: Words) -> str:
    """The name, a symbol, and below them the action rating and the size, or an HQ's throw."""
    symbol, figures = _rating(unit.rating, look.ink), words.re(unit.re)
    if unit.hq:
        symbol = placed((-5, 1), _flag(look.ink), scale=0.75)
        figures = f"{figure(unit.hq.range)} {words.show(MOBILITIES[unit.hq.mobility])}"
    return (
        _card(WIDTH, HEIGHT, look)
        + _mark(unit, WIDTH, HEIGHT)
        + _fitted(unit.name, 0, -9.5, WIDTH - 4, 12, look)
        + symbol
        + svg.text(svg.shorten(figures, WIDTH - 2, 9.5), 0, 17.5, 9.5, fill=look.ink)
        + placed((-16, 1), glyph(look), scale=1.15)
        + placed((16.5, 1), _mode(unit, words))
    )


def _plate(unit: Unit, look: Look, height: float, words: Words) -> str:
    """A counter in a stack: its name, with its signs below it if there is room, or else beside it."""
    signs = [glyph(look), placed((-2.5, 0), _flag(look.ink), scale=0.45) if unit.hq else "", _mode(unit, words)]
    signs = [sign for sign in signs if sign]
    card = _card(WIDTH, height, look) + _mark(unit, WIDTH, height)
    if height > 20 and signs:
        row = "".join(
            placed((11 * index - 5.5 * (len(signs) - 1), 5.6), sign, scale=0.8) for index, sign in enumerate(signs)
        )
        return card + _fitted(unit.name, 0, -0.6, WIDTH - 4, 10.5, look) + row
    row = "".join(placed((5 + 7.5 * index - WIDTH / 2, 0), sign, scale=0.75) for index, sign in enumerate(signs))
    taken = 7.5 * len(signs)
    return card + row + _fitted(unit.name, taken / 2, 3.4, WIDTH - 4 - taken, 10.5, look)


def _card(width: float, height: float, look: Look) -> str:
    box = {"x": -width / 2, "y": -height / 2, "width": width, "height": height}
    return svg.tag("rect", **box, rx=2.5, fill=look.fill, stroke=svg.INK, stroke_width=0.9)


def _mark(unit: Unit, width: float, height: float) -> str:
    """The mark left by an earlier check is a black corner, as the colour is that of this one."""
    corner = f"M{width / 2} {height / 2}h-10l10-10Z"
    return svg.tag("path", d=corner, fill=svg.INK, stroke="#fff", stroke_width=0.8) if unit.out_of_supply else ""


def _fitted(name: str, x: float, y: float, width: float, size: float, look: Look) -> str:
    size = max(7.0, min(size, size * (width - 0.1) / max(svg.text_width(name, size, bold=True), 1)))
    return svg.text(svg.shorten(name, width, size, bold=True), x, y, size, bold=True, fill=look.ink)


def _rating(rating: int, ink: str) -> str:
    return stroke("M-9-4.5H9v11H-9Z", ink, 1.1) + svg.text(str(rating), 0, 4.4, 10, bold=True, fill=ink)


def _flag(ink: str) -> str:
    return svg.tag("path", d="M-1-8H14V2H.6V9H-1Z", fill=ink)


def _mode(unit: Unit, words: Words) -> str:
    if unit.mode not in INITIALS:
        return ""
    disc = svg.tag("circle", r=5.2, fill="#fff", stroke=svg.INK, stroke_width=0.7)
    return disc + svg.text(words.show(INITIALS[unit.mode]), 0, 2.7, 8, bold=True)
