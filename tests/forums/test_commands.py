import datetime
import json
from pathlib import Path

import pytest

from etatmajor import store
from etatmajor.store import journal as journals
from tests.forums.forum import ATTACK, HOLD, NOW, SAMPLES, phpbb, read

RETREAT = "212 – Discrète – A – 45"


def test_resolve_warns_of_another_author(cli):
    Path("topic").write_text(phpbb(("Brumelin", ATTACK)), encoding="utf-8")
    command = ("campaign", "resolve", SAMPLES / "position.toml", "--orders", "axis=topic")
    message = "it was posted by Brumelin, but the officer of 212 is Tournepic"
    assert json.loads(cli(*command, "--json").stdout)["warnings"] == [
        {"side": "axis", "line": 7, "message": message, "text": ATTACK}
    ]
    assert message in cli(*command).stdout
    cli("campaign", "create", "club", "--from", SAMPLES / "position.toml")
    assert message in cli("campaign", "post", "club", "--side", "axis", "topic").stdout


@pytest.fixture
def post(cli, monkeypatch):
    """Post a text, an hour after the last. Gives the side's status."""
    now = [NOW]
    monkeypatch.setattr(journals, "now", lambda: now[0])
    cli("campaign", "create", "club", "--from", SAMPLES / "position.toml")

    def post(text):
        now[0] += datetime.timedelta(hours=1)
        with store.writing("club", "umpire") as journal:
            store.post(journal, "axis", read(text, now[0]))
        with store.reading("club") as journal:
            return store.status(journal, "axis")

    return post


def texts(status):
    return [order.text for order in status.orders]


@pytest.mark.parametrize("date", ["3 nov. 2025 09:05", "il y a 5 minutes", "Aujourd’hui à 11:30", "3 nov. 2030 09:05"])
def test_a_topic_posted_again_changes_nothing(post, date):
    topic = phpbb(("Tournepic", HOLD, date), ("Brumelin", "116 brave A 21\n12 brave A 99", date))
    post(topic)
    corrected = post(ATTACK)
    again = post(topic)
    assert texts(again) == ["116 brave A 21", ATTACK]
    assert (again.orders, again.refused) == (corrected.orders, corrected.refused)


def test_a_topics_times_sit_among_those_of_posting(post):
    post("116 brave A 21")
    status = post(phpbb(("Tournepic", HOLD, "Hier à 9:00"), ("Grisemine", "12 brave A 21", "il y a 5 minutes")))
    assert [order.number for order in status.orders] == [212, 116, 12]


def test_a_later_post_wins_even_if_it_goes_back_to_the_first_order(post):
    post(phpbb(("Tournepic", HOLD), ("Tournepic", ATTACK)))
    assert texts(post(phpbb(("Tournepic", HOLD, "4 nov. 2025 09:05")))) == [HOLD]


def test_the_last_of_several_orders_of_one_day_wins(post):
    first, second = (f"Date;Ordre\n2025-11-03;{HOLD}", f"\n2025-11-03;{ATTACK}\n2025-11-03;{HOLD}")
    post(first)
    assert texts(post(first + second)) == [HOLD]


def test_an_edited_post_replaces_its_old_text(post):
    old = phpbb(("Tournepic", f"Bonjour,\nvoici :\n{HOLD}"))
    post(old)
    assert texts(post(phpbb(("Tournepic", ATTACK)))) == [ATTACK]
    assert texts(post(old)) == [ATTACK]


def test_an_outdated_order_is_pointed_out(post, cli):
    post(ATTACK)
    Path("topic").write_text(phpbb(("Tournepic", HOLD)), encoding="utf-8")
    assert (
        f"a later order stands in its place: {ATTACK}"
        in cli("campaign", "post", "club", "--side", "axis", "topic").stdout
    )


def test_last_turns_orders_do_not_run_again(post, cli):
    first = ("Ferrebouc", "53 brave A Non")
    post(phpbb(first))
    cli("campaign", "advance", "club")
    status = post(phpbb(first, ("Tournepic", RETREAT)))
    assert texts(status) == [RETREAT]
    assert [str(each.cause) for each in status.refused] == ["this order was already posted, for the turn of 1944-08-01"]
