"""Threats, reach and fixes as whole commands, by today's code and by release 1.0.0's."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.release import ROOT, TODAY, Cost, both_sources, cost, figures
from benchmarks.supply import monster, with_every_rule
from benchmarks.timing import Figure
from etatmajor.formats.supply import write_position

CUT_OFF = ROOT / "benchmarks" / "supply-116-out.toml"  # 2,660 hexes and 150 units a side, with the railway cut
_REACHING = {"an HQ": "7-14", "a unit of a formation": "7-1", "a lone unit": "7-10"}

# The search alone, once the position has been read and traced.
_REACH = """
import gc, sys, time
from etatmajor import supply
from etatmajor.formats.supply import read_position
gc.set_threshold(100_000)  # as the commands do
result = supply.trace(read_position(sys.argv[1]), "allies")
start = time.perf_counter()
supply.reach(result, sys.argv[2])
print(time.perf_counter() - start)
"""


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, both_sources() as sources:
        position = monster()
        write_position(position, plain := Path(folder, "plain.toml"))
        write_position(with_every_rule(position), full := Path(folder, "full.toml"))

        now, then = _both(sources, "threats", plain)
        yield from figures("supply threats, on 26,600 hexes", now, then, times_as_fast=4, megabytes=250)
        yield from _with_every_rule(then, "threats", full)
        for what, unit in _REACHING.items():
            now, then = _both(sources, "reach", plain, unit)
            yield from figures(f"supply reach for {what}", now, then, times_as_fast=5 if what == "an HQ" else None)
            ours, theirs = (float(cost(source, "-c", _REACH, plain, unit).output) for source in sources)
            yield Figure("  the search alone, times as fast", theirs / ours, "×", at_least=5)
            yield from _with_every_rule(then, "reach", full, unit)

        whole = _command(TODAY, "fixes", CUT_OFF)
        out = list(json.loads(whole.output)["fixes"])
        yield Figure(f"supply fixes for {len(out)} units that are out", whole.seconds, "s", at_most=10)
        # Release 1.0.0 takes several minutes for them all.
        yield from figures(
            "supply fixes for 4 of them", *(_command(own, "fixes", CUT_OFF, *out[::29]) for own in sources)
        )


def _command(source: Path, name: str, path: Path, *more: str) -> Cost:
    return cost(source, "-m", "etatmajor", "supply", name, path, "--side", "allies", "--json", *more)


def _both(sources: tuple[Path, Path], name: str, path: Path, *more: str) -> tuple[Cost, Cost]:
    now, then = (_command(source, name, path, *more) for source in sources)
    if json.loads(now.output) != json.loads(then.output):
        raise AssertionError(f"{name} differs from release 1.0.0's")
    return now, then


def _with_every_rule(then: Cost, name: str, path: Path, *more: str) -> Iterator[Figure]:
    """Release 1.0.0 cannot read that position."""
    now = _command(TODAY, name, path, *more)
    yield Figure("  with every rule of S14 to S17 in use", now.seconds, "s")
    yield Figure("    times as fast as release 1.0.0 without them", then.seconds / now.seconds, "×")
    yield Figure("    peak memory", now.megabytes, "MB", at_most=250)
