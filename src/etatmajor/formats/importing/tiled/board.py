"""Building a supply map from a Tiled map's layers and objects."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from etatmajor.core import Message
from etatmajor.core.imports import Import
from etatmajor.formats.importing.archives import Bundle
from etatmajor.formats.importing.result import MAP, POSITION, Say, Warnings, comment, stem
from etatmajor.formats.importing.supply_files import map_text, position_text
from etatmajor.formats.importing.terrain import VOID, usual_bridges
from etatmajor.formats.importing.tiled.document import read_document
from etatmajor.formats.importing.tiled.geometry import Geometry
from etatmajor.formats.importing.tiled.layers import Layer, flatten, read_cells
from etatmajor.formats.importing.tiled.objects import Objects
from etatmajor.formats.importing.tiled.templates import Templates
from etatmajor.formats.importing.tiled.terrain import Ground, is_known
from etatmajor.formats.importing.tiled.tiles import Tiles, tile_offset
from etatmajor.formats.importing.xml_and_json import truth
from etatmajor.supply import Map, Position
from etatmajor.supply.grid import Grid, Pair
from etatmajor.supply.map import Line


def import_tiled(bundle: Bundle, name: str, say: Say) -> Import:
    warnings, document = Warnings(), read_document(bundle, name)
    geometry, tiles = Geometry.read(document), Tiles(document, bundle, name, warnings)
    layers = _on_the_ground(list(flatten(Layer(document))), geometry)
    tiled = [layer for layer in layers if layer.type == "tilelayer"]
    cells = read_cells(tiled, document.get("infinite", truth, False))
    ground = Ground(((layer, geometry.moved(own, layer.offset)) for layer, own in cells), tiles)
    if not ground.terrain:
        raise document.error(Message("the map has no tile in any layer"))
    grid, shift = geometry.grid(ground.terrain, document.file)
    labels = {cell: grid.write((cell[0] + shift[0], cell[1] + shift[1])) for cell in ground.terrain}
    if any(shift):
        cause = Message("hex numbers cannot be negative, so Tiled's cell 0, 0 is hex {hex}", hex=grid.write(shift))
        warnings.append(cause)
    objects = Objects(geometry, grid, labels)
    objects.read(layers, Templates(bundle, name, tiles), warnings)
    _warn_of_offsets(layers, tiles, geometry, warnings)
    _warn(ground, layers, warnings)

    hexes = _hexes(ground, labels)
    lines = (*_tile_lines(ground, grid, labels), *objects.lines)
    hexsides = {kind: tuple(sorted(pairs)) for kind, pairs in objects.hexsides.items() if pairs}
    used = {VOID, *hexes.values(), *hexsides, *(line.kind for line in lines)}
    costs = {kind: row for kind, row in ground.costs.items() if kind in used}
    board = Map(grid, VOID, costs, hexes, hexsides, lines, objects.places, bridged=usual_bridges(hexsides))
    title = stem(name) or "Tiled"
    position = position_text(Position(board, {}, title=title)) + _example(board, say)
    counts = {"hexes": len(hexes), "places": len(board.places), "lines": len(lines)}
    details = {"terrain": dict(Counter(hexes.values()).most_common())}
    return Import("tiled", title, {POSITION: position, MAP: map_text(board)}, counts, tuple(warnings), details)


def _hexes(ground: Ground, labels: Mapping[Pair, str]) -> dict[str, str]:
    """The terrain of each, in order. Sorting each column apart is quicker on a large map."""
    columns: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for (cell, label), tile in zip(labels.items(), ground.terrain.values(), strict=True):
        columns[cell[0]][label] = tile.name
    hexes: dict[str, str] = {}
    for column in sorted(columns):
        hexes.update(sorted(columns[column].items()))  # labels are all of one length
    return hexes


def _on_the_ground(layers: list[Layer], geometry: Geometry) -> list[Layer]:
    """The hexes are where the lowest tiles are drawn, so a part of a hex in their offset is taken from all layers."""
    lowest = next((layer for layer in layers if layer.type == "tilelayer" and layer.visible), None)
    x, y = geometry.remainder(lowest.offset) if lowest else (0, 0)
    return [replace(layer, offset=(layer.offset[0] - x, layer.offset[1] - y)) for layer in layers]


def _tile_lines(ground: Ground, grid: Grid, labels: Mapping[Pair, str]) -> Iterator[Line]:
    for kind, cells in ground.lines.items():
        own = {grid.cell[labels[cell]] for cell in cells}
        pairs = ((cell, other) for cell in sorted(own) for other in grid.around[cell] if other > cell and other in own)
        yield from (Line(kind, grid.labels(pair)) for pair in pairs)


def _warn_of_offsets(layers: list[Layer], tiles: Tiles, geometry: Geometry, warnings: Warnings) -> None:
    def is_far(offset: tuple[float, float]) -> bool:
        return math.hypot(*offset) >= min(geometry.tile) * 0.4

    moved = (layer.fields.name() for layer in layers if layer.type == "tilelayer" and is_far(layer.offset))
    warnings.about(Message("these layers have an offset, so their tiles go to the hexes where they are drawn"), moved)
    offset = (tileset.name() for tileset in tiles.tilesets if is_far(tile_offset(tileset)))
    warnings.about(Message("these tilesets have an offset, but in a layer their tiles keep their cells"), offset)
    sliding = (layer.fields.name() for layer in layers if layer.parallax and layer.type != "imagelayer")
    warnings.about(Message("the parallax of these layers is ignored"), sliding)


def _warn(ground: Ground, layers: list[Layer], warnings: Warnings) -> None:
    unknown = (tile.name for tile in ground.terrain.values() if not is_known(tile))
    warnings.about(Message("unknown terrain is taken as open"), unknown)
    warnings.about(Message("unknown tiles that lie on a known terrain are left out"), ground.passed_over)
    if ground.lines:
        warnings.append(Message("road and railway tiles are joined to all their like that they touch: check the lines"))
    pictures = (layer.fields.name() for layer in layers if layer.type == "imagelayer")
    warnings.about(Message("image layers are left out"), pictures)
    tiled = [layer for layer in layers if layer.type == "tilelayer"]
    hidden = (layer.fields.name() for layer in tiled if not layer.visible)
    warnings.about(Message("hidden layers count only where no other has a tile"), hidden)
    warnings.append(Message("the costs in {file} are stand-ins unless a tile gives them: check them", file=MAP))


def _example(board: Map, say: Say) -> str:
    hex = next((hex for hex, kind in board.hexes.items() if board.costs[kind]["truck"]), next(iter(board.hexes)))
    lines = ["[sides.allies]", f'sources = ["{hex}"]', "[sides.allies.units]", f'"1 Bde" = {{ hex = "{hex}", re = 1 }}']
    return "\n" + comment("\n".join([say(Message("Add the sides and their units here, like this:")), *lines]))
