"""`etatmajor serve`."""

import os
import signal
import sys
from contextlib import suppress

import click

from etatmajor.cli.commands import command
from etatmajor.cli.common import number_option
from etatmajor.cli.language import say
from etatmajor.cli.progress import echo, own_screen
from etatmajor.core import InputError, Message, refusal, translatable
from etatmajor.formats.output import write_files
from etatmajor.formats.text import read_text
from etatmajor.store.database import data_folder
from etatmajor.web import server, settings

USUAL_PORT = 8000
_ADDRESS_FILE = "address"  # in the data folder


def known_address() -> str | None:
    """Where players reach the site: as it is set, or else as it was when it last started."""
    with suppress(InputError):
        return os.environ.get("ETATMAJOR_URL") or read_text(data_folder() / _ADDRESS_FILE).strip()
    return None


def stop_on_terminate() -> None:
    """Leave as on Ctrl+C, tidying up."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


@command(translatable("Serve the web application, with its scheduler."))
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help=translatable("Where to listen. By default, only this computer can connect."),
)
@number_option("--port", 0, 65535, USUAL_PORT, translatable("The port. By default, 8000."))
@click.option("--log-requests", is_flag=True, help=translatable("Log every request, and not only faults and turns."))
@click.option(
    "--wifi",
    is_flag=True,
    help=translatable("Let in the phones and computers on this network, with links that they can open."),
)
def serve(host: str, port: int, log_requests: bool, wifi: bool) -> None:
    if wifi and os.environ.get("ETATMAJOR_URL"):
        raise refusal(Message("ETATMAJOR_URL already says where the site is; unset it, or leave this out"), "--wifi")
    address = (server.network_address() if host in ("127.0.0.1", "0.0.0.0") else host) if wifi else ""
    listener, url = server.listen("0.0.0.0" if wifi else host, port, address)
    stop_on_terminate()
    settings.start(url)
    with suppress(InputError):  # a full disk must not stop the site
        write_files({data_folder() / _ADDRESS_FILE: os.environ.get("ETATMAJOR_URL") or url})
    echo(say("Serving on {url} — press Ctrl+C to stop.", url=url))
    if wifi:
        echo(say("On this computer, open {url}.", url=f"http://127.0.0.1:{listener.getsockname()[1]}"))
        echo(say("If a phone on the same network cannot reach it, allow Python through this computer’s firewall."))
    if public := os.environ.get("ETATMAJOR_URL"):
        echo(say("Players reach it at {url}.", url=public))
    with own_screen():
        server.serve(listener, log_requests)
