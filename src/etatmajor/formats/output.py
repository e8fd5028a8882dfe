"""Writing files so that a failure leaves the old ones whole."""

import contextlib
import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO

from etatmajor.core import InputError, Message
from etatmajor.formats.text import FilePath, file_error, system_cause

Content = str | bytes | Callable[[IO[bytes]], None]  # a function writes what is too large to hold
Files = Mapping[Path, Content]


def write_files(files: Files | Iterable[tuple[Path, Content]]) -> None:
    """Write every file beside its place, and only then move them all into place. On a failure, none changes."""
    drafts: dict[Path, Path] = {}
    old: dict[Path, Path] = {}
    new_folders: list[Path] = []
    path = Path()
    try:
        for path, content in files.items() if isinstance(files, Mapping) else files:
            target = path.resolve()  # a link stays a link
            if target.exists() and not target.is_file():
                raise file_error(path, Message("this is a folder, not a file"))
            new_folders += reversed([folder for folder in target.parents if not folder.exists()])
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.with_name(f".{target.name}.{os.getpid()}.part")
            _write(drafts[target], content, like=target)
        for path, draft in drafts.items():
            if len(drafts) > 1:  # a later file may be held by another program, so this one must be able to come back
                old[path] = draft.with_suffix(".old")
                with contextlib.suppress(FileNotFoundError):
                    path.replace(old[path])
            draft.replace(path)
    except BaseException as error:
        _put_back(old, drafts)
        _discard(list(drafts.values()), new_folders)
        if isinstance(error, OSError):
            raise unwritable(path, error) from None
        raise
    _discard(list(old.values()), [])


def write_new_files(files: Mapping[Path, str]) -> None:
    """Write files that the user will edit, such as an example: one that has been changed is never replaced."""
    for path, content in files.items():
        if os.path.isfile(path) and path.read_bytes() != content.encode():  # noqa: PTH113 (never raises)
            raise file_error(path, Message("a different file is already there; choose another folder, or remove it"))
    write_files(files)


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be written to, without making it."""
    existing = next(each for each in (folder.absolute(), *folder.absolute().parents) if os.path.exists(each))  # noqa: PTH110
    try:
        with scratch_folder(existing):
            pass
    except OSError as error:
        raise unwritable(folder, error) from None


@contextlib.contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private folder, removed afterwards.

    Not `tempfile`: on Windows it takes a denial for a name that is in use, and tries two billion more.
    """
    folder = parent / f".etatmajor-{os.urandom(8).hex()}"
    folder.mkdir(0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def path_from(folder: FilePath | None, file: str) -> str:
    """The way to a file, to write in one that is kept in `folder`. On Windows there is none between two drives."""
    with contextlib.suppress(ValueError):
        file = file if folder is None else os.path.relpath(file, folder)
    return Path(file).as_posix()


def unwritable(path: Path, error: OSError) -> InputError:
    return file_error(path, Message("the file cannot be written: {why}", why=system_cause(error)))


def _write(path: Path, content: Content, like: Path) -> None:
    with path.open("wb") as file:
        if like.exists():
            path.chmod(like.stat().st_mode)  # a file that was kept private stays so
        if callable(content):
            content(file)
        else:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())


def _put_back(old: Mapping[Path, Path], drafts: Mapping[Path, Path]) -> None:
    for path, aside in old.items():
        with contextlib.suppress(OSError):
            if not drafts[path].exists():
                path.replace(drafts[path])
            aside.replace(path)


def _discard(drafts: list[Path], folders: list[Path]) -> None:
    for draft in drafts:
        with contextlib.suppress(OSError):
            if os.name == "nt":  # it cannot remove a file that is read-only
                draft.chmod(stat.S_IWRITE)
            draft.unlink()
    for folder in reversed(folders):
        with contextlib.suppress(OSError):
            folder.rmdir()
