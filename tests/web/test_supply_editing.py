"""A board's forms: stale ones, pins, Undo's words, and what the pages say in each language."""

import json
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from django.core.files.uploadedfile import SimpleUploadedFile
from selectolax.lexbor import LexborHTMLParser

import etatmajor
from etatmajor.store.documents import storage
from etatmajor.store.documents.board_notes import REWORDED
from etatmajor.supply import Pin
from tests.importing import samples
from tests.web.table import Visitor
from tests.web.test_supply import ann  # noqa: F401 (a fixture)
from tests.web.test_supply_phases import DICE, desk  # noqa: F401

# ruff: noqa: F811


def test_an_open_form_undoes_no_drag_and_refunds_no_token(desk):
    unit, hex = (desk.open_form(f"{desk.url}{page}&side=allies") for page in ("unit/?unit=Near", "hex/?hex=11.01"))
    desk.act("move", unit="Near", to="04.02")
    desk.act("phase", **DICE)
    unit(rating="4")
    hex(place="Oasis")
    near, position = desk.position.unit("allies", "Near"), desk.position
    assert (near.hex, near.rating) == ("04.02", 4)
    assert (position.sides["allies"].dumps, position.map.places) == ({"11.01": 0}, {"Oasis": "11.01"})


def test_the_sides_form_keeps_a_side_that_was_added_meanwhile(desk):
    stale = desk.open_form(f"{desk.url}sides/")
    desk.send(f"{desk.url}sides/", new="Partisans")
    stale(name1="Reds")
    assert list(desk.position.sides) == ["allies", "Reds", "Partisans"]


def test_undo_names_each_change_and_refuses_once_overtaken(desk):
    for action, fields, said in [
        ("move", {"unit": "Near", "to": "04.02"}, "move of Near to 04.02"),
        ("orders", {"unit": "Near", "mode": "move"}, "change to Near"),
        ("pin", {"unit": "Near", "through": "hq:Depot"}, "change to the pins of Near"),
        ("remove", {"unit": "Near"}, "removal of Near"),
        ("terrain", {"stroke": '[["05.05", "open"]]'}, "change to the map"),
        ("phase", DICE, "supply phase of Allies"),
        ("lose", {"loser": "Small"}, "step lost by Small"),
    ]:
        state = desk.act(action, **fields)
        assert state["undo_text"] == f"Undo: {said}"
    assert "came first" in desk.act("undo", shown=state["version"] - 1)["errors"][0]
    assert desk.act("undo", shown=state["version"])["redo_text"] == "Redo: step lost by Small"


def test_a_conflict_over_a_pin_names_both_choices(desk):
    desk.act("pin", unit="Near", through="hq:Depot")
    (cause,) = desk.act("pin", unit="Near", through="railhead:01.01", only="through", seen='{"through": ""}')["errors"]
    assert "“Depot”, so your “01.01”" in cause


@pytest.mark.slow
def test_pins_follow_a_new_name_and_a_form_says_which_it_would_drop(desk):
    desk.act("pin", unit="Near", through="hq:Depot", dump="11.01")
    desk.send(f"{desk.url}unit/?side=allies&unit=Depot", name="Corps")
    desk.send(f"{desk.url}unit/?side=allies&unit=Near", name="Close")
    assert desk.position.sides["allies"].pins == {"Close": Pin(hq="Corps", dump="11.01")}
    assert "unpins: Close." in desk.get(f"{desk.url}state/?side=allies&owner=allies&unit=Corps").json()["panel"]
    assert "lose a pinned choice" in desk.send(
        f"{desk.url}import/units/", text="Unit;Hex;HQ range;HQ mobility\nCorps;02.01;;"
    )
    for page, fields, left in [
        ("unit/?side=allies&unit=Corps", {"hq.range": ""}, {"Close": Pin(dump="11.01")}),
        ("hex/?side=allies&hex=11.01", {"tokens": ""}, {}),
    ]:
        assert "unpins: Close." in desk.read(desk.url + page)
        desk.send(desk.url + page, **fields)
        assert desk.position.sides["allies"].pins == left


def test_a_fit_on_even_columns_alone_asks_for_an_odd_one(desk):
    desk.send(f"{desk.url}grid/", scan=SimpleUploadedFile("a.png", samples.png(9, 9)))
    grid = desk.position.map.grid

    def fit(*hexes):
        clicks = [[hex, *(2000 + 50 * value for value in grid.centre(grid.cell[hex]))] for hex in hexes]
        return desk.act("fit", clicks=json.dumps(clicks))["errors"]

    assert "click one in an odd column" in fit("02.01", "20.02", "10.09")[0]
    assert fit("02.01", "20.02", "11.09") == []
    assert desk.position.map.grid == grid


