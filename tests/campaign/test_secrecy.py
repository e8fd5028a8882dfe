"""C27: a side's files are the same, to the byte, whatever the enemy's secrets."""

import random
from dataclasses import replace

import pytest

from etatmajor.campaign import Result, resolve, settle, view
from etatmajor.campaign.model.atlas import Atlas
from etatmajor.campaign.model.orders import POSTURES
from etatmajor.core.dice import RandomDice
from etatmajor.reports.campaign import view_json
from etatmajor.reports.campaign.folder import report_folder, texts
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language
from tests.campaign.front import TOML, edited, turn
from tests.campaign.generators import random_campaign

ATTACK = "180 - Héroïque - A - 2"
OTHER_SECRETS = edited(
    ('officer = "Orlov"', 'officer = "Zhukov", rank = 4, men = 900, materiel = 11, idle = 2'),
    (
        '54 = { type = "infantry", size = 3000, region = 4, officer = "Petrov"',
        '99 = { type = "armoured", size = 5000, region = 7',
    ),
)


def folder(outcome, side):
    return dict(report_folder([view(outcome, side)], Atlas(), Language("fr")))


@pytest.mark.slow
def test_a_turn_and_a_result_tell_nothing_of_the_enemys_secrets():
    one = turn(TOML, ATTACK, "53 - Héroïque - A - Non\n54 - Prudente - A - Non")
    other = turn(OTHER_SECRETS, ATTACK, "Bonjour\n99 - Discrète - A - 1\n53 - Courageuse - C - Non")
    assert folder(one, "axis") == folder(other, "axis")
    assert folder(one, "allies")["allies/report.md"] != folder(other, "allies")["allies/report.md"]

    first = settle(one.position, Result("2-1", lost={"axis": 300, "allies": 100}))
    second = settle(other.position, Result("2-1", lost={"axis": 300, "allies": 900}))
    assert folder(first, "axis") == folder(second, "axis")


def test_a_side_sees_the_enemy_only_in_or_next_to_its_regions():
    assert [(seen.number, seen.region) for seen in view(turn(), "axis").sightings] == [(53, "2")]
    near = turn(TOML, ATTACK, "53 - Héroïque - A - Non\n54 - Prudente - A - 3")
    assert [(seen.number, seen.region) for seen in view(near, "axis").sightings] == [(53, "2"), (54, "3")]
    assert view(near, "axis").battles[0].points == {"axis": 2000}


def test_a_cornered_formation_is_not_told_that_it_is_also_pinned():
    cornered = edited(
        ('3 = { owner = "allies"', '3 = { owner = "neutral"'), ("size = 1000, region = 6", "size = 1000, region = 2")
    )
    cornered = edited(
        ('1 = { owner = "axis"', '1 = { owner = "neutral"'), ("region = 1,", "region = 6,"), toml=cornered
    )
    eager, shy = (turn(cornered, f"12 - {posture} - A - 2") for posture in ("Héroïque", "Discrète"))
    assert view(eager, "allies") == view(shy, "allies")


def what_happened(outcome):
    """Every fate but the secrets that the next test changes."""
    places = {key: (f.region, f.entrenched) for key, f in outcome.position.formations.items()}
    sheets = [replace(battle.sheet, points=battle.sheet.points["axis"]) for battle in outcome.position.battles]
    return places, sheets, outcome.position.owners, sorted(outcome.moves, key=str)


@pytest.mark.parametrize("seed", range(6))
def test_random_secrets_that_change_no_move_change_no_report(seed):
    chance, compared = random.Random(seed), 0
    for outcome, given, dice in random_campaign(seed, 25):
        if isinstance(given, Result):
            continue
        formations = {
            key: replace(
                f, officer=f.officer and "X", men=f.men // 2 + 1, materiel=f.materiel // 2, rank=chance.randint(1, 3)
            )
            if f.side == "allies"
            else f
            for key, f in outcome.before.formations.items()
        }
        orders = [
            replace(
                order, posture=chance.choice(list(POSTURES)), attitude=chance.choice("AC"), line=chance.randrange(30)
            )
            if order.side == "allies" and chance.random() < 0.3
            else order
            for order in given
        ]
        other = resolve(replace(outcome.before, formations=formations), orders, dice=RandomDice(dice))
        if what_happened(other) == what_happened(outcome):
            compared += 1
            views = [view(each, "axis") for each in (outcome, other)]
            assert view_json(views[0]) == view_json(views[1])
            assert texts(Wording(views[0], Language()), []) == texts(Wording(views[1], Language()), [])
    assert compared > 5
