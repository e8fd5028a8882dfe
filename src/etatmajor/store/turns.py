"""Resolving a stored turn: for good, as a preview, or again with a verdict of the umpire's."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from etatmajor.campaign import Outcome, Verdict, resolve
from etatmajor.campaign.model.standings import after_outcome
from etatmajor.campaign.model.verdicts import standing_verdicts
from etatmajor.core import Dice, Message, RandomDice, refusal
from etatmajor.formats.format_1 import CAMPAIGN
from etatmajor.store import journal as journals
from etatmajor.store.ending import end_if_finished
from etatmajor.store.journal import Journal, require_reason
from etatmajor.store.journal.dice import KeptDice, current_hashes, publish_secrets, rolled_by_hand
from etatmajor.store.journal.entry import RESOLUTIONS
from etatmajor.store.journal.state import State
from etatmajor.store.orders import ORDER_STEPS, given_orders, phase, require_turn


def advance(
    journal: Journal,
    *,
    dice: Dice | None = None,
    turn: datetime.date | None = None,
    asked: datetime.datetime | None = None,
) -> Outcome:
    """Lock the orders and resolve the open turn. Give `dice` only for rolls made by hand, which both sides are told.

    Two requests at once must not play two turns, so give the `turn` that is meant, or the time when it was `asked`.
    """
    require_turn(journal)
    if turn and turn != journal.position.date:
        raise refusal(Message("the open turn is that of {open}, not {turn}", open=journal.position.date, turn=turn))
    if asked and (head := journal.head).kind == "advance" and asked < head.time <= journals.now():
        raise refusal(Message("someone else has just resolved the turn of {turn}", turn=head.turn), journal.name)
    return _play(journal, "advance", journal.last.head, journal.state.verdicts, journal.last.number, dice)


def preview(journal: Journal, *, dice: Dice | None = None) -> tuple[Outcome, bool]:
    """What `advance` would give, and whether its dice are dummies, as they are until the orders have been locked."""
    require_turn(journal)
    state = journal.state
    marks = journal.entries("lock", *RESOLUTIONS, "new_secret", turn=state.position.date)
    dummy = dice is None and phase(journal) != "locked" and (not marks or marks[-1].kind == "new_secret")
    dice = RandomDice("preview") if dummy else _dice(journal, state, dice)
    return resolve(state.position, given_orders(journal, state), dice=dice, verdicts=state.verdicts), dummy


def overrule(journal: Journal, verdict: Verdict, reason: str) -> Outcome:
    """Resolve the last turn again, with the same orders and dice. Undo brings the first resolution back."""
    require_reason(reason)
    head = journal.head
    if head.kind not in RESOLUTIONS or head.follows is None:
        cause = Message("the last change was not a turn; undo back to one, or give the verdict ahead of the open turn")
        raise refusal(cause, journal.name)
    verdicts = [*(CAMPAIGN.load(Verdict, earlier) for earlier in head.input["verdicts"]), verdict]
    return _play(journal, "overrule", head.follows, verdicts, head.input["until"], None, reason)


def rule_ahead(journal: Journal, verdict: Verdict, reason: str) -> None:
    """Keep a verdict for when the open turn is resolved."""
    require_reason(reason)
    state = journal.state
    verdicts = tuple(standing_verdicts(state.position, [*state.verdicts, verdict]))
    facts = {"formation": verdict.formation, "verdict": verdict.kind, "to": verdict.to}
    side = state.position.formations[verdict.formation].side
    journal.step("verdict", replace(state, verdicts=verdicts), facts, [side], reason=reason)


def _dice(journal: Journal, state: State, by_hand: Dice | None) -> KeptDice:
    turn = state.position.date
    attempts = journal.entries(*RESOLUTIONS, "new_secret", turn=turn)
    return KeptDice(journal, current_hashes(journal, turn), by_hand, rolled_by_hand(attempts))


def _play(
    journal: Journal,
    kind: str,
    follows: int,
    verdicts: Sequence[Verdict],
    until: int,
    by_hand: Dice | None,
    reason: str = "",
) -> Outcome:
    state = journal.state_at(journal.entry(follows))
    dice = _dice(journal, state, by_hand)
    outcome = resolve(state.position, given_orders(journal, state, until), dice=dice, verdicts=verdicts)
    # After a rollback, the umpire's orders for the turns that follow are waiting.
    waiting = tuple(
        e.number for e in journal.entries(*ORDER_STEPS) if e.number in state.edits and e.turn > state.position.date
    )
    following = State(outcome.position, after_outcome(state.books, outcome), state.artwork, edits=waiting)
    journal.step(
        kind,
        following,
        {"by_hand": by_hand is not None},
        outcome=outcome,
        follows=follows,
        turn=state.position.date,
        input={"until": until, "verdicts": verdicts},
        rolls=dice.rolls,
        reason=reason,
    )
    publish_secrets(journal)
    end_if_finished(journal)
    return outcome
