"""A page for each officer and for each formation."""

from typing import Any

from django.http import Http404, HttpResponse

from etatmajor import store
from etatmajor.campaign import Formation
from etatmajor.campaign.model.careers import next_rank_at, points_of
from etatmajor.campaign.model.reinforcements import room
from etatmajor.reports.campaign.ledger import COUNTS, history_rows
from etatmajor.reports.document import grid
from etatmajor.store.club.records import opening
from etatmajor.store.ledger import promotions
from etatmajor.web.campaign.visit import READERS, Visit, campaign_page
from etatmajor.web.common.pages import Data, html, say


@campaign_page(READERS)
def officer_page(visit: Visit, side: str, officer: str) -> HttpResponse:
    """Of an enemy's, only what careers make public (C33)."""
    words, settings = visit.words, visit.words.view.settings
    found = (
        each for each in visit.viewer.read(store.services) if (each.officer.side, each.officer.name) == (side, officer)
    )
    if not (service := next(found, None)):
        raise Http404
    own, context = service.officer, dict[str, Any]()
    if not service.public:
        formations = [words.view.formations[f"{side}/{number}"] for number in service.formations]
        context["formations"] = [_card(visit, formation) for formation in formations]
        context["counts"] = [(words.language.show(label), service.counts.get(key, 0)) for key, label in COUNTS.items()]
        if settings.careers and service.serving:
            context |= {"points": points_of(own, settings), "goal": next_rank_at(own, settings)}
            context["next_rank"] = words.rank(side, max(own.rank, 1) + 1)
    risen = [(words.turn(turn), words.rank(side, rank)) for turn, rank in visit.viewer.read(promotions, own.key)]
    rank = words.rank(side, own.rank) if settings.careers else say("Rank {rank}", rank=own.rank)
    about = [words.side(side), rank if service.serving else say("has left")]
    return visit.render("campaign/service.html", officer, about=about, promotions=risen, **context)


@campaign_page(READERS)
def formation_page(visit: Visit, side: str, number: int) -> HttpResponse:
    words, key = visit.words, f"{side}/{number}"
    events = visit.viewer.read(store.formation_history, key)
    present = words.view.formations.get(key)
    if not (present or events or key in opening(visit.viewer).formations):
        raise Http404
    header, *rows = history_rows(events[::-1], words)
    return visit.render(
        "campaign/service.html",
        words.formation(key),
        about=[] if present else [say("It is no longer on the map.")],
        formations=[_card(visit, present) | {"url": ""}] if present else [],
        officer=present and present.officer and (visit.url("officer", side, present.officer), present.officer),
        history=html(grid(header[2:], [row[2:] for row in rows])),
    )


def _card(visit: Visit, formation: Formation) -> Data:
    words, settings = visit.words, visit.words.view.settings
    men, materiel = (room(formation, pool, settings) for pool in ("men", "materiel"))
    return {
        "url": visit.url("formation", formation.side, formation.number),
        "name": f"{formation.number} · {words.kind(formation)}",
        "where": words.region(formation.region),
        "bars": [
            (say("Men (H)"), formation.men, formation.men + men),
            (say("Materiel (M)"), formation.materiel, formation.materiel + materiel),
        ],
    }
