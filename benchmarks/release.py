"""Timing a supply trace by today's code and by release 1.0.0's, each in a process of its own."""

import io
import os
import statistics
import subprocess
import sys
import zipfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "79743fa"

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


def release_source(folder: Path) -> Path | None:
    """The release's `src`, unpacked in this folder. None without git, or in a copy that lacks that commit."""
    try:
        archive = subprocess.run(
            ["git", "archive", "--format=zip", RELEASE, "src"], cwd=ROOT, capture_output=True, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder / "src"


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
