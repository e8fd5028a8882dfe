"""`etatmajor demo`."""

from pathlib import Path

import click

from etatmajor.campaign import resolve
from etatmajor.cli import common
from etatmajor.cli.campaign.files import report_files
from etatmajor.core.dice import RandomDice
from etatmajor.core.messages import translatable
from etatmajor.formats.campaign import position_to_toml, read_orders, read_position
from etatmajor.formats.examples import write_example
from etatmajor.formats.output import write_files


@click.command(cls=common.Command, help=translatable("Resolve the first turn of Europe 1941, and write its reports."))
@click.option("--out", type=common.PATH, default="demo", metavar="DIR", help=translatable("The folder to write to."))
@common.lang_option
def demo(out: Path) -> None:
    say = common.language().say
    write_example("campaign", "europe-1941", out)
    position = read_position(out / "position.toml")
    orders = [order for side in position.sides for order in read_orders(out / f"{side}.txt", side, position)]
    outcome = resolve(position, orders, RandomDice(1941))
    click.echo(say("Resolved {orders} orders on Europe 1941. Drawing the maps…", orders=len(outcome.orders)))
    reports = out / "reports"
    write_files(report_files(outcome, reports) | {out / "next.toml": position_to_toml(outcome.position, out)})
    click.echo(say("The reports are in {folder}", folder=reports.absolute()))
    click.echo(say("Begin with {map} and {report}", map=Path("umpire", "map.png"), report=Path("umpire", "report.md")))
