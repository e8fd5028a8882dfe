"""Which entries of the journal a side may read. `campaign.view` does the same for a position.

A side gets only the `facts` of the entries whose audience it is in: never their input, their number or their hash.
"""

import datetime

from etatmajor.campaign import view
from etatmajor.campaign.model.records import Notice, Status
from etatmajor.store.battles import battle_file
from etatmajor.store.history import lineage
from etatmajor.store.journal import Journal
from etatmajor.store.journal.entry import Entry
from etatmajor.store.orders import orders_in_force, phase

# Both sides are told of these, but their reason may well speak of one side's formations.
_DISCREET = ("overrule", "result", "undo", "rollback")


def notice(entry: Entry, side: str | None, undone: bool = False) -> Notice | None:
    if side is None:
        facts = {**entry.input, **entry.facts}
        return Notice(entry.number, entry.time, entry.turn, entry.kind, entry.author, entry.reason, facts, undone)
    if side not in entry.audience:
        return None
    reason = "" if entry.kind in _DISCREET and len(entry.audience) > 1 else entry.reason
    return Notice(None, entry.time, entry.turn, entry.kind, entry.author, reason, entry.facts, undone)


def log(journal: Journal, side: str | None = None) -> list[Notice]:
    """The whole journal, with the steps that are no longer in force marked."""
    entries = journal.entries()
    in_force = {step.number for step in lineage(entries)}
    return [told for entry in entries if (told := notice(entry, side, entry.is_step and entry.number not in in_force))]


def notices(journal: Journal, side: str | None, *kinds: str, turn: datetime.date | None = None) -> list[Notice]:
    return [told for entry in journal.entries(*kinds, turn=turn) if (told := notice(entry, side))]


def steps(journal: Journal, side: str | None) -> list[Notice]:
    """Every change of state, undone or not."""
    return [told for entry in journal.entries() if entry.is_step and (told := notice(entry, side))]


def last_step(journal: Journal, side: str | None) -> Notice | None:
    """The one that an undo would reverse."""
    return notice(journal.head, side)


def announcements(journal: Journal, side: str | None, turn: datetime.date) -> list[Notice]:
    """What happened in a turn beside the routine."""
    routine = ("create", "secrets", "post", "lock", "alive", "choices")
    told = [each for each in notices(journal, side, turn=turn) if each.kind not in routine]
    return [each for each in told if each.kind != "advance" or each.facts["by_hand"]]


def status(journal: Journal, side: str | None = None) -> Status:
    """The open turn's orders, the battles and the score, as that side or the umpire knows them."""
    state, seen = journal.state, view(journal.position, side)
    standing, refused = orders_in_force(journal, side)
    return Status(
        phase=phase(journal),
        orders=tuple(standing.values()),
        refused=tuple(refused),
        missing=tuple(key for key in seen.ready if key not in standing),
        battles=tuple((sheet, battle_file(journal, sheet, side)) for sheet in seen.battles),
        reserve={name: state.books.reserve[name] for name in seen.sides if side in (None, name)},
        score={name: state.books.score[name] for name in seen.sides},
        winner=state.books.winner,
    )
