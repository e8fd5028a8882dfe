import html
import io
import json
import re
import zipfile
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from selectolax.lexbor import LexborHTMLParser

from etatmajor import store
from etatmajor.campaign.editing import map
from etatmajor.campaign.editing.map_warnings import map_warnings
from etatmajor.formats.campaign import parse_position, read_example, read_position
from etatmajor.store.campaigns import atlas_of
from etatmajor.store.club.models import Work
from etatmajor.store.documents import storage
from etatmajor.store.documents.maps import DraftMap
from tests.importing.samples import TRIPLEA, png, zipped
from tests.web.table import text_of


class Editor:
    def __init__(self, visitor, file=None, **start):
        self.visitor = visitor
        if file:
            self.said = visitor.send("/maps/import/", file=SimpleUploadedFile("map.zip", file))
            visitor.form_of(visitor.last)(file=SimpleUploadedFile("map.zip", file))
        else:
            visitor.send("/maps/new/", name="Islands", **start)
        self.url = f"/maps/{Work.objects.latest('pk').token}/"

    def edit(self, edit, region="", status=200, url=None, **values):
        token = self.visitor.client.cookies["csrftoken"].value
        sent = {"edit": edit, "csrfmiddlewaretoken": token, **values}
        response = self.visitor.client.post(url or f"{self.url}?region={region}", sent, follow=True)
        assert response.status_code == status, text_of(response)
        return text_of(response)

    def describe(self, region, **values):
        return self.edit("region", region, **{"owner": "axis", "terrain": "open", "front": "south", **values})

    @property
    def position(self):
        storage._cached.cache_clear()
        return storage.read(DraftMap, Work.objects.latest("pk")).position


@pytest.fixture
def editor(table):
    editor = Editor(table.umpire, picture=SimpleUploadedFile("map.png", png(400, 300)))
    for x, owner in ((50, "axis"), (150, "axis"), (300, "allies")):
        editor.edit("add", x=x, y=100, owner=owner)
    return editor


@pytest.mark.slow
def test_a_border_goes_both_ways_and_a_second_click_removes_it(editor):
    editor.edit("link", 1, kind="borders", other=2)
    assert [region.borders for region in editor.position.map.regions.values()] == [("2",), ("1",), ()]
    editor.edit("link", 2, kind="borders", other=1)
    assert [region.borders for region in editor.position.map.regions.values()] == [(), (), ()]


@pytest.mark.slow
def test_unreachable_regions_and_dry_ports_are_pointed_out_until_mended(editor):
    editor.edit("link", 1, kind="borders", other=2)
    editor.describe(2, port="on")
    said = editor.visitor.read(editor.url)
    assert "by land, sea and air → 3" in said
    assert "A port with no sea → 2" in said
    editor.describe(2, port="on", seas="Mer Égée")
    editor.describe(3, owner="allies", seas="mer egee; Ionian")
    assert list(editor.position.map.seas) == ["Ionian", "Mer Égée"]
    assert list(map_warnings(editor.position)) == []


def test_a_coast_is_reached_only_over_seas_that_join():
    toml = """date = 1941-06-15
    [regions]
    1 = { owner = "axis", borders = [2], seas = ["a"], port = true }
    2 = { owner = "axis" }
    3 = { owner = "allies", seas = ["b"] }
    4 = { owner = "neutral" }
    [seas]
    a = { weather = "arctic" }
    b = { weather = "arctic" }"""
    position = parse_position(toml)
    assert [names for _, names in map_warnings(position)] == [["3"]]
    assert list(map_warnings(map.change_sea(position, "b", "arctic", ["a"]))) == []
    assert list(map_warnings(read_example("europe-1941"))) == []


@pytest.mark.slow
def test_a_sea_is_joined_then_removed(editor):
    editor.describe(1, seas="North, South")
    editor.visitor.send(f"{editor.url}sea/?sea=North", weather="arctic", joins="South")
    assert [(sea.weather, sea.joins) for sea in editor.position.map.seas.values()] == [
        ("arctic", ("South",)),
        ("atlantic", ("North",)),
    ]
    editor.visitor.send(f"{editor.url}sea/?sea=North", remove="on")
    assert (editor.position.map.regions["1"].seas, editor.position.map.seas["South"].joins) == (("South",), ())


