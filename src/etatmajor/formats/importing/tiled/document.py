"""A map or a tileset in the shape of Tiled's JSON, whichever way it was saved."""

from typing import Any
from xml.etree.ElementTree import Element

from etatmajor.core import Message
from etatmajor.formats.importing.archives import Bundle, beside
from etatmajor.formats.importing.xml_and_json import Fields, parse_json, parse_xml
from etatmajor.formats.text import file_error
from etatmajor.formats.values import as_table

MOST_DEPTH = 50

_BEFORE = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # the first character, in any encoding
_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "wangcolor": "colors", "wangtile": "wangtiles"}


def read_document(bundle: Bundle, name: str) -> Fields:
    data, file = bundle.read(name), bundle.shown(name)
    if data.lstrip(_BEFORE).startswith(b"<"):
        return Fields(_converted(parse_xml(data, file), file, 0), file)
    if not data.strip():
        raise file_error(file, Message("the file is empty"))
    if not data.lstrip(_BEFORE).startswith(b"{"):
        raise file_error(file, Message("this is not one of Tiled's files, which are XML or JSON"))
    return Fields(Fields({"map": parse_json(data, file)}, file).need("map", as_table), file)


def find_file(bundle: Bundle, name: str, source: str) -> str | None:
    """The file that `name` refers to. Files that are sent together lose their folders."""
    path = beside(name, source)
    return bundle.find(path) or bundle.find(beside(name, path.rpartition("/")[2]))


def _converted(element: Element, file: str, depth: int) -> dict[str, Any]:
    if depth > MOST_DEPTH:
        raise file_error(file, Message("the file is nested too deeply"))
    lists: dict[str, list[Any]] = {}
    more: dict[str, Any] = {}
    for child in element:
        if child.tag == "data":
            more |= _data(child)
        elif child.tag == "image":
            more |= {"image": child.get("source", "")} | {f"image{key}": child.get(key) for key in ("width", "height")}
        elif child.tag == "tileoffset":
            more[child.tag] = child.attrib
        elif child.tag in ("polyline", "polygon"):
            points = (point.partition(",") for point in child.get("points", "").split())
            more[child.tag] = [{"x": x, "y": y} for x, _, y in points]
        elif child.tag in ("properties", "wangsets"):
            lists[child.tag] = [_converted(each, file, depth + 1) for each in child]
        elif child.tag in _LAYERS:
            lists.setdefault("layers", []).append(_converted(child, file, depth + 1) | {"type": _LAYERS[child.tag]})
        elif child.tag in _LISTS:
            lists.setdefault(_LISTS[child.tag], []).append(_converted(child, file, depth + 1))
    return element.attrib | lists | more


def _data(element: Element) -> dict[str, Any]:
    def cells(holder: Element) -> object:
        if element.get("encoding") == "csv":
            return (holder.text or "").replace(",", " ").split()
        return holder.text or "" if element.get("encoding") else [tile.get("gid", "0") for tile in holder]

    chunks = [chunk.attrib | {"data": cells(chunk)} for chunk in element.iterfind("chunk")]
    return element.attrib | ({"chunks": chunks} if chunks else {"data": cells(element)})
