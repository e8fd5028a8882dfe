"""Threats: the hexes where one more enemy unit would cut supply. Each answer is that of a whole new trace."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.phase import GRADE, Trace
from etatmajor.supply.search.dumps import GRAIN, weight
from etatmajor.supply.search.raids import Raids
from etatmajor.supply.search.replanning import OUT, Grades, Replanner
from etatmajor.supply.search.suppliers import Survey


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
    distances = _distances(survey, within)

    def wanted(cell: Cell) -> bool:
        return (within is None or cell in distances) and survey.ground.habitable(cell)

    changes = Raids(survey, wanted).changed_claims(lambda done, total: progress(done, 2 * total))
    grades = {name: GRADE[supply.status] for name, supply in result.units.items()}
    weights = {name: weight(unit.re) for name, unit in survey.units.items()}
    replanner, found = Replanner(survey.planner, survey.claims, grades), []
    harms: dict[object, tuple[int, int, tuple[str, ...]]] = {}
    for done, cell in enumerate(sorted(changes), len(changes) + 1):
        check_deadline()
        if (alike := tuple(map(id, changes[cell]))) not in harms:
            harms[alike] = _harm(grades, replanner.regraded(dict(changes[cell])), weights)
        cut, out, units = harms[alike]
        if cut > 0 or out > 0:
            label, distance = survey.grid.label[cell], distances.get(cell)
            found.append(Threat(label, Fraction(cut, GRAIN), Fraction(out, GRAIN), units, distance))
        progress(done, 2 * len(changes))
    return sorted(found, key=lambda threat: (-threat.re, -threat.out, threat.distance or 0))


def _harm(before: Grades, after: Grades, weights: Mapping[str, int]) -> tuple[int, int, tuple[str, ...]]:
    """The weight cut off, the weight newly out, and who is worse off."""
    cut = sum(weights[name] * (1 if grade < before[name] else -1) for name, grade in after.items())
    out = sum(weights[name] * ((grade == OUT) - (before[name] == OUT)) for name, grade in after.items())
    return cut, out, tuple(sorted(name for name, grade in after.items() if grade < before[name]))


def _distances(survey: Survey, within: int | None) -> dict[Cell, int]:
    """From the nearest enemy."""
    distances = dict.fromkeys(survey.field.held, 0)
    ring, away = set(distances), 0
    while ring and (within is None or away < within):
        check_deadline()
        ring = set[Cell]().union(*map(survey.grid.around.__getitem__, ring)).difference(distances)
        away += 1
        distances |= dict.fromkeys(ring, away)
    return distances
