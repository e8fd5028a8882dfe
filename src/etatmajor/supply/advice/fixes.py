"""Fixes: the smallest changes that would feed a unit. Each is tried as a what-if before it is offered."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import Any, Literal

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.advice.explain import explain
from etatmajor.supply.advice.reach import Trials
from etatmajor.supply.advice.what_if import Change, Move, Remove, SetEating, SetMode, SetPin, what_if
from etatmajor.supply.grid import Cell
from etatmajor.supply.phase import GRADE, Status, Trace
from etatmajor.supply.position import IMPOSED, Unit

Kind = Literal["order", "move", "move_hq", "negate", "attack", "bridge", "station"]
Idea = tuple[Change, ...]

_HQS_TRIED = 3
_HEXES_TRIED = 4  # of those equally near that work, the one that harms least is offered
_FRIENDS_TRIED = 6
_ENGINEERS_TRIED = 2


@dataclass(frozen=True)
class Fix:
    """Some changes that leave a unit better supplied, and what they do to the others."""

    kind: Kind
    changes: tuple[Change, ...]
    hexes: int  # moved, in all, as the crow flies: movement allowances are the player's to check
    status: Status  # of the unit, afterwards
    better: tuple[str, ...]  # the other units that gain by it
    worse: tuple[str, ...]  # and those that lose
    harm: Fraction  # in RE
    also: tuple[str, ...] = ()  # other hexes, as near, that would feed the unit as well


def fixes(result: Trace, unit: str, *, within: int = 8) -> list[Fix]:
    """Ways to feed a unit that is out, or to put one that eats back on trace. No piece moves over `within` hexes.

    The harmless come first, then those that give trace supply, then the shortest. An attack comes last.
    """
    hungry = result.position.unit(result.side, unit)
    if result.units[hungry.name].traces:
        return []
    search = _Search(result, hungry, within)
    found = [*search.orders(), *search.moves(hungry), *search.against_the_enemy(), *search.hq_moves()]
    found += search.bridges()
    found.sort(key=lambda fix: (fix.kind == "attack", fix.harm, -GRADE[fix.status], fix.hexes))
    return _worthwhile(found, hungry)


def _worthwhile(ranked: list[Fix], unit: Unit) -> list[Fix]:
    """Without a second way to fill the same hexes, or a cure worse than the ill when a harmless one is known."""
    harmless = any(not fix.harm and fix.kind != "attack" for fix in ranked)
    kept, seen = [], set()
    for fix in ranked:
        ends = frozenset(change.hex if isinstance(change, Move) else change for change in fix.changes)
        if fix.kind == "move" or not (ends in seen or (harmless and fix.harm > unit.re)):
            kept.append(fix)
            seen.add(ends)
    return kept


class _Search:
    def __init__(self, result: Trace, unit: Unit, within: int) -> None:
        self._result, self._unit, self._within = result, unit, within
        self._survey, self._grid, self._side = result.survey, result.survey.grid, result.side
        self._grade = GRADE[result.units[unit.name].status]

    def orders(self) -> Iterator[Fix]:
        """Changes that move nothing. No unit is taken out of a mode that it did not choose (S15)."""
        unit, side = self._unit, self._side
        eating: list[Change] = [SetMode(side, unit.name, "move")] if unit.mode == "strat" else []
        eating += [] if unit.eat else [SetEating(side, unit.name, True)]
        ideas = [tuple(eating)] if eating else []
        if (party := unit.formation or unit.name) in self._survey.side.pins:
            ideas.append((SetPin(side, party, None),))
        engineers = [each for each in self._engineers() if self._grid.cell[each.hex] in self._survey.ground.banks]
        for units in (self._survey.hqs, engineers):
            moving = [each for each in units if each.mode not in IMPOSED and each.in_mode("combat") != each]
            ideas += [
                (SetMode(side, each.name, "combat"),) for each in sorted(moving, key=self._away)[: 2 * _HQS_TRIED]
            ]
        return filter(None, (self._tried("order", idea) for idea in ideas))

    def moves(self, mover: Unit) -> Iterator[Fix]:
        """The nearest hex for this piece that lets the unit eat, and the nearest that gives it trace supply."""
        trials, grade = Trials(self._result, mover), self._grade
        kind: Kind = "move" if mover is self._unit else "move_hq" if mover.hq else "bridge"
        for ring in islice(self._grid.rings(self._grid.cell[mover.hex]), self._within):
            useful = self._survey.ground.banks.intersection(ring) if kind == "bridge" else ring
            grades = {cell: GRADE[trials.status(cell, self._unit.name)] for cell in useful if trials.may_stand(cell)}
            if (best := max(grades.values(), default=0)) > grade:
                grade, hexes = best, self._grid.labels(cell for cell in grades if grades[cell] == best)
                ideas = [self._sent(mover, hex) for hex in hexes[:_HEXES_TRIED]]
                for fix in self._least_harmful(kind, ideas):
                    yield replace(fix, also=tuple(hex for hex in hexes if hex != hexes[ideas.index(fix.changes)]))
            if grade == GRADE["draw"]:
                return

    def hq_moves(self) -> Iterator[Fix]:
        hqs = [hq for hq in self._survey.hqs if hq.name != self._unit.name]
        throwers = sorted((hq for hq in hqs if hq.may_feed(self._unit)), key=self._away)[:_HQS_TRIED]
        # Any HQ makes a railhead, even one that may not throw to this unit.
        for hq in dict.fromkeys([*throwers, *sorted(hqs, key=self._away)[:1]]):
            yield from self.moves(hq)

    def bridges(self) -> Iterator[Fix]:
        """The nearest engineers, sent to a hexside (S14)."""
        ready = [each for each in self._engineers() if each.bridges and each.name != self._unit.name]
        for engineer in sorted(ready, key=self._away)[:_ENGINEERS_TRIED] if self._survey.ground.banks else ():
            yield from self.moves(engineer)

    def against_the_enemy(self) -> Iterator[Fix]:
        """For each path or railway that the enemy closes: negate its zones, take its stations, or drive it off."""
        rulings = explain(self._result, units=[self._unit.name])[self._unit.name]
        for blocked in dict.fromkeys(hexes for ruling in rulings for hexes in _blocked(ruling.facts)):
            cells = [self._grid.cell[hex] for hex in blocked]
            stations = [cell for cell in cells if cell in self._survey.network.foreign]
            if self._survey.field.held.isdisjoint(cells):
                kind: Kind = "station" if stations else "negate"
                yield from self._least_harmful(kind, list(self._negations(cells)))
            if removals := self._removals(cells):
                advances = self._negations(stations) if stations else [()]
                yield from self._least_harmful("attack", [(*removals, *moves) for moves in advances])

    def _sent(self, unit: Unit, hex: str) -> Idea:
        """Nobody is advised to stand in an enemy zone in strat mode (S15)."""
        move = Move(self._side, unit.name, hex)
        exposed = unit.mode == "strat" and self._grid.cell[hex] in self._survey.zones
        return (SetMode(self._side, unit.name, "move"), move) if exposed else (move,)

    def _engineers(self) -> list[Unit]:
        return [unit for unit in self._survey.units.values() if unit.engineer and not unit.hq]

    def _negations(self, cells: list[Cell]) -> Iterator[Idea]:
        """The nearest friends sent to these cells; then again without the first of them, who may be needed."""
        friends = [unit for unit in self._survey.units.values() if unit.mode != "strat"]  # no mode for an enemy zone
        for _ in range(_FRIENDS_TRIED):
            sent: dict[str, Cell] = {}
            for cell in cells:
                check_deadline()
                free = [(self._distance(unit, cell), unit.name) for unit in friends if unit.name not in sent]
                if not free or min(free)[0] > self._within or not self._survey.ground.habitable(cell):
                    return
                sent[min(free)[1]] = cell
            yield tuple(Move(self._side, name, self._grid.label[cell]) for name, cell in sent.items())
            friends = [unit for unit in friends if unit.name != next(iter(sent))]

    def _removals(self, cells: list[Cell]) -> Idea:
        cells = [cell for cell in cells if cell in self._survey.field.closed]
        near = {at for cell in cells if cell not in self._survey.friends for at in self._grid.around[cell]}
        return tuple(
            Remove(side, unit.name)
            for side, pieces in self._result.position.sides.items()
            for unit in (pieces.units.values() if side != self._side else ())
            if (at := self._grid.cell[unit.hex]) in cells or (unit.has_zone and at in near)
        )

    def _least_harmful(self, kind: Kind, ideas: list[Idea]) -> list[Fix]:
        found = filter(None, (self._tried(kind, idea) for idea in ideas))
        return sorted(found, key=lambda fix: (fix.harm, -GRADE[fix.status], fix.hexes, -len(fix.better)))[:1]

    def _tried(self, kind: Kind, idea: Idea) -> Fix | None:
        trial = what_if(self._result, *idea)
        status = trial.after.units[self._unit.name].status
        if GRADE[status] <= self._grade:
            return None
        units, moves = self._survey.units, [change for change in idea if isinstance(change, Move)]
        hexes = sum(self._distance(units[move.unit], self._grid.cell[move.hex]) for move in moves)
        better = tuple(shift.unit for shift in trial.shifts if shift.gain > 0 and shift.unit != self._unit.name)
        worse = tuple(shift.unit for shift in trial.shifts if shift.gain < 0)
        return Fix(kind, idea, hexes, status, better, worse, sum((units[name].re for name in worse), Fraction()))

    def _distance(self, unit: Unit, cell: Cell) -> int:
        return self._grid.distance(self._grid.cell[unit.hex], cell)

    def _away(self, other: Unit) -> tuple[int, str]:
        return self._distance(other, self._grid.cell[self._unit.hex]), other.name


def _blocked(facts: Mapping[str, Any]) -> Iterator[tuple[str, ...]]:
    """The hexes that close each route named in a ruling, however deep."""
    if facts.get("blocked"):
        yield tuple(facts["blocked"])
    for value in facts.values():
        if isinstance(value, Mapping):
            yield from _blocked(value)
