"""A stored campaign's reports: those of its outcome, with its announcements, its score and its dice."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import Any

from etatmajor.campaign import Outcome, View, advice, view
from etatmajor.campaign.model.records import Roll, Secret, SettledBattle
from etatmajor.reports.campaign import view_json
from etatmajor.reports.campaign.data import order_data, standing_data
from etatmajor.reports.campaign.journal import announcements_section, dice_section
from etatmajor.reports.campaign.map_choice import ALL_MAPS, MapChoice
from etatmajor.reports.campaign.report import Annex
from etatmajor.reports.campaign.settled import settled_section
from etatmajor.reports.campaign.status import standing
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Document
from etatmajor.reports.language import Language
from etatmajor.store.between_turns import settled_battles, steps_of_turn
from etatmajor.store.campaigns import atlas_of
from etatmajor.store.journal import Journal
from etatmajor.store.journal.dice import known_rolls, known_secrets
from etatmajor.store.journal.entry import RESOLUTIONS
from etatmajor.store.visibility import announcements, status


def dice_book(
    journal: Journal, side: str | None, turn: datetime.date | None = None
) -> tuple[list[Secret], list[tuple[datetime.date, Roll]]]:
    """The secrets and the rolls that the reader may know, those of undone attempts too, each once."""
    ended = journal.state.books.ended
    entries = journal.entries(*RESOLUTIONS, "result", turn=turn)
    rolls = dict.fromkeys((entry.turn, roll) for entry in entries for roll in known_rolls(entry, side, ended))
    return known_secrets(journal, side, turn), list(rolls)


def annex(journal: Journal, words: Wording) -> Annex:
    """What a stored campaign adds to the report of that view."""
    seen, say = words.view, words.say

    def settled(turn: datetime.date) -> list[SettledBattle]:
        battles = settled_battles(journal, seen.side, steps_of_turn(journal, turn))
        return [each for each in battles if not (seen.settled and seen.settled.id == each.id)]

    return Annex(
        settled_section(say("Battles settled since the last turn"), settled(seen.resolved or seen.date), words),
        settled_section(say("Battles settled after this turn"), settled(seen.date) if seen.resolved else [], words),
        record_sections(journal, words),
    )


def record_sections(journal: Journal, words: Wording) -> Document:
    """The score, with the announcements and the dice of the turn resolved and of the one that follows."""
    seen = words.view
    turns = [turn for turn in (seen.resolved, seen.date) if turn]
    books = [dice_book(journal, seen.side, turn) for turn in turns]
    return [
        *(standing(status(journal, seen.side), words) if seen.date == journal.position.date else []),
        *announcements_section([each for turn in turns for each in announcements(journal, seen.side, turn)], words),
        *dice_section([s for secrets, _ in books for s in secrets], [r for _, rolls in books for r in rolls], words),
    ]


def report_files(
    journal: Journal,
    outcome: Outcome,
    language: Language,
    side: str | None = None,
    banner: str = "",
    progress: Callable[[int, int], None] = lambda done, total: None,
    choice: MapChoice = ALL_MAPS,
) -> Iterator[tuple[str, str | bytes]]:
    """The folder of reports: one side's, or everyone's. A preview has a banner on every page and map, and no annex."""
    from etatmajor.reports.campaign.folder import report_folder  # shapely, numpy and typst

    views = [bannered(view(outcome, each), banner) for each in ([side] if side else [None, *outcome.position.sides])]
    return report_folder(
        views, atlas_of(journal), language, lambda words: None if banner else annex(journal, words), progress, choice
    )


def bannered(seen: View, banner: str) -> View:
    return replace(seen, title=banner) if banner else seen


def show_json(journal: Journal, seen: View, language: Language) -> dict[str, Any]:
    """The rulebook's JSON. For the present, it has the open turn's orders and the books too; never a hash or a time."""
    data = view_json(seen, language=language)
    if seen.date != journal.position.date:
        return data
    now = status(journal, seen.side)
    words, marches = Wording(seen, language), advice.marches(seen, now.standing)
    posted = {side: [order_data(o, words) for o in now.orders if o.side == side] for side in data["orders"]}
    standing_orders = {
        key: standing_data(order) | ({"route": list(marches[key].route)} if key in marches else {})
        for key, order in now.standing.items()
    }
    if seen.settings.standing_orders:
        data["standing_orders"] = standing_orders
    if seen.settings.computer_officers:
        data["computer"] = {side: asdict(directive) for side, directive in now.directives.items()}
    books = {"score": now.score, "replacements": now.reserve, "ended": now.phase == "ended", "winner": now.winner}
    if seen.settings.has_yields:
        sides = [seen.side] if seen.side else seen.sides
        data["reinforcements"] = {s: {"men": now.men.get(s, 0), "materiel": now.materiel.get(s, 0)} for s in sides}
    return data | {"posted": posted} | books
