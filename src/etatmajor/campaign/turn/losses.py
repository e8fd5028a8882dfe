"""C25: sharing out the points lost."""

from collections.abc import Collection

from etatmajor.campaign.model.rulings import Code, Loss
from etatmajor.campaign.turn.board import Board, Piece


def take_loss(piece: Piece, points: int) -> Loss:
    """Take points from men and materiel as they stand, men rounded half up. Return the figures for the ruling."""
    formation = piece.formation
    men = (2 * points * formation.men + formation.strength) // (2 * formation.strength)
    if points:
        piece.formation = formation.changed(men=formation.men - men, materiel=formation.materiel - (points - men))
    return {"men": men, "materiel": points - men, "total": points, "left": piece.formation.strength}


def share_losses(board: Board, force: list[Piece], points: int, no_recovery: Collection[str], beaten: bool) -> None:
    """The force is in processing order."""
    for piece, share in zip(force, _shares(board, force, points), strict=True):
        if not share or (beaten and piece.formation.territorial):
            continue
        recovers = piece.key not in no_recovery
        recovered = share * board.settings.recovery_percent // 100 if recovers else 0
        loss = take_loss(piece, share - recovered)
        code = Code.LOST if recovers else Code.LOST_FOR_GOOD
        board.rule("C25", code, piece, region=piece.region, points=points, share=share, recovered=recovered, **loss)


def _shares(board: Board, force: list[Piece], points: int) -> list[int]:
    """By strength and largest remainder, ties in processing order."""
    total = sum(piece.formation.strength for piece in force)
    parts = [divmod(points * piece.formation.strength, total) for piece in force]
    ranked = sorted(range(len(force)), key=lambda index: -parts[index][1])
    spare = points - sum(whole for whole, _ in parts)
    if spare and parts[ranked[spare - 1]][1] == parts[ranked[spare]][1]:
        board.flag_tie(force[ranked[spare - 1]], force[ranked[spare]], "C25", force[0].region)
    return [whole + (index in ranked[:spare]) for index, (whole, _) in enumerate(parts)]
