"""One terrain for each hex, from the tiles that are piled on it."""

from collections.abc import Iterable
from dataclasses import replace

from etatmajor.core import fold
from etatmajor.formats.importing.result import Names
from etatmajor.formats.importing.terrain import HEXSIDES, LINES, OPEN, VOID, kind_of, usual_costs
from etatmajor.formats.importing.tiled.layers import Layer
from etatmajor.formats.importing.tiled.tiles import Tile, Tiles
from etatmajor.supply.grid import Pair
from etatmajor.supply.map import Costs

_RESERVED = (VOID, OPEN, *LINES, *HEXSIDES)  # no tile may change what these cost


class Ground:
    def __init__(self, layers: Iterable[tuple[Layer, dict[Pair, int]]], tiles: Tiles) -> None:
        self.terrain: dict[Pair, Tile] = {}
        self.lines: dict[str, set[Pair]] = {}  # the cells with a road or railway tile
        self.passed_over: dict[str, None] = {}  # unknown tiles above a known terrain
        self.costs: dict[str, Costs] = {kind: usual_costs(kind) for kind in _RESERVED}
        self._rows = {(kind, *costs.values()): kind for kind, costs in self.costs.items()}
        self._names, self._spellings = Names(*_RESERVED), {kind: kind for kind in _RESERVED}
        layers = list(layers)
        some_hidden = not all(layer.visible for layer, _ in layers)
        shown = {cell for layer, cells in layers if some_hidden and layer.visible for cell in cells}
        for layer, cells in layers:
            self._lay(layer, cells if layer.visible else {cell: cells[cell] for cell in cells.keys() - shown}, tiles)

    def _lay(self, layer: Layer, cells: dict[Pair, int], tiles: Tiles) -> None:
        """The topmost known terrain wins: an unknown tile above it is more likely a ship or a flag."""
        usual = kind_of(layer.fields.name())
        named = {number: self._named(tiles[number], number, usual) for number in sorted(set(cells.values()))}
        if not self.terrain and not any(tile.kind in LINES for tile in named.values()):
            self.terrain = dict(zip(cells, map(named.__getitem__, cells.values()), strict=True))
            return
        for cell, number in cells.items():
            tile, below = named[number], self.terrain.get(cell)
            if tile.kind in LINES:
                self.lines.setdefault(tile.kind, set()).add(cell)
                self.terrain.setdefault(cell, Tile(OPEN, OPEN))
            elif below is None or is_known(tile) or not is_known(below):
                self.terrain[cell] = tile
            else:
                self.passed_over[tile.name] = None

    def _named(self, tile: Tile, number: int, usual: str | None) -> Tile:
        """With a name that has its own row of costs."""
        if not tile.name:
            tile = replace(tile, name=usual or f"tile {number}", kind=usual)
        if tile.kind in LINES:
            self.costs[tile.kind] = {**self.costs[tile.kind], **tile.costs}
            return tile
        # A river's costs are those of a hexside, and a tile does not say which.
        kind = None if tile.kind in HEXSIDES else tile.kind
        costs = {**usual_costs(kind or OPEN), **tile.costs}
        name = self._spellings.setdefault(fold(tile.name), tile.name)
        if (row := (name, *costs.values())) not in self._rows:
            self._rows[row] = self._names.unique(name)
            self.costs[self._rows[row]] = costs
        return replace(tile, name=self._rows[row], kind=kind)


def is_known(tile: Tile) -> bool:
    return bool(tile.kind or tile.costs)
