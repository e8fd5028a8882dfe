"""The folder of reports of Europe 1941's first turn, with its 21 maps."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.memory import megabytes_together
from benchmarks.release import both_sources, cost, figures
from benchmarks.timing import Figure

REPEATS = 5


def run() -> Iterator[Figure]:
    with both_sources() as sources, tempfile.TemporaryDirectory() as name:
        folder, runs, megabytes = Path(name), {source: [] for source in sources}, {source: [] for source in sources}
        cost(sources[1], "-m", "etatmajor", "campaign", "example", "europe-1941", "--out", folder)
        orders = [f"--orders={side}={folder / side}.txt" for side in ("axis", "allies")]
        command = ["-m", "etatmajor", "campaign", "resolve", folder / "position.toml", *orders]
        command += ["--report", folder / "out"]
        for source in sources * REPEATS:
            runs[source].append(cost(source, *command))
            megabytes[source].append(_megabytes(folder / "out"))
            shutil.rmtree(folder / "out")
        together = megabytes_together(*command)
        shutil.rmtree(folder / "out")
        smaller = cost(sources[0], *command, "--maps", "whole", "--map-width", 2400)
        small = _megabytes(folder / "out")
    now, then = (sorted(runs[source], key=lambda run: run.seconds)[REPEATS // 2] for source in sources)
    yield from figures("campaign resolve --report, on Europe 1941", now, then, times_as_fast=3, megabytes=400)
    yield Figure("  peak memory of its two processes together", together, "MB", at_most=400)
    yield Figure("  times less processor time", then.processor_seconds / now.processor_seconds, "×")
    yield Figure("  the largest of its folders, which vary with the dice", max(megabytes[sources[0]]), "MB", at_most=25)
    yield Figure("  the same by release 1.0.0", max(megabytes[sources[1]]), "MB")
    yield Figure("The same with --maps whole --map-width 2400", smaller.seconds, "s")
    yield Figure("  the folder", small, "MB")


def _megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.glob("**/*.*")) / 10**6
