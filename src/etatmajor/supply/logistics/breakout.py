"""Breakout (S21): who may try, the odds, the roll, and the return of those that escape."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

from etatmajor.core import Dice, Message, Problem, refusal, refuse
from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.advice.what_if import Add, apply
from etatmajor.supply.editing.losses import check_debtors_stay
from etatmajor.supply.grid import Cell
from etatmajor.supply.logistics.checks import Checks
from etatmajor.supply.logistics.transport import check_transports
from etatmajor.supply.phase import Trace
from etatmajor.supply.position import Away, Position, Unit, spelled
from etatmajor.supply.search.lazy_tables import Memo
from etatmajor.supply.settings import Mobility

Bar = Literal["on trace", "cannot move", "too far", "no path"]
_FACES = 6


@dataclass(frozen=True)
class Attempt:
    """One unit's breakout, before or after the roll."""

    unit: str
    bars: tuple[Bar, ...]  # why it may not try
    first: bool  # on its first turn without trace, not having eaten
    needs: int  # the lowest die that escapes
    friend: str | None  # the nearest unit on trace
    distance: int | None  # to that one, in hexes
    path: tuple[str, ...]  # the shortest open one to a unit on trace, if there is any
    roll: int | None = None
    turns: int | None = None  # until it returns, if it has escaped

    @property
    def chance(self) -> Fraction:
        return Fraction(0 if self.bars else min(_FACES, max(0, _FACES + 1 - self.needs)), _FACES)


@dataclass(frozen=True)
class Breakout:
    """The attempts of some units. They all start from the same position."""

    side: str
    attempts: tuple[Attempt, ...]
    position: Position = field(repr=False)  # after the rolls, if there were any


def breakout_odds(result: Trace, units: Iterable[str] | None = None, *, first: bool | None = None) -> Breakout:
    """For these units, or all that have no trace. `first` says whether it is their first turn without it, unfed.

    By default it is, for a unit that is not marked out of supply and has not eaten in this turn or the last.
    """
    position, survey = result.position, result.survey
    settings, grid = position.settings, survey.grid
    friends = {grid.cell[survey.units[name].hex]: name for name, own in result.units.items() if own.traces}
    recent = (entry for entry in survey.side.ledger if entry.purpose == "eating" and entry.turn >= position.turn - 1)
    eaten = {name for entry in recent for name in entry.units}
    paths: Memo[tuple[Cell, Mobility], tuple[str, ...]] = Memo(lambda start: _path(result, *start, friends))

    def attempt(unit: Unit) -> Attempt:
        here = grid.cell[unit.hex]
        fresh = not unit.out_of_supply and unit.name not in eaten if first is None else first
        distance, nearest = min(((grid.distance(here, cell), cell) for cell in friends), default=(None, None))
        path = paths[here, unit.mobility]
        bars: dict[Bar, bool] = {
            "on trace": result.units[unit.name].traces,
            "cannot move": unit.allowance == 0,
            "too far": not fresh and (distance is None or distance > settings.breakout_range),
            "no path": not fresh and not path,
        }
        needs = settings.breakout_roll - (settings.breakout_bonus if fresh else 0)
        friend = None if nearest is None else friends[nearest]
        return Attempt(
            unit.name, tuple(bar for bar, holds in bars.items() if holds), fresh, needs, friend, distance, path
        )

    checks = Checks(position, result.side, "S21")
    named = checks.units([name for name, own in result.units.items() if not own.traces] if units is None else units)
    checks.finish()
    return Breakout(result.side, tuple(map(attempt, named)), position)


def break_out(result: Trace, units: Iterable[str], dice: Dice, *, first: bool | None = None) -> Breakout:
    """One die for each unit in turn, followed by a second if it escapes. Either way it leaves the map."""
    position, side = result.position, result.side
    attempts = breakout_odds(result, units, first=first).attempts
    refuse([Problem(reason(bar, position), own.unit, "S21") for own in attempts for bar in own.bars])
    after = position.with_units(side, without=[own.unit for own in attempts])
    check_debtors_stay(position, after)
    rolled, away = [], dict(position.sides[side].away)
    for own in attempts:
        roll = dice.roll(f"{own.unit} (1/2)")
        turns = dice.roll(f"{own.unit} (2/2)") if roll >= own.needs else None
        rolled.append(replace(own, roll=roll, turns=turns))
        if turns:
            away[own.unit] = Away(result.survey.units[own.unit], position.turn + turns)
    return Breakout(side, tuple(rolled), after.with_side(side, away=away))


def bring_back(position: Position, side: str, unit: str, hex: str) -> Position:
    """Put a unit that has broken out on the map again, once its turn has come."""
    side = position.side_name(side)
    away = position.sides[side].away
    own = away[spelled(unit, away, Message("no unit named {name} has broken out", name=unit))]
    if own.returns > position.turn:
        cause = Message(
            "it returns in turn {returns}, and this is turn {turn}", returns=own.returns, turn=position.turn
        )
        raise refusal(cause, own.unit.name, "S21")
    after = apply(position, Add(side, replace(own.unit, hex=hex, out_of_supply=False)))
    check_transports(after)
    return after


def reason(bar: Bar, position: Position) -> Message:
    return {
        "on trace": Message("it has trace supply"),
        "cannot move": Message("it cannot move"),
        "too far": Message("no friendly unit on trace is within {most} hexes", most=position.settings.breakout_range),
        "no path": Message("no open path leads to a friendly unit on trace"),
    }[bar]


def _path(result: Trace, start: Cell, mobility: Mobility, goals: Mapping[Cell, str]) -> tuple[str, ...]:
    """Breadth first, since costs do not matter: terrain that takes a whole move is open too."""
    field, grid = result.survey.field, result.survey.grid
    barred, before, queue = field.barred(mobility), {start: start}, [start] if goals else []
    for here in queue:
        check_deadline()
        if here in goals:
            path = [here]
            while path[-1] != start:
                path.append(before[path[-1]])
            return tuple(grid.label[cell] for cell in reversed(path))
        for there in grid.around[here]:
            if there not in before and there not in barred and field.ground.passable(here, there, mobility):
                before[there] = here
                queue.append(there)
    return ()
