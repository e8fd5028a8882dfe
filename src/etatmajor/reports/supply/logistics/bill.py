"""A bill as a document, as JSON and as arrows on the map."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any, TypeVar

from etatmajor.core import Message, Term
from etatmajor.core.numbers import figure
from etatmajor.reports.document import Document, Heading, Paragraph, bullets, grid, section
from etatmajor.reports.language import Language
from etatmajor.reports.supply.logistics.ledger import entries_table, store_name
from etatmajor.reports.supply.map.routes import Arrow
from etatmajor.reports.supply.words import Words
from etatmajor.supply import Bill
from etatmajor.supply.logistics.spending.payments import Charge
from etatmajor.supply.logistics.stores import Way

T = TypeVar("T")

KINDS = {
    "fuel": Term("expense", "Move"),
    "barrage": Term("expense", "Barrage"),
    "facility": Term("expense", "Barrage of a facility"),
    "attack": Term("expense", "Attack"),
    "defend": Term("expense", "Defence"),
}
_FALLS = {
    "low": Message("These fall back on their stocks, which become low: {names} (S18)."),
    "exhausted": Message("These fall back on their stocks, which become exhausted: {names} (S18)."),
}
_WITHOUT = {
    "fuel": Message("These cannot move, as {cause}: {names} (S18)."),
    "barrage": Message("These cannot fire, as {cause}: {names} (S18)."),
    "attack": Message("These cannot attack, as their stocks are exhausted and {cause}: {names} (S18)."),
    "defend": Message("These defend unpaid, as their stocks are exhausted and {cause}: {names} (S18)."),
}
_CAUSES = {
    "no reach": Message("no supply is in their reach"),
    "too few": Message("too little is left in their reach"),
    "apart": Message("they share no HQ or dump with the units that fire"),
    "mode": Message("they are in reserve or strat mode"),
}


def bill_document(bill: Bill, language: Language | None = None) -> Document:
    """What a bill costs, who pays for each part, and what is left."""
    words = Words(bill.position, language)
    document: Document = [Heading(words.say("Bill of {side}", side=words.side(bill.side)), 1)]
    document.append(Paragraph(" ".join(verdict(bill, words))))
    for number, charge in enumerate(bill.charges, 1):
        title = words.say("{what}: {names}", what=KINDS[charge.expense.kind], names=price(charge, words))
        document += [Heading(f"{number}. {title}"), *charge_document(charge, words)]
    return document + left_document(bill, words)


def verdict(bill: Bill, words: Words) -> Iterator[str]:
    cost, spent = words.sp(bill.cost()), words.sp(sum(bill.spent.values()))
    if not bill.stocks and all(why == "mode" for charge in bill.charges for why in charge.unpaid.values()):
        yield words.say("You can afford it: it costs {amount}.", amount=cost)
    else:
        yield words.say("In full it would cost {cost}, and the dumps pay {spent}.", cost=cost, spent=spent)
    if bill.stocks:
        yield words.say("Falling back on stocks: {names}.", names=words.some(bill.stocks))
    if bill.unpaid:
        yield words.say("Not paid for: {names}.", names=words.some(bill.unpaid))
    if not bill.exact:
        yield words.say("This way of paying is legal, but it is not proved to be the best.")


def price(charge: Charge, words: Words) -> str:
    if charge.spent == charge.cost:
        return words.sp(charge.cost)
    return words.say("{spent} of {cost}", spent=words.sp(charge.spent), cost=words.sp(charge.cost))


def charge_document(charge: Charge, words: Words) -> Document:
    lines = [words.say(_FALLS[level].template, names=words.join(own)) for level, own in _by_value(charge.stocks)]
    without = _WITHOUT.get(charge.expense.kind, _WITHOUT["barrage"]).template
    lines += [words.say(without, cause=_CAUSES[why], names=words.join(own)) for why, own in _by_value(charge.unpaid)]
    for part, names in _by_value(charge.strengths):
        lines.append(words.say("These fight at {part} strength: {names}.", part=figure(part), names=words.join(names)))
    if charge.free:
        lines.append(words.say("These walk, or have fuel already: {names}.", names=words.some(charge.free)))
    if moves := [f"{name} → {words.place(to)}" for name, to in charge.expense.to.items() if name not in charge.unpaid]:
        lines.append(words.say("The rest of the bill is counted after these moves: {moves}.", moves=tuple(moves)))
    table = entries_table([payment.entry for payment in charge.payments], words)
    return [*table, *bullets(lines)]


def left_document(bill: Bill, words: Words) -> Document:
    spent, left = bill.spent, bill.left
    rows = [
        [store_name(store, words), words.sp(left[store] + tokens), words.sp(tokens), words.sp(left[store])]
        for store, tokens in spent.items()
    ]
    header = [words.say("Dump or transport"), words.say("Before"), words.say("Spent"), words.say("Left")]
    total = words.say("The side keeps {amount} in all.", amount=words.sp(sum(left.values())))
    blocks = [*grid(header, rows), Paragraph(total)]
    if bill.exposed:
        hexes = words.some(map(words.place, bill.exposed))
        blocks.append(Paragraph(words.say("These hexes could no longer pay for a defence: {hexes}.", hexes=hexes)))
    return section(words.say("Left for the enemy’s turn"), blocks)


def bill_routes(bill: Bill, words: Words) -> list[Arrow]:
    """The ways of the tokens, each once, and the planned moves. One way from each store says what that store pays."""
    ways: dict[Way, str] = {}
    spent = Counter[str]()
    payments = [payment for charge in bill.charges for payment in charge.payments]
    for payment in payments:
        for hex in {way.hexes[0] for way in payment.ways if way.kind == "draw"}:
            spent[hex] -= payment.entry.tokens
    for way in (way for payment in payments for way in payment.ways):
        ways.setdefault(way, words.sp(spent.pop(way.hexes[0])) if way.kind == "draw" and spent[way.hexes[0]] else "")
    routes: list[Arrow] = [{"hexes": way.hexes, "label": label, "kind": way.kind} for way, label in ways.items()]
    at, moves = {name: unit.hex for name, unit in bill.survey.units.items()}, dict[tuple[str, str], None]()
    for charge in bill.charges:
        for name, to in charge.expense.to.items():
            if name not in charge.unpaid and at[name] != to:
                moves[at[name], to], at[name] = None, to
    return routes + [{"hexes": hexes, "label": "", "kind": "move"} for hexes in moves]


def bill_json(bill: Bill) -> dict[str, Any]:
    """A bill as plain values, for JSON."""
    spent, left = bill.spent.items(), bill.left.items()
    return {
        "fuel": bill.cost("fuel"),
        "barrage": bill.cost("barrage", "facility"),
        "combat": bill.cost("attack", "defend"),
        "tokens": {store.dump: tokens for store, tokens in spent if store.dump},
        "stocks": bill.stocks,
        "unpaid": bill.unpaid,
        "loads": {store.transport: tokens for store, tokens in spent if store.transport},
        "left": {
            "dumps": {store.dump: tokens for store, tokens in left if store.dump},
            "loads": {store.transport: tokens for store, tokens in left if store.transport},
        },
        "exposed": bill.exposed,
        "expenses": [
            asdict(charge.expense)
            | {"cost": charge.cost, "payments": [asdict(payment.entry) for payment in charge.payments]}
            | {"free": charge.free, "stocks": charge.stocks, "unpaid": charge.unpaid}
            | {"strengths": {name: float(part) for name, part in charge.strengths.items()}}
            for charge in bill.charges
        ],
        "exact": bill.exact,
    }


def _by_value(values: Mapping[str, T]) -> list[tuple[T, list[str]]]:
    names = defaultdict(list)
    for name, value in values.items():
        names[value].append(name)
    return list(names.items())
