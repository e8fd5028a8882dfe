"""All that the fixtures hold, as JSON. Release 1.0.0 runs this too, so it uses only names that both have."""

import datetime
import enum
import hashlib
import json
import os
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Mapping
from contextlib import closing, contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from unittest import mock

from etatmajor import store
from etatmajor.formats import campaign, skirmish, supply
from etatmajor.store.orders import given_orders

FIXTURES = Path(__file__).resolve().parents[1] / "format-1"
EXPECTED = FIXTURES.with_name("format-1-expected") / "expected.json.gz"


def class_name(kind):
    """With its game, since several have a Unit or a Sheet."""
    return f"{kind.__module__.split('.')[1]}.{kind.__name__}"


class Whole:
    """Turns a value into JSON that keeps what `==` would overlook: the order of a table, and a number's type.

    `classes` names the fields to give for each class. One that is not there gives all its fields, and is added.
    """

    def __init__(self, classes):
        self.classes = dict(classes)

    def __call__(self, value):
        if is_dataclass(value):
            name = class_name(type(value))
            names = self.classes.setdefault(name, [field.name for field in fields(value) if field.compare])
            return {"class": name} | {name: self(getattr(value, name)) for name in names}
        if isinstance(value, Mapping):
            return {"table": [[self(key), self(item)] for key, item in value.items()]}
        if isinstance(value, list | tuple | frozenset):
            return {type(value).__name__: [*map(self, sorted(value) if isinstance(value, frozenset) else value)]}
        if isinstance(value, bytes | memoryview):
            return hashlib.sha256(value).hexdigest()
        if isinstance(value, datetime.date):
            return f"date {value.isoformat()}"
        if isinstance(value, enum.Enum):
            return value.value if isinstance(value, str) else repr(value)
        return value if value is None or type(value) in (str, int) else repr(value)


@contextmanager
def database(copy_of=None):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if copy_of:
            shutil.copyfile(FIXTURES / copy_of, Path(folder, "etatmajor.sqlite3"))
        with mock.patch.dict(os.environ, ETATMAJOR_DATA=folder):
            yield


def journals():
    """Every entry of every campaign in the database, with its state and its outcome."""
    found = {}
    for name in store.campaign_names():
        with store.reading(name) as journal:
            found[name] = [
                {
                    "entry": entry,
                    "hashes": [entry.hash, entry.seal],
                    "orders": entry.orders if "orders" in entry.facts else None,
                    "given": given_orders(journal, journal.state_at(entry), entry.number),
                    "state": journal.state_at(entry),
                    "outcome": journal.outcome_of(entry) if entry.is_step else None,
                }
                for entry in journal.entries()
            ]
    return found


def restored(export):
    with database():
        store.restore(export)
        return journals()


def opened(name):
    with database(name):
        return journals()


def rows(columns):
    """The rows of some tables, through their models. `columns` gives those to read, by table."""
    from django.apps import apps

    models = {model._meta.db_table: model for model in apps.get_models()}
    return {table: [*models[table].objects.order_by("pk").values_list(*names)] for table, names in columns.items()}


def work_steps(folder=FIXTURES):
    """The steps of maps, boards and rosters: those in works/, and those in the site's database."""
    steps = {path.name: json.loads(path.read_bytes()) for path in sorted(folder.glob("works/*.json"))}
    with closing(sqlite3.connect(f"{(folder / 'site.sqlite3').as_uri()}?immutable=1", uri=True)) as site:
        saved = site.execute("SELECT id, content FROM club_workstep ORDER BY id").fetchall()
    return steps | {f"step {number}": json.loads(zlib.decompress(content)) for number, content in saved}


def files(folder=FIXTURES):
    return {
        "campaign": campaign.read_position(folder / "files" / "campaign.toml"),
        "supply": supply.read_position(folder / "files" / "supply.toml"),
        "skirmish": skirmish.read_roster(folder / "files" / "skirmish.toml"),
    }


def verified():
    return [store.verify(FIXTURES / name, against=FIXTURES / "fixture.zip") for name in ("fixture.zip", "axis.zip")]
