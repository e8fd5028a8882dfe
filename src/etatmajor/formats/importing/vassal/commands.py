"""From a save's bytes to its commands. They can hold passwords, so no message here quotes one."""

import contextlib
import io
import lzma
import re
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
    text: str = field(repr=False)
    module: str = ""  # the name and version that it was made with, where it says
    version: str = ""


def is_save(head: bytes) -> bool:
    return head.replace(b"\0", b"").lstrip(_BEFORE).startswith((_HEX, _RAW, _BEGIN, b"LOG\t"))


def read_save(bundle: Bundle, name: str, warnings: Warnings) -> Save:
    file, data = bundle.shown(name), bundle.read(name, MOST_BINARY)
    if is_zip(data):
        bundle, name = Archive(io.BytesIO(data), file), SAVED_GAME
        if not (found := bundle.find(name)):
            raise file_error(file, Message("this zip holds no saved game, so it is not a VASSAL save or log"))
        data = bundle.read(found, MOST_BINARY)
    elif name == SAVED_GAME:
        file = bundle.label
    if not data:
        raise file_error(file, Message("the file is empty"))
    if data.startswith((_RAW, _XZ)):
        warnings.append(Message("this save is in a form known only from drafts of VASSAL 3.8: check the result"))
    text = _plain_text(data, file)
    if about := name.endswith(SAVED_GAME) and bundle.find(beside(name, "moduledata")):
        described = bundle.read(about)
        with contextlib.suppress(InputError):  # the game is whole without it
            root = parse_xml(described, file)
            return Save(file, text, tidy(root.findtext("name", "")), tidy(root.findtext("version", "")))
        warnings.append(Message("the save's note of its module cannot be read, so the versions were not compared"))
    return Save(file, text)


def _plain_text(data: bytes, file: str) -> str:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # saved again from an editor, as UTF-16
        data = decode(data, file).encode()
    data = data.lstrip(_BEFORE)
    try:
        if data.startswith(_XZ):
            inflater = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=MOST_BINARY * 2**20)
            data = inflater.decompress(data, MOST_BINARY * 2**20)
            if not inflater.eof:
                large = Message("the file is larger than the limit of {limit} MB", limit=MOST_BINARY)
                raise damaged(file) if inflater.needs_input else file_error(file, large)
        elif data.startswith((_HEX, _RAW)):
            keyed = data[5:]
            if data.startswith(_HEX):
                # A mail wraps its long line, even within a pair.
                keyed = bytes.fromhex(keyed.replace(b"\r", b"").replace(b"\n", b"").rstrip(b"\x1a").decode())
            data = keyed[1:].translate(bytes(byte ^ keyed[0] for byte in range(256)))
            data = data.replace(b"\0", b"")  # Java allows it in a note or a label
    except (ValueError, IndexError, lzma.LZMAError):
        raise damaged(file) from None
    try:
        return decode(data).strip()
    except InputError:
        raise damaged(file) from None


def damaged(file: str) -> InputError:
    return file_error(file, Message("the save is damaged or incomplete, or in a form that etatmajor does not know"))


def commands(save: Save) -> Iterator[tuple[str, bool]]:
    """Each command of a save in turn, and whether it opens a step of a log."""
    if save.text.count(_ESCAPE) > MOST_COMMANDS:
        raise file_error(save.file, Message("the file has more than the limit of {most} elements", most=MOST_COMMANDS))
    waiting = [(save.text, 0)]
    while waiting:
        command, depth = waiting.pop()
        if depth > MOST_NESTING:
            raise file_error(save.file, Message("the file is nested too deeply"))
        if _ESCAPE in command:
            waiting += [(part, depth + 1) for part in reversed(split(command, _ESCAPE))]
        else:
            yield command.removeprefix("LOG\t"), command.startswith("LOG\t")


def split(text: str, delimiter: str) -> list[str]:
    """A backslash escapes the delimiter and nothing else. A token loses one pair of single quotes."""
    escaped = "\\" + delimiter
    if escaped in text:
        # No text has a NUL, and this is several times quicker than a pattern that looks behind.
        tokens = [token.replace("\0", delimiter) for token in text.replace(escaped, "\0").split(delimiter)]
    else:
        tokens = text.split(delimiter)
    if "'" not in text:
        return tokens
    return [token[1:-1] if len(token) > 1 and token[0] == token[-1] == "'" else token for token in tokens]


@lru_cache(maxsize=4096)
def whole_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,10}", text) else None
