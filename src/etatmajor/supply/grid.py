"""Hex numbers and geometry.

People and the public API name a hex by its label, "45.29". The searches use its cell: a whole number that sorts by
column, then row.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Literal

from etatmajor.core import Message, refusal
from etatmajor.supply.search.lazy_tables import Memo

Cell = int
Pair = tuple[int, int]  # column, row

STRIDE = 20_011  # above any row, and prime so that cells spread well in a hash table
LABEL = re.compile(r"\s*([A-Za-z]{0,3})\s*([0-9]{1,4})\s*[.,]\s*([0-9]{1,4})\s*")


@dataclass(frozen=True)
class Sheet:
    """One printed map. Most games have one, with no letter."""

    first: Pair
    last: Pair
    letter: str = ""
    shift: Pair = (0, 0)  # from its own numbers to those of the whole map

    @property
    def hexes(self) -> int:
        return (self.last[0] - self.first[0] + 1) * (self.last[1] - self.first[1] + 1)

    def holds(self, column: int, row: int) -> bool:
        return self.first[0] <= column <= self.last[0] and self.first[1] <= row <= self.last[1]

    def cell(self, column: int, row: int) -> Cell:
        return (column + self.shift[0]) * STRIDE + row + self.shift[1]


@dataclass(frozen=True)
class Grid:
    sheets: tuple[Sheet, ...]
    shifted: Literal["even", "odd"] = "even"  # the columns that sit low or, with pointy tops, the rows that sit right
    pointy: bool = False
    rows_down: bool = False
    columns_left: bool = False
    digits: Pair = (2, 2)

    def __getstate__(self) -> dict[str, object]:
        """Pickle the fields alone: the cached tables are large, and are filled again on use."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def label(self) -> Mapping[Cell, str]:
        labels: dict[Cell, str] = {}
        for sheet in reversed(self.sheets):  # where sheets overlap, the first names the hex
            rows = [f"{row:0{self.digits[1]}}" for row in range(sheet.first[1], sheet.last[1] + 1)]
            for column in range(sheet.first[0], sheet.last[0] + 1):
                prefix = f"{sheet.letter}{column:0{self.digits[0]}}."
                labels.update(enumerate([prefix + row for row in rows], sheet.cell(column, sheet.first[1])))
        return labels

    @cached_property
    def cell(self) -> Mapping[str, Cell]:
        """By label, however it is padded. One that is not on the map raises `InputError`."""
        cells = Memo(self._cell)
        cells.update(zip(self.label.values(), self.label, strict=True))
        return cells

    @cached_property
    def cells(self) -> frozenset[Cell]:
        return frozenset(self.label)

    @cached_property
    def around(self) -> Memo[Cell, tuple[Cell, ...]]:
        """A cell, then those that touch it."""
        return Memo(self.find_around)

    def labels(self, cells: Iterable[Cell]) -> tuple[str, ...]:
        """By column, then row."""
        return tuple(map(self.label.__getitem__, sorted(cells)))

    def write(self, pair: Pair, letter: str = "") -> str:
        return f"{letter}{str(pair[0]).zfill(self.digits[0])}.{str(pair[1]).zfill(self.digits[1])}"

    def touch(self, one: Cell, other: Cell) -> bool:
        return one != other and other - one in self._offsets[(one % STRIDE if self.pointy else one // STRIDE) % 2]

    def distance(self, one: Cell, other: Cell) -> int:
        (line, place), (other_line, other_place) = self._doubled(one), self._doubled(other)
        across = abs(line - other_line)
        return across + max(0, (abs(place - other_place) - across) // 2)

    def centre(self, cell: Cell) -> tuple[float, float]:
        """With x to the right and y downward. Hexes that touch are 1 apart."""
        line, place = self._doubled(cell)
        across, along = line * math.sqrt(3) / 2, place / 2
        return (along, across) if self.pointy else (across, along)

    def rings(self, start: Cell) -> Iterator[list[Cell]]:
        """The cells one hex away, then two, and so on."""
        seen, ring = {start}, [start]
        while ring := sorted(set[Cell]().union(*map(self.around.__getitem__, ring)) - seen):
            seen.update(ring)
            yield ring

    def _doubled(self, cell: Cell) -> Pair:
        """Which straight line of hexes on the page, and how many half hexes along it."""
        column, row = divmod(cell, STRIDE)
        x, y = -column if self.columns_left else column, row if self.rows_down else -row
        line, place = (y, x) if self.pointy else (x, y)
        return line, 2 * place + (line % 2 == (self.shifted == "odd"))

    @cached_property
    def _offsets(self) -> list[tuple[int, ...]]:
        """From a cell to those around it, on an even line and on an odd one."""
        near = sorted((column * STRIDE + row for column in (-1, 0, 1) for row in (-1, 0, 1)), key=abs)
        samples = (2 * STRIDE + 2, 3 * STRIDE + 3)
        return [tuple(offset for offset in near if self.distance(cell, cell + offset) <= 1) for cell in samples]

    @cached_property
    def _same(self) -> Mapping[Cell, Cell]:
        """One object for each cell: a dictionary finds that quicker than an equal number."""
        return dict(zip(self.label, self.label, strict=True))

    def find_around(self, cell: Cell) -> tuple[Cell, ...]:
        """As `around`, but it keeps nothing: for one pass over a whole map."""
        same, offsets = self._same, self._offsets[(cell % STRIDE if self.pointy else cell // STRIDE) % 2]
        _, a, b, c, d, e, f = offsets
        try:  # twice as quick as the loop, which only the edge of the map needs
            return (
                same[cell],
                same[cell + a],
                same[cell + b],
                same[cell + c],
                same[cell + d],
                same[cell + e],
                same[cell + f],
            )
        except KeyError:
            return tuple([same[cell + offset] for offset in offsets if cell + offset in same])

    def _cell(self, label: str) -> Cell:
        if not (found := LABEL.fullmatch(label)):
            raise refusal(Message("expected a hex such as {example}, not {hex}", example=self._spans[0][0], hex=label))
        letter, column, row = found[1].upper(), int(found[2]), int(found[3])
        for sheet in self.sheets:
            if sheet.letter == letter and sheet.holds(column, row):
                return sheet.cell(column, row)
        spans = tuple(Message("{first} to {last}", first=first, last=last) for first, last in self._spans)
        raise refusal(Message("hex {hex} is off the map, which runs from {spans}", hex=label, spans=spans))

    @property
    def _spans(self) -> list[tuple[str, str]]:
        return [(self.write(sheet.first, sheet.letter), self.write(sheet.last, sheet.letter)) for sheet in self.sheets]
