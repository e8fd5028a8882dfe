"""From sheets of cells to records: finding the header, and reading each cell by its column."""

import re
from collections.abc import Sequence

from etatmajor.core import InputError, Message, Problem, closest, fold, refusal, with_hint
from etatmajor.formats.spreadsheets.cells import Moment, Row, Sheet, column_letter, csv_cell, find_header, heading
from etatmajor.formats.spreadsheets.columns import ID, Column, in_language
from etatmajor.formats.spreadsheets.table_kind import Entry
from etatmajor.formats.values import BadValue, text

MOST_ROWS, MOST_CELLS = 20_000, 1_000_000
_BLANKS = ("", "-", "–", "—")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/[AD]|[¡¿]?[A-Z/0]{3,8}[!?])")
_TOTAL = re.compile(r"(?:sous |sub ?|grand )?(?:totals?|totaux|totales)(?: general)?")


def too_large() -> InputError:
    return refusal(Message("a table has at most {rows} rows and {cells} cells", rows=MOST_ROWS, cells=MOST_CELLS))


class Headings:
    def __init__(self, columns: Sequence[Column], language: str) -> None:
        self._columns = {name.replace(" ", ""): column for column in reversed(columns) for name in column.headings}
        self.names = {column.key: in_language(column.spellings, language) for column in columns}

    def find(self, cell: str) -> Column | None:
        whole = heading(re.sub(r"[()]", " ", cell))  # "Nom (fr)" is a column of its own; "Taille (points)" is not
        return self._columns.get(whole.replace(" ", "")) or self._columns.get(heading(cell).replace(" ", ""))

    def score(self, cells: Sequence[str]) -> int:
        count = len({column.key for cell in cells[:200] if cell and (column := self.find(cell))})
        return count if count > 1 else 0


def find_table(sheets: list[Sheet], headings: Headings, name: str) -> list[Row]:
    """The rows from the header on, in the sheet that is named, else in the one whose header suits best."""
    if name:
        known = [sheet.name for sheet in sheets]
        sheets = [sheet for sheet in sheets if fold(sheet.name) == fold(name)]
        if not sheets:
            raise refusal(with_hint(Message("there is no sheet named {name}", name=name), name, known))
    headed = [(sheet, at) for sheet in sheets if (at := find_header(sheet.rows, headings.score)) is not None]
    if not headed:
        names = tuple(headings.names.values())[:6]
        raise refusal(Message("no row names the columns; expected headings such as {names}", names=names))
    scores = [headings.score(sheet.rows[at].cells) for sheet, at in headed]
    likely = [each for each, score in zip(headed, scores, strict=True) if 2 * score > max(scores)]
    if len(likely) > 1:
        names = tuple(sheet.name for sheet, _ in likely)
        raise refusal(Message("several sheets could hold this table ({names}); name the one to read", names=names))
    sheet, at = likely[0]
    return sheet.rows[at:]


class Reader:
    """It notes a bad cell and goes on, so that the user gets every problem at once."""

    def __init__(self, rows: list[Row], headings: Headings) -> None:
        self.notes: list[Message] = []
        self.problems: list[tuple[int, Problem]] = []
        self.columns: dict[int, Column] = {}
        self.headings = headings
        self.header, *self._rows = rows
        if len(self._rows) > MOST_ROWS or sum(len(row.cells) for row in self._rows) > MOST_CELLS:
            raise too_large()
        self._width = max(index for index, cell in enumerate(self.header.cells) if cell) + 1
        for index, cell in enumerate(self.header.cells[: self._width]):
            self._take_heading(index, cell)

    def _take_heading(self, index: int, cell: str) -> None:
        column, letter = self.headings.find(cell), column_letter(index)
        if column in self.columns.values():
            first = next(column_letter(at) for at, other in self.columns.items() if other is column)
            cause = Message("columns {one} and {other} are both {name}; keep one", one=first, other=letter, name=cell)
            self.complain(self.header.number, None, cause)
        elif column:
            self.columns[index] = column
        elif any(row.cells[index : index + 1] not in ([], [""]) for row in self._rows):
            note = Message("column {column} is not read", column=f"{letter} ({cell[:60]})" if cell else letter)
            guess = closest(cell, self.headings.names.values())
            self.notes.append(Message("{cause}: did you mean {guess}?", cause=note, guess=guess) if guess else note)

    def entries(self) -> list[Entry]:
        return [self._entry(row) for row in self._rows if self._is_data(row)]

    def _is_data(self, row: Row) -> bool:
        filled = [cell for cell in row.cells if cell]
        if [heading(cell) for cell in filled[:3]] == [heading(cell) for cell in self.header.cells if cell][:3]:
            return False  # the header again, on a new page
        remark = len(filled) == 1 and len(self.columns) > 2 and not filled[0].isdigit()
        if remark or _TOTAL.fullmatch(heading(filled[0])):
            self.notes.append(Message("row {row} is not read: {text}", row=row.number, text=filled[0][:60]))
            return False
        if any(row.cells[self._width :]):
            cause = Message(
                "it has more cells than there are headings; name each column, and quote a cell with a comma"
            )
            self.complain(row.number, None, cause)
        return True

    def _entry(self, row: Row) -> Entry:
        record = {}
        for index, column in self.columns.items():
            try:
                record[column.key] = _value(row.cells[index] if index < len(row.cells) else "", column)
            except BadValue as bad:
                record[column.key] = None
                self.complain(row.number, column.key, bad.causes[0], bad.rule)
        return Entry(row.number, record)

    def complain(self, row: int, key: str | None, cause: Message, rule: str = "") -> None:
        index = next((index for index, column in self.columns.items() if column.key == key), None)
        if index is None:
            cause = Message("row {row}: {cause}", row=row, cause=cause)
        else:
            column = f"{column_letter(index)} ({self.header.cells[index][:60]})"
            cause = Message("row {row}, column {column}: {cause}", row=row, column=column, cause=cause)
        self.problems.append((row, Problem(cause, rule=rule)))

    def check(self, others: Sequence[Problem] = ()) -> None:
        if self.problems or others:
            raise InputError(*(problem for _, problem in sorted(self.problems, key=lambda pair: pair[0])), *others)


def is_plain_name(name: str) -> bool:
    """Whether a table gives this name back. It reads "-" as a blank, "1.0" as 1 and "#N/A" as a failed formula."""
    try:
        return _value(csv_cell(name), Column("", "", ID)) == text(name)
    except BadValue:
        return False


def _value(cell: str, column: Column) -> object:
    if isinstance(cell, Moment):
        cause = Message(
            "the spreadsheet has made a date of it, {date}; format the column as text, and type it again", date=cell
        )
        raise BadValue(cause)
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise BadValue(
            Message("its formula gives no value ({text}); mend it, or have the spreadsheet compute it", text=cell)
        )
    return None if cell in _BLANKS else column.content.read(cell)
