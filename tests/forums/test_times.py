import datetime
import os
from dataclasses import replace

import pytest

from etatmajor.campaign import Settings
from etatmajor.core.errors import InputError
from etatmajor.formats.campaign import read_orders
from tests.forums.forum import ATTACK, HOLD, NOW, POSITION, phpbb, standing, times

PARIS = replace(POSITION, settings=Settings(timezone="Europe/Paris"))


def dated(*dates):
    return phpbb(*((f"Joueur {index}", ATTACK, date) for index, date in enumerate(dates)))


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("mar. 4 mars 2025 21:07", "2025-03-04 21:07"),
        ("Mar 4 Nov - 2:12", "2025-11-04 02:12"),
        ("Dim 8 Oct - 12:02", "2023-10-08 12:02"),
        ("Mar 4, 2025, 12:30am", "2025-03-04 00:30"),
        ("Monday, November 3rd, 2025 at 12:30 p.m.", "2025-11-03 12:30"),
        ("le 1er août 2025 à 9h05", "2025-08-01 09:05"),
        ("Ven 1 Aoû 2025 - 9:05", "2025-08-01 09:05"),
        ("sáb., 1 de noviembre de 2025, 09:05", "2025-11-01 09:05"),
        ("2025-11-03T09:05:00-05:00", "2025-11-03 14:05"),
        ("13/11/25 09:05", "2025-11-13 09:05"),
        ("11/13/2025 9:05 PM", "2025-11-13 21:05"),
        ("11/03/2025 9:05", "2025-11-03 09:05"),
        ("Hier à 23:10", "2025-11-16 23:10"),
        ("Aujourd’hui, 00:10", "2025-11-17 00:10"),
        ("Yesterday at 9:10 pm", "2025-11-16 21:10"),
        ("Hoy a las 7:10", "2025-11-17 07:10"),
        ("il y a 5 minutes", "2025-11-17 07:55"),
        ("il y a moins d’une minute", "2025-11-17 07:59"),
        ("an hour ago", "2025-11-17 07:00"),
        ("hace 2 días", "2025-11-15 08:00"),
    ],
)
def test_dates(written, time):
    assert times(dated(written)) == [time]


def test_a_topic_with_no_years_crosses_new_year():
    now = NOW.replace(2026, 1, 5)
    assert times(dated("Mar 30 Déc - 9:05", "2 Jan - 9:05"), now=now) == ["2025-12-30 09:05", "2026-01-02 09:05"]


def test_the_zone_is_the_pages_or_else_the_campaigns():
    topic = dated("3 juil. 2025 09:05")
    assert times(topic, position=PARIS) == ["2025-07-03 07:05"]
    assert times(topic + "All times are UTC-05:00", position=PARIS) == ["2025-07-03 14:05"]
    assert times(topic + "Heures au format UTC + 1 heure [ Heure d’été ]") == ["2025-07-03 07:05"]


def test_the_hour_that_comes_twice():
    topic = dated("26 oct. 2025 02:40", "26 oct. 2025 02:10")
    assert times(topic, position=PARIS) == ["2025-10-26 00:40", "2025-10-26 01:10"]


@pytest.mark.parametrize("now", [None, NOW, NOW.replace(1980)])
def test_a_recent_correction_wins_whatever_the_reference_time(now):
    topic = phpbb(
        ("Tournepic", HOLD, "3 nov. 2025 09:05"),
        ("Tournepic", HOLD, "Aujourd’hui à 23:00"),
        ("Tournepic", ATTACK, "il y a 5 minutes"),
    )
    assert [order.text for order in standing(topic, now=now)] == [ATTACK]


def test_discord_gives_no_day_for_today():
    assert times(f"A — Hier à 23:10\n{HOLD}\nB — 7:05\n{ATTACK}") == ["2025-11-16 23:10", "2025-11-17 07:05"]


def test_newest_first():
    dates = ["Hier à 9:00", "4 nov. 2025 09:05", "3 nov. 2025 09:05"]
    topic = phpbb(*(("Tournepic", text, date) for text, date in zip([ATTACK, HOLD, HOLD], dates, strict=True)))
    assert [order.text for order in standing(topic)] == [ATTACK]


def test_an_edit_on_discourse_does_not_move_a_post():
    topic = f"A | 2025-11-09 09:05:00 UTC | #1\n{HOLD}\nA | 2025-11-04 09:05:00 UTC | #2\n{ATTACK}"
    assert [order.text for order in standing(topic)] == [ATTACK]


def test_day_and_month_are_told_by_the_other_dates_or_refused():
    assert times(dated("11/03/2025 09:05", "11/04/2025 09:05")) == ["2025-11-03 09:05", "2025-11-04 09:05"]
    assert times(dated("11/03/2025 09:05", "12/03/2025 09:05")) == ["2025-03-11 09:05", "2025-03-12 09:05"]
    with pytest.raises(InputError, match="day or the month"):
        times(dated("03/04/2025 09:05", "04/03/2025 09:05"))


def test_yesterday_in_a_file_is_the_day_before_it_was_saved(tmp_path):
    (path := tmp_path / "topic.txt").write_text(dated("Hier à 23:10"), encoding="utf-8")
    os.utime(path, (NOW.timestamp(),) * 2)
    assert read_orders(path, "axis", POSITION)[0].time == datetime.datetime(2025, 11, 16, 23, 10, tzinfo=datetime.UTC)
