"""Orders from a person, who may give them only for his or her own formations, and only in time."""

import datetime
from collections.abc import Iterable
from dataclasses import replace

from etatmajor.campaign import Order, Refusal, check_order
from etatmajor.campaign.turn.order_checks import standing_orders
from etatmajor.core.errors import InputError, Problem, refusal
from etatmajor.core.messages import Message
from etatmajor.store.club.deadlines import is_late
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.orders import given_orders, phase, post


class Conflict(InputError):
    """Someone else has changed an order since the sender last saw it."""


def own_orders(viewer: Viewer) -> dict[str, Order]:
    """The standing orders of the viewer's side."""
    journal = viewer.journal
    given = [order for order in given_orders(journal, journal.state) if order.side == viewer.own_side]
    return standing_orders(journal.position, given)[0]


def latest_time(orders: Iterable[Order]) -> datetime.datetime:
    """What a form remembers, to tell later whether it was out of date."""
    return max(
        (order.time for order in orders if order.time), default=datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC)
    )


def give_orders(
    viewer: Viewer,
    given: Iterable[Order | Refusal],
    turn: datetime.date | None = None,
    seen: datetime.datetime | None = None,
) -> tuple[list[Order], list[Refusal]]:
    """Keep the valid orders, and hand the others back. `turn` and `seen` are what the sender had in sight."""
    journal = viewer.journal
    if turn and turn != journal.position.date:
        raise refusal(Message("that turn has been resolved since you opened this page; check the new position first"))
    if phase(journal) == "locked" or is_late(viewer.schedule):
        raise refusal(
            Message("the orders are locked, so this one came too late; only the umpire can enter it now"), rule="C3"
        )
    checked = [checked_for(viewer, each) for each in given]
    # Pasted times say which order corrects which. The one that stands counts from now, whatever was typed.
    latest = standing_orders(journal.position, [each for each in checked if isinstance(each, Order)])[0]
    orders = [replace(order, time=None) for order in sorted(latest.values(), key=lambda order: order.line)]
    if not checked:
        raise refusal(Message("there is no order in it; one looks like 180 – Prudente – C – 14"))
    standing = own_orders(viewer) if seen else {}
    newer = [old for order in orders if (old := standing.get(order.key)) and old.time and seen and old.time > seen]
    if newer:
        raise Conflict(
            *(
                Problem(
                    Message(
                        "someone has just given another order, “{text}”; send yours again to replace it", text=old.text
                    )
                )
                for old in newer
            )
        )
    accepted = post(journal, viewer.own_side, orders)[0] if orders else []
    return accepted, [each for each in checked if isinstance(each, Refusal)]


def checked_for(viewer: Viewer, order: Order | Refusal) -> Order | Refusal:
    if isinstance(order, Refusal):
        return order
    position = viewer.journal.position
    if fault := check_order(position, order):
        return fault
    if not viewer.may_order(position.formations[order.key]):
        return Refusal(
            order.side, order.line, order.text, Message("{number} is not one of your formations", number=order.number)
        )
    return order
