"""What terrain each tile stands for."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from etatmajor.core import Message, argument_hint, fold, tidy
from etatmajor.formats.importing.archives import Bundle, beside, leads_out
from etatmajor.formats.importing.result import Warnings, stem
from etatmajor.formats.importing.terrain import kind_of, words
from etatmajor.formats.importing.tiled.document import MOST_DEPTH, find_file, read_document
from etatmajor.formats.importing.tiled.geometry import Point
from etatmajor.formats.importing.xml_and_json import Fields, integer, string
from etatmajor.formats.supply.values import cost
from etatmajor.formats.values import as_table
from etatmajor.supply.map import Cost
from etatmajor.supply.settings import MOBILITIES, Mobility

_TERRAIN_KEYS = {"terrain", "terreno", "biome", "bioma", "ground"}


@dataclass(frozen=True)
class Tile:
    name: str = ""  # empty if nothing says what it is
    kind: str | None = None  # the usual terrain that it is a sort of
    costs: dict[Mobility, Cost] = field(default_factory=dict)  # those that its properties give


@dataclass(frozen=True)
class Anchor:
    """Where a tile that is placed as an object is drawn, from the object's own point."""

    alignment: Point = (0, 1)  # the share of its width and of its height that lie before that point
    offset: Point = (0, 0)  # at the tile's own size
    size: Point = (0, 0)

    def middle(self, width: float, height: float) -> Point:
        """An object with no size has the tile's."""
        x, y = (
            (0.5 - share) * (drawn or own) + offset * (drawn / own if drawn and own else 1)
            for drawn, own, share, offset in zip((width, height), self.size, self.alignment, self.offset, strict=True)
        )
        return x, y


class Tiles:
    def __init__(self, document: Fields, bundle: Bundle, name: str, warnings: Warnings) -> None:
        sets: dict[int, dict[int, Tile]] = {}
        self._tilesets: dict[int, Fields | None] = {}
        outside, missing = list[str](), list[str]()
        for entry in document.rows("tilesets"):
            first, source = entry.need("firstgid", integer), entry.get("source", string, "")
            found = source and find_file(bundle, name, source)
            tileset = read_document(bundle, found) if found else entry
            if source and not found:
                (outside if leads_out(beside(name, source)) else missing).append(tidy(source))
            sets[first], self._tilesets[first] = _tiles(tileset), None if source and not found else tileset
        cause = Message(
            "tilesets outside the folder are not opened; to get their terrain, import the folder that holds them too, "
            "and choose {name}{hint}",
            hint=argument_hint("file"),
            name=name.rpartition("/")[2],
        )
        warnings.about(cause, outside)
        warnings.about(Message("these tilesets are missing, so their terrain is unknown"), missing)
        self._sets, self._firsts = sets, sorted(sets)
        self._sizes: dict[int, dict[int, Point]] = {}

    def __getitem__(self, number: int) -> Tile:
        if not (index := bisect_right(self._firsts, number)):
            return Tile()
        first = self._firsts[index - 1]
        return self._sets[first].get(number - first, Tile())

    @property
    def tilesets(self) -> list[Fields]:
        return [tileset for tileset in self._tilesets.values() if tileset]

    def anchor(self, number: int) -> Anchor | None:
        """None if its tileset was not read."""
        index = bisect_right(self._firsts, number)
        if not index or not (tileset := self._tilesets[first := self._firsts[index - 1]]):
            return None
        if first not in self._sizes:
            self._sizes[first] = _sizes(tileset)
        name = tileset.name("objectalignment").replace("unspecified", "") or "bottomleft"
        across = 0 if "left" in name else 1 if "right" in name else 0.5
        down = 0 if "top" in name else 1 if "bottom" in name else 0.5
        usual = tileset.number("tilewidth"), tileset.number("tileheight")
        return Anchor((across, down), tile_offset(tileset), self._sizes[first].get(number - first, usual))


def tile_offset(tileset: Fields) -> Point:
    offset = Fields(tileset.get("tileoffset", as_table, {}), tileset.file, "tileoffset")
    return offset.number("x"), offset.number("y")


def _sizes(tileset: Fields) -> dict[int, Point]:
    """Of the tiles that have an image of their own, or a part of one."""
    return {
        tile.need("id", integer): size
        for tile in ([] if isinstance(tileset.data.get("tiles"), dict) else tileset.rows("tiles"))
        for width, height in [(tile.number(key, tile.number(f"image{key}")) for key in ("width", "height"))]
        if all(size := (width, height))
    }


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
