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


DOUBT = f"taken for 212, passing over “{ATTACK}”: it repeats an order that had been replaced"


@pytest.mark.slow
def test_a_doubt_reaches_the_output_and_only_its_sides_report(cli):
    Path("topic").write_text(f"{HOLD}\n{ATTACK}\n{HOLD}", encoding="utf-8")
    command = ("campaign", "resolve", SAMPLES / "position.toml", "--orders", "axis=topic")
    assert DOUBT in json.loads(cli(*command, "--json").stdout)["warnings"][0]["message"]
    assert " ".join(cli(*command, "--report", "out").stdout.split()).count(DOUBT) == 1
    told = [side for side in ("axis", "allies") if DOUBT in Path("out", side, "report.md").read_text(encoding="utf-8")]
    assert told == ["axis"]


def test_a_repeat_in_a_later_file_is_pointed_out_until_the_turn_is_played(post, cli):
    post(HOLD)
    post(ATTACK)
    Path("topic").write_text(HOLD, encoding="utf-8")
    for command in (("post", "club", "--side", "axis", "topic"), ("status", "club"), ("advance", "club")):
        assert DOUBT in " ".join(cli("campaign", *command).stdout.split())
    shown = [
        json.loads(cli("campaign", "show", "club", "--side", side, "--json").stdout) for side in ("axis", "allies")
    ]
    assert [len(each["warnings"]) for each in shown] == [1, 0]


def test_a_plain_correction_is_not_doubted_when_its_topic_comes_again(post):
    topic = phpbb(("Tournepic", HOLD), ("Tournepic", ATTACK))
    post(topic)
    assert [order.doubt for order in post("Page 1\n\n" + topic).orders] == [None]


GROWING = {
    "dated": lambda more: phpbb(("Tournepic", HOLD), ("Tournepic", ATTACK), *more),
    "relative": lambda more: phpbb(
        ("Tournepic", HOLD, "il y a 2 minutes"), ("Tournepic", ATTACK, "à l’instant"), *more
    ),
    "undated": lambda more: "\n".join([HOLD, ATTACK, *(text for _, text, *_ in more)]),
}
VOIDING = {
    "has left the campaign": lambda journal: store.use_power(journal, "officer-remove", "r", officer="axis/Tournepic"),
    "has left": lambda journal: store.use_power(journal, "officer-replace", "r", officer="axis/Tournepic", name="Neuf"),
    "has struck out": lambda journal: store.withdraw_post(journal, journal.entries("post")[0].number, "r"),
}


@pytest.mark.parametrize("topic", GROWING)
@pytest.mark.parametrize("cause", VOIDING)
def test_a_void_order_stays_void(post, topic, cause):
    post(GROWING[topic]([]))
    with store.writing("club", "umpire") as journal:
        VOIDING[cause](journal)
    status = post(GROWING[topic]([("Brumelin", "116 brave A 21", "à l’instant")]))
    assert texts(status) == ["116 brave A 21"]
    assert {each.text for each in status.refused if cause in str(each.cause)} == {HOLD, ATTACK}
    with store.writing("club", "umpire") as journal:
        assert [order.text for order in store.enter_orders(journal, "axis", read(ATTACK), "r")] == [ATTACK]


@pytest.mark.parametrize("replaced", [False, True])
def test_a_void_order_stays_void_though_its_date_and_its_line_move(post, replaced):
    post(phpbb(("Tournepic", HOLD, "il y a 2 minutes")))
    with store.writing("club", "umpire") as journal:
        if replaced:
            store.enter_orders(journal, "axis", read(RETREAT), "r")
        else:
            VOIDING["has struck out"](journal)
    assert texts(post("Page 1\n" + phpbb(("Tournepic", HOLD, "il y a 30 minutes")))) == [RETREAT] * replaced


def test_a_struck_order_can_be_posted_anew(post):
    post(phpbb(("Tournepic", HOLD)))
    with store.writing("club", "umpire") as journal:
        VOIDING["has struck out"](journal)
    assert texts(post(phpbb(("Tournepic", HOLD), ("Tournepic", f"Si :\n{HOLD}", "à l’instant")))) == [HOLD]


def test_a_former_officers_post_is_refused_the_first_time_too(post):
    with store.writing("club", "umpire") as journal:
        VOIDING["has left"](journal)
    assert texts(post(phpbb(("Neuf", HOLD), ("Tournepic", ATTACK)))) == [HOLD]


@pytest.mark.parametrize("topic", GROWING)
def test_the_umpires_correction_outlasts_the_topic(post, topic):
    post(GROWING[topic]([]))
    with store.writing("club", "umpire") as journal:
        store.enter_orders(journal, "axis", read(RETREAT), "r")
    assert texts(post(GROWING[topic]([]))) == [RETREAT]


def test_the_order_of_a_removed_officer_in_a_longer_export(cli):
    small = SAMPLES.with_name("faults") / "small"
    cli("campaign", "create", "club", "--from", small / "position.toml")
    cli("campaign", "post", "club", "--side", "axis", small / "topic-1.json")
    with store.writing("club", "umpire") as journal:
        store.use_power(journal, "officer-remove", "gone", officer="axis/Weiss")
    cli("campaign", "post", "club", "--side", "axis", small / "topic-2.json")
    with store.reading("club") as journal:
        assert [order.number for order in store.status(journal, "axis").orders] == [180]
