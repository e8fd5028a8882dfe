"""The dice that a player types on a page, for a phase whose rolls are known beforehand."""

import re
from collections.abc import Sequence

from etatmajor.core import GivenDice, Message, refusal, tidy
from etatmajor.core.dice import die_value


def exact_dice(typed: str, rolling: Sequence[str], each: int, faces: int = 6) -> GivenDice:
    """`each` dice for every name in `rolling`, in turn. One die too many is refused, like one too few."""
    if not re.fullmatch(r"[0-9\s,;+]*", typed):
        raise refusal(Message("type the dice as numbers, such as 3 4 6 1"))
    rolls = [roll for word in re.findall("[0-9]+", typed) for roll in _rolls(word, each, faces)]
    if len(rolls) == (total := each * len(rolling)):
        return GivenDice(rolls)
    if not rolling:
        raise refusal(Message("no dice are rolled in this phase; leave them blank"))
    need = Message(
        "{given} given, and this phase takes {total}, {each} for each of these in turn: {names}",
        given=len(rolls),
        total=total,
        each=each,
        names=tuple(rolling),
    )
    if len(rolls) < total:
        raise refusal(Message("too few dice: {need}", need=need))
    raise refusal(Message("too many dice: {need}", need=need))


def _rolls(word: str, each: int, faces: int) -> list[int]:
    """A phone's number pad may have no space, so "3461" is four dice. That holds only if it cannot be a total."""
    if len(word) < 9 and int(word) <= each * faces:
        if int(word) > faces:
            raise refusal(Message("{number} looks like a total; type each die apart, such as 5 6", number=int(word)))
        return [die_value(int(word), faces)]
    if faces > 10 or (faces == 10 and "10" in word):  # a ten, or a one and a zero?
        raise refusal(Message("a die shows 1 to {faces}, not {roll}", faces=faces, roll=tidy(word, 20)))
    return [die_value(int(digit), faces) for digit in word]
