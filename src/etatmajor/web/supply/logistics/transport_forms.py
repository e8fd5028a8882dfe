"""The forms of a transport, and of a side's rail capacity."""

from fractions import Fraction

from django.http import QueryDict

from etatmajor.formats.supply.values import points, written
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Transport
from etatmajor.supply.editing.transports import set_rail, set_transport
from etatmajor.supply.logistics.ledger import MOST_TOKENS
from etatmajor.supply.logistics.transport import MOST_POINTS, part_name
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import ValueField, number_field
from etatmajor.web.common.pages import Data, Fields, choice_field, say, text_field, tick_field
from etatmajor.web.supply.fields import hex_field, mobility_field, side_names


@edit_page(Board)
def transport(board: Board, query: QueryDict) -> Edit[Board]:
    """A new one, unless the address names one."""
    side, position = board.side(query.get("side"), strict=True), board.position
    own, name = position.sides[side], query.get("name", "")
    new = Transport(
        part_name(say("Trucks"), own.transports), query.get("hex", ""), 1, position.settings.truck_allowance
    )
    old = position.transport(side, name) if name else new
    formations = sorted(filter(None, {old.formation, *(unit.formation for unit in own.units.values())}))

    def make(data: Data) -> Board:
        if data.pop("remove", False):
            return board.edited(lambda before: before.with_transports(side, without=[old.name]))
        data |= {"formation": data["formation"] or None, "spent": data["spent"] or Fraction()}
        return board.edited(set_transport, side, name and old.name, Transport(**data))

    fields: Fields = {
        "name": text_field(say("Name"), 120, initial=old.name),
        "hex": hex_field(board, old.hex),
        "points": number_field(say("Transport points"), old.points, min_value=1, max_value=MOST_POINTS),
        "load": number_field(say("Tokens aboard"), old.load, min_value=0, max_value=MOST_TOKENS),
        "allowance": ValueField(say("Movement points of a turn"), points, initial=written(old.allowance)),
        "mobility": mobility_field(say("Mobility"), old.mobility),
        "spent": ValueField(say("Of those, spent this turn"), points, required=False, initial=written(old.spent)),
        "formation": choice_field(
            say("Organic truck of the formation"), [(each, each) for each in formations], "—", initial=old.formation
        ),
        **({"remove": tick_field(say("Remove it, with its load"))} if name else {}),
    }
    return Edit(old.name if name else say("Add a transport"), fields, make)


@edit_page(Board)
def rail(board: Board, query: QueryDict) -> Edit[Board]:
    """With the markers of a hex, if the address names one."""
    side = board.side(query.get("side"), strict=True)
    own, hex = board.position.sides[side], board.position.hex(query.get("hex", "")) if query.get("hex") else ""

    def make(data: Data) -> Board:
        capacity, used = (data[key] or Fraction() for key in ("capacity", "used"))
        return board.edited(
            set_rail, side, capacity, used, hex, data.get("air_base", False), data.get("busting", False)
        )

    markers = {
        "air_base": tick_field(say("This side has an air base at {hex}", hex=hex), hex in own.air_bases),
        "busting": tick_field(say("This side has a trainbusting marker at {hex}", hex=hex), hex in own.trainbusting),
    }
    fields: Fields = {
        "capacity": ValueField(
            say("Rail capacity of a turn"), points, required=False, initial=written(own.rail_capacity)
        ),
        "used": ValueField(say("Of that, used this turn"), points, required=False, initial=written(own.rail_used)),
        **(markers if hex else {}),
    }
    return Edit(f"{say('Rail capacity')} · {side_names(board)[side]}", fields, make)
