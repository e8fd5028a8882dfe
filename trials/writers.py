"""Players who write without a pause while something goes wrong, and remember what the site acknowledged."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count

from benchmarks.timing import Figure
from etatmajor import store
from trials import site
from trials.browser import Browser
from trials.correspondence import Correspondence
from trials.waiting import repeating, wait_until


class Writers:
    """Each officer sends orders that can be told apart. The umpire publishes turns. Posts and files pass too."""

    def __init__(self, name: str, server: site.Server, umpire: site.Player, officers: list[site.Player]) -> None:
        self.orders: set[str] = set()
        self.turns: set[str] = set()
        self.answers: Counter[int] = Counter()  # how many of each status
        self.correspondence = Correspondence(server, officers)
        self._name, self._server = name, server
        self._serial = count()
        self._jobs = [(self._publish, umpire, 1.0), *((self._order, officer, 0.25) for officer in officers)]

    @contextmanager
    def at_work(self) -> Iterator[None]:
        chores = [(partial(self._act, act, player), pause) for act, player, pause in self._jobs]
        with self.correspondence.at_work(), repeating(chores):
            yield

    def wait_for_orders(self, more: int) -> bool:
        """Whether the site took so many more within a minute."""
        wanted = len(self.orders) + more
        return wait_until(lambda: len(self.orders) >= wanted, every=0.02)

    def wait_for_everything(self) -> bool:
        """Whether the site took one more turn, post and file, and more orders."""
        turns = len(self.turns)
        resolved = wait_until(lambda: len(self.turns) > turns, 180)
        return resolved and self.correspondence.wait_for_more() and self.wait_for_orders(1)

    def audit(self, label: str) -> Iterator[Figure]:
        kept, resolved = kept_orders(self._name), Counter(str(each.turn) for each in site.turns_resolved(self._name))
        yield Figure(f"{label}: orders acknowledged", len(self.orders), "", at_least=1)
        yield Figure(f"{label}: turns acknowledged", len(self.turns), "", at_least=1)
        yield Figure(f"{label}: of all those, lost", len(self.orders - kept) + len(self.turns - set(resolved)), "", 0)
        yield Figure(f"{label}: turns resolved twice", sum(times > 1 for times in resolved.values()), "", at_most=0)
        yield Figure(f"{label}: answered 503, to come back later", self.answers[503], "")
        yield Figure(f"{label}: answered 500, as an unexplained fault", self.answers[500], "", at_most=0)
        yield site.turns_without_the_computer(label, [self._name])
        yield from self.correspondence.audit(label)
        yield site.broken_journals(label)

    def _act(self, act: Callable[[site.Player, Browser], None], player: site.Player) -> None:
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


def kept_orders(name: str) -> set[str]:
    with store.reading(name) as journal:
        return {order["text"] for entry in journal.entries("post") for order in entry.facts["orders"]}


def send_new_order(officer: site.Player, browser: Browser, comment: str) -> str | None:
    """Its text, if it is acknowledged. It differs from the standing order, or there would be nothing to write."""
    if browser.get("map/text/") != 200:
        return None
    (row,) = (li for li in browser.page().css(".standing li") if li.css_first(".number").text() == str(officer.number))
    posture = "regular" if "brave" in row.css_first("em").text().lower() else "brave"
    text = f"{officer.number} - {posture} - C - no  # {comment}"
    return text if browser.post("map/text/", browser.hidden_fields() | {"text": text}) == 302 else None
