"""C31: standing orders, from the line that gives one to the report that tells of it."""

from dataclasses import replace

import pytest

from etatmajor import InputError
from etatmajor.campaign import Order, Refusal, StandingOrder, check_order, resolve, view
from etatmajor.formats.campaign import parse_orders, parse_position, position_to_toml
from etatmajor.formats.campaign.stored import position_from_stored, position_to_stored
from etatmajor.reports.campaign import report_document, view_json
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.html import to_html
from etatmajor.reports.language import LANGUAGES, Language
from tests.campaign.front import edited, turn

# 1 — 2 — 3 — 4 — 5 — 6 Kiev — 7, with a way round 3 through 8 and 9. The allies own 6 and 7, and 10 is neutral.
ROAD = """\
format = 1
date = 1941-11-01

[regions]
1 = { owner = "axis", borders = [2, 10] }
2 = { owner = "axis", borders = [3, 8] }
3 = { owner = "axis", borders = [4] }
4 = { owner = "axis", borders = [5] }
5 = { owner = "axis", name = "Saint-Lô", borders = [6] }
6 = { owner = "allies", name = "Kiev", borders = [7] }
7 = { owner = "allies" }
8 = { owner = "axis", borders = [9] }
9 = { owner = "axis", borders = [4] }
10 = { owner = "neutral" }

[formations.axis]
180 = { type = "infantry", size = 2000, region = 1, officer = "Falke" }
12 = { type = "infantry", size = 2000, region = 9, officer = "Graf" }

[formations.allies]
53 = { type = "infantry", size = 2000, region = 7 }
"""
HOLDING = edited(('"Falke"', '"Falke", standing = { posture = "heroic", attitude = "C" }'), toml=ROAD)
MARCHING = edited(('attitude = "C"', 'attitude = "C", to = 5'), toml=HOLDING)


def read(line, toml=ROAD):
    position = parse_position(toml)
    (found,) = parse_orders(line, "axis", position)
    return found if isinstance(found, Refusal) else check_order(position, found) or found


def turns(toml, *orders):
    outcomes = []
    for text in orders:
        outcomes.append(turn(outcomes[-1].position if outcomes else toml, axis=text))
    return outcomes


def falke(outcome):
    return outcome.position.formations["axis/180"]


def told(outcome):
    return [ruling["message"] for ruling in view_json(view(outcome, "axis"))["rulings"] if ruling["rule"] == "C31"]


@pytest.mark.parametrize(
    ("words", "kind", "goal"),
    [
        ("Hold until further notice", "hold", None),
        ("hold, until I say otherwise", "hold", None),
        ("Non – jusqu'à nouvel ordre", "hold", None),
        ("Tenir jusqu’à nouvel ordre (le pont)", "hold", None),
        ("No - hasta nueva orden", "hold", None),
        ("Non, ordre permanent", "hold", None),
        ("March to Kiev", "march", "6"),
        ("march 5  # to the river", "march", "5"),
        ("Marche vers Saint-Lô", "march", "5"),
        ("marche jusqu'à st lo", "march", "5"),
        ("Marcha a 6 Kiev", "march", "6"),
        ("Kiev - until further notice", "march", "6"),
    ],
)
def test_a_line_gives_a_standing_order(words, kind, goal):
    order = read(f"180 - Héroïque - C - {words}")
    assert (order.standing, order.goal, order.posture) == (kind, goal, "heroic")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "line", ["180 - Brave - A - March to 5", "180 - Brave - C - Hold, standing", "180: cancel the standing order"]
)
def test_it_reads_back_as_it_is_written(language, line):
    words = Wording(view(parse_position(ROAD), "axis"), Language(language))
    assert read(line).standing
    assert read(words.order(read(line))).is_same(read(line))


def test_a_line_that_was_a_move_stays_one():
    toml = edited(("2 = { owner", '2 = { name = "Marche", owner'), toml=ROAD)
    for words in ("Marche - 3", "Marche vers 3", "Marche 3"):
        order = read(f"180 - Brave - C - {words}", toml)
        assert (order.to, order.standing) == (("2", "3"), "")
    assert "does not border" in str(read("180 - Brave - C - Marche - 5", toml).cause)
    assert read("180 - Brave - C - Marche vers 5", toml).goal == "5"
    assert read("180 - Brave - C - Hold (until further notice)").standing == ""


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("March to 7", "no route by land leads from 1 to 7 through your side's regions"),
        ("March to 10", "10 is neutral"),
        ("March to 1", "it is already in 1"),
        ("March to Kiew", "unknown region Kiew: did you mean Kiev?"),
        ("March to 2 - 3", "a standing order is either to hold, or to march by land to one region"),
        ("Sea 5 until further notice", "a standing order is either to hold, or to march by land to one region"),
    ],
)
def test_a_bad_march_is_refused(words, cause):
    assert str(read(f"180 - Brave - C - {words}").cause) == cause


def test_a_march_goes_on_by_itself_and_then_holds():
    first, second, third = turns(ROAD, "180 - Brave - C - March to 5", "", "")
    assert [falke(each).region for each in (first, second, third)] == ["3", "5", "5"]
    assert told(second) == ["Axis 180 has arrived in 5 Saint-Lô, and holds there until further notice (C31)."]
    assert [(o.posture, o.to, o.source) for o in third.orders] == [("brave", (), "standing")]
    assert [each.participation["axis"] for each in (first, second)] == [("Falke",), ()]
    assert "March to 5 (standing order)" in to_html(report_document(view(second, "axis")), "")
    assert "standing" not in str(view_json(view(second, "allies")))


