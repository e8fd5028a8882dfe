"""Orders from a forum topic, a chat or a spreadsheet, shown before they are taken."""

import datetime
from collections.abc import Callable, Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpResponse

from etatmajor import store
from etatmajor.campaign import Order, Refusal
from etatmajor.formats.canonical_json import plain
from etatmajor.formats.forums.selection import order_warnings
from etatmajor.reports.campaign.report import refused_orders
from etatmajor.reports.document import Bullets, Document, grid, section
from etatmajor.store.club.orders import checked_for, give_orders, latest_time
from etatmajor.store.journal.outcomes import order_from
from etatmajor.store.orders import read_orders, sift
from etatmajor.web.campaign.visit import ALL_SEEING, PLAYERS, Visit, campaign_page, changed_meanwhile
from etatmajor.web.common.pages import Data, Fields, language, say
from etatmajor.web.common.preview import Understood, preview_page


@campaign_page(PLAYERS)
def paste_own_orders(visit: Visit) -> HttpResponse:
    """A player's orders count from now, since the times of a pasted topic could be made up (C6)."""
    side = visit.viewer.own_side

    def read(content: bytes, name: str, _: Data) -> Understood:
        checked = [checked_for(visit.viewer, each) for each in _decoded(visit, content, name, side)]
        orders, refused = sift(visit.journal, side, checked)
        return _understood(visit, orders, refused, seen=latest_time(visit.own_orders.values()))

    def apply(payload: Any) -> str:
        turn, seen = datetime.date.fromisoformat(payload["turn"]), datetime.datetime.fromisoformat(payload["seen"])
        with visit.writing() as viewer:
            taken = give_orders(viewer, map(order_from, payload["orders"]), turn, seen)
        return _taken(visit, *taken, "map")

    return _page(visit, {}, read, apply, "map")


@campaign_page(ALL_SEEING)
def paste_any_orders(visit: Visit) -> HttpResponse:
    def read(content: bytes, name: str, data: Data) -> Understood:
        given = _decoded(visit, content, name, data["side"])
        refused = sift(visit.journal, data["side"], given)[1]
        lines = {(each.line, each.text) for each in refused}
        orders = [each for each in given if isinstance(each, Order) and (each.line, each.text) not in lines]
        return _understood(visit, orders, refused, side=data["side"])

    def apply(payload: Any) -> str:
        with visit.writing() as viewer:
            if payload["turn"] != str(viewer.journal.position.date):
                raise changed_meanwhile()
            taken = store.post(viewer.journal, payload["side"], map(order_from, payload["orders"]))
        return _taken(visit, *taken, "desk")

    return _page(visit, {"side": visit.side_field()}, read, apply, "desk")


def _page(
    visit: Visit, fields: Fields, read: Callable[[bytes, str, Data], Understood], apply: Callable[[Any], str], back: str
) -> HttpResponse:
    intro = say("A saved or copied forum topic, a Discord export, CSV or xlsx. Quotations and chat are passed over.")
    intro += " " + say("A time with no zone is read in {zone}.", zone=visit.viewer.now.settings.timezone)
    title = say("Orders from a forum or a file")
    return preview_page(visit.request, title, fields, read, apply, visit=visit, intro=intro, back=visit.url(back))


def _decoded(visit: Visit, content: bytes, name: str, side: str) -> list[Order | Refusal]:
    return read_orders(visit.journal, side, content, name)


def _understood(visit: Visit, orders: Sequence[Order], refused: Sequence[Refusal], **more: object) -> Understood:
    words, position = visit.words, visit.journal.position
    rows = [[words.order(o), o.text[:120], o.author or "", words.when(o.time) if o.time else ""] for o in orders]
    doubts = [f"{each.text[:120]}: {language().show(each.cause)}" for each in order_warnings(position, orders)]
    document: Document = [
        *refused_orders(words, sorted(refused, key=lambda each: each.line)),
        *section(say("Orders to check"), [Bullets(doubts)] if doubts else []),
        *section(say("Orders understood"), grid([say("Order"), say("As written"), say("Author"), say("Time")], rows)),
    ]
    return Understood(document, plain({"turn": position.date, "orders": orders, **more}) if orders else None)


def _taken(visit: Visit, accepted: Sequence[Order], refused: Sequence[Refusal], page: str) -> str:
    messages.success(visit.request, say("Orders taken: {count}.", count=len(accepted)))
    for each in refused:
        messages.warning(visit.request, f"{each.text}: {language().show(each.cause)}")
    return visit.url(page)
