"""The staff shares out its men and materiel (C32) and its replacement points, in one form."""

from django import forms
from django.http import HttpResponse

from etatmajor import store
from etatmajor.campaign.model.reinforcements import POOLS, Pool, room
from etatmajor.computer.replacements import allot
from etatmajor.reports.campaign.status import pools_text
from etatmajor.reports.campaign.wording import POOL_NAMES
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.visit import STAFF, Visit, campaign_page
from etatmajor.web.common.fields import number_field
from etatmajor.web.common.pages import Data, say


def _pools(viewer: Viewer) -> dict[Pool, int]:
    books = viewer.books
    return {pool: points for pool in POOLS if (points := books.pool(pool).get(viewer.own_side))}


def to_allot(visit: Visit) -> str:
    """Empty if the reader's side has nothing."""
    return pools_text(_pools(visit.viewer), visit.words)


@campaign_page(STAFF)
def share_out(visit: Visit) -> HttpResponse:
    words, side = visit.own_words, visit.viewer.own_side
    seen, back = words.view, visit.url("overview" if visit.viewer.solo else "staff")
    fighting = {key for sheet in seen.battles for key in sheet.keys(side)}
    pools = _pools(visit.viewer)
    # Replacement points fill what the other two leave, so they are proposed only when they are alone.
    proposed = {
        pool: allot(seen, points, pool) for pool, points in pools.items() if pool != "points" or len(pools) == 1
    }
    fields: dict[str, forms.Field] = {}
    for key, formation in seen.formations.items():
        free = not (key in fighting or formation.voyage or formation.caught)
        for pool in (pool for pool in pools if free and (pool == "points" or key not in (seen.unsupplied or ()))):
            if most := room(formation, pool, seen.settings):
                label = f"{words.term(POOL_NAMES, pool).capitalize()} → {formation.number} · {words.kind(formation)}"
                hint = say("In {region}. It can take up to {most}.", region=words.region(formation.region), most=most)
                fields[f"{pool}.{key}"] = number_field(
                    label, proposed.get(pool, {}).get(key), min_value=0, max_value=most, required=False, help_text=hint
                )

    def act(viewer: Viewer, data: Data) -> None:
        for pool in POOLS:
            for name, points in data.items():
                if points and name.startswith(f"{pool}."):
                    viewer.do(store.use_power, "allot", "", formation=name.partition(".")[2], points=points, of=pool)

    title = say("Reinforcements")
    if not fields and visit.request.method != "POST":
        intro = say("No formation can take any just now. What you do not use is kept.")
        return visit.render("page.html", title, intro=intro, links=[(back, say("Back"))])
    intro = say(
        "You have {pools}. The figures below are a proposal, which you can change. What you do not use is kept.",
        pools=pools_text(pools, visit.words),
    )
    return visit.action(title, fields, act, back=back, intro=intro, submit=say("Allot them"))
