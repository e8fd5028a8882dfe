"""C34: formations that come on to the map once the turn before their own is played."""

import datetime

from etatmajor.campaign.model.map import NEUTRAL
from etatmajor.campaign.model.position import Formation
from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.turn.board import Board, Piece
from etatmajor.campaign.turn.control import take_control


def bring_on(board: Board, last_day: datetime.date) -> dict[str, Formation]:
    """Those due by the last day of the next turn arrive, the longest awaited first. Return those still to come."""
    to_come = dict(board.position.arrivals)
    due = [formation for formation in to_come.values() if formation.arrives and formation.arrives <= last_day]
    for formation in sorted(due, key=lambda each: (each.arrives, each.number, board.position.sides.index(each.side))):
        piece, region = Piece(formation.changed(arrives=None), board.settings), str(formation.region)
        if why := _hindrance(board, piece, region):
            board.rule("C34", Code.AWAITED, piece, region=region, hindrance=why)
        else:
            board.rule("C34", Code.BROUGHT_ON, piece, region=region)
            board.pieces[piece.key], piece.withdrew = piece, True  # it has yet to stand still
            board.stacks[region].append(piece)
            del to_come[piece.key]
    if due:
        take_control(board)
    return to_come


def _hindrance(board: Board, piece: Piece, region: str) -> str | None:
    if board.owners[region] == NEUTRAL:
        return "neutral"
    if any(other.side != piece.side for other in board.stacks[region]):
        return "enemy"
    return "full" if board.load(piece.side, region) + piece.size > board.settings.stack_limit else None
