"""The shortcuts of advice, on seeded random positions, against whole new searches and traces."""

import gc
import json
import random
import weakref
from dataclasses import replace

import pytest

from etatmajor import InputError
from etatmajor.cli.output import json_list, json_pieces, print_json
from etatmajor.core import time_limit
from etatmajor.reports.language import Language
from etatmajor.reports.supply.pictures import draw_trace, trace_drawer
from etatmajor.supply import Add, Move, Remove, SetMode, Unit, apply, fixes, reach, threats, trace, what_if
from etatmajor.supply.advice import trials
from etatmajor.supply.advice.fixes import fixes_for_each
from etatmajor.supply.phase import GRADE
from etatmajor.supply.position import MODES
from etatmajor.supply.search.detours import Detours
from etatmajor.supply.search.lifelines import lost_railheads
from etatmajor.supply.search.nearest import nearest_units
from etatmajor.supply.search.paths import Search, halo_of
from etatmajor.supply.search.suppliers import Survey
from etatmajor.supply.search.variants import Edit
from tests.supply.positions import corridor, full_position, unusual_position


@pytest.mark.parametrize("seed", range(10))
def test_one_search_finds_the_costs_and_the_lost_railheads_under_every_enemy(seed, monkeypatch):
    monkeypatch.setattr("etatmajor.supply.search.detours._MOST_BITS", [4096, 7][seed % 2])
    position = full_position(seed)
    survey, grid = Survey(position, "allies"), position.map.grid
    searches = [survey.field.search(survey.draw_key(unit)) for unit in list(survey.units.values())[:2]]
    halo, lost = halo_of(sorted(grid.cells)[::5], grid), lost_railheads(survey)
    detours = [Detours(search, search.links(halo), survey.field, survey.friends) for search in searches]
    for cell in grid.cells - survey.friends:
        after = Survey(apply(position, Add("axis", Unit("Raider", grid.label[cell]))), "allies", survey)
        assert lost.get(cell, set()) == survey.network.railheads - after.network.railheads
        for search, own in zip(searches, detours, strict=True):
            links = Search(search.key, after.ground, after.field.barred(search.key[1])).links(halo)
            mended = {at: new.cost for at, link in search.links(halo).items() if (new := own.mended(link, at, cell))}
            assert mended == {at: link.cost for at, link in links.items()}


@pytest.mark.parametrize("seed", range(20))
def test_a_trial_of_several_changes_equals_a_new_trace(seed):
    rng, position = random.Random(seed), full_position(seed, pins=seed % 2)
    tried = trials.Trials(trace(position, "allies"))
    units, enemies = (list(side.units.values()) for side in position.sides.values())
    zoned = position.map.grid.labels(tried.survey.zones - tried.survey.field.held)
    hexes = sorted({*zoned, *position.map.rail_hexes} - {enemy.hex for enemy in enemies})
    for _ in range(10):
        lifted, beaten = rng.sample(units, rng.randint(0, 3)), rng.sample(enemies, rng.randint(0, len(enemies)))
        placed = [replace(unit.in_mode(rng.choice(["combat", *MODES])), hex=rng.choice(hexes)) for unit in lifted]
        changes = [Remove("axis", unit.name) for unit in beaten]
        for unit in placed:
            changes += [SetMode("allies", unit.name, unit.mode), Move("allies", unit.name, unit.hex)]
        trial, after = tried.edited(Edit(lifted, placed, beaten)), trace(apply(position, *changes), "allies")
        assert {name: trial.status(name) for name in after.units} == {n: own.status for n, own in after.units.items()}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_fixes_for_many_units_are_those_of_each_however_little_is_kept(seed, monkeypatch):
    result = trace(full_position(seed, pins=seed % 2), "allies")
    alone = {name: fixes(result, name, within=2) for name in result.units}
    assert any(alone.values())
    assert dict(fixes_for_each(result, result.units, 2)) == alone
    monkeypatch.setattr(trials, "_MOST_CELLS_KEPT", 500)
    monkeypatch.setattr(trials, "_MOST_GRADES_KEPT", 500)
    assert dict(fixes_for_each(result, result.units, 2)) == alone


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_advice_after_a_what_if_is_that_on_a_new_trace(seed):
    before = trace(full_position(seed), "allies")
    free = sorted(before.position.map.rail_hexes - {unit.hex for unit in before.survey.units.values()})
    after = what_if(before, Add("axis", Unit("Raider", free[seed]))).after
    fresh = trace(after.position, "allies")
    assert (threats(after), reach(after, "U1"), fixes(after, "U2")) == (
        threats(fresh),
        reach(fresh, "U1"),
        fixes(fresh, "U2"),
    )


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_advice_on_an_unusual_position_equals_new_traces(seed):
    position = unusual_position(seed, pins=seed % 2)
    before, grid, units = trace(position, "allies"), position.map.grid, position.sides["allies"].units
    room = set(filter(position.map.ground.habitable, grid.cells))
    harmed = {threat.hex: threat.units for threat in threats(before)}
    for hex in grid.labels(room - before.survey.friends - before.survey.field.held):
        after = trace(apply(position, raid := Add("axis", Unit("Raider", hex))), "allies")
        assert what_if(before, raid).after == after
        worse = [name for name in units if GRADE[after.units[name].status] < GRADE[before.units[name].status]]
        if hex in harmed or after.re("out") > before.re("out"):
            assert harmed[hex] == tuple(sorted(worse))
    mover = max(units.values(), key=lambda unit: bool(unit.hq) == (seed % 4 > 0)).name
    found = reach(before, mover)
    for hex in grid.labels(room - before.survey.field.held):
        after = trace(apply(position, Move("allies", mover, hex)), "allies")
        assert found.get(hex, "out") == after.units[mover].status


