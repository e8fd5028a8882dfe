"""The commands of a supply phase."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click

from etatmajor import supply
from etatmajor.cli.common import path_option, repeated_option
from etatmajor.cli.language import language, say
from etatmajor.cli.output import complain, finish, json_pieces, warn_of_spare_dice
from etatmajor.cli.supply.options import (
    Area,
    area_option,
    dice_asked,
    drawn,
    picture_option,
    read_side,
    side_command,
    sketched,
    written,
)
from etatmajor.core import translatable
from etatmajor.reports import supply as reports
from etatmajor.reports.supply.data import lazy_trace_json
from etatmajor.reports.supply.documents import losses_document, summary_document, units_document
from etatmajor.supply.phase import without_searches


@side_command(translatable("Run a side’s supply phase: who traces, who eats, who is out, and why."), "trace")
@repeated_option(
    "--pin",
    "NAME CHOICE",
    translatable("Make a formation or a lone unit trace through this HQ or railhead, for this phase."),
)
@click.option(
    "--dice",
    metavar="6,5",
    help=translatable("Attrition rolls made at the table: two dice a stack, from the lowest hex."),
)
@click.option("--roll", is_flag=True, help=translatable("Let etatmajor roll for attrition."))
@path_option("--out", "FILE", translatable("Write the position after the phase."))
@path_option("--report", "DIR", translatable("Write a full report and the board there."))
@area_option
def trace(
    path: Path,
    side: str | None,
    as_json: bool,
    pin: Sequence[tuple[str, str]],
    dice: str | None,
    roll: bool,
    out: Path | None,
    report: Path | None,
    area: Area | None,
) -> None:
    rolling, spoken = dice_asked(dice, roll), language()
    position, side = read_side(path, side)
    if report:
        from etatmajor.reports.supply.canvas import shown_cells

        shown_cells(position, area)  # too large a picture is refused before the long work
    pinned = position
    if pin:
        from etatmajor.cli.supply.arguments import read_pins  # only a pin pays for the what-if's code

        pinned = supply.apply(position, *read_pins(position, side, pin))
    result = supply.trace(pinned, side, dice=rolling)
    answer = json_pieces(lazy_trace_json(result, spoken)) if as_json else summary_document(result, spoken)
    text, draw = _report(result, area) if report else ("", None)
    pins = position.sides[side].pins  # --pin is for one phase
    after = supply.after_phase(result).with_side(side, pins=pins) if out else position
    unrolled = any(stack.lost is None for stack in result.attrition.values())
    del position, pinned, result  # the largest traces and their pictures do not fit in 1 GB together
    files = written(after, out)
    if report and draw:
        board = sketched(draw)
        del after, draw
        png = drawn(report / "board.png", lambda: board)
        files = {report / "supply.md": text, **png, report / "board.svg": board, **files}
    finish(files, answer)

    warn_of_spare_dice(rolling)
    if out and unrolled:
        complain(say("Warning: attrition is not rolled, so this position records no loss. Add --roll or --dice."))


def _report(result: supply.Trace, area: Area | None) -> tuple[str, Callable[[], str]]:
    """The text, and what draws the board as SVG."""
    from etatmajor.reports.markdown import to_markdown
    from etatmajor.reports.supply.pictures import trace_drawer

    text = to_markdown(reports.report_document(result, language=language(), picture="board.png"))
    return text, trace_drawer(result, language(), area)


@side_command(translatable("Show the path of some units step by step, or why they have none."), "explain")
@click.argument("units", metavar="UNIT...", nargs=-1, required=True)
@picture_option
@area_option
def explain(
    path: Path, side: str | None, as_json: bool, units: list[str], picture: Path | None, area: Area | None
) -> None:
    result, spoken = supply.trace(*read_side(path, side)), language()
    answer = (
        reports.trace_json(result, language=spoken, units=units) if as_json else units_document(result, units, spoken)
    )
    board = ""
    if picture:
        result = without_searches(result)
        board = sketched(partial(reports.draw_trace, result, language=spoken, area=area, units=units))
    del result  # as in `trace`
    finish(drawn(picture, lambda: board), answer)


@side_command(translatable("Remove the steps lost to attrition. Name a unit once for each step that it loses."), "lose")
@click.argument("units", metavar="UNIT...", nargs=-1, required=True)
@path_option("--out", "FILE", translatable("Write the position without them."), required=True)
def lose(path: Path, side: str | None, as_json: bool, units: list[str], out: Path) -> None:
    position, side = read_side(path, side)
    after = supply.take_losses(position, side, Counter(unit.name for unit in position.units(side, units)))
    answer = {"losses": after.sides[side].losses} if as_json else losses_document(after, side, language())
    finish(written(after, out), answer)
