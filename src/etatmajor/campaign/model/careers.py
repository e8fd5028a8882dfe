"""C33: an officer's points, and the rank that they bring."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from etatmajor.campaign.model.officer import Officer
from etatmajor.campaign.model.outcome import Outcome
from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.model.settings import Settings


def points_of(officer: Officer, settings: Settings) -> int:
    """Never fewer than those of his or her rank."""
    steps = settings.rank_points
    return max(officer.points, steps[min(max(officer.rank, 1), len(steps)) - 1])


def rank_earned(officer: Officer, settings: Settings) -> int:
    return max(officer.rank, bisect_right(settings.rank_points, points_of(officer, settings)))


def next_rank_at(officer: Officer, settings: Settings) -> int | None:
    """The points of the rank above, if there is one."""
    return next(iter(settings.rank_points[max(officer.rank, 1) :]), None)


def credited(officers: dict[str, Officer], outcome: Outcome) -> dict[str, Officer]:
    settings = outcome.position.settings
    for key, points in _earned(outcome) if settings.careers else ():
        if (officer := officers.get(key)) and not (outcome.result and officer.computer):
            officers = {**officers, key: replace(officer, points=points_of(officer, settings) + points)}
    return officers


def _earned(outcome: Outcome) -> Iterator[tuple[str, int]]:
    worth, result, sheet = outcome.position.settings.career_points, outcome.result, outcome.settled
    for side, names in outcome.participation.items():
        yield from ((f"{side}/{name}", worth["turn"]) for name in names)
    if result and sheet and not result.abandoned and all(ruling.code != Code.ROLLED for ruling in outcome.rulings):
        for side in sheet.forces:
            fought = dict.fromkeys(outcome.before.formations[key].officer for key in sheet.keys(side))
            points = worth["battle"] + worth["win"] * (result.winner == side)
            yield from ((f"{side}/{name}", points) for name in fought if name)
