"""The commands of a breakout."""

from pathlib import Path

import click

from etatmajor import supply
from etatmajor.cli.common import path_option
from etatmajor.cli.language import language
from etatmajor.cli.output import finish, warn_of_spare_dice
from etatmajor.cli.supply.options import dice_asked, read_side, side_command, written
from etatmajor.core import Message, refusal, translatable
from etatmajor.reports.supply.logistics.breakout import breakout_document, breakout_json


@side_command(
    translatable("Show the odds of a breakout, for some units or all without trace, and roll it."), "breakout"
)
@click.argument("units", metavar="[UNIT]...", nargs=-1)
@click.option(
    "--first-turn/--later-turn",
    "first",
    default=None,
    help=translatable("Whether it is their first turn without trace, unfed. By default, marks and the ledger tell."),
)
@click.option(
    "--dice", metavar="6,5", help=translatable("Rolls made at the table: one die a unit, and a second if it escapes.")
)
@click.option("--roll", is_flag=True, help=translatable("Let etatmajor roll."))
@path_option("--out", "FILE", translatable("Write the position after the rolls."))
def breakout(
    path: Path,
    side: str | None,
    as_json: bool,
    units: list[str],
    first: bool | None,
    dice: str | None,
    roll: bool,
    out: Path | None,
) -> None:
    rolling = dice_asked(dice, roll)
    if (rolling or out) and not (rolling and units):
        raise refusal(Message("to break out, name the units, and give --dice or --roll"))
    result = supply.trace(*read_side(path, side))
    if rolling:
        found = supply.break_out(result, units, rolling, first=first)
    else:
        found = supply.breakout_odds(result, units or None, first=first)
    finish(written(found.position, out), breakout_json(found) if as_json else breakout_document(found, language()))
    warn_of_spare_dice(rolling)


@side_command(translatable("Put a unit that has broken out on the map again."), "return")
@click.argument("unit")
@click.argument("hex")
@path_option("--out", "FILE", translatable("Write the position with it."), required=True)
def bring_back(path: Path, side: str | None, as_json: bool, unit: str, hex: str, out: Path) -> None:
    position, side = read_side(path, side)
    after = supply.bring_back(position, side, unit, hex)
    answer = breakout_json(supply.Breakout(side, (), after)) if as_json else None
    finish(written(after, out), answer)
