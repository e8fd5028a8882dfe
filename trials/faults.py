"""While players write, the server is killed, the database crashes and the disk fills. It needs Linux."""

import errno
import os
import random
import signal
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import psycopg

from benchmarks.timing import Figure
from etatmajor import store
from etatmajor.store.database import data_folder
from trials import site
from trials.postgres import Postgres
from trials.waiting import sleep_until, wait_until
from trials.writers import Writers

DISK = "400m"  # a turn file is taken only if it leaves 200 MB free


def run() -> Iterator[Figure]:
    for kind in site.databases():
        yield from kills(kind, 100)
        if kind == site.POSTGRESQL:  # SQLite has no server to restart
            yield from crashes(10)
        yield from outage_at_the_deadline(kind)
        yield from backups(kind, 5)
        yield from full_disk(kind, 3)


@contextmanager
def _busy(name: str) -> Iterator[tuple[site.Server, Writers]]:
    position = site.europe(8, computer=["axis"])  # the officers are its enemies, so their orders do not start it again
    patient = replace(position.settings, absence_turns=10_000)
    umpire, officers = site.found(name, replace(position, settings=patient))
    with site.Server() as server, (writers := Writers(name, server, umpire, officers)).at_work():
        yield server, writers
        assert writers.wait_for_everything(), f"the site has stopped taking writes: {writers.answers}"


def kills(kind: str, times: int) -> Iterator[Figure]:
    chance, caught = random.Random(2), 0
    with site.empty_site(kind) as database:
        with _busy("kills") as (server, writers):
            for number in range(1, times + 1):
                if number % 10 == 0:  # or nothing as slow as the computer or an upload would ever finish
                    writers.wait_for_everything()
                writers.wait_for_orders(chance.randint(1, 12))
                caught += _freeze_in_mid_write(server, database)
                server.kill()
                server.start()
        yield Figure(f"{kind}, kills: with a write open", caught, "", at_least=times)
        yield from writers.audit(f"{kind}, kills")


def _freeze_in_mid_write(server: site.Server, database: Postgres | None) -> bool:
    """Stop the process again and again, until it is found stopped inside a transaction."""

    def is_writing() -> bool:
        server.process.send_signal(signal.SIGSTOP)
        os.waitpid(server.process.pid, os.WUNTRACED)  # until it has stopped
        if _has_open_write(database):
            return True
        server.process.send_signal(signal.SIGCONT)
        return False

    return wait_until(is_writing, every=0.02)


def _has_open_write(database: Postgres | None) -> bool:
    if database:
        query = "SELECT 1 FROM pg_stat_activity WHERE backend_xid IS NOT NULL AND state = 'idle in transaction'"
        with psycopg.connect(database.url) as connection:
            return bool(connection.execute(query).fetchone())
    try:
        with closing(sqlite3.connect(data_folder() / "etatmajor.sqlite3", timeout=0)) as connection:
            connection.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError:
        return True
    return False


def crashes(times: int) -> Iterator[Figure]:
    label, recovered = "PostgreSQL, crashes", 0
    with site.empty_site(site.POSTGRESQL) as database:
        with _busy("crashes") as (_, writers):
            writers.wait_for_everything()
            for _ in range(times):
                refused = writers.answers[503]
                database.crash()
                was_felt = wait_until(lambda least=refused + 8: writers.answers[503] >= least)
                database.start()
                recovered += was_felt and writers.wait_for_everything()
        yield Figure(f"{label}: after which the same server goes on", recovered, "", at_least=times)
        _reconnect()
        yield from writers.audit(label)


def outage_at_the_deadline(kind: str) -> Iterator[Figure]:
    """PostgreSQL crashes, or the server on SQLite is killed, and it comes back only after the deadline."""
    label = f"{kind}, down at the deadline"
    with site.empty_site(kind) as database:
        _, (officer, *_) = site.found("outage", site.europe(4))
        with site.Server() as server:
            browser = officer.browser(server)
            browser.get("map/text/")
            form = browser.hidden_fields() | {"text": f"{officer.number} - brave - C - no"}
            wait_until(site.has_reported)
            deadline = site.set_deadline(["outage"], 5).timestamp()
            database.crash() if database else server.kill()
            sleep_until(deadline)
            database.start() if database else server.start()
            taken = browser.post("map/text/", form) == 302
            _reconnect()
            wait_until(site.schedulers_are_idle)
        with store.reading("outage") as journal:
            told, turns = journal.entries("outage"), journal.entries("advance")
        yield Figure(f"{label}: the first order afterwards is taken", taken, "", at_least=1)
        yield Figure(f"{label}: postponements announced", len(told), "", at_least=1, at_most=1)
        yield Figure(f"{label}: turns resolved", len(turns), "", at_most=0)


def backups(kind: str, times: int) -> Iterator[Figure]:
    """Each is restored to the other kind of database, if there is one."""
    taken, whole = [], 0
    with tempfile.TemporaryDirectory() as folder:
        with site.empty_site(kind), _busy("backups") as (_, writers):
            letters = writers.correspondence
            for number in range(times):
                writers.wait_for_everything()
                so_far = (writers.orders, writers.turns, letters.posts, letters.files)
                taken.append((Path(folder, f"{number}.sqlite3"), *map(set, so_far)))
                _command("backup", taken[-1][0])
        answers = writers.answers + letters.answers
        failed = sum(count for status, count in answers.items() if status not in (200, 302, 400))
        for path, writers.orders, writers.turns, letters.posts, letters.files in taken:
            with site.empty_site(next((other for other in site.databases() if other != kind), kind)):
                _command("restore", path)
                whole += not any(figure.missed for figure in writers.audit(""))
    yield Figure(f"{kind}, backups: requests that fail meanwhile", failed, "", at_most=0)
    yield Figure(f"{kind}, backups: restored with every earlier write", whole, "", at_least=times)


def _command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "etatmajor", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def full_disk(kind: str, times: int) -> Iterator[Figure]:
    if os.geteuid() != 0:
        print("  The full disk is skipped: only root can mount a small one")
        return
    label, recovered = f"{kind}, full disk", 0
    with small_disk() as disk, site.empty_site(kind, disk) as database:
        with _busy("full") as (_, writers):
            writers.wait_for_everything()
            for _ in range(times):
                refused = writers.answers[503]
                with _filled(disk):
                    was_felt = wait_until(lambda least=refused + 20: writers.answers[503] >= least)
                if database:
                    database.start()  # it stops if its log cannot grow
                recovered += was_felt and writers.wait_for_everything()
        yield Figure(f"{label}: refuses, then goes on once there is room", recovered, "", at_least=times)
        _reconnect()
        yield from writers.audit(label)


@contextmanager
def small_disk(size: str = DISK) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder], check=True)
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def _filled(disk: Path) -> Iterator[None]:
    with (ballast := disk / "ballast").open("wb", buffering=0) as file:
        try:
            while True:
                file.write(bytes(2**16))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
    yield
    ballast.unlink()


def _reconnect() -> None:
    from django.db import connection

    connection.close()
