"""What the rules forbid in a unit, and what they only find unusual."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from etatmajor.core import Message, Problem, Ruling, closest, fold, with_hint
from etatmajor.skirmish.outcome import place, ruling
from etatmajor.skirmish.roster import Figure, Point, Roster, Unit, ids
from etatmajor.skirmish.settings import Settings

MOST_FIGURES = 100  # in one unit, where every pair may have to be tested
FARTHEST = 10**6  # metres; beyond it, floating point is too coarse for the edges of K6
LONGEST_NAME = 300  # what a file can hold


@dataclass(frozen=True)
class Fault:
    cause: Message
    rule: str
    key: str | None = None  # the value at fault, as a file names it
    figure: int | None = None  # an index in the unit's figures

    def problem(self, unit: Unit) -> Problem:
        figure = None if self.figure is None else unit.figures[self.figure].id
        return Problem(self.cause, place(unit.id, figure), self.rule)


def unit_faults(unit: Unit, settings: Settings) -> Iterator[Fault]:
    if len(unit.figures) > MOST_FIGURES:
        yield Fault(Message("a unit has 1 to {most} figures", most=MOST_FIGURES), "K3", "figures")
        return
    names = ids(unit.figures)
    for index, figure in enumerate(unit.figures):
        if figure.id in names[:index]:
            yield Fault(Message("two figures of this unit have the id {figure}", figure=figure.id), "K1", "id", index)
        yield from (replace(fault, figure=index) for fault in _figure_faults(unit, figure, settings))
    if unit.positions and (missing := ids(figure for figure in unit.living if figure.at is None)):
        cause = Message("no position for {figures}; give one to every living figure, or to none", figures=missing)
        yield Fault(cause, "K6", "figures")
    if unit.keep is not None and unit.keep not in names:
        yield Fault(with_hint(Message("there is no figure {figure}", figure=unit.keep), unit.keep, names), "K7", "keep")


def _figure_faults(unit: Unit, figure: Figure, settings: Settings) -> Iterator[Fault]:
    yield from weapon_faults(figure, settings)
    weapon = settings.weapons.get(figure.weapon or "")
    if weapon and weapon.heavy and unit.kind != "crew":
        cause = Message("{weapon} is a heavy weapon; enter it in a crew of its own", weapon=figure.weapon)
        yield Fault(cause, "K3", "weapon")
    yield from character_faults(figure, settings)
    if figure.at:
        yield from position_faults(figure.at)


def weapon_faults(figure: Figure, settings: Settings) -> Iterator[Fault]:
    if figure.weapon is None and figure.type:
        yield Fault(Message("{figure} needs a weapon; only a non-combatant has none", figure=figure.id), "K1")
    if figure.weapon is not None and figure.weapon not in settings.weapons:
        cause = Message("unknown weapon {weapon}", weapon=figure.weapon)
        yield Fault(with_hint(cause, figure.weapon, settings.weapons), "K2", "weapon")


def character_faults(figure: Figure, settings: Settings) -> Iterator[Fault]:
    if (character := figure.character) is None:
        return
    if not 1 <= character.will <= settings.highest_will:
        cause = Message("will is 1 to {most}, not {will}", most=settings.highest_will, will=character.will)
        yield Fault(cause, "K13", "will")
    if figure.weapon is not None and not character.skills:
        yield Fault(Message("an armed character needs at least one combat skill"), "K13", "skills")


def position_faults(at: Point) -> Iterator[Fault]:
    if not all(abs(value) <= FARTHEST for value in at):
        yield Fault(Message("a position must be within {most} m of the origin", most=FARTHEST), "K6", "at")


def pick_living(unit: Unit, names: Iterable[str], problems: list[Problem]) -> list[Figure]:
    """The figures that a player names, each of which must be alive and named once."""
    picked: list[Figure] = []
    for figure in unit.pick(names, problems):
        if figure.casualty:
            problems.append(Problem(Message("this figure is a casualty"), place(unit.id, figure.id), "K10"))
        elif figure in picked:
            problems.append(Problem(Message("this figure is named twice"), place(unit.id, figure.id), "K1"))
        else:
            picked.append(figure)
    return picked


def warnings(roster: Roster) -> Iterator[Ruling]:
    settings = roster.settings
    meant = {name: closest(name, settings.split_nations) for name in {unit.nation for unit in roster.units.values()}}
    sides = list(dict.fromkeys(fold(unit.side) for unit in roster.units.values()))
    for unit in roster.units.values():
        if sides.index(fold(unit.side)) > 1:  # far more often a slip than a game for three
            yield ruling("K6", "third-side", unit.id, word=unit.side)
        least, most = settings.usual_size(unit.kind)
        if not least <= len(unit.figures) <= most:
            yield ruling("K3", "size", unit.id, kind=unit.kind, figures=len(unit.figures), least=least, most=most)
        if unit.kind == "squad" and (guess := meant[unit.nation]) and fold(guess) != fold(unit.nation):
            yield ruling("K11", "misspelt", unit.id, word=unit.nation, guess=guess)
        for figure in unit.figures:
            if (skill := _misspelt_skill(figure, settings)) is not None:
                yield ruling("K13", "misspelt", unit.id, figure.id, word=skill, guess=figure.weapon)


def _misspelt_skill(figure: Figure, settings: Settings) -> str | None:
    """A skill may have any name, so a slip in the weapon's would pass for another skill."""
    if figure.character is None or figure.weapon is None or figure.weapon in figure.character.skills:
        return None
    return closest(figure.weapon, (skill for skill in figure.character.skills if skill not in settings.weapons))
