"""Sides, formations and regions as an umpire types them. `place` says where, for the error."""

from collections.abc import Iterable

from etatmajor.campaign import Position
from etatmajor.campaign.model.position import unknown_side
from etatmajor.core import InputError, Message, fold, is_number, refusal, with_hint
from etatmajor.formats.campaign.destinations import Gazetteer, ambiguous
from etatmajor.formats.campaign.words import split_words

# Reports name the usual sides in the reader's language, so that is what gets typed.
_TRANSLATED_SIDES = {"axe": "axis", "eje": "axis", "aliados": "allies"}


def side(position: Position, typed: str, place: str = "") -> str:
    word = fold(typed.strip())
    for spelling in (word, _TRANSLATED_SIDES.get(word)):
        for name in position.sides:
            if fold(name) == spelling:
                return name
    raise refusal(unknown_side(typed, position.sides), place)


def formation_key(position: Position, typed: str, place: str = "") -> str:
    """The key of "axis/180", whether or not there is such a formation."""
    name, slash, number = typed.strip().rpartition("/")
    if not slash or not is_number(number):
        raise unreadable(typed, f"{position.sides[0]}/180", place)
    return f"{side(position, name, place)}/{int(number)}"


def formation(position: Position, typed: str, place: str = "") -> str:
    key = formation_key(position, typed, place)
    if key not in position.formations:
        raise refusal(Message("there is no formation {key}", key=key), place)
    return key


def formations(position: Position, typed: Iterable[str], place: str = "") -> tuple[str, ...]:
    return tuple(formation(position, each, place) for each in typed)


def region(position: Position, typed: str, place: str = "") -> str:
    """By its id or by its name."""
    found = [typed] if typed in position.owners else Gazetteer(position.map).find(split_words(typed))
    if len(found) > 1:
        raise refusal(ambiguous(found), f"{place} {typed}")
    if not found:
        names = [region.name or region.id for region in position.map.regions.values()]
        raise refusal(with_hint(Message("unknown region {region}", region=typed), typed, names), place)
    return found[0]


def unreadable(typed: str, example: str, place: str = "") -> InputError:
    return refusal(Message("expected something like {example}, not {typed}", example=example, typed=typed), place)
