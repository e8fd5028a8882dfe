"""Going back. Nothing is deleted: an undo or a rollback is one more entry."""

import datetime
from dataclasses import replace

from etatmajor.campaign import Outcome
from etatmajor.core import Message, refusal
from etatmajor.store.journal import Journal, require_reason
from etatmajor.store.journal.dice import publish_secrets
from etatmajor.store.journal.entry import RESOLUTIONS, Entry
from etatmajor.store.orders import flag_change


def undo(journal: Journal, reason: str = "") -> Entry:
    """Reverse the latest step that is in force, and return it. Posted orders stay posted."""
    head = journal.head
    if head.replaces is None:
        raise refusal(Message("there is nothing to undo"), journal.name)
    facts = {"kind": head.kind, "turn": head.turn, "facts": head.facts}
    journal.go_back("undo", journal.entry(head.replaces), facts, head.audience, reason)
    publish_secrets(journal)
    if head.kind in ("order", "withdraw", "rename"):  # each changes an order, or the roll that it gets
        flag_change(journal, head.audience[0])
    return head


def roll_back(journal: Journal, number: int, reason: str) -> None:
    """Go to the state just after an entry, even one that was undone. This can be undone in its turn."""
    require_reason(reason)
    target = journal.entry(journal.entry(number).head)
    state = journal.state_at(target)
    facts = {"turn": state.position.date}
    journal.step("rollback", state, facts, follows=target.number, input={"to": number}, reason=reason)
    publish_secrets(journal)


def lineage(entries: list[Entry]) -> list[Entry]:
    """The steps that led to the present state, oldest first, from all the entries of a journal."""
    steps, number = [], entries[-1].head or None
    while number:
        steps.append(entries[number - 1])
        number = steps[-1].follows
    return steps[::-1]


def resolution_of(journal: Journal, turn: datetime.date) -> Entry:
    """The entry in force that resolved a turn."""
    attempts = journal.entries(*RESOLUTIONS, turn=turn) if turn < journal.position.date else []
    if len(attempts) > 1:
        attempts = [step for step in lineage(journal.entries()) if step.kind in RESOLUTIONS and step.turn == turn]
    if not attempts:
        first, last = journal.entry(1).turn, journal.position.date
        cause = Message(
            "no turn began on {turn}; they begin on the 1st or the 15th, from {first} to {last}",
            turn=turn,
            first=first,
            last=last,
        )
        raise refusal(cause, journal.name)
    return attempts[0]


def outcome_at(journal: Journal, turn: datetime.date | None = None) -> Outcome:
    """A past turn as it was resolved; by default, the latest turn or result with the present position.

    Edits since then show only in the position. Otherwise a side could tell that one had been made to the enemy.
    """
    if turn is not None and turn != journal.position.date:
        return journal.outcome_of(resolution_of(journal, turn))
    step = journal.head
    while step.follows and not step.outcome:
        step = journal.entry(step.follows)
    return replace(journal.outcome_of(step), position=journal.position)