@pytest.mark.parametrize("seed", range(3))
def test_a_picture_drawn_without_the_searches_is_the_same_and_holds_none(seed):
    result = trace(full_position(seed), "allies")
    expected, draw, survey = draw_trace(result), trace_drawer(result, Language(), None), weakref.ref(result.survey)
    del result
    gc.collect()
    assert survey() is None
    assert draw() == expected


def test_units_come_nearest_first_from_any_square_of_the_map():
    rng, grid = random.Random(0), corridor("", length=400).map.grid
    units = [Unit(f"U{index}", grid.label[rng.choice(sorted(grid.cells))]) for index in range(80)]
    nearest = nearest_units(units, grid)
    for cell in rng.sample(sorted(grid.cells), 20):
        away = {unit.name: grid.distance(grid.cell[unit.hex], cell) for unit in units}
        ranked = sorted(away, key=lambda name: (away[name], name))
        assert [unit.name for unit in nearest.to(cell)] == ranked
        assert [unit.name for unit in nearest.to(cell, 20)] == [name for name in ranked if away[name] <= 20]


@pytest.mark.parametrize("advise", [threats, lambda result, **more: reach(result, "U3", **more)])
def test_progress_only_goes_forward_and_ends_complete(advise):
    shares = []
    advise(trace(full_position(3, pins=True), "allies"), progress=lambda done, total: shares.append(done / total))
    assert shares == sorted(shares)
    assert shares[0] < shares[-1] == 1


@pytest.mark.parametrize("advise", [threats, lambda result: reach(result, "A"), lambda result: fixes(result, "A")])
def test_the_time_limit_stops_advice(advise, monkeypatch):
    result = trace(corridor('A = { hex = "10.22" }'), "allies")
    monkeypatch.setattr(time_limit, "MOST_SECONDS", -1)
    with pytest.raises(InputError, match="gives up"), time_limit.time_limit():
        advise(result)


@pytest.mark.parametrize("count", [0, 1, 500, 1001])
def test_a_long_list_is_printed_as_the_same_json(count, capsys):
    items = [{"hex": f"é{number}"} for number in range(count)]
    print_json(json_list("threats", iter(items)))
    assert capsys.readouterr().out == json.dumps({"threats": items}, ensure_ascii=False) + "\n"


@pytest.mark.parametrize("count", [0, 1, 100, 201])
def test_a_long_object_is_printed_as_the_same_json(count, capsys):
    whole = {"side": "é", "units": {f"U{number}": [number] for number in range(count)}, "notes": []}
    print_json(json_pieces(whole | {"units": iter(whole["units"].items())}))
    assert capsys.readouterr().out == json.dumps(whole, ensure_ascii=False) + "\n"
