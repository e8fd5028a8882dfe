"""A campaign's settings, on the site."""

import datetime

import pytest

from etatmajor import store
from etatmajor.reports.campaign.keywords import SETTINGS
from etatmajor.reports.campaign.settings import LABELS
from tests.web.table import Table


def test_every_setting_has_a_name_in_words():
    assert LABELS.keys() == SETTINGS.keys()


def test_two_tabs_keep_both_changes_and_a_true_conflict_keeps_the_text(table):
    one, other, rival = (table.umpire.open_form("desk/figures/") for _ in range(3))
    one(absence_turns=9, reason="x")
    other(air_range=3, reason="x")
    assert "to “9”, so your “4” was not saved" in rival(400, absence_turns=4, extra_turns=1, reason="x")
    settings = table.position.settings
    assert (settings.absence_turns, settings.air_range, settings.extra_turns) == (9, 3, 10)
    table.umpire.form_of(table.umpire.last)()
    settings = table.position.settings
    assert (settings.absence_turns, settings.air_range, settings.extra_turns) == (4, 3, 1)


def test_a_page_left_open_keeps_an_objective_that_was_added_meanwhile(table):
    late = table.umpire.open_form("desk/victory/")
    page = table.umpire.send("desk/victory/", objective="2", worth=5, reason="x")
    assert "Score each turn for holding a region, 2 Saint-Lô: changed to 5" in page
    late(**{"replacements.axis": 10}, reason="x")
    assert (table.position.settings.objectives, table.position.settings.replacements) == ({"2": 5}, {"axis": 10})


def test_a_table_is_changed_entry_by_entry_as_release_1_0_sent_it(table):
    token = table.umpire.get("/").cookies["csrftoken"].value
    changes = [("manoeuvre", "{infantry = 2}"), ("manoeuvre", "{armoured = 5}"), ("manoeuvre.combined", "3")]
    for name, value in changes:
        sent = {"name": name, "value": value, "reason": "x", "csrfmiddlewaretoken": token}
        assert table.umpire.client.post("/c/1/desk/powers/setting/", sent).status_code == 302
    assert "infantry 2; combined arms 3; armoured 5; mechanised 4" in table.umpire.read("desk/powers/setting/")


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [
        ("sea_modifiers", {"sea_modifiers.arctic": "0 -1 2"}, {"arctic": (0, -1, 2)}),
        ("sea_modifiers", {"entry": "St. Lawrence", "value": "1, 1, 3"}, {"St. Lawrence": (1, 1, 3)}),
        ("sizes", {"entry": "Corps", "value": "9000"}, {"Corps": 9000}),
        ("timezone", {"timezone": "Europe/Paris"}, "Europe/Paris"),
        ("flying_types", {"flying_types": []}, ()),
        ("terrains", {"terrains": "open, Forêt, Steppe"}, ("open", "forest", "Steppe")),
        ("hazard_percent", {"hazard_percent": "0 0 0 5 10 20"}, (0, 0, 0, 5, 10, 20)),
    ],
)
def test_each_kind_of_setting_has_a_form(table, name, typed, expected):
    table.umpire.send(f"desk/settings/{name}/", reason="x", **typed)
    value = getattr(table.position.settings, name)
    assert expected.items() <= value.items() if isinstance(expected, dict) else value == expected


@pytest.mark.slow
def test_games_holidays_and_the_title_can_be_changed_and_taken_back(table):
    before = table.position
    table.umpire.send("desk/settings/titles/", name1="", name4="Red Thunder", since4="1944-06-22", reason="x")
    assert [each.name for each in table.position.settings.titles] == ["CMBO", "CMAK", "Red Thunder"]
    assert table.position.settings.titles[2].since == datetime.date(1944, 6, 22)
    table.umpire.send("desk/settings/titles/", name1="", name2="", name3="", reason="x")
    table.umpire.send("desk/powers/holiday/", first="2026-12-20", last="2027-01-03", reason="x")
    assert "2026-12-20 to 2027-01-03" in table.umpire.read("desk/settings/")
    table.umpire.send("desk/settings/holidays/", kept=[], reason="x")
    table.umpire.send("desk/settings/title/", title="1941", reason="x")
    assert table.position.title == "1941"
    table.umpire.send("desk/settings/title/", title="", reason="x")
    assert table.position == before


def test_a_playing_umpire_must_see_both_sides_to_lower_the_stacking_limit(empty_site):
    table = Table(umpire_plays="axis")
    for limit in (6999, 2500, 1):  # it would succeed, fail on the enemy's stack, and fail on all
        page = table.umpire.send("desk/figures/", 400, stack_limit=limit, reason="x")
        assert "needs an umpire who sees both sides" in page
        assert "3000" not in page
    table.umpire.send("desk/figures/", stack_limit=8000, reason="x")
    table.umpire.send("desk/unveil/", reason="x")
    page = table.umpire.send("desk/figures/", 400, stack_limit=2500, reason="x")
    assert "Allies 54: the stack in region 4 (54) has 3000 points" in page


def test_an_excuse_that_never_began_cannot_be_ended(table):
    assert "Falke is not excused" in table.chief.send("staff/powers/officer-recall/", 400, reason="x")
    with store.reading("club") as journal:
        assert journal.entries("officer-recall") == []
