"""C10: who owns a region, and which regions a formation can fall back to."""

from collections.abc import Collection, Iterable

from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.turn.board import Board, Piece
from etatmajor.core import id_order


def take_control(board: Board, present: Iterable[tuple[str | None, str]] | None = None) -> None:
    """Give each region to the side that is alone there. `present` is (region, side) for each piece; by default, now."""
    holders: dict[str, str | None] = {}
    for region, side in present or [(piece.region, piece.side) for piece in board.pieces.values()]:
        if region and holders.setdefault(region, side) != side:
            holders[region] = None
    for region, holder in holders.items():
        if holder != board.owners[region] and holder and region not in board.at_war:
            if holder == board.position.owners[region]:
                # Owners are public only between commands: this would give away a route.
                board.tell((), "C10", Code.RETAKEN, region=region, side=holder)
            board.owners[region] = holder
            board.changed_hands.add(region)
    board.continued = {region for region in board.continued if holders.get(region, "") is None}  # C24


def announce_control(board: Board) -> None:
    before = board.position.owners
    for region in sorted((name for name in board.changed_hands if board.owners[name] != before[name]), key=id_order):
        board.tell(board.position.sides, "C10", Code.TAKEN, region=region, side=board.owners[region])


def obstacle(board: Board, piece: Piece, region: str, in_contact: Collection[str] = ()) -> str | None:
    """Why the region is not open to the piece, if it is not."""
    if board.owners[region] != piece.side:
        return "not_owned"
    if region in board.at_war:
        return "at_war"
    if region in in_contact or any(other.side != piece.side for other in board.stacks.get(region, ())):
        return "enemy"
    if board.load(piece.side, region) + piece.size > board.settings.stack_limit:
        return "full"
    return None


def is_cornered(board: Board, piece: Piece) -> bool:
    assert piece.region is not None
    return all(obstacle(board, piece, region) for region in board.regions[piece.region].borders)


def way_out(board: Board, piece: Piece, rule: str, in_contact: Collection[str] = ()) -> str | None:
    """C15: back the way it came, else the open neighbour with the fewest enemy borders, then the lowest id."""
    assert piece.region is not None
    enemy = board.position.enemy_of(piece.side)

    def preference(region: str) -> tuple[bool, bool, int]:
        danger = sum(board.owners[other] == enemy for other in board.regions[region].borders)
        return region != board.sent_to.get(piece.key), region != piece.came_from, danger

    for region in sorted(board.regions[piece.region].borders, key=preference):  # borders are sorted by id
        why = obstacle(board, piece, region, in_contact)
        if why is None:
            return region
        if why == "full":
            _flag_lost_room(board, piece, region, rule)
    return None


def _flag_lost_room(board: Board, piece: Piece, region: str, rule: str) -> None:
    """C6: would it have had room, but for formations that only a tie put ahead of it?"""
    tied = [other for other in board.stacks[region] if other.withdrew and other.claim == piece.claim]
    if board.load(piece.side, region) - sum(other.size for other in tied) + piece.size <= board.settings.stack_limit:
        board.flag_tie(tied[-1], piece, rule, piece.region)
