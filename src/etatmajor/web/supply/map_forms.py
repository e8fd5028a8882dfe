"""The forms of a board's map: a new one, its grid and scan, and the cost table."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from etatmajor.core.errors import InputError, refusal
from etatmajor.core.messages import Message
from etatmajor.formats.importing.terrain import OPEN, all_usual_costs
from etatmajor.formats.supply.numbering import grid_entries
from etatmajor.formats.supply.reading import position_from
from etatmajor.formats.supply.uploads import scan_from
from etatmajor.formats.supply.values import written
from etatmajor.formats.toml import dotted
from etatmajor.formats.validation import Source
from etatmajor.reports.supply.words import MOBILITIES, Words
from etatmajor.store.club.models import Person
from etatmajor.supply import Position
from etatmajor.supply.map import Costs, MapImage
from etatmajor.web.common.documents import WRITERS, Opened, own_page, work_page
from etatmajor.web.common.pages import (
    Data,
    Fields,
    causes,
    choice_field,
    form_page,
    language,
    say,
    text_field,
    tick_field,
)
from etatmajor.web.common.setting_fields import labelled
from etatmajor.web.supply import saved
from etatmajor.web.supply.forms import board_form
from etatmajor.web.supply.saved import KIND, Board

_SPARE_ROWS = 3


@own_page
def new_map(request: HttpRequest, person: Person) -> HttpResponse:
    def act(data: Data) -> str:
        if data["one"] == data["other"]:
            raise refusal(Message("two sides have the same name"))
        keys = {
            "map": _grid_keys(data) | {"terrain": OPEN},
            "costs": {kind: _cost_row(row) for kind, row in all_usual_costs().items()},
            "sides": {data["one"]: {}, data["other"]: {}},
        }
        with labelled(_grid_labels()):
            position = position_from(Source(keys))
        work = saved.create(person, data["name"], _scanned(position, data["scan"]))
        return reverse("supply:open", args=[work.token]) + "#tab=paint"

    fields = {
        "name": text_field(say("Name"), 80),
        "scan": _scan_field(),
        **_grid_fields({"first": "01.01", "last": "30.20", "low_columns": "even"}),
        "one": text_field(say("First side"), 40, initial=say("Allies")),
        "other": text_field(say("Second side"), 40, initial=say("Axis")),
    }
    intro = say("With a scan, give only the first and last hex: fitting the grid finds how the numbers run.")
    return form_page(request, say("A new map"), fields, act, intro=intro, back=reverse("supply:list"))


@work_page(KIND, WRITERS)
def grid(opened: Opened) -> HttpResponse:
    board = saved.board_of(opened.work)
    keys, has_scan = grid_entries(board.position.map.grid), bool(board.data["scan"])

    def make(board: Board, data: Data) -> Board:
        def regrid(file: Data) -> None:
            file["map"] = {key: value for key, value in file["map"].items() if key not in keys} | _grid_keys(data)

        with labelled(_grid_labels()):
            made = board if "sheets" in keys else board.edited(regrid)
        if data["scan"] or data.get("no_scan"):
            return made.replaced(_scanned(made.position, data["scan"]))
        if has_scan and made.position.map.grid != board.position.map.grid:  # the fit was of the former grid
            return made.having(made.position, scan=board.data["scan"] | {"first": None, "last": None})
        return made

    fields = {
        "scan": _scan_field(),
        **({"no_scan": tick_field(say("Remove the scan"))} if has_scan else {}),
        **({} if "sheets" in keys else _grid_fields(keys)),
    }
    return board_form(opened, say("Scan and grid"), fields, make)


def _scan_field() -> forms.FileField:
    widget = forms.FileInput({"accept": "image/png,image/jpeg"})
    return forms.FileField(label=say("A scan of your map, as PNG or JPEG (optional)"), required=False, widget=widget)


def _scanned(position: Position, upload: Any) -> Position:
    image: MapImage | None = scan_from(upload.read(), upload.name) if upload else None
    return replace(position, map=replace(position.map, image=image))


def _grid_labels() -> dict[str, str]:
    return {
        "map.first": say("First hex: the lowest column and row"),
        "map.last": say("Last hex: the highest column and row"),
    }


def _grid_fields(keys: Data) -> Fields:
    stagger = [("even", say("even")), ("odd", say("odd"))]
    return {
        "first": text_field(_grid_labels()["map.first"], 20, initial=keys["first"]),
        "last": text_field(_grid_labels()["map.last"], 20, initial=keys["last"]),
        "shifted": choice_field(
            say("Columns that sit lower (or rows that sit to the right)"),
            stagger,
            initial=keys.get("low_columns") or keys["right_rows"],
        ),
        "pointy": tick_field(say("Hexes have pointy tops"), bool(keys.get("tops"))),
        "down": tick_field(say("Rows count downward"), bool(keys.get("rows"))),
        "left": tick_field(say("Columns count leftward"), bool(keys.get("columns"))),
    }


def _grid_keys(data: Data) -> Data:
    return {
        "first": data["first"],
        "last": data["last"],
        "tops": "pointy" if data["pointy"] else "flat",
        "right_rows" if data["pointy"] else "low_columns": data["shifted"],
        "rows": "down" if data["down"] else "up",
        "columns": "left" if data["left"] else "right",
    }


@work_page(KIND, WRITERS)
def costs(opened: Opened) -> HttpResponse:
    post, errors, position = opened.request.POST, [], saved.board_of(opened.work).position
    words, table = Words(position, language()), position.map.costs
    rows = [[kind, *map(str, _cost_row(row, say("no")).values())] for kind, row in table.items()]
    rows += [[""] * 4] * _SPARE_ROWS
    if post:
        rows = [list(row) for row in zip(*map(post.getlist, ("kind", *MOBILITIES)), strict=False)]
        typed = {kind: dict(zip(MOBILITIES, row, strict=True)) for kind, *row in rows if kind.strip() and any(row)}
        labels = {
            dotted(("costs", kind, mobility)): f"{words.kind(kind)}, {words.show(name)}"
            for kind in typed
            for mobility, name in MOBILITIES.items()
        }
        try:
            with labelled(labels):
                saved.change(opened.work, lambda board: board.edited(lambda file: file.update(costs=typed)))
            return redirect(opened.url())
        except InputError as error:
            errors = causes(error)
    names = list(map(words.show, MOBILITIES.values()))
    shown = [
        (kind, kind in table and words.kind(kind), zip(MOBILITIES, names, row, strict=True)) for kind, *row in rows
    ]
    return opened.render(
        "supply/costs.html", say("Cost table"), 400 if errors else 200, rows=shown, names=names, errors=errors
    )


def _cost_row(row: Costs, prohibited: str = "no") -> Data:
    """A file reads that word in each of the three languages."""
    return {mobility: prohibited if cost is None else written(cost) for mobility, cost in row.items()}
