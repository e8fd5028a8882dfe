"""A skirmish roster as a document.

| Key of a step | Content |
| `roster` | The tables of a roster file. |
| `phase`, `last` | If any: what was ruled. Each has its `unit`, its `code`, and what it `says` in each language. |
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from math import comb
from typing import Concatenate, Literal, ParamSpec

from etatmajor.core import InputError, Message, Problem, refusal
from etatmajor.formats.skirmish import roster_to_data
from etatmajor.formats.skirmish.reading import roster_under
from etatmajor.formats.skirmish.stored import roster_from_stored, roster_to_stored
from etatmajor.formats.spreadsheets.skirmish import Figures
from etatmajor.formats.toml import dotted
from etatmajor.reports.language import LANGUAGES, Language
from etatmajor.reports.skirmish import sentence
from etatmajor.skirmish import Outcome, Roster
from etatmajor.store.documents.content import Content, Data, Files

MOST_FIGURES, MOST_PAIRS, MOST_CORNERS = 1000, 6000, 5000  # each tap checks and shows the whole roster

P = ParamSpec("P")


class SavedRoster(Content):
    kind = "skirmish"

    @classmethod
    def new(cls, roster: Roster, **data: object) -> "SavedRoster":
        roster = _checked(roster)
        made = cls({"roster": roster_to_stored(roster), **data})
        made.roster = roster
        return made

    @cached_property
    def roster(self) -> Roster:
        """A roster has no secrets, so this is every reader's view."""
        return roster_from_stored(self.data["roster"])

    @property
    def title(self) -> str:
        """Without decoding the roster."""
        return str(self.data["roster"].get("title", ""))

    def sentences(self, of: Literal["phase", "last"], language: str) -> list[Data]:
        """Each has a `unit`, a `code` and a `text`: as it was worded then, or in English for a later language."""
        return [each | {"text": each["says"].get(language) or each["says"]["en"]} for each in self.data.get(of, [])]

    def edited(
        self, edit: Callable[Concatenate[Roster, P], Roster | Outcome], *given: P.args, **named: P.kwargs
    ) -> "SavedRoster":
        """The rulings of a morale phase are kept until the next one, and the others for one step."""
        with _by_title(self.roster):
            made = edit(self.roster, *given, **named)
        outcome = made if isinstance(made, Outcome) else Outcome(made, ())
        if outcome.roster.turn != self.roster.turn:
            return self.new(outcome.roster, phase=_worded(outcome))
        return self.new(outcome.roster, phase=self.data.get("phase", []), last=_worded(outcome))

    def table(self, name: str) -> Figures | None:
        return Figures(self.roster) if name == "roster" else None

    def with_table(self, result: Roster, files: Files) -> "SavedRoster":
        return self.edited(lambda _: result)


def _checked(roster: Roster) -> Roster:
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
    with _by_title(roster):
        return roster_under(roster.settings, roster_to_data(roster))


@contextmanager
def _by_title(roster: Roster) -> Iterator[None]:
    """A page shows a unit's name, where the rules and a file give its key."""

    def placed(problem: Problem) -> Problem:
        for unit in roster.units.values():
            in_a_file = re.escape(dotted(("units", unit.id))) + r"\.(?:figures\.([^.]+))?.*"
            if found := re.fullmatch(f"{in_a_file}|{re.escape(unit.id)}(?:/(.*))?", problem.place):
                return replace(problem, place=" ".join([unit.title, *filter(None, found.groups())]))
        return problem

    try:
        yield
    except InputError as error:
        raise InputError(*map(placed, error.problems)) from None


def _worded(outcome: Outcome) -> list[Data]:
    languages = [Language(code) for code in LANGUAGES]
    return [
        {
            "unit": outcome.roster.units[ruling.facts["unit"]].title,
            "code": ruling.code,
            "says": {language.code: sentence(ruling, outcome.roster, language=language) for language in languages},
        }
        for ruling in outcome.rulings
    ]
