"""Every route, as each role, on two campaigns that differ only in the enemy's secrets."""

import io
import itertools
import math
import re
import zipfile
from types import SimpleNamespace

import openpyxl
import pytest
from django.core import mail
from django.urls import NoReverseMatch, URLResolver, get_resolver, reverse

from etatmajor import store
from etatmajor.formats.campaign import parse_orders
from etatmajor.store.club import accounts, joining
from etatmajor.store.club.files.models import BattleAccount
from etatmajor.store.club.models import JoinLink, PlanMark, Upload
from etatmajor.store.club.news import outbox
from etatmajor.store.documents import storage
from etatmajor.store.journal import dice
from etatmajor.store.powers import POWERS
from etatmajor.web import health
from etatmajor.web.common import throttle
from tests.campaign.front import edited
from tests.web.conftest import open_site
from tests.web.table import Table, Visitor
from tests.web.talk import BATTLE, NEXT_ALLIES, NEXT_AXIS, PUBLIC, write
from tests.web.test_accounts import MAIL

pytestmark = pytest.mark.slow

# A second front, so that one battle is settled and one is not.
REAR = """8 = { owner = "allies", borders = [6, 9] }
9 = { owner = "allies", borders = [10] }
10 = { owner = "allies", borders = [4] }
"""
START = (
    edited(("\n[seas]", f"{REAR}[seas]")) + '55 = { type = "infantry", size = 1000, region = 8, officer = "Petrov" }\n'
)
# The options are on: supply (C28), the table (C29), and the dice (C30).
START = edited(
    ("sides =", 'supply = "rail"\nsettings = { by_dice = ["agreed"], on_the_table = true }\nsides ='),
    ('"Minsk"', '"Minsk", depot = true, rails = [2, 6]'),
    ('"Vyazma"', '"Vyazma", depot = true, rails = [3, 10]'),
    toml=START,
)
OTHER = edited(('"Petrov"', '"Petrov", rank = 4, men = 5, materiel = 77, idle = 2'), toml=START)
OTHER += '99 = { type = "armoured", size = 1000, region = 10 }\n'
SAMPLES = {
    "pk": [1],
    "battle": ["2-1", "8-1"],
    "date": ["1941-11-01"],
    "region": ["2", "4", "10"],
    "side": ["axis", "allies"],
    "officer": ["Falke", "Orlov"],
    "number": [180, 53, 54],
    "format": ["csv", "xlsx"],
    "thread": [each.split("/")[1] for each in (PUBLIC, NEXT_AXIS, NEXT_ALLIES, BATTLE)],
    "post": [1],
    "key": ["orlov", "falke"],
    "kind": list(POWERS),
    "token": ["calendar-falke", "the-enemys-file"],
    "name": [
        *(
            "under.svg",
            "over.svg",
            "shapes.json",
            "officers",
            "formations",
        ),
        *("journal", "dice", "report", "confirm", "choices", "ceasefire", "call", "settle", "commander", "file"),
        "roll",
    ],
}
QUERIES = {
    "campaign:map": ["pick=12", "pick=180", "pick=53"],
    "campaign:pieces": [f"turn=1941-11-01&step={step}" for step in ("", 0, 1, 2, 3)],
    "campaign:record": ["formation=allies/54", "formation=allies/99", "formation=axis/180"],
    "campaign:gazette": ["issue=0"],
    "api:campaign": ["turn=1941-11-01"],
}
# Sent to every form. The enemy's unseen formation is named, in case a refusal gives it away.
PROBE = {
    "text": "99 heroic A hold",
    "own": "12 heroic A sea 7",
    "enemy": "99 heroic A hold\n54 brave A 3",
    "formation": "allies/99",
    "officers": "allies/Petrov",
    "formations": "allies/99",
}
CHANGES_THINGS = {"set up table", "sign out", "publish", "lock", "pause", "resume", "cancel invitations", "token"}
CHANGES_THINGS |= {"password link"}  # its reply is a new secret each time
CHANGES_THINGS |= {"new link", "revoke link", "leave", "archive", "delete"}


def routes(resolver=None, prefix="", names=()):
    for pattern in (resolver or get_resolver()).url_patterns:
        inner = (*names, *pattern.pattern.converters)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern, f"{pattern.namespace}:" if pattern.namespace else prefix, inner)
        else:
            for values in itertools.product(*(SAMPLES[name] for name in inner)):
                try:
                    url = reverse(prefix + pattern.name, kwargs=dict(zip(inner, values, strict=True)))
                except NoReverseMatch:  # a file's name, where an action's is wanted
                    continue
                yield from ((pattern.name, f"{url}?{query}") for query in ["", *QUERIES.get(prefix + pattern.name, ())])


def content_of(response):
    """Less what differs between any two runs: form tokens, salted hashes, and the date inside a workbook."""
    if response.get("Content-Type") == "application/zip":
        with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
            return [re.sub(rb'"(hash|previous|seal)": ?"\w*"', b"", archive.read(name)) for name in archive.namelist()]
    if ".xlsx" in response.get("Content-Disposition", ""):
        return list(openpyxl.load_workbook(io.BytesIO(response.content)).active.values)
    return re.sub(rb'(csrfmiddlewaretoken|form_id)" value="[^"]+"', b"", response.content)


