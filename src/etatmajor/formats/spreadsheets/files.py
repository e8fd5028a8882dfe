"""The public functions that read and write a table, given the name of its kind."""

from pathlib import Path
from typing import Any

from etatmajor import campaign, skirmish, supply
from etatmajor.core import Message, argument_hint, refusal
from etatmajor.core.imports import Imported
from etatmajor.formats.output import write_files
from etatmajor.formats.spreadsheets.campaign import Formations, Regions
from etatmajor.formats.spreadsheets.columns import in_language
from etatmajor.formats.spreadsheets.exchange import Options, decode_table, export_table
from etatmajor.formats.spreadsheets.skirmish import Figures
from etatmajor.formats.spreadsheets.supply import Units
from etatmajor.formats.spreadsheets.table_kind import G, Kind
from etatmajor.formats.spreadsheets.writing import spreadsheet
from etatmajor.formats.text import FilePath, read_bytes


def read_table(
    path: FilePath,
    kind: str,
    into: G | None = None,
    *,
    side: str = "",
    replace: bool = False,
    sheet: str = "",
    language: str = "en",
) -> Imported[G]:
    """Read a CSV or xlsx file of "regions", "formations", "units" or a "roster" into a position or a roster.

    Without `into`, regions and a roster make a new one. `side` is that of the rows that name none, and `replace`
    removes what the table does not list. `language` is that of the headings and cells given back: any of the three
    is read. `InputError` has every problem, with its row and column.
    """
    target = _kind(kind, into)
    return decode_table(read_bytes(path), target, Options(side, replace, sheet, language), str(path))


def parse_table(
    text: str, kind: str, into: G | None = None, *, side: str = "", replace: bool = False, language: str = "en"
) -> Imported[G]:
    """As `read_table`, from cells that were copied from a spreadsheet, or from the text of a CSV file."""
    return decode_table(text, _kind(kind, into), Options(side, replace, language=language))


def write_table(game: G, path: FilePath, kind: str, *, side: str = "", language: str = "en") -> None:
    """Write a table of a position or a roster, as .csv or .xlsx. It shows every side, unless one is named."""
    write_files({Path(path): table_file(_kind(kind, game), Path(path), language, side)})


def table_file(kind: Kind[G], path: Path, language: str, side: str = "") -> bytes:
    """A table as CSV or xlsx bytes, according to the path's extension."""
    return spreadsheet(path, export_table(kind, language, side), in_language(kind.title, language), language)


def _kind(name: str, game: object) -> Kind[Any]:
    match name, game:
        case "regions", (campaign.Position() | None) as position:
            return Regions(position)
        case "formations", campaign.Position() as position:
            return Formations(position)
        case "units", supply.Position() as board:
            return Units(board)
        case "roster", (skirmish.Roster() | None) as roster:
            return Figures(roster)
        case "formations" | "units", None:
            raise refusal(Message("these rows need a map: name their position{hint}", hint=argument_hint("into")))
    raise ValueError(f"there is no table {name!r} of a {type(game).__module__}.{type(game).__name__}")
