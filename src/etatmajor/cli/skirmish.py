"""`etatmajor skirmish`."""

import click

from etatmajor.cli.common import Group


@click.group(cls=Group)
def skirmish() -> None:
    pass
