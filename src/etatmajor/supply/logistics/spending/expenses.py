"""What a bill is asked to pay for, and the checks on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, cast, get_args

from etatmajor.core import Message, fold, refusal, refuse
from etatmajor.supply.advice.what_if import Move, apply
from etatmajor.supply.editing.losses import check_debtors_stay
from etatmajor.supply.logistics.checks import Checks
from etatmajor.supply.logistics.transport import check_transports
from etatmajor.supply.position import Position, Unit, spelled

Kind = Literal["fuel", "barrage", "facility", "attack", "defend"]
KINDS: tuple[Kind, ...] = get_args(Kind)
BARRAGE: tuple[Kind, ...] = ("barrage", "facility")
COMBAT: tuple[Kind, ...] = ("attack", "defend")
MOST_EXPENSES, MOST_NAMED = 50, 1000  # in one bill


@dataclass(frozen=True)
class Expense:
    """The move of one phase, a barrage against units or against a facility, an attack or a defence.

    A formation's name stands for its units. Those named first are paid for first.
    For a move, `to` gives the hexes where units stand after it.
    """

    kind: Kind
    units: Sequence[str]
    to: Mapping[str, str] = field(default_factory=dict)


def checked(position: Position, side: str, expenses: Iterable[Expense]) -> tuple[Expense, ...]:
    """With every name as the position spells it, and none twice in one expense. All the errors come at once."""
    expenses, checks = list(expenses), Checks(position, side, "S18")
    if len(expenses) > MOST_EXPENSES or sum(len(each.units) + len(each.to) for each in expenses) > MOST_NAMED:
        cause = Message(
            "a bill has at most {expenses} moves, barrages and combats, which name {units} units in all",
            expenses=MOST_EXPENSES,
            units=MOST_NAMED,
        )
        raise refusal(cause)
    found = tuple(_checked(checks, expense) for expense in expenses)
    refuse(list(dict.fromkeys(checks.problems)))
    return found


def members(position: Position, side: str, name: str, kind: Kind) -> list[str]:
    """A formation's name stands for its units that can take part. Any other name stands for itself."""
    units, wanted = position.sides[side].units, fold(name)
    if name in units or any(fold(other) == wanted for other in units):
        return [name]
    own = [unit for unit in units.values() if unit.formation and fold(unit.formation) == wanted]
    return [unit.name for unit in [unit for unit in own if not objection(kind, unit)] or own] or [name]


def objection(kind: Kind, unit: Unit) -> Message | None:
    """Why this unit can never take part."""
    if kind == "attack" and (unit.hq or not unit.can_attack):
        return Message("{name} cannot attack", name=unit.name)
    if kind in BARRAGE and not unit.barrage:
        return Message("{name} has no barrage strength", name=unit.name)
    return None


def holds_fire(kind: Kind, unit: Unit) -> bool:
    """It goes without and costs nothing, and the others fire."""
    return kind in BARRAGE and unit.mode in ("reserve", "strat")


def moved(position: Position, side: str, to: Mapping[str, str]) -> Position:
    if not to:
        return position
    after = apply(position, *(Move(side, name, hex) for name, hex in to.items()))
    check_transports(after)
    check_debtors_stay(position, after)
    return after


def _checked(checks: Checks, expense: Expense) -> Expense:
    position, side = checks.position, checks.side
    known = checks.run(spelled, expense.kind, KINDS, Message("unknown value {value}", value=expense.kind))
    kind = cast(Kind, known or expense.kind)
    names = [expense.units] if isinstance(expense.units, str) else expense.units
    units = checks.units(each for name in names for each in members(position, side, name, kind))
    for cause in filter(None, (objection(kind, unit) for unit in units)):
        checks.fail(cause)
    to = {}
    for name, hex in expense.to.items():
        for unit in checks.units([name]):
            if kind != "fuel":
                checks.fail(Message("only a move can send {name} to another hex", name=unit.name), rule="")
            elif unit.name in to:
                checks.fail(Message("{name} is given twice", name=unit.name), rule="")
            elif found := checks.hex(hex):
                to[unit.name] = found
    checks.run(moved, position, side, to)
    return Expense(kind, tuple(dict.fromkeys([*(unit.name for unit in units), *to])), to)
