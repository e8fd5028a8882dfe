"""An order that was made void stays so, though the topic that holds it is posted again."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from etatmajor.campaign import Order, Refusal
from etatmajor.campaign.model.keys import name_of
from etatmajor.core import Message
from etatmajor.formats.forums.names import is_named
from etatmajor.store.journal import Journal

# A post's date may be wrong by this much: it may be in another zone, or rounded as "1 hour ago" is.
_LEEWAY = datetime.timedelta(days=1)


class _Void(NamedTuple):
    order: Order
    since: datetime.datetime
    cause: Message
    replaced: bool = False  # by the umpire's own order, which only a copy with no date could override


def left_cause(officer: str) -> Message:
    return Message("{officer} has left the campaign, so the order does not run", officer=officer)


def refuse_void(
    journal: Journal, side: str, given: Sequence[Order | Refusal], stored: Iterable[Order], signed: bool = False
) -> list[Order | Refusal]:
    """`stored` are the turn's orders that are not void. In a `signed` text, an order with no author is a new one."""
    departures = _departures(journal, side)
    voids = defaultdict(list)
    for void in _voids(journal, side, departures):
        voids[void.order.said].append(void)
    if not voids and not departures:
        return list(given)
    stored = sorted(stored, key=lambda order: order.posted)
    live, last = {(order.said, order.author) for order in stored}, {order.key: order for order in stored}
    serving = [officer.name for officer in journal.state.books.officers.values() if officer.side == side]
    orders = [each for each in given if isinstance(each, Order) and (each.author or not signed)]
    causes, later = {}, dict[str, _Void]()
    orders = sorted(orders, key=lambda order: order.posted)[::-1]
    earliest = {order.said: order for order in orders}
    for order in orders:
        copies = (void for void in voids[order.said] if _is_copy(order, void, order is earliest[order.said]))
        # What a void order had corrected does not come back either.
        found = next(copies, later.get(order.key))
        if found and not (order.is_same(last.get(order.key)) if found.replaced else (order.said, order.author) in live):
            causes[id(order)], later[order.key] = found.cause, found
        elif (gone := _named(departures, order.author)) and not _named(serving, order.author):
            causes[id(order)] = left_cause(gone)
    return [Refusal(side, each.line, each.text, causes[id(each)]) if id(each) in causes else each for each in given]


def _named(officers: Iterable[str], author: str) -> str:
    return next((name for name in officers if is_named(name, author)), "")


def _is_copy(order: Order, void: _Void, earliest: bool) -> bool:
    """It says the same. It is new only if it is dated after the other became void: well after, if it is the
    `earliest` in its text to say so."""
    if order.time and earliest and order.author == void.order.author and void.since < order.time < void.since + _LEEWAY:
        return True
    if order.time is None or void.replaced:
        return order.time is None
    # A date such as "5 minutes ago" moves at each reading, but the order keeps its place.
    in_place = (order.author, order.text, order.line) == (void.order.author, void.order.text, void.order.line)
    return in_place or order.time <= void.since


def _departures(journal: Journal, side: str) -> dict[str, datetime.datetime]:
    """When each of the side's former officers left."""
    left = {entry.facts["officer"]: entry.time for entry in journal.entries("officer-remove", "officer-replace")}
    serving = journal.state.books.officers
    return {name_of(key): time for key, time in left.items() if key.startswith(f"{side}/") and key not in serving}


def _voids(journal: Journal, side: str, departures: dict[str, datetime.datetime]) -> Iterator[_Void]:
    entries = journal.entries("post", "order", "withdraw", turn=journal.position.date)
    entries = [e for e in entries if e.facts["side"] == side and (not e.is_step or e.number in journal.state.edits)]
    withdrawn = {entry.input["entry"]: entry.time for entry in entries if entry.kind == "withdraw"}
    entered = {order.key: entry for entry in entries if entry.kind == "order" for order in entry.orders}
    for entry in (entry for entry in entries if entry.kind != "withdraw"):
        for order, officer in zip(entry.orders, entry.facts["officers"], strict=True):
            if entry.number in withdrawn:
                cause = Message("the umpire has struck out this order; to give it anew, have the umpire enter it")
                yield _Void(order, withdrawn[entry.number], cause)
            elif officer in departures:
                yield _Void(order, departures[officer], left_cause(officer))
            elif (by := entered.get(order.key)) and by.number > entry.number:
                cause = Message("the umpire has replaced this order; to give it anew, have the umpire enter it")
                yield _Void(order, by.time, cause, replaced=True)
