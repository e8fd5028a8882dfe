"""Reading a user's text file, whatever saved it."""

import codecs
from os import PathLike
from pathlib import Path

from etatmajor.core.errors import InputError, Problem
from etatmajor.core.messages import Message

FilePath = str | PathLike[str]

MAX_MEGABYTES = 20
_MARKS = (  # UTF-32 first: its mark begins as that of UTF-16 does
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x1f\x8b")


def file_error(path: FilePath, cause: Message) -> InputError:
    return InputError(Problem(cause, file=str(path)))


def read_bytes(path: FilePath) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_MEGABYTES * 2**20 + 1)
    except FileNotFoundError:
        raise file_error(path, Message("there is no such file")) from None
    except (OSError, ValueError) as error:
        if Path(path).is_dir():
            raise file_error(path, Message("this is a folder, not a file")) from None
        raise file_error(path, Message("the file cannot be read: {why}", why=system_cause(error))) from None
    if len(data) > MAX_MEGABYTES * 2**20:
        raise file_error(path, Message("the file is larger than the limit of {limit} MB", limit=MAX_MEGABYTES))
    return data


def system_cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def read_text(path: FilePath) -> str:
    return decode(read_bytes(path), str(path))


def decode(data: bytes, name: str = "") -> str:
    """Read the byte-order mark, else UTF-8, else cp1252. Line ends become "\\n"."""
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
    raise file_error(name, Message("this is not a text file; save it as plain text (UTF-8)"))


def _encodings(data: bytes) -> list[str]:
    if data.startswith(_NOT_TEXT):
        return []
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return [encoding]
    # UTF-16 with no mark: most Latin letters have a zero for their other byte.
    for start, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if data[start::2].count(0) > len(data) * 0.35:
            return [encoding]
    return ["utf-8", "cp1252"]
