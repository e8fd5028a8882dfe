"""A page that waits must not stop waiting because the wait ended while the page was being made."""

from itertools import count

import pytest
from django.db import connection, transaction

from etatmajor.store.club import joining
from tests.web.table import text_of
from tests.web.test_by_dice import playing
from tests.web.test_joining import Club

pytestmark = pytest.mark.slow


def interrupted(visitor, path, change):
    """The page, again and again, with the change made just before each of its queries in turn."""
    for moment in count():
        queries = count()

        def interrupt(execute, *query, queries=queries, moment=moment):
            if next(queries) == moment:
                change()
            return execute(*query)

        with transaction.atomic(), connection.execute_wrapper(interrupt):
            page = visitor.get(path)
            was_changed = next(queries) > moment
            transaction.set_rollback(True)
        if not was_changed:
            return
        yield page


def polls(page):
    return b'<meta name="poll"' in page.content


def get_ready(table):
    table.umpire.send("desk/schedule/", early="on")
    for player in (table.graf, table.chief, table.orlov, table.stavka, table.falke):
        assert not polls(table.graf.get(""))
        player.send("", ready="yes")


@pytest.fixture
def club_with_ann(empty_site):
    club = Club()
    return club, club.join("Ann", "axis")


def test_the_last_player_to_be_ready_gets_the_new_turn_or_a_page_that_waits_for_it(table):
    get_ready(table)
    seen = {
        ("The last turn" in text_of(page), "being resolved" in text_of(page), polls(page))
        for page in interrupted(table.falke, "", table.tick)
    }
    assert seen == {(True, False, False), (False, True, True), (False, False, True)}


@pytest.mark.parametrize("waits", ["true", "false"])
def test_a_player_whom_a_roll_leaves_unready_is_told_so_or_gets_a_page_that_waits(empty_site, waits):
    table = playing(f'by_dice = ["unpicked"]\nwait_for_battles = {waits}')
    table.fight()
    table.tick()
    get_ready(table)
    assert polls(table.falke.last)
    seen = {("not ready after all" in text_of(page), polls(page)) for page in interrupted(table.falke, "", table.tick)}
    assert seen == {(True, True), (False, False)}


def test_no_page_polls_for_a_battle_that_is_being_played(empty_site):
    table = playing('by_dice = ["agreed"]\nwait_for_battles = true')
    table.fight()
    get_ready(table)
    assert not polls(table.falke.last)


def test_the_front_page_does_not_keep_saying_that_the_turn_is_coming(table):
    get_ready(table)
    table.graf.get("/")
    table.falke.send("")
    assert "being resolved" not in table.graf.read("/")


def test_a_newcomer_gets_the_campaign_or_a_page_that_waits_for_it(club_with_ann):
    club, ann = club_with_ann
    waiting, start = ann.last.wsgi_request.path, club.umpire.open_form("people/link/start/")
    seen = {(page.wsgi_request.path, polls(page)) for page in interrupted(ann, club.link, start)}
    assert seen == {("/c/1/", False), (waiting, True)}


def test_a_newcomer_who_is_seated_while_withdrawing_is_not_told_that_he_has_withdrawn(club_with_ann, monkeypatch):
    club, ann = club_with_ann
    withdraw = joining.withdraw
    monkeypatch.setattr(joining, "withdraw", lambda request: club.start() and withdraw(request))
    page = ann.form_of(ann.last)()
    assert ("Your formations" in page, "have withdrawn" in page) == (True, False)
