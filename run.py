"""Set up a private environment in .venv, then run etatmajor in it.

python3 run.py demo            any etatmajor command, with its arguments
python3 run.py test            every test; further arguments go to pytest
python3 run.py quick           the tests that are not marked slow, for daily work
python3 run.py check           ruff, mypy and the import layers
python3 run.py bench           the benchmarks; name some to run only those
python3 run.py trial           the trials of load and faults, likewise
"""

# This file must still parse on an old Python, to tell its user to upgrade.
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
TOOLS = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(TOOLS / "python")
TASKS = {
    "test": ("dev", [[PYTHON, "-m", "pytest", "-n", "auto", "--dist", "worksteal"]]),
    "quick": ("dev", [[PYTHON, "-m", "pytest", "-n", "auto", "-m", "not slow"]]),
    "bench": ("bench", [[PYTHON, "-m", "benchmarks"]]),
    "trial": ("dev", [[PYTHON, "-m", "trials"]]),
    "check": (
        "dev",
        [
            [PYTHON, "-m", "ruff", "check", "."],
            [PYTHON, "-m", "ruff", "format", "--check", "."],
            [PYTHON, "-m", "mypy"],
            [str(TOOLS / "lint-imports")],
        ],
    ),
}


def install(name: str) -> None:
    """Install from a lock file, unless that was done here and nothing has changed since."""
    lock, stamp = ROOT / "requirements" / (name + ".txt"), HOME / (name + ".stamp")
    digest = hashlib.sha256(lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).digest()
    if stamp.exists() and stamp.read_bytes() == digest:
        return
    print("Installing into .venv; this takes a minute, once.", file=sys.stderr)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    try:
        if not any(TOOLS.glob("pip*")):
            venv.create(HOME, with_pip=True, clear=True)
        subprocess.run([*pip, "--requirement", str(lock)], check=True, stdout=sys.stderr)
        subprocess.run([*pip, "--no-deps", "--no-build-isolation", "-e", str(ROOT)], check=True, stdout=sys.stderr)
        subprocess.run([PYTHON, "-m", "compileall", "-q", str(ROOT / "src")], check=True, stdout=sys.stderr)
    except (subprocess.CalledProcessError, OSError):
        sys.exit(
            "The installation failed. Check the network, delete the .venv folder and try again.\n"
            "On Debian or Ubuntu, Python needs the package python3-venv."
        )
    stamp.write_bytes(digest)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("etatmajor needs Python 3.11 or later: https://www.python.org/downloads/")
    if not arguments or arguments[0] not in TASKS:
        install("run")
        return subprocess.call([PYTHON, "-m", "etatmajor", *arguments])
    lock, commands = TASKS[arguments[0]]
    install(lock)
    failures = [command for command in commands if subprocess.call([*command, *arguments[1:]], cwd=ROOT)]
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
