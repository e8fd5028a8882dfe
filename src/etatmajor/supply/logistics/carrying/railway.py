"""Where a side's trains can run, and at what cost (S19)."""

from collections.abc import Mapping, Set
from fractions import Fraction
from functools import cached_property
from itertools import pairwise, product

from etatmajor.core import Message
from etatmajor.supply.grid import Cell
from etatmajor.supply.logistics.carrying.roads import Tree
from etatmajor.supply.map import RAIL
from etatmajor.supply.phase import conclude
from etatmajor.supply.search.lazy_tables import Memo
from etatmajor.supply.search.suppliers import Survey

Grade = tuple[bool, bool]  # of a route: whether it is all multi-track, and whether it may cross a trainbusting zone


class Railway:
    def __init__(self, survey: Survey, side: str) -> None:
        self._survey, self._side = survey, side
        position, cell, settings = survey.position, survey.grid.cell, survey.position.settings
        self.left = max(survey.side.rail_capacity - survey.side.rail_used, Fraction())
        markers = [cell[hex] for name, own in position.sides.items() if name != side for hex in own.trainbusting]
        self._busted = {near for marker in markers for near in survey.grid.around[marker]}
        hqs = {cell[unit.hex] for unit in survey.hqs if unit.makes_railhead}
        self._halts = survey.ground.places | hqs | {cell[hex] for own in position.sides.values() for hex in own.ports}
        factors = {
            (multi, busted): Fraction(settings.multi_track_factor if multi else 1)
            * (settings.trainbusting_factor if busted else 1)
            for busted, multi in product((False, True), repeat=2)
        }
        self._factors = dict(sorted(factors.items(), key=lambda each: each[1]))
        self._parts: Memo[Grade, Mapping[Cell, Cell]] = Memo(self._find_parts)

    @cached_property
    def ends(self) -> Set[Cell]:
        """Where a move by rail may start or end."""
        return self._open & self._halts

    def factor(self, start: Cell, end: Cell) -> Fraction | None:
        """What the cheapest route between two ends costs, for one point of cargo."""
        grade = self.grade(start, end)
        return grade and self._factors[grade]

    def grade(self, start: Cell, end: Cell) -> Grade | None:
        if start not in self.ends or end not in self.ends:
            return None
        parts = ((grade, self._parts[grade]) for grade in self._factors)
        return next((grade for grade, part in parts if start in part and part[start] == part.get(end)), None)

    def route(self, start: Cell, end: Cell) -> list[Cell]:
        """The shortest of the cheapest routes. There must be one."""
        grade = self.grade(start, end)
        assert grade
        return self._spread(end, grade).path(start)

    def fault(self, cell: Cell) -> Message | None:
        """Why a move by rail cannot start or end here."""
        survey, hex = self._survey, self._survey.grid.label[cell]
        if cell not in survey.network.railway:
            return Message("{hex} is on no railway that this side can use", hex=hex)
        if cell in survey.zones or cell in survey.field.held:
            return Message("{hex} is in an enemy’s hex or zone, where no train runs even if it is negated", hex=hex)
        if cell not in self._connected:
            return Message("no railway runs from {hex} back to a source; an extender does not count", hex=hex)
        if cell not in self._open:
            return Message("this side does not control the railway at {hex}, as no unit traces along it", hex=hex)
        return None if cell in self._halts else Message("{hex} has no place, and no HQ that can bridge", hex=hex)

    @cached_property
    def _connected(self) -> Set[Cell]:
        survey = self._survey
        if survey.side.extenders:
            survey = Survey(survey.position.with_side(self._side, extenders=()), self._side, survey)
        return survey.network.connected.keys()

    @cached_property
    def _open(self) -> set[Cell]:
        survey = self._survey
        found = set(self._connected) - survey.zones
        if survey.position.rail_control == "traced" and found:
            found &= {survey.grid.cell[hex] for hex in conclude(survey, self._side).controlled_rail}
        return found

    @cached_property
    def _multi_track(self) -> set[frozenset[Cell]]:
        survey, gauges = self._survey, self._survey.side.gauges
        return {
            frozenset(pair)
            for line in survey.position.map.lines
            if line.kind == RAIL and line.multi_track and (gauges is None or line.gauge in gauges)
            for pair in pairwise(map(survey.grid.cell.__getitem__, line.hexes))
        }

    def _find_parts(self, grade: Grade) -> dict[Cell, Cell]:
        """For each cell, one that stands for all those that a route of this grade joins it to."""
        parts: dict[Cell, Cell] = {}
        for cell in self.ends:
            if cell not in parts and (grade[1] or cell not in self._busted):
                parts |= dict.fromkeys(self._spread(cell, grade).cost, cell)
        return parts

    def _spread(self, root: Cell, grade: Grade) -> Tree:
        (multi, busted), hexes, parent, queue = grade, {root: 0}, {}, [root]
        for here in queue:
            for there in self._survey.network.railway[here]:
                usable = there in self._open and (busted or there not in self._busted)
                if usable and there not in hexes and (not multi or frozenset((here, there)) in self._multi_track):
                    hexes[there], parent[there] = hexes[here] + 1, here
                    queue.append(there)
        return Tree(hexes, parent)
