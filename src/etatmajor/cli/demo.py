"""`etatmajor demo`."""

import click

from etatmajor.cli.common import Group


@click.group(cls=Group)
def demo() -> None:
    pass
