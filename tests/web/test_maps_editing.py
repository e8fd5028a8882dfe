"""The map editor loses nothing: under two people's edits, and under edits made at random."""

import json
import random
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from selectolax.lexbor import LexborHTMLParser

from etatmajor import store
from etatmajor.campaign.editing import map
from etatmajor.campaign.editing.map_warnings import map_warnings
from etatmajor.formats.campaign import parse_position, position_to_toml
from etatmajor.store.campaigns import atlas_of
from etatmajor.store.club.models import Work
from etatmajor.store.documents.map_uploads import own_position
from tests.campaign.front import edited
from tests.importing.samples import TRIPLEA, zipped
from tests.web.test_maps import Editor, editor  # noqa: F401 (a fixture)

AT_SEA = edited(
    ('region = 6, officer = "Graf"', 'voyage = { port = 6, to = 7, posture = "heroic", attitude = "A" }'),
    ("sides =", "settings.objectives = { 3 = 2 }\nsides ="),
)
FILE_KEY = re.compile(r"(?i)\b(formations|regions|seas|straits|settings|battles)\.\w|\b(axis|allies)\b|\b[a-z]+_[a-z]+")


def tap(editor, do, region="", **values):  # noqa: F811
    """As the page's script sends it."""
    client = editor.visitor.client
    headers = {"Accept": "application/json", "X-CSRFToken": client.cookies["csrftoken"].value}
    reply = client.post(f"{editor.url}?region={region}", {"do": do, **values}, headers=headers)
    assert reply.status_code == 200
    return reply.json()


def version():
    return Work.objects.get().version


@pytest.fixture
def front(table):
    return Editor(table.umpire, zipped({"position.toml": AT_SEA}))


def test_undo_names_each_kind_of_change(editor):  # noqa: F811
    for do, region, values, named in [
        ("add", "", {"x": 9, "y": 9, "owner": "axis"}, "addition of region 4"),
        ("move", 4, {"x": 8, "y": 8}, "move of region 4"),
        ("owner", 4, {"owner": "allies"}, "change of owner of region 4"),
        ("link", 4, {"kind": "rails", "other": 2}, "railway between 2 and 4"),
        ("region", 4, {"only": "seas", "seas": "Aegean"}, "change to region 4"),
        ("place", 4, {"number": 7, "type": "infantry", "size": 1000}, "addition of formation 7 in region 4"),
        ("disband", 4, {"formation": "allies/7"}, "removal of formation 7 from region 4"),
        ("remove", 4, {}, "removal of region 4"),
    ]:
        assert f"Undo: {named}<" in tap(editor, do, region, **values)["panel"]
    assert "Undo: change to the seas" in editor.visitor.send(f"{editor.url}sea/?sea=Aegean", remove="on")
    assert "Undo: change of the first turn" in editor.visitor.send(f"{editor.url}settings/", date="1943-01-01")
    assert "Redo: change of the first turn" in editor.visitor.send(editor.url, do="undo")


def test_an_act_that_was_overtaken_is_refused(editor):  # noqa: F811
    undo, shown = editor.visitor.open_form(editor.url), version()
    tap(editor, "owner", 1, owner="allies")
    tap(editor, "place", 1, number=7, type="infantry", size=1000)
    before = editor.position
    assert "came first" in undo(400, do="undo")
    assert "came first" in tap(editor, "remove", 1, shown=shown)["errors"][0]
    assert (
        "nothing was placed" in tap(editor, "place", 1, side="axis", number=8, type="infantry", size=1000)["errors"][0]
    )
    assert "came first" in tap(editor, "disband", 2, formation="allies/7")["errors"][0]
    assert editor.position == before


def test_a_wish_that_is_already_met_is_a_quiet_success(editor):  # noqa: F811
    tap(editor, "place", 1, number=7, type="infantry", size=1000)
    for do, region, values in [
        ("add", "", {"x": 9, "y": 9, "owner": "axis"}),
        ("link", 1, {"kind": "borders", "other": 2, "linked": "yes"}),
        ("link", 2, {"kind": "borders", "other": 1, "linked": "no"}),
        ("disband", 1, {"formation": "axis/7"}),
        ("remove", 3, {}),
    ]:
        shown = version()
        assert [tap(editor, do, region, shown=shown, **values)["errors"] for _ in range(2)] == [[], []]
        assert version() == shown + 1


@pytest.mark.slow
def test_no_edit_strands_a_voyage(front):
    before = front.position
    assert "bound for it" in tap(front, "owner", 7, owner="neutral")["errors"][0]
    assert "bound for it" in tap(front, "region", 7, only="owner", owner="neutral")["errors"][0]
    assert "must keep a coast" in tap(front, "region", 7, only="seas", seas="")["errors"][0]
    assert "must keep a coast" in front.visitor.send(f"{front.url}sea/?sea=channel", 400, remove="on")
    assert "bound for it" in front.visitor.send(f"{front.url}import/regions/", 400, text="Region,Owner\n7,neutral")
    for end in (6, 7):
        assert "sails from it or to it" in tap(front, "remove", end)["errors"][0]
    assert front.position == before


