"""An export's zip file, opened for reading. See docs/campaign-journal.md."""

import json
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from etatmajor.core import InputError, Message
from etatmajor.formats.text import FilePath, file_error, system_cause

PRODUCT = "etatmajor campaign"
FORMAT = 2  # it rises when a state gains a key, or an older release would call the export altered
MOST_MEGABYTES, MOST_MEGABYTES_EACH = 1000, 25  # unpacked: the whole, and any one blob or entry

MALFORMED = (ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError)
_UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
_MOST_BYTES = MOST_MEGABYTES_EACH * 2**20
_MOST_BLANK_LINES = 100_000


class Archive:
    """It is only ever read by the names that we expect, so nothing in it reaches the disk."""

    def __init__(self, path: FilePath) -> None:
        self._path = path
        if not Path(path).is_file():
            raise self.error(Message("there is no such file"))
        with self._reading():
            self._zip = zipfile.ZipFile(path)
        self._names = set(self._zip.namelist())
        if sum(member.file_size for member in self._zip.infolist()) > MOST_MEGABYTES * 2**20:
            self._zip.close()
            raise self._too_large()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def error(self, cause: Message) -> InputError:
        return file_error(self._path, cause)

    def manifest(self) -> dict[str, Any]:
        content = self._read("manifest.json")
        kinds: dict[str, Any] = {"name": str, "side": str | None, "entries": int, "hash": str}
        try:
            manifest: dict[str, Any] = json.loads(content)
            ours, newer = manifest["product"] == PRODUCT, manifest["format"] > FORMAT
            good = ours and (newer or all(isinstance(manifest[key], kind) for key, kind in kinds.items()))
        except MALFORMED:
            good = False
        if not good:
            raise self.error(Message("its manifest.json is damaged, or not that of a campaign"))
        if newer:
            raise self.error(
                Message("format {found} comes from a newer etatmajor; please upgrade", found=manifest["format"])
            )
        return manifest

    def lines(self) -> Iterator[bytes]:
        """Those of the journal, one at a time: that of a long campaign is large."""
        self._require("journal.jsonl")
        blank = 0
        with self._reading(), self._zip.open("journal.jsonl") as member:
            while (line := member.readline(_MOST_BYTES + 1)) and len(line) <= _MOST_BYTES:
                if line.strip():
                    yield line
                elif (blank := blank + 1) > _MOST_BLANK_LINES:
                    break
        if line:
            raise self._too_large()

    def blob_names(self) -> list[str]:
        names = (name.removeprefix("blobs/") for name in self._names if name.startswith("blobs/"))
        return sorted(filter(None, names))

    def find_blob(self, name: str) -> bytes | None:
        return self._read(f"blobs/{name}") if f"blobs/{name}" in self._names else None

    def _read(self, name: str) -> bytes:
        self._require(name)
        with self._reading(), self._zip.open(name) as member:
            content = member.read(_MOST_BYTES + 1)  # whatever size its header claims
        if len(content) > _MOST_BYTES:
            raise self._too_large()
        return content

    def _require(self, name: str) -> None:
        if name not in self._names:
            raise self.error(Message("this is not a whole export of a campaign: it has no {name}", name=name))

    def _too_large(self) -> InputError:
        cause = Message(
            "unpacked, it is above the limit of {all} MB, or {each} MB for one part",
            all=MOST_MEGABYTES,
            each=MOST_MEGABYTES_EACH,
        )
        return self.error(cause)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _UNREADABLE as error:
            cause = Message("this is not a zip file, or it is damaged ({why})", why=system_cause(error))
            raise self.error(cause) from None


def holds_other_export(path: FilePath, name: str, side: str | None) -> bool:
    """Whether a file is there that is not an earlier export of the same thing, and so must not be replaced."""
    if not Path(path).exists():
        return False
    try:
        with Archive(path) as archive:
            manifest = archive.manifest()
    except InputError:
        return True
    return (manifest["name"], manifest["side"]) != (name, side)
