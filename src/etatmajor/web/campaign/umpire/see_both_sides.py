"""A playing umpire's look at both sides, which is asked for first and told to all."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from etatmajor.store.club import viewer as viewers
from etatmajor.web.campaign.visit import UMPIRES, Visit, campaign_page
from etatmajor.web.common.pages import onward, reason_field, say


@campaign_page(UMPIRES)
def unveil(visit: Visit) -> HttpResponse:
    seat, wanted = visit.viewer.seat, onward(visit.request, visit.url("desk"))
    if not seat or visit.viewer.umpires_all:
        return redirect(wanted)
    intro = say(
        "You play for one side, and this would show you the other's secrets. If you go on, you see everything for an "
        "hour, and both sides are told."
    )
    return visit.action(
        say("See both sides?"),
        {"reason": reason_field()},
        lambda viewer, data: viewers.unveil(viewer.journal, seat, data["reason"]),
        visit.url("desk"),
        then=wanted,
        intro=intro,
        submit=say("Go on, and tell both sides"),
    )


@require_POST
@campaign_page(UMPIRES)
def veil(visit: Visit) -> HttpResponse:
    assert visit.viewer.seat
    viewers.veil(visit.viewer.seat)
    return redirect(visit.url("overview"))
