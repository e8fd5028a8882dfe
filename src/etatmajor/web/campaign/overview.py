"""Where everyone lands: what needs doing."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from etatmajor import store
from etatmajor.campaign import Formation
from etatmajor.campaign.records import Status
from etatmajor.reports.campaign.journal import announcements_section
from etatmajor.reports.campaign.report import headline
from etatmajor.reports.campaign.status import PHASES, standing
from etatmajor.store import journal as journals
from etatmajor.store.club import deadlines
from etatmajor.store.entry import RESOLUTIONS
from etatmajor.store.orders import phase
from etatmajor.store.telling import announcements
from etatmajor.web.campaign.battles import battle_list, results_list
from etatmajor.web.campaign.visit import ANYONE, PLAYERS, Visit, campaign_page
from etatmajor.web.pages import html, language, say


def turn_banner(visit: Visit) -> dict[str, str]:
    """The open turn and its deadline, in the reader's own time zone."""
    from babel.dates import format_timedelta

    schedule, now = visit.viewer.schedule, phase(visit.journal)
    banner = {"phase": say(PHASES[now], turn=visit.words.open_turn())}
    if schedule.paused:
        banner["deadline"] = say("The campaign is paused") + "."
    elif schedule.deadline and now in ("open", "reopened") and not schedule.closed:
        banner["deadline"] = say("Orders are due by {time}.", time=visit.time(schedule.deadline))
        banner["left"] = format_timedelta(
            schedule.deadline - journals.now(), add_direction=True, threshold=2, locale=language().code
        )
    return banner


def formation_rows(visit: Visit, formations: list[Formation], status: Status) -> list[dict[str, Any]]:
    words, orders = visit.words, {order.key: order for order in status.orders}
    return [
        {
            "formation": formation,
            "what": words.kind(formation),
            "where": words.region(formation.region),
            "order": words.order(orders[formation.key]).partition(" – ")[2] if formation.key in orders else "",
            "unsupplied": formation.key in (words.view.unsupplied or ()),
            "missing": formation.key in status.missing,
            "busy": "" if formation.key in words.view.ready else _busy(formation),
            "url": visit.url("map", pick=formation.number) if formation.key in words.view.ready else "",
        }
        for formation in formations
    ]


def _busy(formation: Formation) -> str:
    if formation.territorial:
        return say("garrison")
    return (
        say("at sea") if formation.voyage else say("caught up in a pursuit") if formation.caught else say("in battle")
    )


@campaign_page(ANYONE)
def overview(visit: Visit) -> HttpResponse:
    viewer, journal, words = visit.viewer, visit.journal, visit.words
    context: dict[str, Any] = {
        "banner": turn_banner(visit),
        "battles": battle_list(visit, own=viewer.role == "officer"),
    }
    if not viewer.sees_history:
        return visit.render("campaign/overview.html", say("Overview"), results=results_list(visit)[:10], **context)
    status = store.status(journal, viewer.side)
    own = [formation for formation in words.view.formations.values() if viewer.owns(formation)]
    past = [entry.turn for entry in journal.entries(*RESOLUTIONS) if entry.turn < words.view.date]
    if past:
        last = visit.wording(viewer.sees(store.outcome_at(journal, max(past))))
        context["last"] = {
            "name": last.occasion(),
            "headline": headline(last),
            "url": visit.url("report", turn=max(past)),
        }
    news = announcements(journal, viewer.side, words.view.date)[-8:]
    return visit.render(
        "campaign/overview.html",
        say("To do") if viewer.own_side else say("Overview"),
        rows=formation_rows(visit, own, status),
        missing=sum(formation.key in status.missing for formation in own),
        side_missing=len(status.missing) if viewer.leads and status.phase in ("open", "reopened") else 0,
        ready=viewer.seat and viewer.seat.ready_for == words.view.date,
        more=html([*standing(status, words), *announcements_section(news[::-1], words)]),
        **context,
    )


@require_POST
@campaign_page(PLAYERS)
def ready(visit: Visit) -> HttpResponse:
    with visit.writing() as viewer:
        assert viewer.seat
        if visit.request.POST.get("turn") == str(
            viewer.journal.position.date
        ):  # and not one that has just been resolved
            deadlines.set_ready(viewer.journal, viewer.seat, "ready" in visit.request.POST)
    return redirect(visit.url("overview"))
