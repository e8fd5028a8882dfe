import os
import sqlite3
from contextlib import closing

import pytest
from django.core.mail import DNS_NAME
from django.test import override_settings

from etatmajor.store.club.news import sending
from etatmajor.store.database import connected, data_folder, migrate
from tests.web.services import mail_server, webhook_server
from tests.web.table import Table

_EMPTY = sqlite3.connect(":memory:")  # a migrated database, to copy: migrating takes half a second


def open_site():
    """Make the database that the environment names ready for the site."""
    copied = not os.environ.get("ETATMAJOR_DATABASE_URL")
    if copied and _EMPTY.execute("PRAGMA page_count").fetchone()[0]:
        with closing(sqlite3.connect(data_folder() / "etatmajor.sqlite3")) as database:
            _EMPTY.backup(database)
        copied = False
    with connected():
        migrate()
    if copied:
        with closing(sqlite3.connect(data_folder() / "etatmajor.sqlite3")) as database:
            database.backup(_EMPTY)


@pytest.fixture
def empty_site(clock):
    open_site()


@pytest.fixture
def table(empty_site):
    return Table()


@pytest.fixture
def discord(monkeypatch):
    """Whatever is sent to a Discord address goes to this server instead."""
    with webhook_server() as service, override_settings(WEBHOOK_SERVICES=["discord", "json"]):
        monkeypatch.setattr(sending, "DISCORD_API", f"http://127.0.0.1:{service.port}/api/v10")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield service


@pytest.fixture
def smtp(monkeypatch):
    monkeypatch.setattr(DNS_NAME, "_fqdn", "site.test", raising=False)  # or Django would look the machine's name up
    with mail_server() as service, override_settings(EMAIL_HOST="127.0.0.1", EMAIL_PORT=service.port):
        yield service
