"""The commands that carry supply by road and by rail."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import click

from etatmajor import supply
from etatmajor.cli.common import converted_option, number_option, path_option, repeated_option
from etatmajor.cli.language import language
from etatmajor.cli.output import finish
from etatmajor.cli.progress import progress
from etatmajor.cli.supply.options import (
    area_option,
    drawn,
    picture_option,
    read_side,
    side_command,
    written,
)
from etatmajor.core import Message, refusal, translatable
from etatmajor.formats.supply.values import points
from etatmajor.reports.supply import draw_haul
from etatmajor.reports.supply.canvas import Area
from etatmajor.reports.supply.logistics.acts import act_document, act_json
from etatmajor.reports.supply.logistics.haul import haul_document, haul_json
from etatmajor.supply.editing.losses import check_debtors_stay
from etatmajor.supply.logistics.ledger import MOST_TOKENS

out_option = path_option("--out", "FILE", translatable("Write the position once this is done."))


def to_option(help: str, required: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--to", metavar="HEX", required=required, help=help)


@side_command(translatable("Find the most supply that can be brought to a hex this phase, and the trips."), "haul")
@to_option(translatable("The hex or place to bring it to."), required=True)
@repeated_option(
    "--transport", "NAME", translatable("Use only this transport. By default, all but the organic trucks.")
)
@click.option("--formation", metavar="NAME", help=translatable("Let this formation’s organic trucks join in."))
@repeated_option("--dump", "HEX", translatable("Take only from this dump. By default, from any."))
@number_option("--tokens", 1, MOST_TOKENS, None, translatable("Bring no more than this many tokens."))
@click.option("--no-rail", is_flag=True, help=translatable("Use no rail capacity."))
@click.option("--no-relays", is_flag=True, help=translatable("Let no token change vehicles on the way."))
@click.option("--unload", is_flag=True, help=translatable("Count only what is unloaded, not what stays aboard."))
@out_option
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
@to_option(translatable("The hex or place to go to. By default, it stays."))
@number_option("--load", 1, MOST_TOKENS, None, translatable("The tokens to load there."))
@number_option("--unload", 1, MOST_TOKENS, None, translatable("The tokens to unload there."))
@out_option
def drive(path: Path, side: str | None, as_json: bool, out: Path | None, transport: str, **asked: Any) -> None:
    if asked["load"] and asked["unload"]:
        raise refusal(Message("give --load or --unload, not both"))
    position, side = read_side(path, side)
    load = asked["load"] or -(asked["unload"] or 0)
    finish_act(position, supply.drive(position, side, transport, asked["to"], load=load), as_json, out)


@side_command(translatable("Send units, transports or tokens by rail, and give the cost."), "rail")
@to_option(translatable("The hex or place where the train ends."), required=True)
@repeated_option("--unit", "UNIT", translatable("A unit that rides."))
@repeated_option("--transport", "NAME", translatable("A transport that rides, with its load."))
@number_option("--tokens", 1, MOST_TOKENS, None, translatable("The tokens to send from the dump where it starts."))
@click.option("--from", "start", metavar="HEX", help=translatable("Where it starts. By default, where the riders are."))
@out_option
def rail(path: Path, side: str | None, as_json: bool, out: Path | None, to: str, **asked: Any) -> None:
    position, side = read_side(path, side)
    cargo = {"units": asked["unit"], "transports": asked["transport"], "tokens": asked["tokens"] or 0}
    finish_act(position, supply.send_by_rail(position, side, to, start=asked["start"], **cargo), as_json, out)


@side_command(translatable("Make an extender of the empty points of some transports in one hex."), "extend")
@click.argument("transports", metavar="TRANSPORT...", nargs=-1, required=True)
@converted_option("--range", "N", points, translatable("Its range, if not the usual one."))
@out_option
def extend(
    path: Path, side: str | None, as_json: bool, out: Path | None, transports: Sequence[str], range: Fraction | None
) -> None:
    position, side = read_side(path, side)
    finish_act(position, supply.make_extender(position, side, transports, range=range), as_json, out)


@side_command(translatable("Turn an extender back into transport points."), "collapse")
@click.argument("hex")
@out_option
def collapse(path: Path, side: str | None, as_json: bool, out: Path | None, hex: str) -> None:
    position, side = read_side(path, side)
    finish_act(position, supply.collapse_extender(position, side, hex), as_json, out)


def finish_act(before: supply.Position, act: supply.Act, as_json: bool, out: Path | None) -> None:
    check_debtors_stay(before, act.position)
    finish(written(act.position, out), act_json(act, language()) if as_json else act_document(act, language()))
