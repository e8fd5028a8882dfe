"""Connected rail, railheads and extenders (S4, S5, S8), and the stretch behind a railhead (S13)."""

from collections.abc import Iterable, Set
from functools import cached_property

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.position import Side
from etatmajor.supply.search.paths import Field, Halo, Link, SearchKey, halo_of


class Network:
    def __init__(self, field: Field, side: Side, stations: Set[Cell]) -> None:
        """`stations` become railheads once they are connected: places, and HQs in combat mode."""
        ground = field.ground
        self._field = field
        self.stations = stations
        self.railway = ground.railway[side.gauges]
        self.sources = sorted(ground.grid.cell[hex] for hex in side.sources)
        self.extenders: list[SearchKey] = [
            (ground.grid.cell[extender.hex], extender.mobility, ground.ticks(extender.range))
            for extender in side.extenders
        ]
        self.railheads: set[Cell] = set()
        self.connected: dict[Cell, Cell | None] = {}  # each connected rail hex, and the next one on the way back
        self.bridges: dict[Cell, tuple[Cell, Link]] = {}  # each extender at work, its railhead and its path

        started = [cell for cell in self.sources if cell not in field.closed]
        while started:
            check_deadline()
            self._connect(started)
            started = self._start_extenders()

    @cached_property
    def halo(self) -> Halo:
        return halo_of(self.railheads, self._field.ground.grid)

    @cached_property
    def frontier(self) -> set[Cell]:
        """At least every cell whose opening would change the network."""
        field = self._field
        onward = {there for here in self.connected for there in self.railway[here]}
        return onward.union(self.sources, *(field.search(key).served(field.ground.grid) for key in self.extenders))

    def traced(self, railheads: Iterable[Cell]) -> set[Cell]:
        """The rail over which these railheads trace to a source, on both sides of any extender."""
        seen: set[Cell] = set()
        for railhead in railheads:
            here: Cell | None = railhead
            while here is not None and here not in seen:
                seen.add(here)
                here = self._behind(here)
        return seen & self.connected.keys()

    def runs(self, rail: Set[Cell]) -> list[list[Cell]]:
        """Some connected rail as runs that lead outward: the longest whole, the others from where they branch."""
        runs, seen = [], set[Cell]()
        for end in reversed(self.connected):
            if end in rail and end not in seen:
                run = [end]
                while run[-1] not in seen and (before := self.connected[run[-1]]) is not None:
                    run.append(before)
                seen.update(run)
                runs.append(run[::-1])
        return runs

    def _behind(self, cell: Cell) -> Cell | None:
        """Where supply comes to this hex from: the rail hex before it, or an extender's railhead."""
        before = self.connected.get(cell)
        return self.bridges[cell][0] if before is None and cell in self.bridges else before

    def _connect(self, started: list[Cell]) -> None:
        """Spread along the rail breadth first, so that each hex keeps the route of fewest hexes."""
        railway, connected, closed = self.railway, self.connected, self._field.closed
        queue = [cell for cell in started if cell in railway and cell not in connected]
        connected.update(dict.fromkeys(queue))
        for here in queue:
            for there in railway[here]:
                if there not in connected and there not in closed:
                    connected[there] = here
                    queue.append(there)
        self.railheads.update(started, filter(self.stations.__contains__, queue))

    def _start_extenders(self) -> list[Cell]:
        """One round: each takes its cheapest railhead of an earlier round, then the lowest hex."""
        field, grid, offers = self._field, self._field.ground.grid, []
        for key in self.extenders:
            if key[0] not in self.railheads and key[0] not in field.closed:
                search = field.search(key)
                near = self.railheads & search.served(grid)
                offers += [(key[0], link, head) for head in near if (link := search.link(grid.around[head]))]
        for extender, link, railhead in sorted(offers, key=lambda offer: (offer[1].cost, offer[2])):
            self.bridges.setdefault(extender, (railhead, link))
        return sorted({extender for extender, _, _ in offers})
