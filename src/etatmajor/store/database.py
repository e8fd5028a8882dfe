"""Opening the database, which is created and migrated on first use. Django is imported only from here on."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from etatmajor.core import DatabaseError, Message, Problem, refusal
from etatmajor.formats.text import system_cause

APP = "etatmajor"
SECRET_KEY_FILE = "secret-key"  # in the data folder. A site makes it once its database exists
WAIT = 60  # seconds, for another process to finish writing
_SMALLEST = 512  # bytes, in any SQLite database
_UNRESTORED = "etatmajor_unrestored"  # a table that marks a lost database, until a restore has filled it
# A server's threads keep their connections, and find a database that has restarted.
_KEPT_OPEN = {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
_BATCH_ROWS, _BATCH_BYTES = 200, 2**19

T = TypeVar("T")

_lock, _checking = threading.Lock(), threading.Lock()
_ready: list[dict[str, Any]] = []  # the settings of the database in use, once it is migrated
_restoring = ContextVar("restoring", default=False)


def batches(rows: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """Few enough rows to hold at once, however large each is."""
    batch, total = [], 0
    for row in rows:
        batch.append(row)
        if (total := total + size(row)) >= _BATCH_BYTES or len(batch) == _BATCH_ROWS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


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


def _unusable(name: object, why: str | Message) -> DatabaseError:
    return DatabaseError(Problem(Message("the database cannot be used: {why}", why=why), str(name)))


def _open(wanted: dict[str, Any]) -> None:
    import django
    from django.conf import settings
    from django.db import connections

    # The key is looked at first, since another process may be making both. These never raise.
    had_site = os.path.exists(data_folder() / SECRET_KEY_FILE)  # noqa: PTH110
    if isinstance(path := wanted["NAME"], Path):
        if had_site and not (os.path.exists(path) and path.stat().st_size >= _SMALLEST):  # noqa: PTH110
            _refuse_lost(path)  # before connecting, which would delete its log
            path.unlink(missing_ok=True)
        _create_sqlite(path)
    if not settings.configured:
        settings.configure(INSTALLED_APPS=["etatmajor.store"], DATABASES={"default": dict(wanted)}, TIME_ZONE="UTC")
        django.setup()
    else:  # a program that goes from one database to another
        connections["default"].close()
        del connections["default"]
        connections.settings.update(connections.configure_settings({"default": dict(wanted)}))
    tables = connections["default"].introspection.table_names()
    if had_site and (_UNRESTORED in tables or "django_migrations" not in tables):
        _refuse_lost(path)
        _execute(f"CREATE TABLE IF NOT EXISTS {_UNRESTORED} (unused integer)")
    elif _UNRESTORED in tables:
        _execute(f"DROP TABLE IF EXISTS {_UNRESTORED}")
    migrate(APP)


def _refuse_lost(name: object) -> None:
    """A database that a site has lost is never replaced in silence. Only a restore may start there."""
    if not _restoring.get():
        why = Message(
            "it is empty or missing, though a site has run here; bring back a backup with “etatmajor restore "
            "FILE”, or remove {key} to begin a new site",
            key=data_folder() / SECRET_KEY_FILE,
        )
        raise _unusable(name, why)


def _execute(statement: str) -> None:
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute(statement)


@contextmanager
def replacing_lost() -> Iterator[None]:
    """For a restore. If it fails or is killed, a database that was lost is still seen to be lost."""
    token = _restoring.set(True)
    try:
        yield
        with connected():
            _execute(f"DROP TABLE IF EXISTS {_UNRESTORED}")
    except BaseException:
        _ready.clear()
        raise
    finally:
        _restoring.reset(token)


def check_file() -> None:
    """Read every page of the SQLite file. A connection that is open, or a write-ahead log, can hide damage for days."""
    if isinstance(path := database_settings()["NAME"], Path):
        try:
            status = path.stat()
            with _checking:
                damage = _damage(path, status.st_size, status.st_mtime_ns)
        except (OSError, sqlite3.Error) as error:
            damage = system_cause(error)
        if damage:
            raise _unusable(path, Message("it is damaged ({why}); restore a backup into a new folder", why=damage))


@lru_cache(maxsize=1)
def _damage(path: Path, size: int, changed: int) -> str | Message:
    """It is read again only once the file has changed."""
    cut = Message("the file is cut short")
    if size < _SMALLEST:  # before connecting, which would delete its log
        return cut
    with closing(sqlite3.connect(path, timeout=WAIT)) as connection:
        if size % connection.execute("PRAGMA page_size").fetchone()[0]:
            return cut
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    return "" if verdict == "ok" else " ".join(verdict.split())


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
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise _unusable(path, str(error)) from error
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
