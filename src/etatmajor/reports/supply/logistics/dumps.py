"""The dumps and loads in a unit's reach."""

from collections.abc import Iterable
from typing import Any

from etatmajor.reports.document import Document, Heading, Paragraph, bullets
from etatmajor.reports.language import Language
from etatmajor.reports.supply.logistics.ledger import store_name
from etatmajor.reports.supply.words import Words
from etatmajor.supply.logistics.stores import Stores
from etatmajor.supply.search.suppliers import Survey


def reach_lines(survey: Survey, name: str, words: Words) -> list[str]:
    """The total, then a line for each store."""
    stores, lines = Stores(survey), []
    reach = stores.in_reach(survey.units[name])
    for store, access in reach.items():
        link = access.throw or access.draw
        values = {"dump": store_name(store, words), "amount": words.sp(stores.tokens[store])}
        values["points"] = words.points(survey.ground.points[link.cost], link.mobility)
        if access.hq:
            lines.append(words.say("{dump}: {amount}, thrown by {hq} for {points}", hq=access.hq, **values))
        else:
            lines.append(words.say("{dump}: {amount}, drawn for {points}", **values))
    total = words.sp(sum(stores.tokens[store] for store in reach))
    return [
        words.say("In its reach: {amount}", amount=total) if reach else words.say("No dump is in its reach."),
        *lines,
    ]


def dumps_document(survey: Survey, names: Iterable[str], language: Language | None = None) -> Document:
    words, document = Words(survey.position, language), Document()
    for name in names:
        total, *lines = reach_lines(survey, name, words)
        document += [
            Heading(f"{name} ({survey.units[name].hex})"),
            Paragraph(total),
            *bullets(lines),
        ]
    return document


def dumps_json(survey: Survey, names: Iterable[str]) -> dict[str, Any]:
    stores = Stores(survey)
    return {
        "units": {
            name: [
                store._asdict() | {"hex": stores.hex(store), "tokens": stores.tokens[store], "hq": access.hq}
                for store, access in stores.in_reach(survey.units[name]).items()
            ]
            for name in names
        }
    }
