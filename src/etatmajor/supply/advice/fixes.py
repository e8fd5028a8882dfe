"""Fixes: the smallest changes that would feed a unit. Each is tried before it is offered."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Any, Literal

from etatmajor.supply.advice.explain import explainer
from etatmajor.supply.advice.trials import Trial, Trials
from etatmajor.supply.advice.what_if import Change, Move, Remove, SetEating, SetMode, SetPin
from etatmajor.supply.grid import Cell
from etatmajor.supply.phase import GRADE, Status, Trace
from etatmajor.supply.position import IMPOSED, Unit
from etatmajor.supply.search.nearest import district_of, nearest_units
from etatmajor.supply.search.suppliers import PartyKey
from etatmajor.supply.search.variants import Edit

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
    return next(fixes_for_each(result, [unit], within))[1]


def fixes_for_each(result: Trace, units: Iterable[str], within: int) -> Iterator[tuple[str, list[Fix]]]:
    """As `fixes` for each, but far quicker: the same pieces are tried in the same hexes for many.

    So neighbours are taken together, and the units come in another order.
    """
    shared, cell = None, result.survey.grid.cell
    hungry = [result.position.unit(result.side, name) for name in units]
    for unit in sorted(hungry, key=lambda unit: district_of(cell[unit.hex])):
        found: list[Fix] = []
        if not result.units[unit.name].traces:
            search = _Search(shared := shared or _Shared(result, within), unit)
            found = [*search.orders(), *search.moves(unit), *search.against_the_enemy(), *search.hq_moves()]
            found += search.bridges()
            found.sort(key=lambda fix: (fix.kind == "attack", fix.harm, -GRADE[fix.status], fix.hexes))
        yield unit.name, _worthwhile(found, unit)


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


class _Shared:
    """What does not depend on the unit that is to be fed."""

    def __init__(self, result: Trace, within: int) -> None:
        self.result, self.within, self._survey, self._grid = result, within, result.survey, result.survey.grid
        self.trials, self.explain = Trials(result), explainer(result)
        survey = result.survey
        self.order = {name: index for index, name in enumerate(survey.units)}
        engineers = [unit for unit in survey.units.values() if unit.engineer and not unit.hq]
        on_banks = [unit for unit in engineers if self._grid.cell[unit.hex] in survey.ground.banks]
        self.hqs = nearest_units(survey.hqs, self._grid)
        self.moving = [nearest_units(filter(_may_halt, units), self._grid) for units in (survey.hqs, on_banks)]
        self.bridging = nearest_units((unit for unit in engineers if unit.bridges and survey.ground.banks), self._grid)
        # Strat is no mode for an enemy zone.
        self._friends = nearest_units((unit for unit in survey.units.values() if unit.mode != "strat"), self._grid)
        self._enemies = defaultdict[Cell, list[tuple[int, Remove, bool]]](list)
        foes = ((side, own) for side, own in result.position.sides.items() if side != result.side)
        for index, (side, unit) in enumerate((side, unit) for side, own in foes for unit in own.units.values()):
            self._enemies[self._grid.cell[unit.hex]].append((index, Remove(side, unit.name), unit.has_zone))
        self.negations = lru_cache(256)(self._negations)
        self.rings = lru_cache(64)(self._rings)

    def trial(self, idea: Idea) -> Trial:
        return self.trials.kept.get(idea) or self.trials.kept.setdefault(idea, self._trial(idea))

    def removals(self, cells: Iterable[Cell]) -> Idea:
        """Of the enemies that close these cells."""
        closed = {cell for cell in cells if cell in self._survey.field.closed}
        near = {at for cell in closed - self._survey.friends for at in self._grid.around[cell]}
        found = [each for at in near | closed for each in self._enemies.get(at, ()) if at in closed or each[2]]
        return tuple(removal for _, removal, _ in sorted(found))

    def _negations(self, cells: tuple[Cell, ...]) -> list[Idea]:
        """The nearest friends sent to these cells; then again without the first of them, who may be needed."""
        ideas, spared = list[Idea](), set[str]()
        for _ in range(_FRIENDS_TRIED):
            sent: dict[str, Cell] = {}
            for cell in cells:
                near = (unit.name for unit in self._friends.to(cell, self.within))
                free = next((name for name in near if name not in sent and name not in spared), None)
                if free is None or not self._survey.ground.habitable(cell):
                    return ideas
                sent[free] = cell
            ideas.append(tuple(Move(self.result.side, name, self._grid.label[cell]) for name, cell in sent.items()))
            spared.add(next(iter(sent)))
        return ideas

    def _rings(self, start: Cell) -> list[list[Cell]]:
        """Where a piece from this cell may be put, by distance."""
        held, habitable = self._survey.field.held, self._survey.ground.habitable
        rings = islice(self._grid.rings(start), self.within)
        return [[cell for cell in ring if cell not in held and habitable(cell)] for ring in rings]

    def _trial(self, idea: Idea) -> Trial:
        survey, placed, beaten, parties = self._survey, dict[str, Unit](), [], list[PartyKey]()
        if len(idea) == 1 and isinstance(move := idea[0], Move):
            return self.trials.moved(survey.units[move.unit], self._grid.cell[move.hex])
        pins = None
        for change in idea:
            if isinstance(change, Remove):
                beaten.append(self.result.position.sides[change.side].units[change.unit])
            elif isinstance(change, SetPin):
                pins = {name: pin for name, pin in survey.side.pins.items() if name != change.name}
                parties += filter(survey.parties.__contains__, [(True, change.name), (False, change.name)])
            else:
                assert isinstance(change, Move | SetMode | SetEating)
                unit = placed.get(change.unit) or survey.units[change.unit]
                placed[unit.name] = _changed(unit, change)
        return self.trials.edited(
            Edit([survey.units[name] for name in placed], [*placed.values()], beaten, pins), parties
        )


def _changed(unit: Unit, change: Move | SetMode | SetEating) -> Unit:
    if isinstance(change, SetMode):
        return unit.in_mode(change.mode)
    return replace(unit, hex=change.hex) if isinstance(change, Move) else replace(unit, eat=change.eat)


def _may_halt(unit: Unit) -> bool:
    return unit.mode not in IMPOSED and unit.in_mode("combat") != unit


class _Search:
    def __init__(self, shared: _Shared, unit: Unit) -> None:
        self._shared, self._unit, result = shared, unit, shared.result
        self._survey, self._grid, self._side = result.survey, result.survey.grid, result.side
        self._here, self._grade = self._grid.cell[unit.hex], GRADE[result.units[unit.name].status]

    def orders(self) -> Iterator[Fix]:
        """Changes that move nothing. No unit is taken out of a mode that it did not choose (S15)."""
        unit, side = self._unit, self._side
        eating: list[Change] = [SetMode(side, unit.name, "move")] if unit.mode == "strat" else []
        eating += [] if unit.eat else [SetEating(side, unit.name, True)]
        ideas = [tuple(eating)] if eating else []
        if (party := unit.formation or unit.name) in self._survey.side.pins:
            ideas.append((SetPin(side, party, None),))
        for moving in self._shared.moving:
            ideas += [(SetMode(side, each.name, "combat"),) for each in islice(moving.to(self._here), 2 * _HQS_TRIED)]
        return filter(None, (self._tried("order", idea) for idea in ideas))

    def moves(self, mover: Unit) -> Iterator[Fix]:
        """The nearest hex for this piece that lets the unit eat, and the nearest that gives it trace supply."""
        trials, grade = self._shared.trials, self._grade
        kind: Kind = "move" if mover is self._unit else "move_hq" if mover.hq else "bridge"
        for ring in self._shared.rings(self._grid.cell[mover.hex]):
            useful = self._survey.ground.banks.intersection(ring) if kind == "bridge" else ring
            grades = {cell: trials.grade(self._unit.name, mover, cell, grade) for cell in useful}
            if (best := max(grades.values(), default=0)) > grade:
                grade, hexes = best, self._grid.labels(cell for cell in grades if grades[cell] == best)
                ideas = [self._sent(mover, hex) for hex in hexes[:_HEXES_TRIED]]
                for fix in self._least_harmful(kind, ideas):
                    yield replace(fix, also=tuple(hex for hex in hexes if hex != hexes[ideas.index(fix.changes)]))
            if grade == GRADE["draw"]:
                return

    def hq_moves(self) -> Iterator[Fix]:
        hqs, unit = self._shared.hqs, self._unit
        throwers = islice((hq for hq in hqs.to(self._here) if hq.may_feed(unit)), _HQS_TRIED)
        # Any HQ makes a railhead, even one that may not throw to this unit.
        nearest = islice((hq for hq in hqs.to(self._here) if hq is not unit), 1)
        for hq in dict.fromkeys([*throwers, *nearest]):
            yield from self.moves(hq)

    def bridges(self) -> Iterator[Fix]:
        """The nearest engineers, sent to a hexside (S14)."""
        ready = (each for each in self._shared.bridging.to(self._here) if each is not self._unit)
        for engineer in islice(ready, _ENGINEERS_TRIED):
            yield from self.moves(engineer)

    def against_the_enemy(self) -> Iterator[Fix]:
        """For each path or railway that the enemy closes: negate its zones, take its stations, or drive it off."""
        rulings = self._shared.explain(self._unit)
        for blocked in dict.fromkeys(hexes for ruling in rulings for hexes in _blocked(ruling.facts)):
            cells = tuple(self._grid.cell[hex] for hex in blocked)
            stations = tuple(cell for cell in cells if cell in self._survey.network.foreign)
            if self._survey.field.held.isdisjoint(cells):
                kind: Kind = "station" if stations else "negate"
                yield from self._least_harmful(kind, self._shared.negations(cells))
            if removals := self._shared.removals(cells):
                advances = self._shared.negations(stations) if stations else [()]
                yield from self._least_harmful("attack", [(*removals, *moves) for moves in advances])

    def _sent(self, unit: Unit, hex: str) -> Idea:
        """Nobody is advised to stand in an enemy zone in strat mode (S15)."""
        move = Move(self._side, unit.name, hex)
        exposed = unit.mode == "strat" and self._grid.cell[hex] in self._survey.zones
        return (SetMode(self._side, unit.name, "move"), move) if exposed else (move,)

    def _least_harmful(self, kind: Kind, ideas: list[Idea]) -> list[Fix]:
        found = filter(None, (self._tried(kind, idea) for idea in ideas))
        return sorted(found, key=lambda fix: (fix.harm, -GRADE[fix.status], fix.hexes, -len(fix.better)))[:1]

    def _tried(self, kind: Kind, idea: Idea) -> Fix | None:
        trial, name, before = self._shared.trial(idea), self._unit.name, self._shared.trials.grades
        if trial.grade(name, self._grade) <= self._grade:
            return None
        status, after = trial.status(name), trial.regraded
        shifted = sorted(after, key=self._shared.order.__getitem__)
        units, moves = self._survey.units, [change for change in idea if isinstance(change, Move)]
        hexes = sum(self._distance(units[move.unit], self._grid.cell[move.hex]) for move in moves)
        better = tuple(other for other in shifted if after[other] > before[other] and other != name)
        worse = tuple(other for other in shifted if after[other] < before[other])
        return Fix(kind, idea, hexes, status, better, worse, sum((units[name].re for name in worse), Fraction()))

    def _distance(self, unit: Unit, cell: Cell) -> int:
        return self._grid.distance(self._grid.cell[unit.hex], cell)


def _blocked(facts: Mapping[str, Any]) -> Iterator[tuple[str, ...]]:
    """The hexes that close each route named in a ruling, however deep."""
    if facts.get("blocked"):
        yield tuple(facts["blocked"])
    for value in facts.values():
        if isinstance(value, Mapping):
            yield from _blocked(value)
