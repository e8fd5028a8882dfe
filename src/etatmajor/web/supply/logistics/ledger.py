"""The Ledger view: a turn's entries, the fuel markers, and the end of the turn."""

from etatmajor.core import Message, is_number
from etatmajor.reports.supply.logistics.ledger import ledger_document
from etatmajor.reports.supply.words import Words
from etatmajor.store.documents.boards import Board
from etatmajor.supply.logistics.ledger import clean_up, next_turn
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import html, language
from etatmajor.web.supply.logistics.view import Answer, Question, View


def _answer(question: Question) -> Answer:
    position, side, asked = question.board.position, question.side, question.form["turn"]
    turns = sorted({position.turn, *(entry.turn for entry in position.sides[side].ledger)}, reverse=True)
    turn = int(asked) if is_number(asked) and int(asked) in turns and not question.done else position.turn
    words = Words(position, language())
    context = {
        "turn": turn,
        "turns": turns,
        "now": position.turn,
        "ledger": html(ledger_document(position, side, language(), turn)[1:]),
        "fueled": bool(position.sides[side].fueled),
        "keepers": [
            (index, words.side(name)) for index, (name, own) in enumerate(position.sides.items()) if own.fueled
        ],
    }
    return Answer(context, kept={} if turn == position.turn else {"turn": str(turn)})


def _next_turn(board: Board, form: Form) -> Board:
    kept = [side for index, side in enumerate(board.position.sides) if form[f"keep{index}"]]
    return board.played(
        next_turn(board.position, keep_fuel=kept), Message("end of turn {turn}", turn=board.position.turn)
    )


def _clean_up(board: Board, form: Form) -> Board:
    side = board.side(form["side"], strict=True)
    summary = Message("clean-up of {side}", side=board.position.side_label(side))
    return board.played(clean_up(board.position, side), summary)


VIEW = View(
    Message("Ledger"), "supply/logistics/ledger.html", _answer, {"next turn": _next_turn, "clean up": _clean_up}
)
