"""Measuring the same work by today's code and by release 1.0.0's, each in a process of its own. It needs Unix."""

import compileall
import io
import json
import os
import statistics
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import Figure

ROOT = Path(__file__).resolve().parent.parent
TODAY = ROOT / "src"
RELEASE = "79743fa"

# A child's peak memory starts from its parent's, so a small process stands between the benchmark and the work.
_MEASURE = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, encoding="utf-8")
seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
json.dump([seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, done.stdout], sys.stdout)
sys.exit(done.returncode)
"""

# For each line that it is sent, the processor time of a trace from a position just read.
_TIMER = """
import gc, sys, time
from dataclasses import replace
from etatmajor.formats.supply import read_position
from etatmajor.supply import trace
position = read_position(sys.argv[1])
for _ in sys.stdin:
    fresh = replace(position, map=replace(position.map, grid=replace(position.map.grid)))
    result = None
    gc.collect()
    start = time.process_time()
    result = trace(fresh, "allies")
    print(time.process_time() - start, flush=True)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    megabytes: float  # the peak resident size of the largest process
    output: str


@contextmanager
def both_sources() -> Iterator[tuple[Path, Path]]:
    """Today's `src` and the release's, both compiled. It needs git, and a clone that has the release's commit."""
    archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASE, "src"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        sources = TODAY, Path(folder, "src")
        for source in sources:
            compileall.compile_dir(source, quiet=1)
        yield sources


def cost(source: Path, *arguments: object, codes: tuple[int, ...] = (0,), variables: Mapping[str, str] = {}) -> Cost:
    """Run Python with these arguments, such as `"-m", "etatmajor", …`. It must exit with one of the codes."""
    command = [sys.executable, "-S", "-c", _MEASURE, sys.executable, *map(str, arguments)]
    environment = {**os.environ, "PYTHONPATH": str(source), **variables}
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    if done.returncode not in codes:
        raise RuntimeError(f"{command[5:]} exited with code {done.returncode}:\n{done.stderr}")
    return Cost(*json.loads(done.stdout))


def compare(*arguments: object, repeats: int = 3, codes: tuple[int, ...] = (0,)) -> tuple[Cost, Cost]:
    """The median run of today's code, and that of the release's. They take turns."""
    with both_sources() as sources:
        rounds = [[cost(source, *arguments, codes=codes) for source in sources] for _ in range(repeats)]
    now, then = (sorted(runs, key=lambda run: run.seconds)[repeats // 2] for runs in zip(*rounds, strict=True))
    return now, then


def figures(
    name: str,
    now: Cost,
    then: Cost,
    *,
    seconds: float | None = None,
    times_as_fast: float | None = None,
    megabytes: float | None = None,
) -> Iterator[Figure]:
    """The usual lines for one piece of work. The keywords are its aims."""
    yield Figure(name, now.seconds, "s", at_most=seconds)
    yield Figure("  by release 1.0.0", then.seconds, "s")
    yield Figure("  times as fast", then.seconds / now.seconds, "×", at_least=times_as_fast)
    yield Figure("  peak memory", now.megabytes, "MB", at_most=megabytes)
    yield Figure("  peak memory by release 1.0.0", then.megabytes, "MB")


def trace_seconds(files: Mapping[Path, Path], repeats: int = 15) -> list[float]:
    """The median time for each source folder to trace its position file. They take turns."""
    with ExitStack() as stack:
        timers = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-c", _TIMER, file],
                    env=os.environ | {"PYTHONPATH": str(source)},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    bufsize=0,
                )
            )
            for source, file in files.items()
        ]
        rounds = [list(map(_once, timers)) for _ in range(repeats)]
    return list(map(statistics.median, zip(*rounds, strict=True)))


def _once(timer: "subprocess.Popen[bytes]") -> float:
    assert timer.stdin
    assert timer.stdout
    timer.stdin.write(b"\n")
    return float(timer.stdout.readline())
