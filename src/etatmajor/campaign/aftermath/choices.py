"""Retreats, holds and pursuits that are chosen before the result is known. Those that it forbids lapse."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from etatmajor.campaign.aftermath.settlement import settle
from etatmajor.campaign.model.battle import Result
from etatmajor.campaign.model.keys import side_of
from etatmajor.campaign.model.outcome import Outcome
from etatmajor.campaign.model.position import Position
from etatmajor.campaign.model.rulings import Choice
from etatmajor.core import Dice, InputError

_CHOICE_OF_RULE: dict[str, Choice] = {"C22": "retreat", "C24": "hold", "C23": "pursue", "C28": "pursue"}
_RULE_OF_CHOICE: dict[Choice, str] = {"retreat": "C22", "hold": "C24", "pursue": "C23"}


@dataclass(frozen=True)
class Lapse:
    formation: str
    choice: Choice
    rule: str
    moot: bool  # it was meant for another result, as a winner's retreat is


def settle_with_choices(
    position: Position, result: Result, ahead: Result, *, dice: Dice, first: Sequence[str] = ()
) -> tuple[Outcome, list[Lapse]]:
    """A choice made `ahead` lapses if the rules turn out to forbid it. One given with the result is refused instead."""

    def applies(choice: Choice, key: str) -> bool:
        wins = side_of(key) == result.winner
        return wins if choice == "pursue" else not wins and (choice == "retreat" or result.winner is not None)

    given = {*result.retreats, *result.hold}
    chosen: dict[Choice, list[str]] = {
        "retreat": sorted(set(ahead.retreats) - given),
        "hold": sorted(set(ahead.hold) - given),
        "pursue": sorted(set(ahead.pursue) - set(result.pursue)),
    }
    left = {choice: [key for key in keys if applies(choice, key)] for choice, keys in chosen.items()}
    lapsed = [
        Lapse(key, choice, _RULE_OF_CHOICE[choice], moot=True)
        for choice, keys in chosen.items()
        for key in keys
        if key not in left[choice]
    ]
    while True:
        whole = replace(
            result,
            retreats={**{key: ahead.retreats[key] for key in left["retreat"]}, **result.retreats},
            hold=(*left["hold"], *result.hold),
            pursue=(*left["pursue"], *result.pursue),
        )
        try:
            return settle(position, whole, dice=dice, first=first), lapsed  # it refuses before it rolls any die
        except InputError as error:
            found = [
                Lapse(problem.place, choice, problem.rule, moot=False)
                for problem in error.problems
                if (choice := _CHOICE_OF_RULE.get(problem.rule)) and problem.place in left[choice]
            ]
            if not found:
                raise
            for lapse in found:
                left[lapse.choice].remove(lapse.formation)
            lapsed += found
