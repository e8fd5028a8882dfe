"""Fields that are a little unlike another, and take their searches from it."""

from collections.abc import Iterator, Set

from etatmajor.supply.grid import Cell
from etatmajor.supply.map import Ground
from etatmajor.supply.search.paths import Field, Search, SearchKey


class ScratchField(Field):
    """The same as its base, but the base does not keep the searches that are made on it."""

    def __init__(self, base: Field) -> None:
        super().__init__(base.ground, base.zones_stop, base.held, base.closed)
        self._lasting = base.searches
        self.cells_kept = 0  # about how many, by it and by all that is made from it

    def search(self, key: SearchKey) -> Search:
        found = self._lasting.get(key) or self.searches.get(key)
        if found is None:
            found = self.searches[key] = Search(key, self.ground, self.barred(key[1]))
            self.cells_kept += 20 + len(found.cost)
        return found


class _Toggled(Set[Cell]):
    """A large set with a few cells put in or taken out, without a copy."""

    def __init__(self, cells: Set[Cell], toggled: Set[Cell]) -> None:
        self._cells, self._toggled = cells, toggled

    def __contains__(self, cell: object) -> bool:
        return (cell in self._cells) != (cell in self._toggled)

    def __iter__(self) -> Iterator[Cell]:
        return iter(set(self._cells) ^ set(self._toggled))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def toggled(cells: Set[Cell], some: Set[Cell]) -> Set[Cell]:
    return _Toggled(cells, some) if some else cells


class AlteredField(Field):
    """A search is that of the base if it comes near no change, and is carried on from there if paths only open."""

    def __init__(
        self, base: Field, ground: Ground, held: Set[Cell], closed: Set[Cell], bridges: Set[Cell], scratch: ScratchField
    ) -> None:
        """The sets are the cells where each differs from the base."""
        super().__init__(ground, base.zones_stop, toggled(base.held, held), toggled(base.closed, closed))
        self._base, self._scratch = base, scratch
        self.changed = {*held, *closed, *bridges}
        self._moved: dict[SearchKey, Set[Cell]] = {}
        around = ground.grid.around
        self.narrower = any(cell not in base.closed for cell in closed) or not bridges <= ground.bridges
        self._near = {
            stopped: {near for cell in (*cells, *bridges) for near in around[cell]}
            for stopped, cells in ((True, closed), (False, held))
        }

    def search(self, key: SearchKey) -> Search:
        found = self.searches.get(key)
        if found is None:
            found = self.searches[key] = self._search(key)
        return found

    def moved(self, key: SearchKey) -> Set[Cell]:
        """The cells that this search reaches at another cost than in the base, or in one of the two alone."""
        self.search(key)
        return self._moved.get(key, frozenset())

    def _search(self, key: SearchKey) -> Search:
        self._scratch.cells_kept += 5
        before = self._base.search(key)
        if not (near := before.cost.keys() & self._near[key[1] in self.zones_stop]):
            return before
        if self.narrower:
            found = Search(key, self.ground, self.barred(key[1]))
            moved: Set[Cell] = {cell for cell, _ in found.cost.items() ^ before.cost.items()}
        else:
            found, moved = before.widened(self.ground, self.barred(key[1]), near)
        if not moved:
            return before
        self._moved[key] = moved
        self._scratch.cells_kept += len(found.cost)
        return found
