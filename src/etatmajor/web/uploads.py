"""Handing uploaded files to the importers, which read from a folder."""

import re
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from etatmajor.core.errors import InputError
from etatmajor.formats.importing import Import
from etatmajor.formats.importing.recognise import understand
from etatmajor.formats.supply.packed import bare
from etatmajor.web.pages import language

Files = Mapping[str, bytes]  # by `safe_name`; the first is the one to read, and the others go with it


def safe_name(name: str) -> str:
    """A name that is safe for a file in a folder of our own, on any system."""
    name = re.sub(r"[^\w .()-]", "_", bare(name))[-60:].strip(". ")
    return f"_{name}" if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)?(\..*)?", name) else name


def understand_upload(files: Files, remembered: Mapping[str, str]) -> Import:
    """In a folder of its own, which the importers do not leave, and whose path no message gives."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        first, *others = (Path(folder, name) for name in files)
        module = next((path for path in others if first.suffix.lower() in (".vsav", ".vlog")), None)
        try:
            return understand(first, module, remembered=remembered, say=language().show)
        except InputError as error:
            problems = (replace(p, file=p.file.replace(folder, "").lstrip("/\\")) for p in error.problems)
            raise InputError(*problems) from None
