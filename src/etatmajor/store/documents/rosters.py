"""A skirmish roster as a document.

| Key of a step | Content |
| `roster` | The tables of a roster file. |
| `phase`, `last` | If any: what was ruled. Each has its `unit`, its `code`, and what it `says` in each language. |
| `rolls` | If any: the dice of that morale phase. |
| `keys` | If any: by unit and figure, the keys of `row_keys`. |
| `imported` | If this step is the import of a file. |
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from math import comb
from typing import Concatenate, Literal, ParamSpec

from etatmajor.core import InputError, Message, refusal
from etatmajor.core.time_limit import check_deadline
from etatmajor.formats.skirmish import roster_to_data
from etatmajor.formats.skirmish.reading import roster_under
from etatmajor.formats.skirmish.stored import roster_from_stored, roster_to_stored
from etatmajor.formats.spreadsheets.skirmish import Figures
from etatmajor.reports.language import LANGUAGES, Language
from etatmajor.reports.skirmish import sentence
from etatmajor.reports.skirmish.changes import change_summary
from etatmajor.skirmish import Figure, Outcome, Roster, Unit
from etatmajor.skirmish.editing.roster import replace_figure
from etatmajor.skirmish.roster import ids
from etatmajor.store.documents.content import Content, Data, Files
from etatmajor.store.documents.roster_problems import in_words

MOST_FIGURES, MOST_PAIRS, MOST_CORNERS = 1000, 6000, 5000  # each tap checks and shows the whole roster
_MOST_PROBLEMS = 50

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
        with _in_words(self.roster):
            made = edit(self.roster, *given, **named)
        outcome = made if isinstance(made, Outcome) else Outcome(made, ())
        kept = {key: self.data[key] for key in ("phase", "rolls", "keys") if key in self.data}
        if outcome.roster.turn != self.roster.turn:
            rolls = [roll for ruling in outcome.rulings for roll in ruling.facts.get("rolls", ())]
            return self.new(outcome.roster, **kept | {"phase": _worded(outcome), "rolls": rolls})
        new = self.new(outcome.roster, **kept, last=_worded(outcome))
        # A wish that was already met is no step to undo.
        return self if json.dumps(new.data["roster"]) == json.dumps(self.data["roster"]) else new

    def row_keys(self, unit: Unit) -> dict[str, str]:
        """By id, what pages know each figure by. It outlasts a new name, so that a waiting edit finds its figure."""
        stored = self.data.get("keys", {}).get(unit.id, {})
        keys, taken = {}, set(stored.values())
        for name in ids(unit.figures):
            key = name
            while key in taken and name not in stored:
                key += "+"
            keys[name] = stored.get(name, key)
            taken.add(keys[name])
        return keys

    def with_figure(self, unit: Unit, old: Figure, new: Figure) -> "SavedRoster":
        made = self.edited(replace_figure, unit.id, old, new)
        if (names := ids(made.roster.units[unit.id].figures)) != ids(unit.figures):
            keys = dict(zip(names, self.row_keys(unit).values(), strict=True))
            made.data["keys"] = self.data.get("keys", {}) | {unit.id: keys}
        return made

    def summary(self, earlier: "SavedRoster") -> Message:
        if self.data.get("imported"):
            return Message("import of a file")
        return change_summary(earlier.roster, self.roster)

    def table(self, name: str) -> Figures | None:
        return Figures(self.roster) if name == "roster" else None

    def with_table(self, result: Roster, files: Files) -> "SavedRoster":
        if (made := self.edited(lambda _: result)) is not self:
            made.data["imported"] = True
        return made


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
    with _in_words(roster):
        return roster_under(roster.settings, roster_to_data(roster))


@contextmanager
def _in_words(roster: Roster) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(*(in_words(problem, roster) for problem in error.problems[:_MOST_PROBLEMS])) from None


def _worded(outcome: Outcome) -> list[Data]:
    languages, worded = [Language(code) for code in LANGUAGES], []
    for ruling in outcome.rulings:
        check_deadline()
        says = {language.code: sentence(ruling, outcome.roster, language=language) for language in languages}
        worded.append({"unit": outcome.roster.units[ruling.facts["unit"]].title, "code": ruling.code, "says": says})
    return worded
