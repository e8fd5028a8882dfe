"""The boards of a map as a save lays them out, and the patches of hexes on them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from etatmajor.core import Message, tidy
from etatmajor.formats.importing.archives import MOST_BINARY, Bundle, beside
from etatmajor.formats.importing.result import Warnings
from etatmajor.formats.importing.vassal.expressions import Unknown, evaluate
from etatmajor.formats.importing.vassal.hexes import Box, HexGrid, Numbering, Point, nearest
from etatmajor.formats.importing.vassal.module import Board, Window, Zone
from etatmajor.formats.importing.vassal.replay import Slot
from etatmajor.formats.importing.wrong_files import why_wrong_file
from etatmajor.formats.pictures import open_picture
from etatmajor.formats.text import file_error
from etatmajor.supply.grid import Pair

MOST_BOARDS, MOST_ZONE_POINTS = 100, 100_000  # on one map


@dataclass(frozen=True, eq=False)
class Laid:
    board: Board
    corner: Point  # in the map's pixels
    reversed: bool
    size: Point | None  # in its own
    picture: bytes | None = field(repr=False)

    @property
    def lost(self) -> bool:
        """Nothing can be found on a board that is upside down, unless its size is known."""
        return self.reversed and not self.size

    def local(self, point: Point) -> Point:
        scale = self.board.magnification
        return self._turned(((point[0] - self.corner[0]) / scale, (point[1] - self.corner[1]) / scale))

    def on_map(self, point: Point) -> Point:
        (x, y), scale = self._turned(point), self.board.magnification
        return x * scale + self.corner[0], y * scale + self.corner[1]

    def holds(self, point: Point) -> bool:
        x, y = self.local(point)
        return min(x, y) >= 0 and (not self.size or (x <= self.size[0] and y <= self.size[1]))

    def zone_at(self, point: Point) -> Zone | None:
        local = self.local(point)
        return next((zone for zone in self.board.zones if _inside(local, zone.path)), None)

    def _turned(self, point: Point) -> Point:
        return (self.size[0] - point[0], self.size[1] - point[1]) if self.reversed and self.size else point


@dataclass(frozen=True, eq=False)
class Patch:
    """An area of hexes with its own grid: a whole board, or a zone of one."""

    laid: Laid
    zone: Zone | None
    grid: HexGrid
    box: Box | None  # in the board's pixels
    numbering: Numbering | None  # None if it has none that can be followed

    def raw(self, point: Point) -> Pair:
        return self.grid.raw(self.laid.local(point))

    def centre(self, raw: Pair) -> Point:
        return self.laid.on_map(self.grid.centre(raw))

    def number(self, raw: Pair) -> Pair:
        """A hex's two numbers in our order: across the page first. The letter A counts as 1."""
        numbering = self.numbering or Numbering()
        column, row = numbering.number(raw)
        pair = column + numbering.column.letters, row + numbering.row.letters
        return pair[::-1] if self.grid.sideways else pair

    def printed(self, raw: Pair) -> str | None:
        """As VASSAL names the hex."""
        if not self.numbering:
            return None
        parts = self.numbering.parts(raw)
        return self._formatted(parts) or parts["gridLocation"]

    @cached_property
    def around_numbers(self) -> str | None:
        """What the location formats put around a hex's numbers, or None if only VASSAL can work that out."""
        return self._formatted(dict.fromkeys(("column", "row", "gridLocation"), "#"))

    @property
    def letter(self) -> str:
        """That of the printed map, as in B12.05."""
        letters = re.findall(r"\b(?:[A-Z]{1,3}|[a-z])\b", (self.around_numbers or "").replace("_", " "))
        return letters[-1].upper() if letters and self.numbering else ""

    def _formatted(self, parts: Mapping[str, str]) -> str | None:
        def fill(form: str, values: Mapping[str, str]) -> str:
            def lookup(name: str) -> str:
                if name not in values:
                    raise Unknown
                return values[name]

            # A format that gives only the name of its zone leaves the hex its number.
            return evaluate(form, lookup) if re.search("gridLocation|column|row", form) else values["gridLocation"]

        try:
            own = fill(self.numbering.form if self.numbering else "", parts)
            return tidy(fill(self.zone.form, {"gridLocation": own, "name": self.zone.name}) if self.zone else own)
        except Unknown:
            return None

    def raw_of(self, number: Pair) -> Pair:
        numbering = self.numbering or Numbering()
        column, row = number[::-1] if self.grid.sideways else number
        return numbering.raw((column - numbering.column.letters, row - numbering.row.letters))


