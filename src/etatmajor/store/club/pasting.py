"""Orders from an uploaded or pasted file, which are read and shown first, and taken once they are confirmed."""

import datetime
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from etatmajor.campaign import Order, Refusal, Standing
from etatmajor.campaign.model.orders import Caution
from etatmajor.campaign.turn.order_checks import standing_orders
from etatmajor.core.subprocesses import in_subprocess
from etatmajor.formats.campaign import parse_orders
from etatmajor.formats.canonical_json import plain
from etatmajor.formats.format_1 import CAMPAIGN
from etatmajor.formats.forums.doubts import order_warnings
from etatmajor.store.club.late_posts import is_closed, late_cautions, refuse_late
from etatmajor.store.club.orders import Receipt, Seen, checked_for, give_orders, last_ordered, sort_orders
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.orders import (
    cautions,
    check_orders,
    check_side,
    orders_in_force,
    post,
    post_after_lock,
    stored_orders,
)
from etatmajor.store.void_orders import refuse_void


@dataclass(frozen=True)
class Paste:
    orders: list[Order]
    refused: list[Refusal]
    cautions: list[Caution]
    replaced: dict[str, Order]  # the standing orders that these would change, by formation
    payload: Any  # plain data for `take_paste`; None if there is nothing to keep
    superseded: list[Order]  # those of `orders` that a later one of them replaces


def read_paste(viewer: Viewer, content: bytes, name: str, for_side: str | None) -> Paste:
    """An umpire names the side. Otherwise they are the reader's own orders. Call it before the lock is taken."""
    journal, position, side = viewer._journal, viewer._journal.position, for_side or viewer.own_side
    viewer.require_sight(None if for_side else side)
    given = in_subprocess(partial(parse_orders, name=name, now=journal.next_time()), content, side, position)
    check_side(position, side, given)
    if for_side:
        timed, refused = check_orders(journal, side, refuse_late(viewer, given))
    else:
        given = refuse_void(journal, side, given, stored_orders(journal, side), signed=True)
        timed, refused = check_orders(journal, side, given, signed=True)
    lines = {(each.line, each.text) for each in refused}
    orders = [each for each in given if isinstance(each, Order) and (each.line, each.text) not in lines]  # as written
    others = []
    if not for_side:  # another officer's orders are not taken, but they are no fault for the side's report
        checked = [checked_for(viewer, each) for each in orders]
        orders = [each for each in checked if isinstance(each, Order)]
        others = [each for each in checked if isinstance(each, Refusal)]
    standing = orders_in_force(journal, side)[0]
    after = standing_orders(position, [*standing.values(), *timed] if for_side else orders)[0]
    replaced = {key: old for key, old in standing.items() if not old.is_same(after.get(key, old))}
    last = standing_orders(position, orders)[0]
    if orders and not for_side:  # as they will be taken
        latest = [replace(order, time=None) for order in last.values()]
        timed = check_orders(journal, side, latest, signed=True)[0]
    warnings = order_warnings(position, timed, stored_orders(journal, side)) if orders else []
    payload = {"turn": position.date, "orders": orders, "refused": refused, "seen": last_ordered(journal, side)}
    return Paste(
        orders,
        sorted(refused + others, key=lambda each: each.line),
        late_cautions(viewer, orders) + warnings,
        replaced,
        plain(payload | ({"side": side} if for_side else {})) if orders or refused else None,
        [order for order in orders if order is not last.get(order.key) and order.standing != Standing.END],
    )


def take_paste(viewer: Viewer, payload: Any) -> Receipt:
    """A player's orders count from now, since the times of a pasted topic could be made up (C6)."""
    journal, turn = viewer._journal, datetime.date.fromisoformat(payload["turn"])
    orders = [CAMPAIGN.load(Order, each) for each in payload["orders"]]
    refused = [CAMPAIGN.load(Refusal, each) for each in payload.get("refused", ())]
    seen = Seen(datetime.datetime.fromisoformat(payload["seen"])) if "seen" in payload else None
    if "side" not in payload:
        return give_orders(viewer, orders, turn, seen, refused)
    viewer.require_sight(None)
    viewer.require_turn(turn)
    # An order with a date takes its place among the others by that date. One with none would count from now.
    undated = [order for order in orders if not order.time]
    receipt = sort_orders(journal, payload["side"], undated, seen) if undated else Receipt()
    dated = [order for order in orders if order.time]
    if given := refuse_late(viewer, [*dated, *receipt.taken, *receipt.refused, *refused]):
        apply = post_after_lock if is_closed(viewer) else post
        receipt.taken, receipt.refused = apply(journal, payload["side"], given)
        late = late_cautions(viewer, [each for each in given if isinstance(each, Order)])
        receipt.cautions = late + cautions(journal, receipt.taken)
    return receipt
