"""One order to hold, for every formation that has none: a small club has far more formations than players."""

from collections.abc import Callable
from dataclasses import replace

from django import forms
from django.contrib import messages
from django.http import HttpResponse

from etatmajor import store
from etatmajor.campaign import Formation, Order, Posture
from etatmajor.reports.campaign import wording
from etatmajor.store.club.orders import Receipt, give_orders
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.open_turn import without_order
from etatmajor.web.campaign.orders.forms import attitude_field, turn_field
from etatmajor.web.campaign.orders.receipts import announce, receipt_lines
from etatmajor.web.campaign.visit import ALL_SEEING, PLAYERS, Visit, campaign_page
from etatmajor.web.common.pages import Data, Fields, choice_field, reason_field, say

Post = Callable[[Viewer, list[Order], Data], object]


@campaign_page(PLAYERS)
def hold_own(visit: Visit) -> HttpResponse:
    def post(viewer: Viewer, orders: list[Order], _: Data) -> None:
        give_orders(viewer, orders)

    return _page(visit, visit.viewer.may_order, {}, post, visit.url("map"))


@campaign_page(ALL_SEEING)
def hold_any(visit: Visit) -> HttpResponse:
    def post(viewer: Viewer, orders: list[Order], data: Data) -> None:
        for side in viewer.now.sides:
            own = [order for order in orders if order.side == side]
            if own and "reason" in data:
                viewer.do(store.enter_orders, side, own, data["reason"])
            elif own:
                viewer.do(store.post, side, own)

    fields = {"reason": reason_field()} if visit.phase == "locked" else {}
    return _page(visit, lambda _: True, fields, post, visit.url("desk"))


def _page(visit: Visit, allowed: Callable[[Formation], bool], more: Fields, post: Post, back: str) -> HttpResponse:
    def act(data: Data) -> str:
        with visit.writing(quietly=True) as viewer:
            viewer.require_turn(data["turn"])
            orders = _orders(Visit(visit.request, viewer), allowed, data)  # as it is now, so that no order is replaced
            if orders:
                post(viewer, orders, data)
        if orders:
            announce(visit, receipt_lines(visit, Receipt(orders)))
        else:  # it was sent twice, or someone else was quicker
            messages.success(visit.request, say("None of these formations is without an order."))
        return back

    postures = [(name, visit.words.term(wording.POSTURES, name).capitalize()) for name in Posture]
    fields = {
        "turn": turn_field(visit),
        **_whose_field(visit, list(filter(allowed, without_order(visit)))),
        "posture": choice_field(say("Posture"), postures, initial=Posture.REGULAR, widget=forms.RadioSelect),
        "attitude": attitude_field(),
        **more,
    }
    intro = say(
        "A formation with no order withdraws from almost any enemy, and in the end is dissolved (C4, C5). This orders "
        "each of them to hold its position. Orders already given are left as they are."
    )
    return visit.form(say("Order the rest to hold"), fields, act, intro=intro, submit=say("Send the orders"), back=back)


def _whose_field(visit: Visit, missing: list[Formation]) -> Fields:
    """An order given for an absent player would earn that player's participation point, so it is a choice."""
    if not visit.viewer.leads:
        return {}
    unplayed = sum(not visit.viewer.is_played(formation) for formation in missing)
    choices = [
        ("unplayed", say("Those that no one plays on this site: {count}", count=unplayed)),
        ("all", say("All those without an order: {count}", count=len(missing))),
    ]
    initial = "unplayed" if unplayed else "all"
    return {"whose": choice_field(say("Formations"), choices, initial=initial, widget=forms.RadioSelect)}


def _orders(visit: Visit, allowed: Callable[[Formation], bool], data: Data) -> list[Order]:
    chosen = [each for each in without_order(visit) if allowed(each)]
    if data.get("whose") == "unplayed":
        chosen = [each for each in chosen if not visit.viewer.is_played(each)]
    orders = [
        Order(each.side, each.number, data["posture"], data["attitude"], line=line)
        for line, each in enumerate(chosen, 1)
    ]
    return [replace(order, text=visit.words.order(order)) for order in orders]
