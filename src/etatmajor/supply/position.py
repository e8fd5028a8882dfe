"""A position: the map, the sides and their pieces. Hexes are labels as the map's grid writes them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, get_args

from etatmajor.core import InputError, Message, Problem, Term, fold, refuse, with_hint
from etatmajor.core.drawable import Drawable
from etatmajor.supply.grid import LABEL
from etatmajor.supply.map import Map
from etatmajor.supply.settings import Mobility, Settings

Mode = Literal["combat", "move", "strat", "reserve", "disorganized", "exploit"]
Face = Literal["combat", "move"]
Stocks = Literal["full", "low", "exhausted"]
FuelMarker = Literal["formation", "hq"]
Purpose = Literal[
    "fuel", "formation fuel", "hq fuel", "barrage", "attack", "defence", "spent anyway",
    "eating", "refill", "load", "unload", "rail", "transfer", "capture", "demolition",
    "edit", "import", "earlier",
]  # fmt: skip
RailControl = Literal["traced", "connected"]
MODES: tuple[Mode, ...] = get_args(Mode)
MARKERS: tuple[Mode, ...] = ("reserve", "disorganized", "exploit")  # these lie on either face (S15)
IMPOSED: tuple[Mode, ...] = ("disorganized", "exploit")  # nobody may choose to enter or leave these
STOCKS: tuple[Stocks, ...] = get_args(Stocks)  # each is one level below the last
# A position names its own sides. These are translated; the last is the one that an import gives if it finds none.
_SIDES = {
    "allies": Term("side", "Allies"),
    "axis": Term("side", "Axis"),
    "vichy": Term("side", "Vichy"),
    "unknown": Term("side", "Unknown"),
}


@dataclass(frozen=True, slots=True)
class HQ:
    """The throw of a headquarters (S7)."""

    range: Fraction
    mobility: Mobility
    division: str | None = None  # makes it a divisional HQ
    move_range: Fraction | None = None  # on its move face, if that differs (S15)
    nations: tuple[str, ...] | None = None  # the only ones that it feeds (S16)
    source: bool = False  # whether it needs no railhead, as in a pocket (S16)


@dataclass(frozen=True, slots=True)
class Unit:
    """A combat unit, or an HQ."""

    name: str
    hex: str
    re: Fraction = Fraction(1)
    steps: int = 1
    rating: int = 0
    mode: Mode = "combat"
    can_attack: bool = True
    out_of_supply: bool = False  # the mark left by an earlier check
    eat: bool = True
    formation: str | None = None
    division: str | None = None
    nation: str | None = None
    hq: HQ | None = None
    face: Face | None = None  # None for that of its mode (S15)
    engineer: bool | None = None  # None if only an HQ bridges (S14)
    full_steps: int | None = None  # as printed; None while it has lost none
    stocks: Stocks = "full"  # S17
    mobility: Mobility = "leg"  # S18
    barrage: Fraction = Fraction()
    allowance: Fraction | None = None  # the movement points of its move face, if known (S19, S21)

    @property
    def shown_face(self) -> Face:
        """The face that is up (S15)."""
        return self.face or ("combat" if self.mode == "combat" else "move")

    @property
    def printed_steps(self) -> int:
        return self.full_steps or self.steps

    @property
    def bridges(self) -> bool:
        """Whether it bridges the sides of its hex (S14)."""
        able = self.hq is not None if self.engineer is None else self.engineer
        return able and self.shown_face == "combat" and self.mode in ("combat", "disorganized")

    @property
    def makes_railhead(self) -> bool:
        """Whether its hex is a railhead, if that is on connected rail (S5, S15)."""
        return self.hq is not None and self.bridges

    @property
    def throw_range(self) -> Fraction:
        """Of an HQ, on the face that is up (S15)."""
        assert self.hq
        return self.hq.range if self.hq.move_range is None or self.shown_face == "combat" else self.hq.move_range

    @property
    def has_zone(self) -> bool:
        """Whether it has a zone of control (S2, S15)."""
        ready = self.mode == "combat" or (self.mode == "exploit" and self.face == "combat")
        return ready and self.can_attack and not self.out_of_supply and self.hq is None

    @property
    def may_eat(self) -> bool:
        """Whether it may eat from a dump (S10)."""
        return self.eat and self.mode != "strat"

    def may_feed(self, other: "Unit") -> bool:
        """S7: whether it is an HQ that may throw to that unit, if it can draw and reach."""
        if self.hq is None or self.mode == "strat" or self.name == other.name:
            return False
        if self.hq.nations is not None and other.nation not in self.hq.nations:
            return False
        if self.hq.division in (None, other.division):
            return True
        return other.nation == self.nation and other.formation is None and other.printed_steps == 1

    def refill_cost(self, settings: Settings) -> int:
        """The tokens for one level of its stocks (S17)."""
        return max(1, rounded(settings.refill_tokens * self.re)) if self.printed_steps > 1 else settings.refill_tokens

    def in_mode(self, mode: Mode, face: Face | None = None) -> "Unit":
        """Combat, move and strat mode turn the counter. A marker leaves a `face` that was given as it is (S15)."""
        kept = self.face if mode in MARKERS else None
        return replace(self, mode=mode, face=face or kept)

    def after_loss(self, steps: int) -> "Unit":
        """Each step takes one RE with it, but never the last of them (S15)."""
        lost_re = min(steps, math.ceil(self.re) - 1)
        return replace(self, steps=self.steps - steps, re=self.re - lost_re, full_steps=self.printed_steps)


@dataclass(frozen=True)
class Extender:
    """A piece that makes its hex a railhead if it reaches another (S8)."""

    hex: str
    range: Fraction
    mobility: Mobility
    allowance: Fraction | None = None  # of the points that it is made of, if not the usual one (S19)


@dataclass(frozen=True)
class Transport:
    """Truck or wagon points that move together (S19)."""

    name: str
    hex: str
    points: int = 1
    allowance: Fraction = Fraction(45)
    mobility: Mobility = "truck"
    load: int = 0  # tokens
    formation: str | None = None  # makes it that formation's organic truck
    spent: Fraction = Fraction()  # the movement points that it has used this turn


@dataclass(frozen=True)
class Port:
    """A harbour, which is a source only while it is large enough (S16)."""

    capacity: int  # tokens, when undamaged
    hits: int = 0

    def capacity_left(self, settings: Settings) -> int:
        return rounded(Fraction(self.capacity * (100, *settings.port_percent)[self.hits], 100))

    def can_be_source(self, settings: Settings) -> bool:
        return self.capacity_left(settings) >= settings.port_points * settings.tokens_per_point


@dataclass(frozen=True)
class Pin:
    """A player's own choice: a railhead or an HQ to trace through, and the only dump to eat from."""

    railhead: str | None = None
    hq: str | None = None
    dump: str | None = None


