"""A position whose map file and scan came with it, as in an upload. No name in it is looked for on the disk."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from etatmajor.core.messages import Message
from etatmajor.formats.pictures import check_picture, suffix
from etatmajor.formats.supply.reading import position_from
from etatmajor.formats.text import decode, file_error
from etatmajor.formats.toml import parse_toml
from etatmajor.formats.validation import Source
from etatmajor.formats.values import point
from etatmajor.supply import Map, Position
from etatmajor.supply.map import MapImage

Find = Callable[[str], bytes | None]  # a file that came with it, by its bare name


def bare(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2].strip()


def scan_from(data: bytes, name: str) -> MapImage:
    return MapImage("scan" + suffix(data), data, *check_picture(data, name))


def unpack_position(text: str, name: str, find: Find, notes: list[Message]) -> Position:
    """A missing scan is added to `notes`; a missing map is a refusal."""
    data = parse_toml(text, name)
    if not isinstance(linked := data.get("map"), str):
        return _with_scan(data, name, text, find, notes)
    if (content := find(linked := bare(linked))) is None:
        raise file_error(name, Message("its map is in {file}: send that file too, or a zip of both", file=linked))
    own = parse_toml(map_text := decode(content, linked), linked)
    costs = [own.get("costs", {}), data.pop("costs", {})]
    own["costs"] = costs[0] | costs[1] if all(isinstance(each, dict) for each in costs) else "?"
    if "map" not in own:
        own = {"format": own.pop("format", 1), "costs": own.pop("costs"), "map": own}
    del data["map"]
    return position_from(Source(data, name, text), on=_with_scan(own, linked, map_text, find, notes).map)


def _with_scan(data: dict[str, Any], name: str, text: str, find: Find, notes: list[Message]) -> Position:
    table = data["map"] if isinstance(data.get("map"), dict) else {}
    named = {key: table.pop(key) for key in ("image", "image_first", "image_last") if key in table}
    position = position_from(Source(data, name, text))
    return replace(position, map=_scanned(position.map, Source(named, name), find, notes)) if named else position


def _scanned(map: Map, source: Source, find: Find, notes: list[Message]) -> Map:
    file = bare(source.root.need("image", str) or "")
    first, last = source.root.get("image_first", point), source.root.get("image_last", point)
    if first and last and (first[0] == last[0] or first[1] == last[1]):
        cause = Message("the first and last hex must differ both across and down the image")
        source.root.complain("image_last", cause)
    source.check()
    if (content := find(file)) is None:
        notes.append(Message("the scan {file} was not sent, and is left out", file=file))
        return map
    scan = scan_from(content, file)
    return replace(map, image=replace(scan, first=first, last=last) if first and last else scan)
