"""A result that one side reports and the other confirms or disputes."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, replace

from etatmajor.campaign import Result, Sheet
from etatmajor.core import Message, refusal
from etatmajor.store import journal as journals
from etatmajor.store.battles import enter_result, last_result, note_battle, sign_of_life, subject_of
from etatmajor.store.club import dice_battles
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.journal import Journal, require_reason

STANDS_AFTER = datetime.timedelta(days=7)


@dataclass(frozen=True)
class Claim:
    side: str
    time: datetime.datetime
    winner: str | None
    lost: Mapping[str, int]
    disputed: str = ""  # the other side's reason, if it disputes this claim
    for_staff: bool = False  # there has been a dispute, so the battle is now the staffs' matter
    author: str = ""


def claim_of(journal: Journal, sheet: Sheet) -> Claim | None:
    claim = None
    for entry in journal.entries("claim", "dispute", "result", subject=subject_of(sheet)):
        if entry.kind == "claim":
            facts, for_staff = entry.facts, bool(claim and claim.for_staff)
            claim = Claim(facts["side"], entry.time, facts["winner"], facts["lost"], "", for_staff, entry.author)
        elif entry.kind == "dispute" and claim:
            claim = replace(claim, disputed=entry.reason, for_staff=True)
        else:
            claim = None  # its result was entered, and has been undone
    return claim


def claim_for(viewer: Viewer, sheet: Sheet) -> Claim | None:
    """Both sides are told of a claim, but a spectator is not."""
    return claim_of(viewer._journal, sheet) if viewer.sees_history else None


def speaks_for_side(viewer: Viewer, sheet: Sheet, claim: Claim | None) -> bool:
    """The commander or the staff; after a dispute, the staff alone if the side has one."""
    if viewer.is_staff or not viewer.commands(sheet):
        return viewer.is_staff
    return not (claim and claim.for_staff and viewer.own_side in dice_battles.players_seen_by(viewer).staffs)


def runs_battle(viewer: Viewer, sheet: Sheet) -> bool:
    """The commander or the staff. A dispute takes only the last word on the result from the commander."""
    return viewer.is_staff or viewer.commands(sheet)


def may_report(viewer: Viewer, sheet: Sheet, claim: Claim | None) -> bool:
    """Even after a dispute, a commander may correct the figures that he or she gave."""
    own = claim and viewer.seat and (claim.side, claim.author) == (viewer.own_side, viewer.seat.person.name)
    return speaks_for_side(viewer, sheet, claim) or bool(own and viewer.commands(sheet))


def must_answer(viewer: Viewer, claim: Claim | None) -> bool:
    """The opponent's result is confirmed or disputed before another is reported."""
    return claim is not None and claim.side != viewer.own_side and not claim.disputed


def _require(allowed: bool) -> None:
    if not allowed:
        raise refusal(
            Message("only the force's commander or its staff can do this, and after a dispute only the staff")
        )


def _check_losses(viewer: Viewer, sheet: Sheet, lost: Mapping[str, int]) -> None:
    """The enemy checks its own figure, as a refusal could give away its strength.

    With no opponent to do so, it is checked against the reader's sheet, if that has the enemy's points.
    """
    for side in sheet.points if dice_battles.has_no_opponent(viewer, sheet) else [viewer.own_side]:
        points, had = lost.get(side, 0), sheet.points[side]
        if points > had or min(lost.values(), default=0) < 0:
            raise refusal(Message("it cannot lose {points} points: it had {had}", points=points, had=had), side, "C25")


def report_result(viewer: Viewer, sheet: Sheet, winner: str | None, lost: Mapping[str, int]) -> None:
    journal = viewer._journal
    claim = claim_of(journal, sheet)
    _require(may_report(viewer, sheet, claim))
    if not claim and not dice_battles.is_playable(viewer, sheet):
        raise refusal(Message("this battle goes to the dice, so no result can be reported for it"), sheet.id, "C30")
    if must_answer(viewer, claim):
        raise refusal(Message("your opponent has reported a result; confirm it or dispute it first"))
    if unknown := {winner, *lost} - {None, *journal.position.sides}:
        raise refusal(Message("unknown side {side}", side=unknown.pop()))
    _check_losses(viewer, sheet, lost)
    if claim and (claim.side, claim.winner, claim.lost, claim.disputed) == (viewer.own_side, winner, lost, ""):
        return  # a repeat must not put the opponent's confirmation out of date
    note_battle(journal, sheet, "claim", viewer.own_side, winner=winner, lost=lost)
    sign_of_life(journal, sheet.id, viewer.own_side)
    if dice_battles.has_no_opponent(viewer, sheet):
        let_stand(journal, sheet, Claim(viewer.own_side, journals.now(), winner, lost))


def _to_answer(viewer: Viewer, sheet: Sheet, made: datetime.datetime | None) -> Claim:
    claim = claim_for(viewer, sheet)
    _require(runs_battle(viewer, sheet))
    if claim is None or claim.side == viewer.own_side:
        raise refusal(Message("your opponent has reported no result"))
    if made and made != claim.time:
        raise refusal(Message("your opponent has changed the result since you opened this page; read it again"))
    return claim


def confirm_result(viewer: Viewer, sheet: Sheet, made: datetime.datetime | None = None) -> None:
    """`made` is the time of the claim that the reader was shown."""
    claim = _to_answer(viewer, sheet, made)
    _require(speaks_for_side(viewer, sheet, claim))
    _check_losses(viewer, sheet, claim.lost)
    let_stand(viewer._journal, sheet, claim)


def settled_claim(viewer: Viewer, battle: str) -> Claim | None:
    """The opponent's claim that the last battle of that id was settled on, so that confirming it again is no fault."""
    journal, side = viewer._journal, viewer.own_side
    step = last_result(journal, battle)
    made = journal.entries("claim", subject=step.subject) if step and side else []
    if not (step and made) or made[-1].facts["side"] == side:
        return None
    facts, result = made[-1].facts, step.input["result"]
    # The enemy's figure is not compared: what an umpire may have made of it is not this side's to know.
    same = (result["winner"], result["lost"].get(side, 0)) == (facts["winner"], facts["lost"].get(side, 0))
    claim = Claim(facts["side"], made[-1].time, facts["winner"], facts["lost"])
    return claim if same and not result["abandoned"] else None


def dispute_result(viewer: Viewer, sheet: Sheet, reason: str, made: datetime.datetime | None = None) -> None:
    require_reason(reason)
    if _to_answer(viewer, sheet, made).disputed == reason.strip():
        return
    note_battle(viewer._journal, sheet, "dispute", viewer.own_side, reason=reason)
    sign_of_life(viewer._journal, sheet.id, viewer.own_side)


def let_stand(journal: Journal, sheet: Sheet, claim: Claim) -> None:
    formations = journal.position.formations
    had = {side: sum(formations[key].strength for key in sheet.keys(side)) for side in claim.lost}
    lost = {side: min(points, had[side]) for side, points in claim.lost.items()}
    enter_result(journal, Result(sheet.id, claim.winner, lost=lost))
    dice_battles.ask_for_orders(journal)