def test_a_march_stops_short_of_the_enemy_and_goes_on_once_the_way_is_clear():
    *_, last = turns(ROAD, "180 - Brave - C - March to Kiev", "", "")
    assert falke(last).region == "5"
    assert told(last) == ["Axis 180 halts its march in 5 Saint-Lô, short of the enemy in 6 Kiev (C31)."]
    assert falke(turn(replace(last.position, owners={**last.position.owners, "6": "axis"}))).region == "6"


@pytest.mark.parametrize(("enemy", "ends"), [("3", "8"), ("2", "1"), ("4", "3")])
def test_a_march_goes_round_an_enemy_if_it_can(enemy, ends):
    assert falke(turn(edited(("region = 7", f"region = {enemy}"), toml=MARCHING))).region == ends


def test_a_route_that_is_cut_is_told():
    outcome = turn(edited(('4 = { owner = "axis"', '4 = { owner = "allies"'), toml=MARCHING))
    assert (falke(outcome).region, falke(outcome).standing.to, outcome.refused) == ("1", "5", ())
    assert told(outcome) == ["Axis 180 has no friendly route left to 5 Saint-Lô, and waits for one to open (C31)."]


def test_it_is_never_dissolved_and_the_staff_is_told_after_six_turns():
    outcomes = turns(edited(('"Falke",', '"Falke", idle = 5,'), toml=HOLDING), *[""] * 7)
    assert list(outcomes[-1].position.formations) == ["allies/53", "axis/180"]
    assert [len(told(each)) for each in outcomes] == [0, 0, 0, 0, 0, 1, 0]
    assert "for 6 turns, with no word from its officer" in told(outcomes[5])[0]


def test_a_word_from_its_officer_starts_the_count_again():
    outcomes = turns(edited(("Graf", "Falke"), toml=HOLDING), "", "", "12 - Brave - C - Hold", "")
    assert [falke(each).standing.turns for each in outcomes] == [1, 2, 0, 1]
    assert outcomes[2].participation["axis"] == ("Falke",)


def test_an_ordinary_order_replaces_it_for_one_turn():
    first, second = turns(MARCHING, "180 - Cautious - A - Hold", "")
    assert [falke(each).region for each in (first, second)] == ["1", "3"]


@pytest.mark.parametrize(
    ("lines", "region", "standing"),
    [
        (["End standing order"], "1", None),
        (["End standing order", "Brave - C - 2"], "2", None),
        (["Brave - C - 2", "End standing order"], "2", None),
        (["Brave - A - March to 9", "End standing order"], "1", None),
        (["End standing order", "Brave - A - March to 9"], "8", StandingOrder("brave", "A", "9")),
        (["Brave - A - March to 9", "Brave - C - 2"], "2", StandingOrder("heroic", "C", "5")),
    ],
)
def test_ending_it_or_giving_another(lines, region, standing):
    outcome = turn(MARCHING, axis="\n".join(f"180 - {line}" for line in lines))
    assert (falke(outcome).region, falke(outcome).standing, outcome.refused) == (region, standing, ())


def test_it_waits_through_a_battle_in_which_it_can_be_ended():
    fight = turn(edited(("region = 7", "region = 2"), toml=HOLDING), allies="53 - Heroic - C - 1")
    assert fight.position.battles
    assert falke(turn(fight.position)).standing == falke(fight).standing
    assert falke(turn(fight.position, axis="180 - End standing order")).standing is None


def test_it_comes_last_in_processing_order():
    toml = edited(
        ("[regions]", "[settings]\nstack_limit = 2000\n[regions]"),
        ("to = 5", "to = 2"),
        ("12 = {", "200 = {"),
        toml=MARCHING,
    )
    outcome = turn(toml, axis="200 - Brave - C - 8 - 2")
    assert [outcome.position.formations[key].region for key in ("axis/180", "axis/200")] == ["1", "2"]


def test_a_typed_order_comes_before_a_standing_one_and_that_before_the_computer():
    computer = Order("axis", 180, "cautious", "A", ("2",), source="computer")
    assert [order.source for order in resolve(parse_position(HOLDING), [computer]).orders] == ["standing"]
    typed = Order("axis", 180, "brave", "A")
    assert resolve(parse_position(HOLDING), [typed, computer]).orders == (typed,)


def test_it_is_off_where_the_setting_is():
    toml = edited(("[regions]", "[settings]\nstanding_orders = false\n[regions]"), toml=MARCHING)
    outcome = turn(toml, axis="12 - Brave - C - March to 5")
    assert (falke(outcome).region, falke(outcome).idle) == ("1", 1)
    assert "without standing orders" in str(outcome.refused[0].cause)


def test_it_is_kept_in_files_and_in_the_store():
    position = turn(edited(('"Graf"', '"Graf", computer = true'), toml=MARCHING)).position
    assert position.formations["axis/180"].standing == StandingOrder("heroic", "C", "5", 1)
    assert parse_position(position_to_toml(position)) == position == position_from_stored(position_to_stored(position))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("to = 5", "to = 55"), "55"),
        (('posture = "heroic", ', ""), "posture"),
        (('180 = { type = "infantry"', '180 = { type = "territorial"'), "takes no orders"),
        (("[regions]", "[settings]\nstand_in_turns = 6\n[regions]"), "dissolved after 6"),
    ],
)
def test_a_bad_file_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        parse_position(edited(change, toml=MARCHING))
