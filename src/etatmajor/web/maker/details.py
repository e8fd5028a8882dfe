"""The parts of a map that are not clicked on: its seas, its first turn, and its tables."""

import datetime
from dataclasses import replace
from pathlib import Path
from typing import Any

from django import forms
from django.http import Http404, HttpResponse

from etatmajor.campaign import Position, making, view
from etatmajor.campaign.calendar import FIRST_DAYS
from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message, Term
from etatmajor.formats import tables
from etatmajor.formats.campaign.writing import position_to_plain
from etatmajor.formats.spreadsheet import spreadsheet
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.tables import table_document
from etatmajor.web.maker import drafts
from etatmajor.web.pages import Data, choice_field, download, language, say, tick_field
from etatmajor.web.preview import Understood, preview_page
from etatmajor.web.works import WRITERS, Opened, work_page

_WEATHERS = {
    "atlantic": Term("weather", "Atlantic"),
    "arctic": Term("weather", "Arctic"),
    "mediterranean": Term("weather", "Mediterranean"),
}
_TITLES = {"regions": Term("sheet", "Regions"), "formations": Term("sheet", "Formations")}


@work_page(drafts.KIND, WRITERS)
def sea(opened: Opened) -> HttpResponse:
    position = drafts.position_of(opened.work)
    if not (found := position.map.seas.get(opened.request.GET.get("sea", ""))):
        raise Http404
    words, name = Wording(view(position), language()), found.id

    def act(data: Data) -> str:
        def edit(it: Position) -> Position:
            return (
                making.remove_sea(it, name)
                if data["remove"]
                else making.change_sea(it, name, data["weather"], data["joins"])
            )

        drafts.change(opened.work, edit, opened.work.version)
        return opened.url()

    weathers = [(each, words.term(_WEATHERS, each)) for each in position.settings.sea_modifiers]
    others = [(each.id, words.name(each) or each.id) for each in position.map.seas.values() if each is not found]
    fields = {
        "weather": choice_field(say("Its weather"), weathers, initial=found.weather),
        "joins": forms.MultipleChoiceField(
            label=say("The seas that it opens onto") if others else "",
            choices=others,
            initial=found.joins,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        ),
        "remove": tick_field(say("Remove this sea")),
    }
    return opened.form(words.name(found) or name, fields, act)


@work_page(drafts.KIND, WRITERS)
def first_turn(opened: Opened) -> HttpResponse:
    def act(data: Data) -> str:
        day: datetime.date = data["date"]
        start = day.replace(day=max(first for first in FIRST_DAYS if first <= day.day))
        if start.year == datetime.MAXYEAR:
            raise refusal(Message("that date is too far ahead"))
        drafts.change(opened.work, lambda it: replace(it, date=start))
        return opened.url()

    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    field = forms.DateField(label=say("Any day in it"), initial=drafts.position_of(opened.work).date, widget=widget)
    return opened.form(say("The first turn"), {"date": field}, act)


def _kind(name: str, position: Position) -> tables.Kind[Position]:
    if name not in _TITLES or (name == "formations" and not position.owners):
        raise Http404
    if name == "formations":
        return tables.Formations(position)
    return tables.Regions(position if position.owners else None)


@work_page(drafts.KIND)
def export_table(opened: Opened, name: str) -> HttpResponse:
    file = Path(name)
    if file.suffix not in (".csv", ".xlsx"):
        raise Http404
    rows = tables.export_table(_kind(file.stem, drafts.position_of(opened.work)), language().code)
    return download(spreadsheet(file, rows, language().show(_TITLES[file.stem]), language().code), name)


@work_page(drafts.KIND, WRITERS)
def import_table(opened: Opened, name: str) -> HttpResponse:
    position = drafts.position_of(opened.work)
    kind = _kind(name, position)

    def read(content: bytes, file: str, data: Data) -> Understood:
        options = tables.Options(replace=data["replace"], language=language().code)
        imported = tables.decode_table(content, kind, options, file)
        result = position_to_plain(replace(imported.game, date=position.date))
        return Understood(table_document(imported, language()), {"position": result, "version": opened.work.version})

    def apply(payload: Any) -> str:
        drafts.change(opened.work, lambda _: drafts.from_data(payload["position"]), payload["version"])
        return opened.url()

    return preview_page(
        opened.request,
        language().show(_TITLES[name]),
        {"replace": tick_field(say("Remove what the table does not list."))},
        read,
        apply,
        intro=say("CSV, xlsx or copied cells. The quickest start is to download the table, edit it, and send it back."),
        links=[
            (opened.url("export", f"{name}.{each}"), say("Download as {format}", format=each))
            for each in ("xlsx", "csv")
        ],
        back=opened.url(),
    )
