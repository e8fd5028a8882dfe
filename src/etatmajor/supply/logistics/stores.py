"""What a unit can spend from: the dumps and the loaded transports in its reach, by draw or by throw (S10, S19)."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from etatmajor.supply.grid import Cell
from etatmajor.supply.logistics.ledger import Store, holdings
from etatmajor.supply.position import Unit
from etatmajor.supply.search.lazy_tables import Memo
from etatmajor.supply.search.paths import Link, SearchKey, halo_of
from etatmajor.supply.search.suppliers import Survey


class Access(NamedTuple):
    """One way for a unit to get at a store."""

    store: Store
    draw: Link  # to the store, from the unit or from its HQ
    hq: str | None = None
    throw: Link | None = None  # from the HQ to the unit


class Way(NamedTuple):
    kind: Literal["draw", "throw"]
    hexes: tuple[str, ...]


class Stores:
    """A side's stores that are not in an enemy's hex: those that hold tokens, and with `empty` the others too."""

    def __init__(self, survey: Survey, *, empty: bool = False) -> None:
        self.survey = survey
        held = {store: tokens for store, tokens in holdings(survey.side).items() if tokens or empty}
        cells = {store: survey.grid.cell[self.hex(store)] for store in held}
        order = sorted(held, key=lambda store: (cells[store], store.transport or ""))
        # From the lowest hex. In one hex, the dump comes before the transports.
        self.tokens = {store: held[store] for store in order if cells[store] not in survey.field.held}
        self._rank = {store: rank for rank, store in enumerate(self.tokens)}
        self._accesses: dict[tuple[str, str], list[Access]] = {}
        self._at: dict[Cell, list[Store]] = {}
        for store in self.tokens:
            self._at.setdefault(cells[store], []).append(store)
        self._halo = halo_of(self._at, survey.grid)
        self._links: Memo[SearchKey, Mapping[Cell, Link]] = Memo(self._find_links)

    def hex(self, store: Store) -> str:
        return self.survey.side.transports[store.transport].hex if store.transport else store.dump or ""

    def formation(self, store: Store) -> str | None:
        """The only one that it feeds, if it is an organic truck."""
        return self.survey.side.transports[store.transport].formation if store.transport else None

    def accesses(self, unit: Unit) -> list[Access]:
        """Every way in which it can be paid for: its own draws, then the throws, the cheapest first."""
        if (found := self._accesses.get((unit.name, unit.hex))) is None:
            found = [Access(store, link) for store, link in self._drawn(unit, unit)]
            for hq, throw in sorted(self.survey.throws(unit), key=lambda each: (each[1].cost, each[0].name)):
                found += [Access(store, link, hq.name, throw) for store, link in self._drawn(hq, unit)]
            self._accesses[unit.name, unit.hex] = found
        return found

    def in_order(self, stores: Iterable[Store]) -> tuple[Store, ...]:
        """Each once, from the lowest hex."""
        return tuple(sorted(set(stores), key=self._rank.__getitem__))

    def ways(self, unit: Unit, access: Access) -> list[Way]:
        """The way that supply comes to it: from the store to the HQ or the unit, then from the HQ to the unit."""

        def hexes(link: Link, target: str) -> tuple[str, ...]:
            return tuple(dict.fromkeys([*map(self.survey.grid.label.__getitem__, link.path), target]))

        ways = [Way("draw", hexes(access.draw, self.hex(access.store))[::-1])]
        ways += [Way("throw", hexes(access.throw, unit.hex))] if access.throw else []
        return [way for way in ways if len(way.hexes) > 1]

    def in_reach(self, unit: Unit) -> dict[Store, Access]:
        """The first of those ways to each store, from the lowest hex."""
        first = {access.store: access for access in reversed(self.accesses(unit))}
        return {store: first[store] for store in self.in_order(first)}

    def _drawn(self, drawer: Unit, user: Unit) -> list[tuple[Store, Link]]:
        return [
            (store, link)
            for cell, link in self._links[self.survey.draw_key(drawer)].items()
            for store in self._at[cell]
            if self.formation(store) in (None, user.formation)
        ]

    def _find_links(self, key: SearchKey) -> Mapping[Cell, Link]:
        return self.survey.field.search(key).links(self._halo) if self._halo else {}
