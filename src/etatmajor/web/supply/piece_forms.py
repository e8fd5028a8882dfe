"""The forms of a unit, of what a side has in a hex, and of the sides."""

from functools import partial

from django import forms
from django.http import QueryDict

from etatmajor.core import InputError, Message, Term, fold, refusal
from etatmajor.formats.supply.sides import MOST_TOKENS
from etatmajor.formats.supply.values import points, size, written
from etatmajor.formats.values import BadValue
from etatmajor.store.documents.boards import Board
from etatmajor.supply import HQ, Unit
from etatmajor.supply.editing.pieces import pinned_to, set_hex
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import ValueField, number_field
from etatmajor.web.common.pages import Data, Fields, choice_field, language, say, text_field, tick_field
from etatmajor.web.supply.fields import mobility_field, mode_field, side_names

_GAUGES = {"standard": Term("gauge", "standard"), "narrow": Term("gauge", "narrow")}


@edit_page(Board)
def unit(board: Board, query: QueryDict) -> Edit[Board]:
    """A new one, unless the address names one."""
    side = board.side(query.get("side"), strict=True)
    old = board.position.unit(side, query.get("unit", "")) if query.get("unit") else Unit("", query.get("hex", ""))

    def make(data: Data) -> Board:
        reach, mobility, division = (data.pop(f"hq.{key}") for key in ("range", "mobility", "division"))
        data |= {key: data[key] or None for key in ("formation", "division", "nation")}
        if division and reach is None and not old.hq:
            raise refusal(Message("an HQ needs a throw range"), say("HQ of the division"))
        hq = None if reach is None else HQ(reach, mobility, division or None)
        return board.with_unit((side, old.name), data.pop("side"), Unit(**data, hq=hq))

    fields = {
        "name": text_field(say("Name"), initial=old.name),
        "side": choice_field(say("Side"), side_names(board).items(), initial=side),
        "hex": ValueField(say("Hex or place"), partial(_hex_named, board), max_length=120, initial=old.hex),
        **_unit_fields(old),
    }
    pinned = pinned_to(board.position.sides[side], hq=old.name)
    intro = say("Clearing its throw range, or changing its side, unpins: {names}.", names=pinned) if pinned else ""
    return Edit(old.name or say("Add a unit"), fields, make, intro)


def _hex_named(board: Board, name: str) -> str:
    try:
        return board.position.hex(name)
    except InputError as error:
        raise BadValue(error.problems[0].cause) from None


def _unit_fields(old: Unit) -> Fields:
    hq = old.hq
    return {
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
        "tokens": number_field(
            say("Tokens in a dump"), own.dumps.get(at), min_value=0, max_value=MOST_TOKENS, required=False
        ),
        "range": ValueField(
            say("Range of an extender"), points, required=False, initial=extender and written(extender.range)
        ),
        "mobility": mobility_field(say("Mobility"), extender.mobility if extender else "truck"),
    }
    pinned = pinned_to(own, dump=at)
    intro = say("Clearing the dump’s tokens removes it, and unpins: {names}.", names=pinned) if pinned else ""
    return Edit(
        f"{at} · {side_names(board)[side]}", fields, lambda data: board.edited(set_hex, side, at, **data), intro
    )


@edit_page(Board)
def sides(board: Board, query: QueryDict) -> Edit[Board]:
    shown, gauges = side_names(board), {key: language().show(name) for key, name in _GAUGES.items()}

    def typed_gauges(text: str) -> list[str]:
        keys = {fold(name): key for key, name in gauges.items()}
        return [keys.get(fold(word), word) for word in map(str.strip, text.split(",")) if word]

    def make(data: Data) -> Board:
        listed = [
            (side if data[f"name{index}"] == name else data[f"name{index}"], typed_gauges(data[f"gauges{index}"]))
            for index, (side, name) in enumerate(shown.items())
        ]
        listed += [(data["new"], [])] if data["new"] else []
        return board.with_sides(listed, "connected" if data["connected"] else "traced")

    fields: dict[str, forms.Field] = {}
    for index, (name, own) in enumerate(board.position.sides.items()):
        fields[f"name{index}"] = text_field(say("Side"), initial=shown[name])
        label = say("Its gauges, such as “{gauges}”; blank for all", gauges=tuple(gauges.values()))
        listed = ", ".join(gauges.get(gauge, gauge) for gauge in own.gauges or ())
        fields[f"gauges{index}"] = text_field(label, required=False, initial=listed)
    fields["new"] = text_field(say("Add a side"), 40, required=False)
    label = say("A side controls all the rail connected to its sources, not only what it traces along (S13)")
    fields["connected"] = tick_field(label, board.position.rail_control == "connected")
    return Edit(say("Sides and railways"), fields, make)
