"""A playing umpire may see both sides for an hour, once he or she has agreed that both are told."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from etatmajor.web.campaign.visit import UMPIRES, Visit, campaign_page
from etatmajor.web.common.pages import Data, onward, reason_field, say
from etatmajor.web.common.resending import kept_field, resend_page


@campaign_page(UMPIRES)
def see_both_sides(visit: Visit) -> HttpResponse:
    def go_on() -> HttpResponse:
        request = visit.request
        return resend_page(request, request.POST.get("kept", "")) or redirect(onward(request, visit.url("desk")))

    def act(data: Data) -> HttpResponse:
        with visit.writing() as viewer:
            viewer.see_both_sides(data["reason"])
        return go_on()

    if visit.viewer.umpires_all:
        return go_on()
    intro = say(
        "You play for one side, and this would show you the other's secrets. If you go on, you see everything for an "
        "hour, and both sides are told."
    )
    return visit.form(
        say("See both sides?"),
        {"reason": reason_field(), "kept": kept_field()},
        act,
        back=visit.url("desk"),
        intro=intro,
        submit=say("Go on, and tell both sides"),
    )


@require_POST
@campaign_page(UMPIRES)
def see_own_side(visit: Visit) -> HttpResponse:
    visit.viewer.see_own_side()
    return redirect(visit.url("overview"))
