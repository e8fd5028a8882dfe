"""A battle's own page, while it is played and once it is settled. What can be done there is in `actions`."""

import datetime
from dataclasses import replace
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from etatmajor.campaign import Code, Sheet, View
from etatmajor.campaign.model.keys import battle_subject, split_subject, subject_region
from etatmajor.campaign.model.records import Notice
from etatmajor.core import fold
from etatmajor.formats import pictures
from etatmajor.reports.campaign.journal import notice_sentence
from etatmajor.reports.campaign.report import summary
from etatmajor.reports.campaign.sentences import sentence
from etatmajor.reports.campaign.setup import STAND_IN, game_rows, is_tabletop, kind_of_battle, side_rows
from etatmajor.reports.campaign.sheets import sheet_title
from etatmajor.reports.campaign.status import choice_lines, file_lines
from etatmajor.reports.document import Bullets
from etatmajor.store import journal as journals
from etatmajor.store.battles import subject_of
from etatmajor.store.club import claims, commanders, records
from etatmajor.store.club.files import handed_in
from etatmajor.store.club.models import Upload
from etatmajor.web.campaign.battle.accounts import accounts
from etatmajor.web.campaign.battle.actions import offered_actions
from etatmajor.web.campaign.battle.by_dice import dice_links, odds_card
from etatmajor.web.campaign.battle.forces import coming_out, going_in, own_first
from etatmajor.web.campaign.battle.odds import thrown
from etatmajor.web.campaign.battle.results import picture_name
from etatmajor.web.campaign.battle.stages import DICE, ENDING, PLAYING, Progress, Step, stage_names
from etatmajor.web.campaign.battle.turn_files import turn_files
from etatmajor.web.campaign.threads.thread import battle_thread
from etatmajor.web.campaign.visit import ANYONE, READERS, Visit, campaign_page
from etatmajor.web.common.pages import download, html, language, say


@campaign_page(READERS)
def battle(visit: Visit, battle: str) -> HttpResponse:
    viewer, words = visit.viewer, visit.words
    if visit.sheet(battle) is None:
        settled = (subject for subject, told in records.results(viewer).items() if told.facts["battle"] == battle)
        return _result_page(visit, next(settled, ""))
    sheet = viewer.sheet(battle)
    subject, files = subject_of(sheet), turn_files(visit, sheet)
    progress = Progress(visit, sheet, files["status"])
    step = progress.next_step()
    return visit.render(
        "campaign/battle/open.html",
        sheet_title(sheet, words),
        subtitle=f"{kind_of_battle(sheet, words)} · {words.turn(sheet.date)}",
        stages=stage_names(progress.stage == DICE),
        stage=progress.stage,
        step=step,
        lead_lines=step and step.lines and html([Bullets(step.lines)]),
        **_buttons(progress, step, sends_first=files["form"] and not files["started"]),
        forces=[each | _reported(each["side"], progress.claim) for each in going_in(visit, sheet, viewer.now)],
        opponent=not progress.alone and viewer.commands(sheet) and _opponent(visit, sheet),
        place=_place(visit, sheet.region),
        sheet=_sheet(progress),
        claimed=bool(progress.claim),
        standing=_standing(progress, step),
        odds=odds_card(visit, sheet),
        files=files,
        files_first=not step or (files["your_move"] and not progress.claim),
        **battle_thread(visit, subject),
        **_uploads(visit, subject, is_tabletop(sheet)),
    )


def _reported(side: str, claim: claims.Claim | None) -> dict[str, Any]:
    return {"reported": claim.lost.get(side, 0), "won": claim.winner == side} if claim else {}


def _buttons(progress: Progress, step: Step | None, sends_first: bool) -> dict[str, Any]:
    """Those of the next step, the one for the retreats, and the rest, which are folded away."""
    offered = offered_actions(progress.visit, progress.sheet, progress.claim)
    if not progress.may_call:
        offered.pop("call", None)
    names = step.actions if step else ()
    if sends_first and "first-file" in names:
        offered["first-file"] = ("#turn-files", say("Send the first file"))
    if "talk" in names and not progress.viewer.schedule.shelf:
        offered["talk"] = ("#talk", say("Write to your opponent"))
    buttons = [offered.pop(name) for name in names if name in offered]
    beside = [
        offered.pop(name) for name in ("choices", "table", *(() if step else ("report", "settle"))) if name in offered
    ]
    return {"buttons": buttons, "beside": beside, "others": [*offered.values(), *dice_links(progress.visit)]}


