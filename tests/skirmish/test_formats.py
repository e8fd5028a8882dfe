import copy
import json
import random
from dataclasses import fields

import pytest

from etatmajor import InputError
from etatmajor.core.dice import RandomDice
from etatmajor.formats.examples import example_names
from etatmajor.formats.skirmish import (
    parse_roster,
    read_example,
    read_roster,
    roster_from_data,
    roster_to_data,
    roster_to_toml,
)
from etatmajor.formats.skirmish.settings import SETTINGS, rules_template
from etatmajor.reports.language import Language
from etatmajor.reports.skirmish import check_document, draw_roster
from etatmajor.skirmish import Settings, Weapon, check, morale_phase, split, take_casualties
from etatmajor.skirmish.settings import STAND_INS
from tests.skirmish.tables import refusal


def crew(*rows, head="", more=""):
    figures = "".join(f"  {row},\n" for row in rows)
    return f'morale = 17\n{head}\n[units.u]\nside = "axis"\nkind = "crew"\n{more}\nfigures = [\n{figures}]\n'


def figures(*rows, **options):
    return parse_roster(crew(*rows, **options)).units["u"].figures


@pytest.mark.parametrize("name", example_names("skirmish"))
def test_examples_are_sound_and_survive_a_save(name):
    roster = read_example(name)
    assert check(roster).warnings == ()
    assert parse_roster(roster_to_toml(roster)) == roster


def test_the_village_shows_each_way_to_be_dispersed():
    found = check(read_example("village"))
    causes = {cause.about: cause.code for unit in found.units.values() for cause in unit.breaks.values()}
    assert causes == {"able/I": "wall", "able/J": "wall", "baker/H": "inside", "gruppe1/J": "screen"}


def mid_battle():
    head = '[weapons]\nhmg = { power = [6, 6, 5], heavy = false }\n"a \\"b\\"" = { power = [1, 2, 3] }\n'
    text = roster_to_toml(read_example("village")) + head + "[settings]\ntest_dice = 3\nlink_distance = 5.5\n"
    roster = split(morale_phase(parse_roster(text), RandomDice(1)).roster, "able").roster
    return take_casualties(roster, "able-b", 1).roster


def test_a_battle_survives_a_save_as_toml_and_as_json():
    roster = mid_battle()
    assert parse_roster(roster_to_toml(roster)) == roster
    assert roster_from_data(json.loads(json.dumps(roster_to_data(roster)))) == roster


@pytest.mark.parametrize(
    "row",
    [
        '"3 regular riflemen"',
        '"3 × Regular rifle"',
        '"3x regulars with rifles"',
        '"3 fusiliers réguliers"',
        '"3 fusileros regulares"',
        '"3 regulares con fusil"',
        '{ count = 3, type = "Régulier", weapon = "Fusil" }',
        '{ count = "3", type = "2", weapon = "rifle" }',
    ],
)
def test_one_row_stands_for_several_figures(row):
    assert figures(row) == figures(*(f'{{ id = "{name}", type = 2, weapon = "rifle" }}' for name in "ABC"))


def test_phrases_know_long_words_and_the_rosters_own_weapons():
    rows = ['"2 no combatientes"', '"vétéran avec pistolet-mitrailleur"', '"1 novice Flamers"']
    found = figures(*rows, head="[weapons]\nflamer = { power = [8, 0, 0] }")
    assert [(figure.type, figure.weapon) for figure in found] == [(0, None), (0, None), (3, "smg"), (1, "flamer")]


def test_counted_figures_get_free_ids_and_their_own_points():
    rows = ["{ count = 2, type = 0, at = [[0, 0], [1, 0]] }", '{ id = "B", type = 0, at = [2, 0] }']
    found = figures(*rows, '{ id = "R", count = 2, type = 0, at = [[3, 0], [4, 0]] }')
    assert [(figure.id, figure.at[0]) for figure in found] == [("A", 0), ("C", 1), ("B", 2), ("R1", 3), ("R2", 4)]


