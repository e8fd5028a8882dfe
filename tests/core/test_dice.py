from collections import Counter

import pytest

from etatmajor import InputError
from etatmajor.core.dice import GivenDice, RandomDice, TooFewDice
from etatmajor.formats.typed_dice import exact_dice


def test_a_seeded_roll_depends_on_its_purpose_alone_and_is_fair():
    rolls = [RandomDice(1).roll(f"roll {number}") for number in range(6000)]
    dice = RandomDice(1)
    assert [dice.roll(f"roll {number}") for number in (5, 5, 2)] == [rolls[5], rolls[5], rolls[2]]
    assert sorted(Counter(rolls)) == [1, 2, 3, 4, 5, 6]
    assert all(900 < count < 1100 for count in Counter(rolls).values())


def test_given_dice_are_checked():
    dice = GivenDice([7])
    with pytest.raises(InputError, match="1 to 6, not 7"):
        dice.roll("a")
    assert dice.roll("a", faces=10) == 7
    with pytest.raises(InputError, match="needed for the pursuit"):
        dice.roll("the pursuit")


def test_a_zero_is_ten_on_a_ten_sided_die_alone():
    assert GivenDice([0]).roll("a", faces=10) == 10
    with pytest.raises(InputError, match="1 to 6, not 0"):
        GivenDice([0]).roll("a")


@pytest.mark.parametrize(
    ("typed", "faces", "rolls"),
    [
        ("3 4 6 1", 6, [3, 4, 6, 1]),
        ("3+4, 6+1", 6, [3, 4, 6, 1]),
        ("34 61", 6, [3, 4, 6, 1]),
        ("1112", 6, [1, 1, 1, 2]),
        ("0 10 9;1", 10, [10, 10, 9, 1]),
        ("2094", 10, [2, 10, 9, 4]),
    ],
)
def test_typed_dice_are_read_one_by_one(typed, faces, rolls):
    dice = exact_dice(typed, ["A", "B"], 2, faces)
    assert [dice.roll("a", faces) for _ in rolls] == rolls
    with pytest.raises(TooFewDice):
        dice.roll("one more", faces)


@pytest.mark.parametrize(
    ("typed", "faces", "cause"),
    [
        ("11 12", 6, "11 looks like a total"),
        ("3 4 7", 6, "7 looks like a total"),
        ("3 4", 6, "too few dice: 2 given, and this phase takes 4, 2 for each of these in turn: A, B"),
        ("3 4 6 1 2", 6, "too many dice: 5 given"),
        ("3 4 61 9" + "1" * 5000, 6, "1 to 6, not 9"),
        ("3 4 6 0", 6, "1 to 6, not 0"),
        ("2104", 10, "1 to 10, not 2104"),
        ("3 4 -6 1", 6, "as numbers"),
        ("3.4 6.1", 6, "as numbers"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_typed_dice_are_never_guessed_at(typed, faces, cause):
    with pytest.raises(InputError, match=cause):
        exact_dice(typed, ["A", "B"], 2, faces)


def test_dice_for_a_phase_that_rolls_none_are_refused():
    with pytest.raises(InputError, match="no dice are rolled"):
        exact_dice("3 4", [], 2)
