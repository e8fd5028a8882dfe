"""The supply board's pages, without their script."""

import json
from dataclasses import replace
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from selectolax.lexbor import LexborHTMLParser

from etatmajor import supply
from etatmajor.formats.importing.vassal.kind_rows import COLUMNS
from etatmajor.formats.supply import parse_position, read_example
from etatmajor.store.club import accounts
from etatmajor.store.club.models import Work
from etatmajor.store.documents import storage
from etatmajor.store.documents.boards import Board
from etatmajor.web.supply.listing import example
from tests.importing import samples
from tests.web.table import Visitor


class Desk(Visitor):
    def __init__(self, name):
        accounts.create_person(name, "a long password")
        super().__init__(name)
        self.token = self.get("/rules/").cookies["csrftoken"].value
        self.work = storage.create(accounts.find_person(name), *example())
        self.url = f"/supply/{self.work.token}/"

    def post(self, url, **fields):
        return self.client.post(url, fields | {"csrfmiddlewaretoken": self.token})

    def act(self, action, **fields):
        return self.post(f"{self.url}state/", action=action, **{"side": "allies", "owner": "allies"} | fields).json()

    def upload(self, files, url="/supply/import/", status=200, apply=False, **fields):
        """As the script does it: the files are sent to be shown, and again to be applied."""

        def sent():
            first, *others = (SimpleUploadedFile(n, c.encode() if isinstance(c, str) else c) for n, c in files.items())
            return {"file": first, "others": others, **fields}

        shown = self.send(url, status, **sent())
        if apply:
            signed = LexborHTMLParser(self.last.content).css_first("[name=understood]").attributes["value"]
            self.url = self.post(url, understood=signed, **sent()).url
        return shown

    @property
    def position(self):
        """As another process would read it."""
        storage._cached.cache_clear()
        work = storage.find("supply", self.url.split("/")[2], self.work.person).work
        return storage.read(Board, work).whole(partial(storage.files_of, work))


@pytest.fixture
def ann(empty_site):
    return Desk("ann")


def test_every_status_after_a_move_is_that_of_a_new_trace(ann):
    state = ann.act("move", owner="vichy", unit="2/16 RTT", to="28.22")
    expected = supply.trace(ann.position, "allies")
    shown = {name: status for side, name, _, status, _ in state["pieces"]["units"] if side == "allies"}
    assert shown == {name: own.status for name, own in expected.units.items()}
    assert not expected.units["Gentforce"].traces


@pytest.mark.slow
def test_fixes_orders_and_pins_are_applied(ann):
    ann.act("fix", unit="Royals", fix="0")
    assert supply.trace(ann.position, "allies").units["Royals"].status != "out"
    ann.act("orders", unit="Royals", mode="strat")
    assert (ann.position.unit("allies", "Royals").mode, ann.position.unit("allies", "Royals").eat) == ("strat", False)
    ann.act("pin", unit="2/31", through="hq:7 Aus")
    assert ann.position.sides["allies"].pins[ann.position.unit("allies", "2/31").formation].hq == "7 Aus"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("action", "fields", "cause"),
    [
        ("move", {"unit": "Royals", "to": "99.99"}, "off the map"),
        ("phase", {"dice": "3"}, "Too few dice"),
        ("phase", {"version": "77"}, "came first"),
        ("lose", {"loser": "Royals"}, "no loss is owed"),
        ("terrain", {"stroke": '[["28.22", "cheese"]]'}, "not in the cost table"),
        ("terrain", {"stroke": "{"}, "cannot be read"),
        ("line", {"kind": "road", "stroke": '[["28.22"], ["28.25"]]'}, "do not touch"),
    ],
)
def test_a_refused_action_changes_nothing(ann, action, fields, cause):
    state = ann.act(action, **fields)
    assert cause in state["errors"][0]
    assert not state["undo"]


def test_rubbing_out_splits_a_line(ann):
    before = ann.position.map.lines
    hexes = [[f"10.1{row}"] for row in range(1, 7)]
    assert ann.act("line", kind="road", stroke=json.dumps(hexes))["errors"] == []
    ann.act("line", kind="", stroke=json.dumps(hexes[2:4]))
    assert [line.hexes for line in ann.position.map.lines[len(before) :]] == [
        ("10.11", "10.12", "10.13"),
        ("10.14", "10.15", "10.16"),
    ]


