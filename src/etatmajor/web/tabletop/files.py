"""Rosters out as files, and in from files or pasted cells, with a look at what was understood first."""

import json
from pathlib import Path

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.formats import tables
from etatmajor.formats.skirmish import parse_roster, roster_from_data, roster_to_data, roster_to_toml
from etatmajor.formats.spreadsheet import spreadsheet
from etatmajor.formats.text import MAX_MEGABYTES, decode, file_error
from etatmajor.reports.document import Bullets, Document
from etatmajor.reports.skirmish import blank_sheets, check_document, draw_roster, unit_sheets
from etatmajor.reports.tables import changes_table
from etatmajor.skirmish import Roster, check
from etatmajor.web.pages import Data, Fields, download, form_page, html, language, person_of, say, tick_field
from etatmajor.web.tabletop import saving
from etatmajor.web.tabletop.live import Form
from etatmajor.web.works import Opened


def file(opened: Opened, name: str) -> HttpResponse:
    roster, spoken, query = saving.roster_of(opened.work), language(), opened.request.GET
    named, paper = opened.work.name + Path(name).suffix, "letter" if query.get("paper") == "letter" else "a4"
    match name:
        case "roster.toml":
            return download(roster_to_toml(roster), named)
        case "roster.csv" | "roster.xlsx":
            rows = tables.export_table(tables.Figures(roster), spoken.code)
            return download(spreadsheet(Path(name), rows, say("Roster"), spoken.code), named)
        case "sheets.pdf":
            return download(
                unit_sheets(roster, language=spoken, paper=paper, units=query.getlist("unit")), named, "application/pdf"
            )
        case "blank.pdf":
            return download(
                blank_sheets(language=spoken, paper=paper, settings=roster.settings), name, "application/pdf"
            )
        case "table.svg":
            return download(draw_roster(roster, language=spoken), named, "image/svg+xml")
    raise Http404


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    """A new roster."""
    if "understood" in request.POST and (person := person_of(request)):
        roster = _confirmed(request)
        work = saving.create_work(person, roster.title or request.POST.get("name") or say("Roster"), roster)
        return redirect("skirmish:open", work.token)
    back = reverse("skirmish:list")
    return form_page(
        request, say("Import"), _fields(), lambda data: _preview(request, data), back=back, submit=say("Preview")
    )


def merge(opened: Opened) -> HttpResponse:
    """A table's rows into this roster, or a roster file in its place."""
    request = opened.request
    if "understood" in request.POST:
        version = Form(dict(request.POST.lists())).number("version")
        saving.save(opened.work, lambda _: _confirmed(request), version)
        return redirect(opened.url())
    fields = {**_fields(), "replace": tick_field(say("Remove the units of these sides that the table does not list"))}
    intro = say("A table adds or updates the units that it lists. A TOML file takes the place of the whole roster.")
    return opened.form(
        say("Import"), fields, lambda data: _preview(request, data, opened), intro=intro, submit=say("Preview")
    )


def _fields() -> Fields:
    columns = say("A row for each figure, under headings such as Unit, Side, Unit kind, Count, Type, Weapon, Morale.")
    return {
        "file": forms.FileField(label=say("A roster file: TOML, CSV or xlsx"), required=False),
        "text": forms.CharField(
            label=say("Or cells pasted from a spreadsheet"),
            help_text=columns,
            required=False,
            strip=False,
            widget=forms.Textarea({"rows": 8, "wrap": "off"}),
        ),
    }


def _preview(request: HttpRequest, data: Data, opened: Opened | None = None) -> HttpResponse:
    roster, document = _read(data, saving.roster_of(opened.work) if opened else None)
    context = {
        "title": say("What was understood"),
        "body": html(document),
        "understood": json.dumps(roster_to_data(roster), separators=(",", ":")),
        "name": Path(data["file"].name).stem if data["file"] else "",
        "opened": opened,
    }
    return render(request, "tabletop/preview.html", context)


def _read(data: Data, into: Roster | None) -> tuple[Roster, Document]:
    kind, options = tables.Figures(into), tables.Options(replace=bool(data.get("replace")), language=language().code)
    if bool(sent := data["file"]) == bool(data["text"].strip()):
        raise refusal(Message("choose a file or paste cells, one or the other"))
    if not sent:
        return _described(tables.parse_table(data["text"], kind, options))
    if sent.size > MAX_MEGABYTES * 2**20:
        raise file_error(sent.name, Message("the file is larger than the limit of {limit} MB", limit=MAX_MEGABYTES))
    if not sent.name.lower().endswith(".toml"):
        return _described(tables.decode_table(sent.read(), kind, options, sent.name))
    roster = parse_roster(decode(sent.read(), sent.name), name=sent.name)
    return roster, check_document(roster, check(roster), language=language())


def _described(imported: tables.Imported[Roster]) -> tuple[Roster, Document]:
    notes: Document = [Bullets(list(map(language().show, imported.notes)))] if imported.notes else []
    return imported.game, [*notes, *changes_table(imported, language())]


def _confirmed(request: HttpRequest) -> Roster:
    """What the preview showed. It has been through the browser, so it is read again."""
    try:
        data = json.loads(request.POST["understood"])
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise refusal(Message("the preview came back damaged; import the file again"))
    return roster_from_data(data)
