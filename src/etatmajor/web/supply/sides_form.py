"""The form of the sides: their names, their gauges and their stations."""

from django import forms
from django.http import QueryDict

from etatmajor.core import Term, fold
from etatmajor.store.documents.boards import Board
from etatmajor.supply.editing.pieces import share_stations
from etatmajor.supply.stations import stations_of
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.pages import Data, choice_field, language, say, text_field, tick_field
from etatmajor.web.supply.fields import (
    side_names,
)

_GAUGES = {"standard": Term("gauge", "standard"), "narrow": Term("gauge", "narrow")}


@edit_page(Board)
def page(board: Board, query: QueryDict) -> Edit[Board]:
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
        shared = board.edited(share_stations, data["stations"] == "all") if data.get("stations") else board
        return shared.with_sides(listed, "connected" if data["connected"] else "traced")

    fields: dict[str, forms.Field] = {}
    for index, (name, own) in enumerate(board.position.sides.items()):
        fields[f"name{index}"] = text_field(say("Side"), initial=shown[name])
        label = say("Its gauges, such as “{gauges}”; blank for all", gauges=tuple(gauges.values()))
        listed = ", ".join(gauges.get(gauge, gauge) for gauge in own.gauges or ())
        fields[f"gauges{index}"] = text_field(label, required=False, initial=listed)
    fields["new"] = text_field(say("Add a side"), 40, required=False)
    label = say("A side controls all the rail connected to its sources, not only what it traces along (S13)")
    fields["connected"] = tick_field(label, board.position.rail_control == "connected")
    if stations_of(board.position):
        choices = [("unowned", say("those that nobody owns")), ("all", say("all of them"))]
        label = say("Give stations to the side whose unit or source is nearest (S16)")
        fields["stations"] = choice_field(label, choices, "—")
    return Edit(say("Sides and railways"), fields, make)
