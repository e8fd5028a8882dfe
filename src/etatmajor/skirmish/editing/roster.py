"""Building a roster: its units, figures, weapons and settings."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from itertools import count, islice
from typing import Any

from etatmajor.core import Message, Problem, refusal, refuse
from etatmajor.skirmish.characters import character_figure, enlist
from etatmajor.skirmish.roster import Character, Figure, FigureType, Roster, Split, Unit, free_ids, ids
from etatmajor.skirmish.settings import STAND_INS, Settings, Weapon

USUAL_MORALE = 17
SPACING = 3  # metres between figures that are put on the table


def has_begun(roster: Roster) -> bool:
    return bool(roster.turn or roster.in_action or any(unit.sheet for unit in roster.units.values()))


def change_scenario(roster: Roster, title: str, morale: int | None) -> Roster:
    return _inherit(roster, replace(roster, title=title, morale=morale))


def change_unit(roster: Roster, /, unit: str, **values: Any) -> Roster:
    """The halves of a squad change sides and nations together."""
    own = roster.unit(unit)
    changed = roster.with_units([replace(own, **values)])
    if own.half_of:
        if values.get("kind", own.kind) != own.kind:
            raise refusal(Message("join the two halves before you change their kind"), own.id, "K11")
        shared = {key: values[key] for key in ("side", "nation") if key in values and values[key] != getattr(own, key)}
        changed = changed.with_units(replace(half, **shared) for half in changed.halves(own.half_of))
        record = roster.splits[own.half_of]
        record = replace(record, squad=replace(record.squad, **shared))
        changed = replace(changed, splits={**roster.splits, own.half_of: record})
    return _inherit(roster, changed)


def inherits_morale(roster: Roster, unit: Unit, figure: Figure) -> bool:
    """K1: whether it has the morale of its unit or scenario, and follows it."""
    return figure.morale == (unit.morale or roster.morale) and not (figure.own_morale or figure.character)


def _inherit(old: Roster, new: Roster) -> Roster:
    return new.with_units(
        unit.with_figures(
            replace(figure, morale=inherited_morale(new, unit))
            for figure in unit.figures
            if inherits_morale(old, old.units[unit.id], figure)
        )
        for unit in new.units.values()
    )


def add_blank_unit(roster: Roster, name: str) -> Roster:
    side = next((unit.side for unit in reversed([*roster.units.values()])), "allies")
    leader = Figure("A", FigureType.VETERAN, "smg", roster.morale or USUAL_MORALE)
    return add_units(
        roster, [Unit("unit", side, "squad", (leader,), name=name)], None if roster.morale else USUAL_MORALE
    )


def add_units(roster: Roster, units: Iterable[Unit], morale: int | None) -> Roster:
    """Each under an id and a name that are free. `morale` is that of the scenario that they come from."""
    for unit in units:
        key = _free(unit.id, {*roster.units, *roster.splits})
        title = _free(unit.title, {other.title for other in roster.units.values()})
        roster = roster.with_units([replace(unit, id=key, name=title, morale=unit.morale or morale)])
    return roster


def _free(name: str, taken: Container[str]) -> str:
    return next(each for each in (f"{name}-{n}" if n > 1 else name for n in count(1)) if each not in taken)


def remove_unit(roster: Roster, unit: str) -> Roster:
    if len(roster.units) == 1:
        raise refusal(Message("a roster needs a unit; add another before you remove this one"))
    if (gone := roster.unit(unit)).half_of:
        raise refusal(Message("join the two halves before you remove their squad"), gone.title)
    return replace(roster, units={name: each for name, each in roster.units.items() if each is not gone})


def find_figure(unit: Unit, name: str) -> Figure:
    problems: list[Problem] = []
    picked = unit.pick([name], problems)
    refuse(problems)
    return picked[0]


def replace_figure(roster: Roster, unit: str, old: Figure, *new: Figure) -> Roster:
    """With no new figure, the old one is removed."""
    own = roster.unit(unit)
    figures = tuple(each for figure in own.figures for each in (new if figure.id == old.id else [figure]))

    def kept(holder: Unit) -> Unit:
        return replace(holder, keep=next(iter(ids(new)), None)) if holder.keep == old.id else holder

    if own.half_of:  # the squad that it will rejoin knows it by name too
        record = roster.splits[own.half_of]
        order = tuple(each for name in record.order for each in (ids(new) if name == old.id else [name]))
        roster = replace(roster, splits={**roster.splits, own.half_of: Split(kept(record.squad), order)})
    return roster.with_units([kept(replace(own, figures=figures))])


def inherited_morale(roster: Roster, unit: Unit) -> int:
    if (morale := unit.morale or roster.morale) is None:
        raise refusal(Message("no morale; give one to the figure, its unit or the scenario"), unit.title, "K1")
    return morale


def add_figures(roster: Roster, unit: str, count: int, type: FigureType, weapon: str | None) -> Roster:
    own = roster.unit(unit)
    names, morale = islice(free_ids(ids(own.figures)), count), inherited_morale(roster, own)
    return _enlist(roster, own, [Figure(name, type, weapon, morale) for name in names])


def add_character(roster: Roster, unit: str, name: str, character: Character, weapon: str | None) -> Roster:
    return _enlist(roster, roster.unit(unit), [character_figure(name, character, weapon, settings=roster.settings)])


def _enlist(roster: Roster, unit: Unit, figures: Sequence[Figure]) -> Roster:
    """If the unit is on the table, they stand in a row beside it."""
    end = max(unit.positions.values(), default=None)
    for rank, figure in enumerate(figures, 1):
        roster = enlist(roster, unit.id, replace(figure, at=end and (end[0] + SPACING * rank, end[1]))).roster
    return roster


def set_weapon(roster: Roster, name: str, weapon: Weapon) -> Roster:
    return change_settings(roster, weapons={**roster.settings.weapons, name: weapon})


def change_settings(roster: Roster, /, **values: Any) -> Roster:
    """None brings back the usual value. A stand-in that is given a value is confirmed."""
    given, usual = {name: value for name, value in values.items() if value is not None}, Settings()
    confirmed = roster.settings.confirmed.difference(values).union(name for name in given if name in STAND_INS)
    values = {name: getattr(usual, name) for name in values} | given
    return replace(roster, settings=replace(roster.settings, **values, confirmed=confirmed))


def restart(roster: Roster) -> Roster:
    """Every squad whole, and every figure fresh. They stay where they stand."""
    squads = (_whole(roster, unit.half_of) if unit.half_of else unit for unit in roster.units.values())
    units = {unit.id: _fresh(unit) for unit in squads}
    return replace(roster, units=units, splits={}, turn=0, in_action=False)


def _whole(roster: Roster, squad: str) -> Unit:
    record = roster.splits[squad]
    rank = {name: index for index, name in enumerate(record.order)}
    figures = (figure for part in (*roster.halves(squad), record.squad) for figure in part.figures)
    return replace(record.squad, figures=tuple(sorted(figures, key=lambda figure: rank.get(figure.id, len(rank)))))


def _fresh(unit: Unit) -> Unit:
    spare = next(iter(unit.positions.values()), None)  # for a casualty that was taken off the table
    return replace(unit, sheet=()).with_figures(
        replace(figure, wounds=0, casualty=False, dispersed=False, must_return=False, at=spare and (figure.at or spare))
        for figure in unit.figures
    )