@pytest.mark.parametrize(
    ("nation", "splits"), [("USA", True), ("Alemán", True), ("allemande", True), ("Polish", False)]
)
def test_nations_are_known_in_three_languages(nation, splits):
    text = crew('"10 veteran riflemen"', more=f'nation = "{nation}"').replace("crew", "Escuadra")
    found = check(parse_roster(text))
    assert (found.units["u"].can_split, found.warnings) == (splits, ())


def test_slips_that_could_pass_for_other_words_get_a_warning():
    rows = ['"9 veteran riflemen"', '{ id = "Z", weapon = "rifle", will = 5, skills = { rifel = 3, smg = 19 } }']
    found = check(parse_roster(crew(*rows, more='nation = "germna"').replace("crew", "squad")))
    assert [(told.about, told.facts["guess"]) for told in found.warnings] == [("u", "german"), ("u/Z", "rifle")]


def test_an_empty_name_is_no_name():
    row = '"2 non-combatants"'
    assert parse_roster(crew(row, head='title = ""', more='name = " "\nnation = ""')) == parse_roster(crew(row))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, encoding):
    text = crew('{ id = "Núñez", type = "vétéran", weapon = "rifle" }')
    (tmp_path / "r.toml").write_bytes(text.replace('"axis"', "“axis”").replace("\n", "\r\n").encode(encoding))
    assert read_roster(tmp_path / "r.toml") == parse_roster(text)


def test_all_errors_come_at_once_with_line_unit_figure_and_rule():
    text = crew(
        '{ id = "Weber", type = "vetran", weapon = "rifel" },  # a brace { in a comment',
        "5",
        '{ id = "Weber", type = 2, weapon = "hmg", morale = 31 }',
        '"3 regular mortars"',
        '{ id = "Lang", weapon = "smg", skills = { smg = 3 }, helmet = true }',
    ).replace("crew", "squad")
    with pytest.raises(InputError) as caught:
        parse_roster(text)
    assert [
        (found.line, found.place.removeprefix("units.u.figures"), found.rule) for found in caught.value.problems
    ] == [
        (8, ".Weber.type", "K1"),
        (8, ".Weber.weapon", "K2"),
        (9, "[2]", "K1"),
        (10, ".Weber.morale", "K1"),
        (10, ".Weber.id", "K1"),
        (10, ".Weber.weapon", "K3"),
        (11, "[4].weapon", "K3"),
        (12, ".Lang.helmet", "K1"),
        (12, ".Lang", "K13"),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("morale = 17", "there is no unit"),
        (crew(), "1 to 100 figures"),
        (crew('"60 regular riflemen"', '"60 regular riflemen"'), "1 to 100 figures"),
        (crew('"7 elite riflemen"'), 'as in "7 regular riflemen"'),
        (crew("{ type = 0 }"), "id is missing"),
        (crew('{ id = "A", weapon = "smg" }'), "type is missing"),
        (crew('{ id = "A", type = true }'), "not true"),
        (crew('{ id = "A", type = 0, at = [nan, 0] }'), "expected a number"),
        (crew('{ id = "A", type = 0, at = [2e6, 0] }'), "within 1000000 m"),
        (crew("{ count = 2, type = 0, at = [0, 0] }"), "expected 2 points"),
        (crew('{ id = "A", type = 0, wounds = 4, casualty = false }'), "every wound box"),
        (crew('{ id = "A", will = 6, morale = 17 }'), "gives a morale of 18"),
        (crew('{ id = "A", will = 6, weapon = "smg" }'), "at least one combat skill"),
        (crew('{ id = "A", will = 6, weapon = "smg", type = 1, skills = { smg = 19 } }'), "the type veteran"),
        (crew('{ id = "A", will = 6, weapon = "smg", skills = { smg = 19, subfusil = 3 } }'), "given twice"),
        (crew('"1 non-combatant"', more="morale = 0").replace("morale = 17", ""), "from 1 to 30"),
        (crew('"1 non-combatant"', more='half_of = "x"'), "splits.x is missing"),
        (crew('"1 non-combatant"', head="[settings]\nregular_skill = 19"), "cannot be above"),
        (crew('"1 non-combatant"', head="[settings]\nfire_divisor = 0"), "from 1 to 99, not 0 (K4)"),
        (crew('"1 non-combatant"', head="[weapons]\nrifle = { power = [1, 2] }"), "three numbers"),
        (crew('"1 non-combatant"', head='[[obstacles]]\nkind = "wood"\noutline = [[0, 0], [1, 1], [2, 2]]'), "nothing"),
    ],
)
def test_one_mistake_gets_one_error(text, words):
    (line,) = refusal(parse_roster, text)
    assert words in line


