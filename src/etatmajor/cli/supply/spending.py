"""The commands about spending supply."""

from pathlib import Path

import click

from etatmajor import supply
from etatmajor.cli.common import path_option, repeated_option
from etatmajor.cli.language import language
from etatmajor.cli.output import finish
from etatmajor.cli.supply.arguments import Pairs
from etatmajor.cli.supply.options import (
    area_option,
    by_name,
    drawn,
    picture_option,
    read_side,
    side_command,
    written,
)
from etatmajor.core import Message, refusal, translatable
from etatmajor.formats.supply import read_plan
from etatmajor.reports.supply import bill_document, bill_json, draw_bill
from etatmajor.reports.supply.canvas import Area
from etatmajor.reports.supply.logistics.dumps import dumps_document, dumps_json
from etatmajor.supply.logistics.spending.expenses import KINDS
from etatmajor.supply.search.suppliers import Survey


@side_command(translatable("Work out what moves, barrages and combats cost, and pay for them."), "bill")
@repeated_option("--fuel", "UNIT", translatable("A unit or a formation that moves."))
@repeated_option("--to", "UNIT HEX", translatable("Where a unit stands after the move, when it fires or fights."))
@repeated_option("--barrage", "UNIT", translatable("A unit that fires in a barrage against units."))
@repeated_option("--facility", "UNIT", translatable("A unit that fires in a barrage against a facility."))
@repeated_option("--attack", "UNIT", translatable("A unit or a formation that attacks."))
@repeated_option("--defend", "UNIT", translatable("A unit or a formation that defends."))
@path_option("--plan", "FILE", translatable("Read any number of moves, barrages and combats from this file instead."))
@click.option("--spare-organic", is_flag=True, help=translatable("Keep organic trucks from paying for combat."))
@path_option("--out", "FILE", translatable("Write the position once the bill is paid."))
@picture_option
@area_option
def bill(
    path: Path,
    side: str | None,
    as_json: bool,
    to: Pairs,
    plan: Path | None,
    spare_organic: bool,
    out: Path | None,
    picture: Path | None,
    area: Area | None,
    **named: tuple[str, ...],
) -> None:
    moves = {"fuel": by_name(to, "--to")}
    expenses = [
        supply.Expense(kind, named[kind], moves.get(kind, {})) for kind in KINDS if named[kind] or moves.get(kind)
    ]
    if plan and expenses:
        raise refusal(Message("give a plan or name the units, not both"), "--plan")
    position, side = read_side(path, side)
    found = supply.bill(
        position, side, read_plan(plan, position, side) if plan else expenses, spare_organic=spare_organic
    )
    files = drawn(picture, lambda: draw_bill(found, language=language(), area=area))
    finish(files | written(found.position, out), bill_json(found) if as_json else bill_document(found, language()))


@side_command(translatable("List the dumps and loads that some units can spend from."), "dumps")
@click.argument("units", metavar="UNIT...", nargs=-1, required=True)
def dumps(path: Path, side: str | None, as_json: bool, units: list[str]) -> None:
    position, side = read_side(path, side)
    names, survey = [unit.name for unit in position.units(side, units)], Survey(position, side)
    finish({}, dumps_json(survey, names) if as_json else dumps_document(survey, names, language()))
