"""Turn files of 100 MB through a real server: its memory, the wait of other writers, and faults."""

import os
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from benchmarks.memory import own_peak
from benchmarks.release import TODAY, cost
from benchmarks.timing import Figure
from trials import site
from trials.browser import Browser
from trials.correspondence import FORM, open_battle
from trials.faults import small_disk
from trials.waiting import wait_until

SIZE = 100 * 2**20


def run() -> Iterator[Figure]:
    for kind in site.databases():
        with site.empty_site(kind), site.Server() as server:
            commanders = _commanders(server)
            yield from passing(kind, server, *commanders)
            yield from killed(kind, server, commanders[0])
            yield from backing_up(kind)
    yield from full_disk()


def _commanders(server: site.Server) -> list[Browser]:
    return [player.browser(server) for player in open_battle()]


def _send(sender: Browser, content: bytes) -> int:
    sender.get(FORM)
    return sender.upload(FORM, sender.hidden_fields("main form") | {"game_turn": "1"}, "turn.ema", content)


def _latest(reader: Browser) -> bytes:
    from etatmajor.store.club.files.models import TurnFile

    reader.get(f"battles/files/{TurnFile.objects.latest('number').file.token}.bin")
    return reader.body


def _chunks() -> int:
    from etatmajor.store.club.files.models import FileChunk

    return FileChunk.objects.count()


def passing(kind: str, server: site.Server, first: Browser, second: Browser) -> Iterator[Figure]:
    from etatmajor.store.club.models import Person

    pid = server.process.pid
    _send(first, b"small")
    _latest(second)
    before, content, waits = own_peak(pid), os.urandom(SIZE), []
    with ThreadPoolExecutor() as pool:
        sending = pool.submit(_send, second, content)
        while not sending.done():
            began = time.perf_counter()
            Person.objects.update(timezone="UTC")
            waits.append(time.perf_counter() - began)
            time.sleep(0.02)
    yield Figure(f"{kind}: the server's peak memory before", before, "MB")
    yield Figure(f"{kind}: after an upload", own_peak(pid), "MB", at_most=before + 50)
    yield Figure(f"{kind}: the upload takes", second.requests[-1][1], "s")
    yield Figure(f"{kind}: the longest that another write takes meanwhile", max(waits), "s", at_most=1)
    yield Figure(f"{kind}: it comes back whole", int(_latest(first) == content), "", at_least=1)
    yield Figure(f"{kind}: after a download", own_peak(pid), "MB", at_most=before + 50)
    yield Figure(f"{kind}: the download takes", first.requests[-1][1], "s")


def killed(kind: str, server: site.Server, sender: Browser) -> Iterator[Figure]:
    from etatmajor.store import journal as journals
    from etatmajor.store.club.files.models import StoredFile

    before, content = _chunks(), _latest(sender)
    with ThreadPoolExecutor() as pool:
        pool.submit(_send, sender, os.urandom(SIZE))
        wait_until(lambda: _chunks() > before + 10)
        server.kill()
    unfinished = StoredFile.objects.exclude(expires=None).update(expires=journals.now())  # in place of an hour's wait
    server.start()
    clean = unfinished == 1 and wait_until(lambda: _chunks() == before) and _latest(sender) == content
    yield Figure(f"{kind}: killed in mid-file, nothing is lost or left", int(clean), "", at_least=1)


def backing_up(kind: str) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        file, fresh = f"{folder}/backup.sqlite3", {"ETATMAJOR_DATA": f"{folder}/site", "ETATMAJOR_DATABASE_URL": ""}
        for name, variables in (("backup", {}), ("restore", fresh)):
            spent = cost(TODAY, "-m", "etatmajor", name, file, variables=variables)
            yield Figure(f"{kind}: peak memory of {name}", spent.megabytes, "MB")
            yield Figure(f"{kind}: {name} takes", spent.seconds, "s")


def full_disk() -> Iterator[Figure]:
    """The disk has room when the file is accepted, and something else takes it meanwhile."""
    if os.geteuid() != 0:
        print("  The full disk is skipped: only root can mount a small one")
        return
    with small_disk("350m") as disk, site.empty_site(site.SQLITE, disk), site.Server() as server:
        sender, _ = _commanders(server)
        _send(sender, b"small")
        with ThreadPoolExecutor() as pool, (disk / "ballast").open("wb") as ballast:
            sending = pool.submit(_send, sender, os.urandom(SIZE))
            wait_until(lambda: _chunks() > 1)
            os.posix_fallocate(ballast.fileno(), 0, 270 * 2**20)
        refused = sending.result() in (400, 503)
        (disk / "ballast").unlink()
        clean = refused and wait_until(lambda: _chunks() == 1) and _latest(sender) == b"small"
        yield Figure("SQLite: the disk fills in mid-file, nothing is lost or left", int(clean), "", at_least=1)
