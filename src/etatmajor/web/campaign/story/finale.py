"""The first page of a campaign that has ended."""

from typing import Any

from django.http import HttpResponse

from etatmajor.reports.campaign.solo import verdict
from etatmajor.reports.campaign.story import finale
from etatmajor.reports.campaign.story.gazette import Gazette
from etatmajor.store.club.files import handed_in
from etatmajor.store.club.story import reading
from etatmajor.web.campaign.story.gazette import battle_card
from etatmajor.web.campaign.story.replay import replay_context
from etatmajor.web.campaign.story.summary import public_words, story_charts
from etatmajor.web.campaign.visit import Visit
from etatmajor.web.common.pages import say


def finale_page(visit: Visit) -> HttpResponse:
    viewer, words = visit.viewer, public_words(visit)
    told = visit.cached("finale", lambda: _told(visit))
    gazette = Gazette(reading.issue(viewer), words)
    screens = handed_in.final_screens(viewer, [each.battle.subject for each in told["decisive"]])
    return visit.render(
        "campaign/story/finale.html",
        say("The end of the campaign"),
        gazette=gazette,
        headline=verdict(gazette.issue.winner, viewer.own_side, words) if viewer.solo else gazette.headlines[0].text,
        charts=story_charts(visit),
        battles=[_card(visit, each, screens, at) for at, each in enumerate(told["decisive"])],
        **told,
        **replay_context(visit),
    )


def _told(visit: Visit) -> dict[str, Any]:
    """The fog has lifted, so the reader's own view has the names of both sides' formations."""
    words, issues, secrets = visit.words, reading.issues(visit.viewer), reading.secrets(visit.viewer)
    honours = [(side, list(finale.honours(issues, secrets, side, words))) for side in words.view.sides]
    return {
        "reasons": finale.reasons(issues[-1], reading.sudden_ends(visit.viewer), words),
        "period": finale.period(issues, words),
        "figures": finale.figures(issues, secrets, words),
        "decisive": finale.decisive_battles(issues, secrets, words),
        "honours": honours if any(own for _, own in honours) else [],
    }


def _card(visit: Visit, decisive: finale.Decisive, screens: dict[str, dict[str, str]], at: int) -> dict[str, Any]:
    card = battle_card(visit, decisive.battle, decisive.issue, screens, at)
    for force in card["forces"]:
        lost, had = decisive.losses.get(force["side"], 0), decisive.strengths[force["side"]]
        force |= {"commander": decisive.commanders[force["side"]], "lost": lost, "had": had, "left": max(had - lost, 0)}
    return card | {"stakes": finale.stakes(decisive, visit.words), "shows_losses": True}
