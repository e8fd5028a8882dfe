"""The values that a power takes, read from what was typed in a command or a form."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from etatmajor.campaign import NEUTRAL
from etatmajor.campaign.aftermath.result_checks import find_battle
from etatmajor.core import InputError, Message, fold, is_number, refusal, with_hint
from etatmajor.formats import values
from etatmajor.formats.campaign import arguments
from etatmajor.reports.campaign import keywords, wording
from etatmajor.store.journal.state import State


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    required: bool = True

    def read(self, state: State, typed: str) -> Any:
        try:
            return _READERS[self.kind](state, typed.strip())
        except values.BadValue as bad:
            raise refusal(bad.causes[0], self.name) from None


def _officer(state: State, typed: str) -> str:
    """By name alone, or with the side if both have one of that name."""
    officers = state.books.officers
    found = [key for key, each in officers.items() if typed in (key, each.name)]
    found = found or [key for key, each in officers.items() if fold(typed) in (fold(key), fold(each.name))]
    if len(found) > 1:
        raise values.BadValue(Message("this could be {one} or {other}", one=found[0], other=found[1]))
    if not found:
        cause = Message("there is no officer named {name}", name=typed)
        raise values.BadValue(with_hint(cause, typed.rpartition("/")[2], [each.name for each in officers.values()]))
    return found[0]


def _keyword(typed: str, terms: keywords.Terms) -> str:
    """Reports use the reader's own words, so those are what gets typed."""
    if found := keywords.meaning(typed, terms):
        return found
    raise values.BadValue(keywords.hinted(Message("unknown value {value}", value=typed), typed, terms))


def _size(state: State, typed: str) -> int:
    sizes = state.position.settings.sizes
    return (
        sizes[_keyword(typed, keywords.among(wording.SIZES, sizes))] if typed[:1].isalpha() else values.whole(1)(typed)
    )


def _points(_: State, typed: str) -> int:
    return values.whole(-values.LARGEST)(-int(typed[1:]) if typed[:1] == "-" and is_number(typed[1:]) else typed)


def _neutral_regions(state: State, typed: str) -> list[str]:
    """Countries or regions, with commas between them."""
    position, found = state.position, []
    neutral = [position.map.regions[name] for name, owner in position.owners.items() if owner == NEUTRAL]
    countries = keywords.among(keywords.COUNTRIES, sorted({region.country for region in neutral} - {""}))
    for name in map(str.strip, typed.split(",")):
        country = keywords.meaning(name, countries)
        regions = [region.id for region in neutral if region.country == country]
        try:
            regions = regions or [arguments.region(position, name, "")]
        except InputError:
            raise values.BadValue(
                keywords.hinted(Message("there is no neutral country or region {name}", name=name), name, countries)
            ) from None
        if position.owners[regions[0]] != NEUTRAL:
            raise values.BadValue(Message("{region} is not neutral", region=name))
        found += regions
    return found


def _setting(_: State, typed: str) -> str:
    """A list may be longer than a name."""
    return " ".join(typed.split()) if typed.startswith("[") and len(typed) <= 5000 else values.text(typed)


_READERS: dict[str, Callable[[State, str], Any]] = {
    "formation": lambda state, typed: arguments.formation(state.position, typed, ""),
    "new formation": lambda state, typed: arguments.formation_key(state.position, typed, ""),
    "region": lambda state, typed: arguments.region(state.position, typed, ""),
    "neutral regions": _neutral_regions,
    "side": lambda state, typed: arguments.side(state.position, typed, ""),
    "owner": lambda state, typed: (
        NEUTRAL if fold(typed) in (NEUTRAL, "neutre") else arguments.side(state.position, typed, "")
    ),
    "battle": lambda state, typed: find_battle(state.position, typed).sheet.id,
    "officer": _officer,
    "type": lambda state, typed: _keyword(typed, keywords.among(wording.TYPES, state.position.settings.manoeuvre)),
    "level": lambda _, typed: _keyword(typed, wording.LEVELS),
    "aim": lambda _, typed: _keyword(typed, wording.AIMS),
    "pool": lambda _, typed: _keyword(typed, wording.POOL_NAMES),
    "size": _size,
    "points": _points,
    "number": lambda _, typed: values.whole(0)(typed),
    "date": lambda _, typed: values.date(typed),
    "setting": _setting,
    "text": lambda _, typed: values.text(typed),
}
