"""One supply grid for all the patches of a map: the largest gives the lattice, and the others are fitted to it."""

import hashlib
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from string import ascii_uppercase

from etatmajor.core import Message
from etatmajor.formats.importing.result import Warnings
from etatmajor.formats.importing.supply_files import checked_grid
from etatmajor.formats.importing.vassal.boards import Laid, Patch, patches
from etatmajor.formats.importing.vassal.hexes import Box, Point
from etatmajor.formats.text import file_error
from etatmajor.supply.grid import STRIDE, Cell, Grid, Pair, Sheet

_OFF_CENTRE = 0.3  # of a hex from its centre
_MARGIN = 2  # hexes beyond the furthest piece, on a board of unknown size


@dataclass(frozen=True)
class Spot:
    zone: str = ""
    raw: Pair | None = None
    printed: str | None = None  # as VASSAL numbers it
    cell: Cell | None = None
    off_centre: bool = False


class Lattice:
    def __init__(self, boards: list[Laid], points: list[Point], file: str, warnings: Warnings) -> None:
        self.boards = sorted(boards, key=lambda laid: not laid.size)  # one of unknown size has no far edge
        every = {(laid, id(patch.zone)): patch for laid in boards for patch in patches(laid)}
        # A zone on its board's grid adds nothing to the map, unless it has a letter of its own.
        found = [
            patch
            for (laid, _), patch in every.items()
            if _is_own(patch) or patch.letter not in ("", every[laid, id(None)].letter)
        ]
        corners = {patch: patch.grid.corners(patch.box or _reach(patch, points)) for patch in found}
        if not (found := [patch for patch in found if corners[patch]]):
            raise file_error(file, Message("no map of this game has a hex grid"))
        in_order = sorted(found, key=lambda patch: (boards.index(patch.laid), bool(patch.zone)))
        self.main = max(in_order, key=_importance)
        fitting = {patch: corners[patch] for patch in found if self._fits(patch)}
        cause = Message("these grids do not line up with the main one, and their pieces are left out")
        warnings.about(cause, (_name(patch) for patch in found if patch not in fitting))
        self._patches = {
            key: patch
            for key, patch in every.items()
            if (patch if _is_own(patch) else every[key[0], id(None)]) in fitting
        }
        unread = (_name(patch) for patch in self._patches.values() if patch.numbering and patch.around_numbers is None)
        warnings.about(Message("the location formats here cannot be worked out, so hexes may have other names"), unread)
        # A board's grid often only fills the gaps between numbered zones.
        sheets = self._sheets({patch: ends for patch, ends in fitting.items() if patch.numbering})
        self._offset = self._above_zero(fitting, sheets)
        self.grid = checked_grid(self._grid(fitting, sheets), file)
        self._warn(warnings)

    def locate(self, point: Point) -> Spot:
        laid = next((laid for laid in self.boards if laid.holds(point)), None)
        if laid is None or laid.lost:
            return Spot()
        zone = laid.zone_at(point)
        name = zone.name if zone else ""
        if not (patch := self._patches.get((laid, id(zone)))):
            return Spot(name)
        raw = patch.raw(point)
        column, row = _sum(self._number(patch, raw), self._offset)
        cell = column * STRIDE + row if column >= 0 and 0 <= row < STRIDE else None
        off_centre = math.dist(laid.local(point), patch.grid.centre(raw)) > _OFF_CENTRE * patch.grid.dy
        return Spot(name, raw, patch.printed(raw), cell, off_centre)

    def pixel(self, cell: Cell) -> Point:
        """Its centre, in the pixels of the main board."""
        return self.main.grid.centre(self.main.raw_of(_sum(divmod(cell, STRIDE), self._offset, -1)))

    @property
    def signature(self) -> str:
        """It changes when the same hex number would mean another place."""
        facts = (
            [(laid.board.name, laid.corner, laid.size, laid.reversed) for laid in self.boards],
            [self.pixel(cell) for cell in (0, STRIDE + 1)],
        )
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]

    def _number(self, patch: Patch, raw: Pair) -> Pair:
        return self.main.number(self.main.raw(patch.centre(raw)))

    def _fits(self, patch: Patch) -> bool:
        """Whether three hexes that touch, in its middle, fall on three of the main grid that do."""
        box = patch.box or (0, 0, 0, 0)
        column, row = patch.grid.raw(((box[0] + box[2]) / 2, (box[1] + box[3]) / 2))
        centres = [patch.centre(raw) for raw in ((column, row), (column + 1, row), (column, row + 1))]
        size, own = (each.grid.dy * each.laid.board.magnification for each in (self.main, patch))
        near = all(math.dist(at, self.main.centre(self.main.raw(at))) < _OFF_CENTRE * size for at in centres)
        return near and patch.grid.sideways == self.main.grid.sideways and math.isclose(size, own, rel_tol=0.05)

    def _sheets(self, numbered: dict[Patch, list[Pair]]) -> list[Sheet]:
        """A lettered sheet for each, if they have letters, or numberings that differ only by where they start."""
        sheets: list[Sheet] = []
        given = {patch.letter for patch in numbered} - {""}
        for patch, ends in numbered.items():
            shifts = {_sum(self._number(patch, raw), patch.number(raw), -1) for raw in ends}
            first, last = _span(map(patch.number, ends))
            used = {sheet.letter: sheet for sheet in sheets}
            guesses = (*re.findall(r"\b[A-Z]{1,3}\b", _name(patch))[-1:], *ascii_uppercase)
            letters = (patch.letter, *(each for each in guesses if each not in given))
            letter = next((each for each in letters if each and each not in used), None)
            if len(shifts) > 1 or min(last) < 0 or not letter:
                return []
            if (same := used.get(patch.letter)) and same.shift in shifts:  # one printed map, in several zones
                first, last = _span((same.first, same.last, _clipped(first), last))
                sheets[sheets.index(same)] = replace(same, first=first, last=last)
            else:
                sheets.append(Sheet(_clipped(first), last, letter, shifts.pop()))
        return sheets if given or len({sheet.shift for sheet in sheets}) > 1 else []

    def _above_zero(self, fitting: dict[Patch, list[Pair]], sheets: list[Sheet]) -> Pair:
        """What makes every number positive. A numbered board is only cut, as its negative hexes are margins."""
        if sheets:
            first, _ = _span(_sum(sheet.first, sheet.shift) for sheet in sheets)
        else:
            first, last = _span(self._number(patch, raw) for patch, ends in fitting.items() for raw in ends)
            own, _ = _span(map(self.main.number, fitting[self.main]))
            if self.main.numbering and min(last) >= 0 and own == first:
                return 0, 0
        return _clipped((-first[0], -first[1]))

    def _grid(self, fitting: dict[Patch, list[Pair]], sheets: list[Sheet]) -> Grid:
        sheets = [replace(sheet, shift=_sum(sheet.shift, self._offset)) for sheet in sheets]
        if not sheets:
            numbers = (self._number(patch, raw) for patch, ends in fitting.items() for raw in ends)
            first, last = _span(_sum(number, self._offset) for number in numbers)
            sheets = [Sheet(_clipped(first), last)]
        pointy = self.main.grid.sideways
        origin, right, below = (self.pixel(cell) for cell in (0, STRIDE, 1))
        odd = below[0] > origin[0] if pointy else right[1] > origin[1]
        return Grid(tuple(sheets), "odd" if odd else "even", pointy, below[1] > origin[1], right[0] < origin[0])

    def _warn(self, warnings: Warnings) -> None:
        grid = self.main.grid
        if grid.unknown.startswith("VASSAL.") and "Oblique" in grid.unknown:
            why = Message("the module numbers its hexes along a slant")
        elif grid.unknown:
            why = Message("the module numbers its hexes by its own code ({name})", name=grid.unknown)
        elif not grid.numbering:
            why = Message("the module does not number its hexes")
        else:
            why = Message("hex numbers that count down need the size of the board's image")
        if not self.main.numbering:
            warnings.append(Message("{why}, so they are counted from the top left", why=why))
        if not self.main.box:
            warnings.append(Message("the size of the board is unknown, so the map ends just beyond the last piece"))