def _sheet(progress: Progress) -> dict[str, Any]:
    visit, sheet, sides = progress.visit, progress.sheet, own_first(progress.visit)
    if progress.alone:  # no one is to be kept from seeing how it ends
        sheet = replace(sheet, setup_turns=sheet.turns)
    return {
        "game": game_rows(sheet, visit.words, progress.host),
        "sides": sides,
        "forces": [(row, [row.values.get(side) for side in sides]) for row in side_rows(sheet, visit.words)],
        "stand_in": language().show(STAND_IN),
    }


def _standing(progress: Progress, step: Step | None) -> str:
    """The clocks, the offers and the reader's choices, less what the next step has said."""
    words, file = progress.visit.words, progress.file
    routine = progress.stage == PLAYING and not progress.status  # no file shows when each side was last heard from
    lines = choice_lines(file, words) if progress.viewer.solo else file_lines(file, words, journals.now(), routine)
    lines = [line for line in lines if not step or line not in step.lines]
    return html([Bullets(lines)]) if lines else ""


def _opponent(visit: Visit, sheet: Sheet) -> str:
    officer, players = commanders.opponent(visit.viewer, sheet)
    name = officer or say("the staff")
    if not players or [fold(each) for each in players] == [fold(name)]:
        return name
    return say("{officer}, played by {players}", officer=name, players=language().join(players))


def _place(visit: Visit, region: str, turn: str | None = None) -> dict[str, str]:
    return {
        "name": visit.words.region(region),
        "picture": visit.url("cutout", region, turn=turn, lang=language().code),
        "url": visit.url("map", region=region),
    }


def _uploads(visit: Visit, subject: str, tabletop: bool) -> dict[str, Any]:
    rows = [(each, visit.url("upload", each.token)) for each in handed_in.uploads_for(visit.viewer, subject)]
    return {"uploads": rows, "picture_name": picture_name(tabletop)}


@campaign_page(ANYONE)
def result(visit: Visit, date: str, battle: str) -> HttpResponse:
    return _result_page(visit, battle_subject(date, battle))


def _result_page(visit: Visit, subject: str) -> HttpResponse:
    viewer, words = visit.viewer, visit.words
    if not (told := records.results(viewer).get(subject)):
        raise Http404
    date, battle = split_subject(subject)
    region, turn = subject_region(subject), words.turn(datetime.date.fromisoformat(date))
    context: dict[str, Any] = {"subtitle": turn}
    tabletop = viewer.now.settings.sheet == "tabletop"
    if viewer.sees_history:
        before, after = records.result_views(viewer, subject)
        assert after.settled
        tabletop = is_tabletop(after.settled)
        context = _aftermath(visit, before, after) | {"subtitle": f"{kind_of_battle(after.settled, words)} · {turn}"}
    return visit.render(
        "campaign/battle/settled.html",
        words.battle(battle),
        stages=stage_names(bool(told.facts.get("by_dice"))),
        stage=ENDING,
        verdict=_verdict(visit, told),
        told=notice_sentence(told, words),
        winner=told.facts["side"],
        place=_place(visit, region, date),
        accounts=accounts(visit, subject),
        **battle_thread(visit, subject),
        **_uploads(visit, subject, tabletop),
        **context,
    )


def _verdict(visit: Visit, told: Notice) -> str:
    winner, own = told.facts["side"], visit.viewer.own_side
    if not winner:
        return say("Abandoned") if told.facts["abandoned"] else say("A draw")
    if not own:
        return say("Victory: {side}", side=visit.words.side(winner))
    return say("A victory") if winner == own else say("A defeat")


def _aftermath(visit: Visit, before: View, after: View) -> dict[str, Any]:
    words = visit.wording(after)
    ground = [sentence(each, words) for each in after.rulings if each.code in (Code.TAKEN, Code.CONTINUED)]
    return {
        "forces": coming_out(visit, before, after),
        "ground": ground and html([Bullets(ground)]),
        "thrown": thrown(words),
        "rulings": html(summary(after, language())[1:]),
    }


@campaign_page(ANYONE)
def upload(visit: Visit, token: str) -> HttpResponse:
    found = get_object_or_404(Upload, campaign=visit.campaign, token=token)
    if found not in handed_in.uploads_for(visit.viewer, found.subject):
        raise Http404
    content = bytes(found.content)
    if found.is_screenshot:
        return HttpResponse(content, pictures.media_type(content))
    return download(content, found.name)
