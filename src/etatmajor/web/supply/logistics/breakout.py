"""The Breakout view: pick units without trace, see their odds, roll, and later bring back those that escaped."""

import json
from collections.abc import Sequence

from etatmajor import supply
from etatmajor.core import Dice, InputError, Message, is_number, refusal
from etatmajor.formats.values import list_of, text
from etatmajor.reports.supply.logistics.breakout import breakout_routes, fate, odds
from etatmajor.reports.supply.words import Words
from etatmajor.store.documents.boards import Board
from etatmajor.supply.logistics.breakout import Attempt
from etatmajor.web.common.fields import ValueField, json_field
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, causes, language, say
from etatmajor.web.supply.dice import die_field, read_dice
from etatmajor.web.supply.logistics.view import Answer, Question, View

MOST_LISTED = 30
_FIRST = {"yes": True, "no": False}


def _answer(question: Question) -> Answer:
    board, side, form = question.board, question.side, question.form
    result, words, own = board.trace(side), Words(board.position, language()), board.position.sides[side]
    try:
        names, errors = _chosen(form), []
    except InputError as error:
        names, errors = [], causes(error)
    stack = [name for name, unit in own.units.items() if unit.hex == form["tap_hex"]]
    toggled = [form["toggle"]] if form["toggle"] else [name for name in stack if not result.units[name].traces] or stack
    names = [name for name in names if name not in toggled] if {*toggled} <= {*names} else [*names, *toggled]
    names = [name for name in dict.fromkeys(names) if name in own.units][-MOST_LISTED:]
    found = supply.breakout_odds(result, names, first=_FIRST.get(form["first"]))
    cut_off = [name for name, supplied in result.units.items() if not supplied.traces]
    context = {
        "problems": errors,
        "cut_off": [(name, name in names) for name in dict.fromkeys([*cut_off[:MOST_LISTED], *names])],
        "more": max(0, len(cut_off) - MOST_LISTED),
        "attempts": [(each.unit, odds(each, words), each.bars, _boxes(each)) for each in found.attempts],
        "may_roll": any(not each.bars for each in found.attempts),
        "first": form["first"],
        "turn": board.position.turn,
        "rolled": _last_rolls(board, side, words),
        "away": [(name, each.returns, each.returns <= board.position.turn) for name, each in own.away.items()],
    }
    return Answer(context, breakout_routes(found), names, {"units": json.dumps(names), "first": form["first"]})


def _chosen(form: Form) -> list[str]:
    return list(json_field(list_of(text), required=False).clean(form["units"]) or ())


def _last_rolls(board: Board, side: str, words: Words) -> list[tuple[str, str]]:
    last: Data = board.data.get("breakout") or {}
    if (last.get("side"), last.get("turn")) != (side, board.position.turn):
        return []
    return [(name, fate(roll, turns, last["turn"], words)) for name, roll, turns in last["rolls"]]


def _boxes(attempt: Attempt) -> dict[str, str]:
    """The name and the label of each of its dice."""
    labels = say("{name}, to escape", name=attempt.unit), say("{name}, turns away", name=attempt.unit)
    return {f"die {number} {attempt.unit}": label for number, label in enumerate(labels, 1)}


def _dice(attempts: Sequence[Attempt], form: Form) -> Dice:
    boxes, unneeded = dict[str, ValueField](), []
    for attempt in attempts:
        boxes |= {name: die_field(label) for name, label in _boxes(attempt).items()}
        escape, turns_away = _boxes(attempt)
        if not (is_number(form[escape]) and attempt.needs <= int(form[escape]) <= 6):
            unneeded.append(turns_away)
    return read_dice(form, boxes, unneeded)


def _break_out(board: Board, form: Form) -> Board:
    side, first = board.side(form["side"], strict=True), _FIRST.get(form["first"])
    result = board.trace(side)
    able = [each for each in supply.breakout_odds(result, _chosen(form), first=first).attempts if not each.bars]
    if not able:
        raise refusal(Message("none of these units may try to break out"), rule="S21")
    names = tuple(each.unit for each in able)
    found = supply.break_out(result, names, _dice(able, form), first=first)
    rolls = [[each.unit, each.roll, each.turns] for each in found.attempts]
    record = {"side": side, "turn": board.position.turn, "rolls": rolls}
    return board.played(found.position, Message("breakout of {units}", units=names), breakout=record)


def _bring_back(board: Board, form: Form) -> Board:
    after = supply.bring_back(board.position, form["side"], form["returning"], form["to"])
    return board.played(after, Message("return of {unit}", unit=form["returning"]))


VIEW = View(
    Message("Breakout"), "supply/logistics/breakout.html", _answer, {"break out": _break_out, "bring back": _bring_back}
)
