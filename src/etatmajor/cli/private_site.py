"""A site for one person at this computer, as `play` and `demo` serve it."""

import os
import socket
import threading
import webbrowser

import click

from etatmajor.cli.common import number_option
from etatmajor.cli.serve import stop_on_terminate
from etatmajor.core import translatable
from etatmajor.web import server, settings

port_option = number_option("--port", 0, 65535, 0, translatable("The port. By default, any that is free."))
browser_option = click.option("--no-browser", is_flag=True, help=translatable("Only print the links."))


def start(name: str, folder: str, port: int) -> socket.socket:
    """It touches neither the user's stored campaigns nor a real site's database or mail."""
    listener, url = server.listen("127.0.0.1", port)
    stop_on_terminate()
    for variable in ("ETATMAJOR_DATABASE_URL", "ETATMAJOR_URL", "ETATMAJOR_SECRET_KEY", "ETATMAJOR_MAIL_URL"):
        os.environ.pop(variable, None)
    os.environ["ETATMAJOR_DATA"] = folder
    # A browser shares its cookies between ports, so with the usual name this would sign the user out of `serve`.
    settings.start(url, SESSION_COOKIE_NAME=f"etatmajor-{name}", SOLO_ONLY=name == "play")
    return listener


def open_browser(link: str) -> None:
    threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
