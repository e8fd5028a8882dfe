"""The lists of battles: those being played, and those that are settled."""

import datetime
from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.http import HttpResponse

from etatmajor.campaign import Sheet, quick_battle
from etatmajor.campaign.aftermath.clocks import answer_due, is_overdue, unanswered_calls
from etatmajor.campaign.model.keys import split_subject, subject_region
from etatmajor.campaign.model.records import Notice
from etatmajor.reports.campaign.journal import notice_sentence
from etatmajor.reports.campaign.sheets import sheet_title
from etatmajor.reports.campaign.wording import BATTLES
from etatmajor.store import journal as journals
from etatmajor.store.club import claims, records
from etatmajor.web.campaign.battle.by_dice import dice_alert, dice_links, pick_link
from etatmajor.web.campaign.battle.forces import own_first
from etatmajor.web.campaign.battle.stages import DICE, Progress, stage_names
from etatmajor.web.campaign.battle.turn_files import Status, statuses
from etatmajor.web.campaign.open_turn import time_left
from etatmajor.web.campaign.visit import ANYONE, Visit, campaign_page
from etatmajor.web.common.pages import language, say
from etatmajor.web.common.paging import page_of

CARDS, RESULTS, LATEST = 12, 48, 8  # on a page


def battle_list(visit: Visit, own: bool = False, front: str = "") -> list[dict[str, Any]]:
    """The battles that need the reader's attention come first. With `waits`, an alert asks nothing of the reader."""
    viewer, words, rows = visit.viewer, visit.words, []
    if not words.view.battles:
        return []
    viewer.preload_battles()
    passed = statuses(visit) if viewer.sees_history else {}
    for sheet in sorted(words.view.battles, key=lambda sheet: not any(map(viewer.owns, viewer.fighters(sheet)))):
        if (own and not viewer.fighters(sheet)) or front not in ("", words.view.map.regions[sheet.region].front):
            continue
        status, alerted = passed.get(sheet.id), viewer.seat and not viewer.ended and not viewer.solo
        waiting = _waiting(visit, sheet) if alerted else ""
        alert = waiting or (_alert(visit, sheet, status) if alerted else "")
        notes = [*_particulars(visit, sheet), *([status.text] if status and status.text != alert else [])]
        rows.append(
            {
                "sheet": sheet,
                "status": status,
                "title": sheet_title(sheet, words),
                "url": visit.url("battle", sheet.id) if viewer.sees_history else "",
                "note": " · ".join(notes),
                "alert": alert,
                "waits": bool(waiting),
            }
        )
    return sorted(rows, key=lambda row: (not row["alert"], row["waits"]))


def _waiting(visit: Visit, sheet: Sheet) -> str:
    viewer, claim = visit.viewer, claims.claim_for(visit.viewer, sheet)
    if not claim or claim.disputed:
        return ""
    if claim.side == viewer.own_side:
        return say("Waiting for your opponent")
    if viewer.role == "officer" and not claims.speaks_for_side(viewer, sheet, claim):
        return say("Waiting for your staff") if claim.for_staff else say("Waiting for your commander")
    return ""


def _alert(visit: Visit, sheet: Sheet, status: Status | None) -> str:
    viewer = visit.viewer
    if claim := claims.claim_for(viewer, sheet):
        return say("The result is disputed") if claim.disputed else say("A result is waiting to be confirmed")
    file = viewer.battle_file(sheet)
    if (alert := dice_alert(visit, sheet)) or file.due:
        return alert
    if is_overdue(file, viewer.now.settings, journals.now()):
        return say("A side has not answered in time")
    if claims.runs_battle(viewer, sheet) and answer_due(file, viewer.own_side, viewer.now.settings):
        return say("The umpire asks whether you are still playing")
    if unanswered_calls(file):
        return say("The umpire has been called")
    if viewer.commands(sheet) and file.ceasefire and viewer.own_side not in file.ceasefire:
        return say("Your opponent offers a ceasefire")
    return status.text if status and status.your_move else ""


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


