"""Small rosters for the tests."""

from dataclasses import replace
from string import ascii_uppercase

import pytest

from etatmajor import InputError
from etatmajor.skirmish import Figure, FigureType, Obstacle, Roster, Unit


def unit(name, *places, size=10, side="axis", kind="squad", type=FigureType.VETERAN, **changes):
    """Riflemen A, B, C… of morale 17, at these places or with none. A keyword changes the figure of that id."""
    figures = (
        replace(Figure(letter, type, "rifle", 17, at), **changes.get(letter, {}))
        for letter, at in zip(ascii_uppercase, places or [None] * size, strict=False)
    )
    return Unit(name, side, kind, tuple(figures), nation="german")


def roster(*things):
    units = {thing.id: thing for thing in things if isinstance(thing, Unit)}
    return Roster(units, tuple(thing for thing in things if isinstance(thing, Obstacle)))


def box(west, south, east, north, kind="building", name=""):
    return Obstacle(kind, ((west, south), (east, south), (east, north), (west, north)), name)


WALL = box(10, -50, 20, 50)
DEAD = {"casualty": True}
LOST = {"dispersed": True}


def sheet(table, name):
    entry = table.units[name].sheet[-1]
    return entry.fire, entry.morale


def letters(figures):
    return "".join(figure.id for figure in figures)


def refusal(step, *arguments, **options):
    """The lines of the error that a call must raise."""
    with pytest.raises(InputError) as caught:
        step(*arguments, **options)
    return str(caught.value).split("\n")
