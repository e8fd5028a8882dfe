"""A roster as saved work.

| Key of a step | Content |
| `roster` | The tables of a roster file. |
| `phase`, `last` | If any: what was ruled. Each has its `unit`, its `code`, and what it `says` in each language. |
"""

import json
from collections.abc import Callable
from math import comb

from django.db import transaction

from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.formats.skirmish import roster_from_data, roster_to_data
from etatmajor.reports.language import LANGUAGES, Language
from etatmajor.reports.skirmish import sentence
from etatmajor.skirmish import Outcome, Roster
from etatmajor.store.club.models import Person, Work
from etatmajor.store.documents import storage

KIND = "skirmish"
MOST_FIGURES, MOST_PAIRS, MOST_CORNERS = 1000, 6000, 5000  # each tap checks and shows the whole roster
_RECEIPTS, _MOST_RECEIPTS = "receipts.json", 2000  # a file, so that undo does not forget them


def create_work(person: Person, name: str, roster: Roster) -> Work:
    return storage.create(person, KIND, name, {"roster": _checked(roster)})


def roster_of(work: Work) -> Roster:
    return roster_from_data(storage.data_of(work)["roster"])


def save(work: Work, make: Callable[[Roster], Roster | Outcome], version: int | None = None) -> None:
    """The rulings of a morale phase are kept until the next one, and the others for one step."""

    def step(data: storage.Data) -> storage.Data:
        before = roster_from_data(data["roster"])
        made = make(before)
        outcome = made if isinstance(made, Outcome) else Outcome(made, ())
        roster, told = _checked(outcome.roster), _told(outcome)
        if outcome.roster.turn != before.turn:
            return {"roster": roster, "phase": told}
        return {"roster": roster, "phase": data.get("phase", []), "last": told}

    storage.change(work, step, version)


def once(work: Work, tap: str, act: Callable[[], None]) -> None:
    """A browser that got no reply sends its tap again. `act` must lock the work, as every change does."""
    if tap in _receipts(work):
        return
    with transaction.atomic():
        act()
        if tap in (seen := _receipts(work)):  # its twin got the lock first
            transaction.set_rollback(True)
        else:
            storage.put_file(work, _RECEIPTS, json.dumps([*seen, tap][-_MOST_RECEIPTS:]).encode())


def _receipts(work: Work) -> list[str]:
    return list(json.loads(storage.files_of(work, _RECEIPTS).get(_RECEIPTS, b"[]")))


def check_size(roster: Roster) -> None:
    units = roster.units.values()
    figures, pairs = sum(len(unit.figures) for unit in units), sum(comb(len(unit.positions), 2) for unit in units)
    corners = sum(len(obstacle.outline) for obstacle in roster.obstacles)
    if figures > MOST_FIGURES or pairs > MOST_PAIRS or corners > MOST_CORNERS:
        cause = Message(
            "a roster on the site has at most {figures} figures, {pairs} pairs of comrades on the table, and {corners} "
            "corners of woods and buildings; the commands take more",
            figures=MOST_FIGURES,
            pairs=MOST_PAIRS,
            corners=MOST_CORNERS,
        )
        raise refusal(cause)


def _checked(roster: Roster) -> storage.Data:
    """Read back before it is saved, so that a saved roster always opens."""
    check_size(roster)
    data = roster_to_data(roster)
    roster_from_data(data)
    return data


def _told(outcome: Outcome) -> list[storage.Data]:
    languages = [Language(code) for code in LANGUAGES]
    return [
        {
            "unit": outcome.roster.units[ruling.facts["unit"]].title,
            "code": ruling.code,
            "says": {language.code: sentence(ruling, outcome.roster, language=language) for language in languages},
        }
        for ruling in outcome.rulings
    ]
