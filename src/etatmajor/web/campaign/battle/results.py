"""A battle's result: reported by one side and answered by the other, or entered by the umpire."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from django import forms
from django.contrib import messages

from etatmajor import store
from etatmajor.campaign import Result, Sheet
from etatmajor.reports.campaign.setup import is_tabletop
from etatmajor.store import journal as journals
from etatmajor.store.battles import subject_of
from etatmajor.store.club import claims, dice_battles
from etatmajor.store.club.claims import Claim
from etatmajor.store.club.files import handed_in
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.battle.retreat_choices import RetreatChoices
from etatmajor.web.campaign.orders.forms import PresentValue
from etatmajor.web.campaign.visit import Visit
from etatmajor.web.common.fields import number_field, picture_field
from etatmajor.web.common.pages import Data, Fields, choice_field, reason_field, say, text_field

_DRAW = "/"  # no side's name
_KEPT = "unsent result"  # in the session


@dataclass(frozen=True)
class Action:
    """A button on a battle's page, and the small form that it leads to."""

    title: str
    act: Callable[[Viewer, Sheet, Data], str | None]  # it may give an address to go to
    fields: Fields = field(default_factory=dict)
    intro: str = ""
    notes: Sequence[str] = ()
    links: Sequence[tuple[str, str]] = ()


def winner_field(visit: Visit, claim: Claim | None = None) -> forms.Field:
    choices = [*visit.sides(), (_DRAW, say("A draw"))]
    return choice_field(say("Winner"), choices, initial=claim and (claim.winner or _DRAW), widget=forms.RadioSelect)


def winner_of(data: Data) -> str | None:
    return None if data["winner"] == _DRAW else str(data["winner"])


def _result_fields(visit: Visit, claim: Claim | None) -> dict[str, forms.Field]:
    fields = {"winner": winner_field(visit, claim)}
    for number, (side, name) in enumerate(visit.sides()):
        label = say("Points lost by: {side}", side=name)
        fields[f"lost{number}"] = number_field(label, claim.lost.get(side) if claim else None, min_value=0)
    return fields


def _lost(viewer: Viewer, data: Data) -> dict[str, int]:
    return {side: data[f"lost{number}"] for number, side in enumerate(viewer.now.sides)}


def picture_name(tabletop: bool) -> str:
    """C35: a game on a table has no screen."""
    return say("The table at the end") if tabletop else say("The final screen")


def screenshot_field(sheet: Sheet, required: bool) -> forms.FileField:
    return picture_field(say("{picture}, as PNG or JPEG", picture=picture_name(is_tabletop(sheet))), required)


def _reported(visit: Visit, claim: Claim) -> str:
    side = visit.words.the_side
    verdict = say("a victory for {side}", side=side(claim.winner)) if claim.winner else say("a draw")
    lost = [f"{name} {claim.lost.get(each, 0)}" for each, name in visit.sides()]
    return say("Reported by {side}: {verdict}. Points lost: {lost}.", side=side(claim.side), verdict=verdict, lost=lost)


def _kept(visit: Visit, sheet: Sheet) -> Claim | None:
    """The reader's own figures, if they were sent when the opponent's had just come in."""
    match visit.request.session.get(_KEPT):
        case [visit.campaign.pk, subject, winner, lost] if subject == subject_of(sheet):
            return Claim(visit.viewer.own_side, journals.now(), winner, lost)
    return None


def claim_lines(visit: Visit, sheet: Sheet, claim: Claim) -> list[str]:
    """What was reported, and what becomes of it."""
    lines, judged = [_reported(visit, claim)], visit.viewer.has_neutral_umpire
    if claim.disputed:
        (objector,) = (name for side, name in visit.sides() if side != claim.side)
        lines.append(say("{why}: {text}", why=objector, text=claim.disputed))
        lines.append(
            say("It is disputed, and the umpire will decide.")
            if judged
            else say("It is disputed, and the two staffs must agree on a result.")
        )
    elif not judged:
        time = visit.time(claim.time + claims.STANDS_AFTER)
        lines.append(say("Unless it is answered, it stands from {time}.", time=time))
    return lines + _after_a_dispute(visit, sheet, claim)


def _after_a_dispute(visit: Visit, sheet: Sheet, claim: Claim) -> list[str]:
    viewer = visit.viewer
    if not claim.for_staff or not claims.runs_battle(viewer, sheet):
        return []
    if claims.speaks_for_side(viewer, sheet, claim):
        return [say("The battle is settled as soon as one side confirms a result that the other has reported.")]
    return [
        say(
            "Since the dispute, your staff answers for your side, and you need do nothing more. You can still correct "
            "what you wrote, and hand in evidence."
        )
    ]


