"""The values that `store` reads from a campaign's journal, for `reports` to word."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from etatmajor.campaign.model.battle import Sheet
from etatmajor.campaign.model.keys import battle_region
from etatmajor.campaign.model.officer import Officer
from etatmajor.campaign.model.orders import Order, Refusal
from etatmajor.campaign.model.outcome import Move
from etatmajor.campaign.model.position import StandingOrder
from etatmajor.campaign.model.rulings import CampaignRuling
from etatmajor.campaign.model.standings import Directive

Time = datetime.datetime


@dataclass(frozen=True)
class Notice:
    """An entry of the journal, as far as its reader may know it."""

    number: int | None  # the umpire's only: the gaps would count the enemy's entries
    time: Time
    turn: datetime.date
    kind: str
    author: str
    reason: str
    facts: Mapping[str, Any]
    undone: bool = False


@dataclass(frozen=True)
class SettledBattle:
    """A result, as far as its reader may know it. Both sides know who fought and who won."""

    id: str
    date: datetime.date  # of the turn that began it
    winner: str | None
    abandoned: bool
    fighters: tuple[str, ...]
    officers: Mapping[str, str]  # of the reader's fighters
    rulings: tuple[CampaignRuling, ...]
    moves: tuple[Move, ...]

    @property
    def region(self) -> str:
        return battle_region(self.id)


@dataclass(frozen=True)
class Roll:
    purpose: str
    side: str
    value: int
    secret: str | None  # the hash of the secret that gave it; None if it was rolled by hand


@dataclass(frozen=True)
class Secret:
    turn: datetime.date
    side: str
    hash: str
    value: str | None  # None until its reader may have it
    replaced: bool = False


@dataclass(frozen=True)
class BattleFile:
    """A battle between its sheet and its result. The mappings are by side, but `retreats` is by formation."""

    begun: Time
    heard: Mapping[str, Time] = field(default_factory=dict)  # each side's last sign of life
    called: Mapping[str, Time] = field(default_factory=dict)  # when the umpire was called, by the silent side
    stepped_in: Mapping[str, Time] = field(default_factory=dict)  # when the umpire asked the silent side to answer
    ceasefire: tuple[str, ...] = ()  # the sides that offer one
    retreats: Mapping[str, str] = field(default_factory=dict)
    hold: tuple[str, ...] = ()
    pursue: tuple[str, ...] = ()
    claimed: bool = False  # a side has reported a result
    disputed: bool = False
    # C30
    offers: tuple[str, ...] = ()  # the sides that offer to roll
    picks: Mapping[str, bool] = field(default_factory=dict)  # whether a staff picks it to play, once it has said
    answers: Mapping[str, str] = field(default_factory=dict)  # by formation: its choices are its "own" or "computer"
    ground: str | None = None  # why it is to go to the dice
    due: Time | None = None  # and when, at the latest
    sent: bool = False  # it has gone to them, which no undo takes back
    under_way: bool = False  # a side has said so, or has sent a file


@dataclass(frozen=True)
class Status:
    """The open turn. The mappings hold only the reader's side, but for the score."""

    phase: str  # open, locked, reopened, over (its last turn is played) or ended
    orders: tuple[Order, ...]  # with those that standing orders give, and those that the computer has in mind
    refused: tuple[Refusal, ...]
    missing: tuple[str, ...]  # formations that have no order yet, and are not left to the computer
    battles: tuple[tuple[Sheet, BattleFile], ...]
    reserve: Mapping[str, int]
    score: Mapping[str, int]
    winner: str | None
    new_dice: bool = False  # a secret has been replaced since the turn was locked or resolved
    standing: Mapping[str, StandingOrder] = field(default_factory=dict)  # C31: by formation, with this turn's changes
    directives: Mapping[str, Directive] = field(default_factory=dict)
    men: Mapping[str, int] = field(default_factory=dict)  # C32: as `reserve`
    materiel: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Service:
    """An officer's line of the ledger."""

    officer: Officer
    serving: bool
    formations: tuple[int, ...] = ()
    # participation, absences, battles, commanded, won, drawn, lost, abandoned, men, materiel
    counts: Mapping[str, int] = field(default_factory=dict)
    public: bool = False  # C33: an enemy's, of whom only the name and the rank are known


@dataclass(frozen=True)
class Event:
    """A line of a formation's history."""

    turn: datetime.date
    formation: str  # by its present number
    officer: str | None
    what: Order | Move | CampaignRuling | Notice


@dataclass(frozen=True)
class RollbackPlan:
    """What a rollback would do."""

    turn: datetime.date  # the one that would be open
    dropped: list[Notice]  # the steps that would no longer be in force
    restored: list[Notice]  # those that were undone, and would be in force again
    officers: list[Officer]  # invited since, and kept
    orders: int  # how many would stand for that turn
    later_orders: int  # how many formations have one for a later turn, which waits until that opens again
    lapsed: list[tuple[Order, Refusal]]  # the last orders of formations, that would not count
