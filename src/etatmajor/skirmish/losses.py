"""Wounds and casualties (K10). The sheet's fire and morale wait for the morale phase."""

from collections.abc import Iterable
from dataclasses import replace

from etatmajor.core import Message, Problem, refuse
from etatmajor.skirmish.outcome import Outcome, place, ruling
from etatmajor.skirmish.roster import Figure, Roster, Unit, ids
from etatmajor.skirmish.turn import act, begin
from etatmajor.skirmish.validation import pick_living, unit_faults


def wound(roster: Roster, unit: str, *figures: str, boxes: int = 1) -> Outcome:
    """Tick wound boxes of each figure. Fewer than 0 rubs ticks out, and can bring back a casualty taken by mistake."""
    roster = begin(roster)
    before, full = roster.unit(unit), roster.settings.wound_boxes
    problems: list[Problem] = []
    picked = before.pick(figures, problems) if boxes < 0 else pick_living(before, figures, problems)
    hit = [_ticked(figure, boxes, full) for figure in picked]
    after = before
    for figure in hit:
        after = after.with_figures([figure if figure.casualty else _with_its_unit(figure, after)])
    refuse(problems + [fault.problem(after) for fault in unit_faults(after, roster.settings)])
    facts = {"boxes": full, "stand_in": roster.settings.stands_in("wound_boxes")}
    rulings = (
        ruling("K10", "fell" if figure.casualty else "wounded", after.id, figure.id, wounds=figure.wounds, **facts)
        for figure in hit
    )
    return Outcome(act(roster, [after]), tuple(rulings))


def _ticked(figure: Figure, boxes: int, full: int) -> Figure:
    if figure.casualty and figure.wounds < full:  # it was taken outright, and comes back as it was
        return replace(figure, casualty=False)
    wounds = max(0, min(figure.wounds + boxes, full))
    return replace(figure, wounds=wounds, casualty=wounds == full)


def _with_its_unit(figure: Figure, unit: Unit) -> Figure:
    """A casualty that comes back joins its unit, which may have gone on or off the table since."""
    if not unit.living or bool(figure.at) == bool(unit.positions):
        return figure
    end = max((other.at for other in unit.formed or unit.living if other.at), default=None)
    return replace(figure, at=end and (end[0] + 2, end[1]), dispersed=False, must_return=False)


def take_casualties(
    roster: Roster, unit: str, count: int, *, pick: Iterable[str] = (), whole_unit: bool = True
) -> Outcome:
    """Remove figures: the dispersed first, then those in formation. Among equals, those picked, then the last listed.

    If the attack cannot reach the `whole_unit`, the player picks every casualty, and the dispersed have no priority.
    """
    roster = begin(roster)
    before = roster.unit(unit)
    fallen, picked = who_falls(before, count, pick, whole_unit)
    rulings = (
        ruling("K10", _code(figure, whole_unit), before.id, figure.id, picked=figure in picked) for figure in fallen
    )
    after = before.with_figures(replace(figure, casualty=True) for figure in fallen)
    return Outcome(act(roster, [after]), tuple(rulings))


def who_falls(unit: Unit, count: int, pick: Iterable[str], whole_unit: bool) -> tuple[list[Figure], list[Figure]]:
    """The figures that fall, and those of them that the player picked."""
    problems: list[Problem] = []
    picked = pick_living(unit, pick, problems)
    if not 1 <= count <= len(unit.living):
        cause = Message("cannot take {count} casualties; living figures: {n}", count=count, n=len(unit.living))
        problems.append(Problem(cause, unit.id, "K10"))
    elif not problems and (len(picked) > count or (not whole_unit and len(picked) < count)):
        cause = Message("casualties to take: {count}; figures picked: {picked}", count=count, picked=len(picked))
        problems.append(Problem(cause, unit.id, "K10"))
    refuse(problems)
    return _dispersed_first(unit, count, picked) if whole_unit else picked, picked


def _dispersed_first(unit: Unit, count: int, picked: list[Figure]) -> list[Figure]:
    # From the end of the list, since a unit's leader usually heads it.
    fallen = sorted(unit.living, key=lambda figure: (figure.dispersed, figure in picked))[::-1][:count]
    cause = Message("casualties come from the dispersed first: {figures}", figures=ids(unit.dispersed))
    refuse([Problem(cause, place(unit.id, figure.id), "K10") for figure in picked if figure not in fallen])
    return fallen


def _code(figure: Figure, whole_unit: bool) -> str:
    if not whole_unit:
        return "taken-in-reach"
    return "taken-dispersed" if figure.dispersed else "taken-formed"
