"""C7 to C9: play every order out, cut one, and start again from nothing."""

from collections import Counter

from etatmajor.campaign import Voyage
from tests.campaign.referee.table import STACK

PASSING = 10_000


def move(table):
    while True:
        stopped = _play(table)
        piece, steps = _first_misfit(table)
        if piece is None:
            break
        piece.path = piece.path[:steps]
        table.owed.add((piece.key, "C9"))
    table.owed |= {(piece.key, "C8") for piece in stopped}
    # Only the play that stands takes regions and ends marks, so go back to its halfway point.
    ends = [piece.region for piece in table.pieces]
    for piece in table.pieces:
        piece.region = piece.halfway
    table.take_control()
    table.lapse_marks()
    for piece, end in zip(table.pieces, ends, strict=True):
        piece.region = end
        if piece.region is not None:
            piece.voyage = None
        elif piece.voyage is None:
            piece.voyage = Voyage(piece.origin, piece.path[0], piece.posture, piece.attitude)


def _play(table):
    """Both steps. Returns those that C8 stopped."""
    for piece in table.pieces:
        piece.region, piece.left, piece.entered, piece.flew = piece.origin, None, 0, False
        piece.moved = piece.caught or piece.origin is None
        piece.points = 0 if piece.moved else 2
    travellers = [piece for piece in table.pieces if piece.path and piece.by != "land"]
    marchers = [piece for piece in table.pieces if piece.path and piece.by == "land"]
    for piece in travellers:
        piece.region, piece.moved, piece.points = None, True, 0
    stopped = _step(marchers, 0)
    for piece in table.pieces:
        piece.halfway = piece.region
    marchers = [piece for piece in marchers if len(piece.path) == 2 and piece not in stopped]
    stopped += [piece for piece in marchers if table.enemies(piece)]
    stopped += _step([piece for piece in marchers if piece not in stopped], 1)
    for piece in travellers:
        if not piece.slow:
            piece.region, piece.entered, piece.flew = piece.path[0], 1, piece.by == "air"
    return stopped


def _step(marchers, step):
    """Returns those that an enemy coming the other way held back."""
    crossers = [piece for piece in marchers if piece.path[step] != piece.region]

    def is_opposed(piece):
        way_back = (piece.path[step], piece.region)
        return any(other.side != piece.side and (other.region, other.path[step]) == way_back for other in crossers)

    def first_at_border(piece):
        border = {piece.region, piece.path[step]}
        return next(other for other in opposed if {other.region, other.path[step]} == border)

    opposed = [piece for piece in crossers if is_opposed(piece)]
    blocked = [piece for piece in opposed if first_at_border(piece).side != piece.side]
    for piece in marchers:
        piece.moved, piece.points = True, piece.points - 1
        if piece in crossers and piece not in blocked:
            piece.left, piece.region, piece.entered = piece.region, piece.path[step], piece.entered + 1
    return blocked


def _first_misfit(table):
    """The first formation that does not fit, and how many steps of its order it keeps."""
    halfway, end = Counter(), Counter()
    for piece in sorted(table.pieces, key=lambda piece: piece.entered > 0):
        halfway[piece.side, piece.halfway] += piece.size
        end[piece.side, piece.region] += piece.size
        if piece.entered and piece.halfway is not None and halfway[piece.side, piece.halfway] > PASSING:
            return piece, 0
        if piece.entered and end[piece.side, piece.region] > STACK:
            return piece, piece.entered - 1
    return None, 0
