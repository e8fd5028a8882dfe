"""A club's site in the middle of a turn, made through the pages of release 1.0.0."""

import datetime
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from trials.browser import Browser
from trials.waiting import wait_until

PASSWORD, SAVED_GAME = "a long password", "the last turn, as the game saved it"
BATTLE, OTHER_BATTLE = "131-1", "101-1"


class Channel(HTTPServer):
    """A stand-in for a side's chat channel, on this computer."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Receiver)
        self.url = f"json://127.0.0.1:{self.server_port}/axis"
        self.is_down = False
        self.taken: list[str] = []
        self.refused: list[str] = []


class _Receiver(BaseHTTPRequestHandler):
    server: Channel

    def do_POST(self) -> None:
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        (self.server.refused if self.server.is_down else self.server.taken).append(sent["message"])
        self.send_response(500 if self.server.is_down else 200)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def listening() -> Iterator[Channel]:
    with Channel() as channel:
        threading.Thread(target=channel.serve_forever).start()
        try:
            yield channel
        finally:
            channel.shutdown()


@dataclass
class Club:
    """What its members have: their signed-in browsers, and the links that they keep."""

    browsers: dict[str, Browser]
    deadline: datetime.datetime
    links: dict[str, str]
    api_token: str
    open_form: LexborNode  # in a tab that the Allies' staff has left open


def make_club(port: int, channel: Channel) -> Club:
    browsers = {name: Browser(port, "/c/1/") for name in ("umpire", "axis", "allies", "officer")}
    umpire, axis, allies, officer = browsers.values()
    _send(umpire, "/set-up/", name="umpire", password=PASSWORD)
    _send(umpire, "/campaigns/new/", name="Barbarossa", example="europe-1941")
    for side in ("axis", "allies"):
        _send(browsers[side], _copy(umpire, "people/invite/staff/", side=side), name=side, password=PASSWORD)
    _send(officer, _copy(axis, "people/invite/officers/", officers="axis/Kesselau"), name="officer", password=PASSWORD)
    _send(axis, "people/webhooks/", axis=channel.url)

    _send(axis, "map/text/", text="3 - heroic - C - 131\n2 - heroic - C - 101")
    _send(allies, "map/text/", text="86 - heroic - C - no\n14 - heroic - C - no")
    _send(umpire, "desk/publish/")
    deadline = datetime.datetime.now(datetime.UTC).replace(hour=21, minute=0) + datetime.timedelta(days=5)
    _send(umpire, "desk/schedule/", deadline=f"{deadline:%Y-%m-%dT%H:%M}", timezone="UTC")
    assert wait_until(lambda: channel.taken)
    _send(axis, f"battles/{BATTLE}/report/", winner="axis", lost0="120", lost1="450")
    _send(axis, f"battles/{BATTLE}/file/", file=SAVED_GAME, password="sesame")
    _send(officer, "map/text/", text="60 - cautious - A - no")
    _send(allies, "map/text/", text="3 - brave - C - no")
    umpire.read(f"battles/{BATTLE}/")
    links = {
        "saved game": umpire.link("sent.ema"),
        "invitation": _copy(allies, "people/invite/officers/", name="Newcomer"),
        "password": _copy(umpire, "people/officer/password/"),
        **_documents(umpire),
    }
    officer.read("/account/")
    links["calendar"] = _shown(officer)
    token = _copy(axis, "/account/token/")

    channel.is_down = True  # so that a message is still waiting when the site stops
    _send(umpire, "desk/extend/", hours="24")
    assert wait_until(lambda: channel.refused)
    allies.read("map/text/")
    return Club(
        browsers, deadline + datetime.timedelta(days=1), links, token, allies.page().css_first("main form[method=post]")
    )


def _documents(owner: Browser) -> dict[str, str]:
    """A draft map, a board and a roster, each with a change."""
    links = {}
    for kind, start in {"maps": "europe-1941", "supply": "example", "skirmish": "village"}.items():
        _send(owner, f"/{kind}/", start=start)
        links[kind] = owner.path
    token = {"csrfmiddlewaretoken": owner.hidden_fields()["csrfmiddlewaretoken"]}
    region = {"edit": "region", "name": "Ultima Thule", "owner": "axis", "terrain": "open", "front": "south"}
    move = {"action": "move", "side": "allies", "owner": "vichy", "unit": "2/16 RTT", "to": "28.22"}
    assert owner.post(f"{links['maps']}?region=1", token | region) == 302
    assert owner.post(f"{links['supply']}state/", token | move) == 200
    assert owner.post(f"{links['skirmish']}play/", token | {"do": "morale", "turn": "2"}) == 302
    return links


def _send(browser: Browser, path: str, **values: str) -> None:
    assert browser.send(path, **values), f"{path}: {browser.status} {browser.page().css_first('main').text()}"


def _copy(browser: Browser, path: str, **values: str) -> str:
    _send(browser, path, **values)
    return _shown(browser)


def _shown(browser: Browser) -> str:
    """The link or the token that the page gives to copy."""
    return urlsplit(browser.page().css_first(".copy textarea").text().split()[-1]).path
