"""Commands on campaigns, orders, tables and imports at their limits, and at a tenth of them."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

from benchmarks import large_inputs as large
from benchmarks.release import TODAY, Cost, cost
from benchmarks.timing import Figure

# The cap is on the address space, which is stricter than one on resident memory.
_CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from etatmajor.cli.main import run
run()
"""
_RESOLVE = "campaign resolve position.toml --orders axis=axis.txt --orders allies=allies.txt --json --out next.toml"
_TOPIC = ["campaign resolve position.toml --orders axis=topic --json"]
CASES: dict[str, tuple[Callable[[Path, int], None], list[str]]] = {
    "5,000 regions and 2,500 battles": (
        large.battles,
        [
            _RESOLVE,
            "campaign settle next.toml --battle 2-1 --draw --json",
            "campaign suggest position.toml --side axis --level easy",
            "campaign create war --from position.toml",
            "campaign post war --side axis axis.txt",
            "campaign post war --side allies allies.txt",
            "campaign advance war --json",
            "campaign export war --side axis --out axis.zip",
        ],
    ),
    "5,000 voyages, flights and marches": (large.journeys, [_RESOLVE]),
    "30,000 orders, a thousand of them wrong": (large.mistakes, [_RESOLVE]),
    "A saved forum page of 6 MB": (large.topic("phpBB, saved", 14_000), _TOPIC),
    "A Discord export of 23,000 messages": (large.topic("Discord, JSON", 23_000), _TOPIC),
    "A table of a million cells": (large.tables, ["table import formations a.csv --into position.toml --json"]),
    "500,000 Tiled hexes": (large.tiled, ["import a.tmx --out out"]),
    "10,000 TripleA territories": (large.triplea, ["import map --out out"]),
    "50,000 VASSAL pieces in 200 MB": (large.vassal, ["import a.vsav --module buildFile --out out"]),
}


def run() -> Iterator[Figure | str]:
    for name, (make, commands) in CASES.items():
        yield name
        tenth, whole = (_costs(make, tenths, commands) for tenths in (1, 10))
        for command, small, full in zip(commands, tenth, whole, strict=True):
            yield Figure(f"  {' '.join(command.split()[:2])}", full.processor_seconds, "s")
            yield Figure("    against a tenth", full.processor_seconds / small.processor_seconds, "×", at_most=12)
            yield Figure("    peak memory", full.megabytes, "MB", at_most=min(1024, round(12 * small.megabytes)))


def _costs(make: Callable[[Path, int], None], tenths: int, commands: list[str]) -> list[Cost]:
    with tempfile.TemporaryDirectory() as folder:
        make(Path(folder), tenths)
        with chdir(folder), patch.dict(os.environ, ETATMAJOR_DATA="data", ETATMAJOR_DATABASE_URL=""):
            return [cost(TODAY, "-c", _CAPPED, *command.split()) for command in commands]
