"""The sums of the sheet: fire (K4), unit morale (K5) and the target of a morale test (K8)."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from etatmajor.core import Ruling
from etatmajor.skirmish.outcome import ruling
from etatmajor.skirmish.roster import Figure, Roster, Unit
from etatmajor.skirmish.settings import Fire, Settings


def figure_fire(figure: Figure, settings: Settings) -> Fire:
    """The sheet's FC, FM and FL: type × power."""
    short, medium, long = (0, 0, 0) if figure.weapon is None else settings.weapons[figure.weapon].power
    return figure.type * short, figure.type * medium, figure.type * long


def fire_sum(figures: Iterable[Figure], settings: Settings) -> dict[str, Any]:
    """The facts of K4's sum, with its result as "fire"."""
    alike = Counter((int(figure.type), figure.weapon) for figure in figures if figure.type and figure.weapon)
    terms = [(count, type_, settings.weapons[weapon]) for (type_, weapon), count in alike.items()]
    total = tuple(sum(count * type_ * weapon.power[band] for count, type_, weapon in terms) for band in range(3))
    return {
        "terms": tuple((count, type_, weapon.power, weapon.stand_in) for count, type_, weapon in terms),
        "total": total,
        "divisor": settings.fire_divisor,
        "fire": tuple(value // settings.fire_divisor for value in total),
    }


def unit_morale(unit: Unit, roster: Roster) -> Ruling:
    total, figures = sum(figure.morale for figure in unit.figures), len(unit.figures)
    mean, penalty = total // figures, roster.settings.casualty_penalty
    loss = penalty * (figures - len(unit.living))
    earlier = 0 if unit.half_of is None else penalty * len(roster.splits[unit.half_of].squad.figures)  # K11
    morale = max(0, mean - loss - earlier)
    return ruling(
        "K5", "morale", unit.id, total=total, figures=figures, mean=mean, loss=loss, earlier=earlier, morale=morale
    )


def morale_target(unit: Unit, figure: Figure, group_size: int, settings: Settings) -> Ruling:
    apart = len(unit.figures) - group_size
    penalty = apart * settings.separation_penalty
    facts = {"morale": figure.morale, "apart": apart, "penalty": penalty, "target": figure.morale - penalty}
    return ruling("K8", "target", unit.id, figure.id, **facts)
