"""The box for typed orders: a player's, and the umpire's. The orders in force are beside it, and never in it."""

from collections.abc import Callable, Iterable
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect

from etatmajor.campaign import Formation, Order, Refusal
from etatmajor.core import InputError
from etatmajor.store.club.orders import Receipt, Seen, enter_as_umpire, give_orders, read_typed
from etatmajor.store.club.viewer import Viewer, viewing
from etatmajor.web.campaign.open_turn import formation_rows
from etatmajor.web.campaign.orders.forms import bring_up_to_date, freshness_fields, orders_field
from etatmajor.web.campaign.orders.receipts import announce, receipt_lines
from etatmajor.web.campaign.visit import ALL_SEEING, PLAYERS, Visit, campaign_page
from etatmajor.web.common.pages import Data, Fields, build_form, causes, reason_field, say, tick_field

Send = Callable[[Viewer, list[Order | Refusal], Seen | None, Data], Receipt]


@campaign_page(PLAYERS)
def type_orders(visit: Visit) -> HttpResponse:
    return _page(
        visit,
        say("Type or paste orders"),
        {"text": orders_field(say("Your orders, one to a line")), **freshness_fields(visit)},
        lambda viewer, given, seen, data: give_orders(viewer, given, data["turn"], seen),
        lambda now: [standing_list(now, say("Orders in force"), now.viewer.may_order)],
        intro=_example(),
        submit=say("Send the orders"),
        links=[(visit.url("paste own orders"), say("Orders from a forum or a file"))],
        back=visit.url("map"),
    )


@campaign_page(ALL_SEEING)
def enter_orders(visit: Visit) -> HttpResponse:
    def send(viewer: Viewer, given: list[Order | Refusal], seen: Seen | None, data: Data) -> Receipt:
        viewer.require_turn(data["turn"])
        return enter_as_umpire(viewer, data["side"], given, data["reason"], seen)

    def of_side(now: Visit, side: str, name: str) -> dict[str, Any]:
        return standing_list(now, name, lambda formation: formation.side == side)

    fields = {
        "side": visit.side_field(),
        "text": orders_field(say("The orders, one to a line")),
        "reason": reason_field(),
        **freshness_fields(visit, required=False),
    }
    return _page(
        visit,
        title := say("Enter or correct orders"),
        fields,
        send,
        lambda now: [of_side(now, *each) for each in now.sides()],
        intro=f"{say('They are taken even after the lock, and replace those of the same formations.')} {_example()}",
        submit=title,
        back=visit.url("desk"),
    )


def _example() -> str:
    return say("For example: 180 – Cautious – C – 14 – 50. The good lines are taken even if others are refused.")


def standing_list(visit: Visit, title: str, about: Callable[[Formation], bool]) -> dict[str, Any]:
    """The reader's own formations come first. No row is a link, which would lose what has been typed."""
    formations = [each for each in visit.viewer.now.formations.values() if about(each) and not each.territorial]
    rows = formation_rows(visit, sorted(formations, key=lambda each: not visit.viewer.owns(each)))
    return {"title": title, "rows": [row | {"url": ""} for row in rows]}


def _page(
    visit: Visit, title: str, fields: Fields, send: Send, beside: Callable[[Visit], Iterable[object]], **context: Any
) -> HttpResponse:
    def render(now: Visit, **more: Any) -> HttpResponse:
        status = 400 if form.is_bound else 200
        return now.render("campaign/typed_orders.html", title, status, form=form, beside=beside(now), **context, **more)

    conflict_fields = {
        "conflicts": forms.CharField(widget=forms.HiddenInput, required=False),
        "unseen": forms.CharField(widget=forms.HiddenInput, required=False),  # a mended line may be about one of these
        "replace": tick_field(say("Replace the orders that were given meanwhile with mine")),
    }
    form = build_form(visit.request, {**fields, **conflict_fields})
    if not form.is_valid():
        return render(visit)
    data, receipt, errors = form.cleaned_data, None, []
    unsettled = [*data["unseen"].split("\t"), *(() if data["replace"] else data["conflicts"].split("\t"))]
    try:
        given = read_typed(visit.viewer, data.get("side", visit.viewer.own_side), data["text"])
        with visit.writing(quietly=True) as viewer:
            receipt = send(viewer, given, Seen(data["seen"], unsettled) if data["seen"] else None, data)
    except InputError as error:
        receipt, errors = None, causes(error)
    lines = receipt_lines(visit, receipt, data["text"]) if receipt else []
    if receipt and not (receipt.refused or receipt.conflicts):
        announce(visit, lines)
        return redirect(context["back"])
    with viewing(visit.campaign.name, visit.viewer.seat) as viewer:  # with the good lines, which have been taken
        now = Visit(visit.request, viewer)
        if receipt or data["turn"] != viewer.turn:
            bring_up_to_date(form, now)
        if receipt:
            _keep_what_needs_mending(form, receipt)
        return render(now, errors=errors, lines=lines)


def _keep_what_needs_mending(form: forms.Form, receipt: Receipt) -> None:
    contested = [each.order for each in receipt.conflicts]
    left: list[Order | Refusal] = [*receipt.refused, *contested]
    data: Any = form.data
    data["text"] = "".join(f"{each.text}\n" for each in sorted(left, key=lambda each: each.line))
    data["conflicts"] = "\t".join(order.key for order in contested)
    data["unseen"] = "\t".join(receipt.unseen)
    data.pop("replace", None)