def test_a_cost_row_of_any_name_gets_a_brush_and_no_row_is_lost(desk):
    def send(status, *kinds):
        costs = dict.fromkeys(("leg", "track", "truck"), ["1"] * len(kinds))
        return desk.send(f"{desk.url}costs/", status, kind=kinds, **costs)

    def brushes():
        panel = LexborHTMLParser(desk.get(f"{desk.url}state/?tab=paint").json()["panel"])
        return [each.attributes["data-tool"] for each in panel.css("[data-kind='River valley']")]

    assert "given twice" in send(400, "open", "open")
    assert "no name" in send(400, "open", "")
    assert "Open: the map uses this" in send(400, "ice")
    send(200, "open", "River valley")
    assert brushes() == ["terrain", "hexsides", "line"]
    assert "River valley" in desk.act("terrain", stroke='[["05.05", "River valley"]]')["map"]["fills"]
    assert brushes() == ["terrain"]


def test_a_form_lists_all_its_problems_at_once(desk):
    def problems(page, **fields):
        desk.send(desk.url + page, 400, **fields)
        return [each.text().split(":")[0][:15] for each in LexborHTMLParser(desk.last.content).css(".errors li")]

    wrong = {"draw_range": "x", "plan_effort": "90000000", "attrition.3": "1 2"}
    assert problems("settings/", **wrong) == ["Range of a draw", "Effort spent on", "Action rating 3"]
    assert problems("unit/?side=allies&unit=Near", hex="99.99", re="x") == ["Hex or place", "RE"]


@pytest.mark.slow
def test_sides_and_gauges_are_shown_and_read_in_the_readers_language(desk):
    desk.client.cookies["language"] = "es"
    state = desk.act("move", unit="Nobody", to="02.02")
    assert state["side_names"] == {"allies": "Aliados", "axis": "Eje"}
    assert "El bando Aliados no tiene" in state["errors"][0]
    for page in ("files/", "sides/", "hex/?hex=02.02", "unit/?hex=02.02", "import/units/", "files/supply.md"):
        assert not {"allies", "axis", "narrow"} & set(desk.read(desk.url + page).lower().replace(":", " ").split())
    assert "son Aliados, Eje" in desk.send(f"{desk.url}import/units/", 400, text="Bando;Unidad;Hex\nx;Near;04.04")
    desk.send(f"{desk.url}sides/", gauges0="Estrecho")
    assert {name: side.gauges for name, side in desk.position.sides.items()} == {"allies": ("narrow",), "axis": None}


@pytest.mark.slow
def test_a_table_sent_as_a_new_board_is_told_where_it_goes(desk):
    assert "then “Import units”" in desk.upload({"units.csv": "Unit,Hex\nRaid,02.02"}, status=400)
    assert "then “Import units”" in desk.send("/supply/import/", 400, text="Unit\tHex\nRaid\t02.02")


@pytest.mark.slow
@pytest.mark.parametrize("path", ["tiles/ground.tsx", "../../tiles/ground.tsx", "C:\\\\Maps\\\\ground.tsx"])
def test_a_tileset_sent_with_its_map_is_found_whatever_its_path(desk, path):
    tileset = '<tileset name="ground" tilecount="1"><tile id="0" type="swamp"/></tileset>'
    tmx = (
        '<map orientation="hexagonal" width="2" height="1" tilewidth="32" tileheight="28" hexsidelength="16" '
        f'staggeraxis="x" staggerindex="odd"><tileset firstgid="1" source="{path}"/>{samples.layer([[1, 1]])}</map>'
    )
    assert "tilesets are missing" in desk.upload({"front.tmx": tmx})
    shown = desk.upload({"front.tmx": tmx, "ground.tsx": tileset}, apply=True)
    assert set(desk.position.map.hexes.values()) == {"swamp"}
    assert ".toml" not in shown


def test_every_note_that_a_board_rewords_is_still_an_importers_text():
    known = set()
    for path in Path(etatmajor.__file__).parent.glob("locale/fr/LC_MESSAGES/*.po"):
        with path.open("rb") as file:
            known |= {message.id for message in read_po(file)}
    assert REWORDED.keys() <= known


def test_the_boards_script_is_told_of_a_revoked_link(desk):
    storage.share(desk.work, True)
    guest, link = Visitor(), f"/supply/{desk.work.write_token}/"
    token = guest.get(link).cookies["csrftoken"].value
    storage.share(desk.work, False)
    headers = {"X-Script": "yes", "X-CSRFToken": token, "Accept": "application/json"}
    reply = guest.client.post(f"{link}state/", {"do": "undo"}, headers=headers)
    assert "link does not work" in LexborHTMLParser(reply.content).css_first(".errors li").text()
