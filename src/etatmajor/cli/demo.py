"""`etatmajor demo`."""

import tempfile

from etatmajor.cli import private_site
from etatmajor.cli.commands import command
from etatmajor.cli.language import language
from etatmajor.cli.output import complain
from etatmajor.cli.progress import echo, own_screen
from etatmajor.core import translatable
from etatmajor.web import server


@command(translatable("Open a throwaway Europe 1941 in the browser, a few turns in."))
@private_site.port_option
@private_site.browser_option
def demo(port: int, no_browser: bool) -> None:
    spoken = language()
    with tempfile.TemporaryDirectory(prefix="etatmajor-demo-", ignore_cleanup_errors=True) as folder:
        listener = private_site.start("demo", folder, port)
        complain(spoken.say("Playing the first turns of Europe 1941…"))
        from etatmajor.web.campaign.maps import draw_ahead
        from etatmajor.web.demo import build

        links = build(spoken.code)
        draw_ahead()
        echo("".join(f"{name:<7} {link}\n" for name, link in links.items()))
        echo(spoken.say("Each link signs you in. Nothing is kept: press Ctrl+C to stop."))
        if not no_browser:
            private_site.open_browser(links["axis"])
        with own_screen():
            server.serve(listener)
