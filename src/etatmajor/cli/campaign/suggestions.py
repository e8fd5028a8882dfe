"""The computer's orders for a position file (C31)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import click

from etatmajor import computer
from etatmajor.campaign import Order, Position, Refusal, view
from etatmajor.campaign.turn.absence import computer_plays
from etatmajor.campaign.turn.order_checks import with_standing_orders
from etatmajor.cli.campaign import options
from etatmajor.cli.commands import command
from etatmajor.cli.common import PATH, path_option
from etatmajor.cli.language import language, say
from etatmajor.cli.output import complain
from etatmajor.cli.progress import echo
from etatmajor.core import translatable
from etatmajor.formats import campaign as files
from etatmajor.formats.campaign import arguments
from etatmajor.reports.campaign.standing_orders import orders_file
from etatmajor.reports.campaign.wording import LEVELS, Wording


@command(translatable("Print the orders that the computer would give for a side, each with its reason."))
@click.argument("position_file", metavar="POSITION", type=PATH)
@click.option("--side", required=True, metavar="SIDE", help=translatable("The side to give orders for."))
@click.option(
    "--level", default="normal", metavar="easy|normal|hard", help=translatable("How well the computer plays.")
)
@click.option("--seed", default=0, type=int, metavar="N", help=translatable("The same number gives the same orders."))
@path_option("--given", "FILE", translatable("The side's orders so far, to fit the others around."))
def suggest(position_file: Path, side: str, level: str, seed: int, given: Path | None) -> None:
    level, position = options.read_keyword(level, LEVELS, "--level"), files.read_position(position_file)
    side = arguments.side(position, side, "--side")
    typed = files.read_orders(given, side, position) if given else []
    words = Wording(view(position, side), language())
    others = _orders_so_far(position, typed, side)
    echo(orders_file(computer.suggest(words.view, level=level, seed=seed, given=others), words), nl=False)
    if others:
        numbers = sorted(order.number for order in others)
        complain(say("These have an order or a standing order already: {numbers}.", numbers=numbers))


def _orders_so_far(position: Position, given: Iterable[Order | Refusal], side: str) -> list[Order]:
    return [replace(order, standing="", goal=None) for order in with_standing_orders(position, given, side)[0].values()]


def handed_over_orders(position: Position, given: Sequence[Order | Refusal]) -> list[Order]:
    """For the formations that a file hands to the computer. They are the same each time that a turn is resolved."""
    found = []
    for side in position.sides:
        own = [f for f in position.formations.values() if f.side == side and computer_plays(f, position.settings)]
        others = _orders_so_far(position, given, side) if own else []
        if only := {f.key for f in own if position.takes_orders(f)} - {order.key for order in others}:
            found += computer.suggest(view(position, side), given=others, only=sorted(only))
    return found
