"""What an import understood, as a document and as JSON."""

from typing import Any, cast

from etatmajor.campaign import NEUTRAL
from etatmajor.core import Message, Term
from etatmajor.core.imports import Import
from etatmajor.core.names import upper_first
from etatmajor.reports.document import Document, Heading, Paragraph, bullets, grid, section
from etatmajor.reports.language import Language

FORMATS = {
    "triplea": Message("A TripleA map, as a campaign position."),
    "tiled": Message("A Tiled map, as a supply map."),
    "vassal": Message("A VASSAL game, as a supply position."),
}
COUNTS = {
    "regions": Term("import count", "Land regions"),
    "borders": Term("import count", "Land borders"),
    "seas": Term("import count", "Sea zones"),
    "coastal": Term("import count", "Regions with a coast"),
    "canals": Term("import count", "Canals and straits"),
    "owned": Term("import count", "Regions that a player owns"),
    "unconnected": Term("import count", "Regions that touch nothing"),
    "formations": Term("import count", "Formations"),
    "hexes": Term("import count", "Hexes"),
    "places": Term("import count", "Places"),
    "lines": Term("import count", "Stretches of road and railway"),
    "pieces": Term("import count", "Pieces in the game"),
    "on_map": Term("import count", "Pieces on the map"),
    "stacks": Term("import count", "Stacks on the map"),
    "on_hexes": Term("import count", "Pieces on hexes"),
    "units": Term("import count", "Combat units"),
    "steps": Term("import count", "Steps of the log played"),
}


def import_document(found: Import, language: Language) -> Document:
    rows = [(language.show(COUNTS[name]), count) for name, count in found.counts.items() if count]
    warnings = [upper_first(text) for text in map(language.show, found.warnings)]
    return [
        Heading(found.title, 1),
        Paragraph(language.show(FORMATS[found.format])),
        *grid([language.show(Term("import count", "Found")), language.show(Term("import count", "Number"))], rows),
        *section(language.say("Sides"), _sides(found, language)),
        *section(language.say("To check, and not carried over"), bullets(warnings)),
    ]


def _sides(found: Import, language: Language) -> Document:
    if not (players := cast(list[dict[str, Any]], found.details.get("players"))):
        return []
    rows = []
    for side in (*cast(list[str], found.details["sides"]), NEUTRAL):
        own = [player for player in players if player["side"] == side]
        names = ", ".join(player["name"] for player in own)
        if own or side != NEUTRAL:
            shown = language.say("Neutral") if side == NEUTRAL else side
            rows.append((shown, names, sum(player["regions"] for player in own)))
    return grid([language.say("Side"), language.say("Players"), language.show(COUNTS["regions"])], rows)


def import_json(found: Import, language: Language) -> dict[str, object]:
    return {
        "format": found.format,
        "game": found.game,
        "title": found.title,
        **found.counts,
        "files": list(found.files),
        "warnings": [language.show(warning) for warning in found.warnings],
        **found.details,
    }
