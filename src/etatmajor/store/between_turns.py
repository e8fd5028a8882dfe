"""What happens between two resolutions: battles are settled, and formations are edited. No position is loaded."""

import datetime
from collections.abc import Sequence

from etatmajor.campaign.model.keys import side_of, split_subject
from etatmajor.campaign.model.records import Notice, SettledBattle
from etatmajor.campaign.secrecy import told_rulings
from etatmajor.store.history import resolution_of
from etatmajor.store.journal import Journal
from etatmajor.store.journal.entry import RESOLUTIONS, Entry
from etatmajor.store.journal.outcomes import Record, decode_outcome
from etatmajor.store.visibility import notice


def steps_of_turn(journal: Journal, turn: datetime.date) -> list[Entry]:
    """Those in force while it was open, oldest first. The first is the one that opened it."""
    last = journal.last.head if turn == journal.position.date else resolution_of(journal, turn).follows
    return steps_until(journal, turn, last or 1)


def steps_until(journal: Journal, turn: datetime.date, last: int) -> list[Entry]:
    known = {entry.number: entry for entry in journal.entries(turn=turn)}
    steps, number = list[Entry](), last
    while number:
        steps.append(step := known.get(number) or journal.entry(number))  # a rollback has the turn that it left
        number = 0 if step.kind in RESOLUTIONS else step.follows or 0
    return steps[::-1]


def events_of(journal: Journal, side: str | None, steps: Sequence[Entry]) -> list[SettledBattle | Notice]:
    """The results among those steps, and the edits of the reader's formations, as far as that side may know them."""
    blobs = journal.rows.get_many([step.outcome for step in steps if step.kind == "result" and step.outcome])
    events: list[SettledBattle | Notice] = []
    for step in steps:
        if step.outcome in blobs:
            events.append(_settled(step, decode_outcome(blobs[step.outcome]), side))
        elif _is_own(step.facts.get("formation", ""), side) and (told := notice(step, side)):
            events.append(told)
    return events


def settled_battles(journal: Journal, side: str | None, steps: Sequence[Entry]) -> list[SettledBattle]:
    return [event for event in events_of(journal, side, steps) if isinstance(event, SettledBattle)]


def _is_own(key: str, side: str | None) -> bool:
    return bool(key) and side in (None, side_of(key))


def _settled(step: Entry, record: Record, side: str | None) -> SettledBattle:
    assert record.result
    return SettledBattle(
        id=record.result.battle,
        date=datetime.date.fromisoformat(split_subject(step.subject)[0]),
        winner=record.result.winner,
        abandoned=record.result.abandoned,
        fighters=record.fighters,
        officers={key: name for key, name in record.officers.items() if _is_own(key, side)},
        rulings=told_rulings(record.rulings, side),
        moves=tuple(move for move in record.moves if _is_own(move.formation, side)),
    )
