"""What terrain each tile stands for."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from etatmajor.core import Message, argument_hint, fold, tidy
from etatmajor.formats.importing.archives import Bundle, beside, leads_out
from etatmajor.formats.importing.result import Warnings, stem
from etatmajor.formats.importing.terrain import kind_of, words
from etatmajor.formats.importing.tiled.document import MOST_DEPTH, read_document
from etatmajor.formats.importing.xml_and_json import Fields, integer, string
from etatmajor.formats.supply.values import cost
from etatmajor.supply.settings import MOBILITIES, Mobility

_TERRAIN_KEYS = {"terrain", "terreno", "biome", "bioma", "ground"}


@dataclass(frozen=True)
class Tile:
    name: str = ""  # empty if nothing says what it is
    kind: str | None = None  # the usual terrain that it is a sort of
    costs: dict[Mobility, Fraction | None] = field(default_factory=dict)  # those that its properties give


class Tiles:
    def __init__(self, document: Fields, bundle: Bundle, name: str, warnings: Warnings) -> None:
        sets: dict[int, dict[int, Tile]] = {}
        outside, missing = [], []
        for entry in document.rows("tilesets"):
            tileset, first = entry, entry.need("firstgid", integer)
            if source := entry.get("source", string, ""):
                path = beside(name, source)
                # Files that are sent together lose their folders.
                if found := bundle.find(path) or bundle.find(beside(name, path.rpartition("/")[2])):
                    tileset = read_document(bundle, found)
                elif leads_out(path):
                    outside.append(tidy(source))
                else:
                    missing.append(tidy(source))
            sets[first] = _tiles(tileset)
        cause = Message(
            "tilesets outside the folder are not opened; to get their terrain, import the folder that holds them too, "
            "and choose {name}{hint}",
            hint=argument_hint("file"),
            name=name.rpartition("/")[2],
        )
        warnings.about(cause, outside)
        warnings.about(Message("these tilesets are missing, so their terrain is unknown"), missing)
        self._sets, self._firsts = sets, sorted(sets)

    def __getitem__(self, number: int) -> Tile:
        if not (index := bisect_right(self._firsts, number)):
            return Tile()
        first = self._firsts[index - 1]
        return self._sets[first].get(number - first, Tile())


def _tiles(tileset: Fields) -> dict[int, Tile]:
    painted = dict(_painted(tileset))
    tiles = {number: Tile(name.lower(), kind_of(name)) for number, name in painted.items()}
    if isinstance(tileset.data.get("tiles"), dict):  # before Tiled 1.2, which gave no type either
        return tiles
    for tile in tileset.rows("tiles"):
        number = tile.need("id", integer)
        tiles[number] = _tile(tile, painted.get(number, ""))
    return tiles


def _tile(tile: Fields, painted: str) -> Tile:
    found = list(_properties(tile.data.get("properties"), ()))
    given = Fields({fold(path[-1]): value for path, value in found}, tile.file, tile.place)
    costs = {mobility: given.need(mobility, cost) for mobility in MOBILITIES if mobility in given.data}
    texts = [(path, tidy(value)) for path, value in found if isinstance(value, str) and _is_word(value)]
    said = [text for path, text in texts if _TERRAIN_KEYS.intersection(words(" ".join(path)))]
    named = [name for name in (*said, tile.name("type"), tile.name("class"), painted) if name]
    image = stem(tile.get("image", string, ""))
    if name := next((name for name in named if name in said or kind_of(name)), None):
        return Tile(name.lower(), kind_of(name), costs)
    # Any other text is only a hint, and "forest_02" is the same terrain as "forest_03".
    if kind := next(filter(None, map(kind_of, [*(text for _, text in texts), image])), None):
        return Tile(named[0].lower() if named else kind, kind, costs)
    return Tile(named[0].lower() if named else image.lower(), None, costs)


def _is_word(value: str) -> bool:
    return value[:1].isalpha() and value not in ("true", "false")


def _properties(held: object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], object]]:
    """Each value with the names that lead to it. A class holds a list in XML, and an object in JSON."""
    if len(path) > MOST_DEPTH:
        return
    if isinstance(held, list):
        for each in held:
            if isinstance(each, dict):
                yield from _properties(each.get("properties", each.get("value")), (*path, str(each.get("name"))))
    elif isinstance(held, dict):
        for name, value in held.items():
            yield from _properties(value, (*path, name))
    elif path:
        yield path, held


def _painted(tileset: Fields) -> Iterator[tuple[int, str]]:
    """The tiles of Tiled's terrain brushes, each with the terrain that covers most of it."""
    for brush in tileset.rows("wangsets"):
        names = {str(number): colour.name() for number, colour in enumerate(brush.rows("colors"), 1)}
        for tile in brush.rows("wangtiles"):
            corners = Counter(names[word] for word in words(str(tile.data.get("wangid"))) if word in names)
            if corners:
                yield tile.need("tileid", integer), corners.most_common(1)[0][0]
