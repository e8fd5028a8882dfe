"""The layers of a map, and the tile in each of their cells."""

import base64
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from etatmajor.core import Message, is_number
from etatmajor.formats.importing.tiled.document import MOST_DEPTH
from etatmajor.formats.importing.xml_and_json import Fields, integer, string, truth
from etatmajor.formats.supply.numbering import MOST_HEXES, TOO_LARGE
from etatmajor.formats.text import file_error
from etatmajor.formats.values import whole
from etatmajor.supply.grid import Pair

MOST_CELLS = 2_000_000  # in all its layers, the empty ones included
TILE_BITS = 2**28 - 1  # the four above these flip or turn the tile


@dataclass(frozen=True)
class Layer:
    fields: Fields
    visible: bool = True
    offset: tuple[float, float] = (0, 0)  # in pixels, with that of its groups
    parallax: bool = False  # it scrolls at another speed than the map

    @property
    def type(self) -> str:
        return self.fields.name("type")


class _Chunk(NamedTuple):
    """A rectangle of cells: a whole layer, or a piece of an infinite one."""

    fields: Fields
    left: int
    top: int
    width: int
    height: int


def flatten(group: Layer, depth: int = 0) -> Iterator[Layer]:
    """The layers of a group and of its subgroups, from the bottom up."""
    if depth > MOST_DEPTH:
        raise group.fields.error(Message("the file is nested too deeply"))
    for fields in group.fields.rows("layers"):
        offset = group.offset[0] + fields.number("offsetx"), group.offset[1] + fields.number("offsety")
        parallax = group.parallax or any(fields.number(key, 1) != 1 for key in ("parallaxx", "parallaxy"))
        layer = Layer(fields, group.visible and is_visible(fields), offset, parallax)
        yield from flatten(layer, depth + 1) if layer.type == "group" else [layer]


def is_visible(fields: Fields) -> bool:
    return fields.get("visible", truth, True) and fields.number("opacity", 1) > 0


def read_cells(layers: list[Layer], infinite: bool) -> Iterator[tuple[Layer, dict[Pair, int]]]:
    """The tile in each cell of each layer. All sizes are checked before any layer is unpacked."""
    chunked, room = [(layer, list(_chunks(layer, infinite))) for layer in layers], MOST_CELLS
    for chunk in (chunk for _, chunks in chunked for chunk in chunks):
        if (room := room - chunk.width * chunk.height) < 0:
            raise chunk.fields.error(Message("the layers have more than the limit of {most} cells", most=MOST_CELLS))
    for layer, chunks in chunked:
        cells = {}
        for fields, left, top, width, height in chunks:
            for index, tile in enumerate(_tiles(fields, layer.fields.name("compression"), width * height)):
                if tile & TILE_BITS:
                    cells[left + index % width, top + index // width] = tile & TILE_BITS
                    if len(cells) > MOST_HEXES:
                        raise file_error(fields.file, TOO_LARGE)
        yield layer, cells


def _chunks(layer: Layer, infinite: bool) -> Iterator[_Chunk]:
    listed = layer.fields.rows("chunks")
    for fields in listed if listed or infinite else [layer.fields]:
        width, height = fields.need("width", whole(1)), fields.need("height", whole(1))
        left, top = (fields.need(key, integer) if listed else fields.get(key, integer, 0) for key in "xy")
        yield _Chunk(fields, left, top, width, height)


def _tiles(chunk: Fields, compression: str, count: int) -> list[int]:
    if isinstance(data := chunk.data.get("data"), list):
        whole_numbers = (str(tile).removesuffix(".0") for tile in data)  # some scripts write 3.0
        tiles = [int(tile) for tile in whole_numbers if is_number(tile)] if len(data) == count else []
    else:
        packed = _unpacked(chunk, compression, 4 * count)
        tiles = list(struct.unpack(f"<{count}I", packed)) if len(packed) == 4 * count else []
    if len(tiles) != count:
        raise chunk.error(Message("the layer is damaged: it should hold {count} tile numbers", count=count))
    return tiles


def _unpacked(chunk: Fields, compression: str, size: int) -> bytes:
    """Empty if it is damaged. It is never inflated far beyond the size that it should have."""
    if compression not in ("", "zlib", "gzip"):
        cause = Message(
            "layers compressed with {method} cannot be read; in Tiled's map properties, set the tile layer format to "
            "CSV and save again",
            method=compression,
        )
        raise chunk.error(cause)
    text = "".join(chunk.need("data", string).split())
    try:
        packed = base64.b64decode(text, validate=True)
        if not compression:
            return packed
        inflater = zlib.decompressobj(zlib.MAX_WBITS + 32)  # either header
        data = inflater.decompress(packed, size + 1)
    except (ValueError, zlib.error):
        return b""
    return data if inflater.eof else b""
