"""What a turn or a settlement gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from etatmajor.campaign.model.battle import Result, Sheet
from etatmajor.campaign.model.orders import Order, Refusal
from etatmajor.campaign.model.position import Position
from etatmajor.campaign.model.rulings import CampaignRuling


class MoveKind(StrEnum):
    LAND = auto()  # the first three are the ways of an order
    SEA = auto()
    AIR = auto()
    WITHDRAWAL = auto()  # C15, C18, C21, C22
    PURSUIT = auto()  # C23
    REDEPLOYMENT = auto()  # C26


@dataclass(frozen=True, slots=True)
class Move:
    """Where a formation went, by order or not."""

    formation: str
    kind: MoveKind
    route: tuple[str, ...]  # from its start; a voyage still under way has its landing place last


@dataclass(frozen=True)
class Outcome:
    """A turn or a settlement: the position before, the one after, and why. `view` gives a side its part."""

    before: Position
    position: Position
    rulings: tuple[CampaignRuling, ...] = ()
    moves: tuple[Move, ...] = ()
    orders: tuple[Order, ...] = ()  # those that stood, earliest first
    refused: tuple[Refusal, ...] = ()
    participation: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # C5: officers, by side
    absent: tuple[str, ...] = ()  # formations that could take an order and had none
    result: Result | None = None  # for a settlement, with the sheet of its battle
    settled: Sheet | None = None

    @property
    def removed(self) -> tuple[str, ...]:
        return tuple(key for key in self.before.formations if key not in self.position.formations)
