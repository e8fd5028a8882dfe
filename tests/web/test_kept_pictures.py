import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from etatmajor.core import memory
from etatmajor.reports.campaign import downloads
from etatmajor.store.documents import storage
from etatmajor.web.campaign import cache, maps
from etatmajor.web.lanes import Lane, lane_of, megabytes_of


@pytest.fixture
def drawn(table, monkeypatch):
    """In place of each picture, whose it is."""
    made = []

    def name_it(words, atlas, front):
        made.append(f"{words.view.side} {words.view.resolved}".encode())
        return made[-1]

    monkeypatch.setattr(downloads, "map_png", name_it)
    monkeypatch.setattr(cache, "_pictures", cache.one_maker(cache.lru_cache(10)))
    table.umpire.send("desk/publish/")
    return made


def test_a_map_is_drawn_once_for_each_side_and_turn(table, drawn):
    asked = [(table.umpire, ""), (table.falke, ""), (table.stavka, "?side=axis"), (table.umpire, "?side=axis")]
    for _ in range(2):
        got = [visitor.get(f"reports/map.png{query}").content for visitor, query in asked]
        assert [each.split()[0] for each in got] == [b"None", b"axis", b"allies", b"axis"]
    assert len(drawn) == 3
    table.umpire.send("desk/publish/")
    assert table.falke.get("reports/map.png").content not in got


def test_with_no_memory_free_a_download_is_put_off_and_an_order_is_not(table, drawn, monkeypatch):
    monkeypatch.setattr(memory, "_PATIENCE", 0)
    monkeypatch.setattr(memory, "_shared", budget := memory.Budget(memory.SHARED_MEGABYTES))
    budget.take(memory.SHARED_MEGABYTES)
    for path in ("reports/map.png", "records/side.zip", "gazette/page.png", "gazette/replay/front.gif"):
        assert "too busy" in table.falke.read(path, 503)
    table.falke.send("map/text/", text="180 - brave - C - no")
    table.falke.get("map/")
    budget.give_back(memory.SHARED_MEGABYTES)
    table.falke.get("reports/map.png")


def test_those_who_ask_at_once_share_one_drawing():
    made, all_here = [], threading.Barrier(5)

    def make():
        made.append(threading.Event().wait(0.02))
        return b"picture"

    def ask(_):
        all_here.wait(30)
        return cache.kept_picture(all_here, make)

    with ThreadPoolExecutor(5) as pool:
        assert set(pool.map(ask, range(5))) == {b"picture"}
    assert len(made) == 1


def test_work_that_needs_more_than_its_share_takes_the_room_of_the_large_caches():
    board = storage._Cached(step=(b"", SimpleNamespace(megabytes=lambda: 50)))
    storage._make_room(board)
    layer = maps.drawn(board, object)
    with memory.heavy(400):
        assert board.step
        assert maps.drawn(board, object) is layer
    with memory.heavy(800):
        assert not board.step
        assert maps.drawn(board, object) is not layer


def test_what_may_wait_for_memory_is_in_no_lane_that_orders_need():
    for path in (
        "map/regions/2/cutout.svg",
        "gazette/map.svg",
        "gazette/replay/frame.svg",
        "gazette/replay/frames.json",
    ):
        assert lane_of("GET", f"/c/1/{path}", "") == Lane.PICTURES
    assert megabytes_of("POST", "/c/1/map/paste/", "multipart/form-data", 20 * 2**20) == 0
    assert megabytes_of("POST", "/maps/new/", "multipart/form-data", 20 * 2**20) == 100
