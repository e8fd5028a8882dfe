import os
import sqlite3
from contextlib import closing

import pytest

from etatmajor.store.database import connected, data_folder, migrate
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
