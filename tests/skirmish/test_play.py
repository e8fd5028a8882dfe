from dataclasses import replace

import pytest

from etatmajor.core.dice import GivenDice, RandomDice
from etatmajor.skirmish import (
    Character,
    Entry,
    FigureType,
    Settings,
    character_figure,
    check,
    enlist,
    mark,
    morale_phase,
    move,
    take_casualties,
    wound,
)
from tests.skirmish.tables import DEAD, LOST, WALL, letters, refusal, roster, sheet, unit

NO_DICE = GivenDice([])
FOUR = unit("u", (0, 0), (0, 2), (0, 4), (0, 6))


def test_the_sheet_waits_for_the_morale_phase():
    table = take_casualties(roster(unit("u")), "u", 2).roster
    table = wound(mark(table, "u", dispersed="B").roster, "u", "C", boxes=4).roster
    assert sheet(table, "u") == ((20, 20, 10), 17)
    assert (check(table).units["u"].fire, check(table).units["u"].morale) == ((12, 12, 6), 14)
    table = morale_phase(table, GivenDice([1, 1, 1])).roster
    assert table.units["u"].sheet == (Entry(0, (20, 20, 10), 17), Entry(1, (12, 12, 6), 14))


def test_a_quiet_turn_adds_no_line_to_the_sheet():
    table = morale_phase(morale_phase(roster(unit("u")), NO_DICE).roster, NO_DICE).roster
    assert (table.turn, table.units["u"].sheet) == (2, (Entry(0, (20, 20, 10), 17),))


def test_moving_checks_formation_and_leaves_the_sheet():
    table = move(roster(WALL, FOUR), to={"u": {"D": (30, 0)}}).roster
    assert (letters(table.units["u"].dispersed), sheet(table, "u")) == ("D", ((8, 8, 4), 17))


def test_formation_is_not_checked_during_movement():
    """Were it checked halfway, A would be the dispersed one, and would stay so on the tie that follows."""
    halfway = move(roster(WALL, FOUR), to={"u": {"B": (30, 0), "C": (30, 2), "D": (30, 4)}}, ends=False).roster
    assert not halfway.units["u"].dispersed
    assert letters(move(halfway, to={"u": {"D": (0, 2)}}).roster.units["u"].formed) == "AD"


def test_the_first_move_starts_from_the_formation_that_check_shows():
    table = roster(WALL, unit("u", (0, 0), (0, 2), (0, 4), (30, 0), (30, 2)))
    assert letters(move(table, to={"u": {"C": (30, 4)}}).roster.units["u"].formed) == "AB"


def test_a_move_can_cut_an_enemy_in_two():
    table = roster(unit("u", (0, 0), (20, 0)), unit("e", (10, 30), side="allies"))
    outcome = move(table, by={"e": (0, -29.5)})
    assert letters(outcome.roster.units["u"].dispersed) == "B"
    assert [(told.about, told.facts["enemies"]) for told in outcome.rulings if told.code == "enemy"] == [
        ("u/B", ("A",))
    ]


def test_a_shift_leaves_the_dispersed_and_the_dead():
    table = roster(WALL, unit("u", (0.1, 0), (0, 2), (30, 0), (0, 4), D=DEAD))
    moved = move(table, by={"u": (0.2, 1)}).roster.units["u"]
    assert [figure.at for figure in moved.figures] == [(0.3, 1), (0.2, 3), (30, 0), (0, 4)]


def test_a_unit_played_by_marks_is_put_on_the_table_whole_or_not_at_all():
    table = roster(unit("u", size=2))
    assert move(table, to={"u": {"A": (0, 0), "B": (1, 0)}}).roster.units["u"].positions == {"A": (0, 0), "B": (1, 0)}
    assert "no position for B" in refusal(move, table, to={"u": {"A": (0, 0)}})[0]
    assert "no living figure with a position" in refusal(move, table, by={"u": (1, 1)})[0]


def test_every_bad_move_is_told_at_once():
    table = roster(unit("u", (0, 0), (0, 2), B=DEAD))
    assert refusal(move, table, to={"x": {}, "u": {"Z": (0, 0), "B": (0, 0), "A": (float("nan"), 0)}}) == [
        "there is no unit x; the choices are u",
        "u: there is no figure Z; the choices are A, B (K1)",
        "u/B: this figure is a casualty (K10)",
        "u/A: a position must be within 1000000 m of the origin (K6)",
    ]


def test_marks_are_set_and_lifted_whatever_the_case():
    table = mark(roster(unit("Équipe", C=LOST)), "equipe", dispersed=["a", "B"], formed=["C"]).roster
    assert letters(table.units["Équipe"].dispersed) == "AB"


def test_marks_that_cannot_stand_are_refused():
    assert "has positions" in refusal(mark, roster(FOUR), "u", dispersed="A")[0]
    assert "both dispersed and in formation" in refusal(mark, roster(unit("u")), "u", dispersed="A", formed="A")[0]


def fallen(outcome):
    return "".join(told.facts["figure"] for told in outcome.rulings)


