"""Exports of Europe 1941 after 100 turns, by today's code and by release 1.0.0's, from a database that 1.0.0 made."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from benchmarks.release import Cost, both_sources, cost, figures
from benchmarks.timing import Figure

# It runs on the release's code, so it has its own random orders. A copy of the database is kept after ten turns.
_PLAY = """
import itertools, os, random, sqlite3, sys
from contextlib import suppress
from etatmajor import InputError, store
from etatmajor.campaign import Result
from etatmajor.formats.campaign import parse_orders, read_example

def commander(formation):
    return formation.side, formation.officer or ""

def line(formation):
    to = chance.choice(position.map.regions[formation.region].borders or ["Non"])
    return f"{formation.number} - {chance.choice(postures)} - {chance.choice('AC')} - {to}"

chance, postures = random.Random(0), ["Discrète", "Prudente", "Régulière", "Courageuse", "Héroïque"]
store.create("war", read_example("europe-1941"))
for turn in range(1, 101):
    with store.writing("war") as journal:
        position = journal.position
        ready = sorted(filter(position.takes_orders, position.formations.values()), key=commander)
        for (side, _), own in itertools.groupby(ready, commander):
            with suppress(InputError):
                store.post(journal, side, parse_orders("\\n".join(map(line, own)), side, position))
        store.advance(journal)
        for battle in journal.position.battles:
            lost = {side: points // 50 for side, points in battle.sheet.points.items()}
            with suppress(InputError):
                store.enter_result(journal, Result(battle.sheet.id, chance.choice(position.sides), lost=lost))
    if turn == 10:
        sqlite3.connect(os.environ["ETATMAJOR_DATA"] + "/etatmajor.sqlite3").backup(sqlite3.connect(sys.argv[1]))
"""


def run() -> Iterator[Figure]:
    with both_sources() as (today, release), tempfile.TemporaryDirectory() as scratch:
        ten, hundred, old = (Path(scratch, name) for name in ("ten", "hundred", "old"))
        ten.mkdir()
        _in(old, release, "-c", _PLAY, ten / "etatmajor.sqlite3")
        shutil.copytree(old, hundred)

        def command(data: Path, source: Path, words: str) -> Cost:
            return _in(data, source, "-m", "etatmajor", *(word.format(data) for word in words.split()))

        for data, source in ((ten, today), (hundred, today), (old, release)):
            command(data, source, "backup {}/first.sqlite3")  # the first command adds the site's tables

        side = "campaign export war --side axis --out {}/axis.zip"
        few, now, then = command(ten, today, side), command(hundred, today, side), command(old, release, side)
        yield from figures("A side's export after 100 turns, whole command", now, then, seconds=3)
        yield _growth(now, few)
        for name, words in {
            "The full export": "campaign export war --out {}/all.zip",
            "Verifying it": "campaign verify {}/all.zip",
            "Restoring it": "campaign restore {}/all.zip --as copy",
            "A backup": "backup {}/backup.sqlite3",
        }.items():
            few, now, then = command(ten, today, words), command(hundred, today, words), command(old, release, words)
            yield from figures(name, now, then)
            yield _growth(now, few)


def _in(data: Path, source: Path, *arguments: object) -> Cost:
    with patch.dict(os.environ, ETATMAJOR_DATA=str(data), ETATMAJOR_DATABASE_URL=""):
        return cost(source, *arguments)


def _growth(hundred: Cost, ten: Cost) -> Figure:
    return Figure("  memory beyond that for 10 turns", hundred.megabytes - ten.megabytes, "MB", at_most=5)
