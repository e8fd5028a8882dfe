"""Saying which order was taken and which was passed over, wherever the choice could be wrong.

This looks only at the orders, so it holds for any layout, known or not. A doubt stays with its order, and so reaches
the preview, the command's output and the side's report.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from etatmajor.campaign import Order, Position, Refusal, Standing
from etatmajor.campaign.model.orders import Caution, doubts
from etatmajor.campaign.turn.order_checks import standing_orders
from etatmajor.core import Message
from etatmajor.formats.forums.names import is_named, officer_of
from etatmajor.formats.forums.posts import Role

Read = Order | Refusal

_MOST_SHOWN = 4
_REPEAT = Message("it repeats an order that had been replaced, so it may be a quotation")
_UNSIGNED = Message("nothing shows who wrote each, or whether it is quoted")
_MAY_BE_QUOTED = Message("it may be part of a quotation or of a signature")
_OTHER_AUTHOR = Message("they were not posted by the same person")
_OUT_OF_ORDER = Message("it has the latest date, but is not the last in the text")
_NOT_OWN_WORDS = Message("what comes after it seems to be quoted, copied or in a signature")


def with_doubts(
    position: Position, found: list[Read], uncounted: Iterable[tuple[Order, Role]], maybe_quoted: Collection[int]
) -> list[Read]:
    """One text's orders, less the copies of replaced ones, and with a doubt on those that need it.

    `maybe_quoted` has the lines of those that count, but that stand where a quotation could be.
    """
    aside = defaultdict(list)
    for order, role in uncounted:
        aside[order.key].append((order, role))
    changed: dict[int, Order | None] = {}
    for key, given in _by_formation(_valid(position, found)).items():
        officer = officer_of(position, given[0])
        kept, copies = _without_copies(given, officer, maybe_quoted)
        taken, said = kept[-1], {order.said for order in given}
        passed_over = copies + [order for order, role in aside[key] if _may_be_meant(order, role, officer, said)]
        *_, first_said = takewhile(taken.is_same, reversed(kept))  # what repeats it may be a quotation itself
        later = [order for order in passed_over if order.posted > first_said.posted and order.said != taken.said]
        why = _why(kept, officer) or _why_on_the_page(kept, maybe_quoted)
        changed |= dict.fromkeys(map(id, copies))
        if why or later:
            changed[id(taken)] = _doubted(taken, [*(kept if why else ()), *later], why or _NOT_OWN_WORDS)
    return [kept_one for each in found if (kept_one := changed.get(id(each), each))]


def with_doubts_about_stored(
    position: Position, orders: list[Order], stored: Iterable[Order], signed: bool
) -> list[Order]:
    """Valid orders with their times, and with a doubt where they replace a stored one and perhaps should not.

    `signed` orders come from someone who is known: only going back to an old one is pointed out. An order with no
    line was chosen on the map, and cannot be a quotation.
    """
    new = {id(order) for order in orders}
    again = {_post(order) for order in orders}  # a topic that is posted again has them twice
    earlier = {_post(order): order for order in stored if _post(order) not in again}
    changed = {}
    for given in _by_formation([*earlier.values(), *orders]).values():
        taken = given[-1]
        if id(taken) not in new or taken.doubt or not taken.line or len(given) == 1:
            continue
        if not signed:
            why = _why(given, officer_of(position, taken), beside_unsigned=False)
        else:
            why = _REPEAT if given[-2].said != taken.said and _is_repeat(given) else None
        if why:
            changed[id(taken)] = _doubted(taken, given, why)
    return [changed.get(id(order), order) for order in orders]


def _post(order: Order) -> object:
    return order.said, order.author, order.time


def _valid(position: Position, found: Sequence[Read]) -> list[Order]:
    orders = [each for each in found if isinstance(each, Order)]
    invalid = {(each.side, each.line, each.text) for each in standing_orders(position, orders)[1]}
    return [order for order in orders if (order.side, order.line, order.text) not in invalid]


def _by_formation(orders: Iterable[Order]) -> dict[str, list[Order]]:
    """Each one's, earliest first."""
    grouped = defaultdict(list)
    for order in sorted(orders, key=lambda order: order.posted):
        if order.standing != Standing.END:  # it takes the place of no order for the turn
            grouped[order.key].append(order)
    return grouped


