"""The forms of a unit, of what a side has in a hex, and of the sides."""

from django import forms
from django.http import QueryDict

from etatmajor.formats.supply.values import points, size, written
from etatmajor.store.documents.boards import Board
from etatmajor.supply import HQ, Unit
from etatmajor.supply.editing.pieces import set_hex, set_sides, set_unit
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import ValueField, number_field
from etatmajor.web.common.pages import Data, Fields, choice_field, say, text_field, tick_field
from etatmajor.web.supply.fields import mobility_field, mode_field


@edit_page(Board)
def unit(board: Board, query: QueryDict) -> Edit[Board]:
    """A new one, unless the address names one."""
    side, sides = board.side(query.get("side"), strict=True), list(board.position.sides)
    old = board.position.unit(side, query.get("unit", "")) if query.get("unit") else Unit("", query.get("hex", ""))

    def make(data: Data) -> Board:
        reach, mobility, division = (data.pop(f"hq.{key}") for key in ("range", "mobility", "division"))
        data |= {key: data[key] or None for key in ("formation", "division", "nation")}
        hq = None if reach is None else HQ(reach, mobility, division or None)
        return board.edited(set_unit, side, old.name, data.pop("side"), Unit(**data, hq=hq))

    fields = {
        "name": text_field(say("Name"), initial=old.name),
        "side": choice_field(say("Side"), zip(sides, sides, strict=True), initial=side),
        **_unit_fields(old),
    }
    return Edit(old.name or say("Add a unit"), fields, make)


def _unit_fields(old: Unit) -> Fields:
    hq = old.hq
    return {
        "hex": text_field(say("Hex or place"), 120, initial=old.hex),
        "re": ValueField(say("RE"), size, initial=written(old.re)),
        "steps": number_field(say("Steps"), old.steps, min_value=1, max_value=100),
        "rating": number_field(say("Action rating"), old.rating, min_value=0, max_value=5),
        "mode": mode_field(old.mode),
        "formation": text_field(say("Formation"), required=False, initial=old.formation),
        "division": text_field(say("Division"), required=False, initial=old.division),
        "nation": text_field(say("Nation"), required=False, initial=old.nation),
        "hq.range": ValueField(
            say("Throw range, if it is an HQ"), points, required=False, initial=hq and written(hq.range)
        ),
        "hq.mobility": mobility_field(say("Mobility"), hq.mobility if hq else "truck"),
        "hq.division": text_field(say("HQ of the division"), required=False, initial=hq and hq.division),
        "can_attack": tick_field(say("Can attack"), old.can_attack),
        "eat": tick_field(say("May eat off the map"), old.eat),
        "out_of_supply": tick_field(say("Marked out of supply"), old.out_of_supply),
    }


@edit_page(Board)
def hex(board: Board, query: QueryDict) -> Edit[Board]:
    side, at = board.side(query.get("side"), strict=True), board.position.hex(query.get("hex", ""))
    own = board.position.sides[side]
    extender = next((each for each in own.extenders if each.hex == at), None)
    fields = {
        "place": text_field(say("Name of the place"), required=False, initial=board.map.place_at.get(at)),
        "source": tick_field(say("A source of supply"), at in own.sources),
        "tokens": number_field(say("Tokens in a dump"), own.dumps.get(at), min_value=0, required=False),
        "range": ValueField(
            say("Range of an extender"), points, required=False, initial=extender and written(extender.range)
        ),
        "mobility": mobility_field(say("Mobility"), extender.mobility if extender else "truck"),
    }
    return Edit(f"{at} · {side}", fields, lambda data: board.edited(set_hex, side, at, **data))


@edit_page(Board)
def sides(board: Board, query: QueryDict) -> Edit[Board]:
    def make(data: Data) -> Board:
        listed = [
            (data[f"name{index}"], [gauge.strip() for gauge in data[f"gauges{index}"].split(",") if gauge.strip()])
            for index in range(len(board.position.sides))
        ]
        listed += [(data["new"], [])] if data["new"] else []
        return board.edited(set_sides, listed, "connected" if data["connected"] else "traced")

    fields: dict[str, forms.Field] = {}
    for index, (name, own) in enumerate(board.position.sides.items()):
        fields[f"name{index}"] = text_field(say("Side"), initial=name)
        label = say("Its gauges, such as “standard, narrow”; blank for all")
        fields[f"gauges{index}"] = text_field(label, required=False, initial=", ".join(own.gauges or ()))
    fields["new"] = text_field(say("Add a side"), 40, required=False)
    label = say("A side controls all the rail connected to its sources, not only what it traces along (S13)")
    fields["connected"] = tick_field(label, board.position.rail_control == "connected")
    return Edit(say("Sides and railways"), fields, make)
