"""The keys of `[map]` that say how its hexes are numbered."""

import re
from dataclasses import replace
from typing import Any, Literal

from etatmajor.core import Message
from etatmajor.formats.supply.values import hex_text
from etatmajor.formats.validation import Table
from etatmajor.formats.values import BadValue, choice, expected
from etatmajor.supply.grid import LABEL, Grid, Pair, Sheet

MOST_HEXES = 500_000
MOST_SHEETS = 100
HIGHEST = 9999  # column or row
TOO_LARGE = Message(
    "the map is above the limit of {most} hexes, numbered up to {highest}", most=MOST_HEXES, highest=HIGHEST
)


def read_grid(table: Table) -> Grid | None:
    """None if the numbering has errors, as no hex can then be judged."""
    pointy = table.get("tops", choice(["flat", "pointy"]), None if "tops" in table else "flat")
    rows = table.get("rows", choice(["up", "down"]), None if "rows" in table else "up")
    columns = table.get("columns", choice(["right", "left"]), None if "columns" in table else "right")
    shifted = _shifted(table, pointy)
    found = _sheets(table)
    if not (pointy and rows and columns and shifted and found):
        return None
    sheets, digits = found
    hexes = sum(sheet.hexes for sheet in sheets)
    if hexes > MOST_HEXES:
        table.complain(None, Message("the map has {hexes} hexes; the limit is {most}", hexes=hexes, most=MOST_HEXES))
        return None
    return Grid(sheets, shifted, pointy == "pointy", rows == "down", columns == "left", digits)


def grid_entries(grid: Grid) -> dict[str, Any]:
    def corners(sheet: Sheet) -> dict[str, str | None]:
        at = (sheet.first[0] + sheet.shift[0], sheet.first[1] + sheet.shift[1])
        placed = grid.write(at) if (sheet.letter and sheet != grid.sheets[0]) or at != sheet.first else None
        return {"first": grid.write(sheet.first), "last": grid.write(sheet.last), "at": placed}

    lettered = {sheet.letter: corners(sheet) for sheet in grid.sheets if sheet.letter}
    return ({"sheets": lettered} if lettered else corners(grid.sheets[0])) | {
        "tops": "pointy" if grid.pointy else None,
        "right_rows" if grid.pointy else "low_columns": grid.shifted,
        "rows": "down" if grid.rows_down else None,
        "columns": "left" if grid.columns_left else None,
    }


def _shifted(table: Table, tops: str | None) -> Literal["even", "odd"] | None:
    key, other = ("right_rows", "low_columns") if tops == "pointy" else ("low_columns", "right_rows")
    if tops is None or other in table:
        table.skip([key, other])
        if tops:
            table.complain(other, Message('flat tops take low_columns; tops = "pointy" takes right_rows'))
        return None
    return table.need(key, choice(("even", "odd")))


def _sheets(table: Table) -> tuple[tuple[Sheet, ...], Pair] | None:
    """The sheets, and the digits with which the first of them is written."""
    if "sheets" not in table:
        found = [_sheet(table)]
    else:
        for key in ("first", "last"):
            if key in table:
                table.skip([key])
                table.complain(key, Message("with sheets, each sheet has its own first and last"))
        sheets = table.table("sheets")
        found = [_lettered(letter, entry, index) for index, (letter, entry) in enumerate(sheets.tables())]
        if not 0 < len({letter.upper() for letter in sheets}) == len(found) <= MOST_SHEETS:
            sheets.complain(None, Message("give 1 to {most} sheets, each with its own letter", most=MOST_SHEETS))
            return None
    good = [item for item in found if item]
    return (tuple(sheet for sheet, _ in good), good[0][1]) if len(good) == len(found) else None


def _lettered(letter: str, table: Table, index: int) -> tuple[Sheet, Pair] | None:
    found = _sheet(table)
    at = table.need("at", _corner) if index else table.get("at", _corner)
    if not re.fullmatch("[A-Za-z]{1,3}", letter):
        table.complain(None, Message("a sheet is named by one to three letters"))
        return None
    if found is None or (at is None and index):
        return None
    sheet, digits = found
    column, row = at[0] if at else sheet.first
    return replace(sheet, letter=letter.upper(), shift=(column - sheet.first[0], row - sheet.first[1])), digits


def _sheet(table: Table) -> tuple[Sheet, Pair] | None:
    first, last = table.need("first", _corner), table.need("last", _corner)
    if first is None or last is None:
        return None
    if first[0][0] > last[0][0] or first[0][1] > last[0][1]:
        table.complain("last", Message("first must have the lowest column and row, and last the highest"))
        return None
    return Sheet(first[0], last[0]), first[1]


def _corner(value: object) -> tuple[Pair, Pair]:
    """Its column and row, and the digits of each."""
    found = LABEL.fullmatch(written := hex_text(value))
    if re.fullmatch(r"\s*[0-9]+\s*[.,]\s*[0-9]+\s*", written) and not found:
        raise BadValue(TOO_LARGE)
    if not found or found[1]:
        raise expected(Message('a hex such as "43.30"'), value)
    return (int(found[2]), int(found[3])), (len(found[2]), len(found[3]))
