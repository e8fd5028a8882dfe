"""A table as CSV or xlsx. Users' text never becomes a formula."""

import csv
import io
import re
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from etatmajor.core import Message
from etatmajor.formats.text import file_error

Cell = str | int | float
Rows = Sequence[Sequence[Cell]]  # the header first

_AS_TEXT = "@"  # so that hex 43.30, typed there, keeps its zero
_CONTROL = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def spreadsheet(path: Path, rows: Rows, title: str, language: str) -> bytes:
    """Rows as CSV or xlsx bytes, according to the path's extension."""
    rows = [[_CONTROL.sub(" ", cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    if path.suffix.lower() == ".csv":
        return _csv(rows, "," if language == "en" else ";")  # what Excel expects in that language
    if path.suffix.lower() == ".xlsx":
        return _xlsx(rows, title)
    raise file_error(path, Message("the name must end in .csv or .xlsx"))


def _csv(rows: Rows, separator: str) -> bytes:
    # Opened with the other separator, a cell would split there, and what follows could start a formula too.
    def guarded(cell: Cell) -> Cell:
        if isinstance(cell, float):  # a fourth place keeps 1.125 from being read as a thousand
            return re.sub(r"(\.\d{3})$", r"\g<1>0", f"{Decimal(repr(cell)):f}").replace(
                ".", "," if separator == ";" else "."
            )
        return re.sub(r"(?:^|(?<=[,;]))(?=[\s\"]*[=+\-@])", "'", cell) if isinstance(cell, str) else cell

    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([map(guarded, row) for row in rows])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _xlsx(rows: Rows, title: str) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)  # which keeps no cell in memory
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    for column, cells in enumerate(zip(*rows, strict=True), 1):
        dimension = sheet.column_dimensions[get_column_letter(column)]
        dimension.width = min(90, 3 + max(len(str(cell)) for cell in cells))
        if all(isinstance(cell, str) for cell in cells):
            dimension.number_format = _AS_TEXT
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(rows[0]))}{len(rows)}"

    def written(value: Cell, bold: bool) -> object:
        cell = WriteOnlyCell(sheet, None if value == "" else value)
        if isinstance(value, str):
            cell.number_format = _AS_TEXT
        if isinstance(value, str) and value:
            cell.data_type = "s"  # openpyxl takes "=…" for a formula, and "#N/A" for an error
        if bold:
            cell.font = Font(bold=True)
        return cell

    for line, row in enumerate(rows):
        sheet.append([written(value, line == 0) for value in row])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
