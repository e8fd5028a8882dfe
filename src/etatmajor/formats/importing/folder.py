"""The folder that an import goes to. It can take the next import too, and what the user changed in it is never lost."""

import contextlib
import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from etatmajor.core import Message, Problem, refuse
from etatmajor.core.imports import Import
from etatmajor.formats.importing.detection import understand
from etatmajor.formats.importing.result import MAP, Say
from etatmajor.formats.importing.vassal.kinds import KINDS
from etatmajor.formats.output import write_files
from etatmajor.formats.text import FilePath, decode, read_bytes, read_text

RECORD = ".imported.json"  # the digest of each file as the last import made it


def read_import(
    path: FilePath,
    *,
    module: FilePath | None = None,
    file: str | None = None,
    folder: FilePath | None = None,
    say: Say = str,
    sides: Mapping[str, Sequence[str]] | None = None,
) -> Import:
    """Read a TripleA map, a Tiled map, or a VASSAL save with its `module`. Only `write_import` writes.

    `file` chooses among several in a folder or zip. `folder` is where the import will go: what the user has written
    there about the same VASSAL game is carried on. `say` words the comments of the files, as `Language.show` does.
    `sides` gives the players or alliances of each side of a TripleA map, as in `{"axis": ["Germany"], "allies": […]}`.
    """
    kept = [Path(folder, name) for name in (KINDS, MAP)] if folder else []
    remembered = {each.name: read_text(each) for each in kept if os.path.isfile(each)}  # noqa: PTH113 (never raises)
    return understand(path, module, file=file, sides=sides, remembered=remembered, say=say)


def write_import(found: Import, folder: FilePath) -> list[Path]:
    """Write its files, all or none. Returns those that changed."""
    record = _read_record(Path(folder, RECORD))
    files: dict[Path, str | bytes] = {}
    problems = []
    for name, content in found.files.items():
        path, new = Path(folder, name), content.encode() if isinstance(content, str) else content
        old = read_bytes(path) if os.path.exists(path) else None  # noqa: PTH110 (never raises)
        if old is None:
            files[path] = new
        elif name in found.revised and decode(old, str(path)) == found.revised[name]:
            files |= {path: new} if content != found.revised[name] else {}
        elif _digest(new) in (_digest(old), record.get(name)):
            pass  # it brings nothing new, so the user's changes stand
        elif _digest(old) == record.get(name):
            files[path] = new
        else:
            cause = Message("importing would lose what is in this file; choose another folder, or rename the file")
            problems.append(Problem(cause, file=str(path)))
        record[name] = _digest(new)
    refuse(problems)
    write_files(files | {Path(folder, RECORD): json.dumps(record, indent=1)})
    return list(files)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_record(path: Path) -> dict[str, object]:
    """Without one, every file there counts as the user's."""
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(record := json.loads(read_text(path)), dict):
            return record
    return {}
