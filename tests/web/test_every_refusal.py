"""Every form, with bad and extreme values, on two campaigns that differ only in the enemy's secrets."""

import itertools
import re
import secrets

import pytest

from etatmajor import store
from etatmajor.formats.campaign import parse_orders
from etatmajor.store.club import accounts, joining
from etatmajor.store.club.models import JoinLink
from etatmajor.web.common import throttle
from tests.campaign.front import edited
from tests.web.conftest import open_site
from tests.web.crawler import Snapshot, all_forms, crawl
from tests.web.table import Table, text_of
from tests.web.tour import TOML

# Far from the front, the enemy has a larger stack, another officer, a weakened formation and more replacements.
OTHER = edited(('"Petrov"', '"Petrov", rank = 4, men = 5, materiel = 77, idle = 2'), toml=TOML)
OTHER += "".join(f'{n} = {{ type = "armoured", size = 3000, region = 10, officer = "Zhukov" }}\n' for n in (98, 99))
NUMBERS = ("0", "1", "99", "5000", "-1", str(10**12))
TEXTS = ("99", "Zhukov", "99 brave A 9", "13 brave A air 10")
CHOICES = ("allies", "allies/99", "allies/Zhukov")


def attempts(form):
    yield {}
    for name, kind in list(form.typed.items())[: 1 if "setting" in form.name else None]:  # a table's rows are alike
        if name != "reason":
            yield from ({name: value} for value in (NUMBERS if kind == "number" else TEXTS))
    for name in [*form.options, *(form.blanks.keys() - form.typed.keys())]:
        yield from ({name: value} for value in CHOICES)


def replies(busy, monkeypatch):
    counter = itertools.count()
    monkeypatch.setattr(secrets, "token_hex", lambda _: f"secret {next(counter)}")
    open_site()
    table = Table(OTHER if busy else TOML, umpire_plays="axis")

    def enemy(text):
        with store.writing("club", "stavka") as journal:
            store.post(journal, "allies", parse_orders(text, "allies", journal.position))

    JoinLink.objects.create(campaign_id=1, token="the-link", started=True)
    joining.ask("the-link", accounts.create_person("late", None), "axis")
    table.umpire.send("desk/schedule/", deadline="2026-03-15T21:00")
    table.chief.send("map/text/", text="180 - Héroïque - A - 2")
    enemy("53 heroic A hold")
    table.umpire.send("desk/publish/")
    if busy:
        enemy("99 brave C 9\n54 oops")
        table.orlov.send("battles/2-1/choices/", beaten0="3")
        table.stavka.send("people/invite/officers/", name="Newcomer")
    found, counter = {}, itertools.count(1000)
    for visitor in (table.falke, table.chief, table.umpire):
        snapshot = Snapshot(visitor)
        for form in all_forms(crawl(visitor, "/c/1/")):
            if not form.name.startswith("campaign:") or form.name == "campaign:see both sides":
                continue
            for changes in attempts(form):
                reply = form.send(visitor, **changes)
                if acted := reply.status_code == 302:
                    reply = visitor.client.get(reply.url)
                text = re.sub(r"/join/\S+|/reset/\S+", "", text_of(reply))
                found[visitor.name, form.name, str(changes)] = acted, reply.status_code, text
                if acted or reply.status_code == 200:
                    snapshot.restore()
    return found


@pytest.mark.slow
def test_no_reply_to_a_form_depends_on_the_enemys_secrets(monkeypatch, clock, tmp_path):
    monkeypatch.setattr(throttle, "MOST_A_MINUTE", 10**6)
    quiet = replies(False, monkeypatch)
    monkeypatch.setenv("ETATMAJOR_DATA", str(tmp_path))
    busy = replies(True, monkeypatch)
    assert [key for key in quiet | busy if quiet.get(key) != busy.get(key)] == []
    assert len(quiet) > 400
    assert "sees both sides" in quiet["umpire", "campaign:figures", "{'stack_limit': '5000'}"][2]