def _is_own(patch: Patch) -> bool:
    return not (patch.zone and patch.zone.inherits)


def _importance(patch: Patch) -> tuple[bool, bool, float]:
    left, top, right, bottom = patch.box or (0, 0, math.inf, math.inf)
    return _is_own(patch), patch.numbering is not None, (right - left) * (bottom - top)


def _reach(patch: Patch, points: list[Point]) -> Box:
    local = [patch.laid.local(point) for point in points if not patch.laid.zone_at(point)]
    inherited = [point for zone in patch.laid.board.zones if zone.inherits for point in zone.path]
    xs, ys = zip((0, 0), *local, *inherited, strict=True)
    return 0, 0, max(xs) + _MARGIN * patch.grid.dy, max(ys) + _MARGIN * patch.grid.dy


def _name(patch: Patch) -> str:
    return patch.zone.name if patch.zone else patch.laid.board.name


def _span(pairs: Iterable[Pair]) -> tuple[Pair, Pair]:
    columns, rows = zip(*pairs, strict=True)
    return (min(columns), min(rows)), (max(columns), max(rows))


def _sum(one: Pair, other: Pair, sign: int = 1) -> Pair:
    return one[0] + sign * other[0], one[1] + sign * other[1]


def _clipped(pair: Pair) -> Pair:
    return max(0, pair[0]), max(0, pair[1])
