"""`etatmajor supply`."""

import click

from etatmajor.cli.common import Group
from etatmajor.cli.supply import advice, phase, positions
from etatmajor.core.messages import translatable

supply: click.Group = Group(
    "supply",
    help=translatable("Trace supply and rail control in the Operational Combat Series."),
    commands=[*positions.COMMANDS, *phase.COMMANDS, *advice.COMMANDS],
)
