"""Reach: the hexes where a unit would be in supply.

A few searches back from the railheads and dumps settle most of the map. Of the other hexes, those that would
give the plan the same claims share one trial.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.advice.trials import Trials
from etatmajor.supply.grid import Cell
from etatmajor.supply.phase import Status, Trace
from etatmajor.supply.position import Unit
from etatmajor.supply.search.paths import Search
from etatmajor.supply.search.suppliers import party_key


def reach(
    result: Trace,
    unit: str,
    *,
    within: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Status]:
    """Every hex where this unit would be in supply, and how, if nothing else moved. `within` is in hexes from it.

    `progress` is told how many steps of how many are done.
    """
    mover, survey = result.position.unit(result.side, unit), result.survey
    grid, here = survey.grid, survey.grid.cell[mover.hex]
    near = grid.cells if within is None else set(chain([here], *islice(grid.rings(here), within)))
    trials = Trials(result)
    outlook = _Outlook(trials, mover, within)
    hopeful = (outlook.hopeful() & near) - survey.field.held
    statuses, groups = outlook.sorted_out({cell for cell in hopeful if cell == here or survey.ground.habitable(cell)})
    for done, cells in enumerate(groups, 1):
        statuses |= dict.fromkeys(cells, trials.moved(mover, cells[0]).status(mover.name))
        progress(done, len(groups))
    return {grid.label[cell]: statuses[cell] for cell in sorted(statuses) if statuses[cell] != "out"}


class _Outlook:
    """What can be told without a trial, from the position with the unit lifted. A friend can only open paths."""

    def __init__(self, trials: Trials, unit: Unit, within: int | None) -> None:
        self._unit, self._within = unit, within
        self._base = base = trials.lifted(unit)
        self._others = tuple(other for other in base.parties[party_key(unit)] if other.name != unit.name)
        self._pinned = bool(base.pin(unit).railhead or base.pin(unit).hq)
        self._source = bool(unit.hq and unit.hq.source)
        self._drawing = self._costs_to(base.network.railheads)
        self._dumps = {dump for dump in base.piles.cell.values() if dump not in base.field.held}
        self._eating = self._costs_to(self._dumps).keys()
        self._hqs = [hq for hq in base.hqs if hq.may_feed(unit)]
        self._thrown = self._served(self._hqs)
        self._fed = self._served(hq for hq in self._hqs if base.feed(hq) is not None)
        self._halts = base.network.connected.keys() if unit.makes_railhead else frozenset[Cell]()
        self._banks = base.ground.banks if unit.bridges else frozenset[Cell]()
        self._opening = {*base.field.closed, *base.network.foreign, *self._banks}  # where it would open something

    def hopeful(self) -> Set[Cell]:
        """At least every cell where it would be in supply."""
        base, around = self._base, self._base.grid.around
        if self._source:
            return base.grid.cells
        drawn = self._drawing.keys() | self._eating
        bridged = {cell for cell in self._banks if not drawn.isdisjoint(around[cell])}
        stocked = self._served(filter(base.has_stores, self._hqs))
        return drawn.union(bridged, stocked, self._halts, self._opening & (self._thrown | base.network.frontier))

    def sorted_out(self, cells: set[Cell]) -> tuple[dict[Cell, Status], list[list[Cell]]]:
        """The statuses that are plain, and the other cells in groups for which one trial will do."""
        base, statuses = self._base, dict[Cell, Status]()
        if not self._pinned:
            if self._others:
                shared = base.network.railheads.intersection(*map(base.railheads, self._others))
                statuses = dict.fromkeys(cells & self._costs_to(shared).keys(), "draw")
            else:
                drawing = cells if self._source else cells & (self._drawing.keys() | self._halts)
                statuses = dict.fromkeys(drawing, "draw")
            statuses |= dict.fromkeys(self._surely_thrown(cells - statuses.keys()), "throw")
        cells = cells - statuses.keys()
        groups = [] if self._pinned or self._source else self._alike(cells)
        return statuses, groups + [[cell] for cell in sorted(cells.difference(*groups))]

    def _surely_thrown(self, cells: set[Cell]) -> set[Cell]:
        """Of these cells, where its party has no railhead in common, those in which one HQ would serve it all."""
        base = self._base
        if self._unit.hq and self._others:  # its own throw may be the cheapest
            return set()
        hqs = {hq.name: hq for hq in self._hqs if base.feed(hq) is not None}
        for other in self._others:
            hqs = {name: hqs[name] for name in base.offers(other) if name in hqs}
        # Where it opens something, it may have a draw after all.
        return (cells & self._served(hqs.values())) - self._opening

    def _alike(self, cells: set[Cell]) -> list[list[Cell]]:
        """Groups of the cells where it changes nothing around it, and has no supplier in common with its party.

        Its party's claim then depends only on the dumps that it reaches, and on the rank of its own best option.
        """
        base, offers = self._base, set[str]().union(*map(self._base.offers, self._others))
        theirs = self._costs_to(set[Cell]().union(*map(base.railheads, self._others)))
        cells = cells.difference(self._opening, theirs, self._served(hq for hq in self._hqs if hq.name in offers))
        if self._unit.hq:  # it must have nothing to throw
            cells = cells.difference(self._drawing, self._eating, self._halts)
        options = [option[:5] for option in base.options(self._others)] if self._others else []
        larders, groups = self._larders(cells), defaultdict(list)
        for cell in sorted(cells):
            check_deadline()
            groups[self._rank(cell, options), larders[cell]].append(cell)
        return list(groups.values())

    def _rank(self, cell: Cell, options: list[tuple[Any, ...]]) -> tuple[bool, int] | None:
        """Whether its best option in this cell is a throw, and how many of these come before it."""
        base, thrown = self._base, cell not in self._drawing
        if thrown and cell not in self._fed:
            return None
        if thrown and not (options and options[-1][0]):
            return thrown, len(options)
        if not thrown:
            rank = bisect(options, start := (False, self._drawing[cell]))
            if rank == len(options) or options[rank][:2] != start:
                return thrown, rank
        placed = replace(self._unit, hex=base.grid.label[cell])
        if thrown:
            best = min((True, link.cost, True, link.search.key[0], hq) for hq, link in base.offers(placed).items())
        else:
            links = Search(key := base.draw_key(placed), base.ground, base.field.barred(key[1])).links(
                base.network.halo
            )
            best = min((False, link.cost, railhead != cell, railhead, "") for railhead, link in links.items())
        return thrown, bisect(options, best)

    def _larders(self, cells: set[Cell]) -> dict[Cell, int]:
        """A number for each of these cells, the same for those from which it would reach the same dumps."""
        base, numbers, fresh = self._base, dict.fromkeys(cells, 0), count(1)
        throwers = defaultdict(list)
        for hq in self._hqs:
            for dump in base.dumps(hq):
                throwers[dump].append(hq)
        for dump in self._dumps:
            renumbered = defaultdict[int, int](fresh.__next__)
            for cell in cells & self._served(throwers[dump]).union(self._costs_to([dump])):
                numbers[cell] = renumbered[numbers[cell]]
        return numbers

    def _costs_to(self, targets: Iterable[Cell]) -> dict[Cell, int]:
        base = self._base
        here, mobility, limit = base.draw_key(self._unit)
        if self._within is not None:
            farthest = self._within + base.ground.radius(mobility, limit) + 1
            targets = [target for target in targets if base.grid.distance(here, target) <= farthest]
        return base.field.costs_to(targets, mobility, limit)

    def _served(self, hqs: Iterable[Unit]) -> set[Cell]:
        base, reached = self._base, set[Cell]()
        for hq in hqs:
            check_deadline()
            reached.update(base.field.search(base.throw_key(hq)).cost)
        return reached.union(*map(base.grid.around.__getitem__, reached))
