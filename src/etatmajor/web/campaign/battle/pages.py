"""The list of battles, and each battle's page. What can be done there is in `actions`."""

import datetime
from collections.abc import Iterator
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from etatmajor.campaign import Sheet
from etatmajor.campaign.aftermath.clocks import is_overdue, last_heard
from etatmajor.core import fold
from etatmajor.formats import pictures
from etatmajor.reports.campaign.journal import notice_sentence
from etatmajor.reports.campaign.report import summary
from etatmajor.reports.campaign.sheets import sheet_lines, sheet_title
from etatmajor.reports.campaign.status import choice_lines, file_lines
from etatmajor.reports.document import Bullets
from etatmajor.store import journal as journals
from etatmajor.store.battles import subject_of
from etatmajor.store.club import claims, records, seats
from etatmajor.store.club.models import Upload
from etatmajor.web.campaign.battle.actions import offered_actions
from etatmajor.web.campaign.battle.by_dice import dice_alert, dice_links, dice_notes, odds_card
from etatmajor.web.campaign.battle.odds import thrown
from etatmajor.web.campaign.battle.results import claim_lines
from etatmajor.web.campaign.open_turn import time_left
from etatmajor.web.campaign.visit import ANYONE, READERS, Visit, campaign_page
from etatmajor.web.common.pages import download, html, language, say


def battle_list(visit: Visit, own: bool = False, front: str = "") -> list[dict[str, Any]]:
    """The battles that need the reader's attention come first."""
    viewer, words, rows = visit.viewer, visit.words, []
    for sheet in sorted(words.view.battles, key=lambda sheet: not any(map(viewer.owns, viewer.fighters(sheet)))):
        if (own and not viewer.fighters(sheet)) or front not in ("", words.view.map.regions[sheet.region].front):
            continue
        alert = _alert(visit, sheet) if viewer.seat and not viewer.ended and not viewer.solo else ""
        rows.append(
            {
                "title": sheet_title(sheet, words),
                "url": visit.url("battle", sheet.id) if viewer.sees_history else "",
                "note": " · ".join(_particulars(visit, sheet)),
                "alert": alert,
            }
        )
    return sorted(rows, key=lambda row: not row["alert"])


def _alert(visit: Visit, sheet: Sheet) -> str:
    viewer, claim = visit.viewer, claims.claim_for(visit.viewer, sheet)
    if claim and claim.disputed:
        return say("The result is disputed")
    if claim and claim.side == viewer.own_side:
        return say("Waiting for your opponent")
    if claim and viewer.role == "officer" and not claims.speaks_for_side(viewer, sheet, claim):
        return say("Waiting for your staff") if claim.for_staff else say("Waiting for your commander")
    if claim:
        return say("A result is waiting to be confirmed")
    file = viewer.battle_file(sheet)
    if (alert := dice_alert(visit, sheet)) or file.due:
        return alert
    if is_overdue(file, viewer.now.settings, journals.now()):
        return say("A side has not answered in time")
    if any(time > last_heard(file, side) for side, time in file.called.items()):
        return say("The umpire has been called")
    return ""


def _particulars(visit: Visit, sheet: Sheet) -> Iterator[str]:
    if visit.viewer.commands(sheet):
        yield say("You are in command")
    if sheet.forces:  # a spectator's sheet has none
        one, other = (f"{name} {', '.join(map(str, sheet.forces[side]))}" for side, name in visit.sides())
        yield say("{one} against {other}", one=one, other=other)
    yield visit.words.turn(sheet.date)
    if visit.viewer.now.settings.by_dice and visit.viewer.sees_history and not visit.viewer.ended:
        file = visit.viewer.battle_file(sheet)
        if file.due:
            yield say("To be rolled {when}", when=time_left(file.due))
        elif any(file.picks.values()):
            yield say("Picked to be played")


def _where_and_when(visit: Visit, subject: str) -> str:
    date, _, battle = subject.partition(" ")
    return f"{visit.words.region(battle.rpartition('-')[0])} · {visit.words.turn(datetime.date.fromisoformat(date))}"


