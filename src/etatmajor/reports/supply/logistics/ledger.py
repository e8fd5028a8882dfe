"""A side's ledger, as a document and as JSON."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import groupby
from typing import Any

from etatmajor.core import Term
from etatmajor.reports.document import Document, Heading, Paragraph, grid, section
from etatmajor.reports.language import Language
from etatmajor.reports.supply.words import Words
from etatmajor.supply.logistics.ledger import Store, holdings, store_of
from etatmajor.supply.position import Entry, Position

PURPOSES = {
    "fuel": Term("ledger", "Single fuel"),
    "formation fuel": Term("ledger", "Formation fuel"),
    "hq fuel": Term("ledger", "HQ fuel"),
    "barrage": Term("ledger", "Barrage"),
    "attack": Term("ledger", "Attack"),
    "defence": Term("ledger", "Defence"),
    "spent anyway": Term("ledger", "Too little for the combat, and spent anyway"),
    "eating": Term("ledger", "Eating off the map"),
    "refill": Term("ledger", "Refill of stocks"),
    "load": Term("ledger", "Loading"),
    "unload": Term("ledger", "Unloading"),
    "rail": Term("ledger", "By rail"),
    "transfer": Term("ledger", "Split of a transport"),
    "capture": Term("ledger", "Capture"),
    "demolition": Term("ledger", "Demolition"),
    "edit": Term("ledger", "Changed by hand"),
    "import": Term("ledger", "Imported"),
    "earlier": Term("ledger", "Sum of older entries"),
}


def store_name(store: Store, words: Words) -> str:
    return store.transport or words.place(store.dump or "")


def payer(store: Store, hq: str | None, words: Words) -> str:
    name = store_name(store, words)
    return words.say("{dump}, through {hq}", dump=name, hq=hq) if hq else name


def entries_table(entries: Iterable[Entry], words: Words) -> Document:
    rows = []
    for entry in entries:
        what = words.show(PURPOSES[entry.purpose]) + (f" ({entry.rule})" if entry.rule else "")
        what = words.say("{what}: {names}", what=what, names=words.some(entry.units)) if entry.units else what
        amount = ("+" if entry.tokens > 0 else "−") + words.sp(abs(entry.tokens))
        rows.append([what, payer(store_of(entry), entry.hq, words), amount])
    return grid([words.say("For"), words.say("Dump or transport"), words.say("Supply")], rows)


def ledger_document(
    position: Position, side: str, language: Language | None = None, turn: int | None = None
) -> Document:
    """The entries of one turn or of all, then what the side holds now."""
    words, own = Words(position, language), position.sides[side]
    document: Document = [Heading(words.say("Ledger of {side}", side=words.side(side)), 1)]
    for number, group in groupby(_entries(position, side, turn), lambda entry: entry.turn):
        entries = list(group)
        net = sum(entry.tokens for entry in entries)
        change = words.say("Net change: {amount}.", amount=("−" if net < 0 else "+") + words.sp(abs(net)))
        title = words.say("Turn {turn}", turn=number)
        document += section(title, [*entries_table(entries, words), Paragraph(change)])
    if len(document) == 1:
        document.append(
            Paragraph(words.say("Nothing was spent or received in turn {turn}.", turn=turn or position.turn))
        )
    held = [[store_name(store, words), words.sp(tokens)] for store, tokens in holdings(own).items() if tokens]
    document += section(words.say("On hand now"), grid([words.say("Dump or transport"), words.say("Supply")], held))
    if own.fueled:
        document.append(Paragraph(words.say("Fueled until the clean-up: {names}.", names=words.join(own.fueled))))
    return document


def ledger_json(position: Position, side: str, turn: int | None = None) -> dict[str, Any]:
    own = position.sides[side]
    return {
        "turn": position.turn,
        "entries": list(map(asdict, _entries(position, side, turn))),
        "dumps": dict(own.dumps),
        "loads": {name: transport.load for name, transport in own.transports.items()},
        "fueled": dict(own.fueled),
    }


def _entries(position: Position, side: str, turn: int | None) -> list[Entry]:
    return [entry for entry in position.sides[side].ledger if turn in (None, entry.turn)]
