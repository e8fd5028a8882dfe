"""Running the modules of `benchmarks` or `trials`. Each has a `run` that yields its figures."""

import importlib
import os
import pkgutil
import platform
import sys
from collections.abc import Sequence
from pathlib import Path


def run_modules(package: str, names: Sequence[str]) -> int:
    """Those named on the command line, or all. Return how many aims were missed.

    A name may be a folder of modules. `FOLDER.MODULE` then runs one of them.
    """
    names = [each for name in names for each in _modules(package, name)]
    asked = [each for name in sys.argv[1:] for each in _modules(package, name)]
    if unknown := set(asked) - set(names):
        sys.exit(f"There is no {', '.join(sorted(unknown))}. The choices are: {', '.join(names)}")
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    missed = 0
    for name in asked or names:
        print(f"\n{name}", flush=True)
        for figure in importlib.import_module(f"{package}.{name}").run():
            print(f"  {figure}", flush=True)
            missed += not isinstance(figure, str) and figure.missed  # a text says what was skipped
    print(f"\nAims missed: {missed}")
    return missed


def _modules(package: str, name: str) -> list[str]:
    folder = Path(__file__).parent.parent / package / name
    return [module.name for module in pkgutil.iter_modules([str(folder)], f"{name}.")] or [name]
