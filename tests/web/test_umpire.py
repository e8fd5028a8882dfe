import re

import pytest

from etatmajor import store
from etatmajor.store.club import accounts, campaigns, invitations
from etatmajor.store.powers import POWERS
from tests.campaign.front import edited
from tests.web.table import Table, Visitor

VALUES = {
    "move": {"region": "1"},
    "create": {"side": "axis", "formation": 7, "size": 1000},
    "reinforce": {"points": -100},
    "split": {"number": 7, "size": 500},
    "rename": {"number": 7},
    "evacuate": {"region": "3"},
    "enter-war": {"regions": "Berne"},
    "turn-name": {"name": "Typhon"},
    "holiday": {"first": "2026-12-20", "last": "2027-01-03"},
    "officer-add": {"name": "Huber"},
    "officer-promote": {"rank": 3},
    "officer-replace": {"name": "Huber"},
    "battle-title": {"title": "CMRT"},
}
REFUSED = {
    "merge": "two formations",
    "divert": "not at sea",
    "allot": "0 replacement points",
    "officer-recall": "is not excused",
    **{f"computer-return-{what}": "not been handed to the computer" for what in ("formation", "officer", "side")},
}


@pytest.mark.parametrize("kind", [kind for kind in POWERS if kind != "setting"])
@pytest.mark.slow
def test_every_power_is_a_form_and_can_be_undone(table, kind):
    table.fight()
    assert f"/desk/powers/{kind}/" in table.umpire.get("desk/").content.decode()
    before, values = table.position, {"formation": "allies/54"} if kind in ("split", "merge") else {}
    values |= VALUES.get(kind, {"points": 5} if kind == "allot" else {"into": "allies/54"} if kind == "merge" else {})
    page = table.umpire.send(f"desk/powers/{kind}/", 400 if kind in REFUSED else 200, reason="a test", **values)
    assert REFUSED.get(kind, "Reason: a test") in page
    if kind not in REFUSED:
        assert "The umpire undoes this" in table.umpire.send("desk/undo/")
    assert table.position == before


@pytest.mark.slow
def test_preview_publish_overrule_and_roll_back(table):
    table.falke.send("map/text/", text="180 - Prudente - A - 2")
    table.umpire.send("desk/orders/", side="allies", text="53 - Héroïque - A - Non", reason="by telephone")
    assert "Orders given: 2 of 4" in table.umpire.read("desk/")
    assert "Axis 180 withdraws" in table.umpire.read("desk/preview/")
    publish, undo = table.umpire.open_form("desk/publish/"), table.umpire.open_form("desk/undo/")
    other_tab = table.umpire.open_form("desk/publish/")
    assert publish() == publish()
    assert "The open turn is that of 15 November 1941" in other_tab(400)
    assert "has changed since" in undo(400)
    table.umpire.send("desk/overrule/", formation="axis/180", verdict="fights", when="again", reason="x")
    assert table.position.battles
    table.umpire.send("desk/rollback/", entry="1", reason="x")
    assert str(table.position.date) == "1941-11-01"


@pytest.mark.slow
def test_a_playing_umpire_is_asked_first_and_both_sides_are_told(empty_site, clock):
    table = Table(umpire_plays="axis")
    table.orlov.send("map/text/", text="53 - Courageuse - A - 3")
    assert "Brave" not in table.umpire.read("desk/")
    assert "See both sides?" in table.umpire.read("desk/preview/")
    assert "Brave – A – 3" in table.umpire.send("desk/preview/", reason="a doubt")
    assert "looks at the whole campaign. Reason: a doubt" in table.orlov.read("")
    clock(1.1 / 24)
    assert "See both sides?" in table.umpire.read("desk/preview/")


@pytest.mark.slow
def test_an_umpire_of_a_front_gets_its_business(table):
    table.fight()
    for front, battles in (("east-centre", 1), ("south", 0)):
        with store.writing("club") as journal:
            link = f"/join/{invitations.invite(journal, 'umpire', '', front=front)}/"
        other = Visitor()
        other.send(link, name=front, password="a long password")
        assert other.read("desk/").count("Battle 2-1") == battles
        assert "Your powers cover the whole campaign" in other.read("desk/")
        assert "Battle 2-1" in other.read("desk/?all")
    assert "south becomes a neutral umpire" in table.orlov.read("")


@pytest.mark.slow
def test_the_staff_assigns_its_own_formations_only(table):
    table.chief.send("staff/powers/assign/", formation="axis/12", officer="axis/Falke", reason="x")
    assert "12 1k 6 Brest" in table.falke.read("")
    table.chief.send("staff/powers/assign/", 400, formation="allies/53", reason="x")
    table.chief.get("staff/powers/disband/", 404)
    table.falke.get("staff/", 403)


@pytest.mark.slow
def test_spectators(table):
    table.fight()
    assert "Sign in" in table.stranger.read("")
    table.umpire.send("desk/schedule/", public="on")
    assert "Battle 2-1: 2 Saint-Lô" in table.stranger.read("")
    assert "data-formation" not in table.stranger.get("map/pieces.json").json()["plaques"]
    table.umpire.send("battles/2-1/settle/", winner="axis", lost0=333, lost1=0)
    assert "Saint-Lô Won by Axis" in table.stranger.read("battles/")
    assert "333" not in table.stranger.read("battles/settled/1941-11-01/2-1/")
    assert "Heroic" not in table.stranger.read("reports/")
    table.umpire.send("desk/powers/end/")
    assert "Order: Heroic – A – 2" in table.stranger.read("reports/")
    assert "Falke" in table.orlov.read("records/officers/")


