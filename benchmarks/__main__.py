import importlib
import os
import pkgutil
import platform
import sys

import benchmarks

names = [
    module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name not in ("__main__", "timing")
]
if unknown := set(sys.argv[1:]) - set(names):
    sys.exit(f"No benchmark named {', '.join(sorted(unknown))}. There are: {', '.join(names)}")

print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
for name in sys.argv[1:] or names:
    print(f"\n{name}")
    for figure in importlib.import_module(f"benchmarks.{name}").run():
        print(f"  {figure}", flush=True)
