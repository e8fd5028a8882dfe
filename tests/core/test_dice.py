from collections import Counter

import pytest

from etatmajor import InputError
from etatmajor.core.dice import GivenDice, RandomDice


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
