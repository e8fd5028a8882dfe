import sys

from benchmarks.runner import run_modules

sys.exit(min(1, run_modules("trials", ["rush", "busy", "deadline", "faults", "limits", "random_turns"])))
