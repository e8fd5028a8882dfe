"""Rewrite the lock files in requirements/ from pyproject.toml. Needs uv; pass --upgrade for newer versions."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LOCKS = {"bench": ["build", "dev", "bench"], "dev": ["build", "dev"], "run": ["build"]}

for name, groups in LOCKS.items():
    command = ["uv", "pip", "compile", "pyproject.toml", "--universal", "--python-version", "3.11", "--quiet"]
    command += ["--no-annotate", "--custom-compile-command", "python scripts/lock.py", "-o", f"requirements/{name}.txt"]
    command += [f"--group={group}" for group in groups]
    # The three share one environment, so the smaller ones follow the largest.
    command += sys.argv[1:] if name == "bench" else ["--constraint", "requirements/bench.txt"]
    subprocess.run(command, cwd=ROOT, check=True)
