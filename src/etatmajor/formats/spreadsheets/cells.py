"""Rows of cells, from CSV or from a paste, and the search for their header. `workbook` reads xlsx."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from etatmajor.core import InputError, Message, Problem, fold, refusal
from etatmajor.formats.text import MAX_MEGABYTES

HEADER_WITHIN = 50  # rows that are not blank
_SEPARATORS = "\t;,|"
_GUARD = re.compile(r"(?:^|(?<=[,;]))'(?=[\s\"]*[=+\-@])")  # what keeps an exported text from being a formula
_SCIENTIFIC = re.compile(r"-?[0-9](?:[.,][0-9]{1,15})?[Ee][-+]0[0-9]")
_WIDE = re.compile("[０-９．，－]+")
_LAST = "\0"


class Number(str):
    """A cell that a workbook holds as a number, so that 43.30 has become 43.3."""


class Moment(str):
    """A cell that a workbook holds as a date or a time."""


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    line: int  # in the text, where a cell may take several
    cells: list[str]


class Sheet(NamedTuple):
    name: str
    rows: list[Row]  # less the blank ones


Score = Callable[[Sequence[str]], int]  # how much a row looks like the header: 0 if it is not


def check_size(size: int) -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise refusal(Message("the file is larger than the limit of {limit} MB", limit=MAX_MEGABYTES))


def clean_text(text: str) -> str:
    """Pasted text, as `formats.text.decode` would give it, and with nothing that a database refuses."""
    check_size(len(text))
    text = text.encode(errors="replace").decode().replace("\ufeff", "").replace("\0", "")
    return re.sub(r"\r\n?|[\u2028\u2029]", "\n", text)


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def heading(cell: str) -> str:
    """A column's name without case, accents, punctuation or a remark in brackets."""
    return " ".join(re.findall(r"[a-z]+|\d+|#", re.sub(r"\(.*\)|°|º", " ", fold(cell[:100].replace("º", "°")))))


def column_letter(index: int) -> str:
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def find_header(rows: Sequence[Row], score: Score) -> int | None:
    scores = [score(row.cells) for row in rows[:HEADER_WITHIN]]
    return scores.index(max(scores)) if any(scores) else None


def split_cells(text: str, score: Score) -> Sheet | None:
    """The text as a table, by the separator that gives the best header. None if none gives one."""
    filled = (found[0][:5000] for found in re.finditer(r"(?m)^.*\w.*", text))
    lines = list(islice(filled, HEADER_WITHIN))
    scores = {
        separator: max((score(_split(line, separator)) for line in lines if separator in line), default=0)
        for separator in _SEPARATORS
    }
    best = max(scores, key=scores.__getitem__)
    return Sheet("", list(_rows(text, best))) if scores[best] else None


def _split(line: str, separator: str) -> list[str]:
    return [cell.strip(' "') for cell in line.split(separator)]


def _rows(text: str, separator: str) -> Iterator[Row]:
    # A quote that is never closed swallows all that follows it, down to the last line, which is ours.
    reader = csv.reader(io.StringIO(f"{text}\n{_LAST}"), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [_LAST]:
                return
            if cells and cells[-1].endswith(_LAST):
                break
            cells = [csv_cell(cell) for cell in cells]
            if any(cell.strip("-:") for cell in cells) and not cells[0].lower().startswith("sep="):
                yield Row(number, line, cells)
            line = reader.line_num + 1
    except csv.Error:
        pass
    raise InputError(Problem(Message("a cell opens with a quotation mark that is never closed"), line=line))


def csv_cell(cell: str) -> str:
    cell = _GUARD.sub("", cell).strip() if "'" in cell else cell.strip()
    if cell.startswith('="') and cell.endswith('"'):  # Excel's way to keep a zero
        return cell[2:-1]
    if _SCIENTIFIC.fullmatch(cell):
        return Number(f"{float(cell.replace(',', '.')):.15g}")
    return narrowed(cell)


def narrowed(cell: str) -> str:
    """Rewrite a number's full-width digits as ASCII ones."""
    return unicodedata.normalize("NFKC", cell) if _WIDE.fullmatch(cell) else cell
