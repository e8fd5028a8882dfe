"""C5: participation points, and formations that are left without orders."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from etatmajor.campaign.model.orders import Order
from etatmajor.campaign.model.position import Formation, Position
from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.model.settings import Settings
from etatmajor.campaign.turn.board import Board


def absentees(position: Position, orders: Mapping[str, Order]) -> list[str]:
    return [key for key, f in position.formations.items() if key not in orders and position.takes_orders(f)]


def participation(position: Position, orders: Mapping[str, Order], absent: list[str]) -> dict[str, tuple[str, ...]]:
    def officers(keys: Iterable[str]) -> set[tuple[str, str]]:
        return {(f.side, f.officer) for key in keys if (f := position.formations[key]).officer}

    earned = sorted(officers(orders) - officers(absent))
    return {side: tuple(name for own, name in earned if own == side) for side in position.sides}


def turns_left(formation: Formation, settings: Settings) -> int | None:
    """How many turns without an order would dissolve it, counting the open one. None if no number would."""
    if formation.excused or not formation.officer:
        return None
    return max(1, settings.absence_turns - formation.idle)


def count_absences(board: Board, orders: Mapping[str, Order], absent: list[str]) -> None:
    for key in orders:
        if (piece := board.pieces[key]).formation.idle:
            piece.formation = replace(piece.formation, idle=0)
    for key in absent:
        piece = board.pieces[key]
        if piece.formation.excused or not piece.formation.officer:
            continue
        piece.formation = replace(piece.formation, idle=piece.formation.idle + 1)
        if piece.formation.idle >= board.settings.absence_turns and "spared" not in piece.verdicts:
            board.rule("C5", Code.DISSOLVED, piece, region=piece.region, turns=piece.formation.idle)
            board.remove(piece)
