"""A battle that waits for its result, and that result."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field

from etatmajor.campaign.model.settings import SHEETS


@dataclass(frozen=True)
class Sheet:
    """C20: what the players need to set the game up. The mappings are by side."""

    region: str
    number: int
    date: datetime.date  # of the turn that began it
    type: str
    attacker: str | None
    forces: Mapping[str, tuple[int, ...]]
    commanders: Mapping[str, int]
    points: Mapping[str, int]
    airborne: tuple[str, ...]
    turns: int
    setup_turns: int
    map: tuple[int, int]  # depth and width, in metres
    title: str
    continued: bool
    preset: str = SHEETS[0]  # C35. On a tabletop, `map` is in centimetres
    mission: str = ""
    men: Mapping[str, int] = field(default_factory=dict)  # C32: the part of `points` that is to be spent on infantry

    @property
    def id(self) -> str:
        return f"{self.region}-{self.number}"

    def keys(self, side: str) -> list[str]:
        return [f"{side}/{number}" for number in self.forces[side]]


@dataclass(frozen=True)
class Battle:
    """The sheet, and the secrets of its turn that the settlement will need."""

    sheet: Sheet
    precedence: Mapping[str, int]  # C6, by formation: lower goes first, and equal is a tie
    steadfast: tuple[str, ...] = ()  # C24: those that were heroic and had not moved
    encircled: tuple[str, ...] = ()  # C24, C26: the sides that owned no neighbour


@dataclass(frozen=True)
class Result:
    """How a battle ended: won, abandoned, or else drawn. Formations are named as in "axis/180"."""

    battle: str
    winner: str | None = None
    abandoned: bool = False
    lost: Mapping[str, int] = field(default_factory=dict)  # "points lost", by side
    retreats: Mapping[str, str] = field(default_factory=dict)
    hold: tuple[str, ...] = ()
    pursue: tuple[str, ...] = ()
