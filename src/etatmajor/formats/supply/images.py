"""The scan that a map may name."""

from pathlib import Path

from etatmajor.core.errors import InputError
from etatmajor.core.messages import Message
from etatmajor.formats.pictures import check_picture
from etatmajor.formats.text import read_bytes
from etatmajor.formats.validation import Table
from etatmajor.formats.values import BadValue, Convert, expected, point
from etatmajor.supply.map import MapImage


def file_in(folder: Path | None) -> Convert[Path]:
    """A file named from the folder of the file being read. A text that came from no folder may name none."""

    def convert(value: object) -> Path:
        if not isinstance(value, str) or not value.strip() or "\0" in value:
            raise expected(Message("the name of a file"), value)
        if folder is None:
            raise BadValue(Message("this text comes from no folder, so it cannot name the file {file}", file=value))
        return folder / value.strip().replace("\\", "/")

    return convert


def read_image(table: Table, folder: Path | None) -> MapImage | None:
    path = table.get("image", file_in(folder))
    first, last = table.get("image_first", point), table.get("image_last", point)
    if any(key in table for key in ("image_first", "image_last")):
        for key in ("image", "image_first", "image_last"):
            if key not in table:
                table.complain(None, Message("{key} is missing", key=key))
    if first and last and (first[0] == last[0] or first[1] == last[1]):
        table.complain("image_last", Message("the first and last hex must differ both across and down the image"))
    if path is None:
        return None
    try:
        data = read_bytes(path)
        header = check_picture(data)
    except InputError as error:
        table.complain("image", error.problems[0].message)
        return None
    return MapImage(str(path.resolve()), data, header.media_type, header.size, first, last)