@pytest.mark.slow
def test_the_figures_of_the_rules_change_together_in_either_direction(table):
    for stack, passing in ((12_000, 15_000), (4000, 5000)):
        table.umpire.send("desk/figures/", stack_limit=stack, passing_limit=passing, compare_strengths="on", reason="x")
        settings = table.position.settings
        assert (settings.stack_limit, settings.passing_limit, settings.compare_strengths) == (stack, passing, True)
    table.umpire.send("desk/figures/", 400, air_range=5, stack_limit=1000, reason="below a stack on the map")
    assert table.position.settings.air_range == 2


@pytest.mark.slow
def test_objectives_replacements_and_a_last_day_are_set_without_a_file(table):
    values = {"end_date": "1941-11-14", "replacements.axis": 300, "objective": "2", "worth": 4}
    table.umpire.send("desk/victory/", reason="x", **values)
    table.umpire.send("desk/publish/")
    page = table.chief.read("")
    assert "Allies: score 4" in page
    assert "300 replacement points" in page
    assert "End the campaign" in table.umpire.read("desk/")
    table.umpire.send("desk/victory/", reason="x", **{"objectives.2": "", "end_date": ""})
    assert (table.position.settings.objectives, table.position.settings.end_date) == ({}, None)
    table.umpire.send("desk/powers/end/")
    assert "Winner of the campaign: Allies" in table.falke.read("map/")


@pytest.mark.slow
def test_a_forums_times_are_read_in_the_zone_of_the_deadlines(table):
    table.umpire.send("desk/schedule/", timezone="Europe/Paris")
    topic = "Ordres\npar Falke » 24 févr. 2026, 21:03\n180 - Héroïque - A - 2\nHaut\n"
    assert "Falke 24 February 2026, 20:03 UTC" in table.umpire.send("desk/paste/", side="axis", text=topic)


@pytest.mark.slow
def test_several_officers_are_invited_at_once_and_the_staff_sees_only_its_own(empty_site):
    table = Table(edited(('"Orlov"', '"Zhukov"')))
    page = table.umpire.send(
        "people/invite/officers/", officers=["allies/Zhukov", "allies/Petrov"], name="Huber", side="axis"
    )
    assert page.count("/join/") == 3
    assert "Officer · Allies · Zhukov http://" in page
    waiting = table.chief.read("people/")
    assert ("Huber" in waiting, "Zhukov" in waiting) == (True, False)
    table.chief.send("people/invite/officers/", 400, officers=["allies/Petrov"])
    table.chief.send("people/invite/officers/", name="Spy", side="allies")
    assert "Officer · Axis · Spy" in table.umpire.read("people/")
    assert "not of the side" in table.umpire.send("people/invite/staff/", 400, side="axis", officer="allies/Petrov")


@pytest.mark.slow
def test_a_restored_copy_does_not_share_cached_pages_with_its_original(table, tmp_path):
    table.fight()
    with store.writing("club") as journal:
        (tmp_path / "club.zip").write_bytes(store.export(journal))
    campaigns.adopt(accounts.find_person("umpire"), store.restore(tmp_path / "club.zip", name="copy"))
    for number in (1, 2):
        page = table.umpire.get(f"/c/{number}/").content.decode()
        assert set(re.findall(r"/c/(\d)/reports/\?turn=", page)) == {str(number)}


def test_a_post_is_struck_out_once_and_can_be_picked_again_after_an_undo(table):
    table.falke.send("map/text/", text="180 brave A 6")
    table.falke.send("map/text/", text="180 brave A 2")
    one, other = (table.umpire.open_form("desk/withdraw/") for _ in range(2))
    one(reason="x")
    assert "already struck out" in other(reason="y")
    with store.reading("club") as journal:
        assert len(journal.entries("withdraw")) == 1
    left = table.umpire.read("desk/withdraw/")
    assert ("180 brave A 6" in left, "180 brave A 2" in left) == (True, False)
    table.umpire.send("desk/undo/")
    assert "180 brave A 2" in table.umpire.read("desk/withdraw/")


def test_a_form_that_is_sent_after_the_hour_of_seeing_both_sides_is_kept(empty_site, clock):
    table = Table(umpire_plays="axis")
    umpire = table.umpire
    umpire.send("desk/unveil/", reason="x")
    orders, pasted = umpire.open_form("desk/orders/"), umpire.open_form("desk/paste/")
    clock(1.1 / 24)
    assert "You no longer see both sides" in pasted(403, side="allies", text="53 brave A 3", show="")
    assert "53 brave A 3" in orders(403, side="allies", text="53 brave A 3", reason="by telephone")
    assert "has not been sent yet" in umpire.form_of(umpire.last)(reason="again")
    assert "Brave – A – 3" not in table.orlov.read("")
    assert "Order received: 53 – Brave – A – 3" in umpire.form_of(umpire.last)()
