"""The skirmish for people: documents, JSON, unit sheets and the table. Without a `language`, they are in English."""

from etatmajor.reports.skirmish.data import check_json, outcome_json
from etatmajor.reports.skirmish.documents import check_document, outcome_document
from etatmajor.reports.skirmish.picture import draw_roster
from etatmajor.reports.skirmish.sentences import sentence
from etatmajor.reports.skirmish.sheets import blank_sheets, unit_sheets

__all__ = [
    "blank_sheets",
    "check_document",
    "check_json",
    "draw_roster",
    "outcome_document",
    "outcome_json",
    "sentence",
    "unit_sheets",
]
