"""The commands that read a position file and write the next one, with no database."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import click

from etatmajor import campaign as rules
from etatmajor.campaign.model.orders import Caution
from etatmajor.cli import common
from etatmajor.cli.campaign import options
from etatmajor.cli.campaign.odds import print_odds
from etatmajor.cli.campaign.suggestions import handed_over_orders
from etatmajor.cli.commands import command
from etatmajor.cli.common import PATH, Words, path_option, repeated_option
from etatmajor.cli.language import language, say
from etatmajor.cli.output import complain, print_document, print_json, print_written, write
from etatmajor.cli.progress import progress
from etatmajor.core import Dice, InputError, Message, Problem, translatable
from etatmajor.formats import campaign as files
from etatmajor.formats.examples import write_example
from etatmajor.formats.forums.doubts import order_warnings
from etatmajor.reports.campaign import view_json
from etatmajor.reports.campaign.data import warning_data
from etatmajor.reports.campaign.report import summary

position_argument = click.argument("position_file", metavar="POSITION", type=PATH)
battle_option = click.option("--battle", required=True, metavar="ID", help=translatable("The battle, such as 156-1."))
out_option = path_option("--out", "FILE", translatable("Write the position that results."))


@command(translatable("Write an example, such as desert-1942 or europe-1941, into a folder."))
@click.argument("name")
@path_option("--out", "DIR", translatable("The folder to write to."), default=".")
def example(name: str, out: Path) -> None:
    print_written(write_example("campaign", name, out))


@command(translatable("Resolve the open turn from each side's orders."))
@position_argument
@repeated_option("--orders", "SIDE=FILE", translatable("A side's orders, earliest first."))
@repeated_option("--commander", "SIDE/NUMBER", translatable("A commander that the officers agreed on (C19)."))
@repeated_option("--overrule", "SIDE/NUMBER=VERDICT", translatable("Overrule the rules for one formation."))
@options.first_option
@common.dice_option
@out_option
@options.report_option
@common.json_option
def resolve(
    position_file: Path, orders: Words, dice: Dice, out: Path | None, report: Path | None, as_json: bool, **typed: Words
) -> None:
    position = files.read_position(position_file)
    sources = options.read_by_side(position, orders, "--orders", "axis=orders.txt")
    _refuse_to_replace(out, sources.values())
    given = []
    for side, path in sources.items():
        given += (found := files.read_orders(path, side, position))
        if not found:
            complain(say("Warning: {path} holds no order.", path=path))
    verdicts = options.read_verdicts(position, **typed)
    outcome = rules.resolve(position, [*given, *handed_over_orders(position, given)], dice=dice, verdicts=verdicts)
    _deliver(outcome, out, report, as_json, order_warnings(position, given))


@command(translatable("Apply the result of a battle: losses, retreats and pursuit."))
@position_argument
@battle_option
@options.result_options
@common.dice_option
@out_option
@options.report_option
@common.json_option
def settle(position_file: Path, dice: Dice, out: Path | None, report: Path | None, as_json: bool, **typed: Any) -> None:
    position = files.read_position(position_file)
    result, first = options.read_result(position, **typed)
    outcome = (rules.settle_by_dice if typed["by_dice"] else rules.settle)(position, result, dice=dice, first=first)
    _deliver(outcome, out, report, as_json)


@command(translatable("Show a battle's odds if it is settled by dice. A side gets an estimate (C30)."))
@position_argument
@battle_option
@options.side_option
@common.json_option
def odds(position_file: Path, battle: str, side: str | None, as_json: bool) -> None:
    position = files.read_position(position_file)
    print_odds(position, battle, options.read_side(position, side), as_json)


@command(translatable("Write the reports and maps of a position as it stands."))
@position_argument
@path_option("--out", "DIR", translatable("The folder to write to."), required=True)
@options.map_options
def report(position_file: Path, out: Path) -> None:
    position = files.read_position(position_file)
    write(report_files(rules.Outcome(position, position), out))
    print_written([out])


def report_files(outcome: rules.Outcome, folder: Path) -> Iterator[tuple[Path, str | bytes]]:
    from etatmajor.reports.campaign.folder import report_folder  # shapely, numpy and typst

    views = [rules.view(outcome, side) for side in (None, *outcome.position.sides)]
    atlas, choice = files.read_atlas(outcome.position.map), options.map_choice()
    with progress(say("Drawing the maps")) as done:
        for name, content in report_folder(views, atlas, language(), progress=done, choice=choice):
            yield folder / name, content


def _refuse_to_replace(out: Path | None, inputs: Iterable[str]) -> None:
    if out and any(out.resolve() == Path(name).resolve() for name in inputs):
        raise InputError(Problem(Message("this would replace a file of orders"), "--out", file=str(out)))


def _deliver(
    outcome: rules.Outcome, out: Path | None, report: Path | None, as_json: bool, warnings: Sequence[Caution] = ()
) -> None:
    # The position comes last, so that a failure leaves the old one to try again from.
    position = [(out, files.position_to_toml(outcome.position, folder=out.parent))] if out else []
    write(chain(report_files(outcome, report) if report else (), position))
    seen, spoken = rules.view(outcome), language()
    if as_json:
        listed = [warning_data(warning, spoken) for warning in warnings]
        print_json(view_json(seen, language=spoken) | {"warnings": listed})
        return
    print_document(summary(seen, spoken, warnings=warnings))
    print_written(filter(None, (report, out)))
    if not out:
        complain(spoken.say("The new position was not saved: add --out FILE to keep it."))
