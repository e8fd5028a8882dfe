"""Reading a user's text file, whatever saved it."""

import math
from os import PathLike
from pathlib import Path

from etatmajor.core import InputError, Message, Problem

FilePath = str | PathLike[str]

MAX_MEGABYTES = 20
_UNMARKED = ("utf_16_le", "utf_16_be")  # with no byte-order mark, which almost any bytes can be read as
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


def decode(data: bytes, name: str = "", code_page: str = "cp1252") -> str:
    """From UTF-8, UTF-16, UTF-32 or the code page. Line ends become "\\n"."""
    text = data.decode() if data.isascii() and b"\0" not in data else _likeliest_text(data, code_page)
    if text is None or data.startswith(_NOT_TEXT) or text.startswith("ï»¿"):  # the last is UTF-8 that was damaged
        raise file_error(name, Message("this is not a text file; save it as plain text (UTF-8)"))
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def _likeliest_text(data: bytes, code_page: str) -> str | None:
    from charset_normalizer import from_bytes

    allowed = ["utf_8", "utf_16", "utf_32", code_page, *_UNMARKED]
    found = from_bytes(data, cp_isolation=allowed, threshold=math.inf, language_threshold=2, preemptive_behaviour=False)
    # Not `found.best()`, which garbles "ÎLE" and refuses "235 à 89". A wrong reading takes more bytes in UTF-8.
    fits = [(len(str(each).encode()), str(each), each.encoding) for fit in found for each in (fit, *fit.submatch)]
    texts = (text for size, text, encoding in sorted(fits) if encoding not in _UNMARKED or size <= len(data))
    return next((text for text in texts if "\0" not in text), None)
