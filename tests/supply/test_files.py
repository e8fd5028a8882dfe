"""Position files: errors, the ways that people type, and writing back."""

import random
import re
from dataclasses import fields, replace
from fractions import Fraction
from pathlib import Path

import pytest

from etatmajor import InputError
from etatmajor.formats.supply import parse_position, position_to_toml, read_example, read_position, write_position
from etatmajor.formats.supply.settings import settings_entries
from etatmajor.reports import svg
from etatmajor.reports.supply import draw_trace, trace_json
from etatmajor.reports.typeset import to_png
from etatmajor.supply import Settings, trace
from tests.cases import MARKER
from tests.formats.test_pictures import jpeg
from tests.supply.positions import COSTS, corridor, corridor_text, rail, random_position

CASES = [
    path for path in sorted((Path(__file__).parent / "cases").glob("*.toml")) if not path.name.startswith("refuse")
]
GOOD = corridor_text(
    'A = { hex = "10.12", re = 0.5, formation = "1 Bde" }\n'
    'HQ = { hex = "10.11", hq = { range = 4, mobility = "leg" } }',
    'Foe = { hex = "10.20" }',
    'sources = ["10.10"]\ngauges = ["narrow"]\ndumps = { "10.13" = 4 }',
    f'places.Town = "10.14"\nhexsides.river = [["10.15", "10.16"]]\nlines = [{rail(10, 12, "narrow")}]',
)
MAP = '[map]\nfirst = "1.1"\nlast = "4.4"\nlow_columns = "even"\nterrain = "open"\n'


def refusal(text, folder=None):
    with pytest.raises(InputError) as caught:
        parse_position(text, name="p.toml", folder=folder)
    return str(caught.value).split("\n")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('hex = "10.12"', "hex = 10.12", "units.A.hex: write a hex in quotes"),
        ('hex = "10.12"', 'hex = "1012"', "expected a hex such as 10.10, not 1012"),
        ('hex = "10.12"', 'hex = "10.3"', "hex 10.3 is off the map, which runs from 10.10 to 11.30"),
        ('hex = "10.12"', 'hex = "10.20"', "units.Foe: it shares 10.20 with an enemy, A"),
        ('hex = "10.12", ', "", "units.A: hex is missing"),
        ("re = 0.5", "rating = 6", "from 0 to 5, not 6 (S12)"),
        ("re = 0.5", "re = 0", "a size above 0"),
        ("re = 0.5", "re = nan", "a size above 0"),
        ("re = 0.5", 're = "1/0"', "a size above 0"),
        ("re = 0.5", 're = "1,000"', "a size above 0"),
        ("re = 0.5", 'mode = "stratt"', "did you mean strat?"),
        ("range = 4", "range = 1e9", "a number from 0 to 1000"),
        (', mobility = "leg"', "", "units.HQ.hq: mobility is missing"),
        ('hq = { range = 4, mobility = "leg" }', "hq = true", "units.HQ.hq: expected a table"),
        ('"10.11", hq', '"10.11", formation = "1 bde", hq', "1 bde is spelled 1 Bde elsewhere"),
        ("HQ = {", '"A " = {', "this name is given twice"),
        ('"10.13" = 4', "10.13 = 4", 'write the hex in quotes, as "45.29" = 4'),
        ('"10.13" = 4', '"10.13" = 4, "010.13" = 1', "hex 10.13 is given twice"),
        ('gauges = ["narrow"]', 'gauges = ["narow"]', "did you mean narrow?"),
        ('gauges = ["narrow"]', 'pins.A.hq = "HQ"', "A traces with 1 Bde: pin that (S9)"),
        ('gauges = ["narrow"]', 'pins."1 Bde".hq = "A"', "allies has no HQ named A"),
        ('gauges = ["narrow"]', 'pins.HQ = { hq = "HQ", railhead = "Town" }', "not both"),
        ('gauges = ["narrow"]', 'pins.HQ.dump = "Town"', "allies has no dump at 10.14"),
        ('["10.15", "10.16"]', '["10.15", "10.17"]', "hexes 10.15 and 10.17 do not touch; 10.15 touches 10.14, 10.16"),
        ('["10.15", "10.16"]', '["10.15"]', "expected two hexes"),
        ("hexsides.river", "hexsides.rivers", "rivers has no line in [costs]: did you mean river?"),
        ('gauges = ["narrow"]', 'stations = ["10.25"]', "the station at 10.25 is not on a railway (S16)"),
        ('gauges = ["narrow"]', 'stations = ["10.12"]', "the station at 10.12 is in no place"),
        ('gauges = ["narrow"]', 'ports."10.10" = { capacity = 4, hits = 5 }', "from 0 to 4"),
        ('gauges = ["narrow"]', "ports = { 10.10 = { capacity = 4 } }", "write the hex in quotes"),
        ('gauges = ["narrow"]', 'ports = { "10.10" = { capacity = 4 }, "010.10".capacity = 1 }', "given twice"),
        ("re = 0.5", "steps = 3, full_steps = 2", "it has 3 steps left, so it cannot have had only 2 (S15)"),
        ("range = 4", "nations = [], range = 4", "name at least one nation"),
        ('places.Town = "10.14"', 'bridged.river = "nne"', "nne has no line in [costs]"),
        ('places.Town = "10.14"', 'bridged = { river = "none", River = "stream" }', "this name is given twice"),
        ("format = 1", "settings.port_percent = [50]", "give 4 numbers, one for each hit"),
        ('kind = "rail"', 'kind = "road"', 'only a line of kind "rail" has a gauge'),
        ("open = { leg = 1,", "open = { leg = -1,", "costs.open.leg: expected a cost"),
        ("open = { leg = 1, track = 1, truck = 1 }", "open = 1", "costs.open: expected a table"),
        ('last = "11.30"', 'last = "9999.9999"', "the limit is 500000"),
        ('last = "11.30"', 'last = "11.9"', "first must have the lowest column and row"),
        ('low_columns = "even"', "", "map: low_columns is missing"),
        ('low_columns = "even"', 'low_columns = "even"\ntops = "pointy"', "takes right_rows"),
        ("format = 1", "format = 2", "newer etatmajor"),
        ("format = 1", "settings.attrition.3 = [1, 2]", "settings.attrition.3: this row needs 4 rolls"),
        ("format = 1", "settings.attrition.3 = [9, 8, 7, 6]", "must not go down"),
    ],
)
def test_one_mistake_is_one_problem_with_its_place(old, new, words):
    assert old in GOOD
    (line,) = refusal(GOOD.replace(old, new, 1))
    assert words in line
    assert re.match(r"p\.toml(, line \d+, |: format)", line)