def test_a_refused_formation_changes_nothing_and_keeps_what_was_typed(editor):
    editor.edit("place", 1, number=1, type="armoured", size=5000)
    said = editor.edit("place", 1, 400, number=2, type="infantry", size=3000, officer="Weiss")
    assert "7000" in said
    assert list(editor.position.formations) == ["axis/1"]


def test_removing_a_region_is_undone_and_redone(editor):
    editor.edit("link", 1, kind="borders", other=2)
    editor.edit("place", 1, number=7, type="infantry", size=2000)
    before = editor.position
    editor.edit("remove", 1)
    after = editor.position
    assert (list(after.owners), after.formations, after.map.regions["2"].borders) == (["2", "3"], {}, ())
    editor.edit("", url=f"{editor.url}undo/")
    assert editor.position == before
    editor.edit("", url=f"{editor.url}redo/")
    assert editor.position == after


@pytest.mark.slow
def test_undo_goes_back_only_so_far(editor, monkeypatch):
    monkeypatch.setattr(storage, "MOST_STEPS", 2)
    editor.edit("add", x=1, y=1, owner="axis")
    for _ in range(4):
        editor.edit("", url=f"{editor.url}undo/")
    assert list(editor.position.owners) == ["1", "2"]


def test_a_name_stays_text(editor):
    editor.describe(1, name="<b>\"O'</b>")
    page = editor.visitor.get(f"{editor.url}?region=1").content.decode()
    assert '<b>"O' not in page
    assert json.loads(html.unescape(re.search('data-scene="(.*?)"', page)[1]))["regions"]["1"]["name"] == "<b>\"O'</b>"


@pytest.mark.slow
def test_a_table_is_shown_before_it_is_applied(editor):
    shown = editor.visitor.send(f"{editor.url}import/regions/", text="Région;Nom;Camp;Frontières\n4;Lemnos;Alliés;3")
    assert "Lemnos" in shown
    assert "4" not in editor.position.owners
    apply = editor.visitor.form_of(editor.visitor.last)
    apply()
    assert editor.position.map.regions["4"].at
    assert editor.position.map.regions["1"].at == (50, 100)
    steps = Work.objects.get().step
    apply()
    assert Work.objects.get().step == steps
    assert b"Lemnos" in editor.visitor.get(f"{editor.url}files/regions.csv").content


@pytest.mark.slow
def test_a_blank_sheet_takes_a_table(table):
    editor = Editor(table.graf)
    table.graf.send(f"{editor.url}settings/", date="1943-07-20")
    table.graf.send(f"{editor.url}import/regions/", text="Region,Owner,Borders\n1,axis,2\n2,allies,")
    table.graf.form_of(table.graf.last)()
    assert (str(editor.position.date), editor.position.owners) == ("1943-07-15", {"1": "axis", "2": "allies"})
    table.graf.get(f"{editor.url}play/", 403)


def test_its_files_open_as_the_same_position(editor, tmp_path):
    editor.edit("place", 3, number=7, type="infantry", size=2000, officer="Ann")
    zipfile.ZipFile(io.BytesIO(editor.visitor.get(f"{editor.url}files/position.zip").content)).extractall(tmp_path)
    position = read_position(tmp_path / "position.toml")
    assert (position.formations, position.map.regions) == (editor.position.formations, editor.position.map.regions)
    assert position.map.image == str(tmp_path / "map.png")


@pytest.mark.slow
def test_its_download_can_be_imported_again(editor):
    before = editor.position
    again = Editor(editor.visitor, file=editor.visitor.get(f"{editor.url}files/position.zip").content)
    assert again.url != editor.url
    assert again.position == replace(before, title="Islands")
    assert again.visitor.get(f"{again.url}picture/").content == png(400, 300)


