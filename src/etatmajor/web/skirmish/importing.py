"""Rosters from files or pasted cells."""

import re
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from etatmajor.formats.skirmish import parse_roster, roster_from_data, roster_to_data
from etatmajor.formats.spreadsheets.skirmish import Figures
from etatmajor.formats.text import decode
from etatmajor.reports.document import Document
from etatmajor.reports.skirmish import check_document
from etatmajor.skirmish import Roster, check
from etatmajor.store.club.models import Person
from etatmajor.web.common.documents import WRITERS, Opened, own_page, work_page
from etatmajor.web.common.pages import Data, language, say
from etatmajor.web.common.preview import Understood, preview_page
from etatmajor.web.common.spreadsheets import read_sent_table, table_fields, table_links
from etatmajor.web.common.uploads import parsable
from etatmajor.web.skirmish import saving


@own_page
def new_from_file(request: HttpRequest, person: Person) -> HttpResponse:
    def read(content: bytes, file: str, data: Data) -> Understood:
        roster, document = _read(content, file, data, None)
        return Understood(document, [roster_to_data(roster), roster.title or Path(file).stem or say("Roster")])

    def apply(payload: Any) -> str:
        tables, name = payload
        return reverse("skirmish:open", args=[saving.create_work(person, name, roster_from_data(tables)).token])

    intro = say(
        "A TOML roster, or a table with a row for each figure, under headings such as Unit, Side, Unit kind, Count, "
        "Type, Weapon, Morale."
    )
    fields, back = table_fields(replace=False), reverse("skirmish:list")
    return preview_page(request, say("Import a file"), fields, read, apply, intro=intro, back=back)


@work_page(saving.KIND, WRITERS)
def into_roster(opened: Opened) -> HttpResponse:
    def read(content: bytes, file: str, data: Data) -> Understood:
        roster, document = _read(content, file, data, saving.roster_of(opened.work))
        return Understood(document, [roster_to_data(roster), opened.work.version])

    def apply(payload: Any) -> str:
        tables, version = payload
        saving.save(opened.work, lambda _: roster_from_data(tables), version)
        return opened.url()

    return preview_page(
        opened.request,
        say("Import a file"),
        table_fields(),
        read,
        apply,
        intro=say("A table adds or updates the units that it lists. A TOML file takes the place of the whole roster."),
        links=table_links(opened, "roster", Figures),
        back=opened.url("files"),
    )


def _read(content: bytes, file: str, data: Data, into: Roster | None) -> tuple[Roster, Document]:
    """A roster that is pasted, or that Notepad has saved as .txt, is known by the heading of a unit."""
    if not file.lower().endswith(".toml") and not re.search(rb"^\[units[.\]]", content, re.MULTILINE):
        roster, document = read_sent_table(Figures(into), content, file, data)
        saving.check_size(roster)
        return roster, document
    roster = parse_roster(decode(parsable(content, file), file), name=file)
    saving.check_size(roster)
    return roster, check_document(roster, check(roster), language=language())
