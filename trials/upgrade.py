"""A site of release 1.0.0 is upgraded in mid-turn as docs/hosting.md says, and its club plays on.

Its backup is also restored by today's code. Everything goes through commands and pages. It needs git.
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import psycopg

from benchmarks.release import TODAY, both_sources
from benchmarks.timing import Figure
from etatmajor.store.database import data_folder
from trials import old_site, site
from trials.browser import Browser
from trials.old_site import BATTLE, OTHER_BATTLE, PASSWORD, Channel, Club
from trials.postgres import Postgres
from trials.waiting import wait_until

Checks = Iterator[tuple[str, object]]  # what should hold, and whether it does


def run() -> Iterator[Figure]:
    with both_sources() as (_, release):
        for kind in site.databases():
            yield from upgrade(kind, release)


def upgrade(kind: str, release: Path) -> Iterator[Figure]:
    """The backup is restored to the other kind of database, if there is one."""
    other = next((each for each in site.databases() if each != kind), kind)
    with tempfile.TemporaryDirectory() as folder, old_site.listening() as channel:
        backup = Path(folder, "before.sqlite3")
        with site.empty_database(kind) as database:
            os.environ["ETATMAJOR_WEBHOOKS"] = "json"
            with site.Server(release) as old:
                club = old_site.make_club(old.port, channel)
            _skip_the_wait_to_retry(database)
            assert _command(release, "backup", backup).returncode == 0
            yield from _figures(f"{kind}, upgraded", _upgraded(club, channel, old.port, release))
        with site.empty_database(other):
            os.environ["ETATMAJOR_WEBHOOKS"] = "json"
            yield from _figures(f"{kind}, restored to {other}", _restored(club, channel, old.port, backup))


def _figures(label: str, checks: Checks) -> Iterator[Figure]:
    results = []
    for name, holds in checks:
        results.append(bool(holds))
        if not holds:
            yield Figure(f"{label}: {name}", 0, "", at_least=1)
    yield Figure(f"{label}: checks passed", sum(results), "", at_least=len(results))


def _command(source: Path, *arguments: object) -> "subprocess.CompletedProcess[str]":
    command = [sys.executable, "-m", "etatmajor", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | {"PYTHONPATH": str(source)}, capture_output=True, encoding="utf-8")


def _skip_the_wait_to_retry(database: Postgres | None) -> None:
    """A message that has failed would be sent again only after some minutes."""
    connection = psycopg.connect(database.url) if database else sqlite3.connect(data_folder() / "etatmajor.sqlite3")
    with closing(connection):
        connection.execute("UPDATE club_delivery SET due = CURRENT_TIMESTAMP")
        connection.commit()


def _upgraded(club: Club, channel: Channel, port: int, release: Path) -> Checks:
    yield "doctor upgrades it", _command(TODAY, "doctor").returncode == 0
    yield "the old release refuses it", "newer etatmajor" in _command(release, "doctor").stderr
    channel.is_down, channel.taken = False, []
    with site.Server(port=port):
        yield "a link to choose a password works", _has_password_form(Browser(port, "/"), club.links["password"])
        allies = club.browsers["allies"]
        allies.path = "map/text/"
        allies.submit(club.open_form, text="95 - brave - C - no")
        yield "a form that was left open is taken", "95" in _standing(allies)
        yield from _all_is_there(club, channel, port)
        yield from _play_on(club, channel)


def _restored(club: Club, channel: Channel, port: int, backup: Path) -> Checks:
    yield "restore takes it", _command(TODAY, "restore", backup).returncode == 0
    channel.taken = []
    with site.Server(port=port):
        for name in club.browsers:
            club.browsers[name] = Browser(port, "/c/1/")
            yield f"{name} signs in", club.browsers[name].send("/sign-in/", username=name, password=PASSWORD)
        yield from _all_is_there(club, channel, port)
        yield from _play_on(club, channel)


def _has_password_form(browser: Browser, path: str) -> bool:
    return bool(browser.read(path) and browser.path == path and browser.page().css("input[type=password]"))


def _standing(browser: Browser) -> list[str]:
    """The numbers of the formations that have an order."""
    browser.read("map/text/")
    rows = browser.page().css(".standing li")
    return [row.css_first(".number").text() for row in rows if " – " in row.css_first("em").text()]


def _all_is_there(club: Club, channel: Channel, port: int) -> Checks:
    umpire, axis, allies, officer = club.browsers.values()
    links, stranger = club.links, Browser(port, "/c/1/")
    for name, browser in club.browsers.items():
        yield f"{name} has a seat", "Barbarossa" in browser.read("") and browser.path.startswith("/c/1/")
    yield "the orders are there", "60" in _standing(officer) and "3" in _standing(allies)
    yield "the deadline is the same", f"{club.deadline.day} {club.deadline:%B %Y}, 21:00" in officer.read("")
    stranger.get(links["calendar"])
    yield "the calendar has it", f"{club.deadline:%Y%m%dT%H%M}".encode() in stranger.body
    seen = stranger.call_api("campaigns/1", club.api_token)
    yield "the API token reads", seen and len(seen["posted"]["axis"]) == 1
    stranger.call_api("campaigns/1/orders", club.api_token, {"text": "8 - brave - C - no"})
    yield "the API token orders", "8" in _standing(axis)
    yield "an invitation works", "Newcomer" in stranger.send(links["invitation"], name="late", password=PASSWORD)
    umpire.get(links["saved game"])
    yield "the saved game is whole", umpire.body == old_site.SAVED_GAME.encode()
    yield "its password is there", "sesame" in umpire.read(f"battles/{BATTLE}/")
    yield "the reported result is there", "450" in allies.read(f"battles/{BATTLE}/")
    yield "the old turn's report opens", BATTLE in axis.read("reports/")
    yield (
        "the message that was waiting is sent",
        wait_until(lambda: any(channel.refused[0] in each for each in channel.taken)),
    )
    yield "the draft map has its change", "Ultima Thule" in umpire.read(f"{links['maps']}?region=1")
    umpire.get(f"{links['supply']}files/position.toml")
    yield "the board has its change", any(b"2/16 RTT" in row and b"28.22" in row for row in umpire.body.splitlines())
    yield "the roster has its change", "Morale phase of turn 3" in umpire.read(f"{links['skirmish']}play/")


def _play_on(club: Club, channel: Channel) -> Checks:
    umpire, axis, allies, officer = club.browsers.values()
    allies.send(f"battles/{BATTLE}/confirm/")
    yield "the battle is settled", "won by the Axis" in axis.read(f"battles/settled/1941-06-15/{BATTLE}/")

    axis.send(f"battles/files/1941-06-15/{OTHER_BATTLE}/turn/", file="the first turn")
    allies.read(f"battles/{OTHER_BATTLE}/")
    allies.get(allies.link("sent.ema") or "")
    yield "a turn file passes", allies.body == b"the first turn"
    officer.send("talk/side-1941-07-01-axis/", ".reply form", text="On to Minsk")
    yield "a post is read by its side", "On to Minsk" in axis.read("talk/side-1941-07-01-axis/")
    axis.send("map/plan/", route="122, 131", note="The main thrust")
    yield "a plan is drawn", "The main thrust" in axis.read("map/plan/")

    umpire.send("desk/settings/computer_officers/", computer_officers="on", reason="short of players")
    allies.send("map/computer/", formations="allies/4")
    channel.taken = []
    yield "the turn resolves", umpire.send("desk/publish/") and umpire.path.endswith("/reports/")
    token = allies.send("/account/token/") and allies.page().css_first(".copy textarea").text()
    for side, key, numbers in (("axis", club.api_token, {8, 60}), ("allies", token, {3, 4})):
        turn = Browser(axis.port, "/").call_api("campaigns/1?turn=1941-07-01", key) or {"orders": {side: []}}
        yield f"the orders of {side} ran: {numbers}", numbers <= {each["number"] for each in turn["orders"][side]}
    yield "the webhook is told", wait_until(lambda: any("The turn is resolved" in each for each in channel.taken))
    yield (
        "the gazette tells the old turn and the new",
        all(
            days in officer.read(f"gazette/?issue={number}")
            for number, days in ((1, "15 – 30 June"), (2, "1 – 14 July"))
        ),
    )
    yield "the map is drawn", axis.get("reports/map.png") == 200 and axis.body.startswith(b"\x89PNG")
    yield "the journal verifies", _command(TODAY, "doctor").returncode == 0
