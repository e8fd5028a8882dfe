"""The whole site in one file. That file is an SQLite database, whichever kind the site runs on.

So a backup moves a site from one kind to the other, and the usual migrations bring an old one up to date.
"""

import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from django.apps import apps
from django.core.management.color import no_style
from django.db import Error, connection, connections, models, transaction

from etatmajor.core import InputError, Message, refusal
from etatmajor.formats.output import scratch_folder, unwritable
from etatmajor.formats.text import file_error, system_cause
from etatmajor.store import journal as journals
from etatmajor.store.club.models import Person, Receipt, Schedule, Uptime
from etatmajor.store.database import APP, batches, migrate, sqlite_settings
from etatmajor.store.models import Campaign, Entry

Progress = Callable[[int, int], None]

_FILE = "backup"  # the name of the connection to it
_DATED = "etatmajor-%Y-%m-%d-%H%M%S.sqlite3"


def dated_name() -> str:
    return journals.now().strftime(_DATED)


def back_up(path: Path, progress: Progress) -> None:
    """Copy the site as it is at one moment, while others go on writing. The file appears whole, or not at all."""
    if _is_empty():  # a scheduled task that lacks the site's variables must not pass for a backup
        cause = Message("there is nothing here to back up; check ETATMAJOR_DATA or ETATMAJOR_DATABASE_URL")
        raise refusal(cause, str(connection.settings_dict["NAME"]))
    try:
        if path.exists():
            raise file_error(path, Message("another file is already there; choose a new name, or remove it"))
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(path.parent) as folder:
            draft = folder / "draft"
            draft.touch(0o600)  # it holds every side's secrets
            if connection.vendor == "sqlite":
                _copy_file(draft)
            else:
                with _attached(draft), _snapshot():
                    _copy("default", _FILE, progress)
            draft.replace(path)
    except OSError as error:
        raise unwritable(path, error) from None


def _copy_file(draft: Path) -> None:
    """SQLite copies itself as of one moment, with no write lock, and much faster than row by row."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(draft.absolute())])
    with closing(sqlite3.connect(draft)) as copy, copy:
        copy.execute("PRAGMA secure_delete = ON")  # or a session's key could still be read in the file
        for model in set(apps.get_models()).difference(tables()):
            copy.execute(f"DELETE FROM {model._meta.db_table}")


def prune(folder: Path, keep: int) -> list[Path]:
    """Remove all but the newest of the backups that `dated_name` has named, and return them."""
    old = sorted(path for path in folder.iterdir() if _is_dated(path.name))[:-keep]
    for path in old:
        try:
            path.unlink()
        except OSError as error:
            raise file_error(path, Message("the file cannot be removed: {why}", why=system_cause(error))) from None
    return old


def _is_dated(name: str) -> bool:
    try:
        return datetime.strptime(name, _DATED).strftime(_DATED) == name
    except ValueError:
        return False


def restore(path: Path, progress: Progress) -> list[str]:
    """Fill an empty site. Return the campaigns that are paused, since their deadline has passed meanwhile."""
    with tempfile.TemporaryDirectory() as folder:
        _duplicate(path, copy := Path(folder, path.name))  # migrating must leave the backup as it is
        with _attached(copy), transaction.atomic():
            if not _is_empty():
                cause = Message(
                    "this site is not empty, and a restore replaces nothing; "
                    "set ETATMAJOR_DATA to a new folder, or ETATMAJOR_DATABASE_URL to a new database"
                )
                raise refusal(cause, str(connection.settings_dict["NAME"]))
            Uptime.objects.all().delete()  # the backup's makes an outage of the time since, so battles wait too
            _copy(_FILE, "default", progress)
            # Or they would resolve at once, without the orders that were given after the backup.
            late = Schedule.objects.filter(deadline__lte=journals.now(), paused=False, closed=False)
            names = sorted(late.values_list("campaign__name", flat=True))
            late.update(paused=True)
    return names


def _is_empty() -> bool:
    return not Campaign.objects.exists() and not Person.objects.exists()


def _duplicate(path: Path, copy: Path) -> None:
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise file_error(path, Message("there is no such file"))
    try:
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy)) as target:
            source.execute(f"SELECT count(*) FROM {Campaign._meta.db_table}")
            source.backup(target)
            (verdict,) = target.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise _not_a_backup(path, verdict)


def _not_a_backup(path: Path, why: str) -> InputError:
    if path.suffix.lower() == ".zip":
        return file_error(path, Message("this is not a backup; for a campaign's export, use campaign restore"))
    return file_error(path, Message("this is not a backup, or it is damaged ({why})", why=" ".join(why.split())))


@contextmanager
def _attached(path: Path) -> Iterator[None]:
    connections.settings[_FILE] = connections.configure_settings({"default": sqlite_settings(path)})["default"]
    try:
        try:
            migrate(using=_FILE)
        except Error as error:
            raise _not_a_backup(path, str(error)) from None
        yield
    finally:
        connections[_FILE].close()
        del connections[_FILE], connections.settings[_FILE]


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def tables() -> list[type[models.Model]]:
    """All but the sessions, the forms' receipts and the count of wrong passwords."""
    ours = [model for label in (APP, "club") for model in apps.get_app_config(label).get_models()]
    return [model for model in ours if model is not Receipt]


def _bytes_in(row: models.Model) -> int:
    return sum(len(value) for value in vars(row).values() if isinstance(value, str | bytes | memoryview))


def _copy(source: str, target: str, progress: Progress) -> None:
    done, total = 0, sum(model._base_manager.using(source).count() for model in tables())
    with transaction.atomic(target):
        for model in tables():
            large = model is Entry or any(isinstance(field, models.BinaryField) for field in model._meta.fields)
            rows = model._base_manager.using(source).order_by("pk").iterator(4 if large else 500)
            for batch in batches(rows, _bytes_in):
                model._base_manager.using(target).bulk_create(batch)
                progress(done := done + len(batch), total)
        with connections[target].cursor() as cursor:
            for statement in connections[target].ops.sequence_reset_sql(no_style(), tables()):
                cursor.execute(statement)
