"""The tokens that a supply phase can spend: dumps, and the loads of transports where they stand (S10, S19)."""

from collections.abc import Collection

from etatmajor.supply.grid import Cell, Grid
from etatmajor.supply.logistics.ledger import Store
from etatmajor.supply.position import Side

Pile = int  # a cell for all that any unit may use there, or a higher number for a formation's organic trucks

_ORGANIC = 1 << 40  # above any cell


class Piles:
    """The plan rounds each pile up once, as it does a dump."""

    def __init__(self, side: Side, grid: Grid) -> None:
        # What each is made of, in the order in which it is spent.
        self.stores = {grid.cell[hex]: {Store(hex): tokens} for hex, tokens in side.dumps.items() if tokens}
        self._organic: dict[tuple[Cell, str | None], Pile] = {}
        for name, transport in sorted(side.transports.items()):
            if transport.load:
                pile = grid.cell[transport.hex]
                if transport.formation:
                    pile = self._organic.setdefault((pile, transport.formation), _ORGANIC + len(self._organic))
                self.stores.setdefault(pile, {})[Store(transport=name)] = transport.load
        self.tokens = {pile: sum(stores.values()) for pile, stores in self.stores.items()}
        self.common = self.stores.keys() - self._organic.values()  # the piles that are cells
        self.cell = {pile: pile for pile in self.stores} | {pile: at for (at, _), pile in self._organic.items()}

    def open_to(self, formation: str | None, cells: Collection[Cell]) -> tuple[Pile, ...]:
        """Those in these cells that a unit of this formation, or of none, may use."""
        if self._organic:
            organic = [self._organic.get((cell, formation)) for cell in cells]
            cells = [pile for pile in (*cells, *organic) if pile is not None and pile in self.stores]
        return tuple(sorted(cells))
