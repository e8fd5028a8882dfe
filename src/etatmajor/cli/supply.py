"""`etatmajor supply`."""

import click

from etatmajor.cli.common import Group


@click.group(cls=Group)
def supply() -> None:
    pass
