"""C31 on the site: standing orders, suggestions, and the computer as a comrade."""

import threading

import pytest
from selectolax.lexbor import LexborHTMLParser

from etatmajor import computer, store
from etatmajor.campaign import view
from etatmajor.formats.campaign import parse_position, read_example
from etatmajor.store import computer as plans
from etatmajor.store.club import accounts, invitations, seats
from etatmajor.store.club.models import Schedule, Seat
from etatmajor.store.club.news import outbox
from etatmajor.store.club.schedule import scheduler, thinking
from tests.campaign.front import TOML, edited
from tests.campaign.test_standing_orders import MARCHING, ROAD
from tests.web.table import Table, Visitor, form_values, text_of

SIDES = ("axis", "allies")
SUNDAY = {"deadline": "2026-03-15T21:00", "timezone": "UTC", "automatic": "on"}


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr(plans, "in_subprocess", lambda function, *arguments, seconds: function(*arguments))  # quicker


def orders_of(turn="1941-11-01"):
    with store.reading("club") as journal:
        (entry,) = [each for each in journal.entries("advance") if str(each.turn) == turn]
        return {order.key: order.source for order in journal.outcome_of(entry).orders}


def api(name, path, **body):
    headers = {"Authorization": f"Bearer {accounts.new_api_token(accounts.find_person(name))}"}
    client, url = Visitor().client, f"/api/campaigns/1{path}"
    return (
        client.post(url, body, "application/json", headers=headers) if body else client.get(url, headers=headers)
    ).json()


def keep_only(*names):
    Seat.objects.exclude(person__key__in=names).delete()


@pytest.mark.slow
def test_a_standing_order_is_given_seen_and_ended_in_the_panel(empty_site):
    table = Table(ROAD)
    assert "no route by land" in table.falke.send("map/?pick=180", 400, move="standing\t7")
    assert "Regular – C – March to 6" in table.falke.send("map/?pick=180", move="standing\t6")
    table.umpire.send("desk/publish/")
    to_do = table.falke.read("")
    assert "March to 6 (standing order)" in to_do
    assert "Route: 3 → 4 → 5 Saint-Lô → 6 Kiev. It stops short of the enemy, in 5 Saint-Lô." in to_do
    assert "Without an order" not in to_do
    assert "March" not in table.orlov.read("map/")
    assert "Afterwards it goes back to its standing order" in table.falke.send("map/?pick=180", move="land\t2")
    form = LexborHTMLParser(table.falke.get("map/?pick=180").content).css_first("form.kept")
    assert "End standing order" in text_of(
        table.falke.client.post(form.attributes["action"], form_values(form), follow=True)
    )
    table.umpire.send("desk/publish/")
    assert (table.position.formations["axis/180"].region, table.position.formations["axis/180"].standing) == ("2", None)


def test_the_api_gives_shows_and_ends_one_and_suggests_orders(empty_site):
    Table(ROAD)
    assert api("falke", "/orders", text="180 - brave - C - march to 4")["accepted"][0]["goal"] == "4"
    assert api("graf", "")["standing_orders"]["axis/180"]["route"] == ["1", "2", "3", "4"]
    assert api("orlov", "")["standing_orders"] == {}
    assert "not one of your" in api("graf", "/orders", text="180 - end standing order")["refused"][0]["message"]
    assert api("falke", "/suggestions") == {"orders": []}
    assert api("falke", "/orders", text="180 - end standing order")["accepted"][0]["standing"] == "end"
    assert api("falke", "")["standing_orders"] == {}
    (suggested,) = api("falke", "/suggestions")["orders"]
    assert suggested["reason"]
    assert api("falke", "/orders", text=suggested["text"])["accepted"][0]["to"] == suggested["to"]


def test_the_staff_is_told_of_a_silent_officer(empty_site, monkeypatch):
    queued = []
    monkeypatch.setattr(outbox, "can_mail", lambda: True)
    monkeypatch.setattr(outbox, "queue", lambda _, address, subject, body, source: queued.append((address, body)))
    table = Table(edited(("to = 5", "turns = 5"), toml=MARCHING))
    table.umpire.send("desk/publish/")
    table.tick()
    assert [address for address, body in queued if "For the staff: Axis 180" in body] == ["chief@example.org"]
    told = "with no word from the officer (C31): Axis 180."
    assert [told in each.read("") for each in (table.chief, table.graf, table.stavka)] == [True, False, False]
    assert told in table.chief.read("staff/")


