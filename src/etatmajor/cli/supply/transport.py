"""The commands that carry supply, and those that capture or destroy it."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import click

from etatmajor import supply
from etatmajor.cli.common import finish, language, number_option, path_option, repeated_option, warn_of_spare_dice
from etatmajor.cli.progress import progress
from etatmajor.cli.supply.options import (
    area_option,
    dice_asked,
    drawn,
    picture_option,
    read_side,
    side_command,
    written,
)
from etatmajor.core import Dice, Message, RandomDice, refusal, translatable
from etatmajor.formats.supply.values import points
from etatmajor.formats.values import BadValue, dice_rolls
from etatmajor.reports.supply import draw_haul
from etatmajor.reports.supply.canvas import Area
from etatmajor.reports.supply.logistics.acts import act_document, act_json, odds_document, odds_json
from etatmajor.reports.supply.logistics.haul import haul_document, haul_json
from etatmajor.supply.editing.losses import check_debtors_stay
from etatmajor.supply.logistics.ledger import MOST_TOKENS

_out = path_option("--out", "FILE", translatable("Write the position once this is done."))
_dice = click.option("--dice", metavar="3,5", help=translatable("Rolls made at the table, in the order of the odds."))
_roll = click.option(
    "--roll", is_flag=True, help=translatable("Let etatmajor roll. Without any dice, it shows the odds.")
)


def _to(help: str, required: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--to", metavar="HEX", required=required, help=help)


@side_command(translatable("Find the most supply that can be brought to a hex this phase, and the trips."), "haul")
@_to(translatable("The hex or place to bring it to."), required=True)
@repeated_option(
    "--transport", "NAME", translatable("Use only this transport. By default, all but the organic trucks.")
)
@click.option("--formation", metavar="NAME", help=translatable("Let this formation’s organic trucks join in."))
@repeated_option("--dump", "HEX", translatable("Take only from this dump. By default, from any."))
@number_option("--tokens", 1, MOST_TOKENS, None, translatable("Bring no more than this many tokens."))
@click.option("--no-rail", is_flag=True, help=translatable("Use no rail capacity."))
@click.option("--no-relays", is_flag=True, help=translatable("Let no token change vehicles on the way."))
@click.option("--unload", is_flag=True, help=translatable("Count only what is unloaded, not what stays aboard."))
@_out
@picture_option
@area_option
def haul(
    path: Path, side: str | None, as_json: bool, out: Path | None, picture: Path | None, area: Area | None, **asked: Any
) -> None:
    (position, side), spoken = read_side(path, side), language()
    with progress(spoken.say("Planning the haul")):
        plan = supply.haul(
            position,
            side,
            asked["to"],
            transports=asked["transport"] or None,
            formation=asked["formation"],
            dumps=asked["dump"] or None,
            most=asked["tokens"],
            rail=not asked["no_rail"],
            relays=not asked["no_relays"],
            aboard=not asked["unload"],
        )
    files = drawn(picture, lambda: draw_haul(plan, language=spoken, area=area))
    finish(files | written(plan.position, out), haul_json(plan, spoken) if as_json else haul_document(plan, spoken))


@side_command(translatable("Move one transport, then load or unload it."), "drive")
@click.argument("transport")
@_to(translatable("The hex or place to go to. By default, it stays."))
@number_option("--load", 1, MOST_TOKENS, None, translatable("The tokens to load there."))
@number_option("--unload", 1, MOST_TOKENS, None, translatable("The tokens to unload there."))
@_out
def drive(path: Path, side: str | None, as_json: bool, out: Path | None, transport: str, **asked: Any) -> None:
    if asked["load"] and asked["unload"]:
        raise refusal(Message("give --load or --unload, not both"))
    position, side = read_side(path, side)
    load = asked["load"] or -(asked["unload"] or 0)
    _finish(position, supply.drive(position, side, transport, asked["to"], load=load), as_json, out)


@side_command(translatable("Send units, transports or tokens by rail, and give the cost."), "rail")
@_to(translatable("The hex or place where the train ends."), required=True)
@repeated_option("--unit", "UNIT", translatable("A unit that rides."))
@repeated_option("--transport", "NAME", translatable("A transport that rides, with its load."))
@number_option("--tokens", 1, MOST_TOKENS, None, translatable("The tokens to send from the dump where it starts."))
@click.option("--from", "start", metavar="HEX", help=translatable("Where it starts. By default, where the riders are."))
@_out
def rail(path: Path, side: str | None, as_json: bool, out: Path | None, to: str, **asked: Any) -> None:
    position, side = read_side(path, side)
    cargo = {"units": asked["unit"], "transports": asked["transport"], "tokens": asked["tokens"] or 0}
    _finish(position, supply.send_by_rail(position, side, to, start=asked["start"], **cargo), as_json, out)


def _read_range(_context: click.Context, _: click.Parameter, typed: str | None) -> Fraction | None:
    try:
        return None if typed is None else points(typed)
    except BadValue as bad:
        raise refusal(bad.causes[0], "--range") from None


@side_command(translatable("Make an extender of the empty points of some transports in one hex."), "extend")
@click.argument("transports", metavar="TRANSPORT...", nargs=-1, required=True)
@click.option("--range", metavar="N", callback=_read_range, help=translatable("Its range, if not the usual one."))
@_out
def extend(
    path: Path, side: str | None, as_json: bool, out: Path | None, transports: Sequence[str], range: Fraction | None
) -> None:
    position, side = read_side(path, side)
    _finish(position, supply.make_extender(position, side, transports, range=range), as_json, out)


@side_command(translatable("Turn an extender back into transport points."), "collapse")
@click.argument("hex")
@_out
def collapse(path: Path, side: str | None, as_json: bool, out: Path | None, hex: str) -> None:
    position, side = read_side(path, side)
    _finish(position, supply.collapse_extender(position, side, hex), as_json, out)


@side_command(translatable("Show the odds of capturing the enemy’s supply in a hex, or roll for it."), "capture")
@click.argument("unit")
@_to(translatable("The hex that the unit enters. By default, the one that it stands in."))
@repeated_option("--retreat", "WHAT HEX", translatable("Where the trucks, the wagons or the extender go."))
@_dice
@_roll
@_out
def capture(path: Path, side: str | None, as_json: bool, out: Path | None, unit: str, **asked: Any) -> None:
    (position, side), retreats = read_side(path, side), dict(asked["retreat"])
    if len(retreats) < len(asked["retreat"]):
        raise refusal(Message("this name is given twice"), "--retreat")
    odds = supply.capture_odds(position, side, unit, asked["to"], retreats=retreats)
    if dice := _dice_for(odds, asked, as_json, out):
        _finish(position, supply.capture(position, side, unit, asked["to"], dice=dice, retreats=retreats), as_json, out)
        warn_of_spare_dice(len(dice_rolls(asked["dice"] or "")), len(odds.stakes))


@side_command(translatable("Show the odds of blowing one’s own dump, or roll for it."), "demolish")
@click.argument("hex")
@number_option("--tokens", 1, MOST_TOKENS, None, translatable("The tokens to blow. By default, all."))
@_dice
@_roll
@_out
def demolish(path: Path, side: str | None, as_json: bool, out: Path | None, hex: str, **asked: Any) -> None:
    position, side = read_side(path, side)
    if dice := _dice_for(supply.demolition_odds(position, side, hex, asked["tokens"]), asked, as_json, out):
        _finish(position, supply.demolish(position, side, hex, asked["tokens"], dice=dice), as_json, out)
        warn_of_spare_dice(len(dice_rolls(asked["dice"] or "")), 1)


def _dice_for(odds: supply.Odds, asked: Mapping[str, Any], as_json: bool, out: Path | None) -> Dice | None:
    """With none, the odds are printed."""
    if dice := dice_asked(asked["dice"], asked["roll"]):
        return dice
    if out and not odds.stakes:
        return RandomDice()
    if out:
        raise refusal(Message("nothing can be written before the roll; add --roll or --dice"), "--out")
    finish({}, odds_json(odds, language()) if as_json else odds_document(odds, language()))
    return None


def _finish(before: supply.Position, act: supply.Act, as_json: bool, out: Path | None) -> None:
    check_debtors_stay(before, act.position)
    finish(written(act.position, out), act_json(act, language()) if as_json else act_document(act, language()))
