"""C23: the winners chase the last of the losers to leave."""

from dataclasses import replace

from etatmajor.campaign.model.outcome import MoveKind
from etatmajor.campaign.model.rulings import Code, Facts
from etatmajor.campaign.turn.board import Board, Piece
from etatmajor.campaign.turn.supply import unsupplied
from etatmajor.core import Dice, Message, Problem


def pursuit_problems(board: Board, pursuers: list[Piece], fled: list[Piece]) -> list[Problem]:
    """`fled` holds the losers that left, in processing order."""
    starved = unsupplied(board.position)
    problems = []
    for piece in pursuers:
        if piece.key not in board.pieces:
            cause = Message("it cannot pursue: its losses destroy it")
        elif piece.key in starved:
            cause = Message("it cannot pursue: it is out of supply")
        elif not fled:
            cause = Message("it cannot pursue: no loser leaves the region")
        elif piece.manoeuvre <= fled[-1].manoeuvre:
            cause = Message(
                "it cannot pursue: its manoeuvre, {own}, is not above the quarry's, {theirs}",
                own=piece.manoeuvre,
                theirs=fled[-1].manoeuvre,
            )
        else:
            continue
        problems.append(Problem(cause, piece.key, "C28" if piece.key in starved else "C23"))
    return problems


def pursue(board: Board, battle: str, pursuers: list[Piece], fled: list[Piece], dice: Dice) -> None:
    quarry = fled[-1]
    to = quarry.region
    assert to is not None
    stranded = board.position.supply == "mcp" and quarry.key in unsupplied(board.position)  # before it retreats
    needed = board.settings.pursuit_on
    die = needed if stranded else dice.roll(f"{battle} pursuit")
    if stranded:
        board.rule("C28", Code.CANNOT_ESCAPE, quarry)
    for piece in pursuers:
        # Who the quarry is depends on the enemy's ranks and orders.
        hidden: Facts = {"other": quarry.key}
        if stranded:
            board.rule("C23", Code.RAN_DOWN, piece, hidden, region=piece.region, to=to)
            board.displace(piece, to, MoveKind.PURSUIT)
        elif die < needed:
            board.rule("C23", Code.PURSUIT_FAILED, piece, hidden, region=piece.region, die=die, needed=needed)
        else:
            board.rule("C23", Code.PURSUED, piece, hidden, region=piece.region, die=die, needed=needed, to=to)
            board.displace(piece, to, MoveKind.PURSUIT)
    if die < needed:
        return
    for piece in fled:
        if piece.region == to:
            board.rule("C23", Code.CAUGHT, piece, region=to)
        else:
            board.flag_tie(piece, quarry, "C23", to)
    for piece in pursuers + fled:
        piece.formation = replace(piece.formation, caught=piece.region == to)
