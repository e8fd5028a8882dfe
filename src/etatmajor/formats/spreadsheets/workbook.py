"""The visible sheets of an xlsx file."""

import datetime
import io
import re
import zipfile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from etatmajor.core import InputError, Message, refusal
from etatmajor.formats.spreadsheets.cells import Moment, Number, Row, Sheet, narrowed

MOST_MEGABYTES = 100  # once unpacked
MOST_CELLS = 1_000_000  # in all, from A1 to the last filled row and column of each sheet

_CELL = re.compile(rb"<(?:\w+:)?(row|c)((?:\s[^<>]*)?)(?<!/)>")
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,12})""")
_UNCOMPUTED = re.compile(rb'<c (r="\w+")(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read_workbook(data: bytes, most_megabytes: int = MOST_MEGABYTES) -> list[Sheet]:
    if not data.startswith(b"PK"):
        raise refusal(Message("this is an old Office file, or one with a password; save it as xlsx or CSV"))
    try:
        book = CalamineWorkbook.from_filelike(_prepared(data, most_megabytes))
        shown = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        return [Sheet(name, _rows(book.get_sheet_by_name(name))) for name in shown]
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # zipfile has a dozen errors, and a panic in calamine is not an Exception
        raise refusal(Message("this workbook is damaged or cut short; save it again")) from None


def _prepared(data: bytes, most_megabytes: int) -> io.BytesIO:
    """A copy whose size has been checked, as calamine sets aside memory for every cell up to the last."""
    copy, cells = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as out:
        parts = {part.filename: part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))}
        if not any(name.lower().endswith("workbook.xml") for name in parts):
            raise refusal(Message("this file is not an xlsx workbook; save it as xlsx or CSV"))
        if sum(part.file_size for part in parts.values()) > most_megabytes * 2**20:
            raise refusal(
                Message("once unpacked, this workbook is above the limit of {limit} MB", limit=most_megabytes)
            )
        for name, part in parts.items():
            with archive.open(part) as file:
                xml = file.read(part.file_size)
            if (cells := cells + _area(xml)) > MOST_CELLS:
                cause = Message("this workbook spans more than {most} cells; delete any stray ones", most=MOST_CELLS)
                raise refusal(cause)
            # calamine would give #N/A, and a formula that was never computed, as empty cells.
            xml = _UNCOMPUTED.sub(rb'<c \1 t="str"><v>#VALUE!</v></c>', xml.replace(b' t="e">', b' t="str">'))
            out.writestr(name, re.sub(rb' uniqueCount="\d+"', b"", xml))
    copy.seek(0)
    return copy


def _area(xml: bytes) -> int:
    row = column = rows = columns = 0
    for found in _CELL.finditer(xml):
        place = _PLACE.search(found[2])
        if found[1] == b"row":
            row, column = int(place[2]) if place else row + 1, 0
            continue
        column += 1
        if place:
            row = int(place[2])
            column = sum((letter - 64) * 26**power for power, letter in enumerate(place[1].upper()[::-1]))
        rows, columns = max(rows, row), max(columns, column)
    return rows * columns


def _rows(sheet: CalamineSheet) -> list[Row]:
    grid = [[_cell(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in grid[top + 1 : bottom + 1]:  # a cell merged downward holds for each of its rows
            row[left : left + 1] = grid[top][left : left + 1]
    return [Row(number, number, cells) for number, cells in enumerate(grid, 1) if any(cells)]


def _cell(value: object) -> str:
    if isinstance(value, str):
        return narrowed(value.replace("\0", "").strip())
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return Number(f"{value:.15g}")
    return Moment(value.isoformat() if isinstance(value, datetime.date) else value)
