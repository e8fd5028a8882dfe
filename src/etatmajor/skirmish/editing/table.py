"""The table: putting units on it, moving them before the battle, and its woods and buildings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from etatmajor.core import Message, refusal
from etatmajor.skirmish import losses, movement
from etatmajor.skirmish.editing.roster import SPACING, has_begun
from etatmajor.skirmish.outcome import Outcome
from etatmajor.skirmish.roster import Obstacle, Point, Roster, ids

_IN_A_ROW = 6
_OVERTAKEN = Message("its figures have changed since you looked, so no casualty was taken; look, and ask again")


def place(roster: Roster, unit: str, corner: Point) -> Roster:
    """In close order, on the first free ground from that south-west corner."""
    own, (west, south) = roster.unit(unit), corner
    if own.positions:
        return roster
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


def shift(roster: Roster, unit: str, step: Point, figure: str = "", start: Point | None = None) -> Roster | Outcome:
    """A unit that is dragged by a `figure` shown at `start` ends where it was dropped, even if it has moved since."""
    if start and (at := next((each.at for each in roster.unit(unit).formed if each.id == figure), None)):
        step = start[0] + step[0] - at[0], start[1] + step[1] - at[1]
    return move(roster, by={unit: step})


def take_casualties(
    roster: Roster, unit: str, count: int, pick: Sequence[str], part: bool, shown: Mapping[str, bool] | None = None
) -> Roster | Outcome:
    """The dispersed fall first, so any movement on the table ends before they are chosen.

    `shown` has the living figures that the player saw, and whether each was dispersed. Only those fall who would have
    fallen then, so asking twice takes them once.
    """
    own, meant = roster.unit(unit), None
    if shown is not None:
        seen = (
            replace(each, casualty=each.id not in shown, dispersed=shown.get(each.id, False)) for each in own.figures
        )
        meant = ids(losses.who_falls(own.with_figures(seen), count, pick, not part)[0])
        if not shown.keys() <= set(ids(own.figures)):
            raise refusal(_OVERTAKEN, own.id)
        if set(meant).isdisjoint(ids(own.living)):
            return roster
    if own.positions:
        roster = movement.move(roster).roster
    outcome = losses.take_casualties(roster, unit, count, pick=pick, whole_unit=not part)
    if meant and set(meant) != {told.facts["figure"] for told in outcome.rulings}:
        raise refusal(_OVERTAKEN, own.id)
    return outcome


def draw(roster: Roster, obstacle: Obstacle) -> Roster:
    return roster if obstacle in roster.obstacles else replace(roster, obstacles=(*roster.obstacles, obstacle))


def erase(roster: Roster, outline: tuple[Point, ...]) -> Roster:
    """By its outline, since its number changes when another is erased."""
    return replace(roster, obstacles=tuple(each for each in roster.obstacles if each.outline != outline))
