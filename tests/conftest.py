import datetime
import gc
import os
import uuid

import psycopg
import pytest
from click.testing import CliRunner
from django.conf import settings as django_settings
from hypothesis import HealthCheck, settings

from etatmajor.cli.main import main
from etatmajor.store import journal
from etatmajor.web import settings as site

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as the commands and the server have it


# Django is set up once for a process, so it gets the whole site's settings before any test opens a database.
site.configure("http://testserver", "not a secret")
django_settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # the real one is slow by design


@pytest.hookimpl(tryfirst=True)  # before pytest selects by marker
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.stem.endswith("_browser"):
            item.add_marker(pytest.mark.slow)
    # These take minutes each. At the end of a run they would leave the other cores idle.
    items.sort(key=lambda item: not item.nodeid.startswith(("tests/web/test_every_", "tests/web/test_secrecy")))


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path_factory):
    """English, and never the user's own campaigns."""
    monkeypatch.setenv("ETATMAJOR_LANG", "en")
    monkeypatch.setenv("ETATMAJOR_DATA", str(tmp_path_factory.mktemp("data")))
    monkeypatch.delenv("ETATMAJOR_DATABASE_URL", raising=False)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run `etatmajor ARGUMENTS` in an empty folder, and check its exit code. A crash fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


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