def test_absurd_rosters_are_refused():
    def crowd(units, row):
        return {"morale": 9, "units": {str(n): {"side": "a", "kind": "crew", "figures": [row]} for n in range(units)}}

    assert refusal(roster_from_data, crowd(5000, "100 non-combatants")) == ["a roster has at most 10000 figures"]
    row = {"count": 100, "type": 0, "at": [[n, 0] for n in range(100)]}
    assert refusal(roster_from_data, crowd(21, row)) == ["there are too many very large units to check their links"]
    assert refusal(parse_roster, "#" * 3_000_001) == ["the file is larger than the limit of 3 MB"]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: data["units"].pop("able-a"), "needs two half-squads"),
        (lambda data: data["units"]["able-a"]["figures"][0].update(id="F"), "have the id F"),
        (lambda data: data["splits"]["able"]["figures"].append("1 non-combatant"), "only its casualties"),
    ],
)
def test_a_broken_split_is_refused(damage, words):
    damage(data := roster_to_data(mid_battle()))
    assert words in refusal(roster_from_data, data)[0]


def test_every_setting_can_be_given_in_a_file():
    assert set(SETTINGS) == {field.name for field in fields(Settings)} - {"weapons", "confirmed"}


def test_one_file_replaces_every_stand_in_and_wins_over_the_roster(tmp_path):
    text = crew('"1 veteran rifleman"', head="[weapons]\nrifle = { power = [9, 9, 9] }\nbow = { power = [1, 1, 0] }")
    assert parse_roster(text).settings.stands_in("wound_boxes")
    (tmp_path / "roster.toml").write_text(text, encoding="utf-8")
    (tmp_path / "rules.toml").write_text(rules_template().replace("[2, 2, 1]", "[3, 2, 2]"), encoding="utf-8")
    roster = read_roster(tmp_path / "roster.toml", rules=tmp_path / "rules.toml")
    settings = parse_roster(roster_to_toml(roster)).settings
    assert (settings.weapons["rifle"], settings.weapons["bow"]) == (Weapon((3, 2, 2)), Weapon((1, 1, 0)))
    assert not settings.stands_in(*STAND_INS)
    assert not any(weapon.stand_in for weapon in settings.weapons.values())


def test_errors_in_both_files_come_together(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.toml").write_text(crew("{ type = 0 }"), encoding="utf-8")
    (tmp_path / "rules.toml").write_text("[settings]\nwound_box = 3", encoding="utf-8")
    lines = refusal(read_roster, "r.toml", rules="rules.toml")
    assert [line.partition(",")[0] for line in lines] == ["rules.toml", "r.toml"]


def slots(data):
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from slots(data[key])


@pytest.mark.slow
def test_a_damaged_roster_is_refused_cleanly_or_plays():
    clean, refused = roster_to_data(mid_battle()), 0
    junk = [
        0,
        -1,
        3,
        2.5,
        10**30,
        float("inf"),
        True,
        "",
        "A",
        "able",
        "squad",
        "x" * 400,
        [],
        [[]],
        [1, 2],
        {},
        {"": 1},
    ]
    for seed in range(300):
        chance, data = random.Random(seed), copy.deepcopy(clean)
        holder, key = chance.choice([slot for slot in slots(data) if isinstance(slot[1], str) or chance.random() < 0.2])
        if chance.random() < 0.3:
            del holder[key]
        else:
            holder[key] = chance.choice(junk)
        try:
            roster = roster_from_data(data)
        except InputError:
            refused += 1
            continue
        assert parse_roster(roster_to_toml(roster)) == roster
        assert check_document(roster, check(roster), language=Language())
        assert seed % 10 or draw_roster(roster)
    assert 100 < refused < 280
