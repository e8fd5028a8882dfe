"""The memory of running processes, from /proc. It needs Linux."""

import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path


def own_peak(pid: int) -> float:
    """In MB, so far. The peak that its parent is given at its end would start from the parent's own."""
    if not (found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text(encoding="ascii"))):
        raise ProcessLookupError(f"process {pid} has ended")
    return int(found[1]) / 1024


def peak_megabytes(parent: int, done: threading.Event) -> float:
    """Of a process and its children together, sampled as they run. They map the same libraries, which count once."""
    peak = 0
    while not done.wait(0.02):
        with suppress(OSError):  # a process has just ended
            children = [pid for task in Path(f"/proc/{parent}/task").iterdir() for pid in _words(task / "children")]
            sizes = [list(map(int, _words(Path(f"/proc/{pid}/statm"))[1:3])) for pid in (parent, *children)]
            peak = max(peak, sum(whole - mapped for whole, mapped in sizes) + max(mapped for _, mapped in sizes))
    return peak * 4096 / 2**20


def megabytes_together(*arguments: object) -> float:
    """Of Python, run with these arguments."""
    command, done = [sys.executable, *map(str, arguments)], threading.Event()
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process,
        ThreadPoolExecutor() as pool,
    ):
        peak = pool.submit(peak_megabytes, process.pid, done)
        process.wait()
        done.set()
    assert process.returncode == 0
    return peak.result()


def _words(path: Path) -> list[str]:
    return path.read_text(encoding="ascii").split()
