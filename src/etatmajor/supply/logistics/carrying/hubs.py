"""Picking a few likely hexes for a haul, when there are too many to try them all."""

from collections.abc import Collection, Sequence

from etatmajor.supply.grid import Cell
from etatmajor.supply.logistics.carrying.depots import FAR, Depots


def nearest(depots: Depots, cells: Sequence[Cell], count: int) -> list[Cell]:
    """In turn, the nearest to the target and the quickest to fetch from. An ample dump is the first to be kept."""
    if len(cells) <= count:
        return list(cells)
    near = sorted(cells, key=depots.distance_to_target)
    ample = [cell for cell in near if depots.stock.get(cell, 0) >= 4 * depots.room][:1]
    quick = sorted(cells, key=lambda cell: _fetch_cost(depots, cell))
    return list(dict.fromkeys([*ample, *(cell for pair in zip(near, quick, strict=True) for cell in pair)]))[:count]


def stations_near(depots: Depots, sources: Collection[Cell]) -> list[Cell]:
    """Where trains from these hexes might hand over to transport."""
    factors = {
        cell: min(found)
        for cell in depots.touched
        if cell in depots.ends and cell != depots.target
        if (found := [factor for start in sources if start != cell and (factor := depots.railway.factor(start, cell))])
    }
    useful = list(filter(depots.delivers, factors)) or list(factors)
    cheapest = sorted(useful, key=lambda cell: (factors[cell], depots.distance_to_target(cell)))[:1]
    return list(dict.fromkeys([*nearest(depots, useful, 3), *cheapest]))


def hubs_between(depots: Depots, sources: Collection[Cell], count: int) -> list[Cell]:
    """Where transport from these hexes might hand over: the nearest stations, and depots spaced along the best way."""
    spent: dict[Cell, int] = {}
    for kind, budget in depots.budgets.items():
        for cell, left in depots.left_loaded(kind, sources).items():
            if cell != depots.target:
                spent[cell] = min(spent.get(cell, FAR), budget - left)
    stations = sorted((cell for cell in spent if cell in depots.ends and cell not in sources), key=spent.__getitem__)
    on_the_way = {cell: far for cell in spent if cell not in sources and (far := depots.distance_to_target(cell)) < FAR}
    farthest = min(max(map(depots.distance_to_target, sources), default=FAR), max(on_the_way.values(), default=0) + 1)
    stages: dict[int, Cell] = {}
    for cell in sorted(on_the_way, key=lambda cell: (not depots.delivers(cell), spent[cell] + on_the_way[cell])):
        if on_the_way[cell] < farthest:
            stages.setdefault(on_the_way[cell] * count // farthest, cell)
    return list(dict.fromkeys([*stations[:2], *(stages[stage] for stage in sorted(stages))]))


def _fetch_cost(depots: Depots, cell: Cell) -> int:
    """What the best placed point spends to fetch from there."""
    kinds = depots.budgets.items()
    return min(
        (most - depots.left(kind, cell) + depots.distance(kind, cell, depots.target) for kind, most in kinds),
        default=FAR,
    )
