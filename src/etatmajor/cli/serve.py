"""`etatmajor serve` and `etatmajor account`."""

import signal
import sys

import click

from etatmajor.cli import common
from etatmajor.core.messages import translatable
from etatmajor.web import server, site

USUAL_PORT = 8000


def stop_on_terminate() -> None:
    """Leave as on Ctrl+C, tidying up."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


@common.command(translatable("Serve the web application, with its scheduler."))
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help=translatable("Where to listen. By default, only this computer can connect."),
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=USUAL_PORT,
    metavar="N",
    help=translatable("The port. By default, 8000."),
)
def serve(host: str, port: int) -> None:
    listener, url = server.listen(host, port)
    stop_on_terminate()
    site.start(url)
    click.echo(common.language().say("Serving on {url} — press Ctrl+C to stop.", url=url))
    server.serve(listener)


@common.command(translatable("Print a link with which someone chooses a new password. It needs no mail server."))
@click.argument("name")
@click.option("--admin", is_flag=True, help=translatable("Let this account create campaigns, making it if need be."))
def account(name: str, admin: bool) -> None:
    site.start(f"http://127.0.0.1:{USUAL_PORT}")
    from etatmajor.store.club import accounts
    from etatmajor.web.accounts import reset_link

    click.echo(reset_link(accounts.make_admin(name) if admin else accounts.find_person(name)))
