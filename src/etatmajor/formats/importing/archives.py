"""A folder or a zip, read with limits. Nothing is extracted, and no name in it leads outside it."""

import os
import posixpath
import re
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO

from etatmajor.core import Message
from etatmajor.formats.importing.wrong_files import why_wrong_file
from etatmajor.formats.text import file_error, system_cause

HEAD = 2**16  # bytes
MOST_FILES = 100_000
MOST_TEXT, MOST_BINARY, MOST_IN_ALL = 50, 200, 600  # megabytes: XML or JSON; a save or an image; one folder or zip

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError, OverflowError)


class Bundle(ABC):
    """The files of a folder or a zip. Their names are relative and have forward slashes."""

    def __init__(self, label: str) -> None:
        self.label = label
        self._spent = 0

    @property
    @abstractmethod
    def names(self) -> list[str]: ...

    @abstractmethod
    def find(self, name: str) -> str | None:
        """The file as it is spelled here. What was made on Windows may name it in another case."""

    @abstractmethod
    def _start(self, name: str, size: int) -> bytes: ...

    def shown(self, name: str) -> str:
        return str(Path(self.label, name))

    def head(self, name: str) -> bytes:
        """A file's first bytes, enough to tell its format."""
        return self._take(name, HEAD)

    def read(self, name: str, megabytes: int = MOST_TEXT) -> bytes:
        data = self._take(name, megabytes * 2**20 + 1)
        if len(data) > megabytes * 2**20:
            cause = Message("the file is larger than the limit of {limit} MB", limit=megabytes)
            raise file_error(self.shown(name), cause)
        if instead := why_wrong_file(data, name):
            raise file_error(self.shown(name), instead)
        return data

    def _take(self, name: str, size: int) -> bytes:
        data = self._start(name, size)
        self._spent += len(data)
        if self._spent > MOST_IN_ALL * 2**20:
            raise file_error(self.label, Message("its files are above the limit of {limit} MB", limit=MOST_IN_ALL))
        return data

    def _check_count(self, files: int) -> None:
        if files > MOST_FILES:
            raise file_error(self.label, Message("it holds more than the limit of {most} files", most=MOST_FILES))


class Folder(Bundle):
    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self._root = path.resolve()

    @cached_property
    def names(self) -> list[str]:
        found: list[str] = []
        for folder, folders, files in os.walk(self._root):
            folders[:] = [name for name in folders if not _is_litter(name)]
            paths = [Path(folder, name) for name in files if not _is_litter(name)]
            found += [path.relative_to(self._root).as_posix() for path in paths if self._holds(path)]
            self._check_count(len(found))
        return sorted(found)

    def find(self, name: str) -> str | None:
        if leads_out(name):
            return None
        path = self._root
        try:
            for part in _normal(name).split("/"):
                alike = (other for other in path.iterdir() if other.name.casefold() == part.casefold())
                path = path / part if (path / part).exists() else next(alike, path / part)
            return path.relative_to(self._root).as_posix() if self._holds(path) else None
        except (OSError, ValueError):
            return None

    def _holds(self, path: Path) -> bool:
        return os.path.isfile(path) and path.resolve().is_relative_to(self._root)  # noqa: PTH113 (never raises)

    def _start(self, name: str, size: int) -> bytes:
        with opened(self._root / name) as file:
            return file.read(min(size, os.fstat(file.fileno()).st_size))


class Archive(Bundle):
    def __init__(self, file: IO[bytes], label: str) -> None:
        super().__init__(label)
        with self._unzipping():
            self._zip = zipfile.ZipFile(file)
        entries = self._zip.infolist()
        self._check_count(len(entries))
        if outside := next((entry.filename for entry in entries if leads_out(entry.filename)), None):
            raise file_error(label, Message("the zip holds a path that leads out of it: {path}", path=outside[:200]))
        self._entries = {
            name: entry
            for entry in entries
            if not entry.filename.endswith(("/", "\\"))
            and not any(map(_is_litter, (name := _normal(entry.filename)).split("/")))
        }
        self._folded = {name.casefold(): name for name in self._entries}

    @property
    def names(self) -> list[str]:
        return sorted(self._entries)

    def find(self, name: str) -> str | None:
        name = _normal(name)
        return name if name in self._entries else self._folded.get(name.casefold())

    def _start(self, name: str, size: int) -> bytes:
        entry = self._entries[name]
        # zipfile cannot bound what the other methods expand to.
        if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            cause = Message("the zip is encrypted or packed in an unusual way; unzip it and give the folder")
            raise file_error(self.label, cause)
        with self._unzipping(), self._zip.open(entry) as file:
            return file.read(size)

    @contextmanager
    def _unzipping(self) -> Iterator[None]:
        try:
            yield
        except _ZIP_ERRORS:
            raise file_error(self.label, Message("the zip is damaged or incomplete; get a new copy")) from None


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise file_error(path, Message("there is no such file")) from None
    except OSError as error:
        raise file_error(path, Message("the file cannot be read: {why}", why=system_cause(error))) from None


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def beside(name: str, other: str) -> str:
    """The path of `other`, taken from the folder that holds `name`."""
    other = other.replace("\\", "/")
    return other if _is_absolute(other) else _normal(posixpath.join(posixpath.dirname(name), other))


def leads_out(name: str) -> bool:
    name = _normal(name)
    return _is_absolute(name) or name.split("/")[0] == ".."


def _is_absolute(name: str) -> bool:
    return bool(re.match(r"/|[A-Za-z]:", name))


def _normal(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/"))


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"
