"""Seeded random positions: the trace against a naive reading of the rules, and advice against whole new traces."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import networkx as nx
import pytest

from etatmajor import InputError
from etatmajor.reports.language import LANGUAGES, Language
from etatmajor.reports.supply import messages
from etatmajor.supply import (
    Add,
    Move,
    Pin,
    Remove,
    SetMode,
    SetPin,
    Unit,
    after_phase,
    apply,
    explain,
    fixes,
    reach,
    threats,
    trace,
    what_if,
)
from etatmajor.supply.advice.explain import steps
from etatmajor.supply.phase import GRADE, STATUSES
from etatmajor.supply.position import IMPOSED, MODES, STOCKS
from tests.supply.naive import Naive
from tests.supply.positions import full_position, long_front, random_position


def any_position(seed, pins=False):
    """One in four is as release 1.0 could have written it."""
    return (random_position if seed % 8 < 2 else full_position)(seed, pins)


@pytest.mark.slow
def test_random_positions_meet_every_status_and_many_causes():
    results = [trace(any_position(seed), "allies") for seed in range(60)]
    statuses = Counter(supply.status for result in results for supply in result.units.values())
    codes = {ruling.code for result in results for rulings in explain(result).values() for ruling in rulings}
    assert min(statuses[status] for status in STATUSES) > 40
    assert codes >= {"split", "draw_short", "throw_short", "rail_cut", "hq_cannot_draw", "dumps_used_up"}
    assert codes >= {"is_source", "port_too_small", "hq_national", "refilled", "refill_short", "refills_first"}
    assert any(supply.route and supply.route.bridges for result in results for supply in result.units.values())
    assert any(extender.rail for result in results for extender in result.extenders.values())
    assert any(result.loads for result in results)


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.slow
def test_trace_agrees_with_the_naive_rules(seed):
    position = any_position(seed)
    naive = check(trace(position, "allies"))
    assert set(trace(replace(position, rail_control="connected"), "allies").controlled_rail) == naive.connected


def check(result):
    """The whole of a trace, against the naive rules. They know no pins."""
    naive = Naive(result.position, "allies")
    assert set(result.railheads) == naive.railheads
    assert {hex for hex, extender in result.extenders.items() if extender.status == "draw"} == naive.working
    assert result.exact
    unlifted = sum(STOCKS.index(refill.after) for refill in result.refills.values())
    tokens = sum(result.tokens.values()) + sum(result.loads.values())
    assert (unlifted, result.re("out"), tokens, result.re("out", "eats")) == naive.best_totals()
    for party in naive.parties():
        supplies = {unit.name: result.units[unit.name] for unit in party}
        got = {name: (s.status, s.railhead, s.hq, s.route.cost) for name, s in supplies.items() if s.traces}
        assert got == next(option for option in naive.options(party) if option.keys() == got.keys())
    _check_paths(result, naive)
    _check_meals(result, naive)
    _check_rail(result, naive)
    return naive


def _check_paths(result, naive):
    units = naive.side.units
    for name, supply in result.units.items():
        ways = [(supply.route, supply.hq, supply.railhead)] if supply.traces else []
        for route, hq, source in ways + [(share.route, share.hq, share.dump) for share in supply.shares]:
            start, target = (units[hq].hex, units[name].hex) if hq else (units[name].hex, source)
            costs = [naive.step(*step, route.mobility) for step in pairwise(route.hexes)]
            assert route.hexes[0] == start
            assert route.hexes[-1] in {target} | naive.touching(target)
            assert all(there in naive.touching(here) for here, there in pairwise(route.hexes))
            assert [step.cost for step in steps(result.position.map, route)] == costs
            assert sum(costs) == route.cost


def _check_meals(result, naive):
    eaten, refilled, needs = Counter(), Counter(result.wasted), naive.needs()
    for name, supply in result.units.items():
        unit = naive.side.units[name]
        assert sum(share.re for share in supply.shares) == (unit.re if supply.status == "eats" else 0)
        for share in supply.shares:
            organic = share.transports and naive.side.transports[share.transports[0]].formation
            assert (share.dump, organic or None) in naive.dumps(unit)
            eaten[share.dump, organic or None] += share.re
    assert result.refills.keys() == needs.keys()
    for name, (cost, levels, piles) in needs.items():
        refill = result.refills[name]
        assert sum(refill.paid.values()) == cost * (levels - STOCKS.index(refill.after))
        assert {(hex, None) for hex in refill.paid} <= piles
        refilled.update(refill.paid)
    spent = Counter({pile: -(-re // 2) for pile, re in eaten.items()})
    spent.update({(hex, None): tokens for hex, tokens in refilled.items()})
    after = Naive(after_phase(result), "allies").tokens
    assert naive.tokens - after == spent
    assert not any(
        after[pile] for name, (*_, piles) in needs.items() if result.refills[name].after != "full" for pile in piles
    )


def _check_rail(result, naive):
    """Each railhead in use has a shortest stretch under control, and with no extender nothing else is."""
    controlled = naive.rails.subgraph(result.controlled_rail)
    sources = [hex for hex in naive.sources if hex in naive.rails]
    shortest = nx.multi_source_dijkstra_path_length(naive.rails, sources) if sources else {}
    used = {supply.railhead for supply in result.units.values() if supply.traces} & naive.railheads
    for railhead in used & shortest.keys():
        within = nx.single_source_shortest_path_length(controlled, railhead)
        assert min(within[hex] for hex in sources if hex in within) == shortest[railhead]
    if not naive.working:
        assert {run[-1] for run in result.stretches} <= used
    assert {hex for run in result.stretches for hex in run} == set(result.controlled_rail) <= naive.connected


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.slow
def test_a_chain_of_what_ifs_equals_new_traces(seed):
    rng, result = random.Random(seed), trace(any_position(seed, pins=seed % 2), "allies")
    hexes = result.position.map.grid.labels(result.position.map.grid.cells)
    for turn in range(12):
        side = rng.choice(["allies", "axis"])
        units = result.position.sides[side].units
        name = rng.choice([*units, *(name for name, unit in units.items() if unit.hq or unit.engineer), "nobody"])
        hex = rng.choice(rng.choice([hexes, list(result.position.map.places.values())]))
        added = Add(side, Unit(f"New {turn}", hex, engineer=rng.random() < 0.5))
        turned = SetMode(side, name, rng.choice(MODES), rng.choice([None, "combat", "move"]))
        change = rng.choice([added, Move(side, name, hex), Move(side, name, hex), Remove(side, name), turned])
        try:
            position = apply(result.position, change)
        except InputError:
            continue
        trial, fresh = what_if(result, change), trace(position, "allies")
        assert trial.after == fresh
        before, after = ({(name, s.status, s.railhead, s.hq) for name, s in t.units.items()} for t in (result, fresh))
        assert {entry[0] for entry in before ^ after} <= {shift.unit for shift in trial.shifts}
        assert all(shift.before != shift.after for shift in trial.shifts)
        result = trial.after
        if turn % 6 == 5 and not seed % 2:
            check(result)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_what_ifs_on_a_long_front_equal_new_traces(seed):
    """On a small map, a change touches nearly every unit. Here most of the earlier trace is kept."""
    rng, result = random.Random(seed), trace(long_front(seed), "allies")
    grid = result.position.map.grid
    for turn in range(40):
        side = rng.choice(["allies", "axis"])
        units = list(result.position.sides[side].units.values())
        unit = rng.choice(rng.choice([units, [unit for unit in units if unit.hq] or units]))
        near = grid.label[rng.choice(grid.around[grid.cell[result.position.unit("allies", f"U{turn}").hex]])]
        changes = [
            Add("axis", Unit(f"Raider {turn}", near, mode=rng.choice(["combat", "move"]))),
            Add("allies", replace(unit, name=f"New {turn}", hex=near)),
            Move(side, unit.name, near),
            Move(side, unit.name, grid.label[rng.choice(grid.around[grid.cell[unit.hex]])]),
            SetMode(side, unit.name, rng.choice(MODES)),
            SetPin("allies", "F0", rng.choice([None, Pin(hq="U0"), Pin(rng.choice([*result.railheads, near]))])),
        ]
        try:
            after = what_if(result, rng.choice(changes)).after
        except InputError:
            continue
        fresh = trace(after.position, "allies")
        assert after == fresh
        if turn % 10 == 9:
            assert explain(after) == explain(fresh)
        result = rng.choice([result, after, after])


def _standing_room(position, besides):
    grid, ground = position.map.grid, position.map.ground
    taken = {unit.hex for unit in position.sides[besides].units.values()}
    return [hex for hex in grid.labels(filter(ground.habitable, grid.cells)) if hex not in taken]


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.slow
def test_each_threat_equals_a_new_trace(seed):
    position = any_position(seed, pins=seed % 2)
    before, units, expected = trace(position, "allies"), position.sides["allies"].units, {}
    for hex in _standing_room(position, "allies"):
        after = trace(apply(position, Add("axis", Unit("Raider", hex))), "allies")
        gains = {name: GRADE[after.units[name].status] - GRADE[before.units[name].status] for name in units}
        if not seed % 2 and any(gains.values()) and not expected:
            check(after)
        cut = sum(units[name].re * (1 if gain < 0 else -1) for name, gain in gains.items() if gain)
        out = after.re("out") - before.re("out")
        if cut > 0 or out > 0:
            expected[hex] = (cut, out, tuple(sorted(name for name, gain in gains.items() if gain < 0)))
    found = threats(before)
    assert {threat.hex: (threat.re, threat.out, threat.units) for threat in found} == expected
    assert [threat.re for threat in found] == sorted((threat.re for threat in found), reverse=True)


@pytest.mark.parametrize("seed", range(36))
@pytest.mark.slow
def test_reach_equals_a_new_trace_in_each_hex(seed):
    position = any_position(seed, pins=seed % 2)
    units = position.sides["allies"].units.values()
    kind = [lambda unit: bool(unit.hq), lambda unit: unit.bridges and not unit.hq, lambda unit: not unit.hq][seed % 3]
    unit = max(units, key=lambda unit: (kind(unit), bool(unit.formation) == (seed % 4 > 0)))
    traces = {
        hex: trace(apply(position, Move("allies", unit.name, hex)), "allies")
        for hex in {*_standing_room(position, "axis"), unit.hex}
    }
    statuses = {hex: after.units[unit.name].status for hex, after in traces.items()}
    if not seed % 2:
        check(traces[random.Random(seed).choice(sorted(traces))])
    assert reach(trace(position, "allies"), unit.name) == {hex: s for hex, s in statuses.items() if s != "out"}


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.slow
def test_each_fix_works_and_no_shorter_move_does(seed):
    position = any_position(seed, pins=seed % 2)
    result, grid = trace(position, "allies"), position.map.grid
    for unit in [unit for unit in position.sides["allies"].units.values() if not result.units[unit.name].traces][:2]:
        found, grade = fixes(result, unit.name, within=3), GRADE[result.units[unit.name].status]
        for fix in found:
            after = trace(apply(position, *fix.changes), "allies")
            assert after.units[unit.name].status == fix.status
            assert GRADE[fix.status] > grade
            turned = [change for change in fix.changes if isinstance(change, SetMode)]
            assert all(change.mode in ("combat", "move") for change in turned)
            assert all(position.unit("allies", change.unit).mode not in IMPOSED for change in turned)
            assert set(fix.worse) == {
                n for n, s in after.units.items() if GRADE[s.status] < GRADE[result.units[n].status]
            }
        if found and not seed % 2:
            check(trace(apply(position, *found[0].changes), "allies"))
        better = [hex for hex, status in reach(result, unit.name, within=3).items() if GRADE[status] > grade]
        nearest = min((grid.distance(grid.cell[unit.hex], grid.cell[hex]) for hex in better), default=None)
        assert min((fix.hexes for fix in found if fix.kind == "move"), default=None) == nearest


@pytest.mark.parametrize("seed", range(45))
@pytest.mark.slow
def test_every_failure_has_a_cause_and_a_true_shortfall(seed):
    position = any_position(seed, pins=seed % 2)
    result, naive = trace(position, "allies"), Naive(position, "allies")
    said = messages(result, language=Language(LANGUAGES[seed % 3]))
    for name, rulings in explain(result).items():
        assert "None" not in said[name]
        assert {ruling.rule for ruling in rulings} >= ({"S10"} if not result.units[name].traces else set())
        assert result.units[name].traces or rulings[0].rule != "S10"
        for ruling in rulings:
            if (gap := ruling.facts.get("gap")) and gap["short"] is not None and gap["path"]:
                cost = naive.cost(gap["path"][0], gap["target"], gap["mobility"], 99)
                assert 0 < gap["short"] == pytest.approx(float(cost - Fraction(gap["limit"])), abs=1e-5)
                assert set(gap["blocked"]) <= naive.held | naive.zones
