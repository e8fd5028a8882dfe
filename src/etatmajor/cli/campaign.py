"""`etatmajor campaign`: a turn or a result, from file to file."""

from collections.abc import Iterable
from pathlib import Path

import click

from etatmajor import campaign as rules
from etatmajor.cli import common
from etatmajor.cli.common import PATH
from etatmajor.core.dice import Dice
from etatmajor.core.errors import InputError, Problem
from etatmajor.core.messages import Message, translatable
from etatmajor.formats import campaign as files
from etatmajor.formats.campaign import arguments
from etatmajor.formats.examples import write_example
from etatmajor.formats.output import write_files
from etatmajor.reports.campaign import summary, to_json

position_argument = click.argument("position_file", metavar="POSITION", type=PATH)
out_option = click.option("--out", type=PATH, metavar="FILE", help=translatable("Write the position that results."))
report_option = click.option(
    "--report",
    type=PATH,
    metavar="DIR",
    help=translatable("Write the reports and maps of the umpire and of each side."),
)
first_option = click.option(
    "--first", multiple=True, metavar="SIDE/NUMBER", help=translatable("Settle a tie in favour of this formation (C6).")
)


@click.group(cls=common.Group, help=translatable("Umpire the MCP campaign: turns, battles, reports and maps."))
def campaign() -> None:
    pass


@campaign.command(help=translatable("Write an example's position and orders into a folder: europe-1941."))
@click.argument("name")
@click.option("--out", type=PATH, default=".", metavar="DIR", help=translatable("The folder to write to."))
@common.lang_option
def example(name: str, out: Path) -> None:
    common.print_written(write_example("campaign", name, out))


@campaign.command(help=translatable("Resolve the open turn from each side's orders."))
@position_argument
@click.option("--orders", multiple=True, metavar="SIDE=FILE", help=translatable("A side's orders, earliest first."))
@click.option(
    "--commander",
    multiple=True,
    metavar="SIDE/NUMBER",
    help=translatable("A commander that the officers agreed on (C19)."),
)
@first_option
@common.dice_option
@out_option
@report_option
@common.json_option
@common.lang_option
def resolve(
    position_file: Path,
    orders: tuple[str, ...],
    commander: tuple[str, ...],
    first: tuple[str, ...],
    dice: Dice,
    out: Path | None,
    report: Path | None,
    as_json: bool,
) -> None:
    position = files.read_position(position_file)
    sources = arguments.by_side(position, orders, "--orders", "axis=orders.txt")
    _refuse_to_replace(out, sources.values())
    given = []
    for side, path in sources.items():
        given += (found := files.read_orders(path, side, position))
        if not found:
            common.complain(common.language().say("Warning: {path} holds no order.", path=path))
    outcome = rules.resolve(
        position,
        given,
        dice,
        first=arguments.formations(position, first, "--first"),
        commanders=arguments.formations(position, commander, "--commander"),
    )
    _deliver(outcome, out, report, as_json)


@campaign.command(help=translatable("Apply the result of a battle: losses, retreats and pursuit."))
@position_argument
@click.option("--battle", required=True, metavar="ID", help=translatable("The battle, such as 156-1."))
@click.option("--winner", metavar="SIDE", help=translatable("The side that won."))
@click.option("--draw", is_flag=True, help=translatable("The battle was a draw."))
@click.option("--abandoned", is_flag=True, help=translatable("The battle was abandoned (C21)."))
@click.option(
    "--lost", multiple=True, metavar="SIDE=POINTS", help=translatable("A side's points lost, from the final screen.")
)
@click.option(
    "--retreat", multiple=True, metavar="SIDE/NUMBER=REGION", help=translatable("Where a formation falls back (C22).")
)
@click.option(
    "--hold", multiple=True, metavar="SIDE/NUMBER", help=translatable("A beaten formation that holds on (C24).")
)
@click.option("--pursue", multiple=True, metavar="SIDE/NUMBER", help=translatable("A winner that pursues (C23)."))
@first_option
@common.dice_option
@out_option
@report_option
@common.json_option
@common.lang_option
def settle(
    position_file: Path,
    battle: str,
    winner: str | None,
    draw: bool,
    abandoned: bool,
    lost: tuple[str, ...],
    retreat: tuple[str, ...],
    hold: tuple[str, ...],
    pursue: tuple[str, ...],
    first: tuple[str, ...],
    dice: Dice,
    out: Path | None,
    report: Path | None,
    as_json: bool,
) -> None:
    if (winner is not None) + draw + abandoned != 1:
        raise InputError(Problem(Message("give one of --winner, --draw and --abandoned")))
    position = files.read_position(position_file)
    result = rules.Result(
        battle,
        winner=None if winner is None else arguments.side(position, winner, "--winner"),
        abandoned=abandoned,
        lost=arguments.points(position, lost, "--lost"),
        retreats=arguments.retreats(position, retreat, "--retreat"),
        hold=arguments.formations(position, hold, "--hold"),
        pursue=arguments.formations(position, pursue, "--pursue"),
    )
    outcome = rules.settle(position, result, dice, first=arguments.formations(position, first, "--first"))
    _deliver(outcome, out, report, as_json)


@campaign.command("report", help=translatable("Write the reports and maps of a position as it stands."))
@position_argument
@click.option("--out", type=PATH, required=True, metavar="DIR", help=translatable("The folder to write to."))
@common.lang_option
def report_position(position_file: Path, out: Path) -> None:
    position = files.read_position(position_file)
    write_files(report_files(rules.Outcome(position, position), out))
    common.print_written([out])


def report_files(outcome: rules.Outcome, folder: Path) -> dict[Path, str | bytes]:
    from etatmajor.reports.campaign.folder import report_folder  # shapely, numpy and typst

    views = [rules.view(outcome, side) for side in (None, *outcome.position.sides)]
    contents = report_folder(views, files.read_atlas(outcome.position.map), common.language())
    return {folder / name: content for name, content in contents.items()}


def _refuse_to_replace(out: Path | None, inputs: Iterable[str]) -> None:
    if out and any(out.resolve() == Path(name).resolve() for name in inputs):
        raise InputError(Problem(Message("this would replace a file of orders"), "--out", file=str(out)))


def _deliver(outcome: rules.Outcome, out: Path | None, report: Path | None, as_json: bool) -> None:
    written = report_files(outcome, report) if report else {}
    if out:  # last, so that a failure leaves the old position to try again from
        written[out] = files.position_to_toml(outcome.position, out.parent)
    write_files(written)
    seen, language = rules.view(outcome), common.language()
    if as_json:
        common.print_json(to_json(seen, language))
        return
    common.print_document(summary(seen, language))
    common.print_written(filter(None, (report, out)))
    if not out:
        common.complain(language.say("The new position was not saved: add --out FILE to keep it."))
