"""Threats: the hexes where one more enemy unit would cut supply. Each answer is that of a whole new trace."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.phase import GRADE, Trace
from etatmajor.supply.search.dumps import GRAIN, weight
from etatmajor.supply.search.raids import Raids
from etatmajor.supply.search.replanning import OUT, Grades, Replanner
from etatmajor.supply.search.suppliers import Survey

Harm = tuple[Fraction, Fraction, tuple[str, ...]]


@dataclass(frozen=True)
class Threat:
    """What one more enemy unit in a hex would do."""

    hex: str
    re: Fraction  # cut off: of the units that are worse off, less any that a new plan leaves better off
    out: Fraction  # how many more RE are out of supply once the dumps have done what they can
    units: tuple[str, ...]  # those that are worse off
    distance: int | None  # in hexes, from the nearest enemy


def threats(
    result: Trace, *, within: int | None = None, progress: Callable[[int, int], None] = lambda done, total: None
) -> list[Threat]:
    """Where an enemy with a zone would hurt, worst first. `within` keeps to that many hexes from an enemy unit.

    `progress` is told how many steps of how many are done.
    """
    survey = result.survey
    near = None if within is None else set[Cell]().union(*islice(_rings(survey), max(within + 1, 0)))

    def wanted(cell: Cell) -> bool:
        return (near is None or cell in near) and survey.ground.habitable(cell)

    found = _harms(result, wanted, progress)
    distances = _distances(survey, set(found))
    listed = [Threat(survey.grid.label[cell], *found[cell], distances.get(cell)) for cell in sorted(found)]
    return sorted(listed, key=lambda threat: (-threat.re, -threat.out, threat.distance or 0))


def _harms(result: Trace, wanted: Callable[[Cell], bool], progress: Callable[[int, int], None]) -> dict[Cell, Harm]:
    survey = result.survey
    changes = Raids(survey, wanted).changed_claims(lambda done, total: progress(done, 2 * total))
    grades = {name: GRADE[supply.status] for name, supply in result.units.items()}
    weights = {name: weight(unit.re) for name, unit in survey.units.items()}
    replanner, found, total = Replanner(survey.planner, survey.claims, grades), dict[Cell, Harm](), len(changes)
    known: dict[tuple[int, int, tuple[str, ...]], Harm] = {}
    while changes:
        cells, shared, own = changes.pop()
        cut, out, units = harm = _harm(grades, replanner.regraded(dict([*shared, *own])), weights)
        if cut > 0 or out > 0:
            found |= dict.fromkeys(cells, known.setdefault(harm, (Fraction(cut, GRAIN), Fraction(out, GRAIN), units)))
        progress(2 * total - len(changes), 2 * total)
    return found


def _harm(before: Grades, after: Grades, weights: Mapping[str, int]) -> tuple[int, int, tuple[str, ...]]:
    """The weight cut off, the weight newly out, and who is worse off."""
    cut = sum(weights[name] * (1 if grade < before[name] else -1) for name, grade in after.items())
    out = sum(weights[name] * ((grade == OUT) - (before[name] == OUT)) for name, grade in after.items())
    return cut, out, tuple(sorted(name for name, grade in after.items() if grade < before[name]))


def _distances(survey: Survey, cells: set[Cell]) -> dict[Cell, int]:
    """Of these cells, from the nearest enemy."""
    distances: dict[Cell, int] = {}
    for away, ring in enumerate(_rings(survey)):
        distances |= dict.fromkeys(cells & ring, away)
        if len(distances) == len(cells):
            break
    return distances


def _rings(survey: Survey) -> Iterator[set[Cell]]:
    """The enemy's cells, then those one hex from the nearest of them, and so on."""
    inner, ring = set[Cell](), set(survey.field.held)
    while ring:
        check_deadline()
        yield ring
        inner, ring = ring, set[Cell]().union(*map(survey.grid.find_around, ring)) - ring - inner