@pytest.mark.slow
def test_a_board_is_private_and_a_reading_link_changes_nothing(ann):
    bob = Desk("bob")
    for page in (
        "",
        "state/",
        "picture/",
        "files/",
        "settings/",
        "import/units/",
        "files/position.toml",
        "advice/threats/",
        "costs/",
        "import/",
    ):
        bob.get(ann.url + page, 404)
    storage.share(ann.work, True)
    link = f"/supply/{ann.work.read_token}/"
    for page in ("", "files/", "state/?owner=allies&unit=Royals", "state/?tab=phase"):
        assert ann.work.token not in bob.get(link + page).content.decode()
    assert bob.post(f"{link}state/", action="remove", owner="allies", unit="Royals").status_code == 403


@pytest.mark.slow
def test_files_go_out_and_come_back_whole(ann):
    assert parse_position(ann.get(f"{ann.url}files/position.toml").content.decode()) == read_example("levant-1941")
    assert "expected a PNG" in ann.send(f"{ann.url}grid/", 400, scan=SimpleUploadedFile("a.png", b"no"))
    ann.send(f"{ann.url}grid/", scan=SimpleUploadedFile("a.png", samples.png(9, 9)))
    before = ann.position
    assert b"Royals" in ann.get(f"{ann.url}files/supply.md").content
    assert b"Royals" in ann.get(f"{ann.url}files/units.csv").content
    assert b"<image" in ann.get(f"{ann.url}files/board.svg").content
    ann.upload({"position.zip": ann.get(f"{ann.url}files/position.zip").content}, apply=True)
    assert ann.position == before
    assert before.map.image.size == (9, 9)


@pytest.mark.slow
def test_an_upload_names_no_file_of_the_server(ann, tmp_path):
    text = ann.get(f"{ann.url}files/position.toml").content.decode()
    samples.write(tmp_path, {"map.toml": text, "scan.png": samples.png(9, 9)})
    linked = ann.upload({"a.toml": f"map = '{tmp_path / 'map.toml'}'"}, status=400)
    assert "send that file too" in linked
    ann.upload({"a.toml": text.replace("[map]", f"[map]\nimage = '{tmp_path / 'scan.png'}'")}, apply=True)
    assert ann.position == read_example("levant-1941")
    assert "Notes.txt: no TripleA map" in ann.upload({"notes.txt": "hello"}, status=400)


@pytest.mark.slow
def test_an_upload_is_checked_as_a_file_is(ann):
    board = '[map]\nfirst = "01.01"\nlast = "03.03"\nlow_columns = "odd"\nterrain = "open"\n'
    costs = "[costs]\nopen = { leg = 1, track = 1, truck = 1 }\n"
    half_fitted = {"a.toml": f'{board}image = "scan.png"\nimage_first = [1, 1]\n{costs}', "scan.png": samples.png(9, 9)}
    assert "image_last is missing" in ann.upload(half_fitted, status=400)
    with_pieces = {"a.toml": 'map = "b.toml"', "b.toml": f"{board}{costs}[sides.allies]"}
    assert "unknown key sides" in ann.upload(with_pieces, status=400)
    bad_cost = {"a.toml": f'map = "b.toml"\n{costs.replace("leg = 1", "leg = -1")}', "b.toml": board + costs}
    assert "a.toml, line 3, costs.open.leg" in ann.upload(bad_cost, status=400).lower()


@pytest.mark.slow
def test_the_forms_edit_units_hexes_costs_and_sides(ann):
    before = ann.position
    for page in ("unit/?side=allies&unit=7 Aus", "sides/", "grid/"):
        ann.send(ann.url + page)
    assert ann.position == before
    ann.send(f"{ann.url}unit/?side=allies&hex=10.11", name="<b>New", re="1/3", **{"hq.range": "8"})
    ann.send(f"{ann.url}hex/?side=allies&hex=10.11", place="Port", source="on", tokens="5", range="10")
    side = ann.position.sides["allies"]
    assert (side.units["<b>New"].hq.range, side.dumps["10.11"], side.sources[-1]) == (8, 5, "10.11")
    assert "&lt;b&gt;New" in ann.get(f"{ann.url}state/?side=allies&owner=allies&unit=<b>New").json()["panel"]
    assert "already has a unit" in ann.send(f"{ann.url}unit/?side=allies&hex=10.11", 400, name="Royals")
    kinds = [*before.map.costs, "ice"]
    costs = {"kind": kinds, "leg": ["1"] * len(kinds), "track": ["1/3"] * len(kinds)}
    assert "ice, truck: expected a cost" in ann.send(f"{ann.url}costs/", 400, **costs, truck=["x"] * len(kinds)).lower()
    ann.send(f"{ann.url}costs/", **costs, truck=["no"] * len(kinds))
    assert ann.position.map.costs["ice"]["truck"] is None


