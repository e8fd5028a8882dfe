"""C21 to C26: applying the result of a battle."""

from collections.abc import Sequence
from dataclasses import replace

from etatmajor.campaign.aftermath.pursuit import pursue, pursuit_problems
from etatmajor.campaign.aftermath.redeployment import redeploy
from etatmajor.campaign.aftermath.result_checks import check_result, closed_retreat, find_battle
from etatmajor.campaign.model.battle import Battle, Result
from etatmajor.campaign.model.keys import battle_subject
from etatmajor.campaign.model.outcome import MoveKind, Outcome
from etatmajor.campaign.model.position import Position
from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.turn.board import Board, Piece
from etatmajor.campaign.turn.control import announce_control, is_cornered, obstacle, take_control, way_out
from etatmajor.campaign.turn.losses import share_losses
from etatmajor.core import Dice, Message, Problem, RandomDice, refuse


def settle(position: Position, result: Result, *, dice: Dice | None = None, first: Sequence[str] = ()) -> Outcome:
    """Apply a result, or raise `InputError` if the rules forbid it. The formations in `first` win any tie."""
    battle = find_battle(position, result.battle)
    others = tuple(other for other in position.battles if other is not battle)
    board = Board(position)
    board.at_war = {other.sheet.region for other in others}
    for key, place in battle.precedence.items():
        board.pieces[key].claim = (place, first.index(key) if key in first else len(first))
    fighters = board.order_by_claim(board.pieces[key] for key in battle.precedence)

    rule, code = ("C21", Code.ABANDONED) if result.abandoned else ("C22", Code.WON if result.winner else Code.DRAWN)
    board.tell(position.sides, rule, code, region=battle.sheet.region, battle=result.battle, side=result.winner)
    region = redeploy(board, battle, fighters)
    beaten = [piece for piece in fighters if result.winner not in (None, piece.side)]
    cornered = {piece.key for piece in beaten if is_cornered(board, piece)}
    check_result(board, battle, result, cornered)

    for side in position.sides:
        force = [piece for piece in fighters if piece.side == side]
        share_losses(board, force, result.lost.get(side, 0), cornered.union(result.hold), force[0] in beaten)
    _remove_the_fallen(board, fighters, beaten, region)
    _fall_back(board, [piece for piece in fighters if piece.region], result, region)
    take_control(board)

    pursuers = [piece for piece in fighters if piece.key in result.pursue]
    fled = [piece for piece in beaten if piece.region not in (None, region)]
    if pursuers:
        refuse(pursuit_problems(board, pursuers, fled))
        pursue(board, battle_subject(battle.sheet.date, result.battle), pursuers, fled, dice or RandomDice())
        take_control(board)
    _mark_continued(board, battle, result, region)
    announce_control(board)

    formations = {key: piece.formation for key, piece in board.pieces.items()}
    following = replace(
        position, owners=board.owners, formations=formations, battles=others, continued=frozenset(board.continued)
    )
    return Outcome(position, following, tuple(board.rulings), tuple(board.moves), result=result, settled=battle.sheet)


def _remove_the_fallen(board: Board, fighters: list[Piece], beaten: list[Piece], region: str) -> None:
    for piece in fighters:
        if piece.formation.territorial and piece in beaten:
            board.rule("C22", Code.GARRISON_FELL, piece, region=region)
        elif not piece.formation.strength:
            board.rule("C25", Code.DESTROYED, piece, region=region)
        else:
            continue
        board.seen_leaving(piece, region)
        board.remove(piece)


def _fall_back(board: Board, survivors: list[Piece], result: Result, region: str) -> None:
    """Named retreats first, then the others."""
    rule = "C21" if result.abandoned else "C22"
    problems = []
    for piece in (piece for piece in survivors if piece.key in result.retreats):
        to = result.retreats[piece.key]
        if why := (obstacle(board, piece, to) if to in board.regions[region].borders else "far"):
            problems.append(_closed(board, piece, region, to, why))
        else:
            _retreat(board, piece, region, to, rule, named=True)
    refuse(problems)
    for piece in survivors:
        must_leave = result.abandoned or result.winner not in (None, piece.side)
        if piece.key in result.hold:
            board.rule("C24", Code.HOLDS_ON, piece, region=region, stronghold=board.regions[region].stronghold)
        elif must_leave and piece.key not in result.retreats and not piece.formation.territorial:
            if way := way_out(board, piece, rule):
                _retreat(board, piece, region, way, rule, named=False)
            else:
                board.rule(rule, Code.TRAPPED, piece, region=region)


def _retreat(board: Board, piece: Piece, region: str, to: str, rule: str, named: bool) -> None:
    board.rule(rule, Code.RETREATED, piece, region=region, to=to, named=named)
    board.seen_leaving(piece, region)
    board.displace(piece, to, MoveKind.WITHDRAWAL)


def _closed(board: Board, piece: Piece, region: str, to: str, why: str) -> Problem:
    cause = closed_retreat(region, to, why)
    if choices := tuple(name for name in board.regions[region].borders if not obstacle(board, piece, name)):
        cause = Message("{cause}; the choices are {choices}", cause=cause, choices=choices)
    return Problem(cause, piece.key, "C22")


def _mark_continued(board: Board, battle: Battle, result: Result, region: str) -> None:
    if result.winner is None or not board.holds_both(region):
        return
    loser = board.position.enemy_of(result.winner)
    if loser in battle.encircled or any(key in board.pieces for key in result.hold):
        board.continued.add(region)
        # The winner cannot tell a loser that holds on from one that is trapped, until the next sheet.
        board.tell((loser,), "C24", Code.CONTINUED, region=region)
