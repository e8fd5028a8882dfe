"""Where a problem is, in words. A form's values are checked as a file would be, but its user has seen no file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from etatmajor.core import Message, Problem, translatable
from etatmajor.reports.campaign.settings import LABELS, WORDS
from etatmajor.reports.campaign.wording import SIDES

# After each of these keys comes a name of the user's, or a number in a list.
_NAMED = {
    "regions": translatable("Region {name}"),
    "straits": translatable("Strait {name}"),
    "battles": translatable("Battle {name}"),
    "obstacles": translatable("Obstacle {name}"),
    "figures": translatable("Figure {name}"),
    "extenders": translatable("Extender {name}"),
    **dict.fromkeys(["sides", "seas", "units", "splits", "pins", "losses", "dumps", "places"], "{name}"),
    **dict.fromkeys(["costs", "hexes", "hexsides", "weapons", "skills"], "{name}"),
}
_PEOPLE = ("author", "officer")  # a player may be named "axis"


def in_words(problem: Problem, labels: Mapping[str, str]) -> Problem:
    """`labels` are those of the form's fields, by name. A problem in a file keeps the key that its writer typed."""
    if problem.file or problem.line:
        return problem
    match problem.keys:
        case ("settings", str(setting), *_):
            words = WORDS.get(setting, SIDES)
        case _:
            words = SIDES
    where = (
        tuple(_parts(iter(problem.keys)))
        if problem.keys
        else labels.get(problem.place) or _reworded(problem.place, SIDES)
    )
    cause = _reworded(problem.cause, words)
    return replace(problem, cause=Message("{where}: {cause}", where=where, cause=cause) if where else cause, place="")


def _reworded(value: Any, words: Mapping[str, Message]) -> Any:
    """With "Axis 180" for "axis/180", and "Axis" for "axis"."""
    if isinstance(value, Message):
        values = {name: each if name in _PEOPLE else _reworded(each, words) for name, each in value.values.items()}
        return Message(value.template, **values)
    if isinstance(value, tuple | list):
        return tuple(_reworded(each, words) for each in value)
    if isinstance(value, str) and (found := re.fullmatch(r"(axis|allies)/(\d+)", value)):
        return _formation(found[1], found[2])
    return words.get(value, value) if isinstance(value, str) else value


def _parts(keys: Iterator[str | int]) -> Iterator[object]:
    """Any other key is left out."""
    for key in keys:
        if key == "formations":
            yield _formation(str(next(keys, "")), next(keys, ""))
        elif key == "settings" and (setting := str(next(keys, ""))) in LABELS:
            yield LABELS[setting]
            yield from (WORDS.get(setting, {}).get(entry, entry) for entry in keys if isinstance(entry, str))
        elif key in _NAMED and (name := next(keys, None)) is not None:
            shown = name + 1 if isinstance(name, int) else SIDES.get(name, name) if key == "sides" else name
            yield Message(_NAMED[str(key)], name=shown)


def _formation(side: str, number: object) -> Message:
    return Message("{side} {name}", side=SIDES.get(side, side), name=number)
