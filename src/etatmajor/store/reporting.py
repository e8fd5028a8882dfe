"""A stored campaign's reports: those of its outcome, with its announcements, its score and its dice."""

import datetime
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from etatmajor.campaign import Outcome, View, advice, view
from etatmajor.campaign.model.records import Roll, Secret
from etatmajor.campaign.model.rulings import CampaignRuling
from etatmajor.campaign.secrecy import told_rulings
from etatmajor.reports.campaign import view_json
from etatmajor.reports.campaign.by_dice import rolled_section
from etatmajor.reports.campaign.data import order_data, standing_data
from etatmajor.reports.campaign.journal import announcements_section, dice_section
from etatmajor.reports.campaign.status import standing
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Document
from etatmajor.reports.language import Language
from etatmajor.store.campaigns import atlas_of
from etatmajor.store.history import in_force
from etatmajor.store.journal import Journal
from etatmajor.store.journal.dice import known_rolls, known_secrets
from etatmajor.store.journal.entry import RESOLUTIONS
from etatmajor.store.journal.outcomes import decode_outcome
from etatmajor.store.visibility import announcements, status


def dice_book(
    journal: Journal, side: str | None, turn: datetime.date | None = None
) -> tuple[list[Secret], list[tuple[datetime.date, Roll]]]:
    """The secrets and the rolls that the reader may know, those of undone attempts too, each once."""
    ended = journal.state.books.ended
    entries = journal.entries(*RESOLUTIONS, "result", turn=turn)
    rolls = dict.fromkeys((entry.turn, roll) for entry in entries for roll in known_rolls(entry, side, ended))
    return known_secrets(journal, side, turn), list(rolls)


def annex(journal: Journal, words: Wording) -> Document:
    """What a stored campaign adds to the report of that view: for the turn resolved, and for the one that follows."""
    seen = words.view
    turns = [turn for turn in (seen.resolved, seen.date) if turn]
    books = [dice_book(journal, seen.side, turn) for turn in turns]
    return [
        *rolled_section(_rolled(journal, seen), words),
        *(standing(status(journal, seen.side), words) if seen.date == journal.position.date else []),
        *announcements_section([each for turn in turns for each in announcements(journal, seen.side, turn)], words),
        *dice_section([s for secrets, _ in books for s in secrets], [r for _, rolls in books for r in rolls], words),
    ]


def _rolled(journal: Journal, seen: View) -> list[tuple[CampaignRuling, ...]]:
    """C30: the reader's rulings for each battle that was rolled in that view's open turn, but the view's own."""
    steps = [step for step in journal.entries("result", turn=seen.date) if step.facts.get("by_dice")]
    kept = in_force(journal.entries()) if steps else set()
    return [
        told_rulings(decode_outcome(journal.rows.get(step.outcome)).rulings, seen.side)
        for step in steps
        if step.outcome and step.number in kept and not (seen.settled and seen.settled.id == step.facts["battle"])
    ]


def report_files(
    journal: Journal,
    outcome: Outcome,
    language: Language,
    side: str | None = None,
    banner: str = "",
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, str | bytes]:
    """The folder of reports: one side's, or everyone's. A preview has a banner on every page and map, and no annex."""
    from etatmajor.reports.campaign.folder import report_folder  # shapely, numpy and typst

    views = [bannered(view(outcome, each), banner) for each in ([side] if side else [None, *outcome.position.sides])]
    return report_folder(
        views, atlas_of(journal), language, lambda words: [] if banner else annex(journal, words), progress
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
