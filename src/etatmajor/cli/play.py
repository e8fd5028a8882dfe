"""`etatmajor play`."""

from urllib.parse import urlencode

import click

from etatmajor.cli import private_site
from etatmajor.cli.campaign import options
from etatmajor.cli.commands import command
from etatmajor.cli.language import language, say
from etatmajor.cli.progress import echo, own_screen
from etatmajor.core import Message, refusal, translatable
from etatmajor.formats.campaign.atlas import read_artwork
from etatmajor.reports.campaign.wording import LEVELS
from etatmajor.store.database import data_folder
from etatmajor.web import server


@command(translatable("Play a campaign against the computer, in the browser."))
@click.argument("scenario", metavar="[POSITION_OR_EXAMPLE]", required=False)
@click.option("--side", metavar="SIDE", help=translatable("Start a new game at once, as this side."))
@click.option(
    "--level", default="normal", metavar="LEVEL", help=translatable("The computer's level: easy, normal or hard.")
)
@options.turns_option
@private_site.port_option
@private_site.browser_option
def play(scenario: str | None, side: str | None, level: str, turns: int, port: int, no_browser: bool) -> None:
    level = options.read_keyword(level, LEVELS, "--level")
    if side is not None and scenario is None:
        raise refusal(Message("name a scenario too, such as europe-1941"), "--side")
    position = None if scenario is None else options.read_scenario(scenario)
    side = options.read_side(position, side) if position else None
    if position:
        options.warn_of_unused_turns(position)
    folder = data_folder() / "solo"
    listener = private_site.start("play", str(folder), port)
    from django.urls import reverse

    from etatmajor.store.club.solo import games, scenarios
    from etatmajor.web.accounts.authentication import sign_in_link

    person, chosen = games.local_player(language().code), None
    if scenario and options.is_example(scenario):
        chosen = scenarios.find_scenario(person, scenario)
    elif scenario and position:
        chosen = scenarios.add_scenario(person, position, read_artwork(position.map), scenario)
    if chosen and side:
        page = reverse("campaign:map", args=[games.start_game(person, chosen, side, level, turns)])
    else:
        offered = {"level": level, "turns": turns} | ({"scenario": chosen.key} if chosen else {})
        page = f"{reverse('solo:start')}?{urlencode(offered)}"
    link = sign_in_link("play", person, page)
    echo(say("Play at {url}", url=link))
    echo(say("Your games are saved in {folder}. Press Ctrl+C to stop.", folder=folder))
    if not no_browser:
        private_site.open_browser(link)
    with own_screen():
        server.serve(listener)
