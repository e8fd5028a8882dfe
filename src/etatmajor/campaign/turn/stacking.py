"""C9: cut orders, the first in processing order each time, until everyone fits."""

import heapq
from operator import attrgetter
from typing import NamedTuple

from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.turn.board import Board
from etatmajor.campaign.turn.traffic import Track, Traffic

_size = attrgetter("piece.size")


class Excess(NamedTuple):
    """The first piece that does not fit in a region. These sort in the order that they are dealt with."""

    place: int
    step: int
    region: str
    total: int
    last_in: int  # the place of the last one admitted before it, or -1


def cut_to_fit(board: Board, traffic: Traffic) -> None:
    if not (crowds := _crowds(board, traffic)):
        return
    latest = {region: _first_excess(board, crowds[region], region) for region in crowds}
    queue = sorted(filter(None, latest.values()))
    tracks = {track.piece.place: track for track in traffic.tracks}
    while queue:
        excess = heapq.heappop(queue)
        if excess != latest[excess.region]:
            continue  # an earlier cut has changed that region, and queued it anew
        track = tracks[excess.place]
        _cut(board, track, excess)
        if excess.last_in >= 0:
            board.flag_tie(tracks[excess.last_in].piece, track.piece, "C9", excess.region)
        for region in traffic.replay(track) & crowds.keys():
            latest[region] = found = _first_excess(board, crowds[region], region)
            if found:
                heapq.heappush(queue, found)


def _limit(board: Board, step: int) -> int:
    settings = board.settings
    return settings.stack_limit if step == settings.movement_points else settings.passing_limit


def _crowds(board: Board, traffic: Traffic) -> dict[str, list[list[Track]]]:
    """By region, each side's tracks that would not all fit there. No other region needs looking at."""
    limit, crowds = board.settings.stack_limit, {}
    for region, near in traffic.near.items():
        if region and sum(map(_size, near)) > limit:
            sides = ([track for track in near if track.side == side] for side in board.position.sides)
            if crowded := [tracks for tracks in sides if sum(map(_size, tracks)) > limit]:
                crowds[region] = crowded
    return crowds


def _first_excess(board: Board, crowds: list[list[Track]], region: str) -> Excess | None:
    first = None
    for near in crowds:
        settled, arriving = 0, []
        for track in near:
            if track.at[0] == region and track.stays():
                settled += track.piece.size
            else:
                arriving.append(track)
        for step in range(1, board.settings.movement_points + 1):
            found = _admit(arriving, region, step, settled, _limit(board, step))
            if found and (first is None or found < first):
                first = found
    return first


def _admit(arriving: list[Track], region: str, step: int, total: int, limit: int) -> Excess | None:
    """Add those who are there after that step to the total, in processing order, until one does not fit."""
    last_in = -1
    for track in arriving:
        if track.at[step] == region:
            total += track.piece.size
            if total > limit:
                return Excess(track.piece.place, step, region, total, last_in)
            last_in = track.piece.place
    return None


def _cut(board: Board, track: Track, excess: Excess) -> None:
    piece = track.piece
    entered = max((step for step in range(1, excess.step + 1) if track.crossed(step)), default=1)
    piece.path = piece.path[: entered - 1]
    code = Code.OVER_STACKED if excess.step == board.settings.movement_points else Code.OVER_PASSING
    ends = piece.path[-1] if piece.path else piece.region
    board.rule("C9", code, piece, region=excess.region, total=excess.total, limit=_limit(board, excess.step), ends=ends)
