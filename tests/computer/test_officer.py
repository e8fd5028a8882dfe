"""C31: the orders that the computer gives."""

import os
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

from etatmajor import InputError
from etatmajor.campaign import Order, resolve, view
from etatmajor.campaign.model.standings import lasting
from etatmajor.campaign.secrecy import public_view, watched_regions
from etatmajor.computer import LEVELS, after_battle, replacements, suggest
from etatmajor.formats.campaign import parse_position, read_example
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import LANGUAGES, Language
from tests.computer.random_turns import faults, random_turns

SEARCHING = ("normal", "hard")


def line(axis, allies, owners="aaabbb", top="", regions=None):
    """Regions 1, 2, 3… in a row. A formation is "type size region", and is numbered in turn."""
    text = f'format = 1\ndate = 1942-06-01\nsides = ["axis", "allies"]\n{top}\n[regions]\n'
    for number, owner in enumerate(owners, 1):
        keys = {"owner": '"axis"' if owner == "a" else '"allies"', "borders": [number - 1] * (number > 1)}
        keys |= (regions or {}).get(number, {})
        text += f"{number} = {{ {', '.join(f'{key} = {value}' for key, value in keys.items())} }}\n"
    for side, army in (("axis", axis), ("allies", allies)):
        text += f"[formations.{side}]\n"
        for number, (kind, size, region) in enumerate(map(str.split, army), 1):
            text += f'{number} = {{ type = "{kind}", size = {size}, region = {region} }}\n'
    return parse_position(text)


def objectives(table):
    return f"[settings]\nobjectives = {table}"


def ends(position, **asked):
    """Where each of the axis's formations is sent, in the order of their numbers."""
    orders = suggest(view(position, "axis"), **asked)
    return [order.to[-1] if order.to else position.formations[order.key].region for order in orders]


@pytest.mark.parametrize("level", LEVELS)
def test_it_guards_an_objective_that_the_enemy_can_reach(level):
    position = line(["infantry 3000 2"], ["infantry 2000 4"], top=objectives("{ 3 = 5 }"))
    assert ends(position, level=level) == ["3"]


@pytest.mark.parametrize("level", LEVELS)
def test_it_gathers_for_an_attack_that_none_could_make_alone(level):
    position = line(
        ["combined 2000 3", "combined 2000 3", "combined 3000 2"], ["infantry 2000 4"], "aaab", objectives("{ 4 = 5 }")
    )
    orders = suggest(view(position, "axis"), level=level)
    (battle,) = resolve(position, [*orders, Order("allies", 1, "heroic", "C")]).position.battles
    assert battle.sheet.points["axis"] >= 5000


@pytest.mark.parametrize(("size", "end"), [(3700, "3"), (3800, "4")])
def test_easy_attacks_at_three_to_two_against_the_defender_s_bonus(size, end):
    position = line([f"infantry {size} 3"], ["infantry 2000 4"], "aaab")  # 2000 × 125% × 3/2 is 3750
    assert ends(position, level="easy") == [end]


@pytest.mark.parametrize("level", LEVELS)
def test_it_does_not_throw_a_company_at_a_brigade(level):
    assert ends(line(["armoured 1000 3"], ["armoured 5000 4"], "aaab"), level=level) != ["4"]


@pytest.mark.parametrize("level", LEVELS)
def test_a_formation_far_in_the_rear_marches_to_the_front(level):
    assert (
        ends(line(["infantry 2000 1", "infantry 2000 9"], ["infantry 2000 10"], "aaaaaaaaabb"), level=level)[0] == "3"
    )


@pytest.mark.parametrize("level", SEARCHING)
def test_it_drops_on_an_objective_that_is_left_empty_behind_the_line(level):
    regions = {5: {"air_links": [1]}, 6: {"owner": '"axis"'}}
    position = line(["infantry 2000 1"], ["infantry 5000 4"], top=objectives("{ 5 = 5 }"), regions=regions)
    (order,) = suggest(view(position, "axis"), level=level)
    assert (order.by, order.to) == ("air", ("5",))


@pytest.mark.parametrize("level", LEVELS)
def test_with_no_land_front_it_lands(level):
    coast = {"seas": '["channel"]', "port": "true", "borders": []}
    top = '[seas]\nchannel = { weather = "atlantic" }'
    position = line(["armoured 3000 1", "armoured 3000 1"], [], "abbb", top, {1: coast, 2: coast})
    assert "2" in ends(position, level=level)


