"""K12's unit sheets. This file works out every text; `sheet.typ` only lays them out."""

import gc
import io
from collections.abc import Collection, Iterable, Sequence
from math import ceil
from pathlib import Path
from typing import Any

from etatmajor.core import InputError, Message, Problem, Term, argument_hint, with_hint
from etatmajor.core.memory import share_heap
from etatmajor.reports import svg
from etatmajor.reports.document import printable
from etatmajor.reports.language import Language
from etatmajor.reports.skirmish.picture import PNG_WIDTH, draw_roster
from etatmajor.reports.skirmish.words import (
    FIRE,
    MORALE,
    SHORT_WEAPONS,
    STAND_IN,
    TYPES,
    WEAPONS,
    description,
    slashed,
    stage,
)
from etatmajor.skirmish import Figure, Roster, Settings, Unit
from etatmajor.skirmish.fire_and_morale import figure_fire, fire_sum, unit_morale
from etatmajor.skirmish.settings import STAND_INS
from etatmajor.skirmish.turn import begin

TEMPLATE = Path(__file__).with_name("sheet.typ")
PAPERS = {"a4": "a4", "letter": "us-letter"}  # by typst's names
CHANGE_LINES = 11
MOST_BANDS = 100  # in one PDF: typst takes about 6 MB of memory for each
_MOST_MARKUP = 1_000_000  # characters, in a picture that is printed as shapes
BAND = 16  # figures side by side
_LONGEST_ID = 75  # points, at the size of 8 that an id is set in when it is turned


def unit_sheets(
    roster: Roster,
    *,
    language: Language | None = None,
    paper: str = "a4",
    units: Iterable[str] = (),
    table: bool = True,
) -> bytes:
    """A PDF of these units' sheets, or of all, then a picture of the `table` if figures stand on it."""
    return _pdf(sheet_data(roster, language or Language(), paper, units, table=table))


def printing_megabytes(roster: Roster, units: Collection[str] = ()) -> int:
    """About what `unit_sheets` needs."""
    chosen = [unit for unit in roster.units.values() if unit.id in units] or roster.units.values()
    return 80 + 10 * min(sum(ceil(len(unit.figures) / BAND) for unit in chosen), MOST_BANDS)


def blank_sheets(
    *, language: Language | None = None, paper: str = "a4", figures: int = 12, settings: Settings | None = None
) -> bytes:
    """A PDF page of sheets to fill in by hand."""
    return _pdf(blank_data(language or Language(), paper, figures, settings or Settings()))


def _pdf(data: dict[str, Any]) -> bytes:
    from etatmajor.reports.typeset import outlined, typeset  # only printing pays for typst

    if len(data.get("picture", "")) > _MOST_MARKUP:
        share_heap()  # this and the collections keep the largest roster under 1 GB
        gc.collect()
        data["picture"] = _as_pixels(data["picture"])
        gc.collect()
    elif "picture" in data:
        data["picture"] = outlined(data["picture"])
    return typeset(TEMPLATE, data, "pdf")[0]


def _as_pixels(picture: str) -> str:
    """The shapes of a crowded table would take as much memory in a PDF as all its sheets."""
    from PIL import Image

    from etatmajor.reports.typeset import to_png

    png = to_png(picture, PNG_WIDTH)
    size = Image.open(io.BytesIO(png)).size
    return svg.picture(*size, "", svg.image(png, "image/png", *size))


def sheet_data(
    roster: Roster, language: Language, paper: str = "a4", units: Iterable[str] = (), *, table: bool = True
) -> dict[str, Any]:
    begun = begin(roster)
    chosen = list({unit.id: unit for unit in map(begun.unit, units)}.values()) or list(begun.units.values())
    if sum(ceil(len(unit.figures) / BAND) for unit in chosen) > MOST_BANDS:
        cause = Message("too many sheets for one PDF; choose some units{hint}", hint=argument_hint("units"))
        raise InputError(Problem(cause, rule="K12"))
    data = _page(language, paper, roster.settings, roster.title)
    data["stage"] = language.show(stage(roster))
    data["units"] = [_unit(unit, begun, language) for unit in chosen]
    if table and any(unit.positions for unit in chosen):
        data["picture"] = draw_roster(roster, language=language).replace(f'"{svg.PAPER}"', '"#fff"')  # to spare the ink
    return data


def blank_data(language: Language, paper: str, figures: int, settings: Settings) -> dict[str, Any]:
    empty = {"id": "", "values": [""] * 9, "wounds": 0, "casualty": False, "dispersed": False}
    sheet = {
        "title": "",
        "about": language.say("crew / half-squad / squad"),
        "fire": "",
        "morale": "",
        "bands": _bands([empty] * figures),
        "totals": [{"sum": f"÷ {settings.fire_divisor}", "value": ""}] * 3
        + [{"sum": language.show(Term("unit sheet", "mean")), "value": ""}],
        "changes": [],
        "notes": [_armoury(list(settings.weapons)[:12], settings, language)],
    }
    count = 3 if figures <= 12 else 2 if figures <= BAND else 1
    return _page(language, paper, settings, "") | {"stage": "", "units": [sheet] * count}


