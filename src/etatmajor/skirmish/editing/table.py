"""The table: putting units on it, moving them before the battle, and its woods and buildings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from etatmajor.skirmish import losses, movement
from etatmajor.skirmish.editing.roster import SPACING, has_begun
from etatmajor.skirmish.outcome import Outcome
from etatmajor.skirmish.roster import Obstacle, Point, Roster

_IN_A_ROW = 6


def place(roster: Roster, unit: str, corner: Point) -> Roster:
    """In close order, on the first free ground from that south-west corner."""
    own, (west, south) = roster.unit(unit), corner
    taken = {
        ((x - west) // 20, (y - south) // 10) for other in roster.units.values() for x, y in other.positions.values()
    }
    plots = ((column, row) for row in range(len(taken) + 1) for column in range(4))
    column, row = next(plot for plot in plots if plot not in taken)
    x, y = west + 20 * column + 2, south + 10 * row + 2
    figures = (
        replace(figure, at=(x + rank % _IN_A_ROW * SPACING, y + rank // _IN_A_ROW * SPACING))
        for rank, figure in enumerate(own.living)
    )
    return roster.with_units([own.with_figures(figures)])


def lift(roster: Roster, unit: str) -> Roster:
    own = roster.unit(unit)
    return roster.with_units([own.with_figures(replace(figure, at=None) for figure in own.figures)])


def move(roster: Roster, /, **where: Any) -> Roster | Outcome:
    """A move that does not end the movement. Before the battle it is only deployment, and writes no sheet."""
    outcome = movement.move(roster, **where, ends=False)
    if has_begun(roster):
        return outcome
    return roster.with_units(
        unit.with_figures(replace(figure, at=at[figure.id]) for figure in unit.living)
        for unit in roster.units.values()
        if (at := outcome.roster.units[unit.id].positions)
    )


def take_casualties(roster: Roster, unit: str, count: int, pick: Sequence[str], part: bool) -> Outcome:
    """The dispersed fall first, so any movement on the table ends before they are chosen."""
    if roster.unit(unit).positions:
        roster = movement.move(roster).roster
    return losses.take_casualties(roster, unit, count, pick=pick, whole_unit=not part)


def draw(roster: Roster, obstacle: Obstacle) -> Roster:
    return replace(roster, obstacles=(*roster.obstacles, obstacle))


def erase(roster: Roster, outline: tuple[Point, ...]) -> Roster:
    """By its outline, since its number changes when another is erased."""
    return replace(roster, obstacles=tuple(each for each in roster.obstacles if each.outline != outline))
