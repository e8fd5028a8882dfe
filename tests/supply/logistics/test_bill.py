"""The bill (S18), rule by rule, through the library and the commands."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from etatmajor import supply
from etatmajor.core import InputError
from etatmajor.formats.supply import parse_position, position_to_toml, read_plan, read_position
from etatmajor.reports.supply import bill_json
from etatmajor.supply import Expense, bill
from etatmajor.supply.logistics.spending import shortage
from tests.supply.positions import corridor, corridor_text

HQ = 'HQ = { hex = "10.14", hq = { range = 8, mobility = "truck" } }\n'


def tanks(count, more="", hex="10.12", name="T"):
    return "".join(f'{name}{n} = {{ hex = "{hex}", mobility = "track"{more} }}\n' for n in range(count))


def paid(units, *expenses, dumps='"10.10" = 40', side="", **options):
    position = corridor(units, side=f"dumps = {{ {dumps} }}\n{side}")
    return bill(position, "allies", [Expense(kind, names.split()) for kind, names in expenses], **options)


def told(found, *keys):
    return tuple(bill_json(found)[key] for key in keys)


@pytest.mark.parametrize(
    ("kind", "costs"),
    [
        ("barrage", {1: 1, 2: 1, 3: 2, 11: 2, 12: 3, 24: 3, 25: 4, 40: 4, 41: 6, 68: 6, 69: 8, 116: 8, 117: 10}),
        ("facility", {1: 1, 10: 1, 11: 2, 20: 2, 21: 4, 40: 4, 41: 6, 80: 6, 81: 8, 500: 8}),
    ],
)
def test_both_ends_of_every_column_of_the_barrage_tables(kind, costs):
    assert {n: paid(f'G = {{ hex = "10.12", barrage = {n} }}', (kind, "G")).cost() for n in costs} == costs


def test_disorganized_strengths_are_halved_and_then_the_sum_is_rounded_up():
    guns = "".join(f'G{n} = {{ hex = "10.12", barrage = {n}, mode = "disorganized" }}\n' for n in (1, 3, 5))
    assert [paid(guns, ("barrage", names)).cost() for names in ("G1 G3", "G5")] == [1, 2]


def test_a_barrage_takes_from_two_dumps_only_through_an_hq():
    gun, dumps = 'G = { hex = "10.12", barrage = 12 }\n', '"10.10" = 2, "10.11" = 2'
    assert told(paid(gun, ("barrage", "G"), dumps=dumps), "barrage", "tokens", "unpaid", "stocks") == (
        3,
        {},
        ("G",),
        {},
    )
    assert told(paid(gun + HQ, ("barrage", "G"), dumps=dumps), "tokens") == ({"10.10": 2, "10.11": 1},)


@pytest.mark.parametrize(("apart", "cost", "marked"), [(3, 3, 6), (5, 4, 11)])
def test_each_part_of_a_split_formation_takes_its_own_cheapest_method(apart, cost, marked):
    units = tanks(6, ', formation = "Pz"') + tanks(apart, ', formation = "Pz"', "10.28", "U")
    found = paid(units, ("fuel", "Pz"), dumps='"10.10" = 9, "10.30" = 9')
    assert told(found, "fuel", "tokens") == (4 + cost, {"10.10": 4, "10.30": cost})
    assert len(found.position.sides["allies"].fueled) == marked


@pytest.mark.parametrize("mode", ["reserve", "strat"])
def test_a_gun_that_may_not_fire_costs_nothing_and_the_others_fire(mode):
    guns = f'G = {{ hex = "10.12", barrage = 9 }}\nIdle = {{ hex = "10.12", barrage = 30, mode = "{mode}" }}'
    found = paid(guns, ("barrage", "Idle G"))
    assert told(found, "barrage", "tokens", "unpaid") == (2, {"10.10": 2}, ("Idle",))
    assert (found.charges[0].unpaid, found.charges[0].free) == ({"Idle": "mode"}, ())
    assert told(paid(guns, ("facility", "Idle")), "barrage", "tokens", "unpaid") == (0, {}, ("Idle",))


def test_an_hq_fuels_only_independents_of_one_printed_step():
    units = HQ + tanks(5) + tanks(1, ", full_steps = 2", name="Worn") + tanks(1, ', formation = "Pz"', name="Pz")
    found = paid(units, ("fuel", "T0 T1 T2 T3 T4 Worn0 Pz0"))
    assert [(entry.purpose, entry.tokens) for entry in found.entries] == [("hq fuel", -4), ("fuel", -2)]


def test_a_marker_pays_for_later_phases_until_the_clean_up():
    units, move = tanks(3, ', formation = "Pz"'), Expense("fuel", ["Pz"])
    assert paid(units, ("fuel", "Pz")).cost() == 3
    twice = paid(units, ("fuel", "Pz"), ("fuel", "Pz"))
    assert [charge.cost for charge in twice.charges] == [4, 0]
    saved = parse_position(position_to_toml(twice.position))
    after = [
        saved,
        supply.next_turn(saved, keep_fuel=["allies"]),
        supply.clean_up(saved, "allies"),
        supply.next_turn(saved),
    ]
    assert [bill(position, "allies", [move]).cost() for position in after] == [0, 0, 3, 3]


def test_a_fueled_hq_covers_those_in_its_throw_as_each_starts():
    position = corridor(HQ + tanks(1), side='dumps = { "10.30" = 4 }\nfueled = { HQ = "hq" }')
    moves = [Expense("fuel", ["T0"], {"T0": "10.28"}), Expense("fuel", ["T0"])]
    assert [charge.spent for charge in bill(position, "allies", moves).charges] == [0, 1]


def test_a_unit_fights_from_where_it_has_moved_to_unless_it_had_no_fuel():
    plan = [Expense("fuel", ["T0"], {"T0": "10.28"}), Expense("attack", ["T0"])]
    found = bill(corridor(tanks(1), side='dumps = { "10.10" = 2, "10.30" = 2 }'), "allies", plan)
    assert (told(found, "tokens"), found.position.unit("allies", "T0").hex) == (({"10.10": 1, "10.30": 1},), "10.28")
    found = bill(corridor(tanks(1), side='dumps = { "10.30" = 2 }'), "allies", plan)
    assert told(found, "tokens", "unpaid", "stocks") == ({}, ("T0",), {"T0": "low"})
    assert found.position.unit("allies", "T0").hex == "10.12"


def test_the_lowest_dump_is_spared_for_a_unit_that_reaches_no_other():
    units = tanks(1, hex="10.15") + 'Foot = { hex = "10.10" }'
    found = paid(units, ("fuel", "T0"), ("attack", "Foot"), dumps='"10.10" = 1, "10.20" = 1')
    assert told(found, "tokens", "stocks") == ({"10.10": 1, "10.20": 1}, {})


def test_the_last_token_goes_to_the_unit_that_has_no_stocks():
    units = 'A = { hex = "10.12" }\nB = { hex = "10.12", stocks = "exhausted" }'
    assert told(paid(units, ("attack", "A B"), dumps='"10.10" = 1'), "stocks", "unpaid") == ({"A": "low"}, ())


def test_an_exhausted_division_spends_nothing_on_an_attack_that_it_cannot_make():
    found = paid('D = { hex = "10.12", steps = 3, stocks = "exhausted" }', ("attack", "D"), dumps='"10.10" = 2')
    assert told(found, "combat", "tokens", "unpaid") == (3, {}, ("D",))


def test_a_defence_costs_by_the_total_and_is_halved_twice_when_unpaid_and_marked():
    units = "".join(f'{name} = {{ hex = "10.12", re = 0.5 }}\n' for name in "ABC")
    assert [paid(units, ("defend", names)).cost() for names in ("A B", "A B C")] == [1, 2]
    units = 'A = { hex = "10.12", stocks = "low", out_of_supply = true }'
    found = paid(units, ("defend", "A"), ("defend", "A"), dumps="")
    assert [charge.strengths["A"] for charge in found.charges] == [Fraction(1, 2), Fraction(1, 4)]
    assert (found.stocks, found.unpaid) == ({"A": "exhausted"}, ("A",))


def test_an_organic_truck_feeds_its_formation_alone_and_is_never_spent_in_vain():
    units = 'D = { hex = "10.12", steps = 3, formation = "Pz" }\nA = { hex = "10.12" }\n' + tanks(
        1, ', formation = "Pz"'
    )
    truck = {"dumps": "", "side": 'transports.Own = { hex = "10.12", load = 2, formation = "Pz" }'}
    found = paid(units, ("attack", "D A T0"), **truck)
    assert told(found, "loads", "stocks") == ({"Own": 1}, {"D": "low", "A": "low"})
    found = paid(units, ("fuel", "T0"), ("attack", "T0"), spare_organic=True, **truck)
    assert told(found, "loads", "stocks") == ({"Own": 1}, {"T0": "low"})


def test_it_names_the_front_line_hexes_that_it_leaves_without_a_defence():
    position = corridor('A = { hex = "10.12", re = 2, steps = 2 }', 'E = { hex = "10.13" }', 'dumps = { "10.10" = 5 }')
    attack = Expense("attack", ["A"])
    assert [bill(position, "allies", [attack] * count).exposed for count in (1, 2)] == [(), ("10.12",)]


def test_a_choice_that_is_not_proved_best_says_so_and_is_still_legal(monkeypatch):
    monkeypatch.setattr(shortage, "MOST_RUNS", 0)
    found = paid(tanks(3), ("fuel", "T0 T1"), ("attack", "T2 T1 T0"), dumps='"10.10" = 3')
    assert told(found, "exact", "tokens", "stocks") == (False, {"10.10": 3}, {"T1": "low", "T0": "low"})


def test_a_bill_past_the_limit_is_refused():
    with pytest.raises(InputError, match="at most 50"):
        paid(tanks(1), *[("fuel", "T0")] * 51)


def write(units, enemies=""):
    Path("position.toml").write_text(corridor_text(units, enemies, 'dumps = { "10.10" = 9 }'), encoding="utf-8")


def test_every_error_comes_at_once_and_nothing_is_written(cli):
    write(HQ + 'G = { hex = "10.12", barrage = 9 }', 'Foe = { hex = "10.20" }')
    flags = "--fuel Foe --fuel Nobody --barrage G --barrage HQ --attack HQ --to G 10.99 --out next.toml"
    errors = cli("supply", "bill", "position.toml", "--side", "allies", *flags.split(), code=2).stderr
    for cause in ("Foe is an enemy", "named Nobody", "no barrage", "HQ cannot attack", "off the map"):
        assert cause in errors
    assert not Path("next.toml").exists()


@pytest.mark.parametrize("again", ["T0", "t0"])
def test_a_unit_that_is_sent_to_two_hexes_is_refused(cli, again):
    write(tanks(1))
    flags = ["--side", "allies", "--to", "T0", "10.13", "--to", again, "10.14"]
    assert "T0 is given twice" in cli("supply", "bill", "position.toml", *flags, code=2).stderr


def test_a_kind_of_expense_is_known_whatever_its_case_and_accents():
    assert paid(tanks(1), (" Défend", "T0")).entries == paid(tanks(1), ("defend", "T0")).entries


def test_the_errors_of_a_plan_name_their_lines(cli):
    write(tanks(1))
    plan = '[[expenses]]\nfuel = "T9"\n[[expenses]]\nattack = ["T0"]\ndefend = ["T0"]\n[[expenses]]\natack = ["T0"]'
    Path("plan.toml").write_text(plan, encoding="utf-8")
    with pytest.raises(InputError) as caught:
        read_plan("plan.toml", read_position("position.toml"), "allies")
    assert [problem.line for problem in caught.value.problems] == [1, 3, 6, 7]


def test_a_paid_bill_is_in_the_ledger_of_its_turn(cli):
    write(tanks(2))
    asked = "position.toml", "--side", "allies"
    cli("supply", "bill", *asked, "--fuel", "T0", "--fuel", "t0", "--out", "position.toml")
    cli("supply", "next-turn", "position.toml", "--out", "position.toml")
    cli("supply", "bill", *asked, "--attack", "T0", "--attack", "T1", "--out", "position.toml")
    [entry] = json.loads(cli("supply", "ledger", *asked, "--turn", "2", "--json").stdout)["entries"]
    assert (entry["rule"], entry["tokens"], entry["units"]) == ("S18", -2, ["T0", "T1"])
    assert "Single fuel (S18): T0" in cli("supply", "ledger", *asked).stdout
    assert "10.10: 1 SP 2T, drawn for 1 truck point" in cli("supply", "dumps", *asked, "T0").stdout


@pytest.mark.slow
def test_a_plain_bill_loads_no_solver(cli):
    write(HQ + tanks(5, ', formation = "Pz"'))
    code = (
        "import sys; from etatmajor import supply; from etatmajor.formats.supply import read_position;"
        "supply.bill(read_position('position.toml'), 'allies', [supply.Expense('fuel', ['Pz'])]);"
        "print('highspy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "False\n"


def test_a_move_on_to_the_enemys_trucks_is_refused_since_they_must_be_captured():
    trucks = '[sides.axis.transports]\nLorries = { hex = "10.20" }'
    position = corridor(tanks(1), trucks, 'dumps = { "10.10" = 2 }')
    with pytest.raises(InputError, match="Lorries"):
        bill(position, "allies", [Expense("fuel", [], {"T0": "10.20"})])
