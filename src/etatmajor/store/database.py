"""Opening the database, which is created and migrated on first use. Django is imported only from here on."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from etatmajor.core import DatabaseError, Message, Problem, refusal
from etatmajor.formats.text import system_cause

APP = "etatmajor"
WAIT = 60  # seconds, for another process to finish writing
# A server's threads keep their connections, and find a database that has restarted.
_KEPT_OPEN = {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}

_lock = threading.Lock()
_ready: list[dict[str, Any]] = []  # the settings of the database in use, once it is migrated


def data_folder() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get("ETATMAJOR_DATA") or user_data_path(APP, appauthor=False)).expanduser().absolute()


def database_settings() -> dict[str, Any]:
    url = os.environ.get("ETATMAJOR_DATABASE_URL")
    if not url:
        # IMMEDIATE takes the write lock at once, so writers queue instead of failing halfway.
        options = {"transaction_mode": "IMMEDIATE", "timeout": WAIT, "init_command": "PRAGMA synchronous=FULL"}
        return sqlite_settings(data_folder() / "etatmajor.sqlite3", **options) | _KEPT_OPEN
    import dj_database_url

    try:
        parsed: dict[str, Any] = dict(dj_database_url.parse(url))
    except ValueError:
        parsed = {}
    if parsed.get("ENGINE") != "django.db.backends.postgresql" or not parsed["NAME"]:
        # The URL is not repeated: it may hold a password.
        raise refusal(Message("expected postgresql://user:password@host/database"), "ETATMAJOR_DATABASE_URL")
    return parsed | _KEPT_OPEN | {"OPTIONS": {"connect_timeout": 5, **parsed.get("OPTIONS", {})}}


def sqlite_settings(path: Path, **options: object) -> dict[str, Any]:
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}


@contextmanager
def connected() -> Iterator[None]:
    """Work on the database that the environment names. Its failures become errors that a user can read."""
    from django.db import Error

    wanted = database_settings()
    try:
        with _lock:
            if _ready != [wanted]:
                _ready.clear()
                _open(wanted)
                _ready.append(wanted)
        yield
    except (Error, sqlite3.Error) as error:
        raise _unusable(wanted["NAME"], " ".join(str(error).split())) from error


def _unusable(name: object, why: str) -> DatabaseError:
    return DatabaseError(Problem(Message("the database cannot be used: {why}", why=why), str(name)))


def _open(wanted: dict[str, Any]) -> None:
    import django
    from django.conf import settings
    from django.db import connections

    if isinstance(path := wanted["NAME"], Path):
        _create_sqlite(path)
    if not settings.configured:
        settings.configure(INSTALLED_APPS=["etatmajor.store"], DATABASES={"default": dict(wanted)}, TIME_ZONE="UTC")
        django.setup()
    else:  # a program that goes from one database to another
        connections["default"].close()
        del connections["default"]
        connections.settings.update(connections.configure_settings({"default": dict(wanted)}))
    migrate(APP)


def _create_sqlite(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)  # it holds both sides' secrets
    except OSError as error:
        raise _unusable(path, system_cause(error)) from None
    # With a write-ahead log, readers never wait. Switching to it does not queue as other writes do.
    deadline = time.monotonic() + WAIT
    while True:
        try:
            with closing(sqlite3.connect(path, timeout=WAIT)) as connection:
                connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def migrate(only: str | None = None, using: str = "default") -> None:
    """Bring one application up to date, or all those installed.

    All in one transaction, under a lock: it may be killed, or run by two processes at once.
    """
    from django.db import connections, transaction
    from django.db.migrations.executor import MigrationExecutor

    connection = connections[using]
    loader = MigrationExecutor(connection).loader
    applied, known = set(loader.applied_migrations), set(loader.disk_migrations)
    if any(app in loader.migrated_apps for app, _ in applied - known):
        cause = Message("this database comes from a newer etatmajor; please upgrade")
        raise refusal(cause, str(connection.settings_dict["NAME"]))
    if all(key in applied for key in known if only in (None, key[0])):
        return
    with connection.constraint_checks_disabled(), transaction.atomic(using):
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [APP])
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes(only))
