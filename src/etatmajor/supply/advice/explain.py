"""Why each unit has its supply status, as rulings, and a path's cost step by step."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from etatmajor.core import Ruling
from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.advice.near_misses import Miss, Misses
from etatmajor.supply.advice.shortfalls import Facts, plain
from etatmajor.supply.grid import Cell
from etatmajor.supply.map import Map
from etatmajor.supply.phase import Refill, Route, Supply, Trace, chosen
from etatmajor.supply.position import Unit
from etatmajor.supply.search.suppliers import party_key


@dataclass(frozen=True, slots=True)
class Step:
    hex: str  # the one entered
    cost: Fraction
    kinds: tuple[str, ...]  # what it pays for: a line, or the terrain and any hexside
    bridged: tuple[str, ...] = ()  # the hexsides that it crosses by a unit's bridge (S14)


def steps(map: Map, route: Route) -> list[Step]:
    cell, mobility = map.grid.cell, route.mobility
    ground = map.ground.with_bridges(cell[hex] for hex in route.bridges) if route.bridges else map.ground
    return [
        Step(there, ground.points[way[0]], way[1], ground.spanned(*step, mobility) if route.bridges else ())
        for here, there in pairwise(route.hexes)
        if (way := ground.step(*(step := (cell[here], cell[there])), mobility))
    ]


def explain(result: Trace, *, units: Iterable[str] | None = None) -> dict[str, tuple[Ruling, ...]]:
    """The rulings on some units, or on all. For a unit without trace supply, the nearest miss comes first."""
    told = result.survey.units.values() if units is None else result.position.units(result.side, units)
    rulings = explainer(result)
    return {unit.name: rulings(unit) for unit in told}


def explainer(result: Trace) -> Callable[[Unit], tuple[Ruling, ...]]:
    """For one unit at a time, sharing the searches."""
    misses = Misses(result.survey, _refilled(result))
    return lambda unit: tuple(_rulings(result, misses, unit))


def first_rulings(result: Trace, units: Iterable[Unit]) -> Iterator[Ruling]:
    """Of each unit, without the searches that its other rulings take."""
    misses = Misses(result.survey, _refilled(result))
    return (next(_rulings(result, misses, unit)) for unit in units)


def _refilled(result: Trace) -> Counter[Cell]:
    """What each hex has spent on stocks."""
    spent = Counter(result.wasted)
    for refill in result.refills.values():
        spent.update(refill.paid)
    return Counter({result.survey.grid.cell[hex]: tokens for hex, tokens in spent.items()})


def _rulings(result: Trace, misses: Misses, unit: Unit) -> Iterator[Ruling]:
    check_deadline()
    supply = result.units[unit.name]
    if supply.traces:
        yield _success(result, unit, supply)
    else:
        failures = _failures(result, misses, unit)
        yield from (Ruling(miss.rule, miss.code, unit.name, miss.facts) for miss in failures)
        if supply.status == "out":
            miss = _once(misses.eating(unit), failures)
            yield Ruling(miss.rule, miss.code, unit.name, miss.facts)
    for share in supply.shares:
        facts = {"dump": share.dump, "re": plain(share.re), "hq": share.hq, "cost": plain(share.route.cost)}
        carried = {"transports": share.transports} if share.transports else {}
        yield Ruling("S10", "eats", unit.name, facts | {"mobility": share.route.mobility} | carried)
    if refill := result.refills.get(unit.name):
        yield from _refill(unit, refill)
    survey = result.survey
    if (pin := survey.pin(unit)).railhead or pin.hq:
        kept = survey.pinned_option(survey.parties[party_key(unit)], pin)
        yield Ruling("S9", "pinned" if kept else "pin_set_aside", unit.name, {"railhead": pin.railhead, "hq": pin.hq})


def _refill(unit: Unit, refill: Refill) -> Iterator[Ruling]:
    if refill.paid:
        facts = {"before": refill.before, "stocks": refill.after, "paid": sum(refill.paid.values())}
        yield Ruling("S17", "refilled", unit.name, facts | {"dumps": tuple(refill.paid)})
    if refill.after != "full":
        code = "refill_short" if refill.dumps else "refill_no_dump"
        yield Ruling("S17", code, unit.name, {"stocks": refill.after, "needed": refill.cost, "dumps": refill.dumps})


def _once(eating: Miss, failures: list[Miss]) -> Miss:
    """A dump often lies on the railhead that has just been missed, and the same way is not told twice."""
    gap = eating.facts.get("gap")
    if gap and any(gap == failure.facts.get("gap") for failure in failures):
        return eating._replace(code="dump_as_far", facts={"dump": gap["target"]})
    return eating


def _success(result: Trace, unit: Unit, supply: Supply) -> Ruling:
    survey = result.survey
    assert supply.route
    pocket = survey.grid.cell[supply.railhead or unit.hex] not in survey.network.railheads
    if pocket and not supply.hq:
        return Ruling("S16", "is_source", unit.name, {})
    _, mobility, limit = survey.throw_key(survey.units[supply.hq]) if supply.hq else survey.draw_key(unit)
    facts: Facts = {
        "railhead": supply.railhead,
        "hq": supply.hq,
        "cost": plain(supply.route.cost),
        "limit": plain(survey.ground.points[limit]),
        "mobility": mobility,
    }
    if bridges := supply.route.bridges:
        facts["bridges"] = bridges
    if pocket:
        return Ruling("S16", "thrown_by_source", unit.name, facts)
    return Ruling("S7", "thrown", unit.name, facts) if supply.hq else Ruling("S6", "draws", unit.name, facts)


def _failures(result: Trace, misses: Misses, unit: Unit) -> list[Miss]:
    survey = result.survey
    draws = survey.railheads(unit)
    throws = [(link.cost, hq.name) for hq, link in survey.throws(unit) if survey.feed(hq) is not None]
    if not draws and not throws:
        return misses.nearest(unit)
    railhead = min(draws, key=lambda cell: (draws[cell].cost, cell), default=None)
    alone = {"hq": min(throws)[1]} if railhead is None else {"railhead": survey.grid.label[railhead]}
    return [Miss(0, "S9", "split", {"formation": unit.formation, "alone": alone, **_left_out(result, misses, unit)})]


def _left_out(result: Trace, misses: Misses, unit: Unit) -> Facts:
    """What the free part of its formation uses, and why this unit cannot."""
    survey = result.survey
    party = survey.parties[party_key(unit)]
    hungry = {other.name for other in party if not result.units[other.name].traces}
    option = chosen(party, survey.options(party), hungry)
    assert option
    if not option.thrown and option.cell in survey.network.railheads:
        gap = misses.toward(survey.draw_key(unit), option.cell)
        return {"uses": {"railhead": survey.grid.label[option.cell]}, "gap": gap}
    hq = survey.units[option.hq or min(option.served)]  # only an HQ that is a source draws where no railhead is
    short = hq.may_feed(unit) and all(other is not hq for other, _ in survey.reaching(unit))
    here = survey.grid.cell[unit.hex]
    return {"uses": {"hq": hq.name}, "gap": misses.toward(survey.throw_key(hq), here) if short else None}