@pytest.mark.slow
def test_a_pasted_table_is_shown_before_it_is_applied(ann):
    sent = {"text": "Unité;Hex;ER\nRaid;10.11;0,5", "side": "vichy"}
    assert "added" in ann.send(f"{ann.url}import/units/", **sent)
    assert "Raid" not in ann.position.sides["vichy"].units
    apply = ann.form_of(ann.last)
    apply()
    assert ann.position.unit("vichy", "Raid").re == 0.5
    apply()
    assert Work.objects.get().step == 2
    assert "could be" in ann.send(f"{ann.url}import/units/", 400, text="Unit;Hex\nRaid;10.2")


def test_the_cost_table_is_read_back_in_the_language_that_it_is_shown_in(ann):
    before, ann.client.cookies["language"] = ann.position, "fr"
    fields = LexborHTMLParser(ann.get(f"{ann.url}costs/").content).css("table input")
    sent = {name: [] for name in ("kind", "leg", "track", "truck")}
    for field in fields:
        sent[field.attributes["name"]].append(field.attributes["value"] or "")
    assert "non" in sent["truck"]
    ann.send(f"{ann.url}costs/", **sent)
    assert ann.position == before


@pytest.mark.slow
def test_the_settings_have_a_form(ann):
    page = f"{ann.url}settings/"
    ann.send(page)
    assert ann.position.settings == supply.Settings()
    ann.send(page, zones_stop=["leg", "truck"], draw_range="4,5", re_per_token="1/2", **{"attrition.3": "4 6; 8-10"})
    found = ann.position.settings
    assert (found.zones_stop, found.draw_range, found.re_per_token) == (("leg", "truck"), 4.5, 0.5)
    assert found.attrition == supply.Settings().attrition | {3: (4, 6, 8, 10)}
    assert "Range of a draw (S6): expected" in ann.send(page, 400, draw_range="1,000")
    assert "Action rating 5: the highest roll of each column: " in ann.send(page, 400, **{"attrition.5": "8, x"})
    assert "on the site, this is at most" in ann.send(page, 400, plan_effort="90000000")
    ann.send(page, zones_stop=[], draw_range="")
    assert (ann.position.settings.zones_stop, ann.position.settings.draw_range) == ((), 5)


def test_a_kind_that_is_terrain_is_no_brush_for_hexsides(ann):
    panel = ann.get(f"{ann.url}state/?tab=paint").json()["panel"]
    assert [each.attributes["data-tool"] for each in LexborHTMLParser(panel).css("[data-kind=lava]")] == ["terrain"]


@pytest.mark.slow
def test_a_tiled_map_becomes_a_board(ann):
    files = {"front.tmx": samples.tmx(samples.layer([[1, 2], [2, 1]]))}
    assert "Hexes: 4." in ann.upload(files)
    assert len(storage.documents_of(ann.work.person, "supply")) == 1
    ann.upload(files, apply=True)
    assert len(ann.get(f"{ann.url}state/").json()["map"]["labels"]) == 4


