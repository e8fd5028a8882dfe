"""Orders from a person, who may give them only for his or her own formations, and only in time."""

import datetime
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from etatmajor.campaign import Order, Position, Refusal, Standing, View, check_order, view
from etatmajor.campaign.legal_moves import forecast, known_position
from etatmajor.campaign.model.orders import Caution, doubts
from etatmajor.campaign.turn.order_checks import standing_orders
from etatmajor.core import Message, refusal
from etatmajor.formats.campaign import parse_orders
from etatmajor.store.club.late_posts import late_cautions
from etatmajor.store.club.schedule.deadlines import is_in_time
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.journal import Journal
from etatmajor.store.orders import (
    cautions,
    check_orders,
    check_side,
    enter_orders,
    order_entries,
    orders_in_force,
    record_post,
    require_some,
    require_turn,
    stored_orders,
)
from etatmajor.store.void_orders import refuse_void

_LONG_AGO = datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC)


@dataclass(frozen=True)
class Seen:
    """Which of the standing orders the sender of a form knows of."""

    time: datetime.datetime  # `last_ordered`, when the form was opened
    unsettled: Collection[str] = ()  # formations whose newer orders the sender has not yet agreed to replace


@dataclass(frozen=True)
class Conflict:
    """An order that was not taken, because another was given for its formation meanwhile."""

    order: Order
    standing: Order
    author: str


@dataclass
class Receipt:
    """What became of each order that was sent."""

    taken: list[Order] = field(default_factory=list)
    unchanged: list[Order] = field(default_factory=list)  # the same as the standing order, which keeps its time (C6)
    superseded: list[Order] = field(default_factory=list)  # by another that was sent with it
    conflicts: list[Conflict] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)  # other formations whose newer orders the sender does not know


def read_typed(viewer: Viewer, side: str, text: str) -> list[Order | Refusal]:
    """Call it before the lock is taken."""
    viewer.require_sight(side)
    position = viewer._journal.position
    given = parse_orders(text, side, position, now=viewer._journal.next_time())
    check_side(position, side, given)
    return given


def what_if(seen: View, standing: Mapping[str, Order], texts: Mapping[str, str]) -> tuple[View, dict[str, Receipt]]:
    """The turn as a side can foresee it, with the orders typed for each side laid over its standing ones."""
    position = known_position(seen)
    receipts = {side: _sorted(position, parse_orders(text, side, position), standing) for side, text in texts.items()}
    tried = [replace(order, time=None) for receipt in receipts.values() for order in receipt.taken]
    ended = {order.key for order in tried if order.standing == Standing.END}
    kept = [order for key, order in standing.items() if not (order.standing and key in ended)]
    return view(forecast(seen, [*kept, *tried])), receipts


def last_ordered(journal: Journal, side: str | None) -> datetime.datetime:
    """A form sends this back. An order's own time would not do: a forum's post keeps the time when it was written."""
    return max((entry.time for entry in order_entries(journal, side)), default=_LONG_AGO)


def _sorted(
    position: Position, given: Sequence[Order | Refusal], standing: Mapping[str, Order], newer: Mapping[str, str] = {}
) -> Receipt:
    """`newer` has the author of each standing order that must not be replaced."""
    latest, refused = standing_orders(position, given)
    receipt = Receipt(refused=refused, unseen=[key for key in newer if key not in latest])
    bad = {(each.line, each.text) for each in refused}
    valid = [each for each in given if isinstance(each, Order) and (each.line, each.text) not in bad]
    ended = {order.key for order in valid if order.standing == Standing.END}
    for order in valid:
        old = None if order.key in ended else standing.get(order.key)
        if latest.get(order.key) is not order and order.standing != Standing.END:
            receipt.superseded.append(order)
        elif old and order.is_same(old) and order.doubt in (None, old.doubt):
            receipt.unchanged.append(order)
        elif order.key in newer:
            receipt.conflicts.append(Conflict(order, standing[order.key], newer[order.key]))
        else:
            receipt.taken.append(order)
    return receipt


def sort_orders(journal: Journal, side: str, given: Sequence[Order | Refusal], seen: Seen | None) -> Receipt:
    """What would become of them. Nothing is kept."""
    require_some(given)
    standing, newer = orders_in_force(journal, side)[0], dict[str, str]()
    if seen:
        # The first entry that gave each: a topic that is pasted again brings nothing new.
        entries = order_entries(journal, side)[::-1]
        first = {order.key: entry for entry in entries for order in entry.orders if order == standing.get(order.key)}
        newer = {key: entry.author for key, entry in first.items() if entry.time > seen.time or key in seen.unsettled}
    return _sorted(journal.position, given, standing, newer)


def give_orders(
    viewer: Viewer,
    given: Iterable[Order | Refusal],
    turn: datetime.date | None = None,
    seen: Seen | None = None,
    reported: Sequence[Refusal] = (),
) -> Receipt:
    """Keep the valid orders. `turn` and `seen` tell whether the form is out of date.

    The refusals are only handed back, but those `reported` are kept for the side's report.
    """
    journal = viewer._journal
    if turn and turn != journal.position.date:
        raise refusal(Message("that turn has been resolved since you opened this page; check the new position first"))
    side, checked = viewer.own_side, [checked_for(viewer, each) for each in given]
    checked = refuse_void(journal, side, checked, stored_orders(journal, side), signed=True)
    receipt = sort_orders(journal, side, [*checked, *reported], seen)
    if not (receipt.taken or receipt.conflicts or receipt.refused):
        return receipt  # they were in time, even if this repeat is not
    if not is_in_time(journal, viewer.schedule):
        raise refusal(
            Message("the orders are locked, so this one came too late; only the umpire can enter it now"), rule="C3"
        )
    require_turn(journal)
    # Pasted times say which order corrects which. The one that stands counts from now, whatever was typed.
    kept: list[Order | Refusal] = [*(replace(order, time=None) for order in receipt.taken), *reported]
    if kept:
        receipt.taken = record_post(journal, side, kept, signed=True)[0]
    receipt.cautions = doubts([*receipt.taken, *receipt.unchanged])
    return receipt


def enter_as_umpire(
    viewer: Viewer, side: str, given: Sequence[Order | Refusal], reason: str, seen: Seen | None = None
) -> Receipt:
    """As `give_orders`, but even after the lock, and with the times that are written."""
    viewer.require_sight(None)
    journal = viewer._journal
    receipt = sort_orders(journal, side, given, seen)
    if receipt.taken:
        # A pasted order may be of an earlier turn.
        receipt.taken, old = check_orders(journal, side, receipt.taken, signed=True)
        receipt.refused += old
    if receipt.taken:
        lines = {order.line for order in receipt.taken}
        receipt.cautions = late_cautions(viewer, [o for o in given if isinstance(o, Order) and o.line in lines])
        receipt.cautions += cautions(journal, enter_orders(journal, side, receipt.taken, reason))
    return receipt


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