def _page(language: Language, paper: str, settings: Settings, title: str) -> dict[str, Any]:
    if paper not in PAPERS:
        raise InputError(Problem(with_hint(Message("unknown value {value}", value=paper), paper, PAPERS), "paper"))
    rows = [Term("unit sheet", "Type"), Term("unit sheet", "Weapon"), "fc", "fm", "fl", "FC", "FM", "FL", MORALE]
    labels = {
        "sheet": Message("Unit sheet"),
        "fire": FIRE,
        "morale": MORALE,
        "total": Term("unit sheet", "Total"),
        "wounds": Term("unit sheet", "Wounds"),
        "dispersed": Term("unit sheet, of one figure", "Dispersed"),
        "changes": Term("unit sheet", "Changes"),
        "turn": Term("unit sheet", "Turn"),
    }
    return {
        "language": language.code,
        "paper": PAPERS[paper],
        "title": printable(title),
        "header": svg.shorten(printable(title), 220, 8.5),
        "labels": {key: language.show(label) for key, label in labels.items()},
        "rows": [language.show(row) for row in rows],
        "boxes": settings.wound_boxes,
        "boxes_mark": STAND_IN * settings.stands_in("wound_boxes"),
        "change_lines": CHANGE_LINES,
        "footer": _footer(settings, language),
    }


def _footer(settings: Settings, language: Language) -> list[str]:
    types = [f"{number} {language.show(name)}" for number, name in enumerate(TYPES)]
    dice = f"{settings.test_dice}d{settings.die_faces}{STAND_IN * settings.stands_in('test_dice', 'die_faces')}"
    lines = [
        language.say(
            "Type: {types}. fc, fm, fl: the weapon at short, medium and long range. FC, FM, FL: type × weapon.",
            types=types,
        ),
        language.say(
            "A dispersed figure's fire, in brackets, is not added. The figure tests on {dice} at its morale, "
            "−{penalty} for each original figure outside its group (K8).",
            dice=dice,
            penalty=settings.separation_penalty,
        ),
    ]
    if settings.stands_in(*STAND_INS) or any(weapon.stand_in for weapon in settings.weapons.values()):
        lines.append(language.say("* Stand-in value, not the game's own."))
    return lines


def _unit(unit: Unit, roster: Roster, language: Language) -> dict[str, Any]:
    settings, entry = roster.settings, unit.sheet[-1]
    fire, morale = fire_sum(unit.formed, settings), unit_morale(unit, roster).facts
    loss = morale["loss"] + morale["earlier"]
    sums = [f"{total} ÷ {settings.fire_divisor}" for total in fire["total"]]
    sums.append(f"{morale['mean']} − {loss}" if loss else f"{morale['total']} ÷ {morale['figures']}")
    written, due = (*entry.fire, entry.morale), (*fire["fire"], morale["morale"])

    columns = [_column(figure, settings, language) for figure in unit.figures]
    notes = [_armoury({figure.weapon: None for figure in unit.figures if figure.weapon}, settings, language)]
    notes += _cut_long_ids(columns)
    if written != due:
        notes.append(language.say("Fire and morale change on the sheet in the morale phase (K5)."))
    if returning := [printable(figure.id) for figure in unit.dispersed if figure.must_return]:
        notes.append(language.say("Must move toward the unit (K8): {figures}.", figures=returning))
    return {
        "title": printable(unit.title),
        "about": printable(description(unit, language)),
        "fire": slashed(entry.fire),
        "morale": str(entry.morale),
        "bands": _bands(columns),
        "totals": [
            {"sum": worked if value == now else "", "value": str(value)}
            for worked, value, now in zip(sums, written, due, strict=True)
        ],
        # Half the lines at least are left for the pencil.
        "changes": [list(map(str, (old.turn, *old.fire, old.morale))) for old in unit.sheet[-(CHANGE_LINES // 2) :]],
        "notes": [note for note in notes if note],
    }


def _column(figure: Figure, settings: Settings, language: Language) -> dict[str, Any]:
    skill_stands_in = figure.character is not None and settings.stands_in("regular_skill", "veteran_skill")
    if figure.weapon is None:
        arms = ["—"] * 4
    else:
        weapon = settings.weapons[figure.weapon]
        name = svg.shorten(printable(language.show(SHORT_WEAPONS.get(figure.weapon, figure.weapon))), 28, 7)
        arms = [name, *(f"{power}{STAND_IN * weapon.stand_in}" for power in weapon.power)]
    values = (f"{figure.type:d}{STAND_IN * skill_stands_in}", *arms, *figure_fire(figure, settings), figure.morale)
    return {
        "id": printable(figure.id),
        "values": list(map(str, values)),
        "wounds": figure.wounds,
        "casualty": figure.casualty,
        "dispersed": figure.dispersed and not figure.casualty,
    }


def _cut_long_ids(columns: list[dict[str, Any]]) -> list[str]:
    """Number and shorten the ids that no column can hold, and return them in full."""
    notes = []
    for number, column in enumerate(columns, 1):
        if svg.text_width(column["id"], 8, bold=True) > _LONGEST_ID:
            notes.append(f"({number}) {column['id']}.")
            column["id"] = svg.shorten(f"({number}) {column['id']}", _LONGEST_ID, 8, bold=True)
    return notes


def _armoury(weapons: Iterable[str], settings: Settings, language: Language) -> str:
    """The weapons' full names and powers."""
    parts = [
        f"{language.show(WEAPONS.get(name, name))} ({slashed(weapon.power)}{STAND_IN * weapon.stand_in})"
        for name in weapons
        for weapon in [settings.weapons[name]]
    ]
    return printable(language.say("Weapons: {weapons}.", weapons=parts)) if parts else ""


def _bands(columns: Sequence[dict[str, Any]]) -> list[Sequence[dict[str, Any]]]:
    """A unit too wide for the page goes on in further bands, all about as wide."""
    size = ceil(len(columns) / ceil(len(columns) / BAND))
    return [columns[start : start + size] for start in range(0, len(columns), size)]
