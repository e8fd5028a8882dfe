"""What the board's page can ask for. Each action gives the next board, or raises `InputError`."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, cast

from etatmajor import supply
from etatmajor.core.dice import Dice, GivenDice, RandomDice
from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.supply.map import RAIL
from etatmajor.supply.position import Mode
from etatmajor.web.supply import fitting, painting
from etatmajor.web.supply.saved import Board

Sent = Mapping[str, Any]
Action = Callable[[Board, str, Sent], Board]
GAUGES = ("standard", "narrow")
UNREADABLE = Message("the page sent something that cannot be read; reload it")


def perform(board: Board, sent: Sent) -> Board:
    if sent.get("action") not in _ACTIONS:
        raise refusal(UNREADABLE)
    return _ACTIONS[sent["action"]](board, board.side(sent.get("side")), sent)


def rows(text: str, *types: type) -> list[tuple[Any, ...]]:
    """A JSON list of lists, each with values of these types."""
    try:
        found = [tuple(kind(value) for kind, value in zip(types, row, strict=True)) for row in json.loads(text)]
    except (ValueError, TypeError, RecursionError, OverflowError):
        raise refusal(UNREADABLE) from None
    if any(isinstance(value, float) and not abs(value) < 1e7 for row in found for value in row):
        raise refusal(UNREADABLE)
    return found


def gauges_of(map: supply.Map) -> list[str]:
    return list(dict.fromkeys([*GAUGES, *(line.gauge for line in map.lines)]))


def _who(sent: Sent) -> tuple[str, str]:
    return sent.get("owner", ""), sent.get("unit", "")


def _move(board: Board, side: str, sent: Sent) -> Board:
    return board.changed(side, supply.Move(*_who(sent), sent.get("to", "")))


def _orders(board: Board, side: str, sent: Sent) -> Board:
    mode = supply.SetMode(*_who(sent), cast(Mode, sent.get("mode", "")))
    return board.changed(side, mode, supply.SetEating(*_who(sent), "eat" in sent))


def _remove(board: Board, side: str, sent: Sent) -> Board:
    return board.changed(side, supply.Remove(*_who(sent)))


def _pin(board: Board, side: str, sent: Sent) -> Board:
    unit = board.position.unit(*_who(sent))
    how, _, through = sent.get("through", "").partition(":")
    pin = supply.Pin(through if how == "railhead" else None, through if how == "hq" else None, sent.get("dump") or None)
    return board.changed(side, supply.SetPin(_who(sent)[0], unit.formation or unit.name, pin))


def _fix(board: Board, side: str, sent: Sent) -> Board:
    found = {str(index): fix for index, fix in enumerate(supply.fixes(board.trace(side), _who(sent)[1]))}
    if sent.get("fix") not in found:
        raise refusal(UNREADABLE)
    return board.changed(side, *found[sent["fix"]].changes)


def _phase(board: Board, side: str, sent: Sent) -> Board:
    result = supply.trace(board.position, side, dice=_dice(sent.get("dice", "")))
    rolls = [[hex, check.roll, check.modifier, check.lost] for hex, check in result.attrition.items()]
    record = {"side": side, "rolls": rolls, "tokens": sum(result.tokens.values())}
    return board.having(supply.after_phase(result), phase=record)


def _dice(typed: str) -> Dice:
    if not re.fullmatch(r"[0-9\s,;+]*", typed):
        raise refusal(Message("type the dice as numbers, such as 3 4 6 1"))
    return GivenDice(map(int, re.findall("[0-9]", typed))) if typed.strip() else RandomDice()


def _lose(board: Board, side: str, sent: Sent) -> Board:
    return board.having(supply.take_losses(board.position, side, {sent.get("loser", ""): 1}))


def _with_map(board: Board, map: supply.Map, **data: object) -> Board:
    return board.having(replace(board.position, map=map), **data)


def _terrain(board: Board, side: str, sent: Sent) -> Board:
    return _with_map(board, painting.paint_terrain(board.position.map, dict(rows(sent.get("stroke", ""), str, str))))


def _hexsides(board: Board, side: str, sent: Sent) -> Board:
    pairs = rows(sent.get("stroke", ""), str, str)
    return _with_map(board, painting.paint_hexsides(board.position.map, sent.get("kind", ""), pairs))


def _line(board: Board, side: str, sent: Sent) -> Board:
    map, kind = board.position.map, sent.get("kind", "")
    gauge = sent["gauge"] if kind == RAIL and sent.get("gauge") in gauges_of(map) else GAUGES[0]
    return _with_map(
        board, painting.paint_line(map, kind, gauge, [hex for (hex,) in rows(sent.get("stroke", ""), str)])
    )


def _fit(board: Board, side: str, sent: Sent) -> Board:
    if not (scan := board.data["scan"]):
        raise refusal(UNREADABLE)
    map = board.position.map
    clicks = {hex: (x, y) for hex, x, y in rows(sent.get("clicks", ""), str, float, float)}
    # Another stagger would part hexes that a line or a hexside joins.
    found = fitting.fit(map.grid, clicks, may_turn=not map.lines and not map.hexsides)
    return _with_map(board, replace(map, grid=found.grid), scan=scan | {"first": found.first, "last": found.last})


_ACTIONS: dict[str, Action] = {
    "move": _move,
    "orders": _orders,
    "remove": _remove,
    "pin": _pin,
    "fix": _fix,
    "phase": _phase,
    "lose": _lose,
    "terrain": _terrain,
    "hexsides": _hexsides,
    "line": _line,
    "fit": _fit,
}