def _without_copies(given: list[Order], officer: str, maybe_quoted: Collection[int]) -> tuple[list[Order], list[Order]]:
    """Those that count, and the copies: someone else's repeat of an order that its author has replaced."""
    # A player's name on the forum need not be the officer's. The formation is then that of who first ordered it.
    owner = officer if any(is_named(officer, order.author) for order in given) else given[0].author
    kept: list[Order] = []
    copies: list[Order] = []
    own: set[object] = set()
    last: object = None
    for order in given:
        mine = is_named(owner, order.author) if order.author else order.line not in maybe_quoted
        if not mine and order.said in own and order.said != last:
            copies.append(order)
            continue
        kept.append(order)
        if mine or not order.author:
            own.add(last := order.said)
    return kept, copies


def _may_be_meant(order: Order, role: Role, officer: str, said: Collection[object]) -> bool:
    """Of an order that does not count: it is a copy of none that does, or only a guess has set it aside."""
    if role is Role.STRUCK:
        return False
    guessed = role in (Role.SEEMS_QUOTED, Role.MARGIN, Role.REPEATED_ENDING)
    return order.said not in said or (guessed and (not officer or not order.author or is_named(officer, order.author)))


def _is_repeat(given: list[Order]) -> bool:
    first = next(index for index, order in enumerate(given) if order.said == given[-1].said)
    return any(order.said != given[-1].said for order in given[first:])


def _why(given: list[Order], officer: str, beside_unsigned: bool = True) -> Message | None:
    """Why the last of a formation's orders may not be the one that its officer means."""
    taken = given[-1]
    others = [order for order in given if order.said != taken.said]
    if not others:
        return None
    if _is_repeat(given):
        return _REPEAT
    if not taken.author or (beside_unsigned and not others[-1].author):
        return _UNSIGNED
    authors = {order.author for order in given if order.said == taken.said}
    if not any(is_named(officer, name) for name in authors) and any(order.author not in authors for order in others):
        return _OTHER_AUTHOR
    return None


def _why_on_the_page(given: list[Order], maybe_quoted: Collection[int]) -> Message | None:
    taken = given[-1]
    same = [order for order in given if order.said == taken.said]
    if len(same) < len(given) and any(order.line in maybe_quoted for order in same):
        return _MAY_BE_QUOTED
    return _OUT_OF_ORDER if max(reversed(given), key=lambda order: order.line).said != taken.said else None


def _doubted(taken: Order, beside: list[Order], why: Message) -> Order:
    texts = {order.said: order.text[:80] for order in reversed(beside) if order.said != taken.said}
    others: list[object] = [Message("“{text}”", text=text) for text in list(texts.values())[:_MOST_SHOWN]]
    doubt = Message(
        "taken for {number}, passing over {others}: {why}",
        number=taken.number,
        others=(*others, *["…"] * (len(texts) > _MOST_SHOWN)),
        why=why,
    )
    return replace(taken, doubt=Message("{one}; {other}", one=taken.doubt, other=doubt) if taken.doubt else doubt)


def order_warnings(position: Position, given: Iterable[Read], stored: Iterable[Read] = ()) -> list[Caution]:
    """About the orders just given. In a stored campaign, `stored` is all the turn's orders, these included."""
    orders = _valid(position, list(given))
    standing, in_force = standing_orders(position, orders)[0], standing_orders(position, stored)[0]
    found = []
    for order in orders:
        causes, officer, later = [], officer_of(position, order), in_force.get(order.key, order)
        if order.author and officer and not is_named(officer, order.author):
            causes.append(
                Message(
                    "it was posted by {author}, but the officer of {number} is {officer}",
                    author=order.author,
                    number=order.number,
                    officer=officer,
                )
            )
        if order is standing.get(order.key) and later.posted > order.posted and later.text != order.text:
            causes.append(Message("a later order stands in its place: {order}", order=later.text[:120]))
        elif order is standing.get(order.key):
            found += doubts([order])
        found += [Caution(order.side, order.line, order.text, cause) for cause in causes]
    return found
