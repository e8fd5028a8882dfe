"""Telling what a file, a folder or a zip holds, by its content. Only the importer that it needs is loaded."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from etatmajor.core import Message, argument_hint, fold
from etatmajor.core.imports import Import
from etatmajor.formats.importing.archives import HEAD, Archive, Bundle, Folder, is_zip, opened
from etatmajor.formats.importing.result import Say, some, stem
from etatmajor.formats.importing.vassal.commands import SAVED_GAME, is_save
from etatmajor.formats.importing.wrong_files import why_wrong_file
from etatmajor.formats.text import FilePath, file_error

_ROOTS = {"game": "triplea", "map": "tiled", "VASSAL": "module"}
_ROOT = re.compile(r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<![A-Z][^>\[]*(?:\[.*?\]\s*)?>\s*)*+<(\w+)", re.DOTALL)
_BUILD_FILES = ("buildFile.xml", "buildFile")
_SUFFIXES = (".xml", ".tmx", ".tmj", ".json", ".vsav", ".vlog")
_FILE, _MODULE, _SIDES = argument_hint("file"), argument_hint("module"), argument_hint("sides")


@dataclass(frozen=True)
class _Found:
    kind: str
    bundle: Bundle
    name: str


def understand(
    path: FilePath,
    module: FilePath | None = None,
    *,
    file: str | None = None,
    sides: Mapping[str, Sequence[str]] | None = None,
    remembered: Mapping[str, str] | None = None,
    say: Say = str,
) -> Import:
    """As `read_import`. `remembered` holds the texts of the user's files from an earlier import, by name."""
    with ExitStack() as stack:
        everything = _look(Path(path), stack)
        found, others = _choose(everything, path, file)
        if sides and found.kind != "triplea":
            raise file_error(path, Message("sides{hint} can be chosen only for a TripleA map", hint=_SIDES))
        if found.kind == "save":
            modules = _look(Path(module), stack) if module else everything
            build = _module([each for each in modules if each.kind == "module"], module, Path(path), stack)
            from etatmajor.formats.importing.vassal.position import import_vassal

            return import_vassal(found.bundle, found.name, build.bundle, build.name, remembered or {}, say)
        if found.kind == "tiled":
            from etatmajor.formats.importing.tiled.board import import_tiled

            result = import_tiled(found.bundle, found.name, say)
        else:
            from etatmajor.formats.importing.triplea.position import import_triplea

            result = import_triplea(found.bundle, found.name, sides or {})
    notes = [Message("a module{hint} is only for VASSAL saves, and was not used", hint=_MODULE)] if module else []
    if others:
        names = some(others)
        notes.append(Message("{name} was taken; other games{hint}: {names}", name=found.name, hint=_FILE, names=names))
    return replace(result, warnings=(*notes, *result.warnings))


def _look(path: Path, stack: ExitStack) -> list[_Found]:
    """All that can be imported there."""
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        return _search(Folder(path))
    with opened(path) as file:
        head = file.read(HEAD)
    if not head:
        raise file_error(path, Message("the file is empty"))
    if instead := why_wrong_file(head, path.name):
        raise file_error(path, instead)
    if is_zip(head):
        return _search(Archive(stack.enter_context(opened(path)), str(path)))
    if (kind := _kind(head)) is None:
        return []
    if kind == "triplea" and (games := path.absolute().parent).name.lower() == "games":  # its shapes are a folder up
        return [_Found(kind, Folder(games.parent), f"{games.name}/{path.name}")]
    return [_Found(kind, Folder(path.parent), path.name)]


def _search(bundle: Bundle) -> list[_Found]:
    found, others = [], []
    for name in bundle.names:
        last = name.rpartition("/")[2]
        if last == SAVED_GAME or last.lower().endswith((".vsav", ".vlog")):
            found.append(_Found("save", bundle, name))
        elif last in _BUILD_FILES or last.lower().endswith(_SUFFIXES):
            if kind := _kind(head := bundle.head(name)):
                found.append(_Found(kind, bundle, name))
            elif instead := why_wrong_file(head, name):
                others.append(file_error(bundle.shown(name), instead))
    if others and not found:
        raise others[0]
    return found


def _kind(head: bytes) -> str | None:
    if is_save(head):
        return "save"
    text = head.replace(b"\0", b"").decode("ascii", "ignore")  # whatever its encoding
    if root := _ROOT.match(text):
        return _ROOTS.get(root[1])
    is_map = text.lstrip().startswith("{") and re.search(r'"(?:layers|hexsidelength|staggeraxis)"\s*:', text)
    return "tiled" if is_map else None


def _choose(everything: list[_Found], path: FilePath, wanted: str | None) -> tuple[_Found, list[str]]:
    """What to import, and the other games on the same TripleA map."""
    found = [each for each in everything if each.kind != "module"]
    if not found and everything:
        raise file_error(path, Message("this is a VASSAL module; give it{hint} with a save or a log", hint=_MODULE))
    if not found:
        raise file_error(path, Message("no TripleA map, Tiled map, or VASSAL save or log was recognised here"))
    names = [each.name for each in found]
    if wanted:
        typed = fold(wanted.replace("\\", "/"))
        exact = [each for each in found if fold(each.name) == typed]
        found = exact or [e for e in found if fold(e.name).endswith(f"/{typed}") or fold(stem(e.name)) == typed]
        if not found:
            cause = Message("{name} is not here; choose{hint} from {names}", name=wanted, hint=_FILE, names=some(names))
            raise file_error(path, cause)
    one_map = all(each.kind == "triplea" and _folder(each) == _folder(found[0]) for each in found)
    if len(found) > 1 and not one_map:
        cause = Message("several files could be imported; give only one{hint}: {names}", hint=_FILE, names=some(names))
        raise file_error(path, cause)
    return found[0], [each.name for each in found[1:]]


def _module(found: list[_Found], given: FilePath | None, save: Path, stack: ExitStack) -> _Found:
    """The one given, else the one in the same zip or folder as the save."""
    if not found and not given:
        folder = save if save.is_dir() else save.parent
        near = [*folder.glob("*.vmod"), *(path for name in _BUILD_FILES if (path := folder / name).is_file())]
        found = [each for each in _look(near[0], stack) if each.kind == "module"] if len(near) == 1 else []
    if not found and given:
        raise file_error(given, Message("this is not a VASSAL module (.vmod) or its build file"))
    if len(set(map(_folder, found))) != 1:
        raise file_error(save, Message("a VASSAL save needs its module: give the .vmod file too{hint}", hint=_MODULE))
    return found[-1]  # buildFile.xml, if the former buildFile was left beside it


def _folder(found: _Found) -> str:
    return found.name.rpartition("/")[0]
