"""C34: arrivals and briefings."""

import datetime

import pytest

from etatmajor import InputError
from etatmajor.campaign import view
from etatmajor.campaign.editing import books, computer, formations, scenario
from etatmajor.campaign.model.standings import open_books
from etatmajor.campaign.secrecy import public_view
from etatmajor.formats.campaign import parse_position, position_to_toml
from etatmajor.formats.campaign.position import parse_upload
from etatmajor.formats.campaign.stored import position_from_stored, position_to_stored
from etatmajor.reports.campaign import draw_map, report_document, view_json
from etatmajor.reports.campaign.briefing import briefing
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language
from etatmajor.reports.markdown import to_markdown
from tests.campaign.front import TOML, edited, turn

SCENARIO = f"""{TOML}
[settings]
objectives = {{ 2 = 5 }}
end_date = 1941-12-31
ends_by_itself = true

[arrivals.axis]
21 = {{ type = "armoured", size = 5000, region = 1, turn = 2, name = "Panzer", officer = "Rabe" }}
22 = {{ type = "infantry", size = 1000, region = 1, arrives = 1941-11-20 }}
23 = {{ type = "infantry", size = 1000, region = 7, turn = 3 }}

[briefings]
public = {{ en = "Winter is near.", fr = "L'hiver approche." }}
axis = \"\"\"
Take *Saint-Lô*,
and hold it.

Beware the snow.\"\"\"
"""


def told(outcome):
    return {r.about: r.facts.get("hindrance", "on") for r in outcome.rulings if r.rule == "C34"}


def test_each_arrives_for_its_turn_or_waits_for_room():
    first = turn(SCENARIO)
    assert told(first) == {"axis/21": "on", "axis/22": "full"}
    assert (first.position.formations["axis/21"].still, view(first, "axis").ready) == (
        0,
        ("axis/12", "axis/21", "axis/180"),
    )
    second = turn(first.position, "180 - Prudente - A - 6")
    assert (told(second), second.position.arrivals) == ({"axis/22": "on", "axis/23": "on"}, {})
    assert second.position.owners["7"] == "axis"
    assert [r.facts["region"] for r in second.rulings if r.code == "taken"] == ["7"]


def test_it_waits_while_the_enemy_is_there_or_the_region_is_neutral():
    toml = edited(("size = 1000, region = 1, arrives", "size = 1000, region = 5, arrives"), toml=SCENARIO)
    outcome = turn(toml, "180 - Héroïque - A - Non", "53 - Héroïque - A - 1")
    assert told(outcome) == {"axis/21": "enemy", "axis/22": "neutral"}
    assert "Axis 21 (Panzer) waits to arrive: the enemy is in 1 Minsk (C34)" in to_markdown(
        report_document(view(outcome, "axis"))
    )


def test_the_enemy_learns_nothing_of_them():
    plain = (
        SCENARIO.partition("[arrivals")[0]
        + '[briefings]\npublic = { en = "Winter is near.", fr = "L\'hiver approche." }'
    )
    later = SCENARIO.replace("turn = 2", "turn = 3").replace("1941-11-20", "1941-12-20")
    assert view(turn(later), "allies") == view(turn(plain), "allies")
    assert public_view(parse_position(later)) == public_view(parse_position(plain))
    assert set(view_json(view(parse_position(later), "axis"))["arrivals"]) == {"axis/21", "axis/22", "axis/23"}


def test_they_are_written_stored_and_read_back():
    position = turn(SCENARIO).position
    assert parse_position(position_to_toml(position)) == position == position_from_stored(position_to_stored(position))


def test_a_briefing_is_in_the_readers_language_or_else_in_any():
    seen = view(parse_position(SCENARIO), "axis")
    french, spanish = (to_markdown(briefing(Wording(seen, Language(code)))) for code in ("fr", "es"))
    assert ("hiver approche" in french, "Winter is near" in spanish) == (True, True)
    english = to_markdown(briefing(Wording(seen, Language())))
    for said in (
        r"Take \*Saint-Lô\*, and hold it." + "\n\nBeware",
        "2 Saint-Lô (+5)",
        "4 turns are left",
        "in 2 turns",
    ):
        assert said in english
    assert "objective, and its score" in draw_map(seen)


def test_the_umpires_changes_reach_those_that_are_to_come():
    position = parse_position(SCENARIO)
    campaign = books.Campaign(position, open_books(position))
    assert books.replace_officer(campaign, "axis/Rabe", "Adler").position.arrivals["axis/21"].officer == "Adler"
    handed = computer.hand_unplayed(campaign, "axis").position
    assert [each.computer for each in handed.arrivals.values()] == [False, True, True]
    with pytest.raises(InputError, match="already has a formation 21"):
        formations.rename(position, "axis/180", 21)


def test_moving_the_first_turn_moves_the_arrivals_and_the_end():
    moved = scenario.set_first_turn(parse_position(SCENARIO), datetime.date(1944, 6, 6), 7)
    assert [each.arrives.day for each in moved.arrivals.values()] == [13, 13, 20]
    assert moved.settings.end_date == datetime.date(1944, 7, 3)


def test_every_fault_of_a_scenario_is_named_at_once():
    broken = edited(
        ("1941-12-31", "1941-10-31"),
        ("region = 7, turn = 3", "region = 70, turn = 3"),
        ("22 = {", "180 = {"),
        ("5000, region = 1, turn = 2", "7001, region = 1"),
        ('fr = "L', 'de = "L'),
        ('axis = """', 'axes = """'),
        toml=SCENARIO,
    )
    with pytest.raises(InputError) as refused:
        parse_upload(broken.encode(), "s.toml")
    causes = ["last day is before the first", "no region 70", "already has a formation 180", "either the turn"]
    causes += ["could never arrive", "unknown key de", "did you mean axis"]
    assert ([each for each in causes if each not in str(refused.value)], len(refused.value.problems)) == ([], 7)
