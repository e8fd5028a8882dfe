import json
import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from etatmajor import store
from etatmajor.campaign import view
from etatmajor.campaign.legal_moves import Choice, choices, known_position
from etatmajor.formats.campaign import parse_position
from etatmajor.store.club import accounts
from tests.campaign.front import TOML, edited
from tests.web.table import Table, Visitor


def posted(side="axis"):
    with store.reading("club") as journal:
        return {order.number: (order.posture, order.by, order.to) for order in store.status(journal, side).orders}


def test_the_legal_moves_with_their_odds():
    position = known_position(view(parse_position(edited(('"armoured"', '"infantry"'))), "axis"))
    assert choices(position, "axis/12") == [
        Choice("land", ()),
        Choice("land", ("1",)),
        Choice("land", ("1", "2")),
        Choice("sea", ("7",), cancels=3),
        Choice("air", ("1",), cancels=3),
        Choice("air", ("2",), cancels=3),
    ]


def test_an_order_by_the_form_with_its_warning(table):
    assert "Cautious: alone, it withdraws from more than 1000" in table.falke.read("map/?pick=180")
    panel = table.falke.send("map/?pick=180", move="land\t2\t3", posture="cautious")
    assert posted() == {180: ("cautious", "land", ("2", "3"))}
    assert "Order received: 180 – Cautious – C – 2 – 3" in panel
    assert "cautious, 2000 in concert against 2000, and it fights up to 1000" in panel
    plan = json.loads(unescape(re.search('data-overlay="(.*?)"', table.graf.get("map/").content.decode())[1]))
    assert (plan["orders"][0]["route"], plan["mine"]) == (["1", "2", "3"], ["axis/12"])


def test_a_warning_of_over_stacking(empty_site):
    table = Table(edited(("size = 2000", "size = 6500")))
    assert "1 Minsk would end the turn with 7500 points" in table.graf.send("map/?pick=12", move="land\t1")


def test_an_officer_orders_only_his_own_and_the_staff_anyones(table):
    text = "180 - Héroïque - A - 6\n12 - Héroïque - A - 1\n180 - Prudante - A - 2"
    page = table.falke.send("map/text/", 400, text=text)
    assert (
        "12 is not one of your formations" in page,
        "did you mean Prudente" in page,
        "12 - Héroïque - A - 1 180 - Prudante - A - 2" in page,
    ) == (True,) * 3
    assert list(posted()) == [180]
    table.chief.send("map/?pick=12", move="sea\t7")
    assert list(posted()) == [180, 12]
    assert "Destination" not in table.falke.read("map/?pick=12")


def test_two_people_editing_one_order_lose_nothing(table):
    officer = table.falke.open_form("map/?pick=180")
    table.chief.send("map/?pick=180", move="land\t6", posture="brave")
    page = officer(400, move="land\t2", posture="heroic")
    assert ("180 – Brave – C – 6" in page, posted()[180][0]) == (True, "brave")
    table.falke.form_of(table.falke.last)()
    assert posted() == {180: ("heroic", "land", ("2",))}


@pytest.mark.parametrize(
    ("late", "cause"), [("desk/lock/", "came too late"), ("desk/publish/", "has been resolved since")]
)
def test_a_late_order_is_refused_with_its_text_kept(table, late, cause):
    typed, picked = table.falke.open_form("map/text/"), table.falke.open_form("map/?pick=180")
    table.umpire.send(late)
    for page in (typed(400, text="180 – Heroic – C – 2"), picked(400, move="land\t2", posture="heroic")):
        assert (cause in page, "180 – Heroic – C – 2" in page) == (True, True)
    assert posted() == {}


@pytest.mark.parametrize(
    ("path", "values"), [("map/text/", {"text": "180 heroic A 2"}), ("map/?pick=180", {"move": "land\t2"})]
)
def test_an_order_for_a_turn_just_resolved_can_be_sent_again_for_the_new_one(table, path, values):
    stale = table.falke.open_form(path)
    table.umpire.send("desk/publish/")
    stale(400, **values)
    table.falke.form_of(table.falke.last)()
    assert posted()[180][2] == ("2",)


def test_what_if_uses_the_guess_and_keeps_nothing(table):
    table.orlov.send("map/text/", text="53 - Héroïque - A - Non")
    page = table.falke.send("map/what-if/", own="180 - Héroïque - A - 2", enemy="53 - Discrète - A - Non")
    assert ("Allies 53 withdraws from 2 Saint-Lô" in page, posted()) == (True, {})


@pytest.mark.slow
def test_the_map_page_takes_a_fixed_number_of_queries(table):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            table.chief.get("map/")
        return len(captured)

    first = queries()
    for _ in range(3):
        table.umpire.send("desk/publish/")
        table.chief.send("map/text/", text="180 - Héroïque - A - Non\n12 - Héroïque - A - Non")
    assert queries() <= first < 20


@pytest.mark.slow
def test_a_report_links_to_its_rules_and_replays(table):
    table.falke.send("map/text/", text="180 - Prudente - A - 2")
    table.orlov.send("map/text/", text="53 - Héroïque - A - Non")
    table.umpire.send("desk/publish/")
    assert '(<a href="/rules/#C15">C15</a>)' in table.falke.get("reports/").content.decode()
    assert 'id="C15"' in table.stranger.get("/rules/").content.decode()
    frames = [table.falke.get(f"map/pieces.json?turn=1941-11-01&step={step}").json() for step in range(4)]
    with_counters = [frame["regions"]["1"]["box"][3] - frame["regions"]["1"]["box"][1] > 60 for frame in frames]
    assert with_counters == [True, False, False, True]  # it leaves Minsk, and comes back
    own = table.falke.get("reports/map.png?turn=1941-11-01&side=allies").content
    assert own.startswith(b"\x89PNG")
    assert own == table.umpire.get("reports/map.png?side=axis").content != table.umpire.get("reports/map.png").content
    assert table.umpire.read("reports/bbcode/").count("[b][u]1 – 14 NOVEMBER") == 3


