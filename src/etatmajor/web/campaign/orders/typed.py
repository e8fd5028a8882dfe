"""Orders typed as text."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from etatmajor.core import InputError
from etatmajor.store.club.orders import changed_orders, read_typed
from etatmajor.store.club.viewer import viewing
from etatmajor.web.campaign.orders.forms import bring_up_to_date, draft, freshness_fields, give, orders_field
from etatmajor.web.campaign.visit import PLAYERS, Visit, campaign_page
from etatmajor.web.common.pages import Data, build_form, causes, say


@campaign_page(PLAYERS)
def type_orders(visit: Visit) -> HttpResponse:
    # The staff starts from a blank: a filled form would order the whole side at a stroke.
    text = orders_field(say("Your orders, one to a line"), draft(visit, visit.viewer.owns))
    form, errors = build_form(visit.request, {"text": text, **freshness_fields(visit)}), []
    if form.is_valid():
        try:
            _send(visit, form.cleaned_data)
            return redirect(visit.url("map"))
        except InputError as error:
            errors = causes(error)
            with viewing(visit.campaign.name, visit.viewer.seat) as viewer:  # the good lines may have been taken
                bring_up_to_date(form, Visit(visit.request, viewer))
    return visit.render(
        "form.html",
        say("Type or paste orders"),
        400 if form.is_bound else 200,
        form=form,
        errors=errors,
        intro=say("For example: 180 – Cautious – C – 14 – 50. The good lines are taken even if others are refused."),
        submit=say("Send the orders"),
        links=[(visit.url("paste own orders"), say("Orders from a forum or a file"))],
        back=visit.url("map"),
    )


def _send(visit: Visit, data: Data) -> None:
    given = read_typed(visit.viewer, visit.viewer.own_side, data["text"])
    new = changed_orders(visit.own_orders, given) if data["turn"] == visit.viewer.turn else given
    if given and not new:
        messages.success(visit.request, say("These orders were already given, and they stand."))
    else:
        give(visit, new, data)
