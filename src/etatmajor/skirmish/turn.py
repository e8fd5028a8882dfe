"""The morale phase: unit sheets keep their values until then (K5), and dispersed figures test their morale (K8)."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from etatmajor.core import Dice, InputError, Message, Problem, Ruling, TooFewDice
from etatmajor.skirmish.formation import UnitCheck, check_units, marked
from etatmajor.skirmish.outcome import Outcome, place, ruling
from etatmajor.skirmish.roster import Entry, Roster, Unit


def begin(roster: Roster) -> Roster:
    """Give each unit that has no sheet yet the marks and values that `check` finds. Every step of play starts so."""
    return write_up(roster, [unit for unit in roster.units.values() if not unit.sheet]).roster


def act(roster: Roster, units: Iterable[Unit]) -> Roster:
    """The roster after figures of these units moved or were hit, which ends the last morale phase."""
    return replace(roster.with_units(units), in_action=True)


def write_up(roster: Roster, units: Iterable[Unit]) -> Outcome:
    """Check these units, and write the result on their sheets."""
    checks = check_units(roster, units)
    written = [_written(roster.units[name], found, roster.turn) for name, found in checks.items()]
    return Outcome(roster.with_units(written), tuple(found for unit in checks.values() for found in unit.rulings))


def _written(unit: Unit, found: UnitCheck, turn: int) -> Unit:
    entries = [entry for entry in unit.sheet if entry.turn < turn]
    if not entries or (entries[-1].fire, entries[-1].morale) != (found.fire, found.morale):
        entries.append(Entry(turn, found.fire, found.morale))
    return replace(marked(unit, found), sheet=tuple(entries))


def morale_phase(roster: Roster, dice: Dice) -> Outcome:
    """End the turn: make the check that `check` shows, write the sheets, and test each dispersed figure in order."""
    checks = check_units(roster, roster.units.values())
    turn = roster.turn + 1
    rolls = _roll(roster, [(name, figure) for name, found in checks.items() for figure in found.dispersed], dice)
    units, rulings = [], list[Ruling]()
    for name, found in checks.items():
        before = roster.units[name]
        unit = _written(before if before.sheet else _written(before, found, roster.turn), found, turn)
        tests = [_test(roster, name, figure, rolls[name, figure], aim) for figure, aim in found.morale_tests.items()]
        failed = {test.facts["figure"] for test in tests if test.code == "failed"}
        units.append(unit.with_figures(replace(figure, must_return=figure.id in failed) for figure in unit.dispersed))
        rulings += [*changes(before, unit), *(told for told in found.rulings if told.rule != "K13"), *tests]
    return Outcome(replace(roster.with_units(units), turn=turn, in_action=False), tuple(rulings))


def changes(before: Unit, after: Unit) -> Iterator[Ruling]:
    """The rulings on figures that are back in formation."""
    was_dispersed = {figure.id for figure in before.dispersed}
    return (ruling("K7", "rejoined", after.id, figure.id) for figure in after.formed if figure.id in was_dispersed)


def _roll(roster: Roster, tested: list[tuple[str, str]], dice: Dice) -> dict[tuple[str, str], tuple[int, ...]]:
    count, faces = roster.settings.test_dice, roster.settings.die_faces
    try:
        return {
            who: tuple(dice.roll(f"{place(*who)} ({roster.turn + 1}.{die + 1})", faces) for die in range(count))
            for who in tested
        }
    except TooFewDice as error:
        need = Message(
            "too few dice: {given} given, and this phase takes {total}, {count} for each of these in turn: {figures}",
            given=error.given,
            total=count * len(tested),
            count=count,
            figures=tuple(place(*who) for who in tested),
        )
        raise InputError(Problem(need, rule="K8")) from None


def _test(roster: Roster, unit: str, figure: str, rolls: tuple[int, ...], target: int) -> Ruling:
    code = "passed" if sum(rolls) <= target else "failed"
    stand_in = roster.settings.stands_in("test_dice", "die_faces")
    return ruling("K8", code, unit, figure, rolls=rolls, total=sum(rolls), target=target, stand_in=stand_in)