@pytest.mark.slow
def test_the_next_vassal_save_keeps_the_kinds_the_module_and_the_painted_map(ann):
    def save(column, level):
        at = ("Main", *samples.centre(column, 1))
        return samples.vsav(samples.game(samples.piece(1, "Guards", samples.faces(level, "Front", "Verso"), at=at)))

    typed = {"role": "unit", "side": "Reds", "re": "1/2", "steps": "2", "reserve": "Verso", "mobility": "leg"}
    typed |= {"division": "1 Gds", "nation": "USSR", "range": "6", "hq.division": "1 Gds"}
    kinds = json.dumps([["Guards | face#", *(typed.get(column, "") for column in COLUMNS)]])
    files = {"1.vsav": save(1, 1), "buildFile.xml": samples.build_file()}
    refused = ann.upload(files, status=400, rows=kinds.replace("1/2", "x"))
    assert "Guards | face#: expected a size" in refused and ".toml" not in refused
    ann.upload(files, rows=kinds, apply=True)
    first = ann.position.unit("Reds", "Guards")
    assert (first.re, first.steps, first.mode) == (0.5, 2, "combat")
    assert (first.division, first.nation, first.hq.division) == ("1 Gds", "USSR", "1 Gds")
    ann.act("terrain", stroke='[["03.03", "woods"]]')
    ann.send(f"{ann.url}hex/?side=Reds&hex=01.01", source="on")
    ann.upload({"2.vsav": save(3, 2)}, f"{ann.url}import/", apply=True)
    position = ann.position
    assert position.unit("Reds", "Guards") == replace(first, hex="04.02", mode="reserve")
    assert (position.map.hexes, position.sides["Reds"].sources) == ({"03.03": "woods"}, ("01.01",))


def test_a_fit_with_a_mistyped_number_is_refused(ann):
    ann.send(f"{ann.url}grid/", scan=SimpleUploadedFile("a.png", samples.png(9, 9)))
    grid = ann.position.map.grid
    hexes = ("10.10", "35.12", "20.30", "30.25")
    clicks = [[hex, *(2000 + 50 * value for value in grid.centre(grid.cell[hex]))] for hex in hexes]
    assert ann.act("fit", clicks=json.dumps(clicks))["errors"] == []
    clicks[3][0] = "30.27"
    assert "No grid passes" in ann.act("fit", clicks=json.dumps(clicks))["errors"][0]
    assert ann.position.map.image.first == pytest.approx(clicks[0][1:], abs=0.1)


@pytest.mark.slow
def test_the_next_save_finds_renamed_sides_and_units_and_its_preview_is_true(ann):
    def save(*columns):
        names = zip(("Guards", "Tanks"), columns, strict=False)
        pieces = (samples.piece(n, name, at=("Main", *samples.centre(at, 1))) for n, (name, at) in enumerate(names, 1))
        return samples.vsav(samples.game(*pieces))

    assert "have no source" in ann.upload({"1.vsav": save(1, 2), "buildFile.xml": samples.build_file()}, apply=True)
    ann.send(f"{ann.url}sides/", name0="Reds")
    ann.send(f"{ann.url}unit/?side=Reds&unit=Guards", name="1 Gds", steps="4", rating="5")
    assert ann.act("phase", side="Reds", dice="5 4 1 1")["errors"] == []
    ann.send(f"{ann.url}hex/?side=Reds&hex=01.01", source="on", tokens="3")
    ann.act("terrain", side="Reds", stroke='[["03.03", "woods"]]')
    for column in (3, 4):
        shown = ann.upload({"2.vsav": save(column)}, f"{ann.url}import/", apply=True)
        assert ("not in the save, and are removed: Tanks" in shown) == (column == 3)
        assert not any(untrue in shown for untrue in ("no source", "only a picture", ".toml"))
        ((name, side),) = ann.position.sides.items()
        (unit,) = side.units.values()
        assert (name, side.sources, side.dumps, side.losses) == ("Reds", ("01.01",), {"01.01": 3}, {unit.hex: 1})
        assert (unit.name, unit.hex[:2], unit.steps, unit.out_of_supply) == ("1 Gds", f"0{column + 1}", 4, True)
    assert "Tanks" in ann.read(f"{ann.url}phases/")


def test_the_trace_of_a_large_board_makes_way_for_that_of_the_next(ann, monkeypatch):
    bob = Desk("bob")
    monkeypatch.setattr(storage, "_SMALL_MEGABYTES", 0)
    for desk in (ann, bob):
        desk.client.get(f"{desk.url}state/")
    assert storage._cached(ann.work.token).step
    monkeypatch.setattr(storage, "KEPT_MEGABYTES", 1)
    bob.client.get(f"{bob.url}state/")
    assert storage._cached(bob.work.token).step
    assert not storage._cached(ann.work.token).step
    assert ann.act("move", unit="Gentforce", to="29.24")["errors"] == []
