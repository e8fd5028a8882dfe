"""Each kind of request has its own threads, so that no download, search or roster keeps an order waiting.

This takes the place of waitress's single queue. It is also where a request's time of arrival is noted.
"""

import re
from contextvars import ContextVar
from enum import StrEnum
from typing import Any

from waitress.task import ThreadedTaskDispatcher

from etatmajor.store.club.schedule.arrivals import Arrival


class Lane(StrEnum):
    ORDERS = "orders"  # whatever changes a campaign
    UPLOADS = "uploads"  # the same, when it brings a file to read
    BATTLE_FILES = "battle files"  # a turn file, a map, or an account's pictures
    PAGES = "pages"
    DOCUMENTS = "documents"
    SEARCHES = "searches"
    DOWNLOADS = "downloads"
    PICTURES = "pictures"  # those of a page that may have to wait for a scan to be decoded
    SOLO = "solo"  # a solo game's turn, which waits for the computer to think
    SUGGESTIONS = "suggestions"  # the computer's


THREADS = {
    Lane.ORDERS: 4,
    Lane.UPLOADS: 2,
    Lane.BATTLE_FILES: 2,
    Lane.PAGES: 4,
    Lane.DOCUMENTS: 4,
    Lane.SEARCHES: 2,
    Lane.DOWNLOADS: 2,
    Lane.PICTURES: 2,
    Lane.SOLO: 2,
    Lane.SUGGESTIONS: 2,
}
_LARGE_MEGABYTES = 200
AWAITED = (Lane.ORDERS, Lane.UPLOADS)
# A request that waits keeps its connection, and there are only 500 of those. Beyond this, it is turned away.
MOST_WAITING = {
    Lane.UPLOADS: 50,
    Lane.BATTLE_FILES: 10,
    Lane.DOCUMENTS: 100,
    Lane.SEARCHES: 50,
    Lane.DOWNLOADS: 50,
    Lane.PICTURES: 100,
    Lane.SOLO: 20,
    Lane.SUGGESTIONS: 50,
}

turned_away: ContextVar[bool] = ContextVar("turned away", default=False)

_CAMPAIGN = re.compile(r"/(c|api/campaigns)/")
_SOLO = re.compile(r"(/c/\d+)?/solo/")
_DOCUMENT = re.compile(r"/(maps|supply|skirmish)/")
_DOWNLOAD = re.compile(r"/c/.*(\.(png|gif|zip|xlsx|csv)|/desk/export/)$|/c/\d+/battles/files/[^/]+$|/\w+/[^/]+/files/.")
_PICTURE = re.compile(r"/c/.*/(cutout\.svg|gazette/map\.svg|frame\.svg|frames\.json)$")
_DRAWN = re.compile(r"\.(png|gif|pdf)$|/battles/files/")  # these ask for their own memory, or need none
_ADVICE = re.compile(r"/supply/[^/]+/advice/")
_BATTLE_FILE = re.compile(r"/c/\d+/battles/files/")
_SUGGESTION = re.compile(r"/c/\d+/map/suggest/|/api/campaigns/\d+/suggestions")
_SEARCH = re.compile(  # a webhook's test is as slow, since it waits for another server
    r"/c/\d+/(map/what-if|desk/preview|desk/publish|people/webhooks/test)/"
    r"|/supply/[^/]+/advice/|/(maps|supply|skirmish)/.*import/"
)


def lane_of(method: str, path: str, content_type: str) -> Lane:
    if method == "POST" and _BATTLE_FILE.match(path):
        return Lane.BATTLE_FILES
    if _DOWNLOAD.match(path):
        return Lane.DOWNLOADS
    if _PICTURE.match(path):
        return Lane.PICTURES
    if method == "POST" and _SOLO.match(path):
        return Lane.SOLO
    if _SUGGESTION.match(path):
        return Lane.SUGGESTIONS
    if _SEARCH.match(path) or (method, path) == ("POST", "/campaigns/new/"):
        return Lane.SEARCHES
    if method == "POST" and _CAMPAIGN.match(path):
        return Lane.UPLOADS if content_type.lower().startswith("multipart/") else Lane.ORDERS
    return Lane.DOCUMENTS if _DOCUMENT.match(path) else Lane.PAGES


def megabytes_of(method: str, path: str, content_type: str, length: int) -> int:
    """What a request holds in the server's own process, if that is much: copies of an upload or a scan, or a search."""
    lane = lane_of(method, path, content_type)
    if lane in (Lane.DOCUMENTS, Lane.SEARCHES, Lane.SOLO) and length > 2**20:
        return 5 * length // 2**20
    return _LARGE_MEGABYTES if _ADVICE.match(path) or (lane == Lane.DOWNLOADS and not _DRAWN.search(path)) else 0


class _Task:
    """The request that is first in line on one connection."""

    def __init__(self, channel: Any, arrival: Arrival, too_many: bool) -> None:
        self._channel, self._arrival, self._too_many = channel, arrival, too_many

    def service(self) -> None:
        turned_away.set(self._too_many)
        with self._arrival.answering():
            self._channel.service()

    def cancel(self) -> None:
        self._arrival.close()
        self._channel.cancel()


class Dispatcher:
    def __init__(self) -> None:
        self._queues: dict[Lane, Any] = {lane: ThreadedTaskDispatcher() for lane in Lane}
        for lane, queue in self._queues.items():
            queue.set_thread_count(THREADS[lane])

    def add_task(self, channel: Any) -> None:
        """waitress calls this once it has read a whole request. One that it could not parse may have no path."""
        request = channel.requests[0]
        kind = request.headers.get("CONTENT_TYPE", "")
        lane = Lane.PAGES if request.error else lane_of(request.command, request.path, kind)
        too_many = lane in MOST_WAITING and len(self._queues[lane].queue) >= MOST_WAITING[lane]
        lane = Lane.PAGES if too_many else lane
        self._queues[lane].add_task(_Task(channel, Arrival(awaited=lane in AWAITED), too_many))

    def shutdown(self) -> None:
        for queue in self._queues.values():
            queue.set_thread_count(0)
        for lane, queue in self._queues.items():
            queue.shutdown(timeout=5 if lane in AWAITED else 0)
