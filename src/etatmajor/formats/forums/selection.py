"""Which of a topic's orders count, and which deserve the umpire's eye."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from etatmajor.campaign import Order, Position, Refusal
from etatmajor.campaign.turn.order_checks import standing_orders
from etatmajor.core import Message
from etatmajor.formats.forums import limits
from etatmajor.formats.forums.posts import Line, Post, Role
from etatmajor.formats.forums.quotations import gist

Read = Order | Refusal

_CORRECTING = re.compile(
    r"\b(?:edit|corri|correc|rectif|plutot|finalement|final|erreur|error|oups|oops|pardon|sorry|perdon|instead|rather"
    r"|actually|chang|cambi|mejor|annul|cancel|remplac|replac|modif|en fait|je voulais|i meant|ps\b)"
)
_UNCOUNTED = {
    Role.ASIDE: Message("a quoted order does not count, nor does one that is struck out"),
    Role.MARGIN: Message("an order in a signature or a profile does not count"),
}


@dataclass(frozen=True, slots=True)
class Caution:
    """An order that is taken, but that someone should look at."""

    side: str
    line: int
    text: str
    cause: Message


def counted(posts: list[Post], read: Callable[[Line], Read | None], position: Position) -> list[Read]:
    """The authors' own orders and refusals, by line. `read` makes one or the other of a line, or nothing of chat."""
    found: list[Read] = []
    uncounted: list[tuple[Order, Role]] = []
    seen = faulty = 0
    for post in posts:
        for each, role in _post_orders(post, read, position):
            seen += 1
            faulty += isinstance(each, Refusal) or each.key not in position.formations
            limits.check(seen, limits.MOST_ORDERS, Message("orders"))
            limits.check(faulty, limits.MOST_FAULTY, Message("orders that cannot be read"))
            if role in (*_UNCOUNTED, Role.REFRAIN) and isinstance(each, Order):
                uncounted.append((each, role))
            elif role not in _UNCOUNTED:
                found.append(each)
    # These usually go with a real order. One that does not was perhaps meant as one.
    given = {order.key for order in found if isinstance(order, Order)}
    repeated = [order for order, role in uncounted if role is Role.REFRAIN and order.key not in given]
    given |= {order.key for order in repeated}
    found += [
        _refused(order, _UNCOUNTED[role])
        for order, role in uncounted
        if order.key not in given and order.key in position.formations
    ]
    return sorted(found + repeated, key=lambda each: each.line)


def _post_orders(post: Post, read: Callable[[Line], Read | None], position: Position) -> Iterator[tuple[Read, Role]]:
    first: dict[str, Order] = {}
    chat: list[str] = []  # since the last order
    for line in post.lines:
        order, role = read(line), line.role
        if not isinstance(order, Order):
            chat.append(line.text)
            yield from [(order, role)] if order else ()
            continue
        officer, cause = _officer(position, order), post.fault
        author = post.alias if _is(officer, post.alias) and not _is(officer, post.author) else post.author
        if role is Role.AFTER_QUOTE and _is(officer, author) == _is(officer, line.quoting):
            cause = Message("this may be part of the quotation above it; if it is an order, post it alone")
        elif role is Role.AFTER_QUOTE and not _is(officer, author):
            role = Role.ASIDE
        elif role is Role.LAST_WORDS and _may_be_a_motto(order, first.setdefault(order.key, order), chat):
            cause = Message(
                "this may be a signature, so the order above it stands; if it is a correction, post it alone"
            )
        chat = []
        order = replace(order, author=author, time=post.time) if author or post.time else order
        yield _refused(order, cause) if cause else order, role


def _may_be_a_motto(order: Order, first: Order, chat: list[str]) -> bool:
    """A second order for one formation, further down a post, with no word of a change of mind."""
    differs = replace(order, line=first.line, text=first.text) != first
    return differs and bool(chat) and not _CORRECTING.search(gist(" ".join([*chat, order.text])))


def _refused(order: Order, cause: Message) -> Refusal:
    return Refusal(order.side, order.line, order.text, cause)


def _officer(position: Position, order: Order) -> str:
    formation = position.formations.get(order.key)
    return (formation and formation.officer) or ""


def _is(officer: str, author: str) -> bool:
    """A name may be dressed up, as "[Axe] Cdt Brumelin" or "brumelin#1234"."""
    one, other = gist(officer) or officer, gist(author) or author
    return bool(one) and (f" {one} " in f" {other} " or one.replace(" ", "") == other.replace(" ", ""))


def order_warnings(position: Position, given: Iterable[Read], stored: Iterable[Read] = ()) -> list[Caution]:
    """About the orders just given. In a stored campaign, `stored` is all the turn's orders, these included."""
    orders = [order for order in given if isinstance(order, Order)]
    standing, refused = standing_orders(position, orders)
    in_force, _ = standing_orders(position, stored)
    invalid = {(refusal.side, refusal.line, refusal.text) for refusal in refused}
    found = []
    for order in (order for order in orders if (order.side, order.line, order.text) not in invalid):
        causes, officer, later = [], _officer(position, order), in_force.get(order.key, order)
        if order.author and officer and not _is(officer, order.author):
            causes.append(
                Message(
                    "it was posted by {author}, but the officer of {number} is {officer}",
                    author=order.author,
                    number=order.number,
                    officer=officer,
                )
            )
        if order is standing[order.key] and later.posted > order.posted and later.text != order.text:
            causes.append(Message("a later order stands in its place: {order}", order=later.text[:120]))
        found += [Caution(order.side, order.line, order.text, cause) for cause in causes]
    return found
