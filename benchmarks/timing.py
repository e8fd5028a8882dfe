"""Measuring, for all the benchmarks."""

import cProfile
import gc
import statistics
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    @property
    def missed(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)

    def __str__(self) -> str:
        places = 0 if self.value >= 100 or isinstance(self.value, int) else 2
        line = f"{self.name:<66} {self.value:>10,.{places}f} {self.unit:<9}"
        limits = {"at most": self.at_most, "at least": self.at_least}
        aims = [f"{word} {limit:g}" for word, limit in limits.items() if limit is not None]
        return f"{line} aim: {', '.join(aims)}" + " MISSED" * self.missed if aims else line.rstrip()


def seconds(
    *works: Callable[[], object], repeats: int = 9, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """The median time of each work. They take turns, so that a busy machine slows them all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(repeats):
        for work, taken in zip(works, times, strict=True):
            gc.collect()
            start = clock()
            work()
            taken.append(clock() - start)
    return [statistics.median(taken) for taken in times]


def peak_memory(work: Callable[[], object]) -> int:
    gc.collect()
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def function_calls(work: Callable[[], object]) -> int:
    """Unlike its time, this does not depend on whether the work fits in the processor's cache."""
    (profile := cProfile.Profile()).runcall(work)
    return sum(each.callcount for each in profile.getstats())


def command_seconds(*arguments: object) -> float:
    """The whole command, from the start of Python to its exit."""
    command = [sys.executable, "-m", "etatmajor", *map(str, arguments)]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True))[0]
