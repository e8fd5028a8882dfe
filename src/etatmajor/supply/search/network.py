"""Connected rail, railheads and extenders (S4, S5, S8, S16), and the stretch behind a railhead (S13)."""

import copy
from collections.abc import Iterable, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.position import Side
from etatmajor.supply.search.paths import Field, Halo, Link, SearchKey, halo_of


class Span(NamedTuple):
    """An extender's path, and the railhead or the rail hex that it reaches."""

    target: Cell
    link: Link


class Network:
    def __init__(self, field: Field, side: Side, sources: Sequence[Cell], halts: Set[Cell], foreign: Set[Cell]) -> None:
        """`halts` are railheads once they are connected. `foreign` are other sides' stations with no friend in them."""
        ground = field.ground
        self._field, self._side = field, side
        self.sources, self.halts, self.foreign = sources, halts, foreign
        self.railway = ground.railway[side.gauges]
        self.extenders: list[SearchKey] = [
            (ground.grid.cell[extender.hex], extender.mobility, ground.ticks(extender.range))
            for extender in side.extenders
        ]
        self.railheads: set[Cell] = set()
        self.connected: dict[Cell, Cell | None] = {}  # each connected rail hex, and the next one on the way back
        self.working: dict[Cell, Span] = {}  # each extender at work, and the path that started it
        self.supplied: dict[Cell, Span] = {}  # each that has made its hex a railhead, and its path to another
        self.on_railheads: set[Cell] = set()  # those that work because their hex is a railhead already
        self._joined: dict[Cell, Cell] = {}  # the extender behind each rail hex that one has connected

        started = [cell for cell in sources if cell not in field.closed]
        self.railheads.update(started)
        self._connect(started)
        while self._start_extenders():
            check_deadline()

    def again(self, field: Field, halts: Set[Cell], foreign: Set[Cell]) -> "Network":
        """The same side's network on another field."""
        return Network(field, self._side, self.sources, halts, foreign)

    def same(self, field: Field, halts: Set[Cell], foreign: Set[Cell]) -> "Network":
        """As `again`, if none of the changes is near it."""
        other = copy.copy(self)
        other._field, other.halts, other.foreign = field, halts, foreign
        return other

    def grown(self, field: Field, halts: Set[Cell], foreign: Set[Cell], cells: Set[Cell]) -> "Network":
        """As `again`, if these cells have only opened or become halts. Its rail is right, but not its routes."""
        other, around = self.same(field, halts, foreign), field.ground.grid.around
        for name in ("railheads", "connected", "working", "supplied", "on_railheads", "_joined"):
            setattr(other, name, getattr(self, name).copy())
        for name in ("halo", "frontier"):
            vars(other).pop(name, None)
        sources = [cell for cell in cells if cell in self.sources and cell not in field.closed]
        other.railheads.update(sources, (cell for cell in cells if cell in halts and cell in self.connected))
        for cell in cells:
            on_the_line = not self.connected.keys().isdisjoint(self.railway.get(cell, ()))
            if cell in sources or on_the_line or not self.working.keys().isdisjoint(around[cell]):
                other._connect([cell])
        while other._start_extenders():
            check_deadline()
        return other

    def is_cut(self, cell: Cell) -> bool:
        """Whether no railway is connected into it or through it."""
        return cell in self._field.closed or cell in self.foreign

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
        """Where supply comes to this hex from: the rail hex before it, or the far end of an extender's path."""
        if cell in self._joined:
            return self.working[self._joined[cell]].target
        if cell in self.connected:
            return self.connected[cell]
        return self.supplied[cell].target if cell in self.supplied else None

    def _connect(self, starts: Iterable[Cell]) -> None:
        """Spread along the rail breadth first, so that each hex keeps the route of fewest hexes."""
        railway, connected, closed, foreign = self.railway, self.connected, self._field.closed, self.foreign
        queue = list(filter(self._can_join, starts))
        connected.update(dict.fromkeys(queue))
        for here in queue:
            for there in railway[here]:
                if there not in connected and there not in closed and there not in foreign:
                    connected[there] = here
                    queue.append(there)
        self.railheads.update(filter(self.halts.__contains__, queue))

    def _can_join(self, cell: Cell) -> bool:
        return cell in self.railway and cell not in self.connected and not self.is_cut(cell)

    def _start_extenders(self) -> bool:
        """One round, in which each has only the railheads and the rail of earlier rounds. False if nothing changes."""
        waiting = [key for key in self.extenders if key[0] not in self._field.closed]
        supplied = self._spans([key for key in waiting if key[0] not in self.railheads], self.railheads)
        idle = [key for key in waiting if key[0] not in self.working and key[0] not in supplied]
        on_railheads = [key for key in idle if key[0] in self.railheads]
        spans = self._spans(idle, self.connected.keys()) | supplied
        spans |= {key[0]: Span(key[0], Link(0, key[0], self._field.search(key))) for key in on_railheads}
        started = sorted(spans.keys() - self.working.keys())
        self.working |= {cell: spans[cell] for cell in started}
        self.supplied |= supplied
        self.on_railheads.update(key[0] for key in on_railheads)
        self.railheads.update(supplied)
        self._join(started)
        return bool(started or supplied)

    def _spans(self, extenders: list[SearchKey], targets: Set[Cell]) -> dict[Cell, Span]:
        """For each that reaches one of these targets, the cheapest, then the lowest hex."""
        grid, offers = self._field.ground.grid, []
        for search in map(self._field.search, extenders):
            near = targets & search.served(grid)
            offers += [(link.cost, at, search.key[0], link) for at in near if (link := search.link(grid.around[at]))]
        spans: dict[Cell, Span] = {}
        for _, target, extender, link in sorted(offers, key=lambda offer: offer[:2]):
            spans.setdefault(extender, Span(target, link))
        return spans

    def _join(self, extenders: list[Cell]) -> None:
        """Connect the railway in their hexes and around them. A line through an extender's hex starts there."""
        joined = {cell: cell for cell in extenders if self._can_join(cell)}
        for extender in extenders:
            along = self.railway[extender] if joined.get(extender) == extender else ()
            for near in self._field.ground.grid.around[extender]:
                if near not in along and self._can_join(near):
                    joined.setdefault(near, extender)
        self._joined |= joined
        self._connect(joined)
