"""Giving many formations to an officer at once."""

from django.http import HttpResponse

from etatmajor.campaign import Formation
from etatmajor.campaign.model.keys import name_of
from etatmajor.store.club import dealing
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.visit import LEADERS, Visit, campaign_page
from etatmajor.web.common.pages import Data, pick_field, say, ticks_field

_NO_ONE = "/"


@campaign_page(LEADERS)
def assign(visit: Visit) -> HttpResponse:
    """One side at a time: the one in the address, if the reader may see it."""
    viewer, seen = visit.viewer, visit.viewer.now
    sides = {side: name for side, name in visit.sides() if viewer.umpires_all or side == viewer.own_side}
    side = wanted if (wanted := visit.request.GET.get("side", "")) in sides else viewer.own_side or seen.sides[0]
    no_one = say("The computer") if viewer.books.directive(side).unplayed else say("Staff")
    own = [f for f in seen.order_of_battle.values() if f.side == side]
    own.sort(key=lambda f: (f.territorial, not f.officer, f.officer or "", f.number))

    def label(formation: Formation) -> str:
        words = visit.words
        where = words.region(formation.region)
        parts = [str(formation.number), words.kind(formation), where, formation.officer or no_one]
        return " · ".join(filter(None, [*parts, say("yet to arrive") if formation.arrives else ""]))

    def act(viewer: Viewer, data: Data) -> None:
        dealing.reassign(viewer, side, data["formations"], name_of(data["officer"]) or None)

    officers = [(f"{side}/{name}", name) for name in dealing.names(viewer, side)]
    ticks = ticks_field(say("Formations"), [(f.key, label(f)) for f in own], required=True)
    ticks.error_messages["required"] = say("Tick at least one formation.")
    fields = {"formations": ticks, "officer": pick_field(say("Give them to"), [*officers, (_NO_ONE, no_one)])}
    return visit.action(
        say("Reassign formations"),
        fields,
        act,
        subtitle=sides[side],
        submit=say("Save"),
        then=visit.request.get_full_path(),
        back=visit.url("people"),
        links=[(visit.url("assign many", side=other), name) for other, name in sides.items() if other != side],
    )
