"""How long the computer thinks for one side's turn, and whether its orders are ever refused."""

import statistics
from collections.abc import Iterator
from functools import partial
from itertools import islice

from benchmarks.timing import Figure, seconds
from etatmajor.campaign import Position, View, view
from etatmajor.computer import suggest
from etatmajor.computer.self_play import play
from etatmajor.formats.campaign import read_example
from tests.computer.fronts import mirrored_front
from tests.computer.random_turns import faults, random_turns


def run() -> Iterator[Figure]:
    fronts = [seen for seed in range(3) for seen in _views(mirrored_front(seed, width=10, formations=20))]
    for name, views, most in (
        ("20 formations", fronts, (0.5, 3)),
        ("Europe", _views(read_example("europe-1941")), (3, 15)),
    ):
        for level, aim in zip(("normal", "hard"), most, strict=True):
            times = seconds(*(partial(suggest, seen, level=level) for seen in views), repeats=3)
            yield Figure(f"{name}, {level}: mean of {len(views)} turns", statistics.mean(times), "s")
            yield Figure(f"{name}, {level}: the slowest", max(times), "s", at_most=aim)
    small = [view(mirrored_front(seed, width=10, formations=20), "axis") for seed in range(10)]
    large = view(mirrored_front(10, width=100, formations=200), "axis")
    ten, one = seconds(lambda: [suggest(seen) for seen in small], lambda: suggest(large), repeats=3)
    yield Figure("Ten times the front: time", one / (ten / 10), "times", at_most=12)
    turns = islice(random_turns(["easy", "normal", "normal", "normal", "hard"]), 1000)
    yield Figure(
        "Orders refused or missing in 1,000 random turns", sum(len(faults(*turn)) for turn in turns), "", at_most=0
    )


def _views(position: Position) -> list[View]:
    """Both sides' views of the first turn and of the fourth, when the armies are in contact."""
    turns = (outcome.before for outcome, _ in play(position, {}, 0) if not outcome.settled)
    return [view(each, side) for each in islice(turns, 0, 4, 3) for side in position.sides]
