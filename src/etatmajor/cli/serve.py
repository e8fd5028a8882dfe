"""`etatmajor serve`."""

import os
import signal
import sys

import click

from etatmajor.cli import common
from etatmajor.cli.common import number_option, say
from etatmajor.core import translatable
from etatmajor.web import server, settings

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
@number_option("--port", 0, 65535, USUAL_PORT, translatable("The port. By default, 8000."))
@click.option("--log-requests", is_flag=True, help=translatable("Log every request, and not only faults and turns."))
def serve(host: str, port: int, log_requests: bool) -> None:
    listener, url = server.listen(host, port)
    stop_on_terminate()
    settings.start(url)
    click.echo(say("Serving on {url} — press Ctrl+C to stop.", url=url))
    if public := os.environ.get("ETATMAJOR_URL"):
        click.echo(say("Players reach it at {url}.", url=public))
    server.serve(listener, log_requests)
