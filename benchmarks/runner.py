"""Running the modules of `benchmarks` or `trials`. Each has a `run` that yields its figures."""

import importlib
import os
import platform
import sys
from collections.abc import Sequence


def run_modules(package: str, names: Sequence[str]) -> int:
    """Those named on the command line, or all. Return how many aims were missed."""
    if unknown := set(sys.argv[1:]) - set(names):
        sys.exit(f"There is no {', '.join(sorted(unknown))}. The choices are: {', '.join(names)}")
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    missed = 0
    for name in sys.argv[1:] or names:
        print(f"\n{name}", flush=True)
        for figure in importlib.import_module(f"{package}.{name}").run():
            print(f"  {figure}", flush=True)
            missed += not isinstance(figure, str) and figure.missed  # a text says what was skipped
    print(f"\nAims missed: {missed}")
    return missed
