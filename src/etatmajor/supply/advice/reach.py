"""Reach: the hexes where a unit would be in supply."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.phase import Status, Trace, chosen, claims_of
from etatmajor.supply.position import Unit
from etatmajor.supply.search.paths import halo_of
from etatmajor.supply.search.plan import Claim, Plan, dumps_of
from etatmajor.supply.search.suppliers import Party, PartyKey, Survey, party_key


def reach(result: Trace, unit: str, *, within: int | None = None) -> dict[str, Status]:
    """Every hex where this unit would be in supply, and how, if nothing else moved. `within` is in hexes from it."""
    mover, grid = result.position.unit(result.side, unit), result.survey.grid
    here = grid.cell[mover.hex]
    near = grid.cells if within is None else chain([here], *islice(grid.rings(here), within))
    trials = Trials(result, mover)
    cells = sorted(cell for cell in near if cell == here or trials.may_stand(cell))
    plain = trials.plain_statuses(cells)
    statuses = {cell: plain.get(cell) or trials.status(cell) for cell in cells}
    return {grid.label[cell]: status for cell, status in statuses.items() if status != "out"}


class Trials:
    """The position with one unit lifted, ready to have it put down anywhere.

    Each answer is that of a whole new trace. A friend can only open paths, so the parties that were wholly on trace
    without it need no second look.
    """

    def __init__(self, result: Trace, unit: Unit) -> None:
        side = result.position.sides[result.side]
        others = {name: other for name, other in side.units.items() if name != unit.name}
        self._unit = unit
        self._base = base = Survey(result.position.with_side(result.side, units=others), result.side, result.survey)
        self._claims = claims_of(base, {key: base.options(party) for key, party in base.parties.items()})
        self._doubtful = [key for key in base.parties if key in self._claims or key[1] in side.pins]
        self._plans: dict[Claim, Plan] = {}
        for hq in base.hqs:
            base.field.search(base.throw_key(hq))  # made once here, for every trial to inherit

    def may_stand(self, cell: Cell) -> bool:
        return cell not in self._base.field.held and self._base.ground.habitable(cell)

    def plain_statuses(self, cells: list[Cell]) -> dict[Cell, Status]:
        """Where no trial is needed: it is beyond every railhead, dump and throw, or it draws with all its party.

        Two searches back from the targets do the work of one from each cell.
        """
        base, unit = self._base, self._unit
        _, mobility, limit = base.draw_key(unit)
        here, radius = base.grid.cell[unit.hex], base.ground.radius(mobility, limit)
        farthest = max(base.grid.distance(here, cell) for cell in cells) + radius

        def drawing_from(targets: Iterable[Cell]) -> set[Cell]:
            near = (target for target in targets if base.grid.distance(here, target) <= farthest)
            return base.field.starts(near, mobility, limit)

        party = base.parties.get(party_key(unit), ())
        shared = base.network.railheads.intersection(*map(base.railheads, party))
        pinned = base.pin(unit).railhead or base.pin(unit).hq
        drawing = set() if pinned else drawing_from(shared)
        hopeful = drawing_from([*base.network.railheads, *base.piles.cell.values()])
        for hq in base.hqs:
            if hq.may_feed(unit) and base.has_stores(hq):
                hopeful |= base.field.search(base.throw_key(hq)).served(base.grid)
        if unit.makes_railhead:
            hopeful.update(base.network.connected)
            drawing.update(() if pinned or party else base.network.connected)
        # Where it negates a zone, takes a station or bridges a hexside, anything may open.
        hopeful.update(cell for cell in cells if base.opens(unit, cell) or (unit.hq and unit.hq.source))
        return {cell: "draw" if cell in drawing else "out" for cell in cells if cell in drawing or cell not in hopeful}

    def status(self, cell: Cell, of: str | None = None) -> Status:
        """The status of the unit, or of another, once the unit is put in this cell."""
        check_deadline()
        base = self._base
        placed = replace(self._unit, hex=base.grid.label[cell])
        unit = placed if of in (None, placed.name) else base.units[of or ""]
        quiet = unit is placed and not placed.hq and not base.opens(placed, cell)  # it changes nothing around it
        trial = base if quiet else base.with_unit(placed)
        hope = trial.railheads(unit) or trial.dumps(unit) or any(trial.has_stores(hq) for hq, _ in trial.throws(unit))
        status = self._planned(trial, placed, unit) if hope else "out"
        base.forget(placed)
        return status

    def _planned(self, trial: Survey, placed: Unit, unit: Unit) -> Status:
        party = self._party(party_key(unit), placed)
        options = trial.options(party)
        hungry: set[str] = set()
        whole = options and len(options[0].served) == len(party)  # then no refill can change its status
        if not whole and (claim := trial.claim(party, options)):
            plans = self._plans if trial is self._base else {}
            if claim not in plans:
                rivals = self._rivals(trial, placed, party_key(unit)) if dumps_of(claim) else []
                plans[claim] = trial.planner.plan([claim, *rivals], only=claim)
            hungry, fed, *_ = plans[claim]
            if unit.name in hungry:
                return "eats" if unit.name in fed else "out"
        option = chosen(party, options, hungry)
        assert option
        return "throw" if option.thrown and option.hq != unit.name else "draw"

    def _rivals(self, trial: Survey, placed: Unit, but: PartyKey) -> list[Claim]:
        """The claims of the other parties. Only those that the placed unit may have helped are worked out again."""
        touched = {party_key(placed), *(() if trial is self._base else self._helped(trial, placed))}
        claims = []
        for key in {*self._doubtful, party_key(placed)} - {but}:
            party = self._party(key, placed)
            claim = trial.claim(party, trial.options(party)) if key in touched else self._claims.get(key)
            claims += [claim] if claim else []
        return claims

    def _helped(self, trial: Survey, placed: Unit) -> list[PartyKey]:
        """The doubtful parties with a new way to draw, or in reach of an HQ with a new throw or new stores."""
        base, grid = self._base, self._base.grid
        new_halo = halo_of(trial.network.railheads - base.network.railheads, grid).keys()

        def draws_more(unit: Unit) -> bool:
            before = base.field.search(key := base.draw_key(unit))
            return trial.field.search(key) is not before or not before.cost.keys().isdisjoint(new_halo)

        def throws_more(hq: Unit) -> bool:
            if trial.field.search(key := base.throw_key(hq)) is not base.field.search(key):
                return True
            return draws_more(hq) and _stores(trial, hq) != _stores(base, hq)

        hqs = [*filter(throws_more, base.hqs), *([placed] if placed.hq else [])]
        throws = (trial.field.search(trial.throw_key(hq)) for hq in hqs if trial.has_stores(hq))
        thrown = set[Cell]().union(*(throw.served(grid) for throw in throws))
        return [
            key
            for key in self._doubtful
            if any(grid.cell[unit.hex] in thrown or draws_more(unit) for unit in base.parties[key])
        ]

    def _party(self, key: PartyKey, placed: Unit) -> Party:
        others = self._base.parties.get(key, ())
        return (*others, placed) if key == party_key(placed) else others


def _stores(survey: Survey, hq: Unit) -> tuple[bool, set[Cell]]:
    return survey.feed(hq) is not None, set(survey.dumps(hq))
