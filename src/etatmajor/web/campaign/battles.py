"""The list of battles, and each battle's page. What can be done there is in `battle_actions`."""

from typing import Any

from django.http import Http404, HttpResponse

from etatmajor.campaign import Sheet
from etatmajor.formats import pictures
from etatmajor.reports.campaign.journal import notice_sentence
from etatmajor.reports.campaign.report import summary
from etatmajor.reports.campaign.sheets import sheet_lines, sheet_title
from etatmajor.reports.campaign.status import file_lines
from etatmajor.reports.document import Bullets
from etatmajor.store import journal as journals
from etatmajor.store.battles import battle_file, subject_of
from etatmajor.store.club import claims
from etatmajor.store.club.models import Upload
from etatmajor.store.entry import Entry
from etatmajor.store.history import lineage
from etatmajor.store.telling import notice
from etatmajor.web.campaign.battle_actions import offered_actions
from etatmajor.web.campaign.visit import ANYONE, READERS, Visit, campaign_page
from etatmajor.web.pages import download, html, language, say


def battle_list(visit: Visit, own: bool = False, front: str = "") -> list[dict[str, Any]]:
    viewer, words = visit.viewer, visit.words
    return [
        {
            "title": sheet_title(sheet, words),
            "url": visit.url("battle", sheet.id) if viewer.sees_history else "",
            "note": _needs(visit, sheet) if viewer.seat else "",
        }
        for sheet in sorted(words.view.battles, key=lambda sheet: not any(map(viewer.owns, viewer.fighters(sheet))))
        if (not own or viewer.fighters(sheet)) and front in ("", words.view.map.regions[sheet.region].front)
    ]


def _needs(visit: Visit, sheet: Sheet) -> str:
    viewer, claim = visit.viewer, claims.claim_of(visit.journal, sheet)
    if claim and claim.disputed:
        return say("The result is disputed")
    if claim:
        return (
            say("Waiting for your opponent")
            if claim.side == viewer.own_side
            else say("A result is waiting to be confirmed")
        )
    file = battle_file(visit.journal, sheet, viewer.side)
    if any(time > file.heard.get(side, file.begun) for side, time in file.called.items()):
        return say("The umpire has been called")
    own = [formation.number for formation in viewer.fighters(sheet) if viewer.owns(formation)]
    if own and sheet.commanders[viewer.own_side] in own:
        return say("You are in command")
    return say("Your formations here: {numbers}", numbers=own) if own else ""


def _results(visit: Visit) -> list[Entry]:
    return [step for step in lineage(visit.journal.entries()) if step.kind == "result"][::-1]


def results_list(visit: Visit) -> list[dict[str, str]]:
    """Who won is public, and so is the final screen."""
    words, rows = visit.words, []
    for entry in _results(visit):
        told = notice(entry, visit.viewer.now.sides[0])  # as a side is told it, with no figure and no reason
        assert told
        date, _, battle = entry.subject.partition(" ")
        where = words.region(battle.rpartition("-")[0])
        rows.append(
            {
                "title": f"{where} — {notice_sentence(told, words)}",
                "note": date,
                "url": visit.url("result", date, battle),
            }
        )
    return rows


@campaign_page(ANYONE)
def battles(visit: Visit) -> HttpResponse:
    return visit.render(
        "campaign/battles.html", say("All battles"), battles=battle_list(visit), results=results_list(visit)
    )


def _uploads(visit: Visit, subject: str) -> list[dict[str, Any]]:
    found = claims.uploads_for(visit.viewer, subject)
    return [
        {"upload": each, "side": visit.words.side(each.side), "url": visit.url("upload", each.token)} for each in found
    ]


@campaign_page(READERS)
def battle(visit: Visit, battle: str) -> HttpResponse:
    viewer, words = visit.viewer, visit.words
    if battle not in (sheet.id for sheet in words.view.battles):
        last = next((entry for entry in _results(visit) if entry.facts["battle"] == battle), None)
        return _result_page(visit, last)
    sheet = viewer.whole_sheet(battle)
    claim = claims.claim_of(visit.journal, sheet)
    leaders = [visit.journal.position.formations[f"{side}/{number}"] for side, number in sheet.commanders.items()]
    opponent = next((f for f in leaders if f.side != viewer.own_side), None) if viewer.commands(sheet) else None
    return visit.render(
        "campaign/battle.html",
        sheet_title(sheet, words),
        sheet=html([Bullets(sheet_lines(sheet, words))]),
        opponent=opponent and (opponent.officer or say("the staff")),
        clocks=html([Bullets(file_lines(battle_file(visit.journal, sheet, viewer.side), words, journals.now()))]),
        claim=claim and _claim(visit, claim),
        actions=offered_actions(visit, sheet, claim),
        uploads=_uploads(visit, subject_of(sheet)),
    )


def _claim(visit: Visit, claim: claims.Claim) -> list[str]:
    words = visit.words
    verdict = say("won by: {side}", side=words.side(claim.winner)) if claim.winner else say("a draw")
    lost = [f"{words.side(side)} {points}" for side, points in claim.lost.items()]
    lines = [
        say(
            "{side} reports: {verdict}. Points lost: {lost}.",
            side=words.side(claim.side),
            verdict=verdict,
            lost=lost or "0",
        )
    ]
    if claim.disputed:
        judged = visit.viewer.has_neutral_umpire
        lines.append(
            say("It is disputed, and the umpire will decide.")
            if judged
            else say("It is disputed, and the two staffs must agree on a result.")
        )
    elif not visit.viewer.has_neutral_umpire:
        lines.append(
            say("Unless it is answered, it stands from {time}.", time=visit.time(claim.time + claims.STANDS_AFTER))
        )
    return lines


@campaign_page(ANYONE)
def result(visit: Visit, date: str, battle: str) -> HttpResponse:
    return _result_page(visit, next((entry for entry in _results(visit) if entry.subject == f"{date} {battle}"), None))


def _result_page(visit: Visit, entry: Entry | None) -> HttpResponse:
    told = entry and notice(entry, visit.viewer.now.sides[0])
    if not entry or not told:
        raise Http404
    body = (
        summary(visit.viewer.sees(visit.journal.outcome_of(entry)), language())[1:] if visit.viewer.sees_history else []
    )
    return visit.render(
        "campaign/battle.html",
        notice_sentence(told, visit.words),
        result=html(body),
        uploads=_uploads(visit, entry.subject),
    )


@campaign_page(ANYONE)
def upload(visit: Visit, token: str) -> HttpResponse:
    found = Upload.objects.filter(campaign=visit.campaign, token=token).first()
    if found is None or found not in claims.uploads_for(visit.viewer, found.subject):
        raise Http404
    content = bytes(found.content)
    if found.is_screenshot:
        return HttpResponse(content, pictures.media_type(content))
    return download(content, found.name)
