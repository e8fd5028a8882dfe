"""Which of a topic's orders count."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from etatmajor.campaign import Order, Position, Refusal
from etatmajor.core import Message
from etatmajor.formats.forums import limits
from etatmajor.formats.forums.doubts import Read, with_doubts
from etatmajor.formats.forums.names import gist, is_named, officer_of
from etatmajor.formats.forums.posts import Line, Post, Role

# It gives each line with its order or its refusal, or with nothing if it is chat.
Reader = Callable[[list[Line]], Iterable[tuple[Line, Read | None]]]

_CORRECTING = re.compile(
    r"\b(?:edit|corri|correc|rectif|plutot|finalement|final|erreur|error|oups|oops|pardon|sorry|perdon|instead|rather"
    r"|actually|chang|cambi|mejor|annul|cancel|remplac|replac|modif|en fait|je voulais|i meant|ps\b)"
)
_QUOTED = Message("a quoted order does not count, nor does one that is struck out")
_UNCOUNTED = {
    **dict.fromkeys((Role.ASIDE, Role.STRUCK, Role.SEEMS_QUOTED), _QUOTED),
    Role.COPIED: Message("an order in a forwarded message or an embed does not count"),
    Role.MARGIN: Message("an order in a signature or a profile does not count"),
    Role.REPORT_FORM: Message("this is a line of the report's order form; to give it as an order, post it alone"),
}


def counted(posts: list[Post], read: Reader, position: Position) -> list[Read]:
    """The authors' own orders and refusals, by line."""
    found: list[Read] = []
    uncounted: list[tuple[Order, Role]] = []
    maybe_quoted: set[int] = set()
    seen = faulty = 0
    for post in posts:
        for each, role in _post_orders(post, read, position):
            seen += 1
            faulty += isinstance(each, Refusal) or each.key not in position.formations
            limits.check(seen, limits.MOST_ORDERS, Message("orders"))
            limits.check(faulty, limits.MOST_FAULTY, Message("orders that cannot be read"))
            if role in (*_UNCOUNTED, Role.REPEATED_ENDING) and isinstance(each, Order):
                uncounted.append((each, role))
            elif role not in _UNCOUNTED:
                found.append(each)
                if role in (Role.AFTER_QUOTE, Role.MAYBE_QUOTED):
                    maybe_quoted.add(each.line)
    # These usually go with a real order. One that does not was perhaps meant as one.
    given = {order.key for order in found if isinstance(order, Order)}
    repeated = [order for order, role in uncounted if role is Role.REPEATED_ENDING and order.key not in given]
    given |= {order.key for order in repeated}
    found += [
        _refused(order, _UNCOUNTED[role])
        for order, role in uncounted
        if order.key not in given and order.key in position.formations
    ]
    return with_doubts(position, sorted(found + repeated, key=lambda each: each.line), uncounted, maybe_quoted)


def _post_orders(post: Post, read: Reader, position: Position) -> Iterator[tuple[Read, Role]]:
    first: dict[str, Order] = {}
    chat: list[str] = []  # since the last order
    for line, order in read(post.lines):
        role = line.role
        if not isinstance(order, Order):
            chat.append(line.text)
            yield from [(order, role)] if order and role is not Role.BLANK_FORM else ()
            continue
        author, role, cause = _attributed(post, line, officer_of(position, order))
        if role is Role.BLANK_FORM:
            continue
        counts = role not in _UNCOUNTED and role is not Role.REPEATED_ENDING and not cause
        if post.unmarked and counts and not order.is_same(first.setdefault(order.key, order)):
            if role is Role.MAYBE_SIGNATURE and _may_be_a_signature(order, chat):
                cause = Message(
                    "this may be a signature, so the order above it stands; if it is a correction, post it alone"
                )
            role = Role.MAYBE_QUOTED
        chat = []
        if author or post.time or line.doubt:
            order = replace(order, author=author, time=post.time, doubt=line.doubt)
        yield _refused(order, cause) if cause else order, role


def _attributed(post: Post, line: Line, officer: str) -> tuple[str, Role, Message | None]:
    """Whose words an order to that officer's formation is, its role once that is known, and any cause to refuse it."""
    author = post.alias if is_named(officer, post.alias) and not is_named(officer, post.author) else post.author
    role, own, quoted = line.role, is_named(officer, author), is_named(officer, line.quoting)
    if role is Role.SEEMS_QUOTED:
        return line.quoting or author, role, post.fault
    if role is Role.AFTER_QUOTE and own == quoted:
        return author, role, Message("this may be part of the quotation above it; if it is an order, post it alone")
    if role is Role.BLANK_FORM and own:
        role = Role.REPORT_FORM  # its officer may have changed only the posture
    elif role in (Role.AFTER_QUOTE, Role.MAYBE_QUOTED) and quoted and not own:
        role = Role.SEEMS_QUOTED
    return author, role, post.fault


def _may_be_a_signature(order: Order, chat: list[str]) -> bool:
    """A second order for one formation, further down a post, with no word of a change of mind."""
    return bool(chat) and not _CORRECTING.search(gist(" ".join([*chat, order.text])))


def _refused(order: Order, cause: Message) -> Refusal:
    return Refusal(order.side, order.line, order.text, cause)
