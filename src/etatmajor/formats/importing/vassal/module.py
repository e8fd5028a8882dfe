"""The maps, boards and grids of a module's build file."""

import math
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from etatmajor.core import Message, tidy
from etatmajor.formats.importing.vassal.hexes import Axis, HexGrid, Numbering, Point
from etatmajor.formats.importing.vassal.replay import Slot, read_picker
from etatmajor.formats.importing.xml_and_json import attributes, integer, length, real, truth
from etatmajor.formats.values import BadValue, whole

_STANDARD_NUMBERING = "VASSAL.build.module.map.boardPicker.board.mapgrid.HexGridNumbering"


@dataclass(frozen=True)
class Zone:
    name: str
    path: tuple[Point, ...]
    grid: HexGrid | None
    inherits: bool  # it uses the board's grid


@dataclass(frozen=True)
class Board:
    name: str
    image: str
    size: Point | None
    magnification: float
    grid: HexGrid | None
    zones: tuple[Zone, ...]

    @property
    def has_hexes(self) -> bool:
        return bool(self.grid or any(zone.grid for zone in self.zones))


@dataclass(frozen=True)
class Window:
    """What VASSAL calls a map."""

    name: str
    edge: Point
    boards: dict[str, Board]
    default: list[Slot]


@dataclass(frozen=True)
class Module:
    name: str
    version: str
    sides: tuple[str, ...]
    windows: list[Window]


def read_module(root: Element, file: str) -> Module:
    # Maps may be of the module's own class, or lie in a chart window, but each has its board picker.
    pickers = [(element, picker) for element in root.iter() for picker in _children(element, "BoardPicker")]
    windows = [_window(element, picker, index, file) for index, (element, picker) in enumerate(pickers)]
    entries = (entry for roster in _children(root, "PlayerRoster") for entry in roster.iterfind("entry"))
    sides = tuple(side for entry in entries if (side := tidy(entry.text or "")))
    return Module(tidy(root.get("name", "")), tidy(root.get("version", "")), sides, windows)


def _children(element: Element, ending: str) -> list[Element]:
    return [child for child in element if child.tag.endswith(ending)]


def _window(element: Element, picker: Element, index: int, file: str) -> Window:
    fields = attributes(element, file)
    boards = {each.get("name", ""): _board(each, file) for each in _children(picker, "Board")}
    _, default = read_picker(picker.findtext("setup", "").strip()) or ("", [])
    default = default or ([Slot(name) for name in boards] if len(boards) == 1 else [])
    edge = fields.number("edgeWidth"), fields.number("edgeHeight")
    return Window(element.get("mapName", f"Map{index}"), edge, boards, default)


def _board(element: Element, file: str) -> Board:
    fields, image = attributes(element, file), element.get("image", "").strip()
    size = fields.number("width"), fields.number("height")  # of a board that has no image
    zoned = next(iter(_children(element, "ZonedGrid")), element)
    zones = tuple(_zone(each, file) for each in _children(zoned, "Zone"))
    magnification = fields.get("magnification", length, 1.0)
    return Board(
        fields.name(), image, None if image or min(size) < 1 else size, magnification, _grid(zoned, file), zones
    )


def _zone(element: Element, file: str) -> Zone:
    fields = attributes(element, file)
    inherits = fields.get("useParentGrid", truth, False)
    return Zone(fields.name(), fields.get("path", _path, ()), None if inherits else _grid(element, file), inherits)


def _path(value: str) -> tuple[Point, ...]:
    points = [point.split(",") for point in value.split(";") if point.strip()]
    if any(len(point) != 2 for point in points):
        raise BadValue(Message("a point is two numbers, as in [10, 25]"))
    return tuple((real(x), real(y)) for x, y in points)


def _grid(parent: Element, file: str) -> HexGrid | None:
    for element in _children(parent, "HexGrid"):
        fields = attributes(element, file)
        dy = fields.get("dy", length, 64.0)
        origin = fields.number("x0"), fields.number("y0", 32)
        grid = HexGrid(
            origin, fields.get("dx", length, dy * math.sqrt(3) / 2), dy, fields.get("sideways", truth, False)
        )
        for child in element:
            if child.tag in (_STANDARD_NUMBERING, "HexGridNumbering"):
                return replace(grid, numbering=_numbering(child, grid.sideways, file))
            if "Numbering" in child.tag:
                return replace(grid, unknown=tidy(child.tag))
        return grid
    return None


def _numbering(element: Element, sideways: bool, file: str) -> Numbering:
    fields = attributes(element, file)

    def axis(own: str, descends: str) -> Axis:
        return Axis(
            fields.get(f"{own}Off", integer, 1),
            fields.get(f"{descends}Descend", truth, False),
            fields.name(f"{own}Type") == "A",
            fields.get(f"{own}Leading", whole(0, 9), 1),
        )

    column, row = axis("h", "v" if sideways else "h"), axis("v", "h" if sideways else "v")
    return Numbering(column, row, fields.get("stagger", truth, True), fields.name("first") != "V", fields.name("sep"))
