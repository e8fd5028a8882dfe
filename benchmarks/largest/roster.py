"""The skirmish commands on a roster at every limit, with the address space capped at 1 GB. It needs Linux."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.large_rosters import large_roster
from benchmarks.largest.reports import CAPPED
from benchmarks.release import TODAY, Cost, cost
from benchmarks.timing import Figure

# `{units}` chooses as many sheets as one PDF may hold.
_COMMANDS = {
    "check": "skirmish check {folder}/roster.toml",
    "morale": "skirmish morale {folder}/roster.toml --out {folder}/next.toml",
    "picture": "skirmish picture {folder}/roster.toml --out {folder}/table.png",
    "sheet": "skirmish sheet {folder}/roster.toml --out {folder}/sheets.pdf {units}",
    "table export": "table export roster {folder}/roster.toml --out {folder}/roster.xlsx",
    "table import": "table import roster {folder}/roster.xlsx --into {folder}/roster.toml --out {folder}/read.toml",
}


def run() -> Iterator[Figure]:
    for name, small, large in zip(_COMMANDS, _costs(0.1), _costs(1), strict=True):
        yield Figure(f"{name}, a roster at every limit", large.seconds, "s")
        yield Figure("  peak memory", large.megabytes, "MB", at_most=1000)
        yield Figure("  against a tenth: time", large.processor_seconds / small.processor_seconds, "×", at_most=12)
        yield Figure("  against a tenth: memory", large.megabytes / small.megabytes, "×", at_most=12)


def _costs(share: float) -> Iterator[Cost]:
    units = " ".join(f"--unit u{number}" for number in range(round(50 * share)))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "roster.toml").write_text(large_roster("squads", share), "utf-8")
        for command in _COMMANDS.values():
            words = command.replace("{units}", units).split()
            yield cost(TODAY, "-c", CAPPED, *(word.format(folder=folder) for word in words))
