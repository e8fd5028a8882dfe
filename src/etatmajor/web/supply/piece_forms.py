"""The forms of a unit, of what a side has in a hex, and of the sides."""

import re
from fractions import Fraction
from functools import partial

from django import forms
from django.http import QueryDict

from etatmajor.core import InputError, Message, Term, fold, refusal
from etatmajor.formats.supply.sides import too_few_full_steps
from etatmajor.formats.supply.values import points, size, written
from etatmajor.formats.values import BadValue
from etatmajor.reports.supply.words import FACES, STOCKS, Words
from etatmajor.store.documents.boards import Board
from etatmajor.supply import HQ, Port, Position, Unit
from etatmajor.supply.editing.map import set_terrains
from etatmajor.supply.editing.pieces import pinned_to, set_hex, set_port, set_station, share_stations
from etatmajor.supply.logistics.ledger import MOST_TOKENS
from etatmajor.supply.position import MARKERS
from etatmajor.supply.settings import MOST_HITS
from etatmajor.supply.stations import owner_of, stations_of
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import ValueField, number_field
from etatmajor.web.common.pages import Data, Fields, choice_field, language, say, text_field, tick_field, ticks_field
from etatmajor.web.supply.fields import (
    NOBODY,
    mobilities,
    mobility_field,
    mode_field,
    named,
    optional_choice,
    side_names,
    station_field,
)
from etatmajor.web.supply.scene import kinds_by_use

_GAUGES = {"standard": Term("gauge", "standard"), "narrow": Term("gauge", "narrow")}


@edit_page(Board)
def unit(board: Board, query: QueryDict) -> Edit[Board]:
    """A new one, unless the address names one."""
    side = board.side(query.get("side"), strict=True)
    old = board.position.unit(side, query.get("unit", "")) if query.get("unit") else Unit("", query.get("hex", ""))

    def make(data: Data) -> Board:
        side_now, hq = data.pop("side"), _hq(data, old)
        data |= {key: data[key] or None for key in ("formation", "division", "nation", "face")}
        data |= {key: data[key] or getattr(old, key) for key in ("stocks", "mobility")}
        data |= {"engineer": {"yes": True, "no": False}.get(data["engineer"]), "barrage": data["barrage"] or Fraction()}
        new = Unit(**data, hq=hq)
        if new.printed_steps < new.steps:
            raise refusal(too_few_full_steps(new), say("Steps at full strength, if it has lost some"), "S15")
        if new.mode not in MARKERS and (new.mode, new.face) != (old.mode, old.face):
            new = new.in_mode(new.mode)
        return board.with_unit((side, old.name), side_now, new)

    fields = {
        "name": text_field(say("Name"), initial=old.name),
        "side": choice_field(say("Side"), side_names(board).items(), initial=side),
        "hex": ValueField(say("Hex or place"), partial(hex_named, board), max_length=120, initial=old.hex),
        **_unit_fields(old),
        **(rare := _rare_unit_fields(old)),
    }
    # A division's printed steps are in sight, or giving it its last step would make it a one-step unit.
    folded = [key for key in rare if key != "full_steps" or old.printed_steps == 1]
    pinned = pinned_to(board.position.sides[side], hq=old.name)
    intro = say("Clearing its throw range, or changing its side, unpins: {names}.", names=pinned) if pinned else ""
    return Edit(old.name or say("Add a unit"), fields, make, intro, folded)


def _hq(data: Data, old: Unit) -> HQ | None:
    """Its keys are taken out of the data."""
    keys = ("range", "mobility", "division", "move_range", "nations", "source")
    reach, mobility, division, move_range, typed, source = (data.pop(f"hq.{key}") for key in keys)
    if reach is not None:
        nations = tuple(filter(None, map(str.strip, re.split("[;,]", typed)))) or None
        return HQ(reach, mobility, division or None, move_range, nations, source)
    if not old.hq and (division or move_range is not None or typed or source):
        label = say("HQ of the division") if division else say("Throw range, if it is an HQ")
        raise refusal(Message("an HQ needs a throw range"), label)
    return None


def hex_named(board: Board, name: str) -> str:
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
        "stocks": optional_choice(say("Internal stocks"), named(STOCKS), old.stocks),
        "mobility": optional_choice(say("Moves by"), mobilities(), old.mobility),
        "formation": text_field(say("Formation"), required=False, initial=old.formation),
        "division": text_field(say("Division"), required=False, initial=old.division),
        "nation": text_field(say("Nation"), required=False, initial=old.nation),
        "hq.range": ValueField(
            say("Throw range, if it is an HQ"), points, required=False, initial=hq and written(hq.range)
        ),
        "hq.mobility": mobility_field(say("Mobility of its throw"), hq.mobility if hq else "truck"),
        "hq.division": text_field(say("HQ of the division"), required=False, initial=hq and hq.division),
        "can_attack": tick_field(say("Can attack"), old.can_attack),
        "eat": tick_field(say("May eat off the map"), old.eat),
        "out_of_supply": tick_field(say("Marked out of supply"), old.out_of_supply),
    }


def _rare_unit_fields(old: Unit) -> Fields:
    def amount(label: str, value: Fraction | None) -> ValueField:
        return ValueField(label, points, required=False, initial=None if value is None else written(value))

    hq, engineer = old.hq, {None: "", True: "yes", False: "no"}[old.engineer]
    return {
        "full_steps": number_field(
            say("Steps at full strength, if it has lost some"),
            old.full_steps,
            min_value=1,
            max_value=100,
            required=False,
        ),
        "face": choice_field(
            say("Face that is up, in reserve, disorganized or exploit mode"), named(FACES), "—", initial=old.face
        ),
        "engineer": choice_field(
            say("Can bridge"), [("yes", say("yes")), ("no", say("no"))], say("only if it is an HQ"), initial=engineer
        ),
        "allowance": amount(say("Movement points of its move face"), old.allowance),
        "barrage": amount(say("Barrage strength"), old.barrage or None),
        "hq.move_range": amount(say("Throw range on its move face, if that differs"), hq.move_range if hq else None),
        "hq.nations": text_field(
            say("The only nations that it throws to"), required=False, initial=", ".join(hq.nations or ()) if hq else ""
        ),
        "hq.source": tick_field(say("A source for all in its throw, as the HQ of a pocket is"), bool(hq and hq.source)),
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
