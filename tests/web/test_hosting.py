"""What a host relies on: the health route, the log, the limits on requests, and how an outage looks."""

import json
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from django.core import mail
from django.db import OperationalError, connection
from django.db.backends.utils import CursorWrapper
from django.test import Client, override_settings
from django.test.utils import CaptureQueriesContext

from etatmajor import store
from etatmajor.reports.chat import chat_messages
from etatmajor.store.club import accounts, invitations
from etatmajor.store.club.news import outbox
from etatmajor.store.club.schedule import scheduler
from etatmajor.store.database import data_folder
from etatmajor.web import health, server
from etatmajor.web.common import logs, throttle
from tests.web.browser import running

ORDER = "180 - Héroïque - A - 2"


@pytest.fixture
def log(caplog):
    """As the server would write it, with --log-requests."""
    caplog.set_level(logging.INFO, logs.REQUESTS)
    caplog.handler.setFormatter(logs.Discreet())
    return caplog


def break_database(monkeypatch, statements):
    execute = CursorWrapper._execute

    def failing(self, sql, *rest):
        if sql.startswith(statements):
            raise OperationalError("database or disk is full")
        return execute(self, sql, *rest)

    monkeypatch.setattr(CursorWrapper, "_execute", failing)


def bearer(name):
    return {"Authorization": f"Bearer {accounts.new_api_token(accounts.find_person(name))}"}


def doctor(**variables):
    environment = os.environ | {f"ETATMAJOR_{name}": value for name, value in variables.items()}
    command = [sys.executable, "-m", "etatmajor", "doctor"]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")


@pytest.mark.slow
def test_djangos_deployment_check_is_clean_and_can_fail():
    clean = doctor(URL="https://campaign.example.org")
    assert (clean.returncode, clean.stderr, "deployment check is clean" in clean.stdout) == (0, "", True)
    weak = doctor(URL="https://campaign.example.org", SECRET_KEY="short")
    assert (weak.returncode, "security.W009" in weak.stderr) == (1, True)
    assert "ETATMAJOR_URL: expected an address" in doctor(URL="https://[oops/path").stderr


def test_health_names_what_is_failing(table, monkeypatch):
    def failing():
        reply = Client().get("/health")
        assert (reply.status_code == 200) == reply.json()["ok"]
        return [name for name, good in reply.json().items() if not good and name != "ok"]

    monkeypatch.setattr(shutil, "disk_usage", lambda _: shutil._ntuple_diskusage(0, 0, free))
    free = 2**30
    monkeypatch.setattr(health, "_last_round", -health.LONGEST_STALL)
    with monkeypatch.context() as stuck:
        stuck.setattr(scheduler, "tend", lambda _: 1 / 0)
        server.run_scheduler()
    assert failing() == ["scheduler"]
    server.run_scheduler()
    assert failing() == []
    free = 2**20
    break_database(monkeypatch, "SELECT")
    assert failing() == ["database", "disk"]


@pytest.mark.parametrize("statements", ["INSERT", "SELECT"])
def test_an_outage_hands_the_order_back_in_the_readers_language(table, monkeypatch, log, statements):
    send, headers = table.falke.open_form("map/text/"), bearer("falke")
    table.falke.client.raise_request_exception = False
    table.falke.client.cookies["language"] = "fr"
    break_database(monkeypatch, statements)
    page = send(503, text=ORDER)
    assert ("Réessayez dans quelques minutes" in page, ORDER in page, "sqlite" in page) == (True, True, False)
    client = Client(raise_request_exception=False)
    reply = client.post("/api/campaigns/1/orders", {"text": ORDER}, "application/json", headers=headers)
    assert (reply.status_code, reply["Retry-After"], list(reply.json())) == (503, "60", ["errors"])
    assert "the database cannot be used: database or disk is full" in log.text


def test_the_log_holds_no_link_password_or_order(table, monkeypatch, log):
    with store.writing("club") as journal:
        token = invitations.invite(journal, "staff", "axis")
    password = "-".join(["wrong", "horse"])
    table.stranger.send("/sign-in/", 400, username="falke", password=password)
    table.stranger.get(f"/nowhere/{token}/", 404)
    table.stranger.get(f"/join/{token}/", 400, headers={"Host": token})
    table.falke.send("map/text/", text=ORDER)
    table.stranger.client.raise_request_exception = False
    monkeypatch.setattr(invitations, "find_invitation", lambda token: {}[f"{token} {ORDER}"])
    table.stranger.get(f"/join/{token}/?next={token}", 500)
    assert "GET /join/<slug:token>/: KeyError" in log.text
    assert ("DisallowedHost" in log.text, "get_host" in log.text) == (True, False)
    assert "POST /c/<int:pk>/map/text/ 302" in log.text
    assert [secret for secret in (token, password, "Héroïque", "falke") if secret in log.text] == []


