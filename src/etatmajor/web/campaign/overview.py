"""A campaign's first page, which shows what the reader has to do."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from etatmajor.reports.campaign.briefing import briefing
from etatmajor.reports.campaign.report import headline
from etatmajor.reports.document import Paragraph
from etatmajor.store.club import dice_battles, handover, records
from etatmajor.store.club.schedule import deadlines
from etatmajor.store.visibility import announcements
from etatmajor.web.campaign.battle.by_dice import pick_link
from etatmajor.web.campaign.battle.pages import battle_list, results_list
from etatmajor.web.campaign.next_step import coming_turn, next_step
from etatmajor.web.campaign.open_turn import (
    absence_warnings,
    formation_rows,
    staff_warnings,
    turn_banner,
    without_order,
)
from etatmajor.web.campaign.orders.computer import computer_summary
from etatmajor.web.campaign.report_page import own_summaries
from etatmajor.web.campaign.solo.game import game_page
from etatmajor.web.campaign.standing import ground_held, standing_lines
from etatmajor.web.campaign.story.finale import finale_page
from etatmajor.web.campaign.story.summary import latest_headline, story_charts
from etatmajor.web.campaign.threads.listing import unread_threads
from etatmajor.web.campaign.timeline import journal_timeline
from etatmajor.web.campaign.visit import ANYONE, PLAYERS, Visit, campaign_page
from etatmajor.web.common.pages import html, say

_MOST_NEWS = 8


@campaign_page(ANYONE)
def overview(visit: Visit) -> HttpResponse:
    viewer, words = visit.viewer, visit.words
    if viewer.ended:
        return finale_page(visit)
    if viewer.solo:
        return game_page(visit)
    plays, battles = viewer.own_side, battle_list(visit, own=viewer.role == "officer")
    coming = coming_turn(visit)
    context: dict[str, Any] = {
        "step": coming or next_step(visit, battles),
        "banner": turn_banner(visit),
        "battles": battles,
        "held": ground_held(visit),
        "briefed": words.view.briefings or words.view.arrivals,
        "news": latest_headline(visit),
        "score": story_charts(visit).get("score") if any(viewer.books.score.values()) else None,
        **unread_threads(visit),
    }
    if not viewer.sees_history:
        return visit.render("campaign/overview.html", say("Overview"), results=results_list(visit), **context)
    missing = [each for each in without_order(visit) if viewer.leads or viewer.owns(each)]
    # A turn's rolls come by the dozen: they have a list of their own, or they would push out all other news.
    news = viewer.read(announcements, words.view.date)
    rolled = results_list(visit, just_rolled=True) if any(told.facts.get("by_dice") for told in news) else []
    news = [told for told in news if not told.facts.get("by_dice")][-_MOST_NEWS:]
    return visit.render(
        "campaign/overview.html",
        say("To do") if plays else say("Overview"),
        plays=plays,
        rows=formation_rows(visit, filter(viewer.owns, words.view.formations.values())),
        missing=len(missing) if visit.takes_orders else 0,
        notes=absence_warnings(visit, missing) + staff_warnings(visit),
        computer=computer_summary(visit) if plays else None,
        ready=viewer.is_ready,
        # The last test catches a turn or a roll that came while the other two were being made.
        polls=coming or dice_battles.is_roll_coming(viewer) or viewer.has_lost_readiness(),
        replaced=plays and handover.is_replaced(viewer),
        pick=pick_link(visit),
        last=_last_turn(visit),
        results=rolled,
        standing=standing_lines(visit),
        timeline=journal_timeline(visit, news[::-1], signed=False),
        **context,
    )


@campaign_page(ANYONE)
def briefing_page(visit: Visit) -> HttpResponse:
    body = briefing(visit.words) or [Paragraph(say("This campaign has no briefing."))]
    return visit.render("page.html", say("Briefing"), body=html(body), links=[(visit.url("map"), say("See the map"))])


def _last_turn(visit: Visit) -> dict[str, Any] | None:
    viewer = visit.viewer

    def read() -> dict[str, Any] | None:
        if not (past := records.past_turns(viewer)):
            return None
        words = visit.wording(records.turn_view(viewer, past[-1]))
        url = visit.url("report", turn=past[-1])
        return {"turn": past[-1], "name": words.occasion(), "headline": headline(words), "url": url}

    last = visit.cached("last turn", read)
    return last and last | {"own": own_summaries(visit, last["turn"])}


@require_POST
@campaign_page(PLAYERS)
def ready(visit: Visit) -> HttpResponse:
    posted = visit.request.POST
    with visit.writing() as viewer:
        assert viewer.seat
        if posted.get("turn") == str(viewer.turn):  # and not one that has just been resolved or undone
            viewer.do(deadlines.set_ready, viewer.seat, "ready" in posted)
        else:
            messages.warning(visit.request, say("The turn has changed since you opened the page."))
    return redirect(visit.url("overview"))
