"""Writing a roster, with all that the next step of play needs."""

from pathlib import Path
from typing import Any

from etatmajor.formats.canonical_json import plain
from etatmajor.formats.output import write_files
from etatmajor.formats.skirmish.reading import FORMAT, MOST_CHARACTERS
from etatmajor.formats.skirmish.settings import settings_data
from etatmajor.formats.skirmish.words import TYPE_NAMES
from etatmajor.formats.text import FilePath
from etatmajor.formats.toml import to_save, toml_table
from etatmajor.skirmish import Figure, Obstacle, Roster, Unit


def write_roster(roster: Roster, path: FilePath) -> None:
    """Save it whole or not at all."""
    write_files({Path(path): roster_to_toml(roster)})


def roster_to_toml(roster: Roster) -> str:
    """The text of its file, a figure a line."""
    data = roster_to_data(roster)
    parts = [toml_table((), {key: value for key, value in data.items() if not isinstance(value, dict | list)})]
    parts += [toml_table((key,), data[key]) for key in ("weapons", "settings") if key in data]
    parts += ["\n[[obstacles]]\n" + toml_table((), obstacle) for obstacle in data.get("obstacles", ())]
    parts += [toml_table((key, name), unit) for key in ("units", "splits") for name, unit in data.get(key, {}).items()]
    return to_save("".join(parts), MOST_CHARACTERS)


def figure_to_toml(figure: Figure) -> str:
    """A line for a unit's list of figures."""
    return toml_table((), {"row": _figure(figure, None)}).removeprefix("row = ").rstrip() + ","


def roster_to_data(roster: Roster) -> dict[str, Any]:
    """The tables and lists of the file, which JSON can hold too."""
    return _given(
        format=FORMAT,
        title=roster.title,
        morale=roster.morale,
        turn=roster.turn,
        in_action=roster.in_action,
        **settings_data(roster.settings),
        obstacles=list(map(_obstacle, roster.obstacles)),
        units={name: _unit(unit, roster) for name, unit in roster.units.items()},
        splits={name: _unit(kept.squad, roster) | {"order": list(kept.order)} for name, kept in roster.splits.items()},
    )


def _obstacle(obstacle: Obstacle) -> dict[str, Any]:
    return _given(kind=obstacle.kind, name=obstacle.name, outline=list(map(list, obstacle.outline)))


def _unit(unit: Unit, roster: Roster) -> dict[str, Any]:
    head = {key: getattr(unit, key) for key in ("name", "side", "nation", "kind", "half_of", "morale", "keep")}
    head = _given(**head, sheet=plain(unit.sheet))
    return head | {"figures": [_figure(figure, unit.morale or roster.morale) for figure in unit.figures]}


def _figure(figure: Figure, inherited: int | None) -> dict[str, Any]:
    """A figure's row. A character's has its will and skills, from which its type and morale are read again."""
    if character := figure.character:
        values = {"will": character.will, "skills": dict(character.skills), "use_best": character.use_best}
        head = _given(weapon=figure.weapon, **values)
    else:
        morale = None if figure.morale == inherited and not figure.own_morale else figure.morale
        head = _given(type=TYPE_NAMES[figure.type], weapon=figure.weapon, morale=morale)
    at = figure.at and [int(value) if value == int(value) else value for value in figure.at]
    marks = {"casualty": figure.casualty, "dispersed": figure.dispersed, "must_return": figure.must_return}
    return _given(id=figure.id, **head, at=at, wounds=figure.wounds, **marks)


def _given(**values: object) -> dict[str, Any]:
    """The values that are not their key's default, which is always empty, 0 or false."""
    return {key: value for key, value in values.items() if value}
