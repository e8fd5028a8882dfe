"""The files that a position may name: its map, and the scan of that map."""

from dataclasses import dataclass, replace
from pathlib import Path

from etatmajor.core import InputError, Message
from etatmajor.formats.pictures import check_picture
from etatmajor.formats.text import read_bytes, read_text
from etatmajor.formats.validation import Source, Table
from etatmajor.formats.values import BadValue, expected, point
from etatmajor.supply.map import MapImage


@dataclass(frozen=True)
class Folder:
    """That of the file being read. A text that came from no folder may name no file."""

    path: Path | None

    def find(self, value: object) -> Path:
        if not isinstance(value, str) or not value.strip() or "\0" in value:
            raise expected(Message("the name of a file"), value)
        if self.path is None:
            raise BadValue(Message("this text comes from no folder, so it cannot name the file {file}", file=value))
        return self.path / value.strip().replace("\\", "/")

    def map_file(self, path: Path) -> tuple[Source, str | None]:
        """Its content, and its full path if it has one."""
        return Source.from_toml(read_text(path), str(path)), str(path.resolve())

    def scan(self, path: Path) -> MapImage | None:
        data = read_bytes(path)
        return MapImage(str(path.resolve()), data, *check_picture(data))


def read_image(table: Table, folder: Folder) -> MapImage | None:
    path = table.get("image", folder.find)
    first, last = table.get("image_first", point), table.get("image_last", point)
    if any(key in table for key in ("image_first", "image_last")):
        for key in ("image", "image_first", "image_last"):
            if key not in table:
                table.complain(None, Message("{key} is missing", key=key))
    if first and last and (first[0] == last[0] or first[1] == last[1]):
        table.complain("image_last", Message("the first and last hex must differ both across and down the image"))
    try:
        scan = folder.scan(path) if path else None
    except InputError as error:
        table.complain("image", error.problems[0].message)
        return None
    return scan and replace(scan, first=first, last=last)
