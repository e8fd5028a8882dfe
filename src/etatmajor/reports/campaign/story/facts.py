"""What the story is made from. An `Issue` holds only what both sides know (C27), and a `TurnSecrets` holds secrets."""

import datetime
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from etatmajor.campaign import NEUTRAL, Sighting
from etatmajor.campaign.model.keys import battle_subject, side_of

Stage = Literal["open", "won", "drawn", "abandoned"]


@dataclass(frozen=True, slots=True)
class Fight:
    """A battle. Each side has seen the number, type and size of the formations that it faces."""

    id: str
    region: str
    date: datetime.date  # of the turn that began it
    attacker: str | None
    forces: tuple[Sighting, ...]
    stage: Stage = "open"
    winner: str | None = None
    by_dice: bool = False

    @property
    def subject(self) -> str:
        return battle_subject(self.date, self.id)

    @property
    def size(self) -> int:
        return sum(each.size for each in self.forces)


@dataclass(frozen=True, slots=True)
class Change:
    """A region's new owner."""

    region: str
    before: str
    after: str
    decreed: bool  # by the umpire, and not by a formation
    regained: bool  # its new owner held it as the campaign began

    @property
    def taken(self) -> bool:
        return not self.decreed and NEUTRAL not in (self.before, self.after)


@dataclass(frozen=True)
class Issue:
    """One turn, and all that follows until the next is resolved. Number 0 is the time before the first turn."""

    number: int
    turn: datetime.date
    turn_name: str
    owners: Mapping[str, str]  # as they are at its end
    changes: tuple[Change, ...]
    battles: tuple[Fight, ...]  # those settled, then those still open
    objectives: Mapping[str, int]
    score: Mapping[str, int]  # empty if none is kept
    score_before: Mapping[str, int]
    promoted: tuple[tuple[str, int], ...]  # C33: each officer's key and new rank
    ended: bool
    winner: str | None
    earlier: tuple[Fight, ...] = ()  # the last issue's results, which all came in after it had appeared

    @property
    def held(self) -> Counter[str]:
        return Counter(self.owners.values())

    @property
    def settled(self) -> list[Fight]:
        return [each for each in self.battles if each.stage != "open"]

    @property
    def unsettled(self) -> list[Fight]:
        return [each for each in self.battles if each.stage == "open"]

    def is_new(self, battle: Fight) -> bool:
        return bool(self.number) and battle.date == self.turn

    def taken_by(self, side: str) -> list[str]:
        return [each.region for each in self.changes if each.taken and each.after == side]


@dataclass(frozen=True)
class TurnSecrets:
    """The secrets of the same time as an issue. Formations and officers are given by key."""

    losses: Mapping[str, int]  # by formation, less what was recovered
    battle_losses: Mapping[str, Mapping[str, int]]  # by the battle's subject, then by side
    battle_strengths: Mapping[str, Mapping[str, int]]  # the same, for the points that each force had
    fighters: Mapping[str, Mapping[str, str | None]]  # by subject: each formation's officer, the commanders first
    names: Mapping[str, str]  # C35: of the formations that have one
    participation: tuple[str, ...]  # C5: the officers who earned a point
    strengths: Mapping[tuple[str, str], int]  # at its end, by region and side

    def lost_by(self, side: str) -> int:
        return sum(points for key, points in self.losses.items() if side_of(key) == side)
