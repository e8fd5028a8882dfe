import random
from dataclasses import replace

import pytest

from etatmajor.core.dice import RandomDice
from etatmajor.formats.skirmish import parse_roster, roster_to_toml
from etatmajor.skirmish import FigureType, check, join, mark, morale_phase, move, split, take_casualties, wound
from tests.skirmish.tables import DEAD, LOST, WALL, box, letters, refusal, roster, sheet, unit

IN_LINE = [(0, 2 * number) for number in range(10)]


def next_phase(outcome):
    return morale_phase(outcome.roster, RandomDice(0)).roster


def test_halves_keep_the_loss_so_far_and_count_their_own_figures():
    squad = unit("u", size=13, A={"morale": 27}, B=DEAD, C=DEAD, M=LOST)
    table = split(roster(unit("before"), squad, unit("after")), "u", first="ADEFG").roster
    assert list(table.units) == ["before", "u-a", "u-b", "after"]
    assert sheet(table, "u-a") == ((10, 10, 5), 19 - 2)
    assert sheet(table, "u-b") == ((10, 10, 5), 17 - 2)
    found = check(table)
    assert found.units["u-b"].morale_tests == {"M": 17 - 5}
    assert not found.units["u-b"].can_split
    assert [warning.about for warning in found.warnings] == []


def test_a_joined_squad_has_every_casualty():
    table = split(roster(unit("u", size=12, B=DEAD)), "u").roster
    table = next_phase(take_casualties(take_casualties(table, "u-a", 1).roster, "u-b", 2))
    assert [sheet(table, half)[1] for half in ("u-a", "u-b")] == [15, 14]
    table = join(table, "u-b").roster
    assert (letters(table.units["u"].living), sheet(table, "u")) == ("ACDEFHIJ", ((16, 16, 8), 13))


def test_a_joined_squad_may_split_again():
    table = join(split(roster(unit("u")), "u").roster, "u").roster
    assert letters(split(table, "u", first="ACEGI", names=("x", "y")).roster.units["y"].figures) == "BDFHJ"


def test_each_half_is_checked_on_its_own():
    table = split(roster(box(-9, -9, 9, 40, "wood"), unit("u", *IN_LINE)), "u", first="ABCIJ").roster
    assert letters(table.units["u-a"].dispersed) == "IJ"


@pytest.mark.parametrize(
    ("squad", "first", "words"),
    [
        (unit("u", size=9), "", "10 to 14 living figures, not 9"),
        (unit("u", size=15), "", "not 15"),
        (unit("u", type=FigureType.REGULAR), "", "not 0 of 10"),
        (replace(unit("u"), nation="british"), "", "german, us"),
        (unit("u", kind="half-squad"), "", "began as a squad"),
        (unit("u"), "ABCD", "5 to 7 figures, not 4 and 6"),
        (unit("u", size=13), "ABCDE", "not 5 and 8"),
    ],
)
def test_a_split_that_k11_forbids_says_why(squad, first, words):
    (line,) = refusal(split, roster(squad), "u", first=first)
    assert words in line
    assert line.endswith("(K11)")


@pytest.mark.parametrize("names", [("x", "x"), ("u", "y"), ("x", "other"), ("x", " ")])
def test_halves_need_new_names(names):
    assert "choose two new names" in refusal(split, roster(unit("u"), unit("other")), "u", names=names)[0]


def test_splitting_and_joining_wait_for_the_morale_phase():
    hit = wound(roster(unit("u")), "u", "A")
    assert "in the morale phase" in refusal(split, hit.roster, "u")[0]
    hit = wound(split(next_phase(hit), "u").roster, "u-a", "A")
    assert "in the morale phase" in refusal(join, hit.roster, "u")[0]
    assert list(join(next_phase(hit), "u").roster.units) == ["u"]


def test_halves_join_only_if_linked():
    halves = split(roster(WALL, unit("u", *IN_LINE)), "u").roster
    assert refusal(join, next_phase(move(halves, by={"u-b": (30, 0)})), "u") == [
        "u: the halves are not linked: E and F, the nearest, are 30.07 m apart with no sight link (K11)"
    ]
    assert len(join(next_phase(move(halves, by={"u-b": (-30, 0)})), "u").roster.units["u"].formed) == 10


def test_a_straggler_beside_the_other_half_is_no_link():
    halves = split(roster(WALL, unit("u", *IN_LINE)), "u").roster
    apart = move(halves, by={"u-b": (30, 0)}, to={"u-b": {"J": (2, 2)}})
    assert "not linked" in refusal(join, next_phase(apart), "u")[0]


def test_only_living_halves_of_one_squad_join():
    assert "only the two halves" in refusal(join, roster(unit("u", size=5, kind="half-squad")), "u")[0]
    table = next_phase(take_casualties(split(roster(unit("u")), "u").roster, "u-b", 5))
    assert refusal(join, table, "u") == ["u: u-b has no living figure to join (K11)"]


@pytest.mark.parametrize("on_the_table", [False, True])
@pytest.mark.slow
def test_a_split_then_a_join_loses_no_figure_and_no_casualty(on_the_table):
    for seed in range(60):
        chance = random.Random(seed)
        living, dead = chance.randint(10, 14), chance.randint(0, 3)
        places = [(chance.randint(0, 40), chance.randint(0, 40)) for _ in range(living + dead)] * on_the_table
        squad = unit("u", *places, size=living + dead)
        squad = squad.with_figures(
            replace(figure, morale=chance.randint(1, 30), wounds=chance.randint(0, 3)) for figure in squad.figures
        )
        squad = squad.with_figures(replace(figure, casualty=True) for figure in chance.sample(squad.figures, dead))
        first = chance.sample(letters(squad.living), chance.randint(max(5, living - 7), min(7, living - 5)))

        table, lost = split(roster(squad), "u", first=first).roster, set()
        for half in ("u-a", "u-b"):
            if not on_the_table:
                table = mark(table, half, dispersed=chance.sample(letters(table.units[half].living), 2)).roster
            outcome = take_casualties(table, half, chance.randint(1, 4))
            table, lost = next_phase(outcome), lost | {told.facts["figure"] for told in outcome.rulings}
        table = join(parse_roster(roster_to_toml(table)), "u-a").roster

        unmarked = [replace(figure, dispersed=False, must_return=False) for figure in table.units["u"].figures]
        assert unmarked == [replace(figure, casualty=figure.casualty or figure.id in lost) for figure in squad.figures]
        mean = sum(figure.morale for figure in squad.figures) // (living + dead)
        assert (list(table.units), table.splits, sheet(table, "u")[1]) == (["u"], {}, max(0, mean - dead - len(lost)))