@dataclass(frozen=True)
class Entry:
    """A line of a side's ledger: a change in the tokens of one dump, or of one transport's load."""

    turn: int
    rule: str  # blank if no rule made the change
    purpose: Purpose
    tokens: int  # negative if they are spent
    dump: str | None = None
    transport: str | None = None
    hq: str | None = None  # that threw them
    units: tuple[str, ...] = ()  # that they were for


@dataclass(frozen=True)
class Away:
    """A unit that has broken out (S21). Its `hex` is the one that it left."""

    unit: Unit
    returns: int  # the turn


@dataclass(frozen=True)
class Side:
    """All that one side has on the map."""

    units: Mapping[str, Unit] = field(default_factory=dict, repr=False)
    sources: tuple[str, ...] = ()
    gauges: tuple[str, ...] | None = None  # None for all
    dumps: Mapping[str, int] = field(default_factory=dict)  # tokens by hex
    extenders: tuple[Extender, ...] = ()
    pins: Mapping[str, Pin] = field(default_factory=dict)  # by formation, or by unit if it has none
    losses: Mapping[str, int] = field(default_factory=dict)  # by hex, the steps that the owner has yet to remove
    stations: tuple[str, ...] = ()  # S16
    ports: Mapping[str, Port] = field(default_factory=dict)  # by hex
    transports: Mapping[str, Transport] = field(default_factory=dict)  # by name (S19)
    # Two positions with the same pieces and tokens are equal, however they came by them.
    ledger: tuple[Entry, ...] = field(default=(), repr=False, compare=False)
    fueled: Mapping[str, FuelMarker] = field(default_factory=dict)  # by unit, the method that has paid for it (S18)
    air_bases: tuple[str, ...] = ()  # S19, like the rest
    rail_capacity: Fraction = Fraction()  # the points of each turn
    rail_used: Fraction = Fraction()
    trainbusting: tuple[str, ...] = ()  # its markers, which hinder the other sides' trains
    away: Mapping[str, Away] = field(default_factory=dict)  # by name


