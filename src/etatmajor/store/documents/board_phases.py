"""A supply phase that was run on a board. It is kept in files of the document, so that a step does not grow with each.

Its file is compressed JSON: the `pieces` as they stood, the name of the file with their `map`, and the results, which
are `statuses` by unit, `tokens` by dump and `attrition` by hex. Phases on the same map share that map's file.
"""

import hashlib
import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from etatmajor import supply
from etatmajor.formats.canonical_json import plain
from etatmajor.formats.supply import stored
from etatmajor.store.documents.content import Files
from etatmajor.supply import Map, Status, Trace

Fetch = Callable[[str], Files]  # a file of the document, by its name


class Listed(NamedTuple):
    side: str  # as it was named then
    file: str


@dataclass(frozen=True)
class Phase:
    side: str
    data: Mapping[str, Any]
    map: Map

    @property
    def statuses(self) -> Mapping[str, Status]:
        statuses: Mapping[str, Status] = self.data["statuses"]
        return statuses

    @cached_property
    def trace(self) -> Trace:
        """The paths are searched again. What was spent, rolled and lost is as it was recorded."""
        checks = self.data["attrition"].items()
        attrition = {hex: supply.Attrition(**own | {"units": tuple(own["units"])}) for hex, own in checks}
        result = supply.trace(stored.pieces_from_stored(self.data["pieces"], self.map), self.side)
        return replace(result, tokens=self.data["tokens"], attrition=attrition)


def record(result: Trace, map: str, pieces: str) -> tuple[Listed, Files]:
    """`map` and `pieces` are the stored texts of the position that was traced."""
    map_file, packed_map = _packed("map", map)
    data = {
        "map": map_file,
        "pieces": pieces,
        "statuses": {name: own.status for name, own in result.units.items()},
        "tokens": result.tokens,
        "attrition": result.attrition,
    }
    file, packed = _packed("phase", json.dumps(plain(data)))
    return Listed(result.side, file), {map_file: packed_map, file: packed}


def load(listed: Listed, fetch: Fetch, present_text: str, present: Map) -> Phase:
    """The board's `present` map is used if it is the same, as a large one is slow to decode."""
    data = json.loads(_unpacked(listed.file, fetch))
    same = data["map"] == _name("map", present_text)
    return Phase(listed.side, data, present if same else stored.map_from_stored(_unpacked(data["map"], fetch)))


def _name(kind: str, text: str) -> str:
    return f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:20]}"


def _packed(kind: str, text: str) -> tuple[str, bytes]:
    return _name(kind, text), zlib.compress(text.encode())


def _unpacked(name: str, fetch: Fetch) -> str:
    return zlib.decompress(fetch(name)[name]).decode()
