"""The commands that capture the enemy's supply, or destroy one's own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from etatmajor import supply
from etatmajor.cli.common import number_option, repeated_option
from etatmajor.cli.language import language
from etatmajor.cli.output import finish, warn_of_spare_dice
from etatmajor.cli.supply.options import (
    by_name,
    dice_asked,
    read_side,
    side_command,
)
from etatmajor.cli.supply.transport import finish_act, out_option, to_option
from etatmajor.core import Message, RandomDice, refusal, translatable
from etatmajor.reports.supply.logistics.acts import odds_document, odds_json
from etatmajor.supply.logistics.carrying.capture import roll_for
from etatmajor.supply.logistics.ledger import MOST_TOKENS

_dice = click.option("--dice", metavar="3,5", help=translatable("Rolls made at the table, in the order of the odds."))
_roll = click.option(
    "--roll", is_flag=True, help=translatable("Let etatmajor roll. Without any dice, it shows the odds.")
)


@side_command(translatable("Show the odds of capturing the enemy’s supply in a hex, or roll for it."), "capture")
@click.argument("unit")
@to_option(translatable("The hex that the unit enters. By default, the one that it stands in."))
@repeated_option("--retreat", "WHAT HEX", translatable("Where the trucks, the wagons or the extender go."))
@_dice
@_roll
@out_option
def capture(path: Path, side: str | None, as_json: bool, out: Path | None, unit: str, **asked: Any) -> None:
    (position, side), retreats = read_side(path, side), by_name(asked["retreat"], "--retreat")
    odds = supply.capture_odds(position, side, unit, asked["to"], retreats=retreats)
    _roll_or_show(position, odds, asked, as_json, out)


@side_command(translatable("Show the odds of blowing one’s own dump, or roll for it."), "demolish")
@click.argument("hex")
@number_option("--tokens", 1, MOST_TOKENS, None, translatable("The tokens to blow. By default, all."))
@_dice
@_roll
@out_option
def demolish(path: Path, side: str | None, as_json: bool, out: Path | None, hex: str, **asked: Any) -> None:
    position, side = read_side(path, side)
    _roll_or_show(position, supply.demolition_odds(position, side, hex, asked["tokens"]), asked, as_json, out)


def _roll_or_show(
    before: supply.Position, odds: supply.Odds, asked: Mapping[str, Any], as_json: bool, out: Path | None
) -> None:
    dice = dice_asked(asked["dice"], asked["roll"])
    if dice or (out and not odds.stakes):
        finish_act(before, roll_for(odds, dice or RandomDice()), as_json, out)
        warn_of_spare_dice(dice)
    elif out:
        raise refusal(Message("nothing can be written before the roll; add --roll or --dice"), "--out")
    else:
        finish({}, odds_json(odds, language()) if as_json else odds_document(odds, language()))
