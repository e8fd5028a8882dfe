"""Changes to a map, its owners and its starting position."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from etatmajor.campaign.editing.formations import create, with_formations
from etatmajor.campaign.editing.scenario import set_arrival, set_worth
from etatmajor.campaign.model.map import NEUTRAL, Map, Point, Region, Sea, Strait
from etatmajor.campaign.model.position import Position
from etatmajor.campaign.model.settings import BY_REGION
from etatmajor.core import Message, Problem, fold, is_number, refusal, refuse, tidy

LINKS = ("borders", "air_links", "rails")


def blank(date: datetime.date, sides: tuple[str, str]) -> Position:
    return Position(date, sides, Map({}), {}, {})


def next_region(position: Position) -> str:
    return str(max((int(name) for name in position.owners if is_number(name)), default=0) + 1)


def add_region(position: Position, at: Point, owner: str) -> Position:
    """One that is already on that very point, as after a double click, is not made twice."""
    if any(region.at == at for region in position.map.regions.values()):
        return position
    name, settings = next_region(position), position.settings
    region = Region(name, at=at)
    if region.terrain not in settings.terrains:
        region = replace(region, terrain=settings.terrains[0])
    return set_owner(_with_regions(position, {**position.map.regions, name: region}), name, owner)


def set_owner(position: Position, region: str, owner: str) -> Position:
    if owner == NEUTRAL and region in _in_use(position):
        raise refusal(_not_neutral(region))
    return replace(position, owners={**position.owners, region: owner})


def check_change(before: Position, after: Position) -> None:
    """Refuse what the umpire's powers would, whatever edit or spreadsheet has led to it. A file may start so."""
    refuse([Problem(cause) for cause in _stranded(after) if cause not in _stranded(before)])


def _stranded(position: Position) -> list[Message]:
    regions = position.map.regions
    neutral = [name for name in sorted(_in_use(position)) if position.owners.get(name) == NEUTRAL]
    inland = [name for name in sorted(_landings(position)) if name in regions and not regions[name].seas]
    coast = [Message("{region} must keep a coast while a formation sails to it", region=name) for name in inland]
    return [*map(_not_neutral, neutral), *coast]


def _landings(position: Position) -> set[str]:
    return {formation.voyage.to for formation in position.formations.values() if formation.voyage}


def _in_use(position: Position) -> set[str]:
    return _landings(position).union(*position.occupied.values())


def _not_neutral(region: str) -> Message:
    return Message("{region} cannot be neutral while formations are in it or bound for it", region=region)


def enter_war(position: Position, side: str, regions: Iterable[str]) -> Position:
    return replace(position, owners={**position.owners, **dict.fromkeys(regions, side)})


def change_region(position: Position, /, region: str, **values: Any) -> Position:
    regions = position.map.regions
    return _with_regions(position, {**regions, region: replace(regions[region], **values)})


def set_coasts(position: Position, region: str, names: Iterable[str]) -> Position:
    """A sea is known by its id or by any of its names. Any other name makes a new one."""
    seas, coasts = dict(position.map.seas), set()
    for name in names:
        known = (sea.id for sea in seas.values() if fold(name) in map(fold, (sea.id, sea.name, *sea.names.values())))
        found = next(known, name)
        seas.setdefault(found, Sea(found, weather=next(iter(position.settings.sea_modifiers))))
        coasts.add(found)
    return change_region(replace(position, map=replace(position.map, seas=seas)), region, seas=tuple(sorted(coasts)))


def change_sea(position: Position, sea: str, weather: str, joins: Iterable[str]) -> Position:
    seas = {name: _unlinked(each, sea, "joins") for name, each in position.map.seas.items()}
    seas[sea] = replace(seas[sea], weather=weather, joins=tuple(joins))
    return replace(position, map=replace(position.map, seas=seas))


def remove_sea(position: Position, sea: str) -> Position:
    old = position.map
    regions = {name: _unlinked(each, sea, "seas") for name, each in old.regions.items()}
    seas = {name: _unlinked(each, sea, "joins") for name, each in old.seas.items() if name != sea}
    straits = {name: each for name, each in old.straits.items() if sea not in each.seas}
    return replace(position, map=replace(old, regions=regions, seas=seas, straits=straits))


def toggle_link(position: Position, kind: str, one: str, other: str, wanted: bool | None = None) -> Position:
    """With `wanted`, a link that is already as it is wanted stays so."""
    regions = dict(position.map.regions)
    if (linked := other in getattr(regions[one], kind)) == wanted:
        return position
    if linked:
        regions |= {one: _unlinked(regions[one], other, kind), other: _unlinked(regions[other], one, kind)}
        return _with_regions(position, regions)
    return change_region(position, one, **{kind: (*getattr(regions[one], kind), other)})


def describe_region(
    position: Position, /, region: str, owner: str | None = None, seas: Iterable[str] | None = None, **values: Any
) -> Position:
    """A new name takes the place of its names in every language."""
    if owner is not None:
        position = set_owner(position, region, owner)
    if seas is not None:
        position = set_coasts(position, region, seas)
    for setting in values.keys() & BY_REGION:
        position = set_worth(position, region, setting, values.pop(setting))
    return change_region(position, region, **values, **({"names": {}} if "name" in values else {}))


def place_formation(
    position: Position,
    region: str,
    number: int,
    type: str,
    size: int,
    officer: str,
    name: str = "",
    turn: int | None = None,
) -> Position:
    """An officer whom the side has already keeps his or her spelling, whatever the case and accents typed."""
    side, officer = position.owners[region], tidy(officer)
    known = (f.officer for f in position.order_of_battle.values() if f.side == side and f.officer)
    officer = next((each for each in known if fold(each) == fold(officer)), officer)
    key = f"{side}/{number}"
    position = create(position, key, type, size, region)
    position = with_formations(position, [replace(position.formations[key], officer=officer or None, name=tidy(name))])
    return set_arrival(position, key, turn or 1)


def set_strait(position: Position, old: str, new: Strait | None) -> Position:
    """With no new one, the old one is removed."""
    straits = {name: each for name, each in position.map.straits.items() if name != old}
    if new and (len(set(new.seas)) < 2 or len(set(new.shores)) < 2):
        raise refusal(Message("a strait lies between two different seas, and has two different shores"), rule="C11")
    if new and straits.setdefault(new.id, new) is not new:
        raise refusal(Message("there is already a strait named {name}", name=new.id))
    return replace(position, map=replace(position.map, straits=straits))


def _with_regions(position: Position, regions: Mapping[str, Region]) -> Position:
    return replace(position, map=replace(position.map, regions=regions))


def _unlinked(place: Any, gone: str, kind: str) -> Any:
    return replace(place, **{kind: tuple(name for name in getattr(place, kind) if name != gone)})
