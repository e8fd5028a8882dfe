"""Invitations, password links, and what ends when a player is removed."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from django.test import override_settings

from etatmajor import store
from etatmajor.store.club import accounts, invitations
from etatmajor.store.club.models import Delivery, Invitation, Seat, Webhook, Work
from etatmajor.store.club.news import outbox
from etatmajor.store.database import connected, data_folder, migrate
from etatmajor.store.documents import storage
from etatmajor.store.documents.rosters import SavedRoster
from tests.web.table import Table, Visitor
from tests.web.test_format_1 import FIXTURES
from tests.web.test_messages import HOOK, announce, press_test, set_hook

pytestmark = pytest.mark.slow

JOURNAL = "records/journal/"


def join(link, name, status=200):
    (newcomer := Visitor()).send(link, status, name=name, password="a long password")
    return newcomer


def link_from(visitor, path, **fields):
    visitor.send(path, **fields)
    return visitor.link()


def is_live(link):
    return Visitor().client.get(link).status_code == 200


@pytest.fixture
def playing(empty_site):
    """The umpire plays the axis, and is seeing both sides."""
    table = Table(umpire_plays="axis")
    table.umpire.send("desk/unveil/", reason="a doubt")
    return table


def test_a_removed_member_of_the_staff_keeps_nothing(table, discord, smtp, clock):
    set_hook(table)
    set_hook(table, HOOK.replace("secret", "other"), "allies")
    join(link_from(table.chief, "people/invite/officers/", name="Friend"), "friend")
    own = link_from(table.chief, "people/invite/officers/", name="Huber")
    others = link_from(table.umpire, "people/invite/staff/", side="axis")
    table.umpire.send("desk/schedule/", deadline="2026-03-15T21:00")
    discord.script["secret"], smtp.script["chief"] = [(500, {})], ["451 Later"]
    table.tick()
    outbox.send_due()
    api = {"Authorization": f"Bearer {accounts.new_api_token(accounts.find_person('chief'))}"}

    warned = table.umpire.read("people/chief/remove/")
    for effect in ("Huber — Made by chief", "webhook of Axis is removed", "keep their places: friend"):
        assert effect in warned
    table.umpire.send("people/chief/remove/")
    announce(table, "later news")
    clock(1)
    outbox.send_due()
    assert ({name for name, _ in discord.taken}, "chief" in dict(smtp.taken)) == ({"other"}, False)
    assert (is_live(own), is_live(others)) == (False, True)
    assert b"VEVENT" not in table.stranger.get("/calendar/calendar-chief.ics").content
    assert table.stranger.client.get("/api/campaigns/1", headers=api).status_code == 404
    told = table.falke.read(JOURNAL)
    assert ("chief loses its place" in told, "webhook of Axis is removed" in told) == (True, True)
    assert "chief" not in table.orlov.read(JOURNAL)


def test_a_password_link_ends_with_its_maker_and_with_its_makers_right(table):
    second = join(link_from(table.umpire, "people/invite/umpire/"), "second")
    falkes, grafs, orlovs = (link_from(second, f"people/{name}/password/") for name in ("falke", "graf", "orlov"))
    assert "second makes a link to change the password of orlov" in table.stavka.read(JOURNAL)
    assert not is_live(re.sub(r"/\d+_", "/1_", falkes)) and not is_live(re.sub(r"/\d+_", "/", falkes))
    accounts.make_admin("graf")
    table.umpire.send("people/orlov/remove/")
    assert [is_live(link) for link in (falkes, grafs, orlovs)] == [True, False, False]
    assert "made password links for: falke, graf, orlov." in table.umpire.read("people/second/remove/")
    table.umpire.send("people/second/remove/")
    assert not is_live(falkes)


@pytest.mark.parametrize("removed", ["falke", "orlov"])
def test_a_removed_commander_loses_the_battles_rosters(table, removed):
    with store.writing("club") as journal:
        store.use_power(journal, "setting", "a test", name="on_the_table", value="true")
    table.fight()
    table.falke.send("battles/2-1/table/")
    work = Work.objects.get()
    table.umpire.send(f"people/{removed}/remove/")
    new = Work.objects.get()
    for token in (work.token, work.read_token, work.write_token):
        assert getattr(table, removed).client.get(f"/skirmish/{token}/").status_code != 200
    assert work.token.encode() not in getattr(table, removed).get("/skirmish/").content
    other = table.orlov if removed == "falke" else table.falke
    assert new.write_token.encode() in other.get("battles/2-1/table/").content
    other.get(f"/skirmish/{new.write_token}/")


def test_a_playing_umpire_has_no_hand_on_the_enemys_webhook(playing, discord):
    set_hook(playing, side="allies")
    for _ in ("with sight of both sides", "and after the end"):
        assert b"webhooks/123" not in playing.umpire.get("people/webhooks/").content
        playing.umpire.send("people/webhooks/", allies=HOOK.replace("secret", "mine"))
        assert "no webhook to test" in press_test(playing.umpire, "allies")
        assert (Webhook.objects.get().url, discord.calls) == (HOOK, [])
        with store.writing("club") as journal:
            journal.state.books.ended or store.use_power(journal, "end")


@pytest.mark.parametrize("ended", [False, True])
def test_a_playing_umpires_guest_on_the_other_side_is_announced(playing, ended):
    if ended:  # which shows everything, and can be undone
        playing.umpire.send("desk/powers/end/")
    first, second = (link_from(playing.umpire, "people/invite/staff/", side="allies") for _ in range(2))
    playing.umpire.send("people/invite/umpire/")
    join(first, "mole")
    told = playing.orlov.read(JOURNAL)
    assert "umpire, who plays for Axis, makes an invitation to join Allies" in told
    assert "umpire, who plays for Axis, invites a neutral umpire" in told
    assert "mole joins Allies, on an invitation from umpire, who plays for Axis" in told
    assert "from a player who is not on that side" in playing.stavka.read("people/")
    playing.stavka.send("people/invite/cancel/")
    assert not is_live(second)


def test_a_playing_umpire_resets_passwords_on_his_own_side_and_is_told_why_not_the_enemys(playing):
    page = playing.umpire.get("people/").content.decode()
    assert ("falke/password" in page, "orlov/password" in page, "for an opponent" in page) == (True, False, True)
    assert playing.umpire.read("people/orlov/password/", 403) == playing.umpire.read("people/nobody/password/", 403)
    Seat.objects.update(unveiled_until=None)
    Visitor().send(link_from(playing.umpire, "people/falke/password/"), password="another long one")
    Visitor().send("/sign-in/", username="falke", password="another long one")


def test_invitations_name_their_makers_and_are_cancelled_one_by_one(table):
    huber, weiss = (link_from(table.chief, "people/invite/officers/", name=name) for name in ("Huber", "Weiss"))
    staff = link_from(table.umpire, "people/invite/staff/", side="axis")
    page = table.chief.read("people/")
    assert ("Huber Made by chief." in page, "Staff · Axis Made by umpire." in page) == (True, True)
    (address, _) = re.findall(r'href="([^"]+only=\w+)"', table.chief.get("people/").content.decode())
    table.stavka.send(address)
    assert is_live(huber)
    table.chief.send(address)
    assert [is_live(link) for link in (huber, weiss, staff)] == [False, True, True]
    cancel_all = table.chief.open_form("people/invite/cancel/")
    later = link_from(table.umpire, "people/invite/officers/", name="Later", side="axis")
    cancel_all()
    assert [is_live(link) for link in (weiss, staff, later)] == [False, True, True]


@pytest.mark.parametrize(("page", "fields"), [("officers", {"name": "Huber"}), ("staff", {}), ("umpire", {})])
def test_reloading_the_links_shows_them_again_and_makes_no_more(table, page, fields):
    send, links = table.umpire.open_form(f"people/invite/{page}/"), set()
    for _ in range(2):
        send(side="axis", **fields)
        links.add(table.umpire.link())
    assert (list(map(is_live, links)), Invitation.objects.count()) == ([True], 1)


def test_an_officer_never_has_two_live_links(table):
    links = [link_from(table.umpire, "people/invite/officers/", officers="allies/Petrov") for _ in range(2)]
    assert "a new link replaces the old one" in table.stavka.read("people/invite/officers/")
    links.append(link_from(table.umpire, "people/invite/staff/", side="allies", officer="allies/Petrov"))
    assert "already invited someone" in table.stavka.send("people/invite/officers/", 400, officers="allies/Petrov")
    assert [is_live(link) for link in links] == [False, False, True]


def test_a_new_officer_cannot_take_a_name_that_is_in_use(table):
    assert "already plays the officer" in table.chief.send("people/invite/officers/", 400, name=" FÂLKE ")
    assert "already an officer named Petrov" in table.stavka.send("people/invite/officers/", 400, name="petrov")
    table.umpire.send("desk/powers/officer-remove/", officer="axis/Graf", reason="x")  # the account stays
    assert "already plays the officer" in table.chief.send("people/invite/officers/", 400, name="Graf")
    assert "needs a side" in table.umpire.send("people/invite/officers/", 400, name="Huber")
    assert Invitation.objects.count() == 0


def test_an_invitation_is_of_no_use_once_its_officer_is_played_or_gone(table):
    link = link_from(table.umpire, "people/invite/officers/", officers="allies/Petrov")
    Seat.objects.filter(person__key="stavka").update(officer="Petrov")
    join(link, "second", 400)
    Seat.objects.filter(person__key="stavka").update(officer="")
    table.umpire.send("desk/powers/officer-remove/", officer="allies/Petrov", reason="x")
    assert "no longer in the campaign" in Visitor().send(link, 400, name="second", password="a long password")


@pytest.mark.parametrize(
    ("site", "warned"),
    [
        ("http://127.0.0.1:8000", True),
        ("http://localhost", True),
        ("http://[::1]:80", True),
        ("http://localhost.org", False),
    ],
)
def test_a_link_that_works_only_on_this_computer_says_so(table, site, warned):
    work = storage.create(accounts.find_person("falke"), "Zug", SavedRoster({}))
    with override_settings(SITE_URL=site):
        pages = [
            table.umpire.send("people/invite/officers/", officers="allies/Petrov", name="Huber", side="axis"),
            table.umpire.send("people/graf/password/"),
            table.falke.send(f"/skirmish/{work.token}/manage/", shared="on"),
            table.falke.read("/account/"),
        ]
    assert [page.count("works only on this computer") for page in pages] == [warned] * 4


def test_a_new_officer_is_added_with_no_empty_reason_and_a_spent_link_leads_home(table):
    assert "Reason" not in table.chief.send("people/invite/officers/", name="Huber")
    newcomer = join(link := table.chief.link(), "huber")
    assert "if you have already joined, your campaign is on the home page" in newcomer.read(link, 400)


def test_what_the_first_release_stored_ends_with_anyone_who_could_have_made_it(clock):
    shutil.copy(FIXTURES / "site.sqlite3", path := data_folder() / "etatmajor.sqlite3")
    waiting = [(0, "json://localhost"), (0, "json://removed"), (1, "chief@example.org"), (1, "removed@example.org")]
    with closing(sqlite3.connect(path)) as old, old:
        old.executemany(
            "INSERT INTO club_delivery (by_mail, address, subject, body, attempts, due) "
            "VALUES (?, ?, 'club', 'News\nhttp://testserver/c/1/', 1, '2026-03-02 12:00:00')",
            waiting,
        )
    with connected():
        migrate()
    assert sorted(Delivery.objects.values_list("address", flat=True)) == ["chief@example.org", "json://localhost"]
    umpire = Visitor("umpire")
    assert ["maker is not known" in umpire.read(page) for page in ("people/", "people/webhooks/")] == [True, True]
    for name in ("stavka", "graf"):
        umpire.send(f"people/{name}/remove/")
    assert Webhook.objects.count() == 1
    umpire.send("people/chief/remove/")
    assert (Webhook.objects.count(), Delivery.objects.count(), is_live("/join/an-invitation/")) == (0, 0, True)
    with store.writing("club") as journal:
        join_link = f"/join/{invitations.invite(journal, 'umpire', 'allies')}/"
    second = join(join_link, "second")
    assert "second joins Allies, on an invitation whose maker is not known" in second.read(JOURNAL)
    umpire.send("people/second/remove/")
    assert not is_live("/join/an-invitation/")
