"""Orders typed as text."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from etatmajor import store
from etatmajor.campaign import Order, Refusal
from etatmajor.core.errors import InputError
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.orders import read_orders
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
            with store.reading(visit.campaign.name) as journal:  # the good lines may have been taken
                bring_up_to_date(form, Visit(visit.request, Viewer(journal, visit.viewer.seat, visit.viewer.schedule)))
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
    given = read_orders(visit.journal, visit.viewer.own_side, data["text"])
    new = _changes(visit, given) if data["turn"] == visit.journal.position.date else given
    if given and not new:
        messages.success(visit.request, say("These orders were already given, and they stand."))
    else:
        give(visit, new, data)


def _changes(visit: Visit, given: list[Order | Refusal]) -> list[Order | Refusal]:
    """The form comes filled with the standing orders. One that is sent back as it is keeps its time of posting (C6)."""

    def meaning(order: Order) -> object:
        return order.posture, order.attitude, order.by, order.to

    standing = {key: meaning(order) for key, order in visit.own_orders.items()}
    changed = {each.key for each in given if isinstance(each, Order) and meaning(each) != standing.get(each.key)}
    return [each for each in given if isinstance(each, Refusal) or each.key in changed]
