"""The Haul view: tap a hex, see how much can be brought there and how, then do it."""

import json
from fractions import Fraction
from typing import NamedTuple

from etatmajor import supply
from etatmajor.core import InputError, Message, refusal
from etatmajor.core.numbers import figure
from etatmajor.formats.values import whole
from etatmajor.reports.document import Paragraph
from etatmajor.reports.supply.logistics.haul import arrows, haul_document
from etatmajor.reports.supply.words import Words
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Haul
from etatmajor.supply.logistics.ledger import MOST_TOKENS
from etatmajor.web.common.fields import ValueField
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, causes, html, language, say
from etatmajor.web.supply.logistics.choices import ticked
from etatmajor.web.supply.logistics.view import Answer, Question, View

_LIMITS = ("no rail", "no relays", "unload")


class HaulChoices(NamedTuple):
    to: str
    formation: str
    spared: list[str]  # the transports that are to stay out of it
    saved: list[str]  # and the dumps
    limits: list[str]
    most: str


def _choices(board: Board, side: str, form: Form) -> HaulChoices:
    transports = board.position.sides[side].transports
    formation = form["formation"] if any(each.formation == form["formation"] for each in transports.values()) else ""
    spared, limits = ticked(form, "spared", transports), ticked(form, "limits", _LIMITS)
    saved = ticked(form, "saved", board.position.sides[side].dumps)
    return HaulChoices(form["tap_hex"] or form["to"], formation, spared, saved, limits, form["most"])


def _plan(board: Board, side: str, choices: HaulChoices) -> Haul:
    pieces = board.position.sides[side].transports.values()
    names = [
        each.name for each in pieces if each.name not in choices.spared and each.formation in (None, choices.formation)
    ]
    rail, relays, aboard = (limit not in choices.limits for limit in _LIMITS)
    dumps = [hex for hex in board.position.sides[side].dumps if hex not in choices.saved]
    most = ValueField(say("Tokens to bring, at most"), whole(1, MOST_TOKENS), required=False).clean(choices.most)
    return supply.haul(
        board.position,
        side,
        choices.to,
        transports=names,
        dumps=dumps,
        most=most,
        rail=rail,
        relays=relays,
        aboard=aboard,
    )


def _answer(question: Question) -> Answer:
    board, side, form, done = question
    own, choices, words = board.position.sides[side], _choices(board, side, form), Words(board.position, language())
    choices = choices._replace(to="") if done and form["do"] == "haul" else choices
    context: Data = {
        **choices._asdict(),
        "done": html(form.outcome) if done and form.outcome else "",
        "transports": [(name, words.place(each.hex), each.points) for name, each in own.transports.items()],
        "dumps": [(hex, words.place(hex), words.sp(tokens)) for hex, tokens in own.dumps.items() if tokens],
        "formations": sorted(filter(None, {each.formation for each in own.transports.values()})),
        "points": sum(each.points for each in own.transports.values() if each.spent < each.allowance),
        "rail_left": figure(max(own.rail_capacity - own.rail_used, Fraction())),
        "empty": not own.transports and not own.rail_capacity,
    }
    kept = {key: value if isinstance(value, str) else json.dumps(value) for key, value in choices._asdict().items()}
    try:
        plan = _plan(board, side, choices) if choices.to else None
    except InputError as error:
        return Answer(context | {"problems": causes(error)}, kept=kept)
    if not plan:
        return Answer(context, kept=kept)
    _, headline, *details = haul_document(plan, language())
    context |= {"headline": html([headline]), "details": html(details), "amount": plan.tokens and words.sp(plan.tokens)}
    return Answer(
        context, arrows(plan.legs, words), [leg.transport for leg in plan.legs if leg.transport], kept | {"to": plan.to}
    )


def _haul(board: Board, form: Form) -> Board:
    side = board.side(form["side"], strict=True)
    plan = _plan(board, side, _choices(board, side, form))
    if not plan.tokens:
        raise refusal(Message("Nothing more can be brought to {hex} this phase.", hex=plan.to))
    words = Words(plan.position, language())
    said = words.say("{amount} was brought to {hex}.", amount=words.sp(plan.tokens), hex=words.place(plan.to))
    form.outcome = [Paragraph(said)]
    return board.played(plan.position, Message("haul to {hex}", hex=plan.to))


VIEW = View(Message("Haul"), "supply/logistics/haul.html", _answer, {"haul": _haul})
