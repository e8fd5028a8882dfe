"""A unit's counter: its symbol, its figures on a band in the colour of its supply, and its markers."""

from functools import lru_cache
from typing import NamedTuple

from etatmajor.core import Term
from etatmajor.core.caching import cached_by_identity
from etatmajor.core.numbers import figure
from etatmajor.reports.language import Language
from etatmajor.reports.supply.canvas import Legend, Plane
from etatmajor.reports.supply.map.parts import Part, box, circle, fitted, group, line, shape, text
from etatmajor.reports.supply.map.style import HIGHLIGHT, RED, STATUS_LOOKS, WHITE, Look
from etatmajor.reports.supply.words import MOBILITIES, MODES, Words
from etatmajor.reports.svg import INK
from etatmajor.supply import Unit

WIDTH, HEIGHT = 52, 50
NAME = {"y": -14, "size": 12.5, "width": WIDTH - 5}
CHOSEN = [shape(box(WIDTH + 11, HEIGHT + 11, corner=7), HIGHLIGHT, INK, 1.4)]
_BAND = "M-25.5 10.5h51V22q0 2.5-2.5 2.5h-46q-2.5 0-2.5-2.5Z"
_MARK = shape("M5 5H-7L5-7Z", INK, WHITE, 0.9)  # left by an earlier check
_MOST_PIPS = 4
_MODES = {  # the initial on its marker, and the marker's colour
    "move": (Term("mode initial", "M"), WHITE),
    "strat": (Term("mode initial", "S"), "#bfe3f5"),
    "reserve": (Term("mode initial", "R"), "#fff07a"),
    "disorganized": (Term("mode initial", "D"), "#f9b9ae"),
    "exploit": (Term("mode initial", "E"), "#bfe8b0"),
}
_CROSS, _TRACKS = "M-11-7 11 7M11-7-11 7", box(16, 8, corner=4)
_ECHELONS = {  # by the least RE
    3: "M-5-12.5-1-8.5M-1-12.5-5-8.5M1-12.5 5-8.5M5-12.5 1-8.5",
    2: "M-2-12.5 2-8.5M2-12.5-2-8.5",
    1: "M-3-12V-7M0-12V-7M3-12V-7",
    0.5: "M-1.5-12V-7M1.5-12V-7",
    0: "M0-12V-7",
}


class Face(NamedTuple):
    """All that a counter shows but its name. Many units share one."""

    look: Look
    status: str | None
    branch: str
    mobility: str
    re: float
    rating: int
    can_attack: bool
    barrage: float
    throw: tuple[float, str] | None
    steps: tuple[int, int]
    mode: str
    moving: bool
    stocks: str
    marked: bool
    fueled: bool


class Drawing(NamedTuple):
    parts: list[Part]
    small: list[Part]  # for a board seen from too far to read figures
    legend: Legend


def face_of(unit: Unit, look: Look, status: str | None, fueled: bool) -> Face:
    return Face._make((look, status, *_printed(unit), fueled))


@cached_by_identity
def _printed(unit: Unit) -> tuple[object, ...]:
    """The fields of a `Face` that the unit alone decides."""
    hq, moving = unit.hq, unit.shown_face == "move"
    branch = "hq" if hq else "engineer" if unit.engineer else "artillery" if unit.barrage else "line"
    throw = (float(unit.throw_range), hq.mobility) if hq else None
    # Floats, since a large board is slow to hash its fractions.
    figures = float(unit.re), unit.rating, unit.can_attack, float(unit.barrage), throw, (unit.steps, unit.printed_steps)
    return branch, unit.mobility, *figures, unit.mode, moving, unit.stocks, unit.out_of_supply


@lru_cache(maxsize=2048)
def draw_face(face: Face, language: str) -> Drawing:
    words, legend = Language(language), Legend()
    return Drawing(_draw_face(legend, words, face), _draw_small_face(words, face), legend)


