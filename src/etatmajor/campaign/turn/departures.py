"""Before step one: C17 cuts the orders that enter a region at war, and C13 rolls for those that go by sea or air."""

from itertools import pairwise

from etatmajor.campaign.model.orders import LAND, Way
from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.turn.board import Board, Piece
from etatmajor.campaign.turn.losses import take_loss
from etatmajor.campaign.turn.voyages import sea_route
from etatmajor.core import Dice


def cut_at_war(board: Board, pieces: list[Piece]) -> None:
    for piece in pieces if board.at_war else ():
        for step, region in enumerate(piece.path):
            if region in board.at_war:
                piece.path = piece.path[:step]
                board.rule("C17", Code.AT_WAR, piece, region=region, ends=piece.path[-1] if step else piece.region)
                break


def roll_hazards(board: Board, pieces: list[Piece], dice: Dice) -> set[str]:
    """Roll for each new operation, in processing order. Return the keys of those on a voyage of two turns."""
    operations = [piece for piece in pieces if piece.path and piece.region and piece.by is not LAND]
    slow, rolled = set(), []
    for piece in operations:
        assert piece.region is not None
        (to,) = piece.path
        route = sea_route(board.position, piece.side, piece.region, to) if piece.by == Way.SEA else None
        if route and route.slow:
            slow.add(piece.key)
        weather = route.sea if route else board.regions[to].front
        season = board.settings.season(board.position.date)
        modifier = route.modifier if route else board.settings.air_modifiers[weather][season]
        rolled.append((piece, _roll(board, piece, dice, weather, modifier)))
    if dice.in_turn:  # only then does the order decide who gets which roll
        for (first, rolls), (second, others) in pairwise(rolled):
            if rolls != others:
                board.flag_tie(first, second, "C13", first.region)
    return slow


def _roll(board: Board, piece: Piece, dice: Dice, weather: str, modifier: int) -> tuple[int, int]:
    (to,) = piece.path
    die, loss_die = dice.roll(f"{piece.key} cancellation"), dice.roll(f"{piece.key} losses")
    limit = board.settings.cancel_on
    code = Code.CANCELLED if die + modifier >= limit else Code.GOES_AHEAD
    board.rule("C13", code, piece, region=to, by=piece.by, weather=weather, die=die, modifier=modifier, limit=limit)
    if "cancelled" in piece.verdicts or (code == Code.CANCELLED and "goes" not in piece.verdicts):
        piece.path = ()
    percent = 0 if "unharmed" in piece.verdicts else board.settings.hazard_percent[loss_die - 1]
    loss = take_loss(piece, piece.formation.strength * percent // 100)
    code = Code.HAZARD_LOSS if percent else Code.UNHARMED
    board.rule("C13", code, piece, region=to, die=loss_die, percent=percent, **loss)
    if not piece.formation.strength:
        board.rule("C25", Code.DESTROYED, piece, region=piece.region)
        board.remove(piece)
    return die, loss_die
