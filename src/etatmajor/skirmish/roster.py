"""Figures, units and the table that they stand on."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import count, product
from string import ascii_uppercase

from etatmajor.core import InputError, Message, Problem, fold, with_hint
from etatmajor.core.drawable import Drawable
from etatmajor.skirmish.settings import Fire, Settings

Point = tuple[float, float]  # metres, which are centimetres on the table


class FigureType(IntEnum):
    """K1. Its number multiplies the power of the figure's weapon."""

    NON_COMBATANT = 0
    NOVICE = 1
    REGULAR = 2
    VETERAN = 3


@dataclass(frozen=True)
class Character:
    """What K13 needs to know of a role-playing character."""

    will: int
    skills: Mapping[str, int] = field(default_factory=dict)  # combat skills; a weapon's has the weapon's name
    use_best: bool = False  # the player picks the best skill over the weapon's


@dataclass(frozen=True, slots=True)
class Figure:
    """One soldier (K1)."""

    id: str
    type: FigureType
    weapon: str | None
    morale: int
    at: Point | None = None
    wounds: int = 0
    casualty: bool = False
    dispersed: bool = False  # as of the last check
    must_return: bool = False  # it failed its morale test, and has not come closer yet
    character: Character | None = None
    own_morale: bool = field(default=False, compare=False)  # it keeps its morale even if that equals its unit's


@dataclass(frozen=True)
class Entry:
    """A unit's values as written on its sheet in a morale phase. Turn 0 is the start."""

    turn: int
    fire: Fire
    morale: int


@dataclass(frozen=True)
class Unit:
    """A crew, a half-squad or a squad (K3)."""

    id: str
    side: str
    kind: str
    figures: tuple[Figure, ...]  # all that it started with, casualties included
    nation: str = ""
    name: str = ""
    morale: int | None = None  # what a file's figures inherit
    keep: str | None = None
    half_of: str | None = None  # the squad that it was split from
    sheet: tuple[Entry, ...] = ()  # empty until play begins

    @property
    def title(self) -> str:
        return self.name or self.id

    @property
    def living(self) -> tuple[Figure, ...]:
        return tuple([figure for figure in self.figures if not figure.casualty])

    @property
    def formed(self) -> tuple[Figure, ...]:
        return tuple(figure for figure in self.living if not figure.dispersed)

    @property
    def dispersed(self) -> tuple[Figure, ...]:
        return tuple(figure for figure in self.living if figure.dispersed)

    @property
    def positions(self) -> dict[str, Point]:
        """Where its living figures stand: empty if the unit is played by marks."""
        return {figure.id: figure.at for figure in self.living if figure.at is not None}

    def pick(self, names: Iterable[str], problems: list[Problem]) -> list[Figure]:
        """The figures that a player names. An unknown name is added to `problems`."""
        known = {figure.id: figure for figure in self.figures}
        picked = []
        for name in names:
            if (found := _find(name, known)) is not None:
                picked.append(known[found])
            else:
                cause = with_hint(Message("there is no figure {figure}", figure=name), name, known)
                problems.append(Problem(cause, self.id, "K1"))
        return picked

    def with_figures(self, changed: Iterable[Figure]) -> "Unit":
        by_id = {figure.id: figure for figure in changed}
        return replace(self, figures=tuple(by_id.get(figure.id, figure) for figure in self.figures))


@dataclass(frozen=True)
class Split:
    """What is left of a squad while its halves are apart."""

    squad: Unit  # with only the casualties that it had then
    order: tuple[str, ...]  # the ids of all its figures, as they were listed


@dataclass(frozen=True)
class Obstacle:
    """A building or a wood, which blocks sight (K6)."""

    kind: str  # "building" or "wood"
    outline: tuple[Point, ...]
    name: str = ""


@dataclass(frozen=True)
class Roster(Drawable):
    """The units of a skirmish and their table, as a roster file gives them."""

    units: Mapping[str, Unit]
    obstacles: tuple[Obstacle, ...] = ()
    settings: Settings = field(default_factory=Settings)
    title: str = ""
    morale: int | None = None  # the scenario's, which a file's figures inherit
    turn: int = 0  # the last turn whose morale phase was played
    in_action: bool = False  # figures have moved or been hit since
    splits: Mapping[str, Split] = field(default_factory=dict)

    def unit(self, name: str) -> Unit:
        """The unit that a player names, whatever the case and accents."""
        if (found := _find(name, self.units)) is None:
            cause = with_hint(Message("there is no unit {unit}", unit=name), name, self.units)
            raise InputError(Problem(cause))
        return self.units[found]

    def halves(self, squad: str) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.half_of == squad]

    def with_units(self, changed: Iterable[Unit]) -> "Roster":
        return replace(self, units={**self.units, **{unit.id: unit for unit in changed}})


def ids(figures: Iterable[Figure]) -> tuple[str, ...]:
    return tuple(figure.id for figure in figures)


def free_ids(taken: Collection[str]) -> Iterator[str]:
    """A, B, … Z, AA, AB, …"""
    letters = ("".join(word) for size in count(1) for word in product(ascii_uppercase, repeat=size))
    return (name for name in letters if name not in taken)


def _find(name: str, known: Collection[str]) -> str | None:
    if name in known:
        return name
    alike = [other for other in known if fold(other) == fold(name.strip())]
    return alike[0] if len(alike) == 1 else None