@pytest.mark.parametrize("level", LEVELS)
def test_an_unsupplied_formation_goes_back_to_its_supply(level):
    top = 'supply = "range"\n[settings]\nsupply_range = 1'
    position = line(["infantry 2000 4"], ["infantry 2000 5"], "aaaab", top, {1: {"depot": "true"}})
    assert ends(position, level=level) == ["2"]


@pytest.mark.parametrize("level", SEARCHING)
def test_on_the_last_day_it_takes_a_risk_that_it_would_not_take_before(level):
    position = line(
        ["armoured 3000 3", "infantry 1000 3"], ["infantry 4000 4"], "aaabb", objectives("{ 4 = 1, 1 = 3 }")
    )
    assert "4" in ends(lasting(position, 1), level=level)
    assert "4" not in ends(lasting(position, 9), level=level)


@pytest.mark.parametrize("level", LEVELS)
def test_it_follows_the_staff_s_aim(level):
    position = line(["armoured 3000 3"], [], "bbabb", objectives("{ 4 = 2 }"))
    assert ends(position, level=level)[0] in "45"
    assert ends(position, level=level, take="2")[0] in "12"
    assert ends(position, level=level, hold=True) == ["3"]


@pytest.mark.parametrize("level", LEVELS)
def test_it_joins_a_player_s_attack_and_leaves_room_for_it(level):
    axis = ["combined 3000 3", "combined 3000 3", "combined 5000 2"]
    position, given = (
        line(axis, ["infantry 2000 4"], "aaab", objectives("{ 4 = 5 }")),
        Order("axis", 1, "heroic", "C", ("4",)),
    )
    orders = suggest(view(position, "axis"), level=level, given=[given])
    assert [(order.number, order.to[-1:] == ("4",)) for order in orders] == [(2, True), (3, False)]


def test_it_orders_only_those_it_is_asked_to_and_replaces_an_order_that_is_refused():
    seen = view(line(["infantry 1000 1", "infantry 1000 2", "infantry 1000 3"], []), "axis")
    orders = suggest(seen, given=[Order("axis", 1, "brave", "C", ("6",))], only={"axis/1", "axis/3"})
    assert [(order.number, order.source) for order in orders] == [(1, "computer"), (3, "computer")]


@pytest.mark.parametrize(
    ("side", "asked", "cause"),
    [
        ("axis", {"level": "nromal"}, "unknown level nromal: did you mean normal"),
        ("axis", {"take": "99"}, "unknown region 99"),
        (None, {}, "plays one side"),
        ("public", {}, "plays one side"),
    ],
)
def test_bad_input_is_refused(side, asked, cause):
    position = line(["infantry 1000 1"], [])
    with pytest.raises(InputError, match=cause):
        suggest(public_view(position) if side == "public" else view(position, side), **asked)


def with_other_secrets(position, side, chance):
    watched, formations = watched_regions(position, side), {}
    for key, f in position.formations.items():
        if f.side == side:
            formations[key] = f
        elif f.region in watched:
            formations[key] = replace(f, men=chance.randint(1, 99), entrenched=not f.entrenched, rank=9, idle=4)
    return replace(position, formations=formations)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("levels", "turns", "replayed"), [(["easy"], 1000, 24), (["normal", "normal", "normal", "hard"], 42, 12)]
)
def test_its_orders_stand_have_a_reason_in_every_language_and_ignore_the_enemy_s_secrets(levels, turns, replayed):
    """One test, since finding the orders takes nearly all the time."""
    played, chance, differed = list(islice(random_turns(levels), turns)), random.Random(1), 0
    assert [fault for turn in played for fault in faults(*turn)] == []
    reasons = {order.reason.template: (turn[0], order) for turn in played for order in turn[3]}
    assert len(reasons) > 12
    for position, order in reasons.values():
        assert len({Wording(view(position), Language(code)).reason(order) for code in LANGUAGES}) == 3
    for position, side, asked, orders, _ in played[:replayed]:
        differed += (other := with_other_secrets(position, side, chance)) != position
        assert repr(suggest(view(other, side), **asked)) == repr(orders)
    assert differed > replayed / 2
    assert {turn[2]["level"] for turn in played[:replayed]} == set(levels)


