"""Dice. The rules ask for each roll by its purpose, and never know where it comes from."""

import os
from collections.abc import Iterable
from typing import Protocol

from etatmajor.core.errors import InputError, Problem
from etatmajor.core.messages import Message


class Dice(Protocol):
    in_turn: bool  # whether a roll depends on how many came before it

    def roll(self, purpose: str, faces: int = 6) -> int:
        """One die. `purpose` tells this roll from every other of the turn: "axis/180 cancellation"."""


class RandomDice:
    """The product's own rolls. With a seed, a purpose always gets the same roll, whatever else is rolled."""

    in_turn = False

    def __init__(self, seed: int | str | None = None) -> None:
        self._seed = os.urandom(16) if seed is None else str(seed).encode()

    def roll(self, purpose: str, faces: int = 6) -> int:
        import hmac  # it loads OpenSSL, which a command that rolls nothing need not wait for

        digest = hmac.digest(self._seed, purpose.encode(), "sha256")
        return int.from_bytes(digest) % faces + 1


class TooFewDice(InputError):
    """A game that knows how many it needs in all catches this, and says so."""

    def __init__(self, given: int, purpose: str) -> None:
        cause = Message(
            "too few dice: {given} given, and one more is needed for {purpose}", given=given, purpose=purpose
        )
        super().__init__(Problem(cause))
        self.given, self.args = given, (given, purpose)  # pickle makes it again from `args`


class GivenDice:
    """Rolls made at the table, used in turn. Spare ones are ignored."""

    in_turn = True

    def __init__(self, rolls: Iterable[int]) -> None:
        self._rolls = tuple(rolls)
        self._used = 0

    def roll(self, purpose: str, faces: int = 6) -> int:
        if self._used == len(self._rolls):
            raise TooFewDice(self._used, purpose)
        roll = die_value(self._rolls[self._used], faces)
        self._used += 1
        return roll


def given_and_used(dice: Dice | None) -> tuple[int, int]:
    """How many rolls were made at the table, and how many of them the rules have taken."""
    return (len(dice._rolls), dice._used) if isinstance(dice, GivenDice) else (0, 0)


def die_value(shown: int, faces: int) -> int:
    """Most ten-sided dice print their ten as 0."""
    if (shown, faces) == (0, 10):
        return 10
    if not 1 <= shown <= faces:
        raise InputError(Problem(Message("a die shows 1 to {faces}, not {roll}", faces=faces, roll=shown)))
    return shown
