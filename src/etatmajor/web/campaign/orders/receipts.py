"""What became of each order that was sent, in sentences."""

import re
from typing import NamedTuple

from django.contrib import messages

from etatmajor.campaign import Order, Refusal
from etatmajor.campaign.model.orders import Caution
from etatmajor.core import Message
from etatmajor.formats.spreadsheets.cells import clean_text
from etatmajor.store.club.orders import Conflict, Receipt
from etatmajor.web.campaign.visit import Visit
from etatmajor.web.common.pages import say

_MOST_LISTED = 6  # taken orders before they are counted too, and lines of chat before they are only counted
_MOST_LINES = 200


class Line(NamedTuple):
    level: str  # error, warning or success
    text: str


def receipt_lines(visit: Visit, receipt: Receipt, typed: str = "", trial: bool = False) -> list[Line]:
    """What needs attention comes first. A `trial` has sent nothing."""
    order = visit.words.order
    errors = [_about(each.order, conflict_cause(visit, each)) for each in receipt.conflicts]
    errors += [_about(each, Message("refused: {cause}", cause=each.cause)) for each in receipt.refused]
    warnings = [_about(each, each.cause) for each in receipt.cautions]
    warnings += [
        _about(each, Message("a later order for this formation counts instead")) for each in receipt.superseded
    ]
    warnings += _passed_over(receipt, typed)
    if trial:
        done = [say("Tried: {order}", order=order(each)) for each in receipt.taken]
    else:
        done = [say("Orders taken: {count}.", count=len(receipt.taken))] * (len(receipt.taken) > _MOST_LISTED)
        done += [say("Order received: {order}", order=order(each)) for each in receipt.taken]
    done += [say("Unchanged, as it was already given: {order}", order=order(each)) for each in receipt.unchanged]
    groups = {"error": errors, "warning": warnings, "success": done}
    return [Line(level, text) for level, texts in groups.items() for text in _shortened(texts)]


def announce(visit: Visit, lines: list[Line]) -> None:
    """On the next page."""
    for level, text in lines:
        messages.add_message(visit.request, messages.SUCCESS if level == "success" else messages.WARNING, text)


def conflict_cause(visit: Visit, conflict: Conflict) -> Message:
    return Message(
        "not taken, because {author} has just given another order: {order}",
        author=conflict.author,
        order=visit.words.order(conflict.standing),
    )


def _about(each: Order | Refusal | Caution, what: Message) -> str:
    if not each.line:  # it was picked, not typed
        return say("{why}: {text}", why=each.text[:120], text=what)
    return say("Line {line}, “{text}”: {what}", line=each.line, text=each.text[:120], what=what)


def _shortened(texts: list[str]) -> list[str]:
    more = len(texts) - _MOST_LINES
    return [*texts[:_MOST_LINES], say("And {count} more.", count=more)] if more > 0 else texts


def _passed_over(receipt: Receipt, typed: str) -> list[str]:
    orders = [*receipt.taken, *receipt.unchanged, *receipt.superseded, *(each.order for each in receipt.conflicts)]
    read = {each.line for each in orders} | {each.line for each in receipt.refused}
    lines = enumerate(clean_text(typed).split("\n"), 1)
    rest = [(number, text.strip()) for number, text in lines if number not in read and re.match(r"\s*[^\s#]", text)]
    starts = {each.line: each.text for each in orders}  # an order may wrap, and its text then has all its lines
    rest = [(at, text) for at, text in rest if not any(text in starts.get(at - back, "") for back in range(1, 6))]
    if len(rest) > _MOST_LISTED:
        numbers = [number for number, _ in rest]
        listed = [*numbers[:40], "…"] if len(numbers) > 40 else numbers
        return [say("These lines hold no order, and are passed over: {lines}", lines=listed)]
    what = Message("this is not an order, and is passed over")
    return [say("Line {line}, “{text}”: {what}", line=number, text=text[:120], what=what) for number, text in rest]