@dataclass(frozen=True)
class Position(Drawable):
    """A map and the pieces on it, as a position file gives them."""

    map: Map
    sides: Mapping[str, Side]
    rail_control: RailControl = "traced"
    settings: Settings = field(default_factory=Settings, repr=False)
    title: str | None = None
    note: str | None = None
    turn: int = 1

    def side_name(self, name: str) -> str:
        """A side as the position spells it."""
        return spelled(name, self.sides, Message("there is no side named {name}", name=name))

    def side_label(self, name: str) -> Message | str:
        """A side as a reader is shown it."""
        alike = sum(other.lower() == name.lower() for other in self.sides)
        return _SIDES.get(name.lower(), name) if alike < 2 else name

    def hex(self, name: str) -> str:
        """A hex as the position spells it, from its number or the name of its place."""
        grid = self.map.grid
        if name in self.map.places or (self.map.places and not LABEL.fullmatch(name)):
            unknown = Message("there is no hex or place named {name}", name=name)
            return self.map.places[spelled(name, self.map.places, unknown)]
        return grid.label[grid.cell[name]]

    def unit(self, side: str, name: str) -> Unit:
        side = self.side_name(side)
        units = self.sides[side].units
        if name not in units:
            unknown = Message("{side} has no unit named {name}", side=self.side_label(side), name=name)
            name = spelled(name, units, unknown)
        return units[name]

    def units(self, side: str, names: Iterable[str]) -> list[Unit]:
        """Every unknown name is reported at once."""
        units, problems = [], list[Problem]()
        for name in names:
            try:
                units.append(self.unit(side, name))
            except InputError as error:
                problems += error.problems
        refuse(problems)
        return units

    def transport(self, side: str, name: str) -> Transport:
        side = self.side_name(side)
        unknown = Message("{side} has no transport named {name}", side=self.side_label(side), name=name)
        return self.sides[side].transports[spelled(name, self.sides[side].transports, unknown)]

    def enemies(self, side: str) -> list[Unit]:
        """The units of every other side."""
        return [unit for name, other in self.sides.items() if name != side for unit in other.units.values()]

    def ports(self, first: Side) -> dict[str, Port]:
        """Every port, by hex. Where two sides list the same, this one is believed."""
        return {hex: port for side in (*self.sides.values(), first) for hex, port in side.ports.items()}

    def sources(self, side: str) -> list[str]:
        """Those of a side, less the ports that are too small or too damaged (S16)."""
        ports = self.ports(self.sides[side])
        return [hex for hex in self.sides[side].sources if hex not in ports or ports[hex].can_be_source(self.settings)]

    def with_stations(self, side: str | None, hexes: Iterable[str]) -> "Position":
        """With these stations given to one side, or to none, and taken from any other (S16)."""
        taken, position = dict.fromkeys(hexes), self
        for name, own in self.sides.items():
            stations = [*own.stations, *taken] if name == side else [hex for hex in own.stations if hex not in taken]
            if (now := tuple(dict.fromkeys(stations))) != own.stations:
                position = position.with_side(name, stations=now)
        return position

    def entered(self, side: str, hexes: Iterable[str]) -> "Position":
        """Once units of this side have entered these hexes: the other sides' stations there change hands (S16)."""
        foreign = {hex for name, own in self.sides.items() if name != side for hex in own.stations}
        return self.with_stations(side, filter(foreign.__contains__, hexes))

    def with_side(self, side: str, /, **changes: Any) -> "Position":
        return replace(self, sides={**self.sides, side: replace(self.sides[side], **changes)})

    def with_transports(
        self, side: str, transports: Iterable[Transport] = (), without: Iterable[str] = ()
    ) -> "Position":
        """With these added or replaced, and those removed."""
        kept = {**self.sides[side].transports, **{each.name: each for each in transports}}
        for name in without:
            del kept[name]
        return self.with_side(side, transports=kept)

    def with_units(self, side: str, units: Iterable[Unit] = (), without: Iterable[str] = ()) -> "Position":
        """With these units added or replaced, and those removed. Their pins and fuel markers go with them."""
        kept = {**self.sides[side].units, **{unit.name: unit for unit in units}}
        for name in without:
            del kept[name]
        parties = {unit.formation or unit.name for unit in kept.values()}
        hqs, dumps = {name for name, unit in kept.items() if unit.hq}, self.sides[side].dumps
        pins = {
            name: Pin(pin.railhead, pin.hq if pin.hq in hqs else None, pin.dump if pin.dump in dumps else None)
            for name, pin in self.sides[side].pins.items()
            if name in parties
        }
        pins = {name: pin for name, pin in pins.items() if pin != Pin()}
        fueled = {name: marker for name, marker in self.sides[side].fueled.items() if name in kept}
        away = {name: own for name, own in self.sides[side].away.items() if name not in kept}
        return self.with_side(side, units=kept, pins=pins, away=away, fueled=fueled)


def rounded(number: Fraction) -> int:
    """Halves round up."""
    return math.floor(number + Fraction(1, 2))


def spelled(name: str, known: Iterable[str], unknown: Message) -> str:
    """The known name that was typed, whatever its case and accents."""
    names = list(known)
    if name in names:
        return name
    wanted = fold(" ".join(name.split()))
    if len(alike := [other for other in names if fold(other) == wanted]) == 1:
        return alike[0]
    raise InputError(Problem(with_hint(unknown, name, names)))
