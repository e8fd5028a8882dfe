"""Object templates: an object that names one gives only what differs from it."""

from dataclasses import replace

from etatmajor.core import Message, tidy
from etatmajor.formats.importing.archives import Bundle
from etatmajor.formats.importing.result import Warnings
from etatmajor.formats.importing.tiled.document import find_file, read_document
from etatmajor.formats.importing.tiled.tiles import Tiles
from etatmajor.formats.importing.xml_and_json import Fields, string


class Templates:
    def __init__(self, bundle: Bundle, name: str, tiles: Tiles) -> None:
        self._bundle, self._name, self._tiles = bundle, name, tiles
        self._read: dict[str, tuple[Fields, Tiles]] = {}
        self.missing: list[str] = []

    def completed(self, thing: Fields) -> tuple[Fields, Tiles]:
        """The whole object, and the tiles that its `gid` counts in: a template has a tileset of its own."""
        if not (source := thing.get("template", string, "")):
            return thing, self._tiles
        if not (found := find_file(self._bundle, self._name, source)):
            self.missing.append(tidy(source))
            return thing, self._tiles
        if found not in self._read:
            self._read[found] = self._template(found)
        base, tiles = self._read[found]
        own = {key: value for key, value in thing.data.items() if value != ""}
        return replace(thing, data={**base.data, "x": 0, "y": 0, **own}), self._tiles if "gid" in own else tiles

    def _template(self, name: str) -> tuple[Fields, Tiles]:
        read = read_document(self._bundle, name)
        # XML has a list where JSON has the one object and the one tileset.
        lists = {f"{key}s": [read.data[key]] for key in ("object", "tileset") if key in read.data}
        document = replace(read, data={**read.data, **lists})
        if not (objects := document.rows("objects")):
            raise document.error(Message("{key} is missing", key="object"))
        return objects[0], Tiles(document, self._bundle, name, Warnings())
