"""`etatmajor skirmish`."""

from etatmajor.cli.commands import Group, commands_in
from etatmajor.cli.skirmish import play, printing, rosters
from etatmajor.core import translatable

skirmish = Group(
    "skirmish",
    help=translatable("Build, print and run the units of CeM (Comandos en Masa)."),
    commands=commands_in(rosters, play, printing),
)
