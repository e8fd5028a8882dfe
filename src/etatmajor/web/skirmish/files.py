"""A roster's page of files, and its downloads."""

from functools import partial
from pathlib import Path

from django.http import HttpResponse

from etatmajor.core.time_limit import time_limit
from etatmajor.formats.skirmish import roster_to_toml
from etatmajor.reports.skirmish import blank_sheets, draw_roster, unit_sheets
from etatmajor.reports.skirmish.sheets import printing_megabytes
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.store.drawing import within_memory, within_time
from etatmajor.web.common.documents import Opened, document_page, files_page
from etatmajor.web.common.importing import table_download, table_links
from etatmajor.web.common.pages import download, language, say


@document_page(SavedRoster)
def page(opened: Opened[SavedRoster]) -> HttpResponse:
    downloads = [
        (opened.url("file", "sheets.pdf"), say("Print the sheets (PDF)")),
        (opened.url("file", "sheets.pdf", paper="letter"), say("Sheets on Letter paper")),
        (opened.url("file", "blank.pdf"), say("Blank sheets")),
        (opened.url("file", "roster.toml"), say("The whole roster (TOML)")),
        *table_links(opened, "roster"),
        (opened.url("file", "table.svg"), say("Picture (SVG)")),
    ]
    note = say("TOML holds everything. A spreadsheet holds the figures; import it into this roster to keep the rest.")
    return files_page(opened, [(opened.url("import"), say("Import a file"))], downloads, note)


@document_page(SavedRoster)
def file(opened: Opened[SavedRoster], name: str) -> HttpResponse:
    roster, spoken, query = opened.read().roster, language(), opened.request.GET
    named, paper = opened.work.name + Path(name).suffix, "letter" if query.get("paper") == "letter" else "a4"
    match name:
        case "roster.toml":
            return download(roster_to_toml(roster), named)
        case "sheets.pdf":
            units = query.getlist("unit")
            printing = partial(within_time, partial(unit_sheets, roster, language=spoken, paper=paper, units=units))
            return download(within_memory(printing, printing_megabytes(roster, units)), named, "application/pdf")
        case "blank.pdf":
            return download(
                blank_sheets(language=spoken, paper=paper, settings=roster.settings), name, "application/pdf"
            )
        case "table.svg":
            with time_limit():
                return download(draw_roster(roster, language=spoken), named, "image/svg+xml")
    return table_download(opened.read(), name, named)