@pytest.mark.slow
def test_its_orders_are_the_same_in_every_process():
    code = """from tests.computer.fronts import mirrored_front
from etatmajor import campaign, computer
print(computer.suggest(campaign.view(mirrored_front(3, 3, 3, 5), "axis"), level="hard", seed=5))"""
    one, other = (
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert one == other
    assert one.count(b"Order(") == 5


def reasons_of(position, **asked):
    words = Wording(view(position, "axis"), Language())
    return [words.reason(order) for order in suggest(words.view, level="easy", **asked)]


@pytest.mark.parametrize(
    ("top", "keys", "take", "said"),
    [
        ("", {"depot": "true"}, None, "It guards the depot in 3."),
        ("", {"stronghold": "true"}, None, "It guards the stronghold of 3."),
        ("[settings]\nsudden_end = { allies = [3] }", {}, None, "It guards 3, which its side cannot afford to lose."),
        ("", {}, "3", "It guards 3, which its staff told it to take."),
    ],
)
def test_it_says_what_it_guards(top, keys, take, said):
    position = line(["infantry 2000 3"], ["infantry 5000 4"], top=top, regions={3: keys})
    assert reasons_of(position, take=take) == [said]


def test_those_that_march_together_do_not_say_that_they_join_each_other():
    pair, enemy = ["infantry 1000 1", "infantry 1000 1"], ["infantry 5000 4"]
    assert reasons_of(line(pair, enemy)) == ["It moves to 3, to cover that part of the front."] * 2
    assert reasons_of(line([*pair, "infantry 1000 3"], enemy))[0].startswith("It joins its friends in 3")


def test_it_attacks_a_defence_that_the_settings_count_for_nothing():
    top = "[settings]\ndefence_percent = { reconnaissance = 0, attack = 0 }"
    position = line(["infantry 1000 3"], ["infantry 5000 4"], "aaab", top)
    assert reasons_of(position) == ["It attacks 4, where it expects no resistance."]


def choices_of(side, position, *orders):
    after = resolve(position, orders).position
    (battle,) = after.battles
    return after_battle.choose(view(after, side), battle.sheet.id, battle.steadfast)


ATTACK, STAND = Order("axis", 1, "heroic", "C", ("4",)), Order("allies", 1, "heroic", "C")


def test_it_holds_on_in_a_stronghold_that_is_an_objective():
    position = line(
        ["armoured 5000 3"], ["infantry 2000 4"], top=objectives("{ 4 = 1 }"), regions={4: {"stronghold": "true"}}
    )
    assert choices_of("allies", position, ATTACK, STAND).hold == ("allies/1",)


def test_it_retreats_to_an_objective_that_no_one_guards():
    position = line(
        ["armoured 5000 3"], ["infantry 2000 4"], top=objectives("{ 6 = 1 }"), regions={6: {"borders": [4]}}
    )
    assert choices_of("allies", position, ATTACK, STAND).retreats == {"allies/1": "6"}


@pytest.mark.parametrize(("size", "pursue"), [(1000, ("axis/1",)), (5000, ())])
def test_it_pursues_only_a_quarry_that_it_would_beat_again(size, pursue):
    assert choices_of("axis", line(["armoured 4000 3"], [f"infantry {size} 4"]), ATTACK, STAND).pursue == pursue


def test_replacements_go_first_to_those_who_face_the_enemy():
    position = line(["infantry 2000 1", "infantry 2000 3", "infantry 2000 3"], ["infantry 2000 4"])
    worn = {key: replace(position.formations[key], men=men) for key, men in (("axis/1", 100), ("axis/2", 1000))}
    seen = view(replace(position, formations=position.formations | worn), "axis")
    assert replacements.allot(seen, 1000) == {"axis/2": 400, "axis/1": 600}


@pytest.mark.parametrize("level", LEVELS)
def test_on_the_last_turn_it_leaves_no_objective_for_worthless_ground(level):
    top = objectives("{ 2 = 5 }") + "\nend_date = 1942-06-14\nends_by_itself = true"
    assert ends(line(["infantry 3000 2"], ["infantry 1000 7"], "aabbbbb", top), level=level) == ["2"]


@pytest.mark.slow
def test_few_sail_at_once_and_none_attacks_a_far_stronger_stack_in_sight():
    seen = view(read_example("europe-1941"), "allies")
    orders = suggest(seen)
    assert 0 < sum(order.by == "sea" for order in orders) <= len(orders) // 10
    sent, defenders = Counter(), Counter()
    for order in (order for order in orders if order.to):
        sent[order.to[-1]] += seen.formations[order.key].size
    for enemy in seen.sightings:
        defenders[enemy.region] += enemy.size
    assert [region for region in sent if 3 * sent[region] <= defenders[region]] == []
