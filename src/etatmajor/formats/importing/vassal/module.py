"""The maps, boards and grids of a module's build file."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from etatmajor.core import Message, tidy
from etatmajor.formats.importing.vassal.commands import split
from etatmajor.formats.importing.vassal.hexes import Axis, HexGrid, Numbering, Point
from etatmajor.formats.importing.vassal.replay import Slot, read_picker
from etatmajor.formats.importing.xml_and_json import attributes, integer, length, real, truth
from etatmajor.formats.text import file_error
from etatmajor.formats.values import BadValue, whole

_STANDARD_NUMBERING = "VASSAL.build.module.map.boardPicker.board.mapgrid.HexGridNumbering"


@dataclass(frozen=True)
class Zone:
    name: str
    path: tuple[Point, ...]
    grid: HexGrid | None
    inherits: bool  # it uses the board's grid
    form: str  # its `locationFormat`


@dataclass(frozen=True)
class Board:
    name: str
    image: str
    size: Point | None
    magnification: float
    grid: HexGrid | None
    zones: tuple[Zone, ...]
    reversible: bool
    custom: tuple[str, ...]  # the classes of it, its zones and its grids that are the module's own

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
    private: bool  # only some sides may look at it
    level_property: str  # pieces are drawn in the order that this property of theirs has in `levels`
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Module:
    name: str
    version: str
    sides: tuple[str, ...]
    windows: list[Window]
    properties: dict[str, str]  # the first values of those that are the same wherever a piece stands


def read_module(root: Element, file: str) -> Module:
    if root.tag.endswith("ModuleExtension"):
        raise file_error(file, Message("this is an extension of a VASSAL module; give the module itself (.vmod)"))
    # Maps may be of the module's own class, or lie in a chart window, but each has its board picker.
    pickers = [(element, picker) for element in root.iter() for picker in _children(element, "BoardPicker")]
    windows = [_window(element, picker, index, file) for index, (element, picker) in enumerate(pickers)]
    entries = (entry for roster in _children(root, "PlayerRoster") for entry in roster.iterfind("entry"))
    sides = tuple(side for entry in entries if (side := tidy(entry.text or "")))
    return Module(tidy(root.get("name", "")), tidy(root.get("version", "")), sides, windows, _properties(root))


def _properties(root: Element) -> dict[str, str]:
    found = [each for each in root.iter() if each.tag.endswith(("GlobalProperty", "ZoneProperty"))]
    uses = Counter(each.get("name") for each in found)
    return {
        tidy(each.get("name", "")): tidy(each.get("initialValue", ""))
        for each in found
        if uses[each.get("name")] == 1 and each.tag.endswith("GlobalProperty")
    }


def _children(element: Element, ending: str) -> list[Element]:
    return [child for child in element if child.tag.endswith(ending)]


def _window(element: Element, picker: Element, index: int, file: str) -> Window:
    fields = attributes(element, file)
    boards = {each.get("name", ""): _board(each, file) for each in _children(picker, "Board")}
    _, default = read_picker(picker.findtext("setup", "").strip()) or ("", [])
    default = default or ([Slot(name) for name in boards] if len(boards) == 1 else [])
    edge = fields.number("edgeWidth"), fields.number("edgeHeight")
    private = element.tag.endswith(("PrivateMap", "PlayerHand")) and not fields.get("visible", truth, False)
    order = next((each.attrib for each in element.iter() if each.tag.endswith("LayeredPieceCollection")), {})
    levels = tuple(map(tidy, split(order.get("layerOrder", ""), ",")))
    name = element.get("mapName", f"Map{index}")
    return Window(name, edge, boards, default, private, tidy(order.get("property", "")), levels)


def _board(element: Element, file: str) -> Board:
    fields, image = attributes(element, file), element.get("image", "").strip()
    zoned = next(iter(_children(element, "ZonedGrid")), element)
    zones = tuple(_zone(each, file) for each in _children(zoned, "Zone"))
    magnification = fields.get("magnification", length, 1.0)
    width, height = fields.number("width"), fields.number("height")
    # A board that has no image keeps its size on the map when its grid is magnified.
    size = None if image or min(width, height) < 1 else (width / magnification, height / magnification)
    parts = (each.tag for each in element.iter() if each.tag.endswith(("Board", "Grid", "Zone")))
    custom = tuple(tidy(tag) for tag in parts if "." in tag and not tag.startswith("VASSAL."))
    reversible = fields.get("reversible", truth, True)
    return Board(fields.name(), image, size, magnification, _grid(zoned, file), zones, reversible, custom)


def _zone(element: Element, file: str) -> Zone:
    fields = attributes(element, file)
    inherits = fields.get("useParentGrid", truth, False)
    grid = None if inherits else _grid(element, file)
    return Zone(fields.name(), fields.get("path", _path, ()), grid, inherits, element.get("locationFormat", ""))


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
            fields.name(f"{own}Type").startswith("A"),
            fields.get(f"{own}Leading", whole(0, 9), 1),
        )

    column, row = axis("h", "v" if sideways else "h"), axis("v", "h" if sideways else "v")
    stagger, column_first = fields.get("stagger", truth, True), not fields.name("first").startswith("V")
    return Numbering(column, row, stagger, column_first, fields.name("sep"), element.get("locationFormat", ""))
