"""What many games of one scenario come to. `computer` plays them, and `reports` words and draws this."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, quantiles
from typing import NamedTuple

CONFIDENCE = 95  # percent


class Spread(NamedTuple):
    """Eight games in ten lie between `low` and `high`."""

    low: float
    mean: float
    high: float


@dataclass(frozen=True)
class Simulation:
    levels: Mapping[str, str]  # by side
    seed: int
    winners: Sequence[str | None]  # of each game
    scores: Sequence[Sequence[Mapping[str, int]]]  # by game, then turn, then side
    holders: Mapping[str, Mapping[str, int]]  # by region: in how many games each owner ends with it

    @property
    def games(self) -> int:
        return len(self.winners)

    def wins(self, side: str | None) -> int:
        """With None, the draws."""
        return self.winners.count(side)

    def interval(self, side: str | None) -> tuple[float, float]:
        """Where its true share of the games lies. This is Wilson's interval, which holds for few games too."""
        z, share = NormalDist().inv_cdf(0.5 + CONFIDENCE / 200), self.wins(side) / self.games
        weight = z * z / self.games
        middle, half = share + weight / 2, math.sqrt(weight * (share * (1 - share) + weight / 4))
        return max(0.0, (middle - half) / (1 + weight)), min(1.0, (middle + half) / (1 + weight))

    @property
    def favoured(self) -> str | None:
        """The side that surely wins more than half of the games that are not drawn."""
        decided = Simulation(self.levels, self.seed, list(filter(None, self.winners)), (), {})
        return next((side for side in self.levels if decided.games and decided.interval(side)[0] > 0.5), None)

    def score_by_turn(self, side: str) -> list[Spread]:
        """A game that has ended early keeps its last score."""
        spreads = []
        for turn in range(max(map(len, self.scores))):
            scores = [game[: turn + 1][-1][side] for game in self.scores]
            tenths = quantiles(scores, n=10, method="inclusive") if len(scores) > 1 else scores
            spreads.append(Spread(tenths[0], fmean(scores), tenths[-1]))
        return spreads
