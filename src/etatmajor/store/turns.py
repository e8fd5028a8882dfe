"""Resolving a stored turn: for good, as a preview, or again with a verdict of the umpire's."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from etatmajor.campaign import Outcome, Verdict, resolve
from etatmajor.campaign.aftermath.dice_policy import awaited_battles
from etatmajor.campaign.editing.books import Campaign, promote
from etatmajor.campaign.model.standings import after_outcome
from etatmajor.campaign.model.verdicts import standing_verdicts
from etatmajor.core import Dice, Message, RandomDice, refusal
from etatmajor.formats.format_1 import CAMPAIGN
from etatmajor.store import computer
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
    If the computer plays, call `prepare` before the campaign is locked, or it does its thinking here.
    """
    require_turn(journal)
    if turn and turn != journal.position.date:
        raise refusal(Message("the open turn is that of {open}, not {turn}", open=journal.position.date, turn=turn))
    head = journal.head
    while head.follows and head.facts.get("by_dice"):  # rolled along with the turn
        head = journal.entry(head.follows)
    if asked and head.kind == "advance" and asked < head.time <= journals.now():
        raise refusal(Message("someone else has just resolved the turn of {turn}", turn=head.turn), journal.name)
    if waiting := awaited_battles(journal.position):
        cause = Message(
            "in this campaign the turn waits for its battles; settle these first: {battles}", battles=waiting
        )
        raise refusal(cause, journal.name, "C30")
    by_computer = {"plans": computer.final_plans(journal), **computer.allotments(journal.state)}
    given: dict[str, Any] = {
        "until": journal.last.number,
        **{name: value for name, value in by_computer.items() if value},
    }
    computer.announce_allotments(journal, given)
    return _play(journal, "advance", journal.last.head, journal.state.verdicts, given, dice)


def preview(journal: Journal, *, dice: Dice | None = None, apart: bool = False) -> tuple[Outcome, bool]:
    """What `advance` would give, and whether its dice are dummies, as they are until the orders have been locked.

    With `apart`, the computer thinks in a process of its own.
    """
    require_turn(journal)
    state = computer.with_allotments(journal.state, computer.allotments(journal.state))
    marks = journal.entries("lock", *RESOLUTIONS, "new_secret", turn=state.position.date)
    dummy = dice is None and phase(journal) != "locked" and (not marks or marks[-1].kind == "new_secret")
    dice = RandomDice("preview") if dummy else _dice(journal, state, dice)
    orders = [*given_orders(journal, state), *computer.preview_orders(journal, apart)]
    return resolve(state.position, orders, dice=dice, verdicts=state.verdicts), dummy


def overrule(journal: Journal, verdict: Verdict, reason: str) -> Outcome:
    """Resolve the last turn again, with the same orders and dice. Undo brings the first resolution back."""
    require_reason(reason)
    head = journal.head
    if head.kind not in RESOLUTIONS or head.follows is None:
        cause = Message("the last change was not a turn; undo back to one, or give the verdict ahead of the open turn")
        raise refusal(cause, journal.name)
    verdicts = [*(CAMPAIGN.load(Verdict, earlier) for earlier in head.input["verdicts"]), verdict]
    return _play(journal, "overrule", head.follows, verdicts, head.input, None, reason)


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
    given: Mapping[str, Any],
    by_hand: Dice | None,
    reason: str = "",
) -> Outcome:
    """`given` has the last entry whose orders count, and the computer's plans and replacements if there are any."""
    state = computer.with_allotments(journal.state_at(journal.entry(follows)), given)
    planned = [order for number in given.get("plans", ()) for order in journal.entry(number).orders]
    orders = [*given_orders(journal, state, given["until"]), *planned]
    dice = _dice(journal, state, by_hand)
    outcome = resolve(state.position, orders, dice=dice, verdicts=verdicts)
    # After a rollback, the umpire's orders for the turns that follow are waiting.
    waiting = tuple(
        e.number for e in journal.entries(*ORDER_STEPS) if e.number in state.edits and e.turn > state.position.date
    )
    campaign, promoted = promote(Campaign(outcome.position, after_outcome(state.books, outcome)))
    following = State(campaign.position, campaign.books, state.artwork, edits=waiting)
    journal.step(
        kind,
        following,
        {"by_hand": by_hand is not None, **({"promoted": promoted} if promoted else {})},
        outcome=outcome,
        follows=follows,
        turn=state.position.date,
        input={**given, "verdicts": verdicts},
        rolls=dice.rolls,
        reason=reason,
    )
    publish_secrets(journal)
    end_if_finished(journal)
    return outcome
