"""The commands that start and show a position."""

from pathlib import Path

import click

from etatmajor.cli.commands import command
from etatmajor.cli.common import PATH, path_option
from etatmajor.cli.language import language
from etatmajor.cli.output import finish, print_written
from etatmajor.cli.supply.options import area_option, drawn, picture_name, position_argument
from etatmajor.core import translatable
from etatmajor.formats.examples import write_example
from etatmajor.formats.supply import read_position
from etatmajor.reports.supply import draw_position
from etatmajor.reports.supply.canvas import Area


@command(translatable("Write an example position to try: levant-1941 or lessons."), "example")
@click.argument("name")
@click.option("--out", type=PATH, metavar="DIR", default=".", help=translatable("The folder for position.toml."))
def example(name: str, out: Path) -> None:
    print_written(write_example("supply", name.lower(), out))


@command(translatable("Draw the map and the pieces, with no supply check."), "picture")
@position_argument
@path_option("--out", "FILE", translatable("The .png or .svg file to write."), required=True, callback=picture_name)
@area_option
def picture(path: Path, out: Path, area: Area | None) -> None:
    finish(drawn(out, lambda: draw_position(read_position(path), language=language(), area=area)))
