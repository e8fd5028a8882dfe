"""The forms of a board: a new map, its grid and scan, the cost table, a unit, a hex and the sides."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from etatmajor.core.errors import InputError, refusal
from etatmajor.core.messages import Message
from etatmajor.formats.importing.terrain import OPEN, all_usual_costs
from etatmajor.formats.supply.numbering import grid_entries
from etatmajor.formats.supply.packed import scan_from
from etatmajor.formats.supply.reading import position_from
from etatmajor.formats.supply.values import written
from etatmajor.formats.table import Source
from etatmajor.formats.tables import Units
from etatmajor.reports.supply.words import MOBILITIES, MODES, Words
from etatmajor.supply import Position
from etatmajor.supply.board import Costs, MapImage
from etatmajor.web.board import saved
from etatmajor.web.board.saved import KIND, Board
from etatmajor.web.pages import (
    Data,
    Fields,
    causes,
    choice_field,
    form_page,
    language,
    person_of,
    say,
    text_field,
    tick_field,
)
from etatmajor.web.works import WRITERS, Opened, work_page

_SPARE_ROWS = 3


@login_required
def new_map(request: HttpRequest) -> HttpResponse:
    def act(data: Data) -> str:
        keys = {
            "map": _grid_keys(data) | {"terrain": OPEN},
            "costs": {kind: _cost_row(row) for kind, row in all_usual_costs().items()},
            "sides": {data["one"]: {}, data["other"]: {}},
        }
        position, person = position_from(Source(keys)), person_of(request)
        assert person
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
    with saved.reading(opened.work) as board:
        keys, has_scan = grid_entries(board.position.map.grid), bool(board.data["scan"])

    def make(board: Board, data: Data) -> Board:
        def regrid(file: Data) -> None:
            file["map"] = {key: value for key, value in file["map"].items() if key not in keys} | _grid_keys(data)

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
    return _form(opened, say("Scan and grid"), fields, make)


def _scan_field() -> forms.FileField:
    widget = forms.FileInput({"accept": "image/png,image/jpeg"})
    return forms.FileField(label=say("A scan of your map, as PNG or JPEG (optional)"), required=False, widget=widget)


def _scanned(position: Position, upload: Any) -> Position:
    image: MapImage | None = scan_from(upload.read(), upload.name) if upload else None
    return replace(position, map=replace(position.map, image=image))


def _grid_fields(keys: Data) -> Fields:
    stagger = [("even", say("even")), ("odd", say("odd"))]
    return {
        "first": text_field(say("First hex: the lowest column and row"), 12, initial=keys["first"]),
        "last": text_field(say("Last hex: the highest column and row"), 12, initial=keys["last"]),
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
    post, errors = opened.request.POST, []
    with saved.reading(opened.work) as board:
        words, table = Words(board.position, language()), board.position.map.costs
    rows = [[kind, *map(str, _cost_row(row).values())] for kind, row in table.items()] + [[""] * 4] * _SPARE_ROWS
    if post:
        rows = [list(row) for row in zip(*map(post.getlist, ("kind", *MOBILITIES)), strict=False)]
        typed = {kind: dict(zip(MOBILITIES, row, strict=True)) for kind, *row in rows if kind.strip() and any(row)}
        try:
            saved.change(opened.work, lambda board: board.edited(lambda file: file.update(costs=typed)))
            return redirect(opened.url())
        except InputError as error:
            errors = causes(error)
    names = list(map(words.show, MOBILITIES.values()))
    shown = [
        (kind, kind in table and words.kind(kind), zip(MOBILITIES, names, row, strict=True)) for kind, *row in rows
    ]
    return opened.render(
        "board/costs.html", say("Cost table"), 400 if errors else 200, rows=shown, names=names, errors=errors
    )


def _cost_row(row: Costs) -> Data:
    return {mobility: "no" if cost is None else written(cost) for mobility, cost in row.items()}


@work_page(KIND, WRITERS)
def unit(opened: Opened) -> HttpResponse:
    query = opened.request.GET
    with saved.reading(opened.work) as board:
        side, sides = board.side(query.get("side")), list(board.position.sides)
        key = (side, query.get("unit"))
        known = [each for each in Units(board.position).records() if (each["side"], each["name"]) == key]

    def make(board: Board, data: Data) -> Board:
        table = Units(board.position)
        record = {name: value for name, value in data.items() if value not in ("", None)}
        record["hex"] = board.position.hex(data["hex"])
        if "hq.range" not in record:
            record = {name: value for name, value in record.items() if not name.startswith("hq.")}
        others = [each for each in table.records() if (each["side"], each["name"]) != key]
        if any((each["side"], each["name"]) == (data["side"], data["name"]) for each in others):
            raise refusal(Message("{side} already has a unit named {name}", side=data["side"], name=data["name"]))
        return board.having(table.build([*others, record], []))

    fields = _unit_fields(sides)
    for name, value in (known[0] if known else {"side": side, "hex": query.get("hex")}).items():
        fields[name].initial = value
    return _form(opened, known[0]["name"] if known else say("Add a unit"), fields, make)


def _unit_fields(sides: list[str]) -> Fields:
    return {
        "name": text_field(say("Name"), 120),
        "side": choice_field(say("Side"), zip(sides, sides, strict=True)),
        "hex": text_field(say("Hex or place"), 120),
        "re": text_field(say("RE"), 12, initial="1"),
        "steps": forms.IntegerField(label=say("Steps"), min_value=1, max_value=100, initial=1),
        "rating": forms.IntegerField(label=say("Action rating"), min_value=0, max_value=5, initial=0),
        "mode": choice_field(say("Mode"), ((mode, language().show(name)) for mode, name in MODES.items())),
        "formation": text_field(say("Formation"), required=False),
        "division": text_field(say("Division"), required=False),
        "nation": text_field(say("Nation"), required=False),
        "hq.range": text_field(say("Throw range, if it is an HQ"), 12, required=False),
        "hq.mobility": _mobility_field("truck"),
        "hq.division": text_field(say("HQ of the division"), required=False),
        "can_attack": tick_field(say("Can attack"), True),
        "eat": tick_field(say("May eat off the map"), True),
        "out_of_supply": tick_field(say("Marked out of supply")),
    }


def _mobility_field(initial: str) -> forms.ChoiceField:
    return choice_field(say("Mobility"), ((k, language().show(v)) for k, v in MOBILITIES.items()), initial=initial)


@work_page(KIND, WRITERS)
def hex(opened: Opened) -> HttpResponse:
    with saved.reading(opened.work) as board:
        position, side = board.position, board.side(opened.request.GET.get("side"))
        at, own = position.hex(opened.request.GET.get("hex", "")), position.sides[side]
    bridge, named = next((each for each in own.extenders if each.hex == at), None), position.map.place_at.get(at)

    def edit(file: Data, data: Data) -> None:
        pieces, places = file["sides"][side], file["map"].setdefault("places", {})
        places.pop(named, None)
        if data["place"] and places.setdefault(data["place"], at) != at:
            raise refusal(Message("{name} is already the name of {hex}", name=data["place"], hex=places[data["place"]]))
        pieces["sources"] = [each for each in pieces.get("sources", []) if each != at] + [at] * data["source"]
        dumps = pieces.get("dumps", {}) | {at: data["tokens"]}
        pieces["dumps"] = {where: tokens for where, tokens in dumps.items() if tokens is not None}
        pieces["extenders"] = [each for each in pieces.get("extenders", []) if each["hex"] != at]
        if data["range"]:
            pieces["extenders"].append({"hex": at, "range": data["range"], "mobility": data["mobility"]})

    fields = {
        "place": text_field(say("Name of the place"), 120, required=False, initial=named),
        "source": tick_field(say("A source of supply"), at in own.sources),
        "tokens": forms.IntegerField(
            label=say("Tokens in a dump"), min_value=0, required=False, initial=own.dumps.get(at)
        ),
        "range": text_field(say("Range of an extender"), 12, required=False, initial=bridge and written(bridge.range)),
        "mobility": _mobility_field(bridge.mobility if bridge else "truck"),
    }
    return _form(opened, f"{at} · {side}", fields, lambda board, data: board.edited(lambda file: edit(file, data)))


@work_page(KIND, WRITERS)
def sides(opened: Opened) -> HttpResponse:
    with saved.reading(opened.work) as board:
        position = board.position

    def edit(file: Data, data: Data) -> None:
        added: Data = {data["new"]: {}} if data["new"] else {}
        listed = {}
        for index, own in enumerate(file["sides"].values()):
            gauges = [gauge.strip() for gauge in data[f"gauges{index}"].split(",") if gauge.strip()]
            own.pop("gauges", None)
            listed[data[f"name{index}"]] = own | ({"gauges": gauges} if gauges else {})
        if len(listed | added) < len(file["sides"]) + len(added):
            raise refusal(Message("two sides have the same name"))
        file.update(sides=listed | added, rail_control="connected" if data["connected"] else "traced")

    fields: dict[str, forms.Field] = {}
    for index, (name, own) in enumerate(position.sides.items()):
        fields[f"name{index}"] = text_field(say("Side"), 120, initial=name)
        label = say("Its gauges, such as “standard, narrow”; blank for all")
        fields[f"gauges{index}"] = text_field(label, required=False, initial=", ".join(own.gauges or ()))
    fields["new"] = text_field(say("Add a side"), 40, required=False)
    label = say("A side controls all the rail connected to its sources, not only what it traces along (S13)")
    fields["connected"] = tick_field(label, position.rail_control == "connected")
    return _form(opened, say("Sides and railways"), fields, lambda board, data: board.edited(lambda f: edit(f, data)))


def _form(opened: Opened, title: str, fields: Fields, make: Callable[[Board, Data], Board]) -> HttpResponse:
    def act(data: Data) -> str:
        saved.change(opened.work, lambda board: make(board, data))
        return opened.url()

    return opened.form(title, fields, act)
