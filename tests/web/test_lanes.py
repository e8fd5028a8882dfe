"""No slow work takes the threads that orders need, or holds the write lock while it computes."""

import http.client
import queue
import socket
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
import waitress
from django.db import connection
from selectolax.lexbor import LexborHTMLParser

from etatmajor.store import journal as journals
from etatmajor.store.club import records
from etatmajor.store.club.models import Person
from etatmajor.store.club.schedule import arrivals
from etatmajor.store.database import data_folder
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web import lanes
from etatmajor.web.lanes import Dispatcher, Lane, lane_of
from tests.web.test_documents import start


class Server:
    """waitress with our dispatcher, and an application that answers `?held` only once it is let go."""

    def __init__(self):
        self.go, self.queued, self.arrived, self._open = threading.Event(), queue.Queue(), {}, []

    def __call__(self, environ, start_response):
        if environ["QUERY_STRING"] == "held" and not lanes.turned_away.get():
            self.go.wait(60)
        self.arrived[environ["PATH_INFO"]] = arrivals.arrival_time()
        start_response("503 Busy" if lanes.turned_away.get() else "200 OK", [("Content-Length", "0")])
        return []

    def send(self, method, path):
        """It returns once the request is in its queue."""
        self._open.append(sent := http.client.HTTPConnection("127.0.0.1", self.port, timeout=30))
        sent.request(method, path)
        self.queued.get(timeout=30)
        return sent


@pytest.fixture
def server(monkeypatch):
    made, dispatcher = Server(), Dispatcher()
    add = dispatcher.add_task
    monkeypatch.setattr(dispatcher, "add_task", lambda channel: made.queued.put(add(channel)))
    serving = waitress.create_server(made, sockets=[socket.create_server(("127.0.0.1", 0))], _dispatcher=dispatcher)
    made.port = int(serving.effective_port)
    (loop := threading.Thread(target=serving.run, daemon=True)).start()
    yield made
    made.go.set()
    for each in made._open:
        each.close()
    dispatcher.shutdown()
    serving.trigger.pull_trigger(lambda: waitress.wasyncore.close_all(serving._map))
    loop.join(30)


def test_orders_and_pages_pass_any_number_of_slow_requests(server, monkeypatch):
    monkeypatch.setitem(lanes.MOST_WAITING, Lane.DOWNLOADS, 10)
    for path in ("/c/1/reports/map.png", "/supply/a/advice/threats/", "/skirmish/a/play/"):
        for _ in range(8):
            server.send("GET", f"{path}?held")
    last = [server.send("GET", "/c/1/records/side.zip?held") for _ in range(5)][-1]
    quick = [("POST", "/c/1/map/text/"), ("POST", "/api/campaigns/1/orders"), ("GET", "/c/1/map/"), ("GET", "/health")]
    assert [server.send(*each).getresponse().status for each in quick] == [200] * 4
    assert last.getresponse().status == 503


def test_an_order_keeps_its_time_of_arrival_while_it_queues(server, clock):
    for _ in range(lanes.THREADS[Lane.ORDERS]):
        server.send("POST", "/c/2/ready/?held")
    sent, order = journals.now(), server.send("POST", "/c/1/map/text/")
    clock(1 / 24 / 60)
    assert (server.arrived, arrivals.answered_until()) == ({}, sent)
    server.go.set()
    assert (order.getresponse().status, server.arrived["/c/1/map/text/"]) == (200, sent)
    arrivals.wait_for_earlier()
    assert arrivals.answered_until() == journals.now()


