"""The skirmish for people: documents, JSON, unit sheets and the picture of the table."""

from etatmajor.reports.skirmish.data import check_json, outcome_json, ruling_json
from etatmajor.reports.skirmish.documents import character_document, check_document, outcome_document
from etatmajor.reports.skirmish.picture import draw_roster
from etatmajor.reports.skirmish.sentences import sentence
from etatmajor.reports.skirmish.sheets import blank_sheets, unit_sheets

__all__ = [
    "blank_sheets",
    "character_document",
    "check_document",
    "check_json",
    "draw_roster",
    "outcome_document",
    "outcome_json",
    "ruling_json",
    "sentence",
    "unit_sheets",
]
