"""What a viewer may read beside the present: past turns, settled battles, the coming turn, and exports."""

import datetime
from typing import IO, Any

from etatmajor import store
from etatmajor.campaign import View
from etatmajor.campaign.model.calendar import next_turn
from etatmajor.campaign.model.records import Notice
from etatmajor.campaign.secrecy import public_view
from etatmajor.reports.campaign.replay import Frame, replay_of
from etatmajor.reports.campaign.report import whole_report
from etatmajor.reports.campaign.timelines import TurnEvents
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Document
from etatmajor.reports.language import Language
from etatmajor.store.between_turns import events_of, steps_of_turn
from etatmajor.store.club.handover import claimed_officers
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.computer import allotted_to
from etatmajor.store.history import in_lineage, resolution_of
from etatmajor.store.journal.entry import Entry
from etatmajor.store.journal.exports import pack_export
from etatmajor.store.reporting import annex, record_sections, show_json
from etatmajor.store.visibility import notice


def past_turns(viewer: Viewer) -> list[datetime.date]:
    turns = [viewer._journal.entry(1).turn]
    while turns[-1] < viewer.turn:
        turns.append(next_turn(turns[-1], viewer.now.settings.turn_days))
    return turns[:-1]


def opening(viewer: Viewer) -> View:
    return viewer.sees(viewer._journal.state_at(viewer._journal.entry(1)).position)


def turn_view(viewer: Viewer, turn: datetime.date, side: str | None = None) -> View:
    """As it was resolved. One who sees both sides may ask for a single `side`."""
    return viewer.sees(store.outcome_at(viewer._journal, turn), side)


def public_turn(viewer: Viewer, turn: datetime.date) -> View:
    """What anyone knew once that past turn was resolved."""
    return public_view(viewer._journal.state_at(resolution_of(viewer._journal, turn)).position)


def before_latest(viewer: Viewer) -> View:
    """Just before the latest turn or result."""
    return viewer.sees(store.outcome_at(viewer._journal).before)


def turn_events(viewer: Viewer, turn: datetime.date) -> TurnEvents:
    """A past turn, with the battles that were settled before it and after it."""
    journal, outcome = viewer._journal, store.outcome_at(viewer._journal, turn)
    earlier, later = steps_of_turn(journal, turn), steps_of_turn(journal, outcome.position.date)
    while later and later[-1].kind != "result":  # the next report tells of these edits
        later.pop()
    resolved = viewer.sees(outcome)
    return TurnEvents(
        viewer.sees(journal.state_at(earlier[0]).position),
        [*viewer.read(events_of, earlier[1:]), *allotted_to(resolution_of(journal, turn), viewer.side)],
        viewer.sees(outcome.before),
        resolved,
        viewer.read(events_of, later[1:]),
        viewer.sees(journal.state_at(later[-1]).position) if later else resolved,
    )


def replay(viewer: Viewer, turn: datetime.date) -> tuple[View, list[Frame]]:
    return replay_of(turn_events(viewer, turn))


def turn_records(viewer: Viewer, words: Wording) -> Document:
    viewer.require_sight(words.view.side)
    return record_sections(viewer._journal, words)


def preview(viewer: Viewer) -> tuple[View, bool]:
    """The open turn as it would be resolved, and whether its dice are dummies."""
    viewer.require_sight(None)
    outcome, dummy = store.preview(viewer._journal, apart=True)
    return viewer.sees(outcome), dummy


def report(viewer: Viewer, words: Wording) -> Document:
    """That of the view in `words`, with its announcements, score and dice."""
    viewer.require_sight(words.view.side)
    return whole_report(words.view, words.language, annex=annex(viewer._journal, words))


def as_json(viewer: Viewer, turn: datetime.date | None, language: Language) -> dict[str, Any]:
    return show_json(viewer._journal, turn_view(viewer, turn) if turn else viewer.now, language)


def _results(viewer: Viewer) -> dict[str, Entry]:
    return {step.subject: step for step in in_lineage(viewer._journal, "result")[::-1]}


def results(viewer: Viewer) -> dict[str, Notice]:
    """By their battle's date and id, the latest first. Who won is public: no figure and no reason is given."""
    side = viewer.now.sides[0]
    return {subject: told for subject, step in _results(viewer).items() if (told := notice(step, side))}


def result_view(viewer: Viewer, subject: str) -> View:
    return result_views(viewer, subject)[1]


def result_views(viewer: Viewer, subject: str) -> tuple[View, View]:
    """Just before a battle was settled, and what settling it did."""
    outcome = viewer._journal.outcome_of(_results(viewer)[subject])
    return viewer.sees(outcome.before), viewer.sees(outcome)


def export(viewer: Viewer, side: str | None, file: IO[bytes]) -> None:
    """One side's or, with None, the whole campaign, of which `announce_export` must have told both sides."""
    viewer.require_sight(side)
    pack_export(viewer._journal, file, side or None)


def played_officers(viewer: Viewer) -> set[str]:
    """The keys of the officers who have a player, or an invitation that is still open."""
    viewer.require_sight(None)
    return claimed_officers(viewer._journal)
