"""C35: turns of any length, new types, names, colours and kinds of battle sheet."""

import datetime

import pytest

from etatmajor import InputError
from etatmajor.campaign import view
from etatmajor.campaign.model.calendar import next_turn, turns_until
from etatmajor.campaign.model.standings import lasting
from etatmajor.formats.campaign import parse_position, position_to_toml
from etatmajor.formats.campaign.stored import position_from_stored, position_to_stored
from etatmajor.reports.campaign import draw_map, report_document, view_json
from etatmajor.reports.campaign.map.style import side_colours
from etatmajor.reports.campaign.sheets import commanders_sheet
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language
from etatmajor.reports.markdown import to_markdown
from tests.campaign.front import TOML, turn, with_settings

ATTACK = {"axis": "180 - Héroïque - A - 2", "allies": "53 - Héroïque - A - Non"}


CLUB = with_settings(
    'turn_days = 7\nmanoeuvre = { "Horse guns" = 3 }\nflying_types = ["horse guns"]\nsheet = "tabletop"\n'
    'colours = { axis = "Vert" }\nmissions = { meeting = "Free-for-all" }',
    ("1941-11-01", "1944-06-27"),
    ('type = "infantry", size = 2000, region = 1', 'type = "horse guns", size = 125, region = 1, name = "Blitz"'),
)


@pytest.mark.parametrize(
    ("code", "days", "name"),
    [
        ("en", 7, "27 June – 3 July 1944"),
        ("en", 1, "27 June 1944"),
        ("fr", 3, "27 – 29 juin 1944"),
        ("es", 7, "27 de junio – 3 de julio de 1944"),
    ],
)
def test_a_turn_is_named_by_its_days(code, days, name):
    position = parse_position(CLUB.replace("turn_days = 7", f"turn_days = {days}"))
    assert Wording(view(position), Language(code)).open_turn() == name


@pytest.mark.parametrize("days", [None, 1, 7, 30])
def test_turns_are_counted_as_they_are_played(days):
    first = date = datetime.date(1943, 12, 15)
    for count in range(1, 30):
        assert turns_until(first, date, days) == count == turns_until(first, date - datetime.timedelta(1), days) + 1
        date = next_turn(date, days)


def test_a_game_of_three_weekly_turns_ends_on_its_twenty_first_day():
    assert lasting(parse_position(CLUB), 3).settings.end_date == datetime.date(1944, 7, 17)


def test_all_of_it_is_written_stored_and_read_back():
    position = turn(CLUB, **ATTACK).position
    horse = position.formations["axis/180"]
    assert (horse.type, horse.men, horse.name, position.settings.flying_types) == (
        "Horse guns",
        63,
        "Blitz",
        (horse.type,),
    )
    assert parse_position(position_to_toml(position)) == position == position_from_stored(position_to_stored(position))


def test_a_name_is_shown_to_its_side_alone():
    outcome = turn(CLUB, **ATTACK)
    for side, shown in (("axis", True), (None, True), ("allies", False)):
        seen = view(outcome, side)
        texts = [to_markdown(report_document(seen)), str(view_json(seen))]
        assert ["Blitz" in text for text in texts] == [shown, shown]


def test_a_counter_has_its_own_type_its_size_in_full_and_its_colour():
    picture = draw_map(view(parse_position(CLUB)))
    assert [each in picture for each in (">HOR<", ">125<", ">2k<", "#3d7a3a", "0.125")] == [True] * 4 + [False]


@pytest.mark.parametrize(
    ("sides", "counters"),
    [
        (("axis", "allies"), ["#34495e", "#f0a92b"]),
        (("Rouge", "Bleu"), ["#b3261e", "#2456a6"]),
        (("north", "Azul"), ["#f0a92b", "#2456a6"]),
        (("Yellow", "south"), ["#e8c227", "#34495e"]),
    ],
)
def test_a_side_named_after_a_colour_has_it(sides, counters):
    position = parse_position(TOML.replace("axis", sides[0]).replace("allies", sides[1]))
    assert [each.counter for each in side_colours(view(position)).values()] == counters


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ("", "CMBB, quick battle of 25 turns, to be set up with 35", "table"),
        ('sheet = "combat-mission-later"', "Combat Mission, quick battle of 25 minutes", "CMBB"),
        ('sheet = "tabletop"', "A table of 180 × 120 cm, or about 6 × 4 feet", "quick battle"),
        ('sheet = "tabletop"\ntable_turns = [5, 8]', "8 turns; mission: the attacker must take ground", "password"),
        (
            'sheet = "tabletop"\ntitles = [{ name = "Flames of War" }]\nmissions = { reconnaissance = "Breakthrough" }',
            "Flames of War, 6 turns; mission: Breakthrough",
            "Map",
        ),
    ],
)
def test_a_sheet_speaks_of_the_game_that_is_played(settings, said, unsaid):
    seen = view(turn(with_settings(settings), **ATTACK))
    text = to_markdown(commanders_sheet(seen.battles[0], Wording(seen, Language())))
    assert (said in text, unsaid in text) == (True, False)


def test_every_fault_is_named_at_once():
    settings = """
turn_days = 0
manoeuvre = { infantery = 2, Armoured = 2, ski = 2, SKI = 3 }
men_percent = { camel = 80 }
flying_types = ["gliders"]
colours = { axis = "rouje", russia = "red" }
sheet = "chess"
missions = { ambush = "Trap" }"""
    with pytest.raises(InputError) as refused:
        parse_position(with_settings(settings, ("1941-11-01", "1941-11-02")))
    said = str(refused.value)
    causes = ["turn_days", "too like infantry", "too like armoured", "too like ski", "no type camel", "gliders"]
    causes += ["rouje is not a colour", "unknown side russia", "chess", "ambush"]
    assert ([cause for cause in causes if cause not in said], len(refused.value.problems)) == ([], len(causes))
