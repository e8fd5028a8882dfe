"""A package's names that are imported when first used, so that a command loads only the code that it runs."""

import importlib
import sys
from collections.abc import Callable, Mapping


def lazy_names(package: str, names: Mapping[str, str]) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`. `names` gives, for each of its modules, the names that it defines."""
    modules = {name: f"{package}.{module}" for module, own in names.items() for name in own.split()}

    def find(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(modules[name]), name)

    return find, lambda: sorted({*vars(sys.modules[package]), *modules})