def _draw_face(legend: Legend, words: Language, face: Face) -> list[Part]:
    look, status = face.look, STATUS_LOOKS.get(face.status or "")
    parts = _blank(face)
    if status:
        parts.append(group((-19, 17.5), [shape(status.glyph, WHITE)], 1.15))
    parts += _figures(legend, words, face, Look(status.colour, WHITE) if status else look, 5 if status else 0)
    echelon = next(d for least, d in _ECHELONS.items() if face.re >= least or not least)
    symbol = [*_symbol(face, look.ink, words), *([] if face.throw else [line(echelon, look.ink, 1.2)])]
    parts.append(group((0, 0 if face.mobility == "truck" else 0.8), symbol, 0.92))
    legend.setdefault(_branch(face, words), [group((0, 0), _symbol(face, INK, words), 1.1)])

    def mark(at: tuple[float, float], sign: list[Part], meaning: str, key: list[Part] | None = None) -> None:
        parts.append(group(at, sign))
        legend.setdefault(meaning, [group((0, 0), key or sign, 1.3)])

    if face.steps[1] > 1:
        mark((-16.5, -1), _steps(*face.steps, look.ink), words.say("steps, present and lost"), _steps(2, 3, INK))
    if face.moving:
        chevrons = "M-3-4 0 0-3 4M.5-4 3.5 0 .5 4"
        mark((16, -1), [line(chevrons, look.ink, 1.5)], words.say("move face up"), [line(chevrons, INK, 1.5)])
    if face.mode in _MODES and not (face.mode == "move" and face.moving):
        initial, colour = _MODES[face.mode]
        disc = [shape(circle(6.5), colour, INK, 0.9), text(words.show(initial), 0, 3.5, 10.5)]
        mark((27, -1), disc, words.show(MODES[face.mode]))
    if face.stocks != "full":
        low = face.stocks == "low"
        mark((-26, -1), shell(low), words.say("low stocks") if low else words.say("exhausted stocks"))
    if face.fueled:
        mark((27, -17), [shape("M0-7Q5 0 5 2.5a5 5 0 0 1-10 0Q-5 0 0-7Z", INK, WHITE, 1.2)], words.say("fuel is paid"))
    if face.marked:
        mark((21, 20), [_MARK], words.say("Marked out of supply"))
    return parts


def card(look: Look, status: str | None) -> list[Part]:
    """A unit without trace supply has a thick edge, which shows from afar."""
    trouble = STATUS_LOOKS[status] if status and STATUS_LOOKS[status].urgency else None
    edge = (trouble.colour, 4) if trouble else (INK, 1)
    bevel = line("M-24.6 22V-22Q-24.6-23.6-23-23.6H23", WHITE, 0.9, opacity=0.5)
    return [shape(box(WIDTH, HEIGHT, corner=3), look.fill, *edge), *([] if trouble else [bevel])]


def _draw_small_face(words: Language, face: Face) -> list[Part]:
    """Only the symbol and the sign of its supply, both larger."""
    status = STATUS_LOOKS.get(face.status or "")
    parts = [*_blank(face), group((0, -7.5 if status else 0), _symbol(face, face.look.ink, words), 1.6)]
    if status:
        parts.append(group((0, 17.5), [shape(status.glyph, WHITE)], 1.8))
    return parts + ([group((17, 16), [_MARK], 1.7)] if face.marked else [])


def _blank(face: Face) -> list[Part]:
    band = [shape(_BAND, STATUS_LOOKS[face.status].colour)] if face.status else []
    return [shape(box(WIDTH, HEIGHT, 1.6, 2, 3), "#000000", opacity=0.35), *card(face.look, face.status), *band]


def key_statuses(plane: Plane, words: Words, statuses: set[str | None]) -> None:
    for status, look in STATUS_LOOKS.items():
        if status in statuses:
            sign = shape(box(26, 17), look.colour), group((0, 0), [shape(look.glyph, WHITE)], 1.3)
            plane.key(sign, words.status(status))


