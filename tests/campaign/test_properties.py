"""Long random campaigns."""

import json
import random
import re
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from etatmajor.campaign import Code, Result, Settings, resolve, settle, settle_by_dice, view
from etatmajor.core.dice import RandomDice
from etatmajor.formats.campaign import parse_orders, parse_position, position_to_toml
from etatmajor.reports.campaign import report_document, view_json
from etatmajor.reports.campaign.order_form import order_form
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import LANGUAGES, Language
from etatmajor.reports.markdown import to_markdown
from tests.campaign.generators import both_sides_orders, random_campaign, random_position

SEEDS = range(24)
SETTINGS = [Settings(), Settings(), Settings(movement_points=3, compare_strengths=True, absence_turns=2)]


@cache
def campaign(seed):
    return list(random_campaign(seed, 40, settings=SETTINGS[seed % 3]))


@cache
def left_to_itself(seed):
    """Everyone is told once to march, and every battle goes to the dice."""
    chance, dice = random.Random(seed), RandomDice(seed)
    position, outcomes = random_position(chance, settings=Settings(standing_turns=2)), []
    orders = [
        replace(order, to=(), by="land", standing="march", goal=chance.choice(list(position.owners)))
        for order in both_sides_orders(chance, position)
    ]
    for _ in range(4):
        outcomes.append(resolve(position, orders, dice=dice))
        for battle in outcomes[-1].position.battles:
            choices = Result(battle.sheet.id, pursue=tuple(battle.precedence))
            outcomes.append(settle_by_dice(outcomes[-1].position, choices, dice=dice))
        position, orders = outcomes[-1].position, both_sides_orders(chance, outcomes[-1].position)[::3]
    return outcomes


def again(position, given, dice):
    return (settle if isinstance(given, Result) else resolve)(position, given, dice=RandomDice(dice))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_no_stack_ends_above_the_limit(seed):
    for outcome, _, _ in campaign(seed):
        loads = Counter()
        for formation in outcome.position.formations.values():
            loads[formation.side, formation.region] += formation.size if formation.region else 0
        assert max(loads.values(), default=0) <= 7000


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_nothing_appears_vanishes_moves_or_weakens_unexplained(seed):
    for outcome, _, _ in campaign(seed):
        before, after = outcome.before.formations, outcome.position.formations
        gone = {r.about for r in outcome.rulings if r.code in ("dissolved", "destroyed", "garrison_fell")}
        assert set(after) == set(before) - gone
        for key, formation in after.items():
            lost = sum(r.facts["total"] for r in outcome.rulings if r.about == key and "materiel" in r.facts)
            assert formation.strength == before[key].strength - lost > 0
            assert min(formation.men, formation.materiel) >= 0
            route = [region for move in outcome.moves if move.formation == key for region in move.route]
            ends = formation.voyage.to if formation.voyage and route else formation.region
            assert ends == (route or [before[key].region])[-1]
            assert not (formation.territorial and route)


@pytest.mark.parametrize("seed", SEEDS[:6])
@pytest.mark.slow
def test_the_order_of_the_tables_in_the_file_changes_nothing(seed):
    chance = random.Random(seed)
    for outcome, given, dice in campaign(seed)[:40]:
        top, *tables = position_to_toml(outcome.before).split("\n\n")
        shuffled = [[header, *chance.sample(lines, len(lines))] for header, *lines in map(str.splitlines, tables)]
        chance.shuffle(shuffled)
        position = parse_position("\n\n".join([top, *map("\n".join, shuffled)]))
        assert position == outcome.before
        replayed = again(position, given, dice)
        assert json.dumps(view_json(view(replayed))) == json.dumps(view_json(view(outcome)))
        assert position_to_toml(replayed.position) == position_to_toml(outcome.position)


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.slow
def test_every_kind_of_ruling_is_told_in_each_report(code):
    language, told = Language(code), set()
    for seed in SEEDS:
        for outcome in [*(each for each, _, _ in campaign(seed)), *left_to_itself(seed)]:
            if {ruling.code for ruling in outcome.rulings} - told:
                told |= {ruling.code for ruling in outcome.rulings}
                for side in (None, "axis", "allies"):
                    seen = view(outcome, side)
                    text = to_markdown(report_document(seen, language=language))
                    rulings = [
                        r for r in view_json(seen, language=language)["rulings"] if side or r["code"] != "seen_leaving"
                    ]
                    assert [r for r in rulings if r["message"] not in text] == []
                    assert not re.search(r"[{}]|None", text)
    tested_apart = {
        "cannot_withdraw",
        "cannot_escape",
        "ran_down",
        "brought_on",
        "awaited",
        "overruled",
        "not_redeployed",
    }
    assert set(Code) - told <= tested_apart


@pytest.mark.parametrize("code", LANGUAGES)
def test_orders_and_the_order_form_read_back(code):
    for outcome, _, _ in campaign(0)[:25]:
        words = Wording(view(outcome, "axis"), Language(code))
        orders = [replace(order, line=0) for order in words.view.orders]
        read = parse_orders("\n".join(map(words.order, orders)), "axis", outcome.before)
        assert [replace(order, line=0, text="") for order in read] == orders

        form = parse_orders("\n".join(order_form("axis", words)), "axis", outcome.position)
        following = view(resolve(outcome.position, form), "axis")
        assert (following.refused, following.absent) == ((), ())
