"""`etatmajor demo`."""

import os
import tempfile
import threading
import webbrowser

import click

from etatmajor.cli import common
from etatmajor.cli.common import number_option
from etatmajor.cli.serve import stop_on_terminate
from etatmajor.core import translatable
from etatmajor.web import server, settings


@common.command(translatable("Open a throwaway Europe 1941 in the browser, a few turns in."))
@number_option("--port", 0, 65535, 0, translatable("The port. By default, any that is free."))
@click.option("--no-browser", is_flag=True, help=translatable("Only print the links."))
def demo(port: int, no_browser: bool) -> None:
    language = common.language()
    listener, url = server.listen("127.0.0.1", port)
    stop_on_terminate()
    with tempfile.TemporaryDirectory(prefix="etatmajor-demo-", ignore_cleanup_errors=True) as folder:
        # It must touch neither the user's own campaigns nor a real site's database or mail.
        for name in ("ETATMAJOR_DATABASE_URL", "ETATMAJOR_URL", "ETATMAJOR_SECRET_KEY", "ETATMAJOR_MAIL_URL"):
            os.environ.pop(name, None)
        os.environ["ETATMAJOR_DATA"] = folder
        common.complain(language.say("Playing the first turns of Europe 1941…"))
        settings.start(url)
        from etatmajor.web.campaign.maps import draw_ahead
        from etatmajor.web.demo import build

        links = build(language.code)
        draw_ahead()
        click.echo("".join(f"{name:<7} {link}\n" for name, link in links.items()))
        click.echo(language.say("Each link signs you in. Nothing is kept: press Ctrl+C to stop."))
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[links["axis"]], daemon=True).start()
        server.serve(listener)