def test_both_sides_in_one_region_is_pointed_out_at_once_and_before_play(editor):  # noqa: F811
    tap(editor, "place", 1, number=1, type="infantry", size=1000)
    assert "a region that its side does not own" in tap(editor, "owner", 1, owner="allies")["panel"]
    shown = [tap(editor, "place", 1, number=1, type="infantry", size=1000)["panel"]]
    shown += [editor.visitor.read(editor.url + page) for page in ("", "play/")]
    assert ["Both sides start in the same region" in page for page in shown] == [True] * 3


def test_an_officer_keeps_one_spelling(editor):  # noqa: F811
    for number, (region, officer) in enumerate([(1, "Weiss"), (2, " weïss"), (3, "weiss")]):
        tap(editor, "place", region, number=number, type="infantry", size=1000, officer=officer)
    officers = {key: formation.officer for key, formation in editor.position.formations.items()}
    assert officers == {"axis/0": "Weiss", "axis/1": "Weiss", "allies/2": "weiss"}
    ((cause, regions),) = map_warnings(parse_position(edited(("Graf", "falke"))))
    assert (str(cause), regions) == ("One officer’s name is spelt in several ways: falke, Falke", ["6", "1"])


def test_supply_with_no_depot_is_pointed_out():
    ((cause, _),) = map_warnings(parse_position(edited(("sides =", 'supply = "rail"\nsides ='))))
    assert "no region is a depot" in str(cause)


@pytest.mark.slow
def test_new_campaign_takes_the_editors_zip(editor):  # noqa: F811
    def create(name, content, status=200):
        return editor.visitor.send("/campaigns/new/", status, name="Islands", file=SimpleUploadedFile(name, content))

    assert "open it in Campaign maps" in create("triplea.zip", zipped(TRIPLEA), 400)
    assert "send a zip of both" in create("position.toml", b'image = "map.png"', 400)
    create("position (1).zip", editor.visitor.get(f"{editor.url}files/position.zip").content)
    with store.reading("Islands") as journal:
        assert (journal.position.map.regions, atlas_of(journal).size) == (editor.position.map.regions, (400, 300))


def random_edit(front, position, dice):
    """Most make sense. Gives the causes of a refusal."""
    pick, client = dice.choice, front.visitor.client
    region, other = (pick([*position.owners, "99"]) for _ in range(2))
    sea, other_sea = (pick([*position.map.seas, "none"]) for _ in range(2))
    owner, name = (
        pick(["axis", "allies", "neutral"]),
        pick(["", "Égée", "egee; Nord", "a.b", '"', "1", "北海", "\\", "\t"]),
    )
    point = {"x": pick([0, -5.5, 1e7, dice.random() * 900]), "y": dice.randrange(900)}
    field, value = pick(
        [
            ("name", name),
            ("seas", name),
            ("seas", name),
            ("owner", owner),
            ("port", "on"),
            ("depot", "on"),
            ("port", ""),
        ]
    )
    formation = {"number": dice.randrange(20), "type": pick(["infantry", "territorial"]), "size": pick([1000, 5000])}
    taps = {
        "add": point | {"owner": owner},
        "move": point,
        "owner": {"owner": owner},
        "link": {"kind": pick(map.LINKS), "other": other},
        "remove": {},
        "disband": {"formation": pick([*position.formations, "axis/99"])},
        "region": {"only": field, field: value},
        "place": formation | {"officer": name},
    }
    strait = {"name": name, "sea": sea, "other_sea": other_sea, "shore": region, "other_shore": other}
    pages = {
        "sea/": {"sea": sea, "weather": "arctic", "joins": [other_sea], "remove": pick(["", "", "on"])},
        "strait/": strait,
        "settings/": {"date": pick(["0001-01-01", "1944-02-29", "9999-12-31"])},
    }
    if (do := pick([*taps, *pages, "region", "region", "place"])) in taps:
        return tap(front, do, "" if do == "disband" else region, **taps[do])["errors"]
    sent = pages[do] | {"csrfmiddlewaretoken": client.cookies["csrftoken"].value}
    reply = client.post(front.url + do, sent, query_params={"sea": sea} if do == "sea/" else {})
    assert reply.status_code in (302, 400, 404)
    return [item.text() for item in LexborHTMLParser(reply.content).css(".errors li")]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_random_edits_always_leave_a_map_that_opens(front, seed):
    dice, history, at = random.Random(seed), [front.position], 0
    front.visitor.client.cookies["language"] = "fr"
    for _ in range(80):
        before = version()
        if by := dice.choice([-1, -1, 1, *[0] * 9]):
            assert tap(front, {-1: "undo", 1: "redo"}[by], shown=before)["errors"] == []
            at = min(max(at + by, 0), len(history) - 1)
        else:
            errors = random_edit(front, history[at], dice)
            assert not FILE_KEY.search(" ".join(errors)), errors
            if version() != before:
                assert not errors
                history[(at := at + 1) :] = [front.position]
        assert front.position == history[at]  # with an empty cache
        assert not history[at].owners or parse_position(position_to_toml(history[at])) == history[at]
    assert len(history) > 15
    assert json.loads(front.visitor.get(f"{front.url}backdrop/").content)["frame"]
    position, _ = own_position(front.visitor.get(f"{front.url}files/position.zip").content, "position.zip")
    assert (position.map, position.formations) == (history[at].map, history[at].formations)
    front.visitor.send(f"{front.url}play/", name="Random")
    front.visitor.get("/c/2/map/")
