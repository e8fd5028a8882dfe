"""Where an overrun extender, and the transport that escapes capture, may go (S20)."""

from collections.abc import Collection, Iterator
from itertools import islice

from etatmajor.supply.grid import Cell
from etatmajor.supply.logistics.carrying.roads import Roads
from etatmajor.supply.position import Extender, Position, Unit
from etatmajor.supply.search.suppliers import Survey
from etatmajor.supply.settings import Mobility


def hexes_to_flee(position: Position, side: str, hex: str, hexes: int, mobilities: Collection[Mobility]) -> list[str]:
    """Those so near that it could stand in. First come those with a friendly unit, then those in no zone."""
    survey = Survey(position, side)
    grid, ground = survey.grid, survey.ground

    def is_open(cell: Cell) -> bool:
        near = grid.around[cell][1:]
        return all(any(ground.passable(here, cell, mobility) for here in near) for mobility in mobilities)

    cells = [cell for ring in islice(grid.rings(grid.cell[hex]), hexes) for cell in ring]
    cells = [cell for cell in cells if cell not in survey.field.held and is_open(cell)]
    cells.sort(key=lambda cell: (cell not in survey.friends, cell in survey.field.closed))
    return [grid.label[cell] for cell in cells]


def hexes_on_trace(position: Position, side: str, extender: Extender, only: str | None = None) -> Iterator[str]:
    """Those within its range where a unit would have trace supply, the nearest first, or else `only` this one.

    The position is as the enemy has made it, without the extender. The range is counted as before the enemy came.
    """
    survey, before = Survey(position, side), position
    for name, own in position.sides.items():
        before = before.with_units(name, without=[unit.name for unit in own.units.values() if unit.hex == extender.hex])
    roads, grid = Roads(Survey(before, side).field, extender.mobility), survey.grid
    costs = roads.outward({grid.cell[extender.hex]: 0}, survey.ground.ticks(extender.range)).cost
    for cell in sorted(costs, key=lambda cell: (cell in survey.field.closed, costs[cell], cell)):
        if cell not in survey.field.held and only in (None, grid.label[cell]):
            probe = Unit("", grid.label[cell])
            if survey.railheads(probe) or any(survey.feed(hq) is not None for hq, _ in survey.throws(probe)):
                yield probe.hex