def players_results(visit: Visit, sheet: Sheet, claim: Claim | None) -> dict[str, Action]:
    """A report is still taken when the opponent's came first, as its form may have been open: see `_report`."""
    viewer, choices = visit.viewer, RetreatChoices(visit, sheet, visit.viewer.fighters(sheet))
    theirs = claim if claim and claim.side != viewer.own_side else None
    actions = _answers(visit, sheet, theirs, choices) if theirs else {}
    if not claims.speaks_for_side(viewer, sheet, claim):
        actions.pop("confirm", None)
    if claims.may_report(viewer, sheet, claim) or visit.request.method == "POST":
        actions["report"] = _report(visit, sheet, None if theirs else claim, choices)
    return actions


def _report(visit: Visit, sheet: Sheet, earlier: Claim | None, choices: RetreatChoices) -> Action:
    def report(viewer: Viewer, sheet: Sheet, data: Data) -> str | None:
        if file := data["file"]:
            handed_in.hand_in(viewer, sheet, file.name, file.read())
        choices.record_as_final(viewer, sheet, data)
        claim, figures = claims.claim_for(viewer, sheet), (winner_of(data), _lost(viewer, data))
        if claims.must_answer(viewer, claim) and claims.speaks_for_side(viewer, sheet, claim):
            visit.request.session[_KEPT] = [visit.campaign.pk, subject_of(sheet), *figures]
            messages.warning(visit.request, say("Your opponent has reported a result first. Confirm it or dispute it."))
            return visit.url("battle action", sheet.id, "confirm")
        claims.report_result(viewer, sheet, *figures)
        visit.request.session.pop(_KEPT, None)
        return None

    count = (
        say("Add up the points of all that each side has lost.")
        if is_tabletop(sheet)
        else say("Copy the points lost from the final screen.")
    )
    then = (
        say("You have no opponent, so this settles the battle at once.")
        if dice_battles.has_no_opponent(visit.viewer, sheet)
        else say("The battle is settled as soon as your opponent confirms. Your retreats and pursuits stay secret.")
    )
    return Action(
        say("Correct the result") if earlier else say("Report the result"),
        report,
        _result_fields(visit, earlier or _kept(visit, sheet))
        | choices.fields()
        | {"file": screenshot_field(sheet, required=False)},
        f"{count} {then}",
    )


def _answers(visit: Visit, sheet: Sheet, claim: Claim, choices: RetreatChoices) -> dict[str, Action]:
    def confirm(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        choices.record_as_final(viewer, sheet, data)
        claims.confirm_result(viewer, sheet, data["made"])

    def dispute(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        claims.dispute_result(viewer, sheet, data["reason"], data["made"])

    made = {"made": forms.DateTimeField(widget=PresentValue(claim.time.isoformat()))}
    notes = claim_lines(visit, sheet, claim)
    reason = claim.disputed
    if own := _kept(visit, sheet):
        if (own.winner, own.lost) == (claim.winner, claim.lost):
            notes.append(say("The figures that you sent are the same."))
        else:
            notes.append(say("The figures that you sent differ. {yours}", yours=_reported(visit, own)))
            reason = reason or _reported(visit, own)
    why = text_field(say("What is wrong with it? Both sides will read this."), 1000, initial=reason)
    disputing = say("Correct my objection") if claim.disputed else say("Dispute the result")
    return {
        "confirm": Action(
            say("Confirm the result"),
            confirm,
            made | choices.fields([claim.winner]),
            say("The battle is settled as soon as you confirm."),
            notes,
            links=[(visit.url("battle action", sheet.id, "dispute"), disputing)],
        ),
        "dispute": Action(disputing, dispute, made | {"reason": why}, notes=notes),
    }


def umpires_results(visit: Visit, sheet: Sheet, claim: Claim | None) -> dict[str, Action]:
    seen = visit.viewer.now
    fighters = [seen.formations[key] for side in seen.sides for key in sheet.keys(side)]
    choices = RetreatChoices(visit, sheet, fighters)

    def settle(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        choices.record(viewer, sheet, data)
        result = Result(sheet.id, winner_of(data), lost=_lost(viewer, data))
        viewer.do(store.enter_result, choices.added_to(result, data), reason=data["reason"])

    def abandon(viewer: Viewer, sheet: Sheet, data: Data) -> None:
        viewer.do(store.enter_result, Result(sheet.id, abandoned=True), reason=data["reason"])

    why = {"reason": reason_field(required=False)}
    return {
        "settle": Action(
            say("Enter the result as umpire"),
            settle,
            _result_fields(visit, claim) | choices.fields() | why,
            notes=claim_lines(visit, sheet, claim) if claim else (),
        ),
        "abandon": Action(
            say("Abandon the battle"), abandon, why, say("Both forces fall back, and neither takes losses (C21).")
        ),
    }
