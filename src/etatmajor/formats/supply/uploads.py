"""A position whose map file and scan came with it, as in an upload. No name in it is looked for on the disk."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from etatmajor.core import Message
from etatmajor.formats.pictures import check_picture, suffix
from etatmajor.formats.supply.named_files import Folder
from etatmajor.formats.supply.reading import position_from
from etatmajor.formats.text import decode, file_error
from etatmajor.formats.validation import Source
from etatmajor.supply import Position
from etatmajor.supply.map import MapImage

Find = Callable[[str], bytes | None]  # a file that came with it, by its bare name


def bare(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2].strip()


def scan_from(data: bytes, name: str) -> MapImage:
    return MapImage("scan" + suffix(data), data, *check_picture(data, name))


def unpack_position(text: str, name: str, find: Find, notes: list[Message]) -> Position:
    """A missing scan is added to `notes`; a missing map is a refusal."""
    return position_from(Source.from_toml(text, name), _Sent(Path(), name, find, notes))


@dataclass(frozen=True)
class _Sent(Folder):
    position_name: str
    content: Find
    notes: list[Message]

    def map_file(self, path: Path) -> tuple[Source, None]:
        if (content := self.content(file := bare(path.name))) is None:
            cause = Message("its map is in {file}: send that file too, or a zip of both", file=file)
            raise file_error(self.position_name, cause)
        return Source.from_toml(decode(content, file), file), None

    def scan(self, path: Path) -> MapImage | None:
        if (content := self.content(file := bare(path.name))) is None:
            self.notes.append(Message("the scan {file} was not sent, and is left out", file=file))
            return None
        return scan_from(content, file)
