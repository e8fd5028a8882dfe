"""Units or cells in order of their distance from a hex, without measuring to them all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Generic, TypeVar

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import STRIDE, Cell, Grid
from etatmajor.supply.position import Unit

_SQUARE, _DISTRICT = 8, 32  # hexes a side

T = TypeVar("T")


class Nearest(Generic[T]):
    def __init__(self, things: Iterable[tuple[Cell, str | int, T]], grid: Grid) -> None:
        """Each comes after its cell, and after a rank of its own that settles ties."""
        self._grid = grid
        self._squares: defaultdict[tuple[int, ...], list[tuple[Cell, str | int, T]]] = defaultdict(list)
        for each in things:
            self._squares[_square(each[0])].append(each)

    def to(self, cell: Cell, within: float = float("inf")) -> Iterator[T]:
        grid, given, reach, everywhere = self._grid, -1.0, 1, False
        while given < within and not everywhere:
            check_deadline()
            everywhere = (2 * reach + 1) ** 2 >= len(self._squares)
            near = product(*(range(at - reach, at + reach + 1) for at in _square(cell)))
            things = [each for at in (self._squares if everywhere else near) for each in self._squares.get(at, ())]
            sure = within if everywhere else min(within, reach * _SQUARE)  # none that is this near is in another square
            found = [(grid.distance(at, cell), rank, thing) for at, rank, thing in things]
            yield from (thing for *_, thing in sorted(each for each in found if given < each[0] <= sure))
            given, reach = sure, 2 * reach


def nearest_units(units: Iterable[Unit], grid: Grid) -> Nearest[Unit]:
    return Nearest(((grid.cell[unit.hex], unit.name, unit) for unit in units), grid)


def district_of(cell: Cell) -> tuple[int, int]:
    """A key to sort by, which keeps neighbours together, so that what they share need not be kept for long."""
    return cell // STRIDE // _DISTRICT, cell % STRIDE // _DISTRICT


def _square(cell: Cell) -> tuple[int, ...]:
    return cell // STRIDE // _SQUARE, cell % STRIDE // _SQUARE
