"""C14, C15: who wants to fight, and who gets away."""

from collections.abc import Collection

from etatmajor.campaign.model.orders import Posture
from etatmajor.campaign.model.outcome import MoveKind
from etatmajor.campaign.model.rulings import Code, Facts
from etatmajor.campaign.turn.board import Board, Piece, by_place
from etatmajor.campaign.turn.control import way_out
from etatmajor.core import id_order


def regions_in_contact(board: Board) -> list[str]:
    entered = {piece.region for piece in board.pieces.values() if piece.moved and piece.region}
    return sorted((region for region in entered - board.at_war if board.holds_both(region)), key=id_order)


def withdraw_the_unwilling(board: Board, regions: list[str], starved: Collection[str]) -> None:
    # Everyone is judged once, before anyone leaves.
    unwilling: list[tuple[Piece, Piece | None]] = []
    for region in regions:
        stack = sorted(board.stacks[region], key=by_place)
        willing = [piece for piece in stack if _wants_to_fight(board, piece, stack)]
        unwilling += [(piece, _pinner(piece, willing)) for piece in stack if piece not in willing]
    unwilling = [(piece, pinner) for piece, pinner in unwilling if "stays" not in piece.verdicts]
    in_contact = set(regions)
    for piece, pinner in sorted(unwilling, key=lambda pair: pair[0].place):
        if "withdraws" in piece.verdicts and (to := way_out(board, piece, "C15", in_contact)):
            withdraw(board, piece, to, "C15", Code.WITHDREW)
        elif not piece.points:
            board.rule("C15", Code.NO_POINTS, piece, region=piece.region)
        elif piece.key in starved:
            board.rule("C28", Code.CANNOT_WITHDRAW, piece, region=piece.region)
        # A way out is looked for first: telling a cornered piece that it is pinned would give away a posture.
        elif (to := way_out(board, piece, "C15", in_contact)) is None:
            board.rule("C15", Code.NO_WAY_OUT, piece, region=piece.region)
        elif pinner:
            hidden: Facts = {"other": pinner.key, "theirs": pinner.manoeuvre}
            board.rule("C15", Code.PINNED, piece, hidden, region=piece.region, manoeuvre=piece.manoeuvre)
        else:
            withdraw(board, piece, to, "C15", Code.WITHDREW)


def withdraw(board: Board, piece: Piece, to: str, rule: str, code: Code) -> None:
    assert piece.region is not None
    back, sent = to == piece.came_from, to == board.sent_to.get(piece.key)
    board.rule(rule, code, piece, region=piece.region, to=to, back=back, sent=sent)
    board.seen_leaving(piece, piece.region)
    board.displace(piece, to, MoveKind.WITHDRAWAL)


def _wants_to_fight(board: Board, piece: Piece, stack: list[Piece]) -> bool:
    by_strength = board.settings.compare_strengths
    own = enemy = enemy_size = 0
    for other in stack:
        force = other.formation.strength if by_strength else other.size
        if other.side != piece.side:
            enemy, enemy_size = enemy + force, enemy_size + other.size
        elif piece.concerted or other is piece:
            own += force
    percent = board.settings.posture_percent.get(piece.posture)
    if percent is not None:
        fights = enemy * 100 <= own * percent
    else:
        fights = piece.posture == Posture.HEROIC or all(o.formation.territorial for o in stack if o.side != piece.side)
    board.rule(
        "C14",
        Code.WILLING if fights else Code.UNWILLING,
        piece,
        {"enemy_strength": enemy} if by_strength else None,
        region=piece.region,
        posture=piece.posture,
        concerted=piece.concerted,
        own=own,
        enemy=enemy_size,
        most=None if percent is None else own * percent // 100,
        by_strength=by_strength,
    )
    verdicts = piece.verdicts
    return "withdraws" not in verdicts and ("fights" in verdicts or (fights and "declines" not in verdicts))


def _pinner(piece: Piece, willing: list[Piece]) -> Piece | None:
    faster = (other for other in willing if other.side != piece.side and other.manoeuvre > piece.manoeuvre)
    return next((other for other in faster if other.points), None)
