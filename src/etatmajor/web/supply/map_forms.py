"""The forms of a board's map: a new one, its grid and scan, and the cost table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString

from etatmajor.core import InputError, Message, Problem, Term, refusal, refuse
from etatmajor.formats.importing.terrain import blank_map
from etatmajor.formats.supply.maps import read_costs
from etatmajor.formats.supply.numbering import grid_entries, read_grid
from etatmajor.formats.supply.uploads import scan_from
from etatmajor.formats.supply.values import written_cost
from etatmajor.formats.toml import dotted
from etatmajor.formats.validation import Source
from etatmajor.reports.supply.words import MOBILITIES, Words
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Position
from etatmajor.supply.editing.map import change_grid, set_bridged, set_costs
from etatmajor.supply.editing.pieces import set_sides
from etatmajor.supply.grid import Grid
from etatmajor.supply.map import NO_COST, MapImage
from etatmajor.web.common.documents import create
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import picture_field
from etatmajor.web.common.pages import Data, Fields, choice_field, form_page, language, say, text_field, tick_field
from etatmajor.web.supply.fields import optional_choice
from etatmajor.web.supply.scene import kinds_by_use

_SPARE_ROWS = 3
_ALL = Term("cost", "all")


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


def _check(source: Source, labels: Mapping[str, str]) -> None:
    """A problem at one of these keys is placed by the label that the page gives it."""
    problems = source.problems()
    refuse([Problem(each.cause, labels[each.place], each.rule) if each.place in labels else each for each in problems])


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
    _check(source, _grid_labels())
    assert found
    return found


class _CostTable(forms.Widget):
    """Its value has the costs of each kind, by mobility."""

    def __init__(self, words: Words) -> None:
        super().__init__()
        self._words = words

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Data:
        table: Data = {}
        for kind, *row in zip(*map(data.getlist, ("kind", *MOBILITIES)), strict=False):
            if any(row) or (kind.strip() and kind not in self._words.position.map.costs):
                while kind in table:
                    kind += " "  # so that the reader finds the name twice, and neither row is lost
                table[kind] = dict(zip(MOBILITIES, row, strict=True))
        return table

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        words, known = self._words, self._words.position.map.costs
        names = list(map(words.show, MOBILITIES.values()))
        rows = [
            (kind, kind in known and words.kind(kind), zip(MOBILITIES, names, cells.values(), strict=True))
            for kind, cells in [*value.items(), *[("", dict.fromkeys(MOBILITIES, ""))] * _SPARE_ROWS]
        ]
        return render_to_string("supply/costs.html", {"names": names, "rows": rows})


@edit_page(Board)
def costs(board: Board, query: QueryDict) -> Edit[Board]:
    words, kinds = Words(board.position, language()), kinds_by_use(board.map)["hexsides"]
    hexsides = {f"bridged.{kind}": kind for kind in kinds}
    lowered = {f"as {kind}": kind for kind in (NO_COST, *kinds, *(board.map.bridged or {}).values())}

    def make(data: Data) -> Board:
        source = Source(data["costs"])
        typed = read_costs(source.root)
        cells = ((kind, mobility, name) for kind in source.root for mobility, name in MOBILITIES.items())
        labels = {dotted((kind, key)): f"{words.kind(kind)}, {words.show(name)}" for kind, key, name in cells}
        if any(not kind.strip() for kind in source.root):
            raise refusal(Message("a row has costs and no name"))
        _check(source, labels | {dotted((kind,)): words.kind(kind.strip()) for kind in source.root})
        try:
            bridged = {kind: lowered.get(data[name]) for name, kind in hexsides.items() if data[name]}
            return board.edited(lambda position: set_costs(set_bridged(position, bridged), typed))
        except InputError as error:
            raise InputError(*(replace(each, place=words.kind(each.place)) for each in error.problems)) from None

    worded = {"no": say("no"), "all": language().show(_ALL)}  # a file reads these in each of the three languages
    table = board.map.costs.items()
    rows = {
        kind: {key: worded.get(str(shown := written_cost(cost)), shown) for key, cost in row.items()}
        for kind, row in table
    }
    intro = say(
        "A cost is a number, a fraction such as 1/3, “all” or “no”. Fill a blank row to add a kind; empty a row’s "
        "costs to remove it."
    )
    field = forms.Field(label="", widget=_CostTable(words), initial=rows, required=False)
    bridges = {name: _bridged_field(words, kind, lowered) for name, kind in hexsides.items()}
    return Edit(say("Cost table"), {"costs": field, **bridges}, make, intro)


def _bridged_field(words: Words, kind: str, lowered: Mapping[str, str]) -> forms.ChoiceField:
    choices = [("same", say("costs the same"))] + [
        (key, say("costs nothing") if lower == NO_COST else say("costs as: {kind}", kind=words.kind(lower)))
        for key, lower in lowered.items()
        if lower != kind
    ]
    label = say("Bridged by an HQ or engineers (S14): {kind}", kind=words.kind(kind))
    if (bridged := words.position.map.bridged) is None:  # any answer, even "the same", ends the report's note
        return choice_field(label, choices, "—")
    now = bridged.get(kind, kind)
    return optional_choice(label, choices, "same" if now == kind else f"as {now}")
