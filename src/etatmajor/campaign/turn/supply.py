"""C28, an option: which formations are in supply."""

from etatmajor.campaign.model.position import Position
from etatmajor.campaign.turn.voyages import seas_reached


def supplied_regions(position: Position, side: str) -> set[str]:
    """Where a formation of that side would be in supply."""
    regions = position.map.regions
    owned = {name for name, owner in position.owners.items() if owner == side}
    clear = owned - position.occupied[position.enemy_of(side)] - position.at_war
    depots = {name for name in owned if regions[name].depot}
    reached, passable = _sources(position, side, depots & clear, clear), clear
    if position.supply == "mcp":
        reached, passable = reached | depots, owned | position.occupied[side]
    ends = reached
    for _ in range(position.settings.supply_range):
        ends = set().union(*[regions[name].borders for name in ends & passable]) - reached
        reached |= ends
    return reached | depots


def _sources(position: Position, side: str, depots: set[str], clear: set[str]) -> set[str]:
    """The clear depots, and the ports and railheads that count as such."""
    regions = position.map.regions
    seas: set[str] = set()
    for name in depots:
        if regions[name].port and not seas.issuperset(regions[name].seas):  # else another depot reaches as far
            seas |= seas_reached(position, side, name)
    ports = {name for name in clear if regions[name].port and not seas.isdisjoint(regions[name].seas)}
    railed, ends = set(depots), depots
    while ends and position.supply == "rail":
        ends = {other for name in ends for other in regions[name].rails if other in clear} - railed
        railed |= ends
    return railed | ports


def unsupplied(position: Position, side: str | None = None) -> frozenset[str]:
    """The keys of the formations out of supply, of one side or of both: none if the option is off."""
    if not position.supply:
        return frozenset()
    starved: frozenset[str] | None = position.searches.get(("unsupplied", side))
    if starved is None:
        if side is None:
            starved = frozenset().union(*(unsupplied(position, each) for each in position.sides))
        else:
            fed, formations = supplied_regions(position, side), position.formations.items()
            starved = frozenset(key for key, f in formations if f.side == side and f.region and f.region not in fed)
        position.searches["unsupplied", side] = starved
    return starved
