"""What the board's page can ask for."""

import re
from typing import Any

from etatmajor import supply
from etatmajor.core import GivenDice, Message, RandomDice, refusal
from etatmajor.formats.values import number
from etatmajor.store.documents.boards import Board
from etatmajor.supply.editing.map import paint_hexsides, paint_line, paint_terrain
from etatmajor.web.common.editing import Action
from etatmajor.web.common.fields import UNREADABLE, rows_field
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import say, text_field, tick_field
from etatmajor.web.supply.fields import mode_field


def _change(board: Board, form: Form, *changes: supply.Change) -> Board:
    return board.changed(board.side(form["side"]), *changes)


def _orders(board: Board, form: Form) -> Board:
    who = form["owner"], form["unit"]
    unit = board.position.unit(*who)
    data = form.read({"mode": mode_field(unit.mode), "eat": tick_field(say("May eat off the map"), unit.eat)})
    return _change(board, form, supply.SetMode(*who, data["mode"]), supply.SetEating(*who, data["eat"]))


def _pin(board: Board, form: Form) -> Board:
    owner, unit = board.position.side_name(form["owner"]), board.position.unit(form["owner"], form["unit"])
    old = board.position.sides[owner].pins.get(party := unit.formation or unit.name, supply.Pin())
    now = f"hq:{old.hq}" if old.hq else old.railhead and f"railhead:{old.railhead}"
    fields = {
        "through": text_field(say("HQ or railhead"), 400, required=False, initial=now),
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
    if not re.fullmatch(r"[0-9\s,;+]*", typed := form["dice"]):
        raise refusal(Message("type the dice as numbers, such as 3 4 6 1"))
    dice = GivenDice(map(int, re.findall("[0-9]", typed))) if typed else RandomDice()
    return board.after_phase(board.side(form["side"], strict=True), dice)


def _lose(board: Board, form: Form) -> Board:
    return board.edited(supply.take_losses, board.side(form["side"], strict=True), {form["loser"]: 1})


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
    "remove": lambda board, form: _change(board, form, supply.Remove(form["owner"], form["unit"])),
    "pin": _pin,
    "fix": _fix,
    "phase": _phase,
    "lose": _lose,
    "terrain": lambda board, form: board.edited(paint_terrain, dict(_stroke(form, 2))),
    "hexsides": lambda board, form: board.edited(paint_hexsides, form["kind"], _stroke(form, 2)),
    "line": _line,
    "fit": _fit,
}
