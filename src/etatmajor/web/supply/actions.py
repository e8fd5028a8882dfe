"""What the board's page can ask for."""

from typing import Any

from etatmajor import supply
from etatmajor.core import Dice, is_number, refusal
from etatmajor.formats.typed_dice import exact_dice
from etatmajor.formats.values import number
from etatmajor.reports.supply.words import FACES
from etatmajor.store.documents.boards import Board
from etatmajor.supply.editing.losses import check_nothing_owed
from etatmajor.supply.editing.map import paint_hexsides, paint_line, paint_terrain
from etatmajor.supply.editing.pieces import set_station
from etatmajor.supply.position import MARKERS
from etatmajor.supply.stations import owner_of
from etatmajor.web.common.editing import Action
from etatmajor.web.common.fields import UNREADABLE, rows_field
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import choice_field, say, text_field, tick_field
from etatmajor.web.supply.dice import attrition_fields, read_dice
from etatmajor.web.supply.fields import NOBODY, mode_field, named, optional_choice, station_field


def _change(board: Board, form: Form, *changes: supply.Change) -> Board:
    return board.changed(board.side(form["side"]), *changes)


def _orders(board: Board, form: Form) -> Board:
    who = form["owner"], form["unit"]
    unit = board.position.unit(*who)
    fields = {
        "mode": mode_field(unit.mode),
        "face": optional_choice(say("Face"), named(FACES), unit.shown_face),
        "eat": tick_field(say("May eat off the map"), unit.eat),
    }
    data = form.read(fields)
    # A marker is laid on the counter as it lies, and is on the move face unless it says otherwise.
    face = data["face"] if data["mode"] in MARKERS and (data["face"] == "combat" or unit.face) else None
    return _change(board, form, supply.SetMode(*who, data["mode"], face or None), supply.SetEating(*who, data["eat"]))


def _station(board: Board, form: Form) -> Board:
    hex = board.position.hex(form["at"])
    holder = form.read({"holder": station_field(board, say("Station"), owner_of(board.position, hex))})["holder"]
    return board.edited(set_station, hex, None if holder in ("", NOBODY) else holder)


def _pin(board: Board, form: Form) -> Board:
    owner, unit = board.position.side_name(form["owner"]), board.position.unit(form["owner"], form["unit"])
    old = board.position.sides[owner].pins.get(party := unit.formation or unit.name, supply.Pin())
    now = f"hq:{old.hq}" if old.hq else old.railhead and f"railhead:{old.railhead}"
    known = [(each, each.partition(":")[2]) for each in (now, form["through"]) if each]  # for a conflict's message
    fields = {
        "through": choice_field(say("HQ or railhead"), known, "—", initial=now),
        "dump": text_field(say("dump"), required=False, initial=old.dump),
    }
    data = form.read(fields)
    how, _, through = data["through"].partition(":")
    pin = supply.Pin(through if how == "railhead" else None, through if how == "hq" else None, data["dump"] or None)
    return _change(board, form, supply.SetPin(owner, party, pin))


def _fix(board: Board, form: Form) -> Board:
    side = board.side(form["side"], strict=True)
    found = {str(index): fix for index, fix in enumerate(supply.fixes(board.trace(side), form["unit"]))}
    if form["fix"] not in found:
        raise refusal(UNREADABLE)
    return board.changed(side, *found[form["fix"]].changes)


def _phase(board: Board, form: Form) -> Board:
    side = board.side(form["side"], strict=True)
    check_nothing_owed(board.position.sides[side])
    return board.after_phase(side, _dice(list(board.trace(side).attrition), form))


def _dice(stacks: list[str], form: Form) -> Dice:
    """The page has a box for each die, named for its stack. A program may send them all in `dice`."""
    if form["dice"]:
        return exact_dice(form["dice"], stacks, 2)
    return read_dice(form, {name: box for hex in stacks for name, box in attrition_fields(hex).items()})


def _lose(board: Board, form: Form) -> Board:
    """With the `steps` that the unit was shown with, a second tap finds its step lost, and takes no other."""
    side = board.side(form["side"], strict=True)
    unit = board.position.sides[side].units.get(form["loser"])
    if is_number(form["steps"]) and (not unit or unit.steps < int(form["steps"])):
        return board
    return board.after_loss(side, form["loser"])


def _remove(board: Board, form: Form) -> Board:
    owner = board.position.side_name(form["owner"])
    if form.shown is not None and form["unit"] not in board.position.sides[owner].units:
        return board  # a page showed it, so it has just been removed
    return _change(board, form, supply.Remove(owner, form["unit"]))


def _stroke(form: Form, columns: int) -> list[Any]:
    return list(form.read({"stroke": rows_field(*[str] * columns)})["stroke"])


def _line(board: Board, form: Form) -> Board:
    return board.edited(paint_line, form["kind"], form["gauge"], [hex for (hex,) in _stroke(form, 1)])


def _fit(board: Board, form: Form) -> Board:
    if not board.scan:
        raise refusal(UNREADABLE)
    return board.fitted({hex: (x, y) for hex, x, y in form.read({"clicks": rows_field(str, number, number)})["clicks"]})


ACTIONS: dict[str, Action[Board]] = {
    "move": lambda board, form: _change(board, form, supply.Move(form["owner"], form["unit"], form["to"])),
    "orders": _orders,
    "remove": _remove,
    "pin": _pin,
    "station": _station,
    "fix": _fix,
    "phase": _phase,
    "lose": _lose,
    "cancel loss": lambda board, form: board.without_loss(board.side(form["side"], strict=True), form["at"]),
    "terrain": lambda board, form: board.edited(paint_terrain, dict(_stroke(form, 2))),
    "hexsides": lambda board, form: board.edited(paint_hexsides, form["kind"], _stroke(form, 2)),
    "line": _line,
    "fit": _fit,
}
