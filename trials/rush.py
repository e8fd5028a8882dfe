"""200 officers of one campaign each open the map and give an order, in the last minute before its deadline."""

import random
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from benchmarks.timing import Figure
from etatmajor import store
from etatmajor.campaign.model.orders import WAYS
from etatmajor.formats.campaign import read_example
from trials import site
from trials.browser import Browser
from trials.correspondence import Correspondence
from trials.waiting import wait_until

OFFICERS = 200
LAYERS = ("pieces.json", "shapes.json", "under.svg", "over.svg")
TURN = str(read_example("europe-1941").date)
PANEL = {"X-Panel": "yes"}
CHOOSING = 3  # seconds between opening the map and sending the order


class Sent(NamedTuple):
    order: tuple[str, int, str, str] | None  # if it was acknowledged
    seconds: float  # from sending it to having the panel that confirms it
    requests: list[tuple[int, float]]


def run() -> Iterator[Figure]:
    for kind in site.databases():
        yield from rush(kind, OFFICERS, 63, spread=58)


def rush(kind: str, count: int, seconds: float, spread: float) -> Iterator[Figure]:
    """The deadline is so many `seconds` away, and they open the map within `spread` seconds."""
    chance = random.Random(1)
    with site.empty_site(kind):
        _, officers = site.found("rush", site.europe(count))
        with site.Server() as server, ThreadPoolExecutor(count) as pool:
            for officer in {each.side: each for each in officers}.values():  # a server that has been up for a while
                _open_map(officer.browser(server))
            site.set_deadline(["rush"], seconds)
            waits = [chance.uniform(0, spread) for _ in officers]
            with (letters := Correspondence(server, officers)).at_work():
                sent = list(pool.map(lambda officer, wait: _give_order(server, officer, wait), officers, waits))
                wait_until(lambda: site.turns_resolved("rush"), seconds + 60)
                letters.wait_for_some()
        with store.reading("rush") as journal:
            resolved = {
                (o.side, o.number, o.posture, "\t".join([o.by, *o.to])) for o in store.outcome_at(journal).orders
            }
        acknowledged = {each.order for each in sent if each.order}
        requests = [request for each in sent for request in each.requests]
        yield Figure(f"{kind}: orders acknowledged", len(acknowledged), "", at_least=count)
        yield Figure(f"{kind}: of those, missing from the resolved turn", len(acknowledged - resolved), "", at_most=0)
        errors = sum(status not in (200, 302) for status, _ in requests)
        yield Figure(f"{kind}: errors in {len(requests):,} requests", errors, "", at_most=0)
        confirmed = [each.seconds for each in sent]
        yield Figure(f"{kind}: an order is confirmed, median", statistics.median(confirmed) * 1000, "ms")
        yield Figure(f"{kind}: an order is confirmed, 95th centile", centile(confirmed), "ms", at_most=500)
        yield Figure(f"{kind}: any request, 95th centile", centile([taken for _, taken in requests]), "ms", at_most=500)
        yield site.turns_without_the_computer(kind, ["rush"])
        yield from letters.audit(kind, faultless=True)
        yield site.broken_journals(kind)


def centile(seconds: list[float]) -> float:
    return statistics.quantiles(seconds, n=20, method="inclusive")[-1] * 1000


def _open_map(browser: Browser) -> None:
    for path in ("", *LAYERS):
        browser.get(f"map/{path}")


def _give_order(server: site.Server, officer: site.Player, wait: float) -> Sent:
    time.sleep(wait)
    began, browser, chance = time.monotonic(), officer.browser(server), random.Random(officer.number)
    _open_map(browser)
    browser.get(form := f"map/?pick={officer.number}", **PANEL)
    moves = [option.attributes["value"] for option in browser.page().css("#move option")]
    moves = [move for move in moves if move.partition("\t")[0] in WAYS]  # a march's steps are not known yet
    posture, move = chance.choice(["cautious", "regular", "brave"]), chance.choice(moves or [""])
    values = browser.hidden_fields() | {"posture": posture, "attitude": "C", "move": move}
    time.sleep(max(0, began + CHOOSING - time.monotonic()))
    sending = time.perf_counter()
    taken = browser.post(form, values, **PANEL) == 302
    if taken:
        browser.get(browser.location, **PANEL)
    in_time = taken and values["turn"] == TURN  # a form that opened after the deadline is for the next turn
    order = (officer.side, officer.number, posture, move) if in_time else None
    return Sent(order, time.perf_counter() - sending, browser.requests)
