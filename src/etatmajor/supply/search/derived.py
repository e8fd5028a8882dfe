"""What the surveys share that advice makes by the thousand, each a little unlike another."""

import weakref

from etatmajor.supply.search.lazy_tables import Memo
from etatmajor.supply.search.suppliers import Survey


class Derived(Survey):
    """It has its base's attributes and empty tables, which a subclass fills from those of the base."""

    def __init__(self, base: Survey) -> None:
        vars(self).update(vars(base))
        self._base = base
        me = weakref.proxy(self)  # with no cycle, it is freed at once and does not wait for the garbage collector
        self._railheads = Memo(lambda key: me._find_railheads(key))  # noqa: PLW0108
        self._dumps = Memo(lambda key: me._find_dumps(key))  # noqa: PLW0108
        self._throws = Memo(lambda cell: me._find_throws(cell))  # noqa: PLW0108
        self._stores, self._feeds = {}, {}