@pytest.mark.parametrize(
    ("count", "pick", "taken"), [(1, "", "D"), (1, "B", "B"), (2, "", "DB"), (3, "", "DBJ"), (4, "AB", "BDAJ")]
)
def test_casualties_come_from_the_dispersed_first(count, pick, taken):
    outcome = take_casualties(roster(unit("u", B=LOST, D=LOST)), "u", count, pick=pick)
    assert fallen(outcome) == taken
    assert set(letters(outcome.roster.units["u"].living)) == set("ABCDEFGHIJ") - set(taken)


def test_the_dispersed_are_taken_however_far_they_are():
    table = roster(WALL, unit("u", (0, 0), (900, 0), (0, 2)))
    assert fallen(take_casualties(table, "u", 1)) == "B"


def test_a_pick_cannot_spare_the_dispersed_unless_they_are_out_of_reach():
    table = roster(unit("u", B=LOST, D=LOST))
    assert refusal(take_casualties, table, "u", 2, pick="AB") == [
        "u/A: casualties come from the dispersed first: B, D (K10)"
    ]
    assert fallen(take_casualties(table, "u", 1, pick="A", whole_unit=False)) == "A"


@pytest.mark.parametrize(
    ("count", "pick", "whole", "words"),
    [
        (0, "", True, "cannot take 0"),
        (11, "", True, "living figures: 10"),
        (1, "AB", True, "figures picked: 2"),
        (2, "A", False, "figures picked: 1"),
        (2, "AA", True, "named twice"),
    ],
)
def test_casualties_that_do_not_add_up_are_refused(count, pick, whole, words):
    (line,) = refusal(take_casualties, roster(unit("u")), "u", count, pick=pick, whole_unit=whole)
    assert words in line


def test_the_last_box_makes_a_casualty_and_can_be_rubbed_out():
    def state(table):
        return table.units["u"].figures[0].wounds, table.units["u"].figures[0].casualty

    table = wound(roster(unit("u")), "u", "A", boxes=3).roster
    assert state(table) == (3, False)
    assert state(table := wound(table, "u", "A", boxes=2).roster) == (4, True)
    assert refusal(wound, table, "u", "A") == ["u/A: this figure is a casualty (K10)"]
    assert state(table := wound(table, "u", "A", boxes=-1).roster) == (3, False)
    assert state(wound(take_casualties(table, "u", 1, pick="A").roster, "u", "A", boxes=-1).roster) == (3, False)


def test_a_test_passes_on_its_target_and_fails_above_it():
    outcome = morale_phase(roster(unit("u", B=LOST, D=LOST)), GivenDice([1, 2, 5, 1, 2, 6]))
    tests = [(told.about, told.code, told.facts["total"]) for told in outcome.rulings if "rolls" in told.facts]
    assert tests == [("u/B", "passed", 8), ("u/D", "failed", 9)]
    assert [figure.must_return for figure in outcome.roster.units["u"].dispersed] == [False, True]


def test_the_dice_follow_the_settings():
    table = replace(roster(unit("u", B=LOST)), settings=Settings(test_dice=1, die_faces=20))
    assert morale_phase(table, GivenDice([20])).rulings[-1].facts["rolls"] == (20,)


def test_missing_dice_are_counted_out():
    lines = refusal(morale_phase, roster(unit("u", B=LOST, D=LOST)), GivenDice([1, 2, 3]))
    assert lines == ["too few dice: 3 given, and this phase takes 6, 3 for each of these in turn: u/B, u/D (K8)"]


def test_seeded_dice_differ_by_die_figure_and_turn():
    table, rolls = roster(unit("u", B=LOST, D=LOST)), []
    for _ in range(3):
        outcome = morale_phase(table, RandomDice(7))
        table, rolls = outcome.roster, rolls + [told.facts["rolls"] for told in outcome.rulings[-2:]]
    assert len(set(rolls)) == 6
    assert any(len(set(roll)) > 1 for roll in rolls)


@pytest.mark.parametrize(("to", "reminded"), [((28, 0), False), ((32, 0), True), ((30, 0), True), ((5, 0), False)])
def test_a_failed_figure_is_reminded_until_it_comes_closer(to, reminded):
    table = morale_phase(roster(WALL, unit("u", (0, 0), (0, 2), (30, 0))), GivenDice([10, 10, 10])).roster
    outcome = move(table, to={"u": {"C": to}})
    assert any(told.code == "must-return" for told in outcome.rulings) == reminded
    assert outcome.roster.units["u"].figures[2].must_return == reminded


def test_a_character_becomes_a_figure_and_joins_a_unit():
    figure = character_figure("Ana", Character(6, {"smg": 11, "rifle": 19}, use_best=True), "smg")
    assert (figure.type, figure.morale) == (FigureType.VETERAN, 18)
    assert check(enlist(roster(unit("u", size=1)), "u", figure).roster).units["u"].fire == (5, 4, 1)
    assert character_figure("Doc", Character(5), None).type == FigureType.NON_COMBATANT


def test_a_bad_character_is_refused():
    assert [line[-4:] for line in refusal(character_figure, "Ana", Character(11), "sling")] == ["K13)", "K13)", "(K2)"]
    begun = wound(roster(FOUR), "u", "A").roster
    lines = refusal(enlist, begun, "u", character_figure("A", Character(5, {"hmg": 12}), "hmg"))
    assert [line.rpartition(" ")[2] for line in lines] == ["(K1)", "(K3)", "(K6)", "(K11)"]