@pytest.mark.slow
def test_users_text_stays_text(empty_site):
    name = "<img src=x>{0}"
    table = Table(edited(("Minsk", name), ("Graf", name), toml=TOML))
    table.fight()
    for path in (
        "",
        "map/",
        "staff/",
        "reports/",
        "records/",
        "battles/2-1/",
        "map/what-if/",
        "map/text/",
        "map/regions/6/",
        "map/regions/1/",
        "people/invite/officers/",
    ):
        assert "<img src=x" not in table.chief.get(path).content.decode()
    assert "<img" not in table.chief.get("map/pieces.json").json()["plaques"]
    assert name in table.chief.read("staff/")


@pytest.mark.slow
def test_the_api(table):
    def call(name, path, body=None, status=200):
        headers = {"Authorization": f"Bearer {accounts.new_api_token(accounts.find_person(name))}"}
        client = Visitor().client
        url = f"/api/campaigns{path}"
        response = (
            client.post(url, body, "application/json", headers=headers) if body else client.get(url, headers=headers)
        )
        assert response.status_code == status, response.content
        return response.json()

    assert table.falke.client.get("/api/campaigns").status_code == 401  # a session is not a token
    assert "/api/campaigns/{pk}/orders" in table.stranger.get("/api/openapi.json").json()["paths"]
    assert call("falke", "")[0]["officer"] == "Falke"
    answer = call("falke", "/1/orders", {"text": "180 heroic A 2\n12 heroic A 1"})
    assert (len(answer["accepted"]), answer["refused"][0]["line"]) == (1, 2)
    call("falke", "/1/orders", {"text": "180 heroic A 2", "turn": "1941-10-15"}, 400)
    call("orlov", "/1/orders", {"text": "53 heroic A hold"})
    table.umpire.send("desk/publish/")
    assert list(call("falke", "/1")["formations"]) == ["axis/12", "axis/180"]
    assert call("falke", "/1?turn=1941-11-01")["orders"]["axis"][0]["to"] == ["2"]

    result = {"winner": "axis", "lost": {"axis": 100, "allies": 900}}
    call("graf", "/1/battles/2-1/result", result, 400)
    call("falke", "/1/battles/2-1/result", result)
    call("orlov", "/1/battles/2-1/confirm", result | {"winner": None}, 400)
    call("orlov", "/1/battles/2-1/confirm", result)
    assert table.position.owners["2"] == "axis"
    call("falke", "/2", status=404)


def test_a_formation_in_battle_is_offered_no_order(table):
    assert "Give the order" in table.falke.read("map/?pick=180")
    table.fight()
    panel = table.falke.read("map/?pick=180")
    assert "in battle" in panel
    assert "Give the order" not in panel


def test_a_line_that_is_sent_back_unchanged_keeps_its_time(table, clock):
    def times():
        with store.reading("club") as journal:
            return {order.number: order.time for order in store.status(journal, "axis").orders}

    table.chief.send("map/text/", text="180 heroic A 2\n12 brave A 1")
    first = times()
    clock(1)
    assert "already given" in table.falke.send("map/text/", text="180 heroic A 2")
    table.chief.send("map/text/", text="180 - Héroïque - A - 2\n12 brave A hold")
    assert (times()[180], posted()[12]) == (first[180], ("brave", "land", ()))
    assert times()[12] > first[12]


def test_once_the_orders_are_locked_no_page_invites_one(table):
    table.umpire.send("desk/lock/")
    for path in ("", "map/", "map/?pick=180"):
        page = table.falke.get(path).content.decode()
        assert [
            word for word in ("Give the order", "Give orders", "map/text/", 'href="/c/1/map/?pick') if word in page
        ] == []


def test_a_region_tells_each_reader_only_what_that_reader_sees(table):
    table.orlov.send("map/text/", text="53 brave A 3")
    assert "Allies 53 infantry 2000 · Orlov Strength 2000 · Brave – A – 3" in table.umpire.read("map/regions/2/")
    assert (
        table.falke.read("map/regions/2/") == "2 Saint-Lô Allies · open · East Front (Centre) Allies 53 infantry 2000"
    )
    assert "54" not in table.falke.read("map/regions/4/")
    table.falke.get("map/regions/99/", 404)


@pytest.mark.slow
def test_an_officer_is_shown_the_rulings_on_his_own_formations(table):
    table.falke.send("map/text/", text="180 - Prudente - A - 2")
    table.orlov.send("map/text/", text="53 - Héroïque - A - Non")
    table.umpire.send("desk/publish/")
    assert "Axis 180 withdraws" in table.falke.read("")
    assert "Axis 180" not in table.graf.read("")
    table.umpire.send("desk/overrule/", formation="axis/180", verdict="fights", when="again", reason="x")
    assert "Axis 180 withdraws" not in table.falke.read("")


def test_being_ready_for_a_turn_that_is_over_is_not_dropped_in_silence(table):
    ready = table.falke.open_form("")
    table.umpire.send("desk/publish/")
    page = ready(ready="yes")
    assert ("The turn has changed" in page, "not ready after all" in page) == (True, False)
