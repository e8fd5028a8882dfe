"""Posts in a thread, and turn files in a battle, that go on during a trial. What the site acknowledges is noted."""

import hashlib
import io
import random
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import count, cycle

from benchmarks.timing import Figure
from etatmajor import InputError, store
from etatmajor.formats.campaign import parse_orders, parse_position
from tests.campaign.front import TOML
from trials import site
from trials.browser import NO_ANSWER, Browser
from trials.waiting import repeating, wait_until

THREAD, BATTLE, FORM = "talk/public/", "battles/2-1/", "battles/files/1941-11-01/2-1/turn/"
FILE_BYTES = 3 * 2**19  # two chunks, so that a fault can fall between them
POST_PAUSE, FILE_PAUSE = 0.5, 1.0  # seconds


def open_battle() -> list[site.Player]:
    """A small campaign of its own, in which no turn will end the battle. It gives the two commanders."""
    players = {player.number: player for player in site.found("files", parse_position(TOML))[1]}
    with store.writing("files") as journal:
        for side, text in {"axis": "180 heroic A 2", "allies": "53 heroic A hold"}.items():
            store.post(journal, side, parse_orders(text, side, journal.position))
        store.advance(journal)
    return [players[180], players[53]]


class Correspondence:
    """The officers post in turn. Each commander downloads the other's file, then answers it."""

    def __init__(self, server: site.Server, officers: list[site.Player]) -> None:
        self.posts: set[str] = set()
        self.files: set[str] = set()  # by name
        self.answers: Counter[int] = Counter()
        self._server, self._authors, self._commanders = server, cycle(officers), open_battle()
        self._serial = count()
        self._digests: dict[str, bytes] = {}  # of every file sent, acknowledged or not
        self._unread: str | None = None
        self._spoilt: set[str] = set()

    def at_work(self) -> AbstractContextManager[None]:
        return repeating([(self._post, POST_PAUSE), (self._pass_file, FILE_PAUSE)])

    def wait_for_some(self, posts: int = 0, files: int = 0) -> bool:
        """Whether more than so many were taken within a minute."""
        return wait_until(lambda: len(self.posts) > posts and len(self.files) > files, every=0.05)

    def wait_for_more(self) -> bool:
        return self.wait_for_some(len(self.posts), len(self.files))

    def audit(self, label: str, faultless: bool = False) -> Iterator[Figure]:
        """A battle keeps the names of all its files, and the bytes of its last three."""
        from etatmajor.store.club.files.models import TurnFile
        from etatmajor.store.club.files.turns import KEPT
        from etatmajor.store.club.models import Post

        posts, files = Counter(Post.objects.values_list("text", flat=True)), [*TurnFile.objects.order_by("number")]
        spoilt = self._spoilt | {row.name for row in files[-KEPT:] if _stored(row.file) != self._digests[row.name]}
        lost = self.files - {row.name for row in files}
        yield Figure(f"{label}: posts acknowledged", len(self.posts), "", at_least=1)
        yield Figure(f"{label}: posts lost or doubled", sum(posts[text] != 1 for text in self.posts), "", at_most=0)
        yield Figure(f"{label}: files acknowledged", len(self.files), "", at_least=1)
        yield Figure(f"{label}: files lost, or changed by a byte", len(lost | spoilt), "", at_most=0)
        allowed = (200, 302) if faultless else (200, 302, 400, 503, NO_ANSWER)
        failed = {status: times for status, times in self.answers.items() if status not in allowed}
        yield Figure(f"{label}: their requests that fail {failed or ''}".strip(), sum(failed.values()), "", at_most=0)

    def _post(self) -> None:
        browser, text = next(self._authors).browser(self._server), f"Dépêche n°{next(self._serial)}"
        if (
            browser.get(THREAD) == 200
            and browser.post(f"{THREAD}write/", browser.hidden_fields(".reply form") | {"text": text}) == 302
        ):
            self.posts.add(text)
        self.answers.update(status for status, _ in browser.requests)

    def _pass_file(self) -> None:
        browser = self._commanders[0].browser(self._server)
        if self._unread:
            self._download(browser, self._unread)
        if not self._unread and browser.get(FORM) == 200:
            name = f"turn {next(self._serial)}.ema"
            content = random.Random(name).randbytes(FILE_BYTES)
            self._digests[name] = _digest(content)
            sent = browser.upload(FORM, browser.hidden_fields("main form") | {"game_turn": "1"}, name, content)
            if sent == 302 and browser.location.endswith(BATTLE):
                self.files.add(name)
                self._unread = name
                self._commanders.reverse()
        self.answers.update(status for status, _ in browser.requests)

    def _download(self, browser: Browser, name: str) -> None:
        """It stays unread for as long as the site is away."""
        if browser.get(BATTLE) == 200 and (link := browser.link(name)):
            browser.get(link)
        if browser.status not in (503, NO_ANSWER):
            self._unread = None
            if _digest(browser.body) != self._digests[name]:
                self._spoilt.add(name)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def _stored(file: object) -> bytes | None:
    from etatmajor.store.club.files import storage

    if not storage.is_kept(file):
        return None
    try:
        storage.copy_to(file, copy := io.BytesIO())
    except InputError:
        return None
    return _digest(copy.getvalue())
