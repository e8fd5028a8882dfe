"""A site for a trial: its database, its campaigns and its server processes."""

import datetime
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from benchmarks.release import TODAY
from benchmarks.timing import Figure
from etatmajor import InputError, store
from etatmajor.campaign import NEUTRAL, Formation, Position
from etatmajor.formats.campaign import read_example
from etatmajor.store.journal.entry import Entry
from etatmajor.store.journal.verification import check_stored
from etatmajor.web import settings
from trials.browser import Browser
from trials.postgres import Postgres, postgres, programs

SQLITE, POSTGRESQL = "SQLite", "PostgreSQL"
SIDES = ("axis", "allies")


def databases() -> list[str]:
    if not programs():
        print("  PostgreSQL is skipped: there is no initdb")
    return [SQLITE, POSTGRESQL] if programs() else [SQLITE]


@contextmanager
def empty_database(kind: str, disk: Path | None = None) -> Iterator[Postgres | None]:
    """This process and those that it starts use it, and nothing of the user's own site."""
    for name in [name for name in os.environ if name.startswith("ETATMAJOR_")]:
        del os.environ[name]
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(dir=disk))
        os.environ.update(ETATMAJOR_DATA=folder, ETATMAJOR_LANG="en")
        server = stack.enter_context(postgres(disk)) if kind == POSTGRESQL else None
        if server:
            os.environ["ETATMAJOR_DATABASE_URL"] = server.url
        yield server


@contextmanager
def empty_site(kind: str, disk: Path | None = None) -> Iterator[Postgres | None]:
    from django.db import connections

    with empty_database(kind, disk) as server, ExitStack() as stack:
        os.environ["ETATMAJOR_SECRET_KEY"] = "only for a trial"
        settings.start("http://127.0.0.1")
        stack.callback(connections.close_all)
        yield server


class Server:
    """`etatmajor serve`, in a process of its own. `source` is the `src` of the release that it runs."""

    def __init__(self, source: Path = TODAY, port: int = 0) -> None:
        self.port = port
        self._environment = os.environ | {"PYTHONPATH": str(source)}
        self._log = tempfile.TemporaryFile("a+", encoding="utf-8")  # noqa: SIM115 (closed on exit)

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self._log.seek(0)
        self.log = self._log.read()
        self._log.close()

    def start(self) -> None:
        command = [sys.executable, "-m", "etatmajor", "serve", "--port", str(self.port)]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=self._log, encoding="utf-8", env=self._environment
        )
        with self.process.stdout as output:
            self.port = int(re.search(r"127\.0\.0\.1:(\d+)", output.readline())[1])

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


@dataclass
class Player:
    campaign: int
    side: str
    number: int  # of his or her formation
    session: str

    def browser(self, server: Server) -> Browser:
        return Browser(server.port, f"/c/{self.campaign}/", self.session)


def with_computer(position: Position, sides: Collection[str] = SIDES) -> Position:
    """The computer plays the last three formations of each of these sides."""
    movers = [each for each in position.formations.values() if position.takes_orders(each)]
    chosen = [each for side in sides for each in [each for each in movers if each.side == side][-3:]]
    handed = {each.key: replace(each, computer=True) for each in chosen}
    return replace(position, formations={**position.formations, **handed})


def europe(officers: int, computer: Collection[str] = SIDES) -> Position:
    """Europe 1941 with exactly so many formations under officers, one each, and a few under the computer."""
    position = with_computer(read_example("europe-1941"), computer)
    movers = _officered(position)
    held = Counter(each.region for each in position.formations.values())
    rear = [name for name in position.owners if held[name] < 2]
    spare = (
        Formation(position.owners[name], 1000 + n, "infantry", size=1000, men=700, materiel=300, region=name)
        for n, name in enumerate(rear)
        if position.owners[name] != NEUTRAL
    )
    chosen = islice(chain(movers, spare), officers)
    formations = [replace(each, officer=f"Officer {n}") for n, each in enumerate(chosen)]
    formations += [each for each in position.formations.values() if each not in movers]
    return replace(position, formations={each.key: each for each in formations})


def _officered(position: Position) -> list[Formation]:
    return [each for each in position.formations.values() if position.takes_orders(each) and not each.computer]


def found(name: str, position: Position) -> tuple[Player, list[Player]]:
    """A campaign, its umpire and its officers, all signed in."""
    from django.db import transaction
    from django.test import Client

    from etatmajor.store.club import accounts, seats

    def signed_in(person: object, side: str = "", number: int = 0) -> Player:
        (client := Client()).force_login(person, "django.contrib.auth.backends.ModelBackend")
        return Player(journal.rows.campaign.pk, side, number, client.cookies["sessionid"].value)

    store.create(name, position)
    with transaction.atomic(), store.writing(name) as journal:
        seats.take_charge(journal, umpire := accounts.create_person(f"{name} umpire", None))
        officers = []
        for each in _officered(position):
            person = accounts.create_person(f"{name} {each.officer}", None)
            seats.add_seat(journal, person, role="officer", side=each.side, officer=each.officer)
            officers.append(signed_in(person, each.side, each.number))
        for side in position.sides:  # an officer who is attacked could give no more orders
            store.use_power(journal, "computer-aim", side=side, aim="hold")
        return signed_in(umpire), officers


def set_deadline(names: list[str], seconds: float) -> datetime.datetime:
    """At which these campaigns resolve by themselves."""
    from etatmajor.store.club.schedule import deadlines

    deadline = datetime.datetime.now(datetime.UTC) + datetime.timedelta(seconds=seconds)
    for name in names:
        with store.writing(name) as journal:
            deadlines.configure(journal, deadline, automatic=True)
    return deadline


def has_reported(processes: int = 1) -> bool:
    """A process that first reports just before a deadline postpones it, as after an outage."""
    from etatmajor.store.club.models import Uptime

    return len((Uptime.objects.first() or Uptime()).reports) >= processes


def schedulers_are_idle() -> bool:
    from etatmajor.store.club.schedule import scheduler

    return not scheduler.due_schedules().exists()


def turns_resolved(name: str) -> list[Entry]:
    with store.reading(name) as journal:
        return journal.entries("advance")


def turns_without_the_computer(label: str, names: list[str]) -> Figure:
    """In campaigns where it plays. One that has resolved no turn counts too."""
    lacking = 0
    for name in names:
        with store.reading(name) as journal:
            turns = [journal.outcome_of(entry).orders for entry in journal.entries("advance")] or [()]
        lacking += sum(not any(order.reason for order in orders) for orders in turns)
    return Figure(f"{label}: turns that lack the computer's orders", lacking, "", at_most=0)


def broken_journals(label: str) -> Figure:
    broken = 0
    for name in store.campaign_names():
        try:
            with store.reading(name) as journal:
                check_stored(journal)
        except InputError as error:
            print(f"  {error}")
            broken += 1
    return Figure(f"{label}: journals that do not verify", broken, "", at_most=0)