def results_list(visit: Visit, just_rolled: bool = False) -> list[dict[str, str]]:
    """Who won is public, and so is the final screen. `just_rolled` keeps those of the dice in the open turn."""
    return [
        {
            "title": notice_sentence(told, visit.words),
            "note": _where_and_when(visit, subject),
            "url": visit.url("result", *subject.split(" ", 1)),
        }
        for subject, told in records.results(visit.viewer).items()
        if not just_rolled or (told.facts.get("by_dice") and told.turn == visit.viewer.turn)
    ]


@campaign_page(ANYONE)
def battles(visit: Visit) -> HttpResponse:
    return visit.render(
        "campaign/battles.html",
        say("Battles"),
        battles=battle_list(visit),
        results=results_list(visit),
        links=dice_links(visit),
    )


def _uploads(visit: Visit, subject: str) -> list[dict[str, Any]]:
    found = claims.uploads_for(visit.viewer, subject)
    return [
        {"upload": each, "side": visit.words.side(each.side), "url": visit.url("upload", each.token)} for each in found
    ]


@campaign_page(READERS)
def battle(visit: Visit, battle: str) -> HttpResponse:
    viewer, words = visit.viewer, visit.words
    if visit.sheet(battle) is None:
        settled = (subject for subject, told in records.results(viewer).items() if told.facts["battle"] == battle)
        return _result_page(visit, next(settled, ""))
    sheet = viewer.sheet(battle)
    claim = claims.claim_for(visit.viewer, sheet)
    actions = offered_actions(visit, sheet, claim)
    notes = claim_lines(visit, sheet, claim) if claim else dice_notes(visit, sheet)
    file = viewer.battle_file(sheet)
    lines = choice_lines(file, words) if viewer.solo else file_lines(file, words, journals.now())
    lines = [line for line in lines if line not in notes]
    return visit.render(
        "campaign/battle.html",
        sheet_title(sheet, words),
        sheet=html([Bullets(sheet_lines(sheet, words))]),
        opponent=not viewer.solo and viewer.commands(sheet) and _opponent(visit, sheet),
        clocks=lines and html([Bullets(lines)]),
        notes=notes,
        odds=odds_card(visit, sheet),
        links=dice_links(visit),
        actions=[action for action in actions if action["prominent"]],
        others=[action for action in actions if not action["prominent"]],
        uploads=_uploads(visit, subject_of(sheet)),
    )


def _opponent(visit: Visit, sheet: Sheet) -> str:
    officer, players = seats.opponent(visit.viewer, sheet)
    name = officer or say("the staff")
    if not players or [fold(each) for each in players] == [fold(name)]:
        return name
    return say("{officer}, played by {players}", officer=name, players=language().join(players))


@campaign_page(ANYONE)
def result(visit: Visit, date: str, battle: str) -> HttpResponse:
    return _result_page(visit, f"{date} {battle}")


def _result_page(visit: Visit, subject: str) -> HttpResponse:
    if not (told := records.results(visit.viewer).get(subject)):
        raise Http404
    seen = records.result_view(visit.viewer, subject) if visit.viewer.sees_history else None
    return visit.render(
        "campaign/battle.html",
        notice_sentence(told, visit.words),
        subtitle=_where_and_when(visit, subject),
        result=seen and html(summary(seen, language())[1:]),
        thrown=seen and thrown(visit.wording(seen)),
        uploads=_uploads(visit, subject),
    )


@campaign_page(ANYONE)
def upload(visit: Visit, token: str) -> HttpResponse:
    found = get_object_or_404(Upload, campaign=visit.campaign, token=token)
    if found not in claims.uploads_for(visit.viewer, found.subject):
        raise Http404
    content = bytes(found.content)
    if found.is_screenshot:
        return HttpResponse(content, pictures.media_type(content))
    return download(content, found.name)
