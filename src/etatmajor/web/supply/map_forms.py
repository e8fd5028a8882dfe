"""The forms of a board's map: a new one, and its grid and scan."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import reverse

from etatmajor.formats.importing.terrain import blank_map
from etatmajor.formats.supply.numbering import grid_entries, read_grid
from etatmajor.formats.supply.uploads import scan_from
from etatmajor.formats.validation import Source
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Position
from etatmajor.supply.editing.map import change_grid
from etatmajor.supply.editing.pieces import set_sides
from etatmajor.supply.grid import Grid
from etatmajor.supply.map import MapImage
from etatmajor.web.common.documents import create
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import picture_field
from etatmajor.web.common.pages import Data, Fields, choice_field, form_page, say, text_field, tick_field
from etatmajor.web.supply.fields import refuse_by_label


@login_required
def new_map(request: HttpRequest) -> HttpResponse:
    def act(data: Data) -> str:
        blank = Board.new(Position(blank_map(_grid(data)), {}))
        board = blank.edited(set_sides, [(data["one"], ()), (data["other"], ())], "traced").with_scan(_scan(data))
        return create(request, data["name"], board) + "#tab=paint"

    fields = {
        "name": text_field(say("Name"), 80),
        "scan": _scan_field(),
        **_grid_fields({"first": "01.01", "last": "30.20", "low_columns": "even"}),
        "one": text_field(say("First side"), 40, initial=say("Allies")),
        "other": text_field(say("Second side"), 40, initial=say("Axis")),
    }
    intro = say("With a scan, give only the first and last hex: fitting the grid finds how the numbers run.")
    return form_page(request, say("A new map"), fields, act, intro=intro, back=reverse("supply:list"))


@edit_page(Board)
def grid(board: Board, query: QueryDict) -> Edit[Board]:
    keys = grid_entries(board.map.grid)

    def make(data: Data) -> Board:
        made = board if "sheets" in keys else board.edited(change_grid, _grid(data), data["crop"])
        return made.with_scan(_scan(data)) if data["scan"] or data.get("no_scan") else made

    fields = {
        "scan": _scan_field(),
        **({"no_scan": tick_field(say("Remove the scan"))} if board.scan else {}),
        **({} if "sheets" in keys else {**_grid_fields(keys), "crop": tick_field(say("Remove what does not fit"))}),
    }
    return Edit(say("Scan and grid"), fields, make)


def _scan_field() -> forms.FileField:
    return picture_field(say("A scan of your map, as PNG or JPEG (optional)"))


def _scan(data: Data) -> MapImage | None:
    return scan_from(b"".join(data["scan"].chunks()), data["scan"].name) if data["scan"] else None


def _grid_labels() -> dict[str, str]:
    return {"first": say("First hex: the lowest column and row"), "last": say("Last hex: the highest column and row")}


def _grid_fields(keys: Data) -> Fields:
    stagger = [("even", say("even")), ("odd", say("odd"))]
    return {
        "first": text_field(_grid_labels()["first"], 20, initial=keys["first"]),
        "last": text_field(_grid_labels()["last"], 20, initial=keys["last"]),
        "shifted": choice_field(
            say("Columns that sit lower (or rows that sit to the right)"),
            stagger,
            initial=keys.get("low_columns") or keys["right_rows"],
        ),
        "pointy": tick_field(say("Hexes have pointy tops"), bool(keys.get("tops"))),
        "down": tick_field(say("Rows count downward"), bool(keys.get("rows"))),
        "left": tick_field(say("Columns count leftward"), bool(keys.get("columns"))),
    }


def _grid(data: Data) -> Grid:
    keys = {
        "first": data["first"],
        "last": data["last"],
        "tops": "pointy" if data["pointy"] else "flat",
        "right_rows" if data["pointy"] else "low_columns": data["shifted"],
        "rows": "down" if data["down"] else "up",
        "columns": "left" if data["left"] else "right",
    }
    found = read_grid((source := Source(keys)).root)
    refuse_by_label(source, _grid_labels())
    assert found
    return found
