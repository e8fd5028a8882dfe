"""C6 in a stored campaign, where a topic is posted again each time that it grows."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from etatmajor.campaign import Order

_TICK = datetime.timedelta(microseconds=1)
_SAME_MOMENT = 0.001  # seconds: room for the ticks that put an edited post after its old text


def timed(orders: list[Order], stored: Iterable[Order], now: datetime.datetime) -> list[Order]:
    """The orders with the times to store them under, given those already stored for the turn."""
    known = defaultdict(list)
    for order in stored:
        known[order.key].append(order)
    places = {_place(order) for order in orders}
    # A date such as "5 minutes ago" moves at each reading, so a post is also known by its place in the topic:
    # but only if the whole topic is there again, or an officer could not go back to an earlier order.
    whole = {key for key, olds in known.items() if all(_place(old) in places for old in olds if old.author)}
    times, latest = {}, dict[str, datetime.datetime]()
    for order in sorted(orders, key=lambda order: order.posted):
        time = _time(order, known[order.key], order.key in whole, now)
        # However vague its date, a correction stays after the order that it corrects.
        times[id(order)] = latest[order.key] = max(time, latest.get(order.key, time))
    return [replace(order, time=times[id(order)]) for order in orders]


def _place(order: Order) -> tuple[str, str, str, int]:
    return order.key, order.author, order.text, order.line


def _time(order: Order, known: list[Order], whole: bool, now: datetime.datetime) -> datetime.datetime:
    if order.time is None:
        return now
    beside = [old for old in known if abs(old.posted[0] - order.posted[0]) < _SAME_MOMENT]
    same = [old for old in beside if (old.author, old.text) == (order.author, order.text)]
    same = same or [old for old in known if whole and old.author and _place(old) == _place(order)]
    if same:
        return same[0].time or now
    # An edited post keeps its date, and must still replace what it said. No order is later than its posting here.
    return min(max([order.time, *(old.time + _TICK for old in beside if old.time)]), now)
