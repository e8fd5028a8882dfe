"""`etatmajor campaign`."""

import click

from etatmajor.cli.common import Group


@click.group(cls=Group)
def campaign() -> None:
    pass
