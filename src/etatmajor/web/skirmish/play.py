"""The play sheet, for a phone beside the table."""

from pathlib import Path

from django import forms
from django.http import HttpRequest, HttpResponse

from etatmajor import skirmish
from etatmajor.core import GivenDice, Message, RandomDice, refusal
from etatmajor.formats.values import dice_rolls
from etatmajor.skirmish import Roster
from etatmajor.skirmish.editing.table import take_casualties
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.documents import Opened, document_page
from etatmajor.web.common.editing import Action
from etatmajor.web.common.fields import number_field
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, say, tick_field
from etatmajor.web.skirmish.live import live_page
from etatmajor.web.skirmish.units import unit_cards

# The last step's rulings that its result does not show by itself.
_EXPLAINED = ("taken-dispersed", "taken-formed", "taken-in-reach", "split", "joined")
_WORKER = Path(__file__).parent.parent / "static" / "etatmajor" / "skirmish" / "worker.js"


@document_page(SavedRoster)
def page(opened: Opened[SavedRoster]) -> HttpResponse:
    return live_page(opened, "play", _ACTIONS, _describe)


def worker(_: HttpRequest) -> HttpResponse:
    """It looks after the whole site, to see a sign-out from any page. That needs a header that static files lack."""
    return HttpResponse(_WORKER.read_bytes(), "text/javascript", headers={"Service-Worker-Allowed": "/"})


def _describe(roster: Roster) -> Data:
    cards = unit_cards(roster)
    tested = [f"{card['unit'].title} {figure}" for card in cards for figure in card["found"].dispersed]
    return {"cards": cards, "tested": ", ".join(tested), "explained": _EXPLAINED}


def _morale(saved: SavedRoster, form: Form) -> SavedRoster:
    if form["turn"] != str(saved.roster.turn):  # not the version, which the taps that wait before it will change
        raise refusal(Message("the turn has changed since this was asked; look at the sheet, and ask again"))
    return saved.edited(skirmish.morale_phase, GivenDice(dice_rolls(form["dice"])) if form["dice"] else RandomDice())


def _picks(saved: SavedRoster, form: Form) -> forms.Field:
    choices = [(figure.id, figure.id) for figure in saved.roster.unit(form["unit"]).figures]
    return forms.MultipleChoiceField(label=say("Figure"), choices=choices, required=False)


def _casualties(saved: SavedRoster, form: Form) -> SavedRoster:
    fields = {"count": number_field(say("How many")), "pick": _picks(saved, form), "part": tick_field("")}
    return saved.edited(take_casualties, form["unit"], **form.read(fields))


def _split(saved: SavedRoster, form: Form) -> SavedRoster:
    return saved.edited(skirmish.split, form["unit"], first=form.read({"pick": _picks(saved, form)})["pick"])


_ACTIONS: dict[str, Action[SavedRoster]] = {
    "wound": lambda saved, form: saved.edited(skirmish.wound, form["unit"], form["figure"]),
    "heal": lambda saved, form: saved.edited(skirmish.wound, form["unit"], form["figure"], boxes=-1),
    "disperse": lambda saved, form: saved.edited(skirmish.mark, form["unit"], dispersed=[form["figure"]]),
    "rejoin": lambda saved, form: saved.edited(skirmish.mark, form["unit"], formed=[form["figure"]]),
    "casualties": _casualties,
    "morale": _morale,
    "split": _split,
    "join": lambda saved, form: saved.edited(skirmish.join, form["unit"]),
}