def _card(visit: Visit, row: dict[str, Any]) -> dict[str, Any]:
    viewer, words, sheet = visit.viewer, visit.words, row["sheet"]
    picture = visit.url("cutout", sheet.region, lang=language().code)
    card = row | {"picture": picture, "about": [words.turn(sheet.date)]}
    if not viewer.sees_history:
        return card
    forces, progress = quick_battle.forces(viewer.now, sheet), Progress(visit, sheet, row["status"])
    if progress.stage == DICE:
        due = progress.file.due
        state = say("To be rolled {when}", when=time_left(due)) if due else say("The dice will settle this battle")
    else:
        state = row["status"].text if row["status"] else stage_names(by_dice=False)[progress.stage]
    about = [f"{words.term(BATTLES, sheet.type).capitalize()} · {words.turn(sheet.date)}"]
    about += [say("Picked to be played")] * any(progress.file.picks.values())
    about += [say("You are in command")] * viewer.commands(sheet)
    return card | {"about": about, "forces": [forces[side] for side in own_first(visit)], "state": state}


def _result(visit: Visit, subject: str, told: Notice) -> dict[str, Any]:
    """Who won is public."""
    date, battle = split_subject(subject)
    region, turn = visit.words.region(subject_region(subject)), visit.words.turn(datetime.date.fromisoformat(date))
    return {
        "title": notice_sentence(told, visit.words),
        "note": f"{region} · {turn}",
        "url": visit.url("result", date, battle),
        "battle": battle,
        "region": region,
        "turn": turn,
        "winner": told.facts["side"],
        "abandoned": told.facts["abandoned"],
        "by_dice": told.facts.get("by_dice"),
    }


def results_list(visit: Visit, just_rolled: bool = False, most: int = RESULTS) -> list[dict[str, Any]]:
    """The latest first. `just_rolled` keeps those of the dice in the open turn."""
    found = list(records.results(visit.viewer).items())
    if just_rolled:
        found = [(each, told) for each, told in found if told.facts.get("by_dice") and told.turn == visit.viewer.turn]
    return [_result(visit, subject, told) for subject, told in (found if just_rolled else found[:most])]


@campaign_page(ANYONE)
def battles(visit: Visit) -> HttpResponse:
    viewer, settled = visit.viewer, records.results(visit.viewer)

    def group(row: dict[str, Any]) -> tuple[int, str]:
        if row["alert"] and not row["waits"]:
            return 0, say("To see to")
        if any(map(viewer.owns, viewer.fighters(row["sheet"]))):
            return 1, say("Your battles")
        return 2, say("Battles being played")

    page = page_of(visit.request, sorted(battle_list(visit), key=group), CARDS)
    return visit.render(
        "campaign/battle/list.html",
        say("Battles"),
        page=page,
        cards=[_card(visit, row) | {"group": group(row)[1]} for row in page],
        results=[_result(visit, *each) for each in list(settled.items())[:LATEST]],
        counts={"open": page.paginator.count, "settled": len(settled)},
        first=pick_link(visit),
        links=[each for each in dice_links(visit) if each not in pick_link(visit)],
    )


@campaign_page(ANYONE)
def results(visit: Visit) -> HttpResponse:
    """By the turn that began them, the latest first."""
    viewer, settled = visit.viewer, records.results(visit.viewer)
    page = page_of(visit.request, sorted(settled, key=lambda subject: split_subject(subject)[0], reverse=True), RESULTS)
    wins = Counter(told.facts["side"] for told in settled.values())
    return visit.render(
        "campaign/battle/list.html",
        say("Battles"),
        settled=True,
        page=page,
        results=[_result(visit, subject, settled[subject]) for subject in page],
        counts={"open": len(viewer.now.battles), "settled": len(settled)},
        tally=[(side, wins[side]) for side in (*viewer.now.sides, None)],
    )
