"""A playing umpire may see both sides for an hour, once he or she has agreed that both are told."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from etatmajor.web.campaign.visit import UMPIRES, Visit, campaign_page
from etatmajor.web.common.pages import onward, reason_field, say


@campaign_page(UMPIRES)
def see_both_sides(visit: Visit) -> HttpResponse:
    wanted = onward(visit.request, visit.url("desk"))
    if visit.viewer.umpires_all:
        return redirect(wanted)
    intro = say(
        "You play for one side, and this would show you the other's secrets. If you go on, you see everything for an "
        "hour, and both sides are told."
    )
    return visit.action(
        say("See both sides?"),
        {"reason": reason_field()},
        lambda viewer, data: viewer.see_both_sides(data["reason"]),
        then=wanted,
        intro=intro,
        submit=say("Go on, and tell both sides"),
    )


@require_POST
@campaign_page(UMPIRES)
def see_own_side(visit: Visit) -> HttpResponse:
    visit.viewer.see_own_side()
    return redirect(visit.url("overview"))
