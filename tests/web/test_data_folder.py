"""What the commands and `/health` make of a data folder: a lost or damaged database, and the site's address."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from urllib.parse import quote

import pytest
from django.test import Client

from etatmajor.store import database
from etatmajor.store.club.models import Person
from tests.web.browser import running


@pytest.fixture
def file(table):
    """Of a site that is running, with all its changes moved from the log into the file."""
    (database.data_folder() / "secret-key").write_bytes(b"old")
    with closing(sqlite3.connect(path := database.data_folder() / "etatmajor.sqlite3")) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return path


@pytest.mark.parametrize("left", [0, 1, -4096, -100])
def test_health_and_doctor_see_a_file_that_is_cut_while_the_site_runs(file, cli, left):
    Person.objects.update(language="fr")  # with a log in use, SQLite takes the number of pages from it
    assert Client().get("/health").json()["database"]
    os.truncate(file, left % file.stat().st_size)
    reply = Client().get("/health")
    assert (reply.status_code, reply.json()["database"]) == (503, False)
    assert "the database cannot be used" in cli("doctor", code=2).output


@pytest.mark.slow
def test_no_command_starts_afresh_on_a_lost_database_until_it_is_restored(file, cli, monkeypatch, tmp_path):
    cli("backup", "saved.sqlite3")
    monkeypatch.setenv("ETATMAJOR_DATA", str(tmp_path))
    (tmp_path / "secret-key").write_bytes(b"old")
    (tmp_path / "etatmajor.sqlite3").touch()
    for line in ("doctor", "campaign list", "account ann --admin"):
        assert "it is empty or missing, though a site has run here" in cli(*line.split(), code=2).output
    cli("restore", "secret-key", code=2)
    assert "it is empty or missing" in cli("doctor", code=2).output
    cli("restore", "saved.sqlite3")
    assert "intact: 1 of 1" in cli("doctor").output


@pytest.mark.slow
@pytest.mark.parametrize("remedy", ["restore", "begin anew"])
def test_an_emptied_database_of_either_kind_stays_lost_after_a_restore_that_failed(fresh_database, cli, remedy):
    cli("account", "ann", "--admin")
    cli("backup", "saved.sqlite3")
    fresh_database()
    with closing(sqlite3.connect(database.data_folder() / "etatmajor.sqlite3")) as emptied:
        emptied.execute("VACUUM")  # a sound file, with no table
    (key := database.data_folder() / "secret-key").write_bytes(b"old")
    for _ in range(2):
        assert "it is empty or missing, though a site has run here" in cli("doctor", code=2).output
        assert "no such file" in cli("restore", "mistyped.sqlite3", code=2).output
    cli("restore", "saved.sqlite3") if remedy == "restore" else key.unlink()
    cli("doctor")
    key.write_bytes(b"new")
    command = [sys.executable, "-m", "etatmajor", "campaign", "list"]
    subprocess.run(command, capture_output=True, check=True, timeout=60)
    assert Person.objects.count() == (remedy == "restore")


@pytest.mark.slow
def test_a_first_start_that_finds_no_database_does_not_pass_for_a_site(monkeypatch, tmp_path):
    monkeypatch.setenv("ETATMAJOR_DATABASE_URL", f"postgresql://{quote(str(tmp_path), safe='')}/club")
    command = [sys.executable, "-m", "etatmajor", "doctor"]
    refused = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert ("the database cannot be used" in refused.stderr, list(database.data_folder().iterdir())) == (True, [])


@pytest.mark.slow
def test_a_link_has_the_sites_port_and_the_site_does_not_start_once_its_database_is_lost():
    with running("serve", "--port", "0") as (site,), running("account", "ann", "--admin") as (link,):
        assert link.startswith(f"{site}/")
    os.truncate(database.data_folder() / "etatmajor.sqlite3", 0)
    command = [sys.executable, "-m", "etatmajor", "serve", "--port", "0"]
    refused = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert (refused.returncode, "it is empty or missing" in refused.stderr) == (2, True)
