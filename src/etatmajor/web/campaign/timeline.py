"""Journal entries and a formation's events, as the template `timeline.html` shows them."""

from collections.abc import Iterable
from typing import NamedTuple

from etatmajor.campaign import Code, Move, Order
from etatmajor.campaign.model.keys import battle_region
from etatmajor.campaign.model.records import Event, Notice
from etatmajor.reports.campaign.journal import marked_sentence
from etatmajor.reports.campaign.ledger import event_sentence
from etatmajor.reports.document import Paragraph
from etatmajor.reports.language import clock_time
from etatmajor.store.visibility import ROUTINE
from etatmajor.web.campaign.visit import Visit
from etatmajor.web.common.pages import html, language, say

_MILESTONES = ("create", "advance", "overrule", "end")
_DICE = (Code.POWER, Code.FORCE_POWER, Code.ROLLED)


class Moment(NamedTuple):
    heading: str  # those that follow one another under the same heading are grouped
    text: str
    note: str
    weight: str  # a CSS class


def journal_timeline(visit: Visit, notices: Iterable[Notice], signed: bool = True) -> list[Moment]:
    """By real day. A `signed` entry also has its author, its turn and, for the umpire, its number."""

    def moment(told: Notice) -> Moment:
        local, said = told.time.astimezone(visit.zone), marked_sentence(told, visit.words)
        note = [clock_time(local), told.author, visit.words.turn(told.turn)] if signed else []
        if (region := battle_region(str(told.facts.get("battle", "")))) in visit.words.view.map.regions:
            note.insert(0, visit.words.region(region))
        if signed and told.number:
            note.append(say("entry {number}", number=told.number))
        return Moment(language().day(local.date(), "full"), html([Paragraph(said)]), " · ".join(note), _weight(told))

    return list(map(moment, notices))


def _weight(told: Notice) -> str:
    if told.undone or told.kind in ROUTINE:
        return "minor"
    return "major" if told.kind in _MILESTONES else "battle" if told.kind == "result" else ""


def history_timeline(visit: Visit, events: Iterable[Event]) -> list[Moment]:
    """By game turn, the latest first, and in each turn as things happened."""

    def moment(event: Event) -> Moment:
        what, said = event.what, html([Paragraph(event_sentence(event, visit.words))])
        if isinstance(what, Order | Move):
            note, weight = (event.officer or "") * isinstance(what, Order), "minor"
        elif _place(event) < len(_DICE):
            note, weight = "", "minor"
        else:
            note, weight = "", "battle" if "battle" in what.facts or "materiel" in what.facts else ""
        return Moment(visit.words.turn(event.turn), said, note, weight)

    return list(map(moment, sorted(events, key=lambda event: (-event.turn.toordinal(), _place(event)))))


def _place(event: Event) -> int:
    """A side's rulings come by their rules' numbers, which would put a battle's dice after its result."""
    code = getattr(event.what, "code", None)
    return _DICE.index(code) if code in _DICE else len(_DICE)
