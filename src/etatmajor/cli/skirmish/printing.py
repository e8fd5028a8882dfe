"""The commands that print and draw."""

from pathlib import Path

import click

from etatmajor.cli.commands import command
from etatmajor.cli.common import number_option, path_option
from etatmajor.cli.language import language, say
from etatmajor.cli.output import finish
from etatmajor.cli.progress import progress
from etatmajor.cli.skirmish.options import roster_argument, rules_option
from etatmajor.core import InputError, Message, Problem, translatable
from etatmajor.formats.skirmish import read_roster
from etatmajor.formats.skirmish.reading import read_rules
from etatmajor.reports.skirmish import blank_sheets, draw_roster, unit_sheets
from etatmajor.reports.skirmish.picture import PNG_WIDTH
from etatmajor.skirmish.validation import MOST_FIGURES

pdf_option = path_option("--out", "FILE.pdf", translatable("The PDF to write."), required=True)
paper_option = click.option(
    "--paper",
    type=click.Choice(("a4", "letter"), case_sensitive=False),
    default="a4",
    help=translatable("The size of the paper. By default, A4."),
)


@command(translatable("Print each unit's sheet (K12), and the table if figures have positions."), "sheet")
@roster_argument
@pdf_option
@paper_option
@click.option("--unit", "units", multiple=True, metavar="UNIT", help=translatable("Only this unit; may be repeated."))
@click.option("--no-table", is_flag=True, help=translatable("Leave out the picture of the table."))
@rules_option
def sheet(roster: Path, out: Path, paper: str, units: list[str], no_table: bool, rules: Path | None) -> None:
    _suffix(out, ".pdf")
    with progress(say("Setting the sheets")):
        read = read_roster(roster, rules=rules)
        pdf = unit_sheets(read, language=language(), paper=paper, units=units, table=not no_table)
    finish({out: pdf})


@command(translatable("Print a page of blank unit sheets."), "blank")
@pdf_option
@paper_option
@number_option("--figures", 1, MOST_FIGURES, 12, translatable("The columns of each sheet. By default, 12."))
@rules_option
def blank(out: Path, paper: str, figures: int, rules: Path | None) -> None:
    _suffix(out, ".pdf")
    finish({out: blank_sheets(language=language(), paper=paper, figures=figures, settings=read_rules(rules))})


@command(translatable("Draw the table, with links, obstacles and dispersed figures."), "picture")
@roster_argument
@path_option("--out", "FILE", translatable("The .png or .svg file to write."), required=True)
@rules_option
def picture(roster: Path, out: Path, rules: Path | None) -> None:
    from etatmajor.reports.typeset import to_png

    suffix = _suffix(out, ".png", ".svg")
    with progress(say("Drawing the table")):
        drawing = draw_roster(read_roster(roster, rules=rules), language=language())
        content = to_png(drawing, PNG_WIDTH) if suffix == ".png" else drawing
    finish({out: content})


def _suffix(out: Path, *allowed: str) -> str:
    """Insisting on it also keeps a slip of the hand from printing over the roster."""
    if (suffix := out.suffix.lower()) not in allowed:
        cause = Message("this file's name must end in one of: {endings}", endings=allowed)
        raise InputError(Problem(cause, file=str(out)))
    return suffix
