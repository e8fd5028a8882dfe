"""The play sheet, for a phone beside the table."""

from pathlib import Path

from django.http import HttpRequest, HttpResponse

from etatmajor import skirmish
from etatmajor.core.dice import GivenDice, RandomDice
from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.formats.values import dice_rolls
from etatmajor.skirmish import Outcome, Roster
from etatmajor.web.common.documents import Opened, work_page
from etatmajor.web.skirmish.live import Action, Context, Form, live_page
from etatmajor.web.skirmish.saving import KIND
from etatmajor.web.skirmish.units import unit_cards

# The last step's rulings that its result does not show by itself.
_EXPLAINED = ("taken-dispersed", "taken-formed", "taken-in-reach", "split", "joined")
_WORKER = Path(__file__).parent.parent / "static" / "etatmajor" / "skirmish" / "worker.js"


@work_page(KIND)
def page(opened: Opened) -> HttpResponse:
    return live_page(opened, "play", _ACTIONS, _describe)


def worker(_: HttpRequest) -> HttpResponse:
    """It looks after the whole site, to see a sign-out from any page. That needs a header that static files lack."""
    return HttpResponse(_WORKER.read_bytes(), "text/javascript", headers={"Service-Worker-Allowed": "/"})


def _describe(roster: Roster) -> Context:
    cards = unit_cards(roster)
    tested = [f"{card['unit'].title} {figure}" for card in cards for figure in card["found"].dispersed]
    return {"cards": cards, "tested": ", ".join(tested), "explained": _EXPLAINED}


def _morale(roster: Roster, form: Form) -> Outcome:
    if form.number("turn") != roster.turn:  # two players may both press the button
        raise refusal(Message("the turn has changed since this was asked; look at the sheet, and ask again"))
    return skirmish.morale_phase(roster, GivenDice(dice_rolls(form["dice"])) if form["dice"] else RandomDice())


def _casualties(roster: Roster, form: Form) -> Outcome:
    if roster.unit(form["unit"]).positions:  # the dispersed fall first, so a move in the table view must end
        roster = skirmish.move(roster).roster
    return skirmish.take_casualties(
        roster, form["unit"], form.number("count"), pick=form.all("pick"), whole_unit=not form["part"]
    )


_ACTIONS: dict[str, Action] = {
    "wound": lambda roster, form: skirmish.wound(roster, form["unit"], form["figure"]),
    "heal": lambda roster, form: skirmish.wound(roster, form["unit"], form["figure"], boxes=-1),
    "disperse": lambda roster, form: skirmish.mark(roster, form["unit"], dispersed=[form["figure"]]),
    "rejoin": lambda roster, form: skirmish.mark(roster, form["unit"], formed=[form["figure"]]),
    "casualties": _casualties,
    "morale": _morale,
    "split": lambda roster, form: skirmish.split(roster, form["unit"], first=form.all("pick")),
    "join": lambda roster, form: skirmish.join(roster, form["unit"]),
}