@pytest.mark.slow
def test_suggestions_are_taken_in_part_or_changed_and_are_then_the_players_own(table):
    page = table.chief.get("map/suggest/")
    document = LexborHTMLParser(page.content)
    boxes = {box.attributes["data-formation"]: box.attributes["value"] for box in document.css("[name=take]")}
    assert list(boxes) == ["axis/12", "axis/180"]
    assert all(each.text() for each in document.css(".suggestions .why"))
    send = table.chief.form_of(page)
    assert "ticked" in send(400, take=[]).lower()
    assert "Order received: 12" in send(take=[boxes["axis/12"]])
    (change,) = LexborHTMLParser(table.falke.get("map/suggest/").content).css(".suggestions a")
    assert "Order received: 180 – Discreet" in table.falke.send(change.attributes["href"], posture="discreet")
    assert "not one of your formations" in table.graf.send("map/suggest/", take=[boxes["axis/180"]])
    table.umpire.send("desk/publish/")
    assert orders_of() == {"axis/12": "", "axis/180": ""}


@pytest.mark.slow
def test_an_officer_hands_over_and_is_not_nagged(table):
    table.graf.send("map/computer/", 400, formations=["axis/180"])
    table.graf.get("staff/powers/computer-side/", 403)
    assert "The computer takes the place of Graf" in table.graf.send("map/computer/", formations=["axis/12"])
    assert "left to the computer" in table.graf.read("")
    table.tick()
    to_do = table.graf.read("")
    assert "(by the computer)" in to_do
    assert "Without an order" not in to_do
    assert "Its orders for your side: 1" in table.falke.read("")
    assert "Formations still without an order, in all: 1" in table.chief.read("")
    assert "by the computer" not in table.stavka.read("") + table.stavka.read("staff/")
    table.umpire.send("desk/lock/")
    assert "only the umpire can change this now" in table.graf.send("map/computer/", 400, formations=[])
    table.umpire.send("desk/publish/")
    assert "The computer's reasons" in table.graf.read("reports/bbcode/")
    assert "by the computer" not in table.orlov.read("reports/")
    assert "Graf takes over from the computer" in table.graf.send("map/computer/", formations=[])


@pytest.mark.slow
def test_it_takes_what_no_one_plays_as_players_come_and_go(table):
    def played():
        return [key for key, each in table.position.formations.items() if each.computer]

    table.stavka.send("staff/powers/computer-unplayed/", side="allies")
    assert played() == ["allies/54"]
    assert "is now to take 1 Minsk" in table.stavka.send("map/computer/", aim="take\t1", level="easy")
    with store.writing("club") as journal:
        token = invitations.invite(journal, "officer", "allies", "Petrov")
    accounts.create_person("petrov", "a long password")
    invitations.accept(token, accounts.find_person("petrov"))
    assert played() == []
    table.umpire.send("people/orlov/remove/")
    assert played() == ["allies/53"]


@pytest.mark.slow
def test_one_player_who_is_ready_is_enough_against_the_computer(table):
    table.umpire.send("desk/schedule/", early="on")
    table.umpire.send("desk/powers/computer-officer/", officer="axis/Graf")
    keep_only("umpire", "falke", "graf")
    table.falke.send("", ready="yes")
    assert table.tick() == "1941-11-01"
    table.umpire.send("desk/powers/computer-side/", side="allies")
    assert [table.tick(), table.tick()] == ["1941-11-15"] * 2
    assert orders_of() == dict.fromkeys(["axis/12", "allies/53", "allies/54"], "computer")


