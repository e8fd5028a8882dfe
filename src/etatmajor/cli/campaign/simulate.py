"""`etatmajor campaign simulate`."""

from pathlib import Path

import click

from etatmajor.campaign import view
from etatmajor.cli import common
from etatmajor.cli.campaign import options
from etatmajor.cli.commands import command
from etatmajor.cli.common import Words, number_option, path_option, repeated_option
from etatmajor.cli.language import language, say
from etatmajor.cli.output import complain, finish
from etatmajor.cli.progress import progress
from etatmajor.computer import simulation
from etatmajor.core import translatable
from etatmajor.formats.campaign import read_atlas
from etatmajor.formats.output import check_folder
from etatmajor.reports.campaign.simulation import simulation_document, simulation_files, simulation_json
from etatmajor.reports.campaign.wording import LEVELS, Wording


@command(translatable("Let the computer play a scenario many times, to see whether it is fair."))
@click.argument("scenario", metavar="POSITION_OR_EXAMPLE")
@number_option("--games", 1, simulation.MOST_GAMES, 20, translatable("How many games to play. By default, 20."))
@repeated_option("--level", "SIDE=LEVEL", translatable("A side's level: easy, normal or hard. By default, normal."))
@number_option("--seed", 0, None, 0, translatable("Another seed gives other games. By default, 0."))
@options.turns_option
@path_option("--report", "DIR", translatable("Write the report, with a chart of the score and a map of the owners."))
@options.map_options
@common.json_option
def simulate(
    scenario: str, games: int, level: Words, seed: int, turns: int, report: Path | None, as_json: bool
) -> None:
    position = options.read_scenario(scenario)
    typed = options.read_by_side(position, level, "--level", f"{position.sides[0]}=easy")
    levels = {side: options.read_keyword(word, LEVELS, "--level") for side, word in typed.items()}
    options.warn_of_unused_turns(position)
    words = Wording(view(position), language())
    if report:  # before the games, which may take an hour
        check_folder(report)
        atlas = read_atlas(position.map)
    with progress(say("Playing the games"), counted=True) as done:
        result = simulation.simulate(position, games, levels=levels, seed=seed, turns=turns, progress=done)
    finish({}, simulation_json(result) if as_json else simulation_document(result, words))
    if report:
        written = simulation_files(result, words, atlas, options.map_choice())
        finish({report / name: file for name, file in written.items()})
    elif not as_json:
        complain(say("For a chart of the score and a map of the owners, add --report DIR."))
