"""C7, C8: where everyone is after each step, if the orders are played out as they now stand.

C9 plays the orders out again after each cut. `Traffic.replay` redoes only what a cut can reach, which keeps a crowded
front linear in its size.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import cast

from etatmajor.campaign.model.orders import LAND
from etatmajor.campaign.turn.board import Piece


class Track:
    """One piece's turn. Its lists are indexed by step, and step 0 is the start."""

    __slots__ = ("at", "by_land", "piece", "regions", "route", "side", "slow", "tries")

    def __init__(self, piece: Piece, steps: int, slow: bool) -> None:
        self.piece = piece
        self.side = piece.side
        self.slow = slow
        self.by_land = piece.by is LAND
        self.route = route = (piece.region, *piece.path)  # as ordered: cuts shorten only `piece.path`
        is_plain = piece.region and (not piece.path or len({*route}) == len(route))
        self.regions = cast("tuple[str, ...]", route if is_plain else tuple(dict.fromkeys(filter(None, route))))
        self.at = [piece.region] * (steps + 1)
        self.tries = [False] * (steps + 1)  # to cross a border

    def crossed(self, step: int) -> bool:
        return self.tries[step] and self.at[step] != self.at[step - 1]

    def stays(self) -> bool:
        return self.at.count(self.at[0]) == len(self.at)


class Traffic:
    def __init__(self, pieces: list[Piece], steps: int, slow: Collection[str]) -> None:
        """The pieces are in processing order, and so is every list here."""
        self.steps = steps
        busy = {region for piece in pieces if piece.path for region in (piece.region, *piece.path)}
        self.tracks = [Track(piece, steps, piece.key in slow) for piece in pieces if piece.region in busy]
        self.aside = [(piece.region, piece.side) for piece in pieces if piece.region not in busy]  # no one meets them
        self.near: defaultdict[str | None, list[Track]] = defaultdict(list)  # all who might be in a region
        self._contested: set[str | None] = set()  # where both sides might be
        for track in self.tracks:
            for region in track.regions:
                (near := self.near[region]).append(track)
                if track.side != near[0].side:
                    self._contested.add(region)
        self.moving = [track for track in self.tracks if track.piece.path]
        for step in range(1, steps + 1):
            self._step(self.moving, step)

    def replay(self, cut: Track) -> set[str]:
        """Play out again after a cut. Return the regions whose stacks may have changed."""
        regions = set(cut.regions)
        for step in range(1, self.steps + 1):
            ordered = {track for region in regions for track in self.near[region] if len(track.route) > 1}
            before = [(track, track.tries[step], track.at[step]) for track in ordered]
            self._step(ordered, step)
            changed = (track for track, tried, was in before if track.tries[step] != tried or track.at[step] != was)
            regions.update(region for track in changed for region in track.regions)
        return regions

    def enemies(self, track: Track, step: int) -> list[Track]:
        """Those that it finds in its region once that step is made."""
        here = track.at[step]
        if here not in self._contested:
            return []
        return [other for other in self.near[here] if other.side != track.side and other.at[step] == here]

    def head_on(self, track: Track, step: int) -> tuple[Track, Track] | None:
        """If enemies cross its border the other way: the first of each side, in processing order."""
        here, there = track.route[step - 1 : step + 1]
        lanes = ((here, there), (there, here))
        crossers = [t for t in self.near[here] if t.tries[step] and t.route[step - 1 : step + 1] in lanes]
        if len(crossers) < 2:
            return None
        opposed = [
            one for one in crossers if any(o.side != one.side and o.route[step] != one.route[step] for o in crossers)
        ]
        if track not in opposed:
            return None
        return opposed[0], next(other for other in opposed if other.side != opposed[0].side)

    def _step(self, tracks: Collection[Track], step: int) -> None:
        """Make one step, all at once."""
        for track in tracks:
            track.tries[step] = track.by_land and len(track.piece.path) >= step and self._tries(track, step)
        for track in tracks:
            if track.tries[step]:
                meeting = self.head_on(track, step) if track.route[step - 1] in self._contested else None
                track.at[step] = track.at[step - 1] if meeting and meeting[0].side != track.side else track.route[step]
            elif track.by_land or not track.piece.path:
                track.at[step] = track.at[step - 1]
            else:
                track.at[step] = track.piece.path[0] if step == self.steps and not track.slow else None

    def _tries(self, track: Track, step: int) -> bool:
        piece = track.piece
        if step == 1:
            return piece.path[0] != piece.region  # C16: an attack where it stands crosses nothing
        return track.crossed(step - 1) and (not self.enemies(track, step - 1) or "passes" in piece.verdicts)
