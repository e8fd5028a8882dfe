"""Orders from an uploaded or pasted file, which are read and shown first, and taken once they are confirmed."""

import datetime
from dataclasses import dataclass
from functools import partial
from typing import Any

from etatmajor.campaign import Order, Refusal
from etatmajor.core.subprocesses import in_subprocess
from etatmajor.formats.campaign import parse_orders
from etatmajor.formats.canonical_json import plain
from etatmajor.formats.format_1 import CAMPAIGN
from etatmajor.formats.forums.selection import Caution, order_warnings
from etatmajor.store.club.orders import checked_for, give_orders, latest_time
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.orders import check_orders, check_side, orders_in_force, post


@dataclass(frozen=True)
class Paste:
    orders: list[Order]
    refused: list[Refusal]
    cautions: list[Caution]
    payload: Any  # plain data for `take_paste`; None if there is no order to take


def read_paste(viewer: Viewer, content: bytes, name: str, for_side: str | None) -> Paste:
    """An umpire names the side. Otherwise they are the reader's own orders. Call it before the lock is taken."""
    journal, position, side = viewer._journal, viewer._journal.position, for_side or viewer.own_side
    viewer.require_sight(None if for_side else side)
    given = in_subprocess(partial(parse_orders, name=name, now=journal.next_time()), content, side, position)
    check_side(position, side, given)
    orders, refused = check_orders(journal, side, given if for_side else [checked_for(viewer, each) for each in given])
    if for_side:  # with their times as written, which `post` must see
        lines = {(each.line, each.text) for each in refused}
        orders = [each for each in given if isinstance(each, Order) and (each.line, each.text) not in lines]
    more = {"side": side} if for_side else {"seen": latest_time(orders_in_force(journal, side)[0].values())}
    payload = plain({"turn": position.date, "orders": orders, **more}) if orders else None
    return Paste(orders, sorted(refused, key=lambda each: each.line), order_warnings(position, orders), payload)


def take_paste(viewer: Viewer, payload: Any) -> tuple[list[Order], list[Refusal]]:
    """A player's orders count from now, since the times of a pasted topic could be made up (C6)."""
    turn = datetime.date.fromisoformat(payload["turn"])
    orders = [CAMPAIGN.load(Order, each) for each in payload["orders"]]
    if "side" not in payload:
        return give_orders(viewer, orders, turn, datetime.datetime.fromisoformat(payload["seen"]))
    viewer.require_sight(None)
    viewer.require_turn(turn)
    return post(viewer._journal, payload["side"], orders)
