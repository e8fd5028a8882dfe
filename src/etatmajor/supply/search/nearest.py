"""Units in order of their distance from a hex, without measuring to them all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import STRIDE, Cell, Grid
from etatmajor.supply.position import Unit

_SQUARE, _DISTRICT = 8, 32  # hexes a side


class Nearest:
    def __init__(self, units: Iterable[Unit], grid: Grid) -> None:
        self._grid = grid
        self._squares: defaultdict[tuple[int, ...], list[Unit]] = defaultdict(list)
        for unit in units:
            self._squares[_square(grid.cell[unit.hex])].append(unit)

    def to(self, cell: Cell, within: float = float("inf")) -> Iterator[Unit]:
        """The nearest first, then by name."""
        grid, given, reach, everywhere = self._grid, -1.0, 1, False
        while given < within and not everywhere:
            check_deadline()
            everywhere = (2 * reach + 1) ** 2 >= len(self._squares)
            near = product(*(range(at - reach, at + reach + 1) for at in _square(cell)))
            units = [
                unit for square in (self._squares if everywhere else near) for unit in self._squares.get(square, ())
            ]
            sure = within if everywhere else min(within, reach * _SQUARE)  # none that is this near is in another square
            found = [(grid.distance(grid.cell[unit.hex], cell), unit.name, unit) for unit in units]
            yield from (unit for *_, unit in sorted(each for each in found if given < each[0] <= sure))
            given, reach = sure, 2 * reach


def district_of(cell: Cell) -> tuple[int, int]:
    """A key to sort by, which keeps neighbours together, so that what they share need not be kept for long."""
    return cell // STRIDE // _DISTRICT, cell % STRIDE // _DISTRICT


def _square(cell: Cell) -> tuple[int, ...]:
    return cell // STRIDE // _SQUARE, cell % STRIDE // _SQUARE
