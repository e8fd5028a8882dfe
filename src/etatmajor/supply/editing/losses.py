"""Steps that are owed to attrition (S12). They are owed by hex, so their units must stay as they are until then."""

from etatmajor.core import Message, Problem, refusal, refuse
from etatmajor.supply.position import Position, Side, Unit


def debtors(side: Side, hex: str) -> list[Unit]:
    """The units that may take the loss at a hex."""
    return [unit for unit in side.units.values() if unit.hex == hex and unit.out_of_supply]


def check_debtors_stay(before: Position, after: Position) -> None:
    """Refuse a change that would strand a loss, or let it fall on another unit. A new name does neither."""
    problems = []
    for name, side in after.sides.items():
        old = before.sides.get(name, side)
        for hex in (hex for hex in side.losses if hex in old.losses):
            if sorted(unit.steps for unit in debtors(old, hex)) != sorted(unit.steps for unit in debtors(side, hex)):
                cause = Message("steps are still owed at {hex}; first pick the units that lose them", hex=hex)
                problems.append(Problem(cause, rule="S12"))
    refuse(problems)


def check_nothing_owed(side: Side) -> None:
    """A new phase would lift the marks that tell who owes."""
    if side.losses:
        cause = Message("steps are still owed at {hex}; first pick the units that lose them", hex=tuple(side.losses))
        raise refusal(cause, rule="S12")


def cancel_loss(position: Position, side: str, hex: str) -> Position:
    """For a loss that was taken at the table, or that no unit is left to take."""
    return position.with_side(side, losses={at: n for at, n in position.sides[side].losses.items() if at != hex})