def play(busy, monkeypatch, clock):
    counter = itertools.count()
    monkeypatch.setattr(dice, "secrets", SimpleNamespace(token_hex=lambda _: f"secret {next(counter)}"))
    addresses = itertools.count()  # of the rosters and maps that the probes make
    monkeypatch.setattr(storage, "secrets", SimpleNamespace(token_urlsafe=lambda _: f"work-{next(addresses)}"))
    open_site()
    table = Table(OTHER if busy else START, umpire_plays="axis")
    JoinLink.objects.create(campaign_id=1, token="the-link", started=True)
    joining.ask("the-link", accounts.create_person("late", None), "allies")

    def enemy(text):
        with store.writing("club", "stavka") as journal:
            store.post(journal, "allies", parse_orders(text, "allies", journal.position))

    steps = [
        lambda: table.umpire.send("desk/schedule/", public="on", deadline="2026-03-15T21:00"),
        lambda: table.chief.send("map/text/", text="180 - Héroïque - A - 2\n12 - Héroïque - A - 8"),
        lambda: enemy(
            "53 brave C hold\n55 brave C hold\n54 cautious A hold\n99 oops"
            if busy
            else "53 heroic A hold\n55 heroic A hold"
        ),
        lambda: table.umpire.send("desk/publish/"),
        lambda: table.chief.send("battles/8-1/report/", winner="/", lost0=10, lost1=20),
        lambda: table.stavka.send("battles/8-1/confirm/"),
        lambda: busy and enemy("54 heroic A air 10\n99 heroic C hold"),
        lambda: busy and table.orlov.send("battles/2-1/choices/", beaten0="3"),
        lambda: busy and table.stavka.send("staff/powers/officer-excuse/", officer="allies/Petrov", reason="ill"),
        lambda: busy and table.stavka.send("people/invite/officers/", name="Newcomer"),
        lambda: busy and table.orlov.send("", ready="yes"),
        lambda: busy and table.stavka.send("map/plan/", route="2, 1", note="At dawn"),
        lambda: PlanMark.objects.update(token="the-enemys-file"),
        lambda: busy and table.stavka.send("battles/files/1941-11-01/8-1/account/", text="99 is next", readers="side"),
        lambda: BattleAccount.objects.update(token="the-enemys-file"),
    ]
    for step in steps:
        clock(0.25)
        step()
    if busy:
        place = {"campaign_id": 1, "subject": "1941-11-01 2-1", "side": "allies", "is_screenshot": False}
        Upload.objects.create(token="the-enemys-file", name="game.txt", password="hunter2", content=b"moves", **place)
    table.falke.send("talk/notifications/", mail=["side", "battle", "public"])
    if busy:
        write("stavka", NEXT_ALLIES, "99 brave A 9", "Falke knows nothing")
    write("chief", NEXT_AXIS, "Where are 54 and 99?\n12 brave A sea 7\n99 brave A 9")
    write("orlov", BATTLE, "54 and 99 send their regards")
    write("orlov", PUBLIC, "Guess where 54 and 99 are")
    mail.outbox = []
    clock(9.25)
    table.tick()
    outbox.send_due()
    replies = {}
    for message in mail.outbox:
        replies.setdefault(("mail", message.to[0]), []).append((message.subject, message.body))
    replies |= {
        (name, *key): reply
        for name in ("falke", "chief", "umpire", None, "stavka", "late")
        for key, reply in walk(name)
    }
    clock(-9.25 - 0.25 * len(steps))
    return replies


def walk(name):
    visitor = Visitor(name)
    token = visitor.get("/rules/").cookies["csrftoken"].value
    headers = {"Authorization": f"Bearer {accounts.new_api_token(accounts.find_person(name))}"} if name else {}
    for route, url in routes():
        if name == "stavka" and route not in ("map", "staff"):
            continue
        if name == "late" and not url.startswith(("/join/", "/api/", "/c/1/?", "/c/1/map/?", "/c/1/people/")):
            continue  # still waiting to be admitted, and so the public, whom the visitor with no name stands for
        replies = {"GET": visitor.client.get(url, headers=headers)}
        if url.startswith("/api/"):
            replies["POST"] = visitor.client.post(
                url, {"text": PROBE["text"], "winner": "x"}, "application/json", headers=headers
            )
        elif (
            name != "late"
            and route not in CHANGES_THINGS
            and route
            not in (
                "battle action",
                "picture",
                "layer",
                "pieces",
                "record",
                "record file",
                "side export",
            )
        ):
            replies["POST"] = visitor.client.post(
                url, PROBE | {"csrfmiddlewaretoken": token, "turn": "1941-11-15", "seen": "2000-01-01"}
            )
        for method, response in replies.items():
            yield (method, url), (response.status_code, response.get("Location"), content_of(response))


@MAIL
def test_every_reply_to_a_side_is_the_same_whatever_the_enemys_secrets(monkeypatch, clock, tmp_path):
    monkeypatch.setattr(throttle, "MOST_A_MINUTE", 10**6)  # or the last routes would only be seen to refuse
    monkeypatch.setattr(health, "LONGEST_STALL", math.inf)  # no scheduler runs, so it could seem to stall midway
    quiet = play(False, monkeypatch, clock)
    monkeypatch.setenv("ETATMAJOR_DATA", str(tmp_path))
    busy = play(True, monkeypatch, clock)
    differing = {key for key in quiet | busy if quiet.get(key) != busy.get(key)}
    enemys = {key for key in differing if key[0] == "stavka" or key[1] in ("stavka@example.org", "orlov@example.org")}
    assert sorted(differing - enemys, key=str) == []
    assert len(enemys) > 3  # the two campaigns do differ
    answered = {key[2] for key, reply in quiet.items() if key[0] != "mail" and reply[0] == 200}
    assert len(answered) > 80
    assert quiet["falke", "GET", "/c/1/battles/2-1/table/?"][0] == 200
    assert quiet["chief", "GET", "/api/campaigns/1/battles/2-1?"][0] == 200
    assert ("mail", "falke@example.org") in quiet
