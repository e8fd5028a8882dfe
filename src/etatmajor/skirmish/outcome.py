"""The result of a move, a wound or a morale phase: the new roster and its rulings."""

from dataclasses import dataclass
from typing import Any

from etatmajor.core import Ruling
from etatmajor.skirmish.roster import Roster


@dataclass(frozen=True)
class Outcome:
    """The roster after a step of play, and the rulings that led to it."""

    roster: Roster
    rulings: tuple[Ruling, ...]


def place(unit: str, figure: str | None = None) -> str:
    return unit if figure is None else f"{unit}/{figure}"


def ruling(rule: str, code: str, unit: str, figure: str | None = None, **facts: Any) -> Ruling:
    return Ruling(rule, code, place(unit, figure), {"unit": unit, "figure": figure, **facts})