@pytest.mark.slow
def test_its_thinking_holds_up_no_request_and_no_other_campaign(table, clock, monkeypatch):
    table.umpire.send("desk/schedule/", **SUNDAY)
    table.umpire.send("desk/powers/computer-side/", side="allies")
    store.create("other", parse_position(TOML))
    with store.writing("other") as journal:
        seats.take_charge(journal, accounts.find_person("umpire"))
    table.umpire.send("/c/2/desk/schedule/", **SUNDAY)
    begun, may_finish, done = threading.Event(), threading.Event(), threading.Event()
    suggest, start = computer.suggest, thinking.start

    def slowly(seen, **more):
        begun.set()
        assert may_finish.wait(60)
        return suggest(seen, **more)

    monkeypatch.setattr(computer, "suggest", slowly)
    monkeypatch.setattr(
        thinking, "start", lambda *given: start(*given[:2], lambda: (given[2](), done.set())) if given[1] else None
    )
    clock(14)
    assert scheduler.run_due(background=True)
    assert begun.wait(60)
    assert [str(each.turn) for each in Schedule.objects.order_by("campaign")] == ["1941-11-01", "1941-11-15"]
    assert "too late" in table.falke.send("map/text/", 400, text="180 - Brave - C - Hold")
    may_finish.set()
    assert done.wait(60)
    assert orders_of() == {"allies/53": "computer", "allies/54": "computer"}
    assert "locked" not in table.falke.read("records/journal/")


@pytest.mark.slow
@pytest.mark.parametrize("handed", ["unplayed", "side"])
def test_a_staff_stays_in_command_unless_it_hands_over_the_whole_side(empty_site, handed):
    table = Table(edited(("[regions]", '[settings]\nby_dice = ["unpicked"]\n[regions]')))
    table.umpire.send("desk/schedule/", early="on")
    keep_only("umpire", "chief", "stavka")
    stays = handed == "unplayed"
    table.chief.send("staff/powers/computer-unplayed/", side="axis")
    table.stavka.send(f"staff/powers/computer-{handed}/", side="allies")
    assert ("It does not wait for you" in table.stavka.read("")) != stays
    table.chief.send("map/text/", text="180 heroic A 2")
    table.stavka.send("map/text/", text="53 heroic A hold")
    table.chief.send("", ready="yes")
    assert (table.tick() == "1941-11-01") == stays
    if stays:
        table.stavka.send("", ready="yes")
        table.tick()
    assert "Pick it to play, or leave it to the dice" in table.chief.read("")
    table.chief.send("battles/2-1/pick/")
    table.chief.send("battles/2-1/report/", winner="axis", lost0=100, lost1=400)
    assert any(battle.sheet.id == "2-1" for battle in table.position.battles) == stays


@pytest.mark.slow
def test_two_players_with_computer_comrades_play_ten_turns_of_europe_with_no_umpire(empty_site, tmp_path):
    store.create("club", read_example("europe-1941"))
    with store.writing("club") as journal:
        store.use_power(journal, "setting", "Two of us", name="by_dice", value="all")
        officers = {side: next(f.officer for f in view(journal.position, side).formations.values()) for side in SIDES}
        for side in SIDES:
            accounts.create_person(side, "a long password")
        seats.take_charge(journal, accounts.find_person("axis"), "axis")
        Seat.objects.update(role="staff", officer=officers["axis"])
        seats.add_seat(journal, accounts.find_person("allies"), role="staff", side="allies", officer=officers["allies"])
    Schedule.objects.update(early=True)
    players = {side: Visitor(side) for side in SIDES}
    for side, player in players.items():
        player.send("staff/powers/computer-unplayed/", side=side)
        player.send("staff/powers/computer-level/", side=side, level="easy")  # the quickest
    players["allies"].send("battles/preference/", preference="computer")

    for _ in range(30):  # a player is asked again when a battle gives a formation back
        for side, player in players.items():
            if text := "\n".join(order["text"] for order in api(side, "/suggestions")["orders"]):
                assert api(side, "/orders", text=text)["refused"] == []
            player.send("", ready="yes")
        assert scheduler.run_due()
        if str(Schedule.objects.get().turn) == "1941-11-15":
            break

    with store.writing("club") as journal:
        turns = [journal.outcome_of(each) for each in journal.entries("advance")]
        rolled = journal.entries("result")
        (tmp_path / "all.zip").write_bytes(store.export(journal))
    assert len(turns) == 10
    assert not any(turn.refused or any(turn.absent) for turn in turns)
    assert {(order.side, order.source) for turn in turns for order in turn.orders} == {
        (side, source) for side in SIDES for source in ("", "computer")
    }
    assert len(rolled) >= 10
    assert all(each.facts["by_dice"] for each in rolled)
    store.restore(tmp_path / "all.zip", name="copy")  # which checks every roll
