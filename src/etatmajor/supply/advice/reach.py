"""Reach: the hexes where a unit would be in supply.

A few searches back from the railheads and dumps settle most of the map. Of the other hexes, those that would
give the plan the same claims share one trial.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable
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

_NOTHING, _DUMPS, _RAILHEAD = range(3)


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
    trials = Trials(result, repeats=False)
    cells = (cell for cell in near if cell not in survey.field.held)
    statuses, groups = _Outlook(trials, mover, within).sorted_out(cells)
    for done, alike in enumerate(groups, 1):
        statuses |= dict.fromkeys(alike, trials.moved(mover, alike[0]).status(mover.name))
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
        stocked = list(filter(base.has_stores, self._hqs))
        # For each cell in their throw, the most that an HQ has.
        self._thrown = dict.fromkeys(self._served(hq for hq in self._hqs if not base.has_stores(hq)), _NOTHING)
        self._thrown |= dict.fromkeys(self._served(hq for hq in stocked if base.feed(hq) is None), _DUMPS)
        self._thrown |= dict.fromkeys(self._served(hq for hq in stocked if base.feed(hq) is not None), _RAILHEAD)
        self._halts = base.network.connected.keys() if unit.makes_railhead else frozenset[Cell]()
        self._banks = base.ground.banks if unit.bridges else frozenset[Cell]()

    def sorted_out(self, cells: Iterable[Cell]) -> tuple[dict[Cell, Status], list[list[Cell]]]:
        """The statuses that are plain, and the other cells in groups for which one trial will do.

        The cells where it would plainly be out, or could not stand, are in neither.
        """
        base, statuses, doubtful = self._base, dict[Cell, Status](), set[Cell]()
        here, drawing = base.grid.cell[self._unit.hex], self._surely_drawing()
        for cell in filter(self._is_hopeful, cells):
            if cell == here or base.ground.habitable(cell):
                if drawing(cell):
                    statuses[cell] = "draw"
                else:
                    doubtful.add(cell)
        check_deadline()
        quiet = {cell for cell in doubtful if not self._opens(cell)}  # elsewhere, it may have a draw after all
        thrown = set() if self._pinned else self._surely_thrown(quiet)
        statuses |= dict.fromkeys(thrown, "throw")
        quiet -= thrown
        groups = [] if self._pinned or self._source else self._alike(quiet)
        return statuses, groups + [[cell] for cell in sorted(doubtful.difference(thrown, *groups))]

    def _is_hopeful(self, cell: Cell) -> bool:
        if cell in self._drawing or cell in self._eating or self._thrown.get(cell) or cell in self._halts:
            return True
        if (cell in self._thrown or cell in self._base.network.frontier) and self._opens(cell):
            return True
        if cell in self._banks and any(
            at in self._drawing or at in self._eating for at in self._base.grid.around[cell]
        ):
            return True
        return self._source

    def _opens(self, cell: Cell) -> bool:
        return cell in self._base.field.closed or cell in self._base.network.foreign or cell in self._banks

    def _surely_drawing(self) -> Callable[[Cell], bool]:
        """Tells whether it would draw in a cell, with all its party."""
        base = self._base
        if self._pinned:
            return lambda _: False
        if self._others:
            return self._costs_to(base.network.railheads.intersection(*map(base.railheads, self._others))).__contains__
        return lambda cell: cell in self._drawing or cell in self._halts or self._source

    def _surely_thrown(self, cells: set[Cell]) -> set[Cell]:
        """Of these cells, where its party has no railhead in common, those in which one HQ would serve it all."""
        base = self._base
        if not self._others:
            return {cell for cell in cells if self._thrown.get(cell) == _RAILHEAD}
        if self._unit.hq:  # its own throw may be the cheapest
            return set()
        hqs = {hq.name: hq for hq in self._hqs if base.feed(hq) is not None}
        for other in self._others:
            hqs = {name: hqs[name] for name in base.offers(other) if name in hqs}
        return cells & self._served(hqs.values())

    def _alike(self, cells: set[Cell]) -> list[list[Cell]]:
        """Groups of those cells in which it gives nothing to others, and has no supplier in common with its party.

        Its party's claim then depends only on the dumps that it reaches, and on the rank of its own best option.
        """
        base, offers = self._base, set[str]().union(*map(self._base.offers, self._others))
        theirs = self._costs_to(set[Cell]().union(*map(base.railheads, self._others)))
        cells = cells.difference(theirs, self._served(hq for hq in self._hqs if hq.name in offers))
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
        if thrown and self._thrown.get(cell) != _RAILHEAD:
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
