"""Reach: trying one unit in many hexes."""

from dataclasses import replace
from itertools import chain, islice

from etatmajor.supply.grid import Cell
from etatmajor.supply.phase import Status, Trace, chosen, claims_of
from etatmajor.supply.plan import Claim, Plan, dumps_of
from etatmajor.supply.position import Unit
from etatmajor.supply.survey import Party, PartyKey, Survey, party_key


def reach(result: Trace, unit: str, *, within: int | None = None) -> dict[str, Status]:
    """Every hex where this unit would be in supply, and how, if nothing else moved. `within` is in hexes from it."""
    mover, grid = result.position.unit(result.side, unit), result.survey.grid
    here = grid.cell[mover.hex]
    cells = grid.cells if within is None else chain([here], *islice(grid.rings(here), within))
    trials = Trials(result, mover)
    statuses = {cell: trials.status(cell) for cell in sorted(cells) if cell == here or trials.may_stand(cell)}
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
        throws = {base.throw_key(other)[1:] for other in side.units.values() if other.hq}
        draws = {base.draw_key(other)[1:] for other in side.units.values()}
        # How far a unit's presence is felt, short of the railway: an HQ's draw, then its throw.
        self._felt = max(base.ground.radius(*key) for key in draws)
        self._felt += max((base.ground.radius(*key) for key in throws), default=0)
        self._plans: dict[Claim, Plan] = {}
        for hq in base.hqs:
            base.field.search(base.throw_key(hq))  # made once here, for every trial to inherit

    def may_stand(self, cell: Cell) -> bool:
        return cell not in self._base.field.held and self._base.ground.habitable(cell)

    def status(self, cell: Cell, of: str | None = None) -> Status:
        """The status of the unit, or of another, once the unit is put in this cell."""
        base = self._base
        placed = replace(self._unit, hex=base.grid.label[cell])
        unit = placed if of in (None, placed.name) else base.units[of or ""]
        quiet = unit is placed and not placed.hq and cell not in base.field.closed  # it changes nothing around it
        trial = base if quiet else base.with_unit(placed)
        hope = trial.railheads(unit) or trial.dumps(unit) or any(trial.has_stores(hq) for hq, _ in trial.throws(unit))
        status = self._planned(trial, placed, unit) if hope else "out"
        base.forget(placed)
        return status

    def _planned(self, trial: Survey, placed: Unit, unit: Unit) -> Status:
        party = self._party(party_key(unit), placed)
        options = trial.options(party)
        hungry: set[str] = set()
        if claim := trial.claim(party, options):
            plans = self._plans if trial is self._base else {}
            if claim not in plans:
                rivals = self._rivals(trial, placed, party_key(unit)) if dumps_of(claim) else []
                plans[claim] = trial.planner.plan([claim, *rivals], only=claim)
            hungry, fed, _ = plans[claim]
            if unit.name in hungry:
                return "eats" if unit.name in fed else "out"
        option = chosen(party, options, hungry)
        assert option
        return "throw" if option.thrown and option.hq != unit.name else "draw"

    def _rivals(self, trial: Survey, placed: Unit, but: PartyKey) -> list[Claim]:
        base, cell = self._base, self._base.grid.cell[placed.hex]
        everywhere = bool(trial.network.railheads - base.network.railheads - {cell})
        nearby = placed.hq or cell in base.field.closed
        claims = []
        for key in {*self._doubtful, party_key(placed)} - {but}:
            party, claim = self._party(key, placed), self._claims.get(key)
            felt = nearby and any(base.grid.distance(cell, base.grid.cell[unit.hex]) <= self._felt for unit in party)
            if everywhere or felt or key == party_key(placed):
                claim = trial.claim(party, trial.options(party))
            claims += [claim] if claim else []
        return claims

    def _party(self, key: PartyKey, placed: Unit) -> Party:
        return self._base.parties.get(key, ()) + (placed,) * (key == party_key(placed))
