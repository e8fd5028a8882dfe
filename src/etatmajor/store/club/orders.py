"""Orders from a person, who may give them only for his or her own formations, and only in time."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from etatmajor.campaign import Order, Refusal, View, check_order, view
from etatmajor.campaign.legal_moves import forecast, known_position
from etatmajor.campaign.turn.order_checks import standing_orders
from etatmajor.core import InputError, Message, Problem, refusal
from etatmajor.formats.campaign import parse_orders
from etatmajor.formats.forums.selection import Caution
from etatmajor.store.club.deadlines import is_in_time
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.orders import (
    cautions,
    check_side,
    enter_orders,
    orders_in_force,
    record_post,
    require_some,
    require_turn,
)


class Conflict(InputError):
    """Someone else has changed an order since the sender last saw it."""


def read_typed(viewer: Viewer, side: str, text: str) -> list[Order | Refusal]:
    """Call it before the lock is taken."""
    viewer.require_sight(side)
    position = viewer._journal.position
    given = parse_orders(text, side, position, now=viewer._journal.next_time())
    check_side(position, side, given)
    return given


def what_if(seen: View, side: str, own: str, guessed: str) -> View:
    """The turn that a side's typed orders and its guess at the enemy's would give, on only what it knows."""
    position = known_position(seen)
    given = [*parse_orders(own, side, position), *parse_orders(guessed, position.enemy_of(side), position)]
    return view(forecast(seen, given))


def changed_orders(standing: Mapping[str, Order], given: Sequence[Order | Refusal]) -> list[Order | Refusal]:
    """A form comes filled with the standing orders. One that is sent back as it is keeps its time of posting (C6)."""

    def meaning(order: Order | None) -> object:
        return order and (order.posture, order.attitude, order.by, order.to)

    changed = {o.key for o in given if isinstance(o, Order) and meaning(o) != meaning(standing.get(o.key))}
    return [each for each in given if isinstance(each, Refusal) or each.key in changed]


def latest_time(orders: Iterable[Order]) -> datetime.datetime:
    """A form sends this back, which shows whether an order has been given since it was opened."""
    return max(
        (order.time for order in orders if order.time), default=datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC)
    )


def give_orders(
    viewer: Viewer,
    given: Iterable[Order | Refusal],
    turn: datetime.date | None = None,
    seen: datetime.datetime | None = None,
) -> tuple[list[Order], list[Refusal]]:
    """Keep the valid orders, and hand the others back. `turn` and `seen` tell whether the form is out of date."""
    journal = viewer._journal
    if turn and turn != journal.position.date:
        raise refusal(Message("that turn has been resolved since you opened this page; check the new position first"))
    if not is_in_time(journal, viewer.schedule):
        raise refusal(
            Message("the orders are locked, so this one came too late; only the umpire can enter it now"), rule="C3"
        )
    require_turn(journal)
    checked = [checked_for(viewer, each) for each in given]
    # Pasted times say which order corrects which. The one that stands counts from now, whatever was typed.
    latest = standing_orders(journal.position, [each for each in checked if isinstance(each, Order)])[0]
    orders = [replace(order, time=None) for order in sorted(latest.values(), key=lambda order: order.line)]
    require_some(checked)
    if seen:
        _require_seen(orders_in_force(journal, viewer.own_side)[0], orders, seen)
    accepted = record_post(journal, viewer.own_side, orders)[0] if orders else []
    return accepted, [each for each in checked if isinstance(each, Refusal)]


def _require_seen(standing: Mapping[str, Order], orders: Iterable[Order], seen: datetime.datetime) -> None:
    if causes := [
        Message("someone has just given another order, “{text}”; send yours again to replace it", text=old.text)
        for order in orders
        if (old := standing.get(order.key)) and old.time and old.time > seen
    ]:
        raise Conflict(*map(Problem, causes))


def enter_as_umpire(viewer: Viewer, side: str, given: Iterable[Order | Refusal], reason: str) -> list[Caution]:
    viewer.require_sight(None)
    return cautions(viewer._journal, enter_orders(viewer._journal, side, given, reason))


def checked_for(viewer: Viewer, order: Order | Refusal) -> Order | Refusal:
    if isinstance(order, Refusal):
        return order
    position = viewer._journal.position
    if fault := check_order(position, order):
        return fault
    if not viewer.may_order(position.formations[order.key]):
        return Refusal(
            order.side, order.line, order.text, Message("{number} is not one of your formations", number=order.number)
        )
    return order
