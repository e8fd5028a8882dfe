"""Objects, which are placed in pixels: named ones become places, and lines become roads, railways and rivers."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from etatmajor.core import Message
from etatmajor.formats.importing.result import Names, Warnings
from etatmajor.formats.importing.terrain import HEXSIDES, LINES, kind_of
from etatmajor.formats.importing.tiled.geometry import Geometry, Point
from etatmajor.formats.importing.tiled.layers import TILE_BITS, Layer, is_visible
from etatmajor.formats.importing.tiled.templates import Templates
from etatmajor.formats.importing.tiled.tiles import Anchor
from etatmajor.formats.importing.xml_and_json import Fields, real
from etatmajor.formats.values import whole
from etatmajor.supply.grid import Grid, Pair
from etatmajor.supply.map import Line

MOST_STEPS = 500_000  # along all the lines, eight to a hex
_CORNER, _UNKNOWN = Anchor((0, 0)), Anchor()  # a shape hangs from its top left, and a tile stands on its bottom left


@dataclass
class Objects:
    geometry: Geometry
    grid: Grid
    labels: Mapping[Pair, str]  # of the cells that have a tile
    places: dict[str, str] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    hexsides: dict[str, set[tuple[str, str]]] = field(default_factory=dict)
    _names: Names = field(default_factory=Names)
    _steps: int = 0

    def read(self, layers: list[Layer], templates: Templates, warnings: Warnings) -> None:
        lost, hidden, uncertain = [], [], []
        for layer in layers:
            for thing, tiles in map(templates.completed, layer.fields.rows("objects")):
                name = thing.name() or f"#{thing.data.get('id', '')!s:.12}"
                anchor = _CORNER
                if gid := thing.get("gid", _tile_number, 0):
                    anchor = tiles.anchor(gid) or _UNKNOWN
                if not (layer.visible and is_visible(thing)):
                    hidden.append(name)
                elif not self._take(thing, _points(thing, anchor, layer.offset), layer):
                    lost.append(name)
                elif anchor is _UNKNOWN:
                    uncertain.append(name)
        warnings.about(Message("these templates are missing, so their objects may be misplaced"), templates.missing)
        warnings.about(Message("the tilesets of these objects were not read, so they may be a hex out"), uncertain)
        warnings.about(Message("hidden objects are left out"), hidden)
        warnings.about(Message("objects that are off the map, or are no named place or known line, are left out"), lost)

    def _take(self, thing: Fields, points: list[Point], layer: Layer) -> bool:
        if "polyline" not in thing.data:
            middle = sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
            if (hex := self.labels.get(self.geometry.cell_at(middle))) and thing.name():
                self.places[self._names.unique(thing.name())] = hex
                return True
            return False
        names = (thing.name("type"), thing.name("class"), thing.name(), layer.fields.name())
        kind = next((kind for kind in map(kind_of, names) if kind in LINES + HEXSIDES), None)
        if kind is None:
            return False
        cells = [cell for cell, _ in groupby(map(self.geometry.cell_at, self._along(points, thing)))]
        if kind in LINES:
            runs = [run for run in self._runs(cells) if len(run) > 1]
            self.lines += [Line(kind, tuple(run)) for run in runs]
            return bool(runs)
        crossed = self._crossed(points, cells)
        self.hexsides.setdefault(kind, set()).update(crossed)
        return bool(crossed)

    def _along(self, points: list[Point], thing: Fields) -> Iterator[Point]:
        for (x0, y0), (x1, y1) in pairwise(points):
            count = math.ceil(8 * math.dist((x0, y0), (x1, y1)) / min(self.geometry.tile)) or 1
            self._steps += count
            if self._steps > MOST_STEPS:
                raise thing.error(Message("the lines are longer than the limit of {most} hexes", most=MOST_STEPS // 8))
            yield from ((x0 + (x1 - x0) * step / count, y0 + (y1 - y0) * step / count) for step in range(count + 1))

    def _runs(self, cells: list[Pair]) -> list[list[str]]:
        """A line breaks where it leaves the map."""
        runs: list[list[str]] = [[]]
        for hex in map(self.labels.get, cells):
            if hex is None or (runs[-1] and not self._touch(runs[-1][-1], hex)):
                runs.append([])
            if hex is not None:
                runs[-1].append(hex)
        return runs

    def _crossed(self, points: list[Point], cells: list[Pair]) -> set[tuple[str, str]]:
        """A river lies between two hexes if it passes between their centres."""
        import shapely

        pairs = [
            (cell, other)
            for cell in set(cells) & self.labels.keys()
            for other in ((cell[0] + right, cell[1] + down) for right in (-1, 0, 1) for down in (-1, 0, 1))
            if other in self.labels and self._touch(self.labels[cell], self.labels[other])
        ]
        if not pairs:
            return set()
        # Nudged, so that a river drawn through the centres falls on one side of them.
        river = shapely.LineString([(x + 0.013, y + 0.007) for x, y in points])
        shapely.prepare(river)
        ways = shapely.linestrings([[self.geometry.centre(cell) for cell in pair] for pair in pairs])
        cut = (sorted(pair) for pair, crosses in zip(pairs, shapely.intersects(river, ways), strict=True) if crosses)
        return {(self.labels[one], self.labels[other]) for one, other in cut}

    def _touch(self, one: str, other: str) -> bool:
        return self.grid.distance(self.grid.cell[one], self.grid.cell[other]) == 1


def _tile_number(value: object) -> int:
    return whole(0, 2**32)(value) & TILE_BITS


def _points(thing: Fields, anchor: Anchor, offset: Point) -> list[Point]:
    """Its own points, or else its middle."""
    own = [(point.need("x", real), point.need("y", real)) for point in thing.rows("polyline") + thing.rows("polygon")]
    own = own or [anchor.middle(thing.number("width"), thing.number("height"))]
    angle = math.radians(thing.number("rotation"))
    left, top = thing.number("x") + offset[0], thing.number("y") + offset[1]
    cos, sin = math.cos(angle), math.sin(angle)
    return [(left + x * cos - y * sin, top + x * sin + y * cos) for x, y in own]
