"""100 campaigns of Europe 1941 share one deadline, and two server processes share them. The computer plays in ten."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import cycle

from benchmarks.timing import Figure
from etatmajor import store
from etatmajor.formats.campaign import read_example, read_orders
from etatmajor.formats.examples import example_folder
from trials import site
from trials.correspondence import Correspondence
from trials.waiting import sleep_until, wait_until
from trials.writers import kept_orders, send_new_order

WITH_COMPUTER = 10  # one campaign in so many


def run() -> Iterator[Figure]:
    for kind in site.databases():
        yield from shared_deadline(kind, 100)


def shared_deadline(kind: str, count: int) -> Iterator[Figure]:
    with site.empty_site(kind):
        names = _campaigns(count)
        _, (bystander, *others) = site.found("bystander", site.europe(4, computer=()))
        with site.Server() as first, site.Server() as second, ExitStack() as later:
            letters = Correspondence(first, others)
            wait_until(lambda: site.has_reported(2))
            deadline = site.set_deadline(names, 5 + count / 5).timestamp()
            sleep_until(deadline)
            later.enter_context(letters.at_work())
            sent = []
            browsers, waiting = [bystander.browser(first), bystander.browser(second)], set(names)
            for browser in cycle(browsers):
                if not waiting or time.time() > deadline + 300:
                    break
                sent.append(send_new_order(bystander, browser, str(len(sent))))
                time.sleep(0.25)  # a busy player's pace
                while waiting and site.turns_resolved(name := min(waiting)):
                    waiting.remove(name)
            letters.wait_for_some()
            wait_until(site.schedulers_are_idle)  # neither process has anything left that it could do again
        turns = [site.turns_resolved(name) for name in names]
        yield Figure(f"{kind}: campaigns resolved exactly once", sum(len(t) == 1 for t in turns), "", at_least=count)
        shares = [server.log.count(": advance") for server in (first, second)]
        yield Figure(f"{kind}: of those, by the less busy process", min(shares), "")
        last = max((turn.time.timestamp() for each in turns for turn in each), default=float("inf"))
        yield Figure(f"{kind}: the last is resolved, after the deadline", last - deadline, "s")
        posts = [request for browser in browsers for request in browser.requests[1::2]]
        yield Figure(f"{kind}: another campaign's orders that fail", sum(s != 302 for s, _ in posts), "", at_most=0)
        yield Figure(f"{kind}: the slowest of them", max(taken for _, taken in posts) * 1000, "ms")
        yield Figure(f"{kind}: of those acknowledged, lost", len({*sent} - {None} - kept_orders("bystander")), "", 0)
        yield site.turns_without_the_computer(kind, names[::WITH_COMPUTER])
        yield from letters.audit(kind, faultless=True)
        yield site.broken_journals(kind)


def _campaigns(count: int) -> list[str]:
    from etatmajor.store.club import accounts, seats

    position, folder = read_example("europe-1941"), example_folder("campaign", "europe-1941")
    orders = {side: read_orders(folder / f"{side}.txt", side, position) for side in position.sides}
    umpire, names = accounts.create_person("umpire", None), [f"campaign {number}" for number in range(count)]
    for number, name in enumerate(names):
        start = position if number % WITH_COMPUTER else site.with_computer(position)
        store.create(name, start)
        with store.writing(name) as journal:
            seats.take_charge(journal, umpire)
            for side, given in orders.items():
                store.post(journal, side, [order for order in given if not start.formations[order.key].computer])
    return names
