"""What a side can do in one hex: the choices that each action needs, and its result before it is carried out."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from etatmajor import supply
from etatmajor.core import Message, Term
from etatmajor.core.numbers import figure
from etatmajor.formats.supply.values import points, written
from etatmajor.reports.document import Document
from etatmajor.reports.supply.advice import what_if_document
from etatmajor.reports.supply.words import Words
from etatmajor.supply import Act, Change, Extender, Odds, Transport
from etatmajor.supply.logistics.carrying.capture import owners_of_supply
from etatmajor.supply.logistics.carrying.extenders import empty_points
from etatmajor.supply.logistics.transport import can_capture, capacity, part_name
from etatmajor.web.common.fields import ValueField
from etatmajor.web.common.pages import Data, language, say
from etatmajor.web.supply.logistics.choices import Choices

MOST_CAPTORS = 12


class ProposedChange(NamedTuple):
    change: Change
    document: Document


Result = Act | Odds | ProposedChange | None  # None while a choice is missing


class HexAction(NamedTuple):
    label: Message
    summary: Message  # for Undo
    applies: Callable[[Choices], object]
    result: Callable[[Choices], Result]


def _drive(choices: Choices) -> Result:
    words, settings = choices.words, choices.position.settings
    options = [(each.name, describe(each, words)) for each in choices.transports]
    piece = choices.own.transports[choices.one_of("piece", say("Transport"), options)]
    to = choices.destination()
    room = min(capacity(piece, settings) - piece.load, choices.own.dumps.get(choices.position.hex(to or piece.hex), 0))
    work = [(str(count), say("load {amount}", amount=words.sp(count))) for count in range(room, 0, -1)]
    work += [(str(-count), say("unload {amount}", amount=words.sp(count))) for count in range(piece.load, 0, -1)]
    load = int(choices.one_of("load", say("Then"), [("0", "—"), *work]))
    return supply.drive(choices.position, choices.side, piece.name, to or None, load=load) if to or load else None


def _rail(choices: Choices) -> Result:
    units = choices.some_of("riders", [name for name, unit in choices.own.units.items() if unit.hex == choices.at])
    transports = choices.some_of("loaded", [each.name for each in choices.transports])
    to = choices.destination()
    tokens = choices.tokens(say("Tokens from the dump"), 0, 0) if choices.own.dumps.get(choices.at) else 0
    if not to or not (units or transports or tokens):
        return None
    return supply.send_by_rail(
        choices.position, choices.side, to, units=units, transports=transports, tokens=tokens, start=choices.at
    )


def _extender_kinds(choices: Choices) -> list[list[Transport]]:
    kinds: dict[object, list[Transport]] = {}
    for each in choices.transports:
        if not each.formation and empty_points(each, choices.position):
            kinds.setdefault((each.allowance, each.mobility), []).append(each)
    needed = choices.position.settings.extender_points
    return [own for own in kinds.values() if sum(empty_points(each, choices.position) for each in own) >= needed]


def _extend(choices: Choices) -> Result:
    kinds = {own[0].name: [each.name for each in own] for own in _extender_kinds(choices)}
    first = choices.one_of("piece", say("Transport"), [(key, choices.words.join(own)) for key, own in kinds.items()])
    reach = ValueField(say("Range"), points, required=False).clean(
        choices.text("range", say("Range, if not the usual"))
    )
    return supply.make_extender(choices.position, choices.side, kinds[first], range=reach)


def _extender(choices: Choices) -> Extender | None:
    return next((each for each in choices.own.extenders if each.hex == choices.at), None)


def _collapse(choices: Choices) -> Result:
    extender = _extender(choices)
    name = say("Wagons") if extender and extender.mobility == "leg" else say("Trucks")
    return supply.collapse_extender(choices.position, choices.side, choices.at, name=name)


def _demolish(choices: Choices) -> Result:
    tokens = choices.tokens(say("Tokens to blow"), choices.own.dumps[choices.at])
    return supply.demolition_odds(choices.position, choices.side, choices.at, tokens)


def _captors(choices: Choices) -> list[str]:
    """The nearest, if the enemy has something there."""
    at, grid = choices.at, choices.position.map.grid
    if not owners_of_supply(choices.position, choices.side, at):
        return []
    units = filter(can_capture, choices.own.units.values())
    nearest = sorted(units, key=lambda unit: grid.distance(grid.cell[unit.hex], grid.cell[at]))
    return [unit.name for unit in nearest[:MOST_CAPTORS]]


def _capture(choices: Choices) -> Result:
    unit = choices.one_of("captor", say("Unit that enters"), [(name, name) for name in _captors(choices)])
    asked = choices.position, choices.side, unit, choices.at
    usual, retreats = supply.capture_odds(*asked), {}
    labels = {"trucks": say("The trucks escape to"), "wagons": say("The wagons escape to")}
    hexes: Data = {"extender": usual.rulings[0].facts["retreat"]} if usual.rulings else {}
    for kind, hex in (hexes | {stake.kind: stake.retreat for stake in usual.stakes}).items():
        if hex and (typed := choices.text(kind, labels.get(kind) or say("The extender’s points go to"), hint=hex)):
            retreats[kind] = typed
    return supply.capture_odds(*asked, retreats=retreats) if retreats else usual


def _what_if(choices: Choices) -> Result:
    options = [
        ("add dump", say("Add a dump")),
        ("add truck", say("Add a truck")),
        ("add extender", say("Add an extender")),
    ]
    options += [("move dump", say("Move the dump"))] if choices.at in choices.own.dumps else []
    options += [("move extender", say("Move the extender"))] if _extender(choices) else []
    options += [(f"= {each.name}", say("Move {name}", name=each.name)) for each in choices.transports]
    if change := _change(choices, choices.one_of("change", say("What if"), options)):
        trial = supply.what_if(choices.board.trace(choices.side), change)
        return ProposedChange(change, what_if_document(trial, language())[1:])
    return None


def _change(choices: Choices, wanted: str) -> Change | None:
    side, at, settings = choices.side, choices.at, choices.position.settings
    if wanted == "add dump":
        return supply.AddDump(side, at, choices.tokens(say("Tokens"), settings.tokens_per_point))
    if wanted == "add truck":
        load, name = choices.tokens(say("Tokens"), settings.tokens_per_point, 0), say("Trucks")
        count = max(1, -(-load // settings.tokens_per_point))
        piece = Transport(part_name(name, choices.own.transports), at, count, settings.truck_allowance, load=load)
        return supply.AddTransport(side, piece)
    if wanted == "add extender":
        wagons = choices.one_of("kind", say("Made of"), [("", say("Trucks")), ("wagons", say("Wagons"))])
        usual = settings.wagon_extender_range if wagons else settings.truck_extender_range
        typed = choices.text("range", say("Range, if not the usual"), hint=str(written(usual)))
        reach: Fraction | None = ValueField(say("Range"), points, required=False).clean(typed)
        return supply.AddExtender(side, Extender(at, usual if reach is None else reach, "leg" if wagons else "truck"))
    if not (to := choices.destination()):
        return None
    moves = {"move dump": supply.MoveDump(side, at, to), "move extender": supply.MoveExtender(side, at, to)}
    return moves.get(wanted) or supply.MoveTransport(side, wanted.removeprefix("= "), to)  # type: ignore[return-value]


def describe(piece: Transport, words: Words) -> str:
    return words.say(
        "{name}: {points}, {load} aboard, {left} of {allowance} movement points left",
        name=piece.name,
        points=words.transport_points(piece.points),
        load=words.sp(piece.load),
        left=figure(piece.allowance - piece.spent),
        allowance=figure(piece.allowance),
    )


def _on_railway(choices: Choices) -> bool:
    cargo = choices.own.dumps.get(choices.at) or choices.transports
    return choices.at in choices.position.map.rail_hexes and bool(
        cargo or any(unit.hex == choices.at for unit in choices.own.units.values())
    )


HEX_ACTIONS = {
    "capture": HexAction(Term("action", "Capture"), Message("capture"), _captors, _capture),
    "drive": HexAction(Term("action", "Drive, load"), Message("move of a transport"), lambda c: c.transports, _drive),
    "rail": HexAction(Term("action", "Send by rail"), Message("move by rail"), _on_railway, _rail),
    "extend": HexAction(Term("action", "Make an extender"), Message("new extender"), _extender_kinds, _extend),
    "collapse": HexAction(
        Term("action", "Collapse the extender"), Message("collapse of an extender"), _extender, _collapse
    ),
    "demolish": HexAction(
        Term("action", "Blow the dump"), Message("demolition"), lambda c: c.own.dumps.get(c.at), _demolish
    ),
    "what if": HexAction(Term("action", "What if"), Message("what-if change"), lambda _: True, _what_if),
}