def test_the_same_fault_is_logged_once_a_minute():
    def record(second, text):
        return logging.makeLogRecord({"name": logs.OURS, "levelno": logging.ERROR, "msg": text, "created": second})

    unrepeated = logs.Unrepeated()
    told = [unrepeated.filter(record(*each)) for each in [(0, "a"), (5, "a"), (6, "b"), (59, "a"), (61, "a")]]
    assert told == [True, False, True, False, True]


def test_too_many_requests_hold_up_only_their_sender(table, monkeypatch):
    monkeypatch.setattr(throttle, "MOST_A_MINUTE", 3)
    send = table.falke.open_form("map/text/")
    assert [table.falke.client.get("/").status_code for _ in range(3)] == [200, 200, 429]
    assert ORDER in send(429, text=ORDER)

    client, graf, orlov = Client(), bearer("graf"), bearer("orlov")
    forged = [{"Authorization": f"Bearer {number}"} for number in range(4)]
    statuses = [client.get("/api/campaigns", headers=each).status_code for each in [*forged, *[graf] * 4, orlov]]
    assert statuses == [401, 401, 401, 429, 200, 200, 200, 429, 200]
    homes = [*(f"2001:db8::{number}" for number in range(4)), "2001:db8:1::1"]
    assert [client.get("/rules/", REMOTE_ADDR=each).status_code for each in homes] == [200, 200, 200, 429, 200]

    later = throttle.time.monotonic() + 60
    monkeypatch.setattr(throttle.time, "monotonic", lambda: later)
    assert "Order received" in send(text=ORDER)


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("1/orders", "{", 400),
        ("1/orders", "[" * 100_000, 400),
        ("1/orders", '{"text": 5}', 400),
        ("1/orders", json.dumps({"text": "x" * 3_000_000}), 400),
        ("1/orders", '{"text": "\\u0000 \\ud800"}', 400),
        ("1/battles/none/result", '{"winner": null}', 400),
        ("2/orders", '{"text": ""}', 404),
        (f"{10**30}/orders", '{"text": ""}', 404),
        ("1/nothing", "{}", 404),
    ],
    ids=range(9),
)
@pytest.mark.slow
def test_every_refusal_of_the_api_has_one_shape(table, path, body, status):
    reply = Client().post(f"/api/campaigns/{path}", body, "application/json", headers=bearer("falke"))
    assert (reply.status_code, list(reply.json()), type(reply.json()["errors"][0])) == (status, ["errors"], str)


@override_settings(EMAIL_HOST="mail", EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend")
def test_a_name_cannot_add_a_mail_header(table, cli):
    mail.outbox = []
    outbox.queue(True, "falke@example.org", "club\r\nBcc: orlov@example.org\u2028X: y", "text")
    outbox.send_due()
    (message,) = [each.message() for each in mail.outbox]
    assert (message["Bcc"], message["X"], message["Subject"]) == (None, None, "club  Bcc: orlov@example.org X: y")
    cli("doctor", "--mail", "host@example.org")
    assert mail.outbox[-1].to == ["host@example.org"]


def test_a_name_stays_text_in_a_chat():
    (text,) = chat_messages("club", ["# ||@here|| [a](https://b.example) <@1>"], "https://my_club.example/", 2000, True)
    assert text.replace("\u200b", "·") == (
        "club\n\\# \\|\\|@·here\\|\\| [·a]·(https:·//b.example) <·@·1>\nhttps://my_club.example/"
    )


def test_a_form_that_is_too_large_is_refused(table):
    assert "too large" in table.falke.send("map/text/", 400, text="x" * 3_000_000)


def test_an_api_token_is_looked_up_once(table):
    headers = bearer("graf")
    with CaptureQueriesContext(connection) as queries:
        assert Client().get("/api/campaigns", headers=headers).json()[0]["officer"] == "Graf"
    assert sum('"api_token_hash" =' in query["sql"] for query in queries) == 1


@pytest.mark.slow
def test_on_wifi_the_links_have_the_address_that_phones_can_reach(cli, monkeypatch):
    with running("serve", "--wifi", "--host", "127.0.0.2", "--port", "0", addresses=2) as (public, own):
        assert (public.startswith("http://127.0.0.2:"), own.startswith("http://127.0.0.1:")) == (True, True)
        assert b"Sign in" in build_opener(ProxyHandler({})).open(f"{public}/sign-in/").read()
        assert Path(data_folder(), "address").read_text(encoding="utf-8") == public
    monkeypatch.setenv("ETATMAJOR_URL", "https://campaign.example.org")
    assert "already says where the site is" in cli("serve", "--wifi", code=2).stderr
