"""From a save's bytes to its commands. They can hold passwords, so no message here quotes one."""

import binascii
import codecs
import contextlib
import io
import lzma
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from etatmajor.core import InputError, Message, tidy
from etatmajor.formats.importing.archives import MOST_BINARY, Archive, Bundle, beside, is_zip
from etatmajor.formats.importing.result import Warnings
from etatmajor.formats.importing.xml_and_json import parse_xml
from etatmajor.formats.text import decode, file_error

SAVED_GAME = "savedGame"
MOST_COMMANDS = 500_000
MOST_NESTING = 200

_ESCAPE = "\x1b"
_BEFORE = b"\xef\xbb\xbf\xff\xfe \t\r\n"  # what an editor or a mail may put before the first command
_HEX, _RAW, _XZ, _BEGIN = b"!VCSK", b"!VOBS", b"\xfd7zXZ\0", b"begin_save"


@dataclass(frozen=True)
class Save:
    file: str
    commands: deque[str] = field(repr=False)  # `commands` empties it, since a save can take 200 MB
    module: str = ""  # the name and version that it was made with, where it says
    version: str = ""


def is_save(head: bytes) -> bool:
    return head.replace(b"\0", b"").lstrip(_BEFORE).startswith((_HEX, _RAW, _BEGIN, b"LOG\t"))


def read_save(bundle: Bundle, name: str, warnings: Warnings) -> Save:
    file = bundle.label if name == SAVED_GAME else bundle.shown(name)
    if is_zip(bundle.head(name)):
        file = bundle.shown(name)
        bundle, name = Archive(io.BytesIO(bundle.read(name, MOST_BINARY)), file), SAVED_GAME
        if not (name := bundle.find(name) or ""):
            raise file_error(file, Message("this zip holds no saved game, so it is not a VASSAL save or log"))
    found = _commands_in(_clear(bundle.read(name, MOST_BINARY), file, warnings), file)
    if about := name.casefold().endswith(SAVED_GAME.casefold()) and bundle.find(beside(name, "moduledata")):
        described = bundle.read(about)
        with contextlib.suppress(InputError):  # the game is whole without it
            root = parse_xml(described, file)
            return Save(file, found, tidy(root.findtext("name", "")), tidy(root.findtext("version", "")))
        warnings.append(Message("the save's note of its module cannot be read, so the versions were not compared"))
    return Save(file, found)


def _clear(data: bytes, file: str, warnings: Warnings) -> bytes:
    """Each step replaces `data`, so that no more than two copies exist at once."""
    if not data:
        raise file_error(file, Message("the file is empty"))
    if data.startswith((_RAW, _XZ)):
        warnings.append(Message("this save is in a form known only from drafts of VASSAL 3.8: check the result"))
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # saved again from an editor, as UTF-16
        data = decode(data, file).encode()
    data = data.lstrip(_BEFORE)
    try:
        if data.startswith(_XZ):
            data = _inflated(data, file)
        elif data.startswith((_HEX, _RAW)):
            is_hex, data = data.startswith(_HEX), data[5:]
            if is_hex:
                data = data.translate(None, b" \t\r\n")  # a mail wraps its long line, even within a pair
                data = binascii.unhexlify(data.rstrip(b"\x1a"))
            key, data = data[0], data[1:]
            data = data.translate(bytes(byte ^ key for byte in range(256)))
            data = data.replace(b"\0", b"")  # Java allows it in a note or a label
    except (ValueError, IndexError, lzma.LZMAError):
        raise damaged(file) from None
    try:
        data = decode(data).encode() if b"\0" in data else data  # UTF-16 with no mark
    except InputError:
        raise damaged(file) from None
    data = data.replace(b"\r\n", b"\n")
    data = data.replace(b"\r", b"\n")
    data = data.replace(codecs.BOM_UTF8, b"")
    data = data.rstrip(b"\x1a")
    return data.strip()


def _inflated(data: bytes, file: str) -> bytes:
    inflater = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=MOST_BINARY * 2**20)
    data = inflater.decompress(data, MOST_BINARY * 2**20)
    if not inflater.eof:
        large = Message("the file is larger than the limit of {limit} MB", limit=MOST_BINARY)
        raise damaged(file) if inflater.needs_input else file_error(file, large)
    return data


def _commands_in(data: bytes, file: str) -> deque[str]:
    """It is split as Latin-1, with a byte for each letter. As Unicode, one emoji would make it four times as large."""
    if data.count(_ESCAPE.encode()) > MOST_COMMANDS:
        raise file_error(file, Message("the file has more than the limit of {most} elements", most=MOST_COMMANDS))
    waiting, found = [(data.decode("latin-1"), 0)], deque[str]()
    del data
    while waiting:
        if (depth := waiting[-1][1]) > MOST_NESTING:
            raise file_error(file, Message("the file is nested too deeply"))
        if _ESCAPE in waiting[-1][0]:
            waiting += [(part, depth + 1) for part in reversed(split(waiting.pop()[0], _ESCAPE))]
        else:
            found.append(waiting.pop()[0])
    return found


def damaged(file: str) -> InputError:
    return file_error(file, Message("the save is damaged or incomplete, or in a form that etatmajor does not know"))


def commands(save: Save) -> Iterator[tuple[str, bool]]:
    """Each command of a save in turn, and whether it opens a step of a log."""
    while save.commands:
        command = _decoded(save.commands.popleft().encode("latin-1"), save.file)
        yield command.removeprefix("LOG\t"), command.startswith("LOG\t")


def _decoded(command: bytes, file: str) -> str:
    for encoding in ("utf-8", "cp1252"):  # old releases wrote in the system's code page
        with contextlib.suppress(UnicodeDecodeError):
            return command.decode(encoding)
    raise damaged(file)


def split(text: str, delimiter: str) -> list[str]:
    """A backslash escapes the delimiter and nothing else. A token loses one pair of single quotes."""
    escaped = "\\" + delimiter
    if escaped in text:
        # No text has a NUL, and this is several times quicker than a pattern that looks behind.
        text = text.replace(escaped, "\0")
    tokens, is_quoted, is_escaped = text.split(delimiter), "'" in text, "\0" in text
    del text  # it may be a whole save
    if is_escaped:
        tokens = [token.replace("\0", delimiter) for token in tokens]
    if not is_quoted:
        return tokens
    return [token[1:-1] if len(token) > 1 and token[0] == token[-1] == "'" else token for token in tokens]


@lru_cache(maxsize=4096)
def whole_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,10}", text) else None
