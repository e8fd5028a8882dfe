"""C29: a battle as a skirmish roster, and that roster as the battle's losses. The two games meet only here."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_uppercase

from etatmajor import skirmish
from etatmajor.campaign import Settings, Sheet
from etatmajor.campaign.aftermath.miniatures import figure_counts, points_lost
from etatmajor.core import Message, Problem, fold, refuse, translatable
from etatmajor.skirmish.roster import Figure, FigureType, Roster, Unit
from etatmajor.skirmish.settings import KINDS

_RULES = skirmish.Settings()
_MORALE, _LEADERS_MORALE = 17, 19


@dataclass(frozen=True)
class Toll:
    figures: int
    casualties: int
    lost: int  # in points


def propose_roster(sheet: Sheet, settings: Settings, title: str = "", name: Callable[[str], str] = str) -> Roster:
    """Both sides' units, alike but for their number. `name` gives a side's name in the reader's language."""
    units = [
        _unit(side, number, size, name(side))
        for side, figures in figure_counts(sheet, settings).items()
        for number, size in enumerate(_unit_sizes(figures), 1)
    ]
    return Roster({unit.id: unit for unit in units}, title=title, morale=_MORALE)


def _unit_sizes(figures: int) -> list[int]:
    """As few units as K3 allows, and as even as can be."""
    units = math.ceil(figures / _RULES.squad_size[1])
    return [figures // units + (number < figures % units) for number in range(units)]


def _unit(side: str, number: int, size: int, name: str) -> Unit:
    kind = next(kind for kind in KINDS if size <= _RULES.usual_size(kind)[1])
    leader = Figure("A", FigureType.VETERAN, "smg", _LEADERS_MORALE)
    men = [
        Figure(letter, FigureType.REGULAR, "lmg" if letter == "B" else "rifle", _MORALE)
        for letter in ascii_uppercase[1:size]
    ]
    return Unit(f"{side}-{number}", side, kind, (leader, *men), name=f"{name} #{number}")


def units_of(roster: Roster, side: str) -> list[Unit]:
    """A squad that is split still holds the casualties that it had before (K11)."""
    return [unit for unit in _all_units(roster) if fold(unit.side) == fold(side) and unit.figures]


def _all_units(roster: Roster) -> list[Unit]:
    return [*roster.units.values(), *(split.squad for split in roster.splits.values())]


def tolls(sheet: Sheet, roster: Roster, name: Callable[[str], str] = str) -> dict[str, Toll]:
    """By side. The players may have changed the roster: the shares are of the figures that it has now."""
    sides, found = tuple(sheet.points), {}
    stray = translatable("its side is {side}; this battle's are {sides}")
    problems = [
        Problem(Message(stray, side=unit.side, sides=tuple(map(name, sides))), unit.title, "C29")
        for unit in roster.units.values()
        if fold(unit.side) not in map(fold, sides)
    ]
    for side, strength in sheet.points.items():
        figures = [figure for unit in units_of(roster, side) for figure in unit.figures]
        casualties = sum(figure.casualty for figure in figures)
        if figures:
            found[side] = Toll(len(figures), casualties, points_lost(strength, casualties, len(figures)))
        else:
            problems.append(Problem(Message("this side has no figure in the roster"), name(side), "C29"))
    refuse(problems)
    return found
