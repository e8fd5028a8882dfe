"""C5: participation points, and formations that are left without orders. C31: those that the computer plays."""

from collections.abc import Collection, Mapping

from etatmajor.campaign.model.orders import Order
from etatmajor.campaign.model.position import Formation, Position
from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.model.settings import Settings
from etatmajor.campaign.turn.board import Board


def absentees(position: Position, orders: Mapping[str, Order]) -> list[str]:
    return [key for key, f in position.formations.items() if key not in orders and position.takes_orders(f)]


def computer_plays(formation: Formation, settings: Settings) -> bool:
    """C31: it has been handed over, or its officer is away and the computer stands in until he or she is back."""
    after = settings.stand_in_turns
    away = after > 0 and formation.officer is not None and (formation.excused or formation.idle >= after)
    return settings.computer_officers and (formation.computer or away)


def has_player(formation: Formation, settings: Settings, seated: Collection[str] | None = None) -> bool:
    """Whether a person plays it as its officer. On the site, `seated` has the keys of those who have an account."""
    present = seated is None or f"{formation.side}/{formation.officer}" in seated
    return bool(formation.officer) and present and not computer_plays(formation, settings)


def participation(position: Position, orders: Mapping[str, Order], absent: list[str]) -> dict[str, tuple[str, ...]]:
    """An order that no one typed (C31) earns nothing, but does not cost the point that the officer's others earn."""

    earned: dict[str, set[str | None]] = {side: set() for side in position.sides}
    for key, order in orders.items():
        if not order.source:
            earned[order.side].add(position.formations[key].officer)
    for formation in map(position.formations.__getitem__, absent):
        earned[formation.side].discard(formation.officer)
    return {side: tuple(sorted(filter(None, names))) for side, names in earned.items()}


def turns_left(formation: Formation, settings: Settings) -> int | None:
    """How many turns without an order would dissolve it, counting the open one. None if no number would."""
    if formation.excused or not formation.officer:
        return None
    if settings.computer_officers and (formation.computer or settings.stand_in_turns):
        return None
    return max(1, settings.absence_turns - formation.idle)


def count_absences(board: Board, orders: Mapping[str, Order], absent: list[str]) -> None:
    for key, order in orders.items():
        if (piece := board.pieces[key]).formation.idle and not order.source:
            piece.formation = piece.formation.changed(idle=0)
    for key in absent:
        piece = board.pieces[key]
        if piece.formation.excused or not piece.formation.officer or computer_plays(piece.formation, board.settings):
            continue
        piece.formation = piece.formation.changed(idle=piece.formation.idle + 1)
        if piece.formation.idle >= board.settings.absence_turns and "spared" not in piece.verdicts:
            board.rule("C5", Code.DISSOLVED, piece, region=piece.region, turns=piece.formation.idle)
            board.remove(piece)
