"""A real server, asked at once for all that is large, while an officer gives orders. It needs Linux."""

import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.large_maps import scan, write_campaign
from benchmarks.memory import peak_megabytes
from benchmarks.skirmish import table
from benchmarks.timing import Figure
from etatmajor import store
from etatmajor.formats.campaign import read_position
from trials import site
from trials.browser import Browser

_OF_A_CAMPAIGN = (
    *["reports/map.png"] * 5,
    "reports/map.png?side=axis&front=south",
    "gazette/page.png",
    "gazette/replay/front.gif",
    "gazette/map.svg",
    "map/regions/1/cutout.svg",
    "map/under.svg",
)


def run() -> Iterator[Figure]:
    jpeg = scan(150, quality=80)
    with site.empty_site(site.SQLITE), tempfile.TemporaryDirectory() as folder:
        umpires = [
            _found(Path(folder, "jpeg"), 600, jpeg),  # with so many regions, its map has the most pixels
            _found(Path(folder, "png"), 60, scan(150, "PNG", compress_level=2)),
        ]
        umpire, officers = site.found("europe", site.europe(20))
        for name in ("jpeg", "png", "europe"):
            with store.writing(name) as journal:
                store.advance(journal)
        sheets = _roster() + "files/sheets.pdf"
        chores = [(each, partial(Browser.get, path=path)) for each in (*umpires, umpire) for path in _OF_A_CAMPAIGN]
        chores += [(umpire, partial(_upload, jpeg))] * 4 + [(umpire, partial(Browser.get, path=sheets))] * 2
        chores.append((officers[1], partial(Browser.get, path="records/side.zip")))
        with site.Server() as server:
            yield from _burst(server, chores, officers[0])
            again = umpires[0].browser(server)
            again.get("reports/map.png")
            yield Figure("map.png of a scan, asked for again", again.requests[-1][1] * 1000, "ms")


def _burst(
    server: site.Server, chores: list[tuple[site.Player, Callable[[Browser], int]]], officer: site.Player
) -> Iterator[Figure]:
    done, began = threading.Event(), time.monotonic()
    with ThreadPoolExecutor(len(chores) + 2) as pool:
        peak = pool.submit(peak_megabytes, server.process.pid, done)
        orders = pool.submit(_give_orders, officer, officer.browser(server), done)
        try:
            statuses = list(pool.map(lambda chore: chore[1](chore[0].browser(server)), chores))
        finally:
            done.set()
    yield Figure(f"{len(chores)} large requests at once, with 150-megapixel scans", time.monotonic() - began, "s")
    yield Figure("  requests that failed", sum(status not in (200, 302) for status in statuses), "", at_most=0)
    yield Figure("  peak memory of the server and its processes", peak.result(), "MB", at_most=1000)
    yield Figure("  an order is answered meanwhile, median", statistics.median(orders.result()) * 1000, "ms")
    yield Figure("  an order is answered meanwhile, the slowest", max(orders.result()) * 1000, "ms")


def _found(folder: Path, regions: int, image: bytes) -> site.Player:
    position = read_position(write_campaign(folder, regions, 40 * regions, image))
    return site.found(folder.name, replace(position, formations=dict(list(position.formations.items())[:5])))[0]


def _roster() -> str:
    from etatmajor.store.club import accounts
    from etatmajor.store.documents import storage
    from etatmajor.store.documents.rosters import SavedRoster

    work = storage.create(accounts.find_person("europe umpire"), "large", SavedRoster.new(table(1, spread=30)))
    return f"/skirmish/{work.token}/"


def _upload(picture: bytes, browser: Browser) -> int:
    browser.get("/maps/new/")
    fields = browser.hidden_fields("main form") | {"name": "A scan"}
    return browser.upload("/maps/new/", fields, "scan.jpg", picture, "picture") if browser.status == 200 else 0


def _give_orders(officer: site.Player, browser: Browser, done: threading.Event) -> list[float]:
    seconds = []
    while not done.wait(1):
        browser.get("map/text/")
        form = browser.hidden_fields() | {
            "text": f"{officer.number} - {('brave', 'regular')[len(seconds) % 2]} - C - no"
        }
        assert browser.post("map/text/", form) == 302
        seconds.append(browser.requests[-1][1])
    return seconds
