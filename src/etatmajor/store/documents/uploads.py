"""Reading uploaded files as a document. A reader saves nothing, and is meant to run in a process of its own."""

import io
import re
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from etatmajor.core import InputError, Message
from etatmajor.formats.importing import Import
from etatmajor.formats.importing.archives import Archive, is_zip
from etatmajor.formats.importing.detection import understand
from etatmajor.formats.importing.result import POSITION
from etatmajor.formats.spreadsheets.exchange import Options, decode_table
from etatmajor.formats.spreadsheets.table_kind import G, Kind
from etatmajor.formats.supply.uploads import Find, bare
from etatmajor.formats.text import MAX_MEGABYTES, file_error
from etatmajor.reports.document import Document
from etatmajor.reports.language import Language
from etatmajor.reports.spreadsheets import table_document
from etatmajor.store.documents.content import Content, Data, Files

MOST_PARSED = 2  # megabytes: five times a position of 190 × 140 hexes and 3,000 units
MOST_UNPACKED = 10  # megabytes, of a workbook

MOST_SHOWN = 2000  # rows of a table


class Sent(NamedTuple):
    name: str  # empty for pasted text
    content: bytes
    others: Files  # sent with it, by `safe_name`
    stored: Files  # of the document that it goes into
    options: Data  # the other fields of the form
    language: str


class Upload(NamedTuple):
    name: str
    content: Content
    summary: Document
    kinds: Sequence[Data] = ()  # of a VASSAL save: its kinds of piece, to be corrected
    players: Sequence[Data] = ()  # of a TripleA map: its players, whose sides may be changed
    sides: Sequence[str] = ()  # the two that they may be given


def table_upload(table: str, into: Content, sent: Sent) -> Upload:
    kind = into.table(table)
    assert kind
    result, summary = read_table(kind, sent)
    return Upload(sent.name, into.with_table(result, sent.stored), summary)


def read_table(kind: Kind[G], sent: Sent) -> tuple[G, Document]:
    given = sent.options
    options = Options(given.get("side", ""), given.get("replace", False), given["sheet"], sent.language)
    imported = decode_table(parsable(sent.content, sent.name), kind, options, sent.name)
    return imported.game, table_document(imported, Language(sent.language), MOST_SHOWN)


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


def own_zip(content: bytes, name: str) -> Find | None:
    """How to get at its files, if this is a zip that holds a position of ours."""
    if not is_zip(content):
        return None
    archive = Archive(io.BytesIO(content), name)
    inside = {bare(each): each for each in archive.names}
    if POSITION not in inside:
        return None
    return lambda file: archive.read(inside[file], MAX_MEGABYTES) if file in inside else None


def understand_upload(
    files: Files, remembered: Mapping[str, str], language: Language, sides: Mapping[str, Sequence[str]] | None = None
) -> Import:
    """The first file is read, and the others go with it. No message gives the path of their temporary folder."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        first, *others = (Path(folder, name) for name in files)
        module = next((path for path in others if first.suffix.lower() in (".vsav", ".vlog")), None)
        try:
            return understand(first, module, sides=sides, remembered=remembered, say=language.show)
        except InputError as error:
            problems = (replace(p, file=p.file.replace(folder, "").lstrip("/\\")) for p in error.problems)
            raise InputError(*problems) from None
