"""What if: change the position, and see whose supply changes."""

from dataclasses import dataclass, field, replace
from typing import cast, get_args

from etatmajor.core import InputError, Message, Problem, refuse
from etatmajor.supply.advice.supply_changes import SupplyChange, supply_faults, with_supply_change
from etatmajor.supply.logistics.ledger import record_edits
from etatmajor.supply.phase import GRADE, Supply, Trace, conclude
from etatmajor.supply.position import MODES, Face, Mode, Pin, Position, Stocks, Unit, spelled
from etatmajor.supply.search.suppliers import Survey
from etatmajor.supply.validation import checked_pin, clashes


@dataclass(frozen=True)
class Move:
    """Put a unit in another hex."""

    side: str
    unit: str
    hex: str  # or the name of a place


@dataclass(frozen=True)
class Add:
    """Bring a new unit on to the map."""

    side: str
    unit: Unit


@dataclass(frozen=True)
class Remove:
    """Take a unit off the map."""

    side: str
    unit: str


@dataclass(frozen=True)
class SetMode:
    """Change a unit's mode. Reserve, disorganized and exploit are markers, which may lie on either `face` (S15)."""

    side: str
    unit: str
    mode: Mode
    face: Face | None = None


@dataclass(frozen=True)
class SetEating:
    """Let a unit eat off the map, or keep it from doing so (S10)."""

    side: str
    unit: str
    eat: bool


@dataclass(frozen=True)
class SetPin:
    """Pin a player's own choice (S9), or with None leave it to the plan again."""

    side: str
    name: str  # a formation, or a unit that has none
    pin: Pin | None


UnitChange = Move | Add | Remove | SetMode | SetEating | SetPin
Change = UnitChange | SupplyChange


@dataclass(frozen=True)
class Shift:
    """A unit whose status, railhead, HQ or dumps are no longer the same. None where it is not on the map."""

    unit: str
    before: Supply | None
    after: Supply | None

    @property
    def gain(self) -> int:
        """Above zero if it is better off, below if worse. A draw and a throw are as good as each other."""
        return GRADE[self.after.status] - GRADE[self.before.status] if self.before and self.after else 0


@dataclass(frozen=True)
class WhatIf:
    """The supply phase before and after some changes, and the units that they touch."""

    changes: tuple[Change, ...]
    shifts: tuple[Shift, ...]
    before: Trace = field(repr=False)
    after: Trace = field(repr=False)

    @property
    def stocks(self) -> list[tuple[str, Stocks, Stocks]]:
        """Each unit that would end the phase with other stocks: without the changes, and with them (S17)."""
        old, new = self.before.refills, self.after.refills
        return [
            (name, old[name].after, new[name].after)
            for name in old
            if name in new and old[name].after != new[name].after
        ]


def what_if(before: Trace, *changes: Change) -> WhatIf:
    """The same as a new trace of the changed position, but only what the changes touch is worked out again."""
    survey = Survey(apply(before.position, *changes), before.side, before.survey)
    after = conclude(survey, before.side, before=before)
    pairs = [(name, old, new) for name, old in before.units.items() if (new := after.units.get(name)) is not old]
    arrivals = [(name, None, new) for name, new in after.units.items() if name not in before.units]
    shifts = tuple(Shift(name, old, new) for name, old, new in (*pairs, *arrivals) if _gist(old) != _gist(new))
    return WhatIf(changes, shifts, before, after)


def apply(position: Position, *changes: Change) -> Position:
    """The changed position. Only the result has to be legal, so a unit may move into a hex that an enemy leaves."""
    before, problems, placed = position, list[Problem](), list[SupplyChange]()
    for change in changes:
        try:
            if isinstance(change, SupplyChange):
                position = with_supply_change(position, position.side_name(change.side), change)
                placed.append(change)
            else:
                position = _applied(position, position.side_name(change.side), change)
        except InputError as error:
            problems += error.problems
    problems += [Problem(cause, unit.name) for _, unit, cause in clashes(position)]
    refuse(problems + supply_faults(position, placed))
    return record_edits(before, position) if placed else position


def _gist(supply: Supply | None) -> object:
    return supply and (supply.status, supply.railhead, supply.hq, [share.dump for share in supply.shares])


def _applied(position: Position, side: str, change: UnitChange) -> Position:
    match change:
        case Move(_, name, hex):
            unit = replace(position.unit(side, name), hex=position.hex(hex))
        case SetMode(_, name, mode, face):
            mode = cast(Mode, spelled(mode, MODES, Message("unknown value {value}", value=mode)))
            face = face and cast(Face, spelled(face, get_args(Face), Message("unknown value {value}", value=face)))
            unit = position.unit(side, name).in_mode(mode, face)
        case SetEating(_, name, eat):
            unit = replace(position.unit(side, name), eat=eat)
        case Add(_, unit):
            if unit.name in position.sides[side].units:
                label = position.side_label(side)
                raise InputError(Problem(Message("{side} already has a unit named {name}", side=label, name=unit.name)))
            unit = replace(unit, hex=position.hex(unit.hex))
        case Remove(_, name):
            return position.with_units(side, without=[position.unit(side, name).name])
        case SetPin(_, name, pin):
            name, pin = checked_pin(position, side, name, pin or Pin(), position.side_label(side))
            pins = {**position.sides[side].pins, name: pin}
            return position.with_side(side, pins={name: pin for name, pin in pins.items() if pin != Pin()})
    return position.with_units(side, [unit]).entered(side, [unit.hex] if isinstance(change, Move | Add) else [])
