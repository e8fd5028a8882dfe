"""Players who write without a pause while something goes wrong, and remember what the site acknowledged."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count

from benchmarks.timing import Figure
from etatmajor import store
from trials import site
from trials.browser import Browser
from trials.waiting import wait_until

LONGEST = 1800  # seconds, after which they stop whatever happens


class Writers:
    """Each officer sends orders that can be told apart. The umpire publishes turns."""

    def __init__(self, name: str, server: site.Server, umpire: site.Player, officers: list[site.Player]) -> None:
        self.orders: set[str] = set()
        self.turns: set[str] = set()
        self.answers: Counter[int] = Counter()  # how many of each status
        self._name, self._server = name, server
        self._serial = count()
        self._stopping = threading.Event()
        jobs = [(self._publish, umpire, 1.0), *((self._order, officer, 0.25) for officer in officers)]
        self._threads = [threading.Thread(target=self._repeat, args=job) for job in jobs]

    def __enter__(self) -> "Writers":
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def wait_for_orders(self, more: int) -> bool:
        """Whether the site took so many more within a minute."""
        wanted = len(self.orders) + more
        return wait_until(lambda: len(self.orders) >= wanted, every=0.02)

    def audit(self, label: str) -> Iterator[Figure]:
        with store.reading(self._name) as journal:
            kept = {order["text"] for entry in journal.entries("post") for order in entry.facts["orders"]}
            resolved = Counter(str(entry.turn) for entry in journal.entries("advance"))
        yield Figure(f"{label}: orders acknowledged", len(self.orders), "", at_least=1)
        yield Figure(f"{label}: turns acknowledged", len(self.turns), "")
        yield Figure(f"{label}: of all those, lost", len(self.orders - kept) + len(self.turns - set(resolved)), "", 0)
        yield Figure(f"{label}: turns resolved twice", sum(times > 1 for times in resolved.values()), "", at_most=0)
        yield Figure(f"{label}: answered 503, to come back later", self.answers[503], "")
        yield Figure(f"{label}: answered 500, as an unexplained fault", self.answers[500], "", at_most=0)
        yield site.broken_journals(label)

    def _repeat(self, act: Callable[[site.Player, Browser], None], player: site.Player, pause: float) -> None:
        began = time.monotonic()
        while not self._stopping.wait(pause) and time.monotonic() < began + LONGEST:
            act(player, browser := player.browser(self._server))
            self.answers.update(status for status, _ in browser.requests)

    def _order(self, officer: site.Player, browser: Browser) -> None:
        if text := send_new_order(officer, browser, str(next(self._serial))):
            self.orders.add(text)

    def _publish(self, _: site.Player, browser: Browser) -> None:
        if len(self.orders) < 8 * len(self.turns):  # on a slow machine, every order would be for a turn that is over
            return
        if (
            browser.get("desk/publish/") == 200
            and browser.post("desk/publish/", form := browser.hidden_fields()) == 302
        ):
            self.turns.add(form["turn"])


def send_new_order(officer: site.Player, browser: Browser, comment: str) -> str | None:
    """Its text, if it is acknowledged. It differs from the standing order, or there would be nothing to write."""
    if browser.get("map/text/") != 200:
        return None
    (row,) = (li for li in browser.page().css(".standing li") if li.css_first(".number").text() == str(officer.number))
    posture = "regular" if "brave" in row.css_first("em").text().lower() else "brave"
    text = f"{officer.number} - {posture} - C - no  # {comment}"
    return text if browser.post("map/text/", browser.hidden_fields() | {"text": text}) == 302 else None
