"""Reading a plan: the moves, barrages and combats of a bill, in their order."""

from etatmajor.core import InputError, Message
from etatmajor.formats.supply.values import hex_text
from etatmajor.formats.text import FilePath, read_text
from etatmajor.formats.validation import Source, Table
from etatmajor.formats.values import list_of, text
from etatmajor.supply import Expense, Position
from etatmajor.supply.logistics.spending.expenses import KINDS, checked


def read_plan(path: FilePath, position: Position, side: str) -> list[Expense]:
    """The `[[expenses]]` of a TOML file, checked against that side's units."""
    source, side, expenses = Source.from_toml(read_text(path), str(path)), position.side_name(side), list[Expense]()
    source.require_format(1)
    source.root.need("expenses", lambda value: value)
    for row in source.root.rows("expenses"):
        try:
            expenses += checked(position, side, _expenses(row))
        except InputError as error:
            for problem in error.problems:
                row.complain(None, problem.cause, problem.rule)
    source.check()
    return expenses


def _expenses(row: Table) -> list[Expense]:
    moves = row.table("to")
    to = {moves.name(key): hex for key in moves if (hex := moves.get(key, hex_text))}
    found = [Expense(kind, row.get(kind, _names, ()), to) for kind in KINDS if row.get(kind, bool) is not None]
    if len(found) != 1:
        row.complain(None, Message("an expense has exactly one of these keys: {keys}", keys=KINDS))
    return found


def _names(value: object) -> tuple[str, ...]:
    return list_of(text)(value if isinstance(value, list) else [value])
