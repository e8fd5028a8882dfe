"""Warnings about a map that is yet to be played."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from etatmajor.campaign.model.map import NEUTRAL, Map
from etatmajor.campaign.model.position import Position
from etatmajor.core import Message, fold, id_order


def map_warnings(position: Position) -> Iterator[tuple[Message, list[str]]]:
    """What the rules allow but a map's maker seldom means, each with the regions that it is about."""
    regions = position.map.regions
    pieces = sorted(_pieces(position.map), key=len, reverse=True)
    if cut_off := [name for name in regions if name not in pieces[0] and position.owners[name] != NEUTRAL]:
        yield Message("Cut off from the rest of the map by land, sea and air"), cut_off
    if dry := [name for name, region in regions.items() if region.port and not region.seas]:
        yield Message("A port with no sea"), dry
    if position.supply and regions and not any(region.depot for region in regions.values()):
        yield Message("Supply is in use, but no region is a depot"), []
    if (end := position.settings.end_date) and (
        late := [f for f in position.arrivals.values() if f.arrives and f.arrives > end]
    ):
        yield Message("A formation arrives after the last turn"), list(dict.fromkeys(str(f.region) for f in late))
    for side, all_of in position.settings.sudden_end.items():
        if all(position.owners[name] == side for name in all_of):
            yield Message("A side already holds all the regions that end the campaign"), list(all_of)
    yield from formation_warnings(position)


def formation_warnings(position: Position) -> Iterator[tuple[Message, list[str]]]:
    first, second = position.occupied.values()
    if shared := (first & second) - {*position.at_war} - position.continued:
        yield Message("Both sides start in the same region, with no battle"), sorted(shared, key=id_order)
    ashore = [(f, f.region) for f in position.formations.values() if f.region]
    if abroad := {region for f, region in ashore if position.owners[region] != f.side} - (first & second):
        yield Message("A formation starts in a region that its side does not own"), sorted(abroad, key=id_order)
    spellings = defaultdict[tuple[str, str], dict[str, str | None]](dict)
    for formation in position.formations.values():
        if formation.officer:
            spellings[formation.side, fold(formation.officer)][formation.officer] = formation.region
    for alike in (each for each in spellings.values() if len(each) > 1):
        cause = Message("One officer’s name is spelt in several ways: {names}", names=tuple(alike))
        yield cause, list(dict.fromkeys(filter(None, alike.values())))


def _pieces(game_map: Map) -> list[set[str]]:
    """The groups of regions that can reach one another, whoever owns them. A voyage needs a port to start from."""
    passages = [(sea.id, *sea.joins) for sea in game_map.seas.values()]
    waters = _groups(game_map.seas, passages + [each.seas for each in game_map.straits.values()])
    regions = game_map.regions.values()
    coasts = [[region for region in regions if water.intersection(region.seas)] for water in waters]
    ties = [(region.id, *region.borders, *region.air_links) for region in regions]
    ties += [tuple(region.id for region in coast) for coast in coasts if any(region.port for region in coast)]
    return _groups(game_map.regions, ties)


def _groups(names: Iterable[str], ties: Iterable[tuple[str, ...]]) -> list[set[str]]:
    group_of = {name: {name} for name in names}
    for first, *others in ties:
        for other in others:
            large, small = sorted((group_of[first], group_of[other]), key=len, reverse=True)
            if large is not small:
                large |= small
                group_of |= dict.fromkeys(small, large)
    return list({id(group): group for group in group_of.values()}.values())
