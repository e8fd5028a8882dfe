"""Whole games, and how they end (C34)."""

from dataclasses import replace

import pytest

from etatmajor.campaign import Order
from etatmajor.campaign.model.standings import lasting
from etatmajor.computer.self_play import play_game
from tests.computer.fronts import mirrored_front
from tests.computer.test_officer import line, objectives


def holding(seen, seed):
    return [Order(seen.side, seen.formations[key].number, "heroic", "C") for key in seen.ready]


EASY_ATTACKS = {"axis": "easy", "allies": holding}


def test_the_last_turn_is_scored_once_its_battles_are_settled():
    position = line(["armoured 7000 3"], ["territorial 500 4"], "aaab", objectives("{ 4 = 5 }"))
    assert play_game(lasting(position, 1), EASY_ATTACKS, 0).scores == ({"axis": 5, "allies": 0},)
    assert play_game(lasting(position, 2), EASY_ATTACKS, 0).scores == (
        {"axis": 0, "allies": 5},
        {"axis": 5, "allies": 5},
    )


def test_with_no_objectives_and_no_last_day_the_side_that_has_gained_regions_wins():
    game = play_game(line(["armoured 3000 3"], []), EASY_ATTACKS, 0)
    assert (game.winner, len(game.scores), game.scores[-1]) == ("axis", 12, {"axis": 3, "allies": -3})


def test_a_sudden_end_beats_the_score():
    top = objectives("{ 6 = 5 }") + "\nsudden_end = { axis = [1, 4] }"
    game = play_game(line(["armoured 7000 3", "territorial 500 1"], ["territorial 500 4"], top=top), EASY_ATTACKS, 0)
    assert (game.winner, game.scores) == ("axis", ({"axis": 0, "allies": 5},))


def test_replacements_change_a_game_and_a_seed_repeats_it():
    position, easy = mirrored_front(1), {"axis": "easy", "allies": "easy"}
    helped = replace(position, settings=replace(position.settings, replacements={"axis": 3000}))
    assert play_game(position, easy, 1) == play_game(position, easy, 1) != play_game(helped, easy, 1)


@pytest.mark.slow
def test_a_search_beats_the_script_from_either_side():
    position, margin = mirrored_front(0, width=3, formations=6, turns=6), 0
    for side, enemy in (position.sides, position.sides[::-1]):
        score = play_game(position, {side: "normal", enemy: "easy"}, 0).scores[-1]
        margin += score[side] - score[enemy]
    assert margin > 0
