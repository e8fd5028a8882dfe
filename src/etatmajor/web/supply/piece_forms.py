"""The forms of a unit, of what a side has in a hex, and of the sides."""

from django import forms
from django.http import HttpResponse

from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.formats.spreadsheets.supply import Units
from etatmajor.formats.supply.values import written
from etatmajor.reports.supply.words import MODES
from etatmajor.web.common.documents import WRITERS, Opened, work_page
from etatmajor.web.common.pages import Data, Fields, choice_field, language, say, text_field, tick_field
from etatmajor.web.supply import saved
from etatmajor.web.supply.forms import board_form, mobility_field
from etatmajor.web.supply.saved import KIND, Board


@work_page(KIND, WRITERS)
def unit(opened: Opened) -> HttpResponse:
    query = opened.request.GET
    board = saved.board_of(opened.work)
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
    return board_form(opened, known[0]["name"] if known else say("Add a unit"), fields, make)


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
        "hq.mobility": mobility_field(say("Mobility"), "truck"),
        "hq.division": text_field(say("HQ of the division"), required=False),
        "can_attack": tick_field(say("Can attack"), True),
        "eat": tick_field(say("May eat off the map"), True),
        "out_of_supply": tick_field(say("Marked out of supply")),
    }


@work_page(KIND, WRITERS)
def hex(opened: Opened) -> HttpResponse:
    board = saved.board_of(opened.work)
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
        "mobility": mobility_field(say("Mobility"), bridge.mobility if bridge else "truck"),
    }
    return board_form(opened, f"{at} · {side}", fields, lambda board, data: board.edited(lambda file: edit(file, data)))


@work_page(KIND, WRITERS)
def sides(opened: Opened) -> HttpResponse:
    position = saved.board_of(opened.work).position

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
    return board_form(
        opened, say("Sides and railways"), fields, lambda board, data: board.edited(lambda f: edit(f, data))
    )
