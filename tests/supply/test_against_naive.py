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
from etatmajor.supply import Add, Move, Remove, SetMode, Unit, apply, explain, fixes, reach, threats, trace, what_if
from etatmajor.supply.advice.explain import steps
from etatmajor.supply.phase import GRADE, STATUSES
from etatmajor.supply.position import MODES
from tests.supply.naive import Naive
from tests.supply.positions import random_position


@pytest.mark.slow
def test_random_positions_meet_every_status_and_many_causes():
    results = [trace(random_position(seed), "allies") for seed in range(60)]
    statuses = Counter(supply.status for result in results for supply in result.units.values())
    codes = {ruling.code for result in results for rulings in explain(result).values() for ruling in rulings}
    assert min(statuses[status] for status in STATUSES) > 40
    assert codes >= {"split", "draw_short", "throw_short", "rail_cut", "hq_cannot_draw", "dumps_used_up"}


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.slow
def test_trace_agrees_with_the_naive_rules(seed):
    position = random_position(seed)
    result, naive = trace(position, "allies"), Naive(position, "allies")
    assert set(result.railheads) == naive.railheads
    assert set(trace(replace(position, rail_control="connected"), "allies").controlled_rail) == naive.connected
    assert result.exact
    assert (result.re("out"), sum(result.tokens.values()), result.re("out", "eats")) == naive.best_totals()
    for party in naive.parties():
        supplies = {unit.name: result.units[unit.name] for unit in party}
        got = {name: (s.status, s.railhead, s.hq, s.route.cost) for name, s in supplies.items() if s.traces}
        assert got == next(option for option in naive.options(party) if option.keys() == got.keys())
    _check_paths(result, naive)
    _check_meals(result, naive)
    _check_rail(result, naive)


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
    eaten = Counter()
    for name, supply in result.units.items():
        unit = naive.side.units[name]
        assert sum(share.re for share in supply.shares) == (unit.re if supply.status == "eats" else 0)
        for share in supply.shares:
            assert share.dump in naive.dumps(unit)
            eaten[share.dump] += share.re
    assert result.tokens == {dump: -(-re // 2) for dump, re in eaten.items()}
    assert all(tokens <= naive.side.dumps[dump] for dump, tokens in result.tokens.items())


def _check_rail(result, naive):
    """Each railhead in use has a shortest stretch under control, and with no extender nothing else is."""
    controlled = naive.rails.subgraph(result.controlled_rail)
    sources = [hex for hex in naive.side.sources if hex in naive.rails]
    shortest = nx.multi_source_dijkstra_path_length(naive.rails, sources) if sources else {}
    used = {supply.railhead for supply in result.units.values() if supply.traces}
    for railhead in used & shortest.keys():
        within = nx.single_source_shortest_path_length(controlled, railhead)
        assert min(within[hex] for hex in sources if hex in within) == shortest[railhead]
    if not any(extender.route for extender in result.extenders.values()):
        assert {run[-1] for run in result.stretches} <= used
    assert {hex for run in result.stretches for hex in run} == set(result.controlled_rail) <= naive.connected


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.slow
def test_a_chain_of_what_ifs_equals_new_traces(seed):
    rng, result = random.Random(seed), trace(random_position(seed, pins=seed % 2), "allies")
    hexes = result.position.map.grid.labels(result.position.map.grid.cells)
    for turn in range(12):
        side = rng.choice(["allies", "axis"])
        name = rng.choice([*result.position.sides[side].units, "nobody"])
        added = Add(side, Unit(f"New {turn}", rng.choice(hexes)))
        change = rng.choice(
            [added, Move(side, name, rng.choice(hexes)), Remove(side, name), SetMode(side, name, rng.choice(MODES))]
        )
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


def _standing_room(position, besides):
    grid, ground = position.map.grid, position.map.ground
    taken = {unit.hex for unit in position.sides[besides].units.values()}
    return [hex for hex in grid.labels(filter(ground.habitable, grid.cells)) if hex not in taken]


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.slow
def test_each_threat_equals_a_new_trace(seed):
    position = random_position(seed, pins=seed % 2)
    before, units, expected = trace(position, "allies"), position.sides["allies"].units, {}
    for hex in _standing_room(position, "allies"):
        after = trace(apply(position, Add("axis", Unit("Raider", hex))), "allies")
        gains = {name: GRADE[after.units[name].status] - GRADE[before.units[name].status] for name in units}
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
    position = random_position(seed, pins=seed % 2)
    units = position.sides["allies"].units.values()
    unit = max(units, key=lambda unit: (bool(unit.hq) == (seed % 3 == 0), bool(unit.formation) == (seed % 4 > 0)))
    statuses = {
        hex: trace(apply(position, Move("allies", unit.name, hex)), "allies").units[unit.name].status
        for hex in {*_standing_room(position, "axis"), unit.hex}
    }
    assert reach(trace(position, "allies"), unit.name) == {hex: s for hex, s in statuses.items() if s != "out"}


@pytest.mark.parametrize("seed", range(15))
def test_each_fix_works_and_no_shorter_move_does(seed):
    position = random_position(seed, pins=seed % 2)
    result, grid = trace(position, "allies"), position.map.grid
    for unit in [unit for unit in position.sides["allies"].units.values() if not result.units[unit.name].traces][:2]:
        found, grade = fixes(result, unit.name, within=3), GRADE[result.units[unit.name].status]
        for fix in found:
            after = trace(apply(position, *fix.changes), "allies")
            assert after.units[unit.name].status == fix.status
            assert GRADE[fix.status] > grade
            assert set(fix.worse) == {
                n for n, s in after.units.items() if GRADE[s.status] < GRADE[result.units[n].status]
            }
        better = [hex for hex, status in reach(result, unit.name, within=3).items() if GRADE[status] > grade]
        nearest = min((grid.distance(grid.cell[unit.hex], grid.cell[hex]) for hex in better), default=None)
        assert min((fix.hexes for fix in found if fix.kind == "move"), default=None) == nearest


@pytest.mark.parametrize("seed", range(45))
@pytest.mark.slow
def test_every_failure_has_a_cause_and_a_true_shortfall(seed):
    position = random_position(seed, pins=seed % 2)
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
