"""A what-if, and the whole command `supply trace --json`, on the monster map."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.release import both_sources, compare, cost, figures
from benchmarks.supply import monster
from benchmarks.timing import Figure
from etatmajor.formats.supply import write_position

# The median time of each: an HQ that moves far along the front, or a raider on a railway that is in use.
_WHAT_IFS = """
import gc, json, statistics, sys, time
from itertools import pairwise
from etatmajor import supply
from etatmajor.formats.supply import read_position
result = supply.trace(read_position(sys.argv[1]), "allies")
units = list(result.position.sides["allies"].units.values())
taken = {unit.hex for unit in units}
raids = [hex for line in result.stretches for hex in line if hex not in taken][::97]
changes = [supply.Move("allies", one.name, other.hex) for one, other in pairwise(units[14::150])]
changes += [supply.Add("axis", supply.Unit("Raider", hex)) for hex in raids]
def seconds(change):
    gc.collect()
    start = time.perf_counter()
    supply.what_if(result, change)
    return time.perf_counter() - start
print(json.dumps([statistics.median(seconds(change) for _ in range(5)) for change in changes]))
"""


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        write_position(monster(), path := Path(folder, "position.toml"))
        with both_sources() as sources:
            now, then = (sorted(json.loads(cost(source, "-c", _WHAT_IFS, path).output)) for source in sources)
        yield Figure(f"a what-if: the slowest of {len(now)} moves and raids", now[-1] * 1000, "ms", at_most=30)
        yield Figure("  by release 1.0.0", then[-1] * 1000, "ms")
        yield Figure("  times as fast", then[-1] / now[-1], "×", at_least=2.56)
        yield Figure("  the median of them", now[len(now) // 2] * 1000, "ms")
        yield Figure("  the median by release 1.0.0", then[len(then) // 2] * 1000, "ms")
        runs = compare("-m", "etatmajor", "supply", "trace", path, "--side", "allies", "--json", repeats=11)
        yield from figures("supply trace --json, the whole command", *runs, times_as_fast=1.4)
