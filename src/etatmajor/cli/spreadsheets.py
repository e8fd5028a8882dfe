"""Tables to and from CSV and xlsx."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import click

from etatmajor.cli import common
from etatmajor.cli.commands import Group, command
from etatmajor.cli.common import PATH, path_option
from etatmajor.cli.language import language
from etatmajor.cli.output import complain, print_document, print_json, print_written
from etatmajor.cli.progress import progress
from etatmajor.core import InputError, Message, Problem, translatable
from etatmajor.formats import campaign, skirmish, supply
from etatmajor.formats.spreadsheets.files import read_table, write_table
from etatmajor.reports.spreadsheets import table_data, table_document


class _Game(NamedTuple):
    read: Callable[[Path], Any]
    write: Callable[[Any, Path], None]


_KINDS = {
    "regions": _Game(campaign.read_position, campaign.write_position),
    "formations": _Game(campaign.read_position, campaign.write_position),
    "units": _Game(supply.read_position, supply.write_position),
    "roster": _Game(skirmish.read_roster, skirmish.write_roster),
}

table = Group("table", help=translatable("Regions, formations, supply units and rosters as CSV or xlsx."))
kind_argument = click.argument("kind", type=click.Choice(list(_KINDS), case_sensitive=False))


@command(translatable("Write a table from a position or a roster."))
@kind_argument
@click.argument("file", type=PATH)
@path_option("--out", "TABLE", translatable("The .csv or .xlsx file to write."), required=True)
@click.option("--side", default="", metavar="SIDE", help=translatable("Only the rows of this side."))
def export(kind: str, file: Path, out: Path, side: str) -> None:
    spoken = language()
    with progress(spoken.say("Writing the table")):
        write_table(_KINDS[kind].read(file), out, kind, side=side, language=spoken.code)
    print_written([out])


@command(translatable("Read a table, and show what it adds, changes and removes."), "import")
@kind_argument
@click.argument("file", type=PATH, metavar="TABLE")
@path_option("--into", "FILE", translatable("The position or the roster to start from."))
@path_option("--out", "FILE", translatable("Write the position or the roster that results."))
@click.option("--side", default="", metavar="SIDE", help=translatable("The side of the rows that name none."))
@click.option("--sheet", default="", metavar="NAME", help=translatable("The sheet to read, if several could be meant."))
@click.option("--replace", is_flag=True, help=translatable("Remove what the table does not list."))
@common.json_option
def import_(
    kind: str, file: Path, into: Path | None, out: Path | None, side: str, sheet: str, replace: bool, as_json: bool
) -> None:
    chosen, spoken = _KINDS[kind], language()
    if out and (out.resolve() == file.resolve() or out.suffix.lower() in (".csv", ".xlsx")):
        raise InputError(Problem(Message("the result is a TOML file, not a table"), "--out", file=str(out)))
    with progress(spoken.say("Reading the table")):
        game = chosen.read(into) if into else None
        imported = read_table(file, kind, game, side=side, replace=replace, sheet=sheet, language=spoken.code)
    if out:
        chosen.write(imported.game, out)
    if as_json:
        print_json(table_data(imported, spoken))
        return
    print_document(table_document(imported, spoken))
    print_written([out] if out else [])
    if not out:
        complain(spoken.say("Nothing was written: add --out FILE to keep the result."))


table.add_command(export)
table.add_command(import_)
