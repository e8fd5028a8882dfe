"""Orders in the last seconds before a deadline, while the server draws maps and runs large rosters' morale phases."""

import statistics
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.skirmish import table
from benchmarks.timing import Figure
from etatmajor import store
from trials import site
from trials.browser import Browser
from trials.correspondence import Correspondence
from trials.waiting import sleep_until, wait_until

LEAD = 10  # seconds from setting the deadline to the deadline
FIRST, LAST = 3, 0.5  # seconds before it, between which the orders are sent


def run() -> Iterator[Figure]:
    for kind in site.databases():
        yield from last_seconds(kind, officers=20, downloads=8, rosters=2)


def last_seconds(kind: str, officers: int, downloads: int, rosters: int) -> Iterator[Figure]:
    with site.empty_site(kind):
        umpire, players = site.found("busy", site.europe(officers))
        with store.writing("busy") as journal:
            store.advance(journal)  # so that there is a map to download
        chores = [_download] * downloads + [partial(_morale_phase, _roster()) for _ in range(rosters)]
        with site.Server() as server, ThreadPoolExecutor(len(chores) + officers) as pool:
            browsers = [player.browser(server) for player in players]
            for browser in browsers:
                browser.get("map/text/")
            letters = Correspondence(server, players)
            deadline, done = site.set_deadline(["busy"], LEAD).timestamp(), threading.Event()
            sleep_until(deadline - FIRST - 2)
            load = [pool.submit(_repeat, chore, umpire.browser(server), done) for chore in chores]
            times = [deadline - FIRST + (FIRST - LAST) * number / (officers - 1) for number in range(officers)]
            try:
                with letters.at_work():
                    sent = list(pool.map(_give_order, players, browsers, times))
                    wait_until(lambda: len(site.turns_resolved("busy")) > 1, 180)
                    letters.wait_for_some()
            finally:
                done.set()
            statuses = [status for each in load for status in each.result()]
        with store.reading("busy") as journal:
            resolved = [order for order in store.outcome_at(journal).orders if not order.reason]
        confirmed = [seconds * 1000 for _, seconds in sent]
        yield Figure(f"{kind}: orders refused", sum(status != 302 for status, _ in sent), "", at_most=0)
        yield Figure(f"{kind}: orders in the resolved turn", len(resolved), "", at_least=officers)
        yield Figure(f"{kind}: an order is answered, median", statistics.median(confirmed), "ms")
        yield Figure(f"{kind}: an order is answered, the slowest", max(confirmed), "ms")
        answered = sum(status in (200, 302) for status in statuses)
        yield Figure(f"{kind}: maps and morale phases served meanwhile", answered, "", at_least=len(chores))
        failed = sorted({*statuses} - {200, 302})
        yield Figure(f"{kind}: those that failed {failed or ''}".strip(), len(statuses) - answered, "", at_most=0)
        yield site.turns_without_the_computer(kind, ["busy"])
        yield from letters.audit(kind, faultless=True)
        yield site.broken_journals(kind)


def _roster() -> str:
    """The play sheet of 600 figures, scattered among 100 obstacles."""
    from etatmajor.store.club import accounts
    from etatmajor.store.documents import storage
    from etatmajor.store.documents.rosters import SavedRoster

    work = storage.create(accounts.find_person("busy umpire"), "large", SavedRoster.new(table(1, spread=30)))
    return f"/skirmish/{work.token}/play/"


def _repeat(chore: Callable[[Browser], int], browser: Browser, done: threading.Event) -> list[int]:
    statuses = [chore(browser)]
    while not done.is_set():
        statuses.append(chore(browser))
    return statuses


def _download(browser: Browser) -> int:
    return browser.get("reports/map.png")


def _morale_phase(sheet: str, browser: Browser) -> int:
    if browser.get(sheet) != 200:
        return browser.status
    return browser.post(sheet, browser.hidden_fields("form#morale") | {"do": "morale", "dice": ""})


def _give_order(officer: site.Player, browser: Browser, moment: float) -> tuple[int, float]:
    form = browser.hidden_fields() | {"text": f"{officer.number} - brave - C - no"}
    sleep_until(moment)
    browser.post("map/text/", form)
    return browser.requests[-1]
