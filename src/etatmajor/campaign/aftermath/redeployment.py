"""C26: fighters whom the front has left behind go back to it before their result applies."""

from etatmajor.campaign.model.battle import Battle
from etatmajor.campaign.model.map import NEUTRAL
from etatmajor.campaign.model.outcome import MoveKind
from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.turn.board import Board, Piece


def redeploy(board: Board, battle: Battle, fighters: list[Piece]) -> str:
    """Return the region where the result applies."""
    region = board.regions[battle.sheet.region]
    sides = board.position.sides
    cut_off = [side for side in sides if side not in battle.encircled and not board.owns_neighbour(side, region.id)]
    if not cut_off or region.stronghold or region.port or any(piece.formation.territorial for piece in fighters):
        return region.id

    def suits(name: str, side: str) -> bool:
        total = board.load(side, name) + sum(piece.size for piece in fighters if piece.side == side)
        return total <= board.settings.stack_limit and board.owns_neighbour(side, name)

    for ring in board.position.map.rings(region.id):
        for name in ring:
            if board.owners[name] != NEUTRAL and name not in board.at_war and all(suits(name, side) for side in sides):
                for piece in fighters:
                    board.rule("C26", Code.REDEPLOYED, piece, region=region.id, to=name, side=cut_off[0])
                    board.displace(piece, name, MoveKind.REDEPLOYMENT)
                return name
    board.tell(sides, "C26", Code.NOT_REDEPLOYED, region=region.id, side=cut_off[0])
    return region.id