def test_all_mistakes_come_at_once_in_the_order_of_the_file():
    text = (
        GOOD.replace("re = 0.5", 'colour = "red"').replace('"10.14"\n', '"10.99"\n').replace('"10.20" }', '"10.11" }')
    )
    assert [line.split(": ")[0].split(", ")[-1] for line in refusal(text)] == [
        "map.places.Town",
        "sides.allies.units.A.colour",
        "sides.axis.units.Foe",
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"10.12", re', '" 010,12 ", re'),
        ("re = 0.5", 're = "½"'),
        ("re = 0.5", 're = "0,5"'),
        ("leg = 1.5", 'leg = "1½"'),
        ("leg = 1.5", 'leg = "1 1/2"'),
        ('track = "no"', 'track = "No"'),
        ('"leg" }', '"Legs" }'),
        ('kind = "rail", gauge = "narrow"', 'kind = "Rail", gauge = "Narrow"'),
        ("hexsides.river", "hexsides.River"),
        ('"1 Bde"', "“1  Bde”"),
    ],
)
def test_other_ways_to_type_the_same_thing(old, new):
    assert old in GOOD
    assert parse_position(GOOD.replace(old, new, 1)) == parse_position(GOOD)


def test_a_decimal_cost_is_exact():
    assert parse_position(GOOD.replace("leg = 1.5", "leg = 0.1")).map.costs["hills"]["leg"] == Fraction(1, 10)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows(tmp_path, encoding):
    text = GOOD.replace("Foe", '"Méharistes"')
    (tmp_path / "p.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_position(tmp_path / "p.toml") == parse_position(text)


@pytest.mark.slow
def test_damaged_files_are_refused_cleanly_or_traced():
    rng, outcomes = random.Random(7), set()
    text = (
        GOOD + '[settings]\ndraw_range = 5\nattrition.1 = [2, 4, 6, 8]\n[sides.allies.pins]\nHQ = { railhead = "Town" }'
    )
    values = list(re.finditer(r'"[^"\n]*"|[\w.]+|\[[^\[\]\n]*\]|\{[^{}\n]*\}', text))
    junk = [
        "0",
        "-1",
        "1e400",
        "true",
        '""',
        '" "',
        "[]",
        "{}",
        "[[]]",
        '["x"]',
        "1941-06-15",
        "9" * 30,
        '"10.10"',
        "map",
        '"\\u0000"',
    ]
    for _ in range(600):
        value = rng.choice(values)
        try:
            outcomes.add(
                bool(
                    trace_json(
                        trace(parse_position(text[: value.start()] + rng.choice(junk) + text[value.end() :]), "allies")
                    )
                )
            )
        except InputError as error:
            outcomes.add(not str(error))
    assert outcomes == {True, False}


def test_what_is_written_reads_back_the_same():
    cases = [parse_position(path.read_text(encoding="utf-8").partition(MARKER)[0]) for path in CASES]
    odd = corridor('"a\\"b = {" = { hex = "10.10", re = "1/3" }', side="gauges = []")
    for position in [
        *cases,
        odd,
        read_example("levant-1941"),
        *(random_position(seed, pins=True) for seed in range(10)),
    ]:
        assert parse_position(position_to_toml(position)) == position


def test_every_setting_can_be_given_in_a_file():
    row = (5, 9)
    settings = Settings(
        ("leg",), Fraction(7, 3), "track", Fraction(3), 5, 10, 4, 2, (0, 2), dict.fromkeys(range(6), row)
    )
    settings = replace(settings, port_percent=(75, 50, 25, 0), port_points=Fraction(1, 2), refill_tokens=3)
    unchanged = {key: value for key, value in vars(settings).items() if value == getattr(Settings(), key)}
    others = {key: (*own[:-1], own[-1] - 1) if type(own) is tuple else own + 1 for key, own in unchanged.items()}
    settings = replace(settings, **others)
    assert settings_entries(settings).keys() == {field.name for field in fields(Settings)}
    assert parse_position(position_to_toml(replace(corridor(""), settings=settings))).settings == settings


def test_hexes_are_padded_as_first_is():
    text = MAP.replace('"1.1"', '"01.001"') + COSTS + '[sides.allies]\nsources = ["2.3"]'
    assert trace(parse_position(text), "allies").railheads == ("02.003",)


@pytest.mark.parametrize("map_file", [MAP + COSTS, MAP.removeprefix("[map]") + COSTS])
def test_a_map_in_its_own_file_stays_there(tmp_path, map_file):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/m.toml").write_text(map_file)
    (tmp_path / "p.toml").write_text("map = 'maps\\m.toml'\ncosts.open = { leg = 2, track = 2, truck = 2 }")
    position = read_position(tmp_path / "p.toml")
    assert (position.map.costs["open"]["leg"], position.map.costs["rough"]["truck"]) == (2, 4)

    write_position(position, turn := tmp_path / "turn 2/p.toml")
    assert 'map = "../maps/m.toml"' in turn.read_text()
    assert read_position(turn) == position

    painted = replace(position, map=replace(position.map, hexes={"1.1": "rough"}))
    write_position(painted, turn)
    assert read_position(turn) == painted


def test_the_errors_of_both_files_come_together(tmp_path):
    (tmp_path / "m.toml").write_text(MAP + 'places.Town = "9.9"' + COSTS)
    first, second = refusal('map = "m.toml"\n[sides.allies]\nsources = ["8.8"]', tmp_path)
    assert "m.toml, line 6" in first
    assert second.startswith("p.toml, line 3")
    assert "no such file" in refusal('map = "lost.toml"', tmp_path)[0]


def test_a_text_from_no_folder_opens_no_file():
    assert "cannot name the file" in refusal(f"map = '{__file__}'")[0]
    assert "cannot name the file" in refusal(MAP + f"image = '{__file__}'" + COSTS)[0]


def test_a_scan_is_measured_drawn_on_and_found_again(tmp_path):
    (tmp_path / "scan.png").write_bytes(to_png(svg.picture(200, 100, "scan"), 200))
    (tmp_path / "scan.jpg").write_bytes(jpeg(300, 100, frame=0xC2))
    (tmp_path / "cut.png").write_bytes(b"\x89PNG\r\n\x1a\n")

    def text(image):
        return MAP + f'image = "{image}"\nimage_first = [10, 90]\nimage_last = [190, 20]' + COSTS + "[sides.allies]"

    position = parse_position(text("scan.png"), folder=tmp_path)
    assert position.map.image.size == (200, 100)
    assert parse_position(text("scan.jpg"), folder=tmp_path).map.image.size == (300, 100)
    assert "expected a PNG or JPEG" in refusal(text("cut.png"), tmp_path)[0]

    # Hex 1.1 is at the lower left of the board: half a hex from its left edge, and a whole one from its foot.
    across, _, _, down, x, y = map(
        float, re.search(r"matrix\((.*?)\)", draw_trace(trace(position, "allies")))[1].split()
    )
    assert (x + 10 * across, y + 90 * down) == pytest.approx((41.6, 252), abs=0.1)

    write_position(position, tmp_path / "out/p.toml")
    assert read_position(tmp_path / "out/p.toml") == position


def test_an_empty_title_is_no_title():
    assert parse_position('title = ""\nnote = " "\n' + MAP + COSTS) == parse_position(MAP + COSTS)
