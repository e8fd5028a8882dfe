"""Compile the translations into the wheel. A checkout reads the .po files themselves."""

import tempfile
from pathlib import Path
from typing import Any

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileTranslations(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        source = Path(self.root, "src")
        for number, path in enumerate(sorted(source.rglob("*.po"))):
            compiled = Path(self.scratch.name, f"{number}.mo")
            with path.open("rb") as catalogue, compiled.open("wb") as output:
                write_mo(output, read_po(catalogue))
            build_data["force_include"][str(compiled)] = path.relative_to(source).with_suffix(".mo").as_posix()

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