def test_a_request_that_is_not_http_is_refused(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as raw:
        raw.sendall(b"nonsense\r\n\r\n")
        assert b" 400 " in raw.recv(100)


@pytest.mark.parametrize(
    ("request_line", "lane"),
    [
        ("POST /c/1/map/ application/x-www-form-urlencoded", Lane.ORDERS),
        ("POST /c/1/map/paste/ multipart/form-data", Lane.UPLOADS),
        ("POST /c/1/map/what-if/ -", Lane.SEARCHES),
        ("POST /c/1/people/webhooks/test/ -", Lane.SEARCHES),
        ("POST /c/1/desk/export/ -", Lane.DOWNLOADS),
        ("POST /supply/a/import/units/ multipart/form-data", Lane.SEARCHES),
        ("GET /c/1/map/under.svg -", Lane.PAGES),
        ("GET /static/etatmajor/skirmish/play.js -", Lane.PAGES),
        ("GET /skirmish/a/files/ -", Lane.DOCUMENTS),
    ],
)
def test_lanes(request_line, lane):
    assert lane_of(*request_line.split()) == lane


@pytest.mark.slow
def test_a_request_that_is_turned_away_is_told_to_come_back(table):
    token = lanes.turned_away.set(True)
    try:
        assert "too busy" in table.falke.read("records/side.zip", 503)
    finally:
        lanes.turned_away.reset(token)


@contextmanager
def write_lock_taken():
    """Any write of the site's then fails at once."""
    with closing(sqlite3.connect(data_folder() / "etatmajor.sqlite3")) as other, connection.cursor() as cursor:
        other.execute("BEGIN IMMEDIATE")
        cursor.execute("PRAGMA busy_timeout=0")
        yield


@pytest.mark.slow
def test_every_download_has_its_lane_and_needs_no_write_lock(table, cli):
    table.fight()
    board, roster = start(table.falke, "supply"), start(table.falke, "skirmish")
    pages = [LexborHTMLParser(table.falke.get(page).content) for page in (f"{roster}files/", "records/")]
    links = {link.attributes["href"] for page in pages for link in page.css("main a")} | {"/c/1/reports/map.png"}
    with write_lock_taken():
        replies = {link: table.falke.get(link) for link in sorted(links)}
        table.falke.get(f"{board}advice/threats/")
        table.umpire.get("desk/preview/")
        cli("campaign", "export", "club", "--side", "axis", "--out", "axis.zip")
    downloads = [link.partition("?")[0] for link, reply in replies.items() if "Content-Disposition" in reply]
    assert {link.rpartition(".")[2] for link in downloads} >= {"png", "pdf", "zip", "xlsx", "csv", "toml", "svg"}
    assert {lane_of("GET", link, "") for link in downloads} == {Lane.DOWNLOADS}


@pytest.mark.slow
def test_an_export_a_morale_phase_and_a_password_are_computed_outside_the_write_lock(table, monkeypatch):
    locked = []

    def watch(owner, name):
        work = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: locked.append(connection.in_atomic_block) or work(*a, **k))

    sheet = start(table.falke, "skirmish") + "play/"
    watch(records, "pack_export")
    watch(SavedRoster, "edited")
    for visitor, path, form in ((table.umpire, "/c/1/desk/export/", "main form"), (table.falke, sheet, "#morale")):
        hidden = LexborHTMLParser(visitor.get(path).content).css(f"{form} [type=hidden]")
        values = {field.attributes["name"]: field.attributes["value"] or "" for field in hidden}
        assert visitor.client.post(path, values | {"do": "morale"}).status_code in (200, 302)
    table.umpire.send("people/invite/umpire/")
    watch(Person, "set_password")
    table.stranger.send(table.umpire.link(), name="newcomer", password="a long password")
    assert locked == [False] * 3


def test_a_large_export_is_sent_from_a_file(table, monkeypatch):
    small = table.falke.client.get("/c/1/records/side.zip")
    monkeypatch.setattr("etatmajor.web.campaign.records._SMALL_EXPORT", 100)
    large = table.falke.client.get("/c/1/records/side.zip")
    assert b"".join(large.streaming_content) == small.content
    for header in ("Content-Length", "Content-Type", "Content-Disposition", "Cache-Control"):
        assert large[header] == small[header]
