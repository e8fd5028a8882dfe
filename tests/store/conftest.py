import datetime
import json
import os
import uuid
from pathlib import Path

import psycopg
import pytest

from etatmajor.store import journal
from tests.campaign.front import TOML


@pytest.fixture(params=["sqlite", "postgresql"])
def fresh_database(request, monkeypatch, tmp_path_factory):
    """Use an empty database of each kind. Call it to go on to another."""
    server = os.environ.get("ETATMAJOR_TEST_POSTGRES")
    if request.param == "postgresql" and not server:
        pytest.skip("no PostgreSQL: set ETATMAJOR_TEST_POSTGRES to a server's URL, as .ci/run does")
    made = []

    def run(statement):
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(statement)

    def another():
        if request.param == "sqlite":
            monkeypatch.setenv("ETATMAJOR_DATA", str(tmp_path_factory.mktemp("data")))
            return
        made.append(name := f"etatmajor_test_{uuid.uuid4().hex}")
        run(f"CREATE DATABASE {name}")
        monkeypatch.setenv("ETATMAJOR_DATABASE_URL", f"{server.rpartition('/')[0]}/{name}")

    another()
    yield another
    for name in made:
        run(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def clock(monkeypatch):
    """The real time stands still, until `clock(days)` moves it on."""
    time = [datetime.datetime(2026, 3, 2, 12, tzinfo=datetime.UTC)]
    monkeypatch.setattr(journal, "now", lambda: time[0])

    def move(days):
        time[0] += datetime.timedelta(days=days)

    return move


class Club:
    """The commands, on one stored campaign."""

    def __init__(self, cli, name="club", toml=TOML):
        self._cli, self.name = cli, name
        Path("start.toml").write_text(toml, encoding="utf-8")
        self("create", "--from", "start.toml")

    def __call__(self, command, *arguments, code=0):
        return self._cli("campaign", *command.split(), self.name, *arguments, code=code).output

    def json(self, command="show", *arguments):
        return json.loads(self._cli("campaign", *command.split(), self.name, *arguments, "--json").stdout)

    def post(self, side, text, code=0):
        Path("orders.txt").write_text(text, encoding="utf-8")
        return self("post", "--side", side, "orders.txt", code=code)

    def edit(self, command, *arguments, code=0):
        return self(command, *arguments, "--reason", "a test", code=code)

    def fight(self, axis="180 - Héroïque - A - 2"):
        """Begin battle 2-1."""
        self.post("axis", axis)
        self.post("allies", "53 - Héroïque - A - Non")
        self("advance")

    def where(self):
        return {key: formation["region"] for key, formation in self.json()["formations"].items()}


@pytest.fixture
def new_club(cli):
    return lambda *name_and_toml: Club(cli, *name_and_toml)


@pytest.fixture
def club(new_club):
    return new_club()
