"""Threats, reach and fixes at the limits of a position file, with commands capped at 1 GB. It needs Linux."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.largest.reports import CAPPED
from benchmarks.largest.supply import crowded
from benchmarks.release import TODAY, Cost, cost
from benchmarks.timing import Figure
from etatmajor.formats.supply import write_position


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        tenth, whole = Path(folder, "tenth.toml"), Path(folder, "whole.toml")
        write_position(crowded(100, 500, 5000), tenth)  # a tenth as wide
        write_position(crowded(1000, 500, 50_000), whole)
        size, threats = "500,000 hexes, 50,000 units a side", _command("threats", whole)
        yield from _growth(f"{size}: threats", _command("threats", tenth), threats)
        # A longer railway has more hexes that cut it, and each cuts off more units.
        write_position(crowded(316, 158, 5000), short := Path(folder, "short.toml"))
        less, name = _command("threats", short), "  against a tenth whose railways are a third as long"
        yield Figure(f"{name}: time", threats.processor_seconds / less.processor_seconds, "×", at_most=12)
        yield Figure(f"{name}: output", len(threats.output) / len(less.output), "×")
        yield from _growth(f"{size}: an HQ's reach", *(_command("reach", path, "A0") for path in (tenth, whole)))
        yield from _figures(f"{size}: fixes for 40", _command("fixes", whole, *(f"A{n}" for n in range(1, 41))))

        write_position(crowded(50, 20, 100), tenth)
        write_position(crowded(125, 80, 1000), whole)
        name = "10,000 hexes, 1,000 units a side: fixes for all"
        yield from _growth(name, *(_command("fixes", path) for path in (tenth, whole)))


def _command(name: str, path: Path, *more: str) -> Cost:
    return cost(TODAY, "-c", CAPPED, "supply", name, path, "--side", "allies", "--json", *more)


def _figures(name: str, spent: Cost) -> Iterator[Figure]:
    yield Figure(name, spent.seconds, "s")
    yield Figure("  peak memory", spent.megabytes, "MB", at_most=1000)


def _growth(name: str, tenth: Cost, whole: Cost) -> Iterator[Figure]:
    yield from _figures(name, whole)
    yield Figure("  against a tenth: time", whole.processor_seconds / tenth.processor_seconds, "×", at_most=12)
    yield Figure("  against a tenth: memory", whole.megabytes / tenth.megabytes, "×", at_most=12)
