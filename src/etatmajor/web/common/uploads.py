"""Files that are sent together: in a zip of our own, or for the importers, which read from a folder."""

import io
import re
import tempfile
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from etatmajor.core.errors import InputError
from etatmajor.core.messages import Message
from etatmajor.formats.importing import Import
from etatmajor.formats.importing.archives import Archive, is_zip
from etatmajor.formats.importing.detection import understand
from etatmajor.formats.importing.result import POSITION
from etatmajor.formats.supply.uploads import Find, bare
from etatmajor.formats.text import MAX_MEGABYTES, file_error
from etatmajor.web.common.pages import language

MOST_PARSED = 2  # megabytes: five times a position of 190 × 140 hexes and 3,000 units
MOST_UNPACKED = 10  # megabytes, of a workbook

Files = Mapping[str, bytes]  # by `safe_name`; the first is the one to read, and the others go with it


def safe_name(name: str) -> str:
    """A name that is safe for a file in a folder of our own, on any system."""
    name = re.sub(r"[^\w .()-]", "_", bare(name))[-60:].strip(". ")
    return f"_{name}" if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)?(\..*)?", name) else name


def parsable(content: bytes, name: str) -> bytes:
    """A TOML file or a table that is small enough to be read in a few seconds."""
    if len(content) > MOST_PARSED * 2**20:
        cause = Message("the site reads such a file up to {most} MB; the commands take more", most=MOST_PARSED)
        raise file_error(name, cause)
    if _unpacked_size(content) > MOST_UNPACKED * 2**20:
        cause = Message("once unpacked, this workbook is above the limit of {limit} MB", limit=MOST_UNPACKED)
        raise file_error(name, cause)
    return content


def _unpacked_size(content: bytes) -> int:
    """Nothing for what is not a sound zip: its own reader will say so."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return sum(part.file_size for part in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError):
        return 0


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def own_zip(content: bytes, name: str) -> Find | None:
    """How to get at its files, if this is a zip that holds a position of ours."""
    if not is_zip(content):
        return None
    archive = Archive(io.BytesIO(content), name)
    inside = {bare(each): each for each in archive.names}
    if POSITION not in inside:
        return None
    return lambda file: archive.read(inside[file], MAX_MEGABYTES) if file in inside else None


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
