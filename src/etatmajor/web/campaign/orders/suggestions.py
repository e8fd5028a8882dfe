"""Suggest orders (C31): the computer's orders for the reader's formations, on the map, to take or to change."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from etatmajor.campaign import Order
from etatmajor.core import InputError, Message, is_number, refusal
from etatmajor.store.club.handover import suggestions_task
from etatmajor.store.club.orders import Seen, give_orders
from etatmajor.web.campaign.orders.forms import freshness_fields
from etatmajor.web.campaign.orders.panel import drawn, list_page, move_value, panel_page
from etatmajor.web.campaign.orders.receipts import announce, receipt_lines
from etatmajor.web.campaign.visit import PLAYERS, Visit, campaign_page
from etatmajor.web.common.pages import build_form, causes, make_form


@campaign_page(PLAYERS)
def suggest(visit: Visit) -> HttpResponse:
    if not visit.takes_orders:
        return redirect(visit.url("map"))
    asked = visit.request.GET
    task = suggestions_task(visit.viewer, "all" in asked)
    if not task.only and "rest" in asked:  # the last one has just been changed and given
        return redirect(visit.url("map"))
    if not task.only:
        task = suggestions_task(visit.viewer, True)
    orders = visit.cached(("suggestions", task.basis), lambda: task.think(apart=True))
    orders = sorted(orders, key=lambda order: not visit.viewer.owns(task.seen.formations[order.key]))
    return panel_page(
        visit,
        None,
        suggested=[drawn(visit, order) for order in orders],
        suggesting=True,
        suggestions=[_row(visit, order) for order in orders],
        for_all=visit.url("suggest", all=1) if len(suggestions_task(visit.viewer, True).only) > len(orders) else "",
        form=make_form(freshness_fields(visit)),
    )


def _row(visit: Visit, order: Order) -> dict[str, Any]:
    words, viewer = visit.own_words, visit.viewer
    formation, present = words.view.formations[order.key], visit.orders.get(order.key)
    choices = {"posture": order.posture, "attitude": order.attitude, "move": move_value(order)}
    return {
        "formation": formation,
        "where": words.region(formation.region),
        "order": words.order_body(replace(order, source="")),
        "reason": words.reason(order),
        "present": present and words.order_body(present),
        "value": "\t".join([str(order.number), *choices.values()]),
        # Another player's formation is ordered only on purpose, and so is one that has an order.
        "ticked": not present and (viewer.owns(formation) or not viewer.is_played(formation)),
        "change": visit.url("map", pick=order.number, suggested=1, **choices),
    }


@require_POST
@campaign_page(PLAYERS)
def take(visit: Visit) -> HttpResponse:
    """A suggestion that is taken is the player's own order."""
    form = build_form(visit.request, freshness_fields(visit))
    try:
        orders = [_order(visit, value) for value in visit.request.POST.getlist("take")]
        if not orders or not form.is_valid():
            raise _nothing_ticked()
        with visit.writing() as viewer:
            receipt = give_orders(viewer, orders, form.cleaned_data["turn"], Seen(form.cleaned_data["seen"]))
    except InputError as error:
        return list_page(visit, 400, errors=causes(error))
    announce(visit, receipt_lines(visit, receipt))
    return redirect(visit.url("map"))


def _nothing_ticked() -> InputError:
    return refusal(Message("no suggestion was ticked, so no order was given"))


def _order(visit: Visit, value: str) -> Order:
    number, *parts = value[:2000].split("\t")
    if not is_number(number) or len(parts) < 3 or not value.replace("\t", "").isprintable():
        raise _nothing_ticked()
    posture, attitude, by, *to = parts
    order = Order(visit.viewer.own_side, int(number), posture, attitude, tuple(to), by)
    return replace(order, text=visit.own_words.order(order))
