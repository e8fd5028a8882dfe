"""Movement, which ends with a formation check (K6), and the marks that replace it when there are no positions."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from etatmajor.core import InputError, Message, Problem, Ruling, refuse
from etatmajor.skirmish.formation import check_units, marked
from etatmajor.skirmish.links import length
from etatmajor.skirmish.outcome import Outcome, place, ruling
from etatmajor.skirmish.roster import Point, Roster, Unit
from etatmajor.skirmish.turn import act, begin, changes
from etatmajor.skirmish.validation import pick_living, unit_faults

T = TypeVar("T")


def move(
    roster: Roster,
    *,
    to: Mapping[str, Mapping[str, Point]] | None = None,
    by: Mapping[str, Point] | None = None,
    ends: bool = True,
) -> Outcome:
    """Shift the figures in formation of whole units `by` a step, then put single figures where `to` says.

    Formation is checked if movement `ends` here. How far a figure may go is outside these rules.
    """
    roster = begin(roster)
    problems: list[Problem] = []
    moved: dict[str, Unit] = {}
    for unit, step in _named(roster, by or {}, problems):
        moved[unit.id] = _shifted(moved.get(unit.id, unit), step, problems)
    for unit, points in _named(roster, to or {}, problems):
        moved[unit.id] = _placed(moved.get(unit.id, unit), points, problems)
    refuse(problems + [fault.problem(unit) for unit in moved.values() for fault in unit_faults(unit, roster.settings)])

    rulings = [told for unit in moved.values() for told in _moves(roster.units[unit.id], unit)]
    roster = act(roster, (_obeyed(roster.units[unit.id], unit) for unit in moved.values()))
    if not ends:
        return Outcome(roster, tuple(rulings))
    checked = _end_movement(roster, moved)
    return Outcome(checked.roster, (*rulings, *checked.rulings))


def _named(roster: Roster, orders: Mapping[str, T], problems: list[Problem]) -> Iterator[tuple[Unit, T]]:
    for name, order in orders.items():
        try:
            yield roster.unit(name), order
        except InputError as error:
            problems += error.problems


def _shifted(unit: Unit, step: Point, problems: list[Problem]) -> Unit:
    if not unit.positions:
        problems.append(Problem(Message("this unit has no living figure with a position"), unit.id, "K6"))
    return unit.with_figures(
        replace(figure, at=(round(figure.at[0] + step[0], 9), round(figure.at[1] + step[1], 9)))
        for figure in unit.formed
        if figure.at
    )


def _placed(unit: Unit, points: Mapping[str, Point], problems: list[Problem]) -> Unit:
    return unit.with_figures(
        replace(figure, at=(x, y)) for name, (x, y) in points.items() for figure in pick_living(unit, [name], problems)
    )


def _moves(before: Unit, after: Unit) -> Iterator[Ruling]:
    start = before.positions
    for name, at in after.positions.items():
        if at != start.get(name):
            yield ruling("K6", "moved", after.id, name, to=at, distance=length(start.get(name, at), at))


def _obeyed(before: Unit, after: Unit) -> Unit:
    """Free the figures that had to move toward their unit (K8), and did."""
    start, end = before.positions, after.positions

    def gap(at: Point) -> float:
        return min((length(at, end[figure.id]) for figure in after.formed), default=0)

    return after.with_figures(
        replace(figure, must_return=False)
        for figure in after.dispersed
        if figure.must_return and figure.id in start and gap(end[figure.id]) < gap(start[figure.id])
    )


def _end_movement(roster: Roster, moved: Container[str]) -> Outcome:
    """Check every unit on the table, for a move can cut an enemy's links too."""
    units, rulings = [], list[Ruling]()
    for name, found in check_units(roster, (unit for unit in roster.units.values() if unit.positions)).items():
        before = roster.units[name]
        units.append(after := marked(before, found))
        if name in moved or after != before:
            rulings += [*changes(before, after), *(told for told in found.rulings if told.rule in ("K6", "K7"))]
        rulings += [ruling("K8", "must-return", name, figure.id) for figure in after.dispersed if figure.must_return]
    return Outcome(roster.with_units(units), tuple(rulings))


def mark(roster: Roster, unit: str, *, dispersed: Iterable[str] = (), formed: Iterable[str] = ()) -> Outcome:
    """Take the player's word for which figures are dispersed, and which are back in formation."""
    roster = begin(roster)
    before = roster.unit(unit)
    problems: list[Problem] = []
    if before.positions:
        cause = Message("this unit has positions, which decide who is dispersed; move its figures instead")
        problems.append(Problem(cause, before.id, "K6"))
    leaving, back = pick_living(before, dispersed, problems), pick_living(before, formed, problems)
    both = Message("a figure cannot be both dispersed and in formation")
    refuse(problems + [Problem(both, place(before.id, figure.id), "K7") for figure in leaving if figure in back])

    after = before.with_figures(replace(figure, dispersed=True) for figure in leaving)
    after = after.with_figures(replace(figure, dispersed=False, must_return=False) for figure in back)
    rulings = [ruling("K7", "marked", after.id, figure.id) for figure in leaving]
    rulings += [ruling("K7", "rejoined", after.id, figure.id) for figure in back]
    return Outcome(act(roster, [after]), tuple(rulings))
