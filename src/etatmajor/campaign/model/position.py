"""The state of a campaign between two commands."""

import datetime
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from etatmajor.campaign.model.battle import Battle
from etatmajor.campaign.model.map import Map
from etatmajor.campaign.model.orders import Attitude, Posture
from etatmajor.campaign.model.settings import Settings
from etatmajor.core import Message, with_hint
from etatmajor.core.drawable import Drawable

PUBLIC = "public"
_new, _set = object.__new__, object.__setattr__


@dataclass(frozen=True, slots=True)
class Voyage:
    """C11: a formation at sea between two turns."""

    port: str
    to: str
    posture: Posture | str
    attitude: Attitude | str


@dataclass(frozen=True, slots=True)
class StandingOrder:
    """C31: what a formation does in a turn for which it has no order."""

    posture: Posture | str
    attitude: Attitude | str
    to: str | None = None  # the region that it marches to; None to hold
    turns: int = 0  # for which it has run with no word from its officer


@dataclass(frozen=True)
class Formation:
    """C1. Its size is nominal, and its strength is its men and its materiel."""

    side: str
    number: int
    type: str
    size: int
    men: int
    materiel: int
    region: str | None  # None at sea
    officer: str | None = None
    rank: int = 1
    entrenched: bool = False
    still: int = 0  # C16: turns running without moving, until it is entrenched
    idle: int = 0  # C5: turns without an order
    excused: bool = False
    caught: bool = False  # C23
    voyage: Voyage | None = None
    standing: StandingOrder | None = None
    computer: bool = False  # C31: it has been handed to the computer
    name: str = ""  # C35
    arrives: datetime.date | None = None  # C34: a day of the turn in which it is due, while it is yet to come
    key: str = field(init=False, repr=False, compare=False)  # "axis/180"

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", f"{self.side}/{self.number}")

    def changed(self, **values: Any) -> "Formation":
        """As `dataclasses.replace`, for any field but the side and the number. That would slow a turn by a third."""
        other = _new(Formation)
        _set(other, "__dict__", self.__dict__ | values)
        return other

    @property
    def strength(self) -> int:
        return self.men + self.materiel

    @property
    def territorial(self) -> bool:
        return self.type == "territorial"


def key_order(key: str) -> tuple[str, int]:
    """Sort key for "axis/180": by side name, then number."""
    side, _, number = key.rpartition("/")
    return side, int(number)


def unknown_side(side: str, sides: Iterable[str]) -> Message:
    return with_hint(Message("unknown side {side}", side=side), side, sides)


@dataclass(frozen=True, repr=False)
class Position(Drawable):
    """The whole of a campaign between two commands, with both sides' secrets."""

    date: datetime.date  # the first day of the open turn
    sides: tuple[str, str]
    map: Map
    owners: Mapping[str, str]
    formations: Mapping[str, Formation]  # by key
    battles: tuple[Battle, ...] = ()
    continued: frozenset[str] = frozenset()  # C24: regions whose next battle goes on from the last
    settings: Settings = field(default_factory=Settings)
    supply: str | None = None  # C28: one of SUPPLY_RULES
    title: str = ""
    turn_name: str = ""  # the umpire's name for the open turn
    arrivals: Mapping[str, Formation] = field(default_factory=dict)  # C34: those yet to come, by key
    briefings: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by side or PUBLIC, then by language

    def __repr__(self) -> str:
        return f"<Position of {self.date}: {len(self.owners)} regions, {len(self.formations)} formations>"

    def enemy_of(self, side: str) -> str:
        return self.sides[side == self.sides[0]]

    @property
    def order_of_battle(self) -> Mapping[str, Formation]:
        """The formations, with those that are yet to come."""
        return {**self.formations, **self.arrivals}

    @cached_property
    def searches(self) -> dict[Hashable, Any]:
        """What `turn` has found in this position, since each order asks the same again."""
        return {}

    @cached_property
    def at_war(self) -> frozenset[str]:
        return frozenset(battle.sheet.region for battle in self.battles)

    @cached_property
    def engaged(self) -> Mapping[str, str]:
        """The battle of each formation that is in one."""
        return {key: battle.sheet.id for battle in self.battles for key in battle.precedence}

    @cached_property
    def occupied(self) -> Mapping[str, frozenset[str]]:
        """The regions where each side has formations."""
        formations = self.formations.values()
        return {side: frozenset(f.region for f in formations if f.side == side and f.region) for side in self.sides}

    @cached_property
    def standing_orders(self) -> Mapping[str, StandingOrder]:
        """C31: by formation. They lie dormant while the setting is off."""
        formations = self.formations.items() if self.settings.standing_orders else ()
        return {key: formation.standing for key, formation in formations if formation.standing}

    @cached_property
    def open_straits(self) -> Mapping[str, tuple[str, ...]]:
        """C11: those that each side may pass."""
        straits = self.map.straits.items()
        return {side: tuple(name for name, each in straits if each.is_open(self.owners, side)) for side in self.sides}

    @cached_property
    def sea_weather(self) -> tuple[tuple[str, int], ...]:
        """C13: each kind of sea, and its modifier in this season."""
        season = self.settings.season(self.date)
        return tuple((kind, row[season]) for kind, row in self.settings.sea_modifiers.items())

    def takes_orders(self, formation: Formation) -> bool:
        return not (formation.territorial or formation.voyage or formation.caught or formation.key in self.engaged)
