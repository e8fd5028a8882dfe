"""C9: cut orders, the first in processing order each time, until everyone fits."""

import heapq
from typing import NamedTuple

from etatmajor.campaign.board import Board
from etatmajor.campaign.traffic import Track, Traffic


class Excess(NamedTuple):
    """The first piece that does not fit in a region. These sort in the order that they are dealt with."""

    place: int
    step: int
    region: str
    total: int
    last_in: int  # the place of the last one admitted before it, or -1


def cut_to_fit(board: Board, traffic: Traffic) -> None:
    queue = [excess for region in list(traffic.near) if region and (excess := _first_excess(board, traffic, region))]
    heapq.heapify(queue)
    tracks = {track.piece.place: track for track in traffic.tracks}
    while queue:
        excess = heapq.heappop(queue)
        if excess != _first_excess(board, traffic, excess.region):
            continue  # an earlier cut has changed that region, and queued it anew
        track = tracks[excess.place]
        _cut(board, track, excess, traffic.steps)
        if excess.last_in >= 0:
            board.flag_tie(tracks[excess.last_in].piece, track.piece, "C9", excess.region)
        for region in traffic.replay(track):
            if found := _first_excess(board, traffic, region):
                heapq.heappush(queue, found)


def _limit(board: Board, step: int) -> int:
    settings = board.settings
    return settings.stack_limit if step == settings.movement_points else settings.passing_limit


def _first_excess(board: Board, traffic: Traffic, region: str) -> Excess | None:
    near = traffic.near[region]

    most = dict.fromkeys(board.position.sides, 0)
    for track in near:
        most[track.side] += track.piece.size
    found = []
    for side in board.position.sides:
        for step in range(1, traffic.steps + 1) if most[side] > board.settings.stack_limit else ():
            present = [track for track in near if track.side == side and track.at[step] == region]
            total, last_in = sum(track.piece.size for track in present if track.stays()), -1
            for piece in (track.piece for track in present if not track.stays()):
                total += piece.size
                if total > _limit(board, step):
                    found.append(Excess(piece.place, step, region, total, last_in))
                    break
                last_in = piece.place
    return min(found) if found else None


def _cut(board: Board, track: Track, excess: Excess, steps: int) -> None:
    piece = track.piece
    entered = max((step for step in range(1, excess.step + 1) if track.crossed(step)), default=1)
    piece.path = piece.path[: entered - 1]
    code = "over_stacked" if excess.step == steps else "over_passing"
    ends = piece.path[-1] if piece.path else piece.region
    board.rule("C9", code, piece, region=excess.region, total=excess.total, limit=_limit(board, excess.step), ends=ends)
