"""Keeping only an area of a map, with all that led out of it mended."""

from collections.abc import Collection
from dataclasses import replace

from etatmajor.campaign.editing.formations import with_formations
from etatmajor.campaign.model.map import Map
from etatmajor.campaign.model.position import Formation, Position
from etatmajor.campaign.model.settings import BY_REGION
from etatmajor.core import Message, Problem, refuse


def crop(position: Position, regions: Collection[str]) -> Position:
    kept = {name: None for name in position.owners if name in regions}
    gone = [key for key, formation in position.order_of_battle.items() if not _places(formation) <= kept.keys()]
    cut = with_formations(position, [], gone)
    refuse([Problem(cause) for side in position.sides for cause in _left_with_nothing(position, cut, side, kept)])
    marching = (f for f in cut.order_of_battle.values() if f.standing and f.standing.to not in (None, *kept))
    cut = with_formations(cut, [replace(formation, standing=None) for formation in marching])
    settings = position.settings
    tables = {name: {key: each for key, each in getattr(settings, name).items() if key in kept} for name in BY_REGION}
    # Part of a sudden end would be too easy, or already reached.
    ends = {side: all_of for side, all_of in settings.sudden_end.items() if {*all_of} <= kept.keys()}
    return replace(
        cut,
        map=_cropped_map(position, kept),
        owners={name: position.owners[name] for name in kept},
        settings=replace(settings, sudden_end=ends, **tables),  # type: ignore[arg-type]
    )


def shifted(position: Position, right: float, down: float) -> Position:
    """With its regions drawn that much further on."""
    regions = {
        name: replace(
            region,
            at=region.at and (region.at[0] + right, region.at[1] + down),
            shape=tuple((x + right, y + down) for x, y in region.shape),
        )
        for name, region in position.map.regions.items()
    }
    return replace(position, map=replace(position.map, regions=regions))


def _places(formation: Formation) -> set[str | None]:
    return {formation.voyage.port, formation.voyage.to} if formation.voyage else {formation.region}


def _left_with_nothing(whole: Position, cut: Position, side: str, kept: Collection[str]) -> list[Message]:
    def has_army(position: Position) -> bool:
        return any(f.side == side and not f.territorial for f in position.order_of_battle.values())

    if side in whole.owners.values() and all(whole.owners[name] != side for name in kept):
        return [Message("this area leaves {side} no region", side=side)]
    return [Message("this area leaves {side} no formation", side=side)] if has_army(whole) and not has_army(cut) else []


def _cropped_map(position: Position, kept: Collection[str]) -> Map:
    old = position.map
    straits = {name: each for name, each in old.straits.items() if all(shore in kept for shore in each.shores)}
    coasts = {sea for name in kept for sea in old.regions[name].seas} | {s for e in straits.values() for s in e.seas}
    # A sea with no coast left stays if voyages pass through it.
    seas = coasts | {name for name, sea in old.seas.items() if len(coasts.intersection(sea.joins)) > 1}
    depots = _new_depots(position, kept)

    def inside(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if name in kept)

    regions = {
        name: replace(
            region,
            borders=inside(region.borders),
            air_links=inside(region.air_links),
            rails=inside(region.rails),
            depot=region.depot or name in depots,
        )
        for name, region in old.regions.items()
        if name in kept
    }
    waters = {
        name: replace(sea, joins=tuple(other for other in sea.joins if other in seas))
        for name, sea in old.seas.items()
        if name in seas
    }
    return replace(old, regions=regions, seas=waters, straits=straits)


def _new_depots(position: Position, kept: Collection[str]) -> set[str]:
    """A side that loses all its depots is supplied from beyond the edge: by land if it can be, or else by sea."""
    regions, owners, found = position.map.regions, position.owners, set()
    for side in position.sides:
        depots = [name for name, region in regions.items() if region.depot and owners[name] == side]
        if depots and not any(name in kept for name in depots):
            own = [regions[name] for name in kept if owners[name] == side]
            edge = [r.id for r in own if any(other not in kept and owners[other] == side for other in r.borders)]
            found |= {*(edge or (region.id for region in own if region.port))}
    return found
