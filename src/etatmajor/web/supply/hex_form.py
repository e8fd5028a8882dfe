"""The form of what a side has in a hex."""

from django.http import QueryDict

from etatmajor.formats.supply.values import points, written
from etatmajor.reports.supply.words import Words
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Port, Position
from etatmajor.supply.editing.map import set_terrains
from etatmajor.supply.editing.pieces import pinned_to, set_hex, set_port, set_station
from etatmajor.supply.logistics.ledger import MOST_TOKENS
from etatmajor.supply.settings import MOST_HITS
from etatmajor.supply.stations import owner_of, stations_of
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import ValueField, number_field
from etatmajor.web.common.pages import Data, Fields, language, say, text_field, tick_field, ticks_field
from etatmajor.web.supply.fields import (
    NOBODY,
    mobility_field,
    side_names,
    station_field,
)
from etatmajor.web.supply.kinds import kinds_by_use


@edit_page(Board)
def page(board: Board, query: QueryDict) -> Edit[Board]:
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
    if at in board.map.rail_hexes:
        owner = owner_of(board.position, at) if at in stations_of(board.position) else side
        fields["station"] = station_field(board, say("Owner of its station, if it has a name (S16)"), owner)
    rare = _rare_hex_fields(board, at, own.ports.get(at))

    def edit(position: Position, data: Data) -> Position:
        station, capacity, hits, terrains = (data.pop(key, None) for key in ("station", *rare))
        owner = owner_of(position, at) if not station else None if station == NOBODY else station
        position = set_port(set_hex(position, side, at, **data), side, at, capacity, hits)
        position = set_terrains(position, at, terrains) if terrains else position
        return set_station(position, at, owner) if at in stations_of(position) else position

    pinned = pinned_to(own, dump=at)
    intro = say("Clearing the dump’s tokens removes it, and unpins: {names}.", names=pinned) if pinned else ""
    return Edit(
        f"{at} · {side_names(board)[side]}", {**fields, **rare}, lambda data: board.edited(edit, data), intro, rare
    )


def _rare_hex_fields(board: Board, hex: str, port: Port | None) -> Fields:
    words = Words(board.position, language())
    return {
        "capacity": number_field(
            say("Capacity of a port, in tokens"),
            port.capacity if port else None,
            min_value=0,
            max_value=MOST_TOKENS,
            required=False,
        ),
        "hits": number_field(
            say("Hits on the port"), port.hits if port else None, min_value=0, max_value=MOST_HITS, required=False
        ),
        "terrains": ticks_field(
            say("Its terrains: a path pays the dearest (S15)"),
            [(kind, words.kind(kind)) for kind in kinds_by_use(board.map)["terrain"]],
            board.map.terrains(hex),
        ),
    }
