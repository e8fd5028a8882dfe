"""The folder of reports of Europe 1941's first turn, with its 21 maps."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.release import both_sources, cost, figures
from benchmarks.timing import Figure

REPEATS = 3


def run() -> Iterator[Figure]:
    with both_sources() as sources, tempfile.TemporaryDirectory() as name:
        folder, runs, megabytes = Path(name), {source: [] for source in sources}, {}
        cost(sources[1], "-m", "etatmajor", "campaign", "example", "europe-1941", "--out", folder)
        orders = [f"--orders={side}={folder / side}.txt" for side in ("axis", "allies")]
        command = ["-m", "etatmajor", "campaign", "resolve", folder / "position.toml", *orders]
        command += ["--report", folder / "out"]
        for source in sources * REPEATS:
            runs[source].append(cost(source, *command))
            megabytes[source] = sum(file.stat().st_size for file in folder.glob("out/**/*.*")) / 10**6
            shutil.rmtree(folder / "out")
        smaller = cost(sources[0], *command, "--maps", "whole", "--map-width", 2400)
        small = sum(file.stat().st_size for file in folder.glob("out/**/*.*")) / 10**6
    now, then = (sorted(runs[source], key=lambda run: run.seconds)[REPEATS // 2] for source in sources)
    yield from figures("campaign resolve --report, on Europe 1941", now, then, times_as_fast=3, megabytes=400)
    yield Figure("  times less processor time", then.processor_seconds / now.processor_seconds, "×")
    yield Figure("  the folder", megabytes[sources[0]], "MB", at_most=25)
    yield Figure("  the folder by release 1.0.0", megabytes[sources[1]], "MB")
    yield Figure("The same with --maps whole --map-width 2400", smaller.seconds, "s")
    yield Figure("  the folder", small, "MB")
