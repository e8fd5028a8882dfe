"""The play sheet, for a phone beside the table."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from django import forms
from django.http import HttpRequest, HttpResponse

from etatmajor import skirmish
from etatmajor.core import InputError, Message, RandomDice, refusal
from etatmajor.formats.typed_dice import exact_dice
from etatmajor.formats.values import flag, text
from etatmajor.skirmish import Outcome, Roster
from etatmajor.skirmish.editing.table import take_casualties
from etatmajor.store.club.models import Work
from etatmajor.store.documents import storage
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.documents import Opened, document_page
from etatmajor.web.common.editing import Action
from etatmajor.web.common.fields import number_field, rows_field
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, say, tick_field
from etatmajor.web.skirmish.live import live_page
from etatmajor.web.skirmish.subjects import figure_of, unit_of
from etatmajor.web.skirmish.units import unit_cards

# The last step's rulings that its result does not show by itself.
_EXPLAINED = ("taken-dispersed", "taken-formed", "taken-in-reach", "split", "joined")
_STEPS = {"undo": -1, "redo": 1}
_WORKER = Path(__file__).parent.parent / "static" / "etatmajor" / "skirmish" / "worker.js"


@document_page(SavedRoster)
def page(opened: Opened[SavedRoster]) -> HttpResponse:
    return live_page(opened, "play", _ACTIONS, partial(_describe, opened.work))


def worker(_: HttpRequest) -> HttpResponse:
    """It looks after the whole site, to see a sign-out from any page. That needs a header that static files lack."""
    return HttpResponse(_WORKER.read_bytes(), "text/javascript", headers={"Service-Worker-Allowed": "/"})


def _describe(work: Work, saved: SavedRoster) -> Data:
    cards = unit_cards(saved)
    for card in cards:
        living = [row for row in card["figures"] if not row["figure"].casualty]
        card["standing"] = json.dumps([(row["figure"].id, row["dispersed"]) for row in living])
    tested = [(card["unit"], row) for card in cards for row in card["figures"] if row["dispersed"]]
    return {
        "cards": cards,
        "tested": ", ".join(f"{unit.title} {row['figure'].id}" for unit, row in tested),
        "tested_keys": json.dumps([(unit.id, row["key"]) for unit, row in tested]),
        "explained": _EXPLAINED,
        "marks": {name: _other_marks(saved, storage.peek(SavedRoster, work, by)) for name, by in _STEPS.items()},
    }


def _other_marks(saved: SavedRoster, other: SavedRoster | None) -> str:
    """The figures whose marks differ in another step. With them, the page shows an Undo that waits to be sent."""

    def marks(step: SavedRoster) -> set[tuple[object, ...]]:
        return {
            (unit.id, key, figure.wounds, figure.casualty, figure.dispersed)
            for unit in step.roster.units.values()
            for figure, key in zip(unit.figures, step.row_keys(unit).values(), strict=True)
        }

    return json.dumps(sorted(marks(other) - marks(saved)) if other else [])


def _morale(saved: SavedRoster, form: Form) -> SavedRoster:
    """Typed dice are for the figures that the page listed as `tested`."""
    roster, typed = saved.roster, form["dice"]
    if form["turn"] != str(roster.turn):  # not the version, which the taps that wait before it will change
        if form["turn"] == str(roster.turn - 1) and (not typed or _was_rolled(saved, typed)):
            return saved
        raise refusal(Message("the turn has changed since this was asked; look at the sheet, and ask again"))
    if not typed:
        return saved.edited(skirmish.morale_phase, RandomDice())
    found = skirmish.check(roster).units
    tested = [(unit, name) for unit in roster.units.values() for name in found[unit.id].dispersed]
    names = tuple(f"{unit.title} {name}" for unit, name in tested)
    shown = form.read({"tested": rows_field(text, text, required=False)})["tested"]
    if shown not in (None, tuple((unit.id, saved.row_keys(unit)[name]) for unit, name in tested)):
        cause = Message(
            "the figures to test have changed since you typed the dice, and are now: {names}; check the dice, and "
            "run the phase again",
            names=names or "—",
        )
        raise refusal(cause, rule="K8")
    dice = exact_dice(typed, names, roster.settings.test_dice, roster.settings.die_faces)
    return saved.edited(skirmish.morale_phase, dice)


def _was_rolled(saved: SavedRoster, typed: str) -> bool:
    """Whether these are the dice of the last morale phase."""
    rolls, settings = saved.data.get("rolls", []), saved.roster.settings
    try:
        dice = exact_dice(typed, [""] * (len(rolls) // settings.test_dice), settings.test_dice, settings.die_faces)
        return all(dice.roll("", settings.die_faces) == roll for roll in rolls)
    except InputError:
        return False


def _picks(saved: SavedRoster, form: Form) -> forms.Field:
    choices = [(figure.id, figure.id) for figure in unit_of(saved, form).figures]
    gone = {"invalid_choice": say("{figure} is no longer in this unit", figure="%(value)s")}
    return forms.MultipleChoiceField(label=say("Figure"), choices=choices, required=False, error_messages=gone)


def _casualties(saved: SavedRoster, form: Form) -> SavedRoster:
    fields = {"count": number_field(say("How many")), "pick": _picks(saved, form), "part": tick_field("")}
    data = form.read(fields | {"standing": rows_field(text, flag, required=False)})
    shown = data.pop("standing")
    return saved.edited(take_casualties, unit_of(saved, form).id, **data, shown=None if shown is None else dict(shown))


def _split(saved: SavedRoster, form: Form) -> SavedRoster:
    if halves := saved.roster.halves(form["unit"]):
        first = set(form.read({"pick": forms.Field(widget=forms.SelectMultiple, required=False)})["pick"])
        if first in (set(), {figure.id for figure in halves[0].figures}):
            return saved
    first = form.read({"pick": _picks(saved, form)})["pick"]
    return saved.edited(skirmish.split, unit_of(saved, form).id, first=first)


def _join(saved: SavedRoster, form: Form) -> SavedRoster:
    if form["squad"] in saved.roster.units:
        return saved
    return saved.edited(skirmish.join, form["unit"] if form["unit"] in saved.roster.splits else unit_of(saved, form).id)


def _on_a_figure(step: Callable[[Roster, str, str], Outcome]) -> Action[SavedRoster]:
    def action(saved: SavedRoster, form: Form) -> SavedRoster:
        unit, figure = figure_of(saved, form)
        return saved.edited(step, unit.id, figure.id)

    return action


_ACTIONS: dict[str, Action[SavedRoster]] = {
    "wound": _on_a_figure(skirmish.wound),
    "heal": _on_a_figure(partial(skirmish.wound, boxes=-1)),
    "disperse": _on_a_figure(lambda roster, unit, figure: skirmish.mark(roster, unit, dispersed=[figure])),
    "rejoin": _on_a_figure(lambda roster, unit, figure: skirmish.mark(roster, unit, formed=[figure])),
    "casualties": _casualties,
    "morale": _morale,
    "split": _split,
    "join": _join,
}
