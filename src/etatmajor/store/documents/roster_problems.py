"""A roster's problems for someone who sees its pages, and not its file: names in place of keys."""

import re
from collections.abc import Iterator
from dataclasses import replace

from etatmajor.core import Message, Problem
from etatmajor.formats.toml import dotted
from etatmajor.reports.skirmish.words import OBSTACLES, SETTING_NAMES, WEAPONS, nation_name
from etatmajor.skirmish import Roster
from etatmajor.skirmish.outcome import place

_FIELDS = {"morale": Message("Morale"), "will": Message("Will")}  # a number's cause does not say which one it is


def in_words(problem: Problem, roster: Roster) -> Problem:
    cause = _named(problem.cause, roster)
    for key, name in _places(roster, problem.place):
        if found := re.fullmatch(rf"{re.escape(key)}(?:[.\[](.*))?", problem.place):
            where = (name, _FIELDS[found[1]]) if found[1] in _FIELDS else name
            return Problem(Message("{where}: {cause}", where=where, cause=cause), rule=problem.rule)
    return replace(problem, cause=cause)


def _places(roster: Roster, wanted: str) -> Iterator[tuple[str, object]]:
    """Each place as the rules or a file give it, the innermost first, with its name."""
    units = [("units", unit) for unit in roster.units.values()] + [("splits", s.squad) for s in roster.splits.values()]
    for table, unit in units:
        key = dotted((table, unit.id))
        if wanted.startswith((key, unit.id)):
            for figure in unit.figures:
                yield dotted((table, unit.id, "figures", figure.id[:60])), f"{unit.title} {figure.id}"
                yield place(unit.id, figure.id), f"{unit.title} {figure.id}"
            if wanted.startswith(before := place(unit.id, "")):  # a figure that was being added
                yield wanted, f"{unit.title} {wanted.removeprefix(before)}"
            yield from ((key, unit.title), (unit.id, unit.title))
    yield from ((f"settings.{key}", name) for key, name in SETTING_NAMES.items())
    yield from ((dotted(("weapons", name)), WEAPONS.get(name, name)) for name in roster.settings.weapons)
    if found := re.match(r"obstacles\[(\d+)\]", wanted):
        obstacle = roster.obstacles[int(found[1]) - 1]
        yield found[0], obstacle.name or OBSTACLES.get(obstacle.kind, Message("Table view"))
    yield from (("settings", Message("Settings")), ("weapons", Message("Weapon")))
    yield "morale", Message("Scenario's morale")


def _named(cause: Message, roster: Roster) -> Message:
    def named(name: str, value: object) -> object:
        match name, value:
            case _, Message() as inner:
                return _named(inner, roster)
            case "weapon", str(weapon):
                return WEAPONS.get(weapon, weapon)
            case "nations", tuple(nations):
                return tuple(map(nation_name, nations))
            case "half", str(unit):
                return roster.units[unit].title
        return value

    return Message(cause.template, **{name: named(name, value) for name, value in cause.values.items()})
