"""Import and export, for any kind of table. Nothing here opens a file or changes what it is given."""

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass

from etatmajor.core import InputError, Message, Problem, refusal, with_hint
from etatmajor.core.imports import Change, Imported
from etatmajor.formats.spreadsheets.cells import Sheet, check_size, clean_text, is_workbook, split_cells
from etatmajor.formats.spreadsheets.columns import Column, in_language
from etatmajor.formats.spreadsheets.reading import MOST_CELLS, MOST_ROWS, Headings, Reader, find_table, too_large
from etatmajor.formats.spreadsheets.table_kind import Entry, G, Key, Kind, Record
from etatmajor.formats.spreadsheets.writing import Rows
from etatmajor.formats.text import decode
from etatmajor.formats.toml import dotted
from etatmajor.formats.values import converted


@dataclass(frozen=True)
class Options:
    side: str = ""  # of the rows that name none
    replace: bool = False  # remove what the table does not list
    sheet: str = ""
    language: str = "en"  # of the headings and cells that are given back


def export_table(kind: Kind[G], language: str = "en", side: str = "") -> Rows:
    """Rows for `writing`, the header first. They show every side, unless one is named."""
    columns, records = kind.columns(), kind.records()
    if side:
        side, sides = _side(columns, side), sorted({record["side"] for record in records})
        if side not in sides:
            raise refusal(with_hint(Message("unknown side {side}", side=side), side, sides))
        records = [record for record in records if record["side"] == side]
    header = [in_language(column.spellings, language) for column in columns]
    return [header, *([column.cell(record, language) for column in columns] for record in records)]


def decode_table(data: bytes | str, kind: Kind[G], options: Options | None = None, name: str = "") -> Imported[G]:
    """From the bytes of an xlsx or CSV file, or from pasted cells. `name` is the file's, for the problems."""
    try:
        return _imported(data, kind, options or Options())
    except InputError as error:
        raise InputError(*(dataclasses.replace(problem, file=name) for problem in error.problems)) from None


def _sheets(data: bytes | str, headings: Headings) -> list[Sheet]:
    check_size(len(data))
    if isinstance(data, bytes) and is_workbook(data):
        from etatmajor.formats.spreadsheets.workbook import read_workbook

        return read_workbook(data)
    text = decode(data) if isinstance(data, bytes) else data
    if not text.strip():
        raise refusal(Message("the file is empty"))
    text = clean_text(text).rstrip(",;\t \n")  # a spreadsheet may add a million empty rows
    if text.count("\n") > 5 * MOST_ROWS or max(map(text.count, ",;\t|")) > MOST_CELLS:  # before the slow part
        raise too_large()
    sheet = split_cells(text, headings.score)
    return [sheet] if sheet else []


def _imported(data: bytes | str, kind: Kind[G], options: Options) -> Imported[G]:
    columns = kind.columns()
    headings = Headings(columns, options.language)
    reader = Reader(find_table(_sheets(data, headings), headings, options.sheet), headings)
    reader.check()
    entries = reader.entries()
    if not entries:
        raise refusal(Message("the table has no row under its headings"))
    kind.complete(entries)
    if options.side:
        side = _side(columns, options.side)
        entries = [Entry(row, record | {"side": record.get("side") or side}) for row, record in entries]
    for key in kind.required:
        if all(key not in entry.record for entry in entries):
            raise refusal(Message("the column {name} is missing", name=headings.names[key]))
    merged = kind.merge(list(_identified(entries, kind, reader)), options.replace)
    game = _built(kind, merged, reader)
    shown = [c for c in columns if c in reader.columns.values() or c.key in (*kind.identity, "side")]
    listed = {kind.key(entry.record) for entry in entries}
    after = type(kind)(game).records()
    changes = tuple(_changes(kind, after, listed, shown, options.language))
    kept = len(after) - sum(change.state != "removed" for change in changes)
    return Imported(game, tuple(headings.names[column.key] for column in shown), changes, kept, tuple(reader.notes))


def _side(columns: list[Column], typed: str) -> str:
    for column in (column for column in columns if column.key == "side"):
        return str(converted(column.content.read, typed))
    raise refusal(Message("this table is not divided by side"))


def _identified(entries: list[Entry], kind: Kind[G], reader: Reader) -> Iterator[Entry]:
    """The rows that say which entry they are, and are the first to say it."""
    rows: dict[Key, int] = {}
    faulty = {row for row, _ in reader.problems}
    for row, record in entries:
        if blank := [key for key in kind.required if record.get(key) is None]:
            if row not in faulty:
                reader.complain(row, blank[0], Message("this cell cannot be empty"))
        elif all(key := kind.key(record)) and rows.setdefault(key, row) != row:
            reader.complain(
                row, kind.identity[-1], Message("{name} is already in row {row}", name=key[-1], row=rows[key])
            )
        else:
            yield Entry(row, record)


def _built(kind: Kind[G], merged: list[Entry], reader: Reader) -> G:
    records = [entry.record for entry in merged]
    try:
        game = kind.build(records, reader.notes)
    except InputError as error:
        rows: dict[str, int] = {}
        for path, entry in zip(kind.paths(records), merged, strict=True):
            rows |= {place: entry.row for end in range(2, len(path) + 1) if not rows.get(place := dotted(path[:end]))}
        faulty = {row for row, _ in reader.problems}
        reader.check([problem for problem in error.problems if not _placed(problem, rows, faulty, reader)])
        raise
    reader.check()
    return game


def _placed(problem: Problem, rows: dict[str, int], faulty: set[int], reader: Reader) -> bool:
    """Give a problem of the game's own reader its row and column, if it comes from the table."""
    place = problem.place
    ends = [len(place), *reversed([found.start() for found in re.finditer(r"[.\[]", place)])]
    end = next((end for end in ends if place[:end] in rows), 0)
    if not (row := rows.get(place[:end])):
        return False
    inner = re.sub(r"\[\d+\]", "", place[end:]).strip(".")
    missing = ".".join(filter(None, (inner, str(problem.cause.values.get("key", "")))))
    keys = {column.key for column in reader.columns.values()}
    key = next((key for key in (missing, inner, inner.partition(".")[0]) if key in keys), {"at": "x"}.get(inner))
    cause = problem.cause
    if cause.template == "{key} is missing":
        name = reader.headings.names.get(missing, missing)
        cause = Message("this cell cannot be empty") if key else Message("the column {name} is missing", name=name)
    if row not in faulty:  # a cell that could not be read has had its complaint
        reader.complain(row, key, cause, problem.rule)
    return True


def _changes(
    kind: Kind[G], after: list[Record], listed: set[Key], shown: list[Column], language: str
) -> Iterator[Change]:
    before = {kind.key(record): record for record in kind.records()}
    for record in after:
        old, cells = before.pop(kind.key(record), None), tuple(column.cell(record, language) for column in shown)
        if old is None:
            yield Change("added", cells)
            continue
        differ = [column for column, cell in zip(shown, cells, strict=True) if column.cell(old, language) != cell]
        if differ or kind.key(record) in listed:
            changed = tuple(in_language(column.spellings, language) for column in differ)
            yield Change("changed" if differ else "same", cells, changed)
    for record in before.values():
        yield Change("removed", tuple(column.cell(record, language) for column in shown))
