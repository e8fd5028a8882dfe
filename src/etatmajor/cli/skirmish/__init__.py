"""`etatmajor skirmish`."""

import click

from etatmajor.cli.common import Group
from etatmajor.cli.skirmish import play, printing, rosters
from etatmajor.core.messages import translatable

skirmish: click.Group = Group(
    "skirmish",
    help=translatable("Build, print and run the units of CeM (Comandos en Masa)."),
    commands=[*rosters.COMMANDS, *play.COMMANDS, *printing.COMMANDS],
)
