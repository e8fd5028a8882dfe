"""C7 to C12: make the moves that are left once C9 has made its cuts."""

from collections.abc import Collection

from etatmajor.campaign.model.orders import Attitude, Way
from etatmajor.campaign.model.outcome import Move, MoveKind
from etatmajor.campaign.model.position import Voyage
from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.turn.board import Board, Piece
from etatmajor.campaign.turn.control import take_control
from etatmajor.campaign.turn.stacking import cut_to_fit
from etatmajor.campaign.turn.traffic import Track, Traffic


def move_everyone(board: Board, pieces: list[Piece], slow: Collection[str]) -> None:
    traffic = Traffic(pieces, board.settings.movement_points, slow)
    cut_to_fit(board, traffic)
    for step in range(1, traffic.steps):
        take_control(board, [(track.at[step], track.side) for track in traffic.tracks] + traffic.aside)
    for track in traffic.moving:
        piece = track.piece
        if not piece.path:
            continue
        piece.moved = True
        if not track.by_land:
            _travel(board, track)
        elif piece.path[0] == piece.region:
            piece.points -= 1
            board.rule("C16", Code.ATTACKS, piece, region=piece.region)
        else:
            _march(board, traffic, track)
        board.put(piece, track.at[-1])


def _march(board: Board, traffic: Traffic, track: Track) -> None:
    piece = track.piece
    tried = track.tries.count(True)
    crossed = tried if track.crossed(tried) else tried - 1
    piece.points -= tried
    if crossed:
        route = (piece.region or "", *piece.path[:crossed])
        piece.came_from = route[-2]
        board.moves.append(Move(piece.key, MoveKind.LAND, route))
    here = track.route[crossed]
    if crossed < tried:
        meeting = traffic.head_on(track, tried)
        assert meeting is not None
        board.rule("C8", Code.HEAD_ON, piece, {"other": meeting[0].piece.key}, region=here, to=piece.path[crossed])
        board.flag_tie(meeting[0].piece, meeting[1].piece, "C8", here)
    elif crossed < len(piece.path):
        enemy = sum(other.piece.size for other in traffic.enemies(track, crossed))
        board.rule("C8", Code.STOPPED, piece, region=here, to=piece.path[crossed], enemy=enemy)


def _travel(board: Board, track: Track) -> None:
    piece = track.piece
    (to,) = piece.path
    start = piece.formation.voyage.port if piece.formation.voyage else piece.region
    assert start is not None
    piece.points = 0
    board.moves.append(Move(piece.key, MoveKind(piece.by), (start, to)))
    attitude = Attitude.CONCERTED if piece.concerted else Attitude.AUTONOMOUS
    voyage = Voyage(start, to, piece.posture, attitude) if track.slow else None
    if voyage != piece.formation.voyage:
        piece.formation = piece.formation.changed(voyage=voyage)
    if piece.by == Way.AIR:
        board.rule("C12", Code.DROPPED, piece, region=to)
    else:
        board.rule("C11", Code.AT_SEA if voyage else Code.LANDED, piece, region=to)
