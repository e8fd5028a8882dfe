"""The commands that advise: what if, fixes, threats and reach."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from etatmajor import supply
from etatmajor.cli.common import number_option, path_option, repeated_option
from etatmajor.cli.language import language
from etatmajor.cli.output import finish, json_list
from etatmajor.cli.progress import progress
from etatmajor.cli.supply.arguments import read_changes
from etatmajor.cli.supply.options import (
    Area,
    area_option,
    drawn,
    picture_option,
    read_side,
    side_command,
    sketched,
    written,
)
from etatmajor.core import translatable
from etatmajor.reports import supply as reports
from etatmajor.reports.supply.advice import fixes_document, reach_document, threats_document, what_if_document
from etatmajor.reports.supply.advice_data import fixes_json, reach_json, threat_json, what_if_json
from etatmajor.supply.advice.fixes import fixes_for_each
from etatmajor.supply.editing.losses import check_debtors_stay
from etatmajor.supply.logistics.transport import check_transports
from etatmajor.supply.phase import without_searches


@side_command(translatable("Try some changes, to either side, and list whose supply changes."), "what-if")
@repeated_option("--move", "UNIT HEX", translatable("Move a unit."))
@repeated_option("--mode", "UNIT MODE", translatable("Change a unit’s mode."))
@repeated_option(
    "--add", "SIDE UNIT HEX", translatable('Add a unit. Its keys may follow the hex: "45.29 re=2, mode=move".')
)
@repeated_option("--remove", "UNIT", translatable("Remove a unit."))
@repeated_option("--add-dump", "HEX TOKENS", translatable("Add tokens for this side, in a new dump or an old one."))
@repeated_option("--move-dump", "HEX HEX", translatable("Move one of its dumps."))
@repeated_option(
    "--add-transport",
    "NAME HEX",
    translatable('Give it a truck. Its keys may follow the hex: "45.29 points=2, load=8".'),
)
@repeated_option("--move-transport", "NAME HEX", translatable("Move one of its transports."))
@repeated_option("--add-extender", "HEX RANGE MOBILITY", translatable("Give it an extender."))
@repeated_option("--move-extender", "HEX HEX", translatable("Move one of its extenders."))
@path_option("--out", "FILE", translatable("Write the position with these changes."))
@picture_option
@area_option
def what_if(
    path: Path, side: str | None, as_json: bool, out: Path | None, picture: Path | None, area: Area | None, **typed: Any
) -> None:
    position, side = read_side(path, side)
    trial, spoken = supply.what_if(supply.trace(position, side), *read_changes(position, side, **typed)), language()
    if out:
        check_debtors_stay(position, trial.after.position)
        check_transports(trial.after.position)
    answer = what_if_json(trial, spoken) if as_json else what_if_document(trial, spoken)
    after, board = written(trial.after.position, out), ""
    if picture:
        from etatmajor.reports.supply.pictures import trace_drawer

        draw = trace_drawer(trial.after, spoken, area)
        del position, trial
        board = sketched(draw)
        del draw
    finish(drawn(picture, lambda: board) | after, answer)


@side_command(translatable("Find the smallest changes that would feed some units, or all that are out."), "fixes")
@click.argument("units", metavar="[UNIT]...", nargs=-1)
@number_option("--within", 0, 100, 8, translatable("The most hexes that a piece may be moved. By default, 8."))
def fixes(path: Path, side: str | None, as_json: bool, units: list[str], within: int) -> None:
    result, spoken = supply.trace(*read_side(path, side)), language()
    out = [name for name, found in result.units.items() if found.status == "out"]
    found: dict[str, list[supply.Fix]] = {unit.name: [] for unit in result.position.units(result.side, units or out)}
    with progress(spoken.say("Looking for fixes"), counted=True) as advance:
        advance(0, len(found))
        for done, (name, own) in enumerate(fixes_for_each(result, list(found), within), 1):
            found[name] = own
            advance(done, len(found))
    finish({}, fixes_json(result, found, spoken) if as_json else fixes_document(result, found, spoken))


@side_command(translatable("List the hexes where one enemy unit would cut supply, the worst first."), "threats")
@number_option(
    "--within", 0, 10_000, None, translatable("Only hexes this near to an enemy unit. By default, the whole map.")
)
@number_option("--top", 1, None, 20, translatable("The rows that the summary shows. By default, 20."))
@picture_option
@area_option
def threats(
    path: Path, side: str | None, as_json: bool, within: int | None, top: int, picture: Path | None, area: Area | None
) -> None:
    result, spoken = supply.trace(*read_side(path, side)), language()
    with progress(spoken.say("Trying each hex")) as advance:
        found = supply.threats(result, within=within, progress=advance)
    answer = json_list("threats", map(threat_json, found)) if as_json else threats_document(result, found, spoken, top)
    board = ""
    if picture:
        result = without_searches(result)
        board = sketched(partial(reports.draw_threats, result, found, language=spoken, area=area))
    del result
    finish(drawn(picture, lambda: board), answer)


@side_command(translatable("List every hex where a unit would be in supply."), "reach")
@click.argument("unit")
@number_option(
    "--within", 0, 10_000, None, translatable("Only hexes this near to the unit. By default, the whole map.")
)
@picture_option
@area_option
def reach(
    path: Path, side: str | None, as_json: bool, unit: str, within: int | None, picture: Path | None, area: Area | None
) -> None:
    result, spoken = supply.trace(*read_side(path, side)), language()
    name = result.position.unit(result.side, unit).name
    with progress(spoken.say("Trying each hex")) as advance:
        hexes = supply.reach(result, name, within=within, progress=advance)
    answer = reach_json(name, hexes) if as_json else reach_document(result, name, hexes, spoken)
    board = ""
    if picture:
        result = without_searches(result)
        board = sketched(partial(reports.draw_reach, result, name, hexes, language=spoken, area=area))
    del result
    finish(drawn(picture, lambda: board), answer)
