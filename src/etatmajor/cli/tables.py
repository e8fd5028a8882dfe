"""Tables to and from CSV and xlsx."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import click

from etatmajor.cli import common
from etatmajor.cli.common import PATH, command
from etatmajor.core.errors import InputError, Problem, refusal
from etatmajor.core.messages import Message, Term, translatable
from etatmajor.formats import campaign, skirmish, supply, tables
from etatmajor.formats.output import write_files
from etatmajor.formats.spreadsheet import spreadsheet
from etatmajor.formats.text import read_bytes
from etatmajor.reports.tables import table_data, table_document


class _Kind(NamedTuple):
    title: Message
    table: Callable[..., tables.Kind[Any]]
    read: Callable[[Path], Any]
    to_toml: Callable[[Any, Path], str]
    stands_alone: bool = False  # a table is enough to make a new file


_KINDS = {
    "regions": _Kind(Term("sheet", "Regions"), tables.Regions, campaign.read_position, campaign.position_to_toml, True),
    "formations": _Kind(
        Term("sheet", "Formations"), tables.Formations, campaign.read_position, campaign.position_to_toml
    ),
    "units": _Kind(
        Term("sheet", "Units"),
        tables.Units,
        supply.read_position,
        lambda it, to: supply.position_to_toml(it, folder=to),
    ),
    "roster": _Kind(
        Term("sheet", "Roster"), tables.Figures, skirmish.read_roster, lambda it, _: skirmish.roster_to_toml(it), True
    ),
}

table = common.Group("table", help=translatable("Regions, formations, supply units and rosters as CSV or xlsx."))
kind_argument = click.argument("kind", type=click.Choice(list(_KINDS), case_sensitive=False))


@command(translatable("Write a table from a position or a roster."))
@kind_argument
@click.argument("file", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="TABLE", help=translatable("The .csv or .xlsx file to write."))
@click.option("--side", default="", metavar="SIDE", help=translatable("Only the rows of this side."))
def export(kind: str, file: Path, out: Path, side: str) -> None:
    chosen, language = _KINDS[kind], common.language()
    rows = tables.export_table(chosen.table(chosen.read(file)), language.code, side)
    write_files({out: spreadsheet(out, rows, language.show(chosen.title), language.code)})
    common.print_written([out])


@command(translatable("Read a table, and show what it adds, changes and removes."), "import")
@kind_argument
@click.argument("file", type=PATH, metavar="TABLE")
@click.option("--into", type=PATH, metavar="FILE", help=translatable("The position or the roster to start from."))
@click.option("--out", type=PATH, metavar="FILE", help=translatable("Write the position or the roster that results."))
@click.option("--side", default="", metavar="SIDE", help=translatable("The side of the rows that name none."))
@click.option("--sheet", default="", metavar="NAME", help=translatable("The sheet to read, if several could be meant."))
@click.option("--replace", is_flag=True, help=translatable("Remove what the table does not list."))
@common.json_option
def import_(
    kind: str, file: Path, into: Path | None, out: Path | None, side: str, sheet: str, replace: bool, as_json: bool
) -> None:
    chosen, language = _KINDS[kind], common.language()
    if not into and not chosen.stands_alone:
        raise refusal(Message("these rows need a map: name their position"), "--into")
    if out and (out.resolve() == file.resolve() or out.suffix.lower() in (".csv", ".xlsx")):
        raise InputError(Problem(Message("the result is a TOML file, not a table"), "--out", file=str(out)))
    target = chosen.table(chosen.read(into)) if into else chosen.table()
    imported = tables.decode_table(
        read_bytes(file), target, tables.Options(side, replace, sheet, language.code), str(file)
    )
    if out:
        write_files({out: chosen.to_toml(imported.game, out.parent)})
    if as_json:
        common.print_json(table_data(imported, language))
        return
    common.print_document(table_document(imported, language))
    common.print_written([out] if out else [])
    if not out:
        common.complain(language.say("Nothing was written: add --out FILE to keep the result."))


table.add_command(export)
table.add_command(import_)