@pytest.mark.slow
def test_two_people_who_edit_one_region_lose_nothing_in_silence(editor):
    seen = LexborHTMLParser(editor.visitor.get(f"{editor.url}?region=1").content).css_first("[name=seen]")
    shown = {name: value for name, value in json.loads(seen.attributes["value"]).items() if value}

    def send(status=200, **changes):
        return editor.edit("region", 1, status, **shown | changes, seen=seen.attributes["value"])

    send(name="Lemnos")
    send(terrain="hills")
    steps = Work.objects.get().step
    send(terrain="hills")
    assert Work.objects.get().step == steps
    assert "Name: someone else has just changed this" in send(400, name="Naxos")
    region = editor.position.map.regions["1"]
    assert (region.name, region.terrain) == ("Lemnos", "hills")


@pytest.mark.slow
def test_a_strait_is_added_changed_and_removed(editor):
    editor.describe(1, seas="North, South")
    page, ends = f"{editor.url}strait/", {"other_sea": "South", "shore": "1", "other_shore": "3"}
    assert "two different seas" in editor.visitor.send(page, 400, name="Sound")
    editor.visitor.send(page, name="Sound", **ends, open_while_neutral="allies")
    assert "already a strait" in editor.visitor.send(page, 400, name="Sound", **ends)
    editor.visitor.send(f"{page}?strait=Sound", slow="on")
    found = editor.position.map.straits["Sound"]
    assert (found.seas, found.shores, found.open_while_neutral) == (("North", "South"), ("1", "3"), "allies")
    assert found.slow
    editor.visitor.send(f"{page}?strait=Sound", remove="on")
    assert not editor.position.map.straits


@pytest.mark.slow
def test_a_triplea_map_becomes_a_campaign_with_its_shapes(table):
    editor = Editor(table.umpire, file=zipped(TRIPLEA))
    assert "Land regions" in editor.said
    assert table.umpire.get(f"{editor.url}backdrop/").json()["shapes"]
    table.umpire.send(f"{editor.url}play/", name="Islands")
    with store.reading("Islands") as journal:
        assert journal.position.owners == editor.position.owners
        assert atlas_of(journal).regions


@pytest.mark.slow
@pytest.mark.parametrize(
    ("field", "name", "content", "cause"),
    [
        ("picture", "map.png", b"not a picture", "expected a PNG or JPEG"),
        ("file", "map.zip", b"PK\x03\x04 cut short", "Map.zip"),
        ("file", "p.toml", b'image = "/etc/hostname"', "cannot name another"),
        ("file", "p.zip", zipped({"position.toml": 'image = "../scan.png"'}), "cannot name another"),
    ],
)
def test_a_bad_start_is_refused(table, field, name, content, cause):
    assert cause in table.umpire.send(
        "/maps/new/" if field == "picture" else "/maps/import/",
        400,
        name="x",
        **{field: SimpleUploadedFile(name, content)},
    )
    assert not Work.objects.exists()


@pytest.mark.slow
def test_only_a_link_lets_another_person_in(editor, table):
    table.graf.get(editor.url, 404)
    editor.visitor.send(f"{editor.url}manage/", shared="on")
    work = Work.objects.get()
    reading, writing = (f"/maps/{token}/" for token in (work.read_token, work.write_token))
    page = table.graf.get(reading).content.decode()
    assert work.token not in page
    assert work.write_token not in page
    owner, editor.visitor = editor.visitor, table.graf
    editor.edit("add", status=403, url=reading, x=1, y=1, owner="axis")
    editor.edit("add", url=writing, x=1, y=1, owner="axis")
    assert len(editor.position.owners) == 4
    assert b"Only its owner" in table.graf.get(f"{writing}manage/", 403).content
    assert b"lets you look" in table.graf.get(f"{reading}settings/", 403).content
    owner.send(f"{editor.url}manage/", shared="")
    table.graf.get(writing, 404)
    owner.send(f"{editor.url}delete/")
    assert not Work.objects.exists()


def test_an_occupied_region_cannot_become_neutral(editor):
    editor.edit("place", 1, number=7, type="infantry", size=2000)
    assert "cannot be neutral" in editor.edit("owner", 1, 400, owner="neutral")


@pytest.mark.slow
def test_any_region_of_an_imported_map_can_be_removed(table):
    editor = Editor(table.umpire, file=zipped(TRIPLEA))
    assert editor.position.settings.objectives
    assert editor.position.map.straits
    for region in editor.position.owners:
        editor.edit("remove", region)
    assert editor.position.owners == {}
