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
    after = before.with_figures(hit)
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


def take_casualties(
    roster: Roster, unit: str, count: int, *, pick: Iterable[str] = (), whole_unit: bool = True
) -> Outcome:
    """Remove figures: the dispersed first, then those in formation. Among equals, those picked, then the last listed.

    If the attack cannot reach the `whole_unit`, the player picks every casualty, and the dispersed have no priority.
    """
    roster = begin(roster)
    before = roster.unit(unit)
    problems: list[Problem] = []
    picked = pick_living(before, pick, problems)
    if not 1 <= count <= len(before.living):
        cause = Message("cannot take {count} casualties; living figures: {n}", count=count, n=len(before.living))
        problems.append(Problem(cause, before.id, "K10"))
    elif not problems and (len(picked) > count or (not whole_unit and len(picked) < count)):
        cause = Message("casualties to take: {count}; figures picked: {picked}", count=count, picked=len(picked))
        problems.append(Problem(cause, before.id, "K10"))
    refuse(problems)

    fallen = _dispersed_first(before, count, picked) if whole_unit else picked
    rulings = (
        ruling("K10", _code(figure, whole_unit), before.id, figure.id, picked=figure in picked) for figure in fallen
    )
    after = before.with_figures(replace(figure, casualty=True) for figure in fallen)
    return Outcome(act(roster, [after]), tuple(rulings))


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
