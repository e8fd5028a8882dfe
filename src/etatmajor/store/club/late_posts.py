"""A forum does not close at the deadline, so its posts are judged by their dates (C3)."""

import datetime
from collections.abc import Iterable

from etatmajor.campaign import Order, Refusal
from etatmajor.campaign.model.orders import Caution
from etatmajor.core import Message
from etatmajor.store.club.schedule.deadlines import is_late
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.orders import orders_in_force


def is_closed(viewer: Viewer) -> bool:
    return viewer.phase == "locked" or is_late(viewer.schedule)


def _closings(viewer: Viewer) -> list[datetime.datetime]:
    """When the open turn's orders closed, or will. There is one time more for each lock that followed a reopening."""
    schedule, times, reopened = viewer.schedule, list[datetime.datetime](), True
    for entry in viewer._journal.entries("lock", "reopen", "deadline", "outage", turn=viewer.turn):
        if entry.kind == "lock":
            times.append(entry.time)
            reopened = False
        elif entry.kind == "reopen":
            reopened = True
        elif reopened:  # the players were given more time
            times.clear()
    if schedule.deadline and (schedule.closed or not schedule.paused):
        due = schedule.deadline + datetime.timedelta(minutes=schedule.grace_minutes)
        if reopened and is_late(schedule):  # the scheduler has yet to lock them
            return [*times, due]
        times[:1] = [min([due, *times[:1]])]
    return times


def late_cautions(viewer: Viewer, orders: Iterable[Order]) -> list[Caution]:
    """For orders that have their times as written."""
    cause, closed = Message("it is dated after the deadline, or after the orders were locked"), _closings(viewer)
    late = [order for order in orders if closed and order.time and order.time > closed[0]]
    return [Caution(order.side, order.line, order.text, cause) for order in late]


def refuse_late(viewer: Viewer, given: Iterable[Order | Refusal]) -> list[Order | Refusal]:
    """While the orders are closed, only those dated before that count."""
    if not is_closed(viewer):
        return list(given)
    closed, standing = _closings(viewer)[-1], orders_in_force(viewer._journal, None)[0]

    def judged(order: Order) -> Order | Refusal:
        if order.time is None and not order.is_same(standing.get(order.key)):
            cause = Message("it has no date, and the orders are closed; the umpire can still enter it, with a reason")
        elif order.time and order.time > closed:
            cause = Message("it is dated after the deadline or the lock; the umpire can still enter it, with a reason")
        else:
            return order
        return Refusal(order.side, order.line, order.text, cause, "C3")

    return [judged(each) if isinstance(each, Order) else each for each in given]