def lay_out(window: Window, slots: list[Slot], bundle: Bundle, build_file: str, warnings: Warnings) -> list[Laid]:
    boards = [window.boards[slot.board] for slot in slots]
    if len(boards) > MOST_BOARDS or sum(len(zone.path) + 1 for b in boards for zone in b.zones) > MOST_ZONE_POINTS:
        cause = Message(
            "the map is above the limit of {boards} boards, or {points} points in its zones",
            boards=MOST_BOARDS,
            points=MOST_ZONE_POINTS,
        )
        raise file_error(bundle.shown(build_file), cause)
    images = dict.fromkeys(board.image for board in boards if board.image)
    pictures = {name: _picture(bundle, build_file, name, warnings) for name in images}
    custom = (name for board in boards for name in board.custom)
    warnings.about(
        Message("these classes are the module's own, and are read as the standard ones; check the hexes"), custom
    )
    missing = (tidy(name) for name in images if not _find_image(bundle, build_file, name))
    warnings.about(Message("these board images are missing from the module"), missing)
    laid = [
        Laid(board, window.edge, slot.reversed and board.reversible, *(pictures.get(board.image) or (board.size, None)))
        for slot, board in zip(slots, boards, strict=True)
    ]
    placed, uncertain = [], []
    for slot, each in zip(slots, laid, strict=True):
        before = [[o for s, o in zip(slots, laid, strict=True) if _is_before(s, slot, axis)] for axis in (0, 1)]
        if all(other.size for other in before[0] + before[1]):
            x, y = (sum(o.size[axis] * o.board.magnification for o in before[axis] if o.size) for axis in (0, 1))
            placed.append(replace(each, corner=(window.edge[0] + x, window.edge[1] + y)))
        else:
            uncertain.append(each.board.name)
    warnings.about(Message("without the images, the first board's grid is stretched over these boards"), uncertain)
    lost = (each.board.name for each in placed if each.lost)
    warnings.about(Message("without its image, no piece can be placed on a board that is upside down"), lost)
    return placed


def _is_before(one: Slot, other: Slot, axis: int) -> bool:
    if axis == 0:
        return one.row == other.row and one.column < other.column
    return one.column == other.column and one.row < other.row


def _find_image(bundle: Bundle, build_file: str, name: str) -> str | None:
    # Old modules leave out the extension of a GIF.
    paths = (beside(build_file, f"images/{name}{end}") for end in ("", ".gif"))
    return next(filter(None, map(bundle.find, paths)), None)


def _picture(bundle: Bundle, build_file: str, name: str, warnings: Warnings) -> tuple[Point, bytes] | None:
    if not (found := _find_image(bundle, build_file, name)):
        return None
    instead = why_wrong_file(bundle.head(found), found)
    if not instead and (picture := open_picture(data := bundle.read(found, MOST_BINARY))):
        return picture.size, data
    why = instead or Message("it cannot be read as a PNG, a JPEG or a GIF")
    warnings.append(Message("the board image {name} is left out: {why}", name=tidy(name), why=why))
    return None


def patches(laid: Laid) -> Iterator[Patch]:
    """In the order that VASSAL asks them for a hex's name: the zones, then the board."""
    whole = None
    if laid.board.grid:
        box, scale = laid.size and (0, 0, *laid.size), laid.board.magnification
        drawn = laid.size and (nearest(laid.size[0] * scale), nearest(laid.size[1] * scale))
        whole = Patch(laid, None, laid.board.grid, box, _numbering(laid.board.grid, drawn))
    for zone in (zone for zone in laid.board.zones if zone.path):
        xs, ys = zip(*zone.path, strict=True)
        box = min(xs), min(ys), max(xs), max(ys)
        if zone.grid:
            yield Patch(laid, zone, zone.grid, box, _numbering(zone.grid, (box[2] - box[0], box[3] - box[1])))
        elif zone.inherits and whole:
            yield replace(whole, zone=zone, box=box)
    if whole:
        yield whole


def _numbering(grid: HexGrid, size: Point | None) -> Numbering | None:
    """`size` is what VASSAL counts down from: a zone's own, but a board's once it is magnified."""
    numbering = grid.numbering
    if numbering and size:
        # As in VASSAL, which divides the width by the height of a hex whichever way the grid lies.
        across, down = nearest(size[0] / grid.dy), nearest(size[1] / grid.dx)
        return replace(numbering, most=(down, across) if grid.sideways else (across, down))
    return None if numbering and (numbering.column.descends or numbering.row.descends) else numbering


def _inside(point: Point, path: tuple[Point, ...]) -> bool:
    """Whether a ray to the right crosses the outline an odd number of times."""
    x, y = point
    sides = pairwise((*path, *path[:1]))
    return (
        sum((y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0) for (x0, y0), (x1, y1) in sides) % 2 > 0
    )
