"""Sides, formations and regions as an umpire types them in a command."""

import re
from collections.abc import Callable, Iterable

from etatmajor.campaign import Position
from etatmajor.campaign.model.position import unknown_side
from etatmajor.core.errors import InputError, Problem, refusal
from etatmajor.core.messages import Message
from etatmajor.core.names import fold, is_number, with_hint
from etatmajor.formats.campaign.destinations import Gazetteer
from etatmajor.formats.campaign.words import split_words

# Reports name the usual sides in the reader's language, so that is what gets typed.
_TRANSLATED_SIDES = {"axe": "axis", "eje": "axis", "aliados": "allies"}


def side(position: Position, typed: str, option: str) -> str:
    word = fold(typed.strip())
    for spelling in (word, _TRANSLATED_SIDES.get(word)):
        for name in position.sides:
            if fold(name) == spelling:
                return name
    raise refusal(unknown_side(typed, position.sides), option)


def formation_key(position: Position, typed: str, option: str) -> str:
    """The key of "axis/180", whether or not there is such a formation."""
    name, slash, number = typed.strip().rpartition("/")
    if not slash or not is_number(number):
        raise unreadable(typed, f"{position.sides[0]}/180", option)
    return f"{side(position, name, option)}/{int(number)}"


def formation(position: Position, typed: str, option: str) -> str:
    key = formation_key(position, typed, option)
    if key not in position.formations:
        raise refusal(Message("there is no formation {key}", key=key), option)
    return key


def formations(position: Position, typed: Iterable[str], option: str) -> tuple[str, ...]:
    return tuple(formation(position, each, option) for each in typed)


def region(position: Position, typed: str, option: str) -> str:
    """By its id or by its name."""
    found = [typed] if typed in position.owners else Gazetteer(position.map).find(split_words(typed))
    if len(found) > 1:
        cause = Message("this could mean {one} or {other}; give the regions by number", one=found[0], other=found[1])
        raise refusal(cause, f"{option} {typed}")
    if not found:
        names = [region.name or region.id for region in position.map.regions.values()]
        raise refusal(with_hint(Message("unknown region {region}", region=typed), typed, names), option)
    return found[0]


def by_side(position: Position, typed: Iterable[str], option: str, example: str) -> dict[str, str]:
    return _pairs(typed, lambda name: side(position, name, option), option, example)


def points(position: Position, typed: Iterable[str], option: str) -> dict[str, int]:
    example = f"{position.sides[0]}=750"
    given = {name: re.sub(r"\s", "", value) for name, value in by_side(position, typed, option, example).items()}
    for name, value in given.items():
        if not is_number(value):
            raise unreadable(f"{name}={value}", example, option)
    return {name: int(value) for name, value in given.items()}


def retreats(position: Position, typed: Iterable[str], option: str) -> dict[str, str]:
    given = _pairs(typed, lambda name: formation(position, name, option), option, f"{position.sides[0]}/180=14")
    return {key: region(position, to, option) for key, to in given.items()}


def _pairs(typed: Iterable[str], read_name: Callable[[str], str], option: str, example: str) -> dict[str, str]:
    pairs = {}
    for each in typed:
        name, _, value = each.partition("=")
        if not value.strip():
            raise unreadable(each, example, option)
        if (key := read_name(name)) in pairs:
            raise refusal(Message("{name} is given twice", name=key), option)
        pairs[key] = value.strip()
    return pairs


def unreadable(typed: str, example: str, option: str) -> InputError:
    return InputError(
        Problem(Message("expected something like {example}, not {typed}", example=example, typed=typed), option)
    )
