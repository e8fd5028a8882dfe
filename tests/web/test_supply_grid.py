"""Changing the grid of a board that has been painted."""

from etatmajor.store.documents import storage
from etatmajor.store.documents.boards import Board
from etatmajor.supply.editing import map as painting
from tests.web.test_supply import ann  # noqa: F401 (a fixture)


def test_a_painted_map_is_made_smaller_once_its_losses_are_accepted(ann):  # noqa: F811
    def paint(position):
        position = painting.paint_terrain(position, {"02.02": "woods", "09.02": "woods"})
        position = painting.paint_hexsides(position, "river", [("03.01", "03.02"), ("05.01", "06.01")])
        position = painting.paint_line(position, "rail", "", ["04.02", "05.02", "06.02", "07.02"])
        return painting.change_map(position, places={"Near": "01.01", "Far": "09.09"})

    ann.send("/supply/new/", name="Small", first="01.01", last="09.09")
    ann.url = ann.last.wsgi_request.path
    work = storage.find("supply", ann.url.split("/")[2], ann.work.person).work
    storage.change(Board, work, lambda board: board.edited(paint))
    before = ann.position
    said = ann.send(f"{ann.url}grid/", 400, last="05.05")
    assert "painted hexes: 1; hexsides: 1; stretches of road or rail: 2; place names: 1" in said
    assert ann.position == before
    ann.send(f"{ann.url}grid/", last="05.05", crop="on")
    map = ann.position.map
    assert (len(map.grid.cells), map.hexes, map.places) == (25, {"02.02": "woods"}, {"Near": "01.01"})
    assert [line.hexes for line in map.lines] == [("04.02", "05.02")]
    assert map.hexsides == {"river": (("03.01", "03.02"),)}
