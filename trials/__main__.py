import sys

from benchmarks.runner import run_modules

sys.exit(
    min(1, run_modules("trials", ["rush", "busy", "deadline", "faults", "upgrade", "files", "limits", "random_turns"]))
)