def _figures(legend: Legend, words: Language, face: Face, band: Look, x: float) -> list[Part]:
    """An HQ's throw; or the action rating, then the barrage strength or the size."""
    if face.throw:
        throw = f"{figure(face.throw[0])} {words.show(MOBILITIES[face.throw[1]])}"
        return [fitted(throw, x, 21.3, 12, band.ink, WIDTH - 6 - 2 * x)]
    rating = group((1.3 * x - 14, 17.5), _rating(face.rating, face.can_attack, band))
    meaning = words.say("action rating") if face.can_attack else words.say("cannot attack")
    legend.setdefault(meaning, [group((0, 0), _rating(3, face.can_attack, Look(WHITE, INK)), 1.4)])
    if face.barrage:
        legend.setdefault(words.say("barrage strength"), [group((0, 0), _barrage(12), 1.3)])
        return [rating, group((11, 17.5), _barrage(face.barrage))]
    size = (
        figure(face.re) if face.marked else words.say("{number} RE", number=figure(face.re))
    )  # the mark takes the corner
    return [rating, fitted(size, 8 + 0.9 * x - 4 * face.marked, 21.3, 11, band.ink, 28 - x)]


def _rating(rating: int, can_attack: bool, band: Look) -> list[Part]:
    """On a plate, so that it does not run into the size."""
    if not can_attack:
        return [fitted(f"({rating})", 0, 3.6, 12, band.ink, 14)]
    return [shape(box(11.5, 11.5, corner=2), band.ink), fitted(str(rating), 0, 4, 13, band.fill, 10.5)]


def _barrage(strength: float) -> list[Part]:
    return [shape(box(19, 11.5, corner=1), "#fff07a", INK, 0.6), fitted(figure(strength), 0, 3.7, 11.5, INK, 17)]


def _symbol(face: Face, ink: str, words: Language) -> list[Part]:
    """As on a staff map: an oval for tracks, and wheels for trucks."""
    if face.branch == "hq":
        return [line("M-11 10V-9", ink, 1.5), shape("M-11-9H11V4H-11Z", ink), _on_flag(words, ink)]
    tracked = face.mobility == "track"
    inside = {"engineer": "M-5 2.5V-2H5V2.5M0-2V2.5", "line": "" if tracked else _CROSS}.get(face.branch, "")
    parts = [line(f"M-11-7H11V7H-11Z{inside}{_TRACKS * tracked}", ink, 1.3)]
    if face.branch == "artillery":
        parts.append(shape(circle(2.6), ink))
    if face.mobility == "truck":
        parts.append(shape(circle(1.9, -6.5, 9.3) + circle(1.9, 6.5, 9.3), ink))
    return parts


def _on_flag(words: Language, ink: str) -> Part:
    return fitted(words.say("HQ"), 0, 1.2, 11, INK if ink == WHITE else WHITE, 20)


def _branch(face: Face, words: Language) -> str:
    if face.branch == "hq":
        return words.say("HQ, with its throw")
    name = {"engineer": words.say("engineers"), "artillery": words.say("artillery")}.get(face.branch, words.say("unit"))
    return f"{name}, {words.show(MOBILITIES[face.mobility])}"


def _steps(left: int, printed: int, ink: str) -> list[Part]:
    if printed > _MOST_PIPS:
        return [
            fitted(str(left), -1, -1, 9, ink, 11),
            line("M-4 .5H2", ink, 0.7),
            fitted(str(printed), -1, 8, 9, ink, 11),
        ]
    pips = [circle(1.6, 0, 4.6 * ((printed - 1) / 2 - step)) for step in range(printed)]
    return [shape(pip, ink, ink, 0.7) if step < left else line(pip, ink, 0.7) for step, pip in enumerate(pips)]


def shell(half_full: bool) -> list[Part]:
    case = shape("M-4.5 8V-2Q-4.5-6.5 0-9.5Q4.5-6.5 4.5-2V8Z", WHITE, RED, 1.3)
    return [case, shape("M-4.5 1.5h9V8h-9Z", RED) if half_full else line("M-2.5-2 2.5 5M2.5-2-2.5 5", RED, 1.6)]
