"""What the surveys share that advice makes by the thousand, each a little unlike another."""

import weakref

from etatmajor.supply.grid import Cell
from etatmajor.supply.position import Unit
from etatmajor.supply.search.lazy_tables import Memo
from etatmajor.supply.search.suppliers import Survey


class Derived(Survey):
    """It has its base's attributes and empty tables, which a subclass fills from those of the base."""

    def __init__(self, base: Survey) -> None:
        vars(self).update(vars(base))
        self._base = base
        me = weakref.proxy(self)  # with no cycle, it is freed at once and does not wait for the garbage collector
        self._railheads = Memo(lambda key: me._find_railheads(key))
        self._dumps = Memo(lambda key: me._find_dumps(key))
        self._throws = Memo(lambda cell: me._find_throws(cell))
        self._stores, self._feeds = {}, {}
        self._reached: dict[str, set[Cell]] = {}

    def dumps_reached(self, unit: Unit) -> set[Cell]:
        """By its own draw or through an HQ, for a unit that stands where it did."""
        if unit.name not in self._reached:
            self._reached[unit.name] = self._in_reach(unit)
        return self._reached[unit.name]

    def forget(self) -> None:
        """Empty the tables that grow with each cell tried."""
        for table in (self._railheads, self._dumps, self._throws, self.field.searches):
            table.clear()
