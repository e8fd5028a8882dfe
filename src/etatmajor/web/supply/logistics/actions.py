"""The Actions view: tap a hex, pick one of the things that can be done there, see its result, then do it."""

import json

from etatmajor import supply
from etatmajor.core import InputError, Message, refusal
from etatmajor.reports.supply.logistics.acts import STAKES, act_document, odds_document
from etatmajor.reports.supply.logistics.haul import arrows
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Act, Odds
from etatmajor.supply.logistics.carrying.capture import roll_for
from etatmajor.web.common.fields import UNREADABLE
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, Fields, causes, html, language
from etatmajor.web.supply.dice import die_field, read_dice
from etatmajor.web.supply.logistics.choices import Choices
from etatmajor.web.supply.logistics.hex_actions import HEX_ACTIONS, ProposedChange, Result, describe
from etatmajor.web.supply.logistics.view import Answer, Question, View


def _answer(question: Question) -> Answer:
    board, side, form, done = question
    done = done and form["do"] == "act"
    aimed = form["tap_hex"] and form["aiming"]  # the tap is for the destination, not for another hex
    typed = form["at"] if aimed else form["tap_hex"] or form["at"]
    context: Data = {"done": html(form.outcome) if done and form.outcome else "", "at": typed}
    try:
        at = typed and board.position.hex(typed)
    except InputError as error:
        return Answer(context | {"problems": causes(error)})
    if not at:
        return Answer(context)
    moved = at != form["was_at"]
    choices = Choices(board, side, at, form, fresh=done or moved or bool(form["pick"]))
    offered = {key: action for key, action in HEX_ACTIONS.items() if action.applies(choices)}
    wanted = form["what"] if not (done or moved) else ""
    wanted = ("" if form["pick"] == wanted else form["pick"]) if form["pick"] else wanted  # a second press closes it
    what, result = wanted if wanted in offered else "", None
    try:
        result = offered[what].result(choices) if what else None
    except InputError as error:
        context["problems"] = causes(error)
    context |= {
        "at": at,
        "where": choices.words.place(at),
        "dump": at in choices.own.dumps and choices.words.sp(choices.own.dumps[at]),
        "transports": [(each.name, describe(each, choices.words)) for each in choices.transports],
        "offered": [(key, language().show(action.label)) for key, action in offered.items()],
        "what": what,
        "controls": choices.controls,
        **_preview(result),
    }
    values = {
        each["name"]: json.dumps(each["value"]) if "boxes" in each else each["value"] for each in choices.controls
    }
    kept = values | {"at": at, "was_at": at, "what": what, "aiming": "1" if "to" in values else ""}
    return Answer(context, arrows(result.legs, choices.words) if isinstance(result, Act) else (), kept=kept)


def _preview(result: Result) -> Data:
    match result:
        case Act():
            return {"preview": html(act_document(result, language()))}
        case Odds():
            return {"preview": html(odds_document(result, language())), "dice": _dice_fields(result)}
        case ProposedChange(_, document):
            return {"preview": html(document)}
    return {}


def _dice_fields(odds: Odds) -> Fields:
    return {f"die {n}": die_field(language().show(STAKES[stake.kind])) for n, stake in enumerate(odds.stakes)}


def _act(board: Board, form: Form) -> Board:
    side, action = board.side(form["side"], strict=True), HEX_ACTIONS.get(form["what"])
    choices = Choices(board, side, board.position.hex(form["at"]), form, fresh=False)
    if not action or not action.applies(choices) or not (result := action.result(choices)):
        raise refusal(UNREADABLE)
    summary = Message("{change} at {hex}", change=action.summary, hex=choices.at)
    if isinstance(result, ProposedChange):
        return board.played(board.changed(side, result.change).position, summary)
    act = roll_for(result, read_dice(form, _dice_fields(result))) if isinstance(result, Odds) else result
    form.outcome = act_document(act, language())
    return board.played(act.position, summary)


def _drag(board: Board, form: Form) -> Board:
    change = supply.MoveTransport(form["owner"], form["transport"], form["to"])
    moved = board.changed(board.side(form["side"]), change).position
    return board.played(moved, Message("move of {unit} to {hex}", unit=change.transport, hex=moved.hex(change.to)))


VIEW = View(Message("Actions"), "supply/logistics/actions.html", _answer, {"act": _act, "move transport": _drag})
