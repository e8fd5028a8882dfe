"""C18: which forces fight which."""

from itertools import pairwise
from operator import attrgetter

from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.turn.board import Board, Piece, by_place
from etatmajor.campaign.turn.contact import withdraw
from etatmajor.campaign.turn.control import way_out

Force = list[Piece]
Pairing = tuple[Force, Force]  # in the order of the position's sides


def pair_off(board: Board, regions: list[str]) -> dict[str, list[Pairing]]:
    """The battles of each region in contact. Those left without an opponent withdraw."""
    pairings: dict[str, list[Pairing]] = {}
    unpaired: list[tuple[Piece, Force]] = []
    for region in filter(board.holds_both, regions):
        lists = [_forces(board, region, side) for side in board.position.sides]
        pairings[region] = list(zip(lists[0], lists[1], strict=False))
        battles = len(pairings[region])
        for forces in lists:
            if len(forces) == battles == 1:
                continue
            unpaired += [(piece, forces[0]) for force in forces[battles:] for piece in force]
            for first, second in pairwise(forces[: battles + 1]):
                if not first[0].concerted:
                    board.flag_tie(first[0], second[0], "C18", region)
    in_contact = set(regions)
    for piece, first_force in sorted(unpaired, key=lambda pair: pair[0].place):
        if "stays" not in piece.verdicts and (to := way_out(board, piece, "C18", in_contact)):
            withdraw(board, piece, to, "C18", Code.UNPAIRED)
        else:
            first_force.append(piece)
            board.rule("C18", Code.JOINS_FIRST, piece, region=piece.region)
    return pairings


def _forces(board: Board, region: str, side: str) -> list[Force]:
    garrison: Force = []
    concerted: Force = []
    autonomous: Force = []
    attacked = False
    for piece in sorted(board.stacks[region], key=by_place):
        if piece.side != side:
            attacked |= piece.moved
        else:
            (garrison if piece.territorial else concerted if piece.concerted else autonomous).append(piece)
    aside: Force = []
    listed = [concerted] if concerted else []
    if autonomous:
        listed += ([piece] for piece in sorted(autonomous, key=attrgetter("posted")))
    for force in () if attacked else [*listed]:
        if not any(piece.moved for piece in force):
            listed.remove(force)
            aside += force
    if listed:
        listed[0] += garrison
    elif attacked:
        listed = [garrison]
    else:
        aside += garrison
    for piece in aside:
        board.rule("C18", Code.STANDS_ASIDE, piece, region=region)
    return listed
