import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from etatmajor.formats.skirmish import parse_roster, read_roster
from etatmajor.formats.skirmish.settings import SETTINGS
from tests.manual import PAGES, blocks

GUIDE, FILES = PAGES["skirmish-commands.md"], PAGES["skirmish-files.md"]


@pytest.fixture
def run(cli):
    for name in ("german", "village"):
        cli("skirmish", "example", name, "--out", ".")
    return lambda line, code=0: cli("skirmish", *shlex.split(line), code=code)


def test_a_battle_by_marks_alone(run):
    def step(command, words=""):
        return json.loads(run(f"{command} german.toml {words} --out german.toml --json").stdout)["units"]

    step("split", "gruppe1 Uffz,A B H I --names rot blau")
    step("mark", "rot --dispersed H,I")
    step("wound", "rot A --boxes 2")
    assert step("casualties", "rot 1")["rot"]["sheet"] == {"fire": [10, 8, 4], "morale": 18}
    assert step("morale", "--dice 5,5,5")["rot"] == {
        "sheet": {"fire": [8, 6, 3], "morale": 17},
        "formed": ["Uffz", "A", "B"],
        "dispersed": ["H"],
        "casualties": ["I"],
        "wounds": {"A": 2},
        "must_return": ["H"],
    }
    assert step("join", "blau")["gruppe1"]["sheet"] == {"fire": [16, 14, 7], "morale": 17}


def test_moves_take_decimal_commas_and_negative_numbers(run):
    run("move village.toml --to able I 22,5 51 --by bazooka -2 0 --by bazooka 0 -1.5 --out sub/next.toml")
    units = read_roster("sub/next.toml").units
    assert (units["able"].positions["I"], units["bazooka"].positions["A"]) == ((22.5, 51), (14, 29.5))


def test_nothing_is_saved_without_out(run):
    before = Path("german.toml").read_bytes()
    result = run("casualties german.toml gruppe1 1")
    assert "I is a casualty" in result.stdout
    assert "Nothing was saved" in result.stderr
    assert Path("german.toml").read_bytes() == before


def test_check_says_what_the_sheet_still_shows(run):
    run("casualties german.toml gruppe1 1 --out german.toml")
    text = run("check german.toml").stdout
    assert re.search(r"gruppe1 +9/10 +18/16/8 +17", text)
    assert "the sheets still say (K5): gruppe1 19/17/8 and 18" in text


def test_spare_dice_are_not_passed_over_in_silence(run):
    assert "Warning" not in run(f"morale village.toml --dice {'1,' * 12}").stderr
    assert "more dice than needed. Given: 15; used: 12." in run(f"morale village.toml --dice {'1,' * 15}").stderr


def test_the_morale_phase_rolls_by_itself_and_speaks_spanish(run):
    text = run("morale village.toml --lang es").stdout
    assert len(re.findall(r"supera la prueba: \d+ \+ \d+ \+ \d+ = ", text)) == 4
    assert "está disgregada" in text


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("morale village.toml --dice 1,2 --out new.toml", "too few dice: 2 given, and this phase takes 12, 3 for each"),
        ("morale village.toml --dice 11 --out new.toml", "1 to 10, not 11"),
        ("split german.toml gruppe2 --out german.toml", "majority of veterans"),
        ("wound german.toml grupe1 A --out german.toml", "did you mean gruppe1?"),
        ("mark german.toml gruppe1 --out german.toml", "name some figures"),
        ("move village.toml --to able A x nan --out new.toml", "not nan"),
        ("move village.toml --to able A 1 1 --to able A 2 2 --out new.toml", "named twice"),
        ("sheet german.toml --out german.toml", ".pdf"),
        ("sheet german.toml --out new.pdf --unit nobody", "no unit nobody"),
        ("picture village.toml --out new.jpg", ".png, .svg"),
        ("check german.toml --rules missing.toml", "no such file"),
        ("example french --out new", "no example named french"),
        ("rules --out german.toml", "already there"),
        ("character Ana --will 11 --out new.toml", "--into"),
        ("character Ana --will 11 --into german.toml gruppe1 --out new.toml", "K13"),
        ("character Ana --will 5 --weapon smg --skill smg 3 --skill smg 19", "given twice"),
        ("character Ana --will 5 --at 1e7 0", "within 1000000 m"),
    ],
)
def test_a_refusal_writes_nothing(run, line, words):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(line, code=2)
    assert words in result.stderr
    assert (result.stdout, {path: path.read_bytes() for path in Path().iterdir()}) == ("", before)


def test_a_saved_roster_keeps_the_rules_that_it_was_played_with(run):
    run("rules --out mine.toml --lang fr")
    Path("mine.toml").write_bytes(Path("mine.toml").read_bytes().replace(b"wound_boxes = 4", b"wound_boxes = 2"))
    run("wound german.toml gruppe1 A --rules mine.toml --out german.toml")
    Path("mine.toml").unlink()
    assert "A is a casualty, with 2 of 2 wound boxes" in run("wound german.toml gruppe1 A").stdout


def test_a_characters_line_can_be_pasted_into_a_roster(run):
    line = "character Ana --will 6 --weapon subfusil --skill smg 11 --skill fusil 19 --best"
    assert json.loads(run(f"{line} --json").stdout)["figure"] == {"id": "Ana", "type": 3, "weapon": "smg", "morale": 18}
    row = re.search("^{.*", run(line).stdout, re.MULTILINE)[0]
    pasted = parse_roster(f'[units.u]\nside = "a"\nkind = "crew"\nfigures = [{row}]').units["u"].figures[0]
    run(f"{line} --into german.toml gruppe2 --out german.toml")
    assert read_roster("german.toml").units["gruppe2"].figures[-1] == pasted


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("sheet german.toml --unit mg42 --paper Letter --out a.PDF", b"%PDF"),
        ("blank --figures 4 --out a.pdf", b"%PDF"),
        ("picture german.toml --out a.png", b"\x89PNG"),
        ("picture village.toml --out a.svg", b"<svg"),
    ],
)
def test_printing_writes_the_kind_of_file_named(run, line, start):
    run(line)
    assert Path(line.split()[-1]).read_bytes().startswith(start)


def test_play_by_marks_loads_neither_shapely_nor_typst(run):
    command = [sys.executable, "-X", "importtime", "-m", "etatmajor", "skirmish", "morale", "german.toml", "--json"]
    imported = subprocess.run(command, capture_output=True, check=True, text=True).stderr
    assert [name for name in ("etatmajor.skirmish", "shapely", "typst") if f" {name}\n" in imported] == [
        "etatmajor.skirmish"
    ]


def test_the_guide_names_every_setting():
    assert [name for name in SETTINGS if f"`{name}`" not in FILES] == []


def test_the_sample_roster_reads():
    assert parse_roster(blocks("skirmish-files.md", "toml")[0]).units


def test_a_name_cannot_steer_the_terminal(run):
    figures = 'figures = [{ id = "A\\u001b]0;x\\u0007", type = 0, dispersed = true }]'
    Path("r.toml").write_text(f'morale = 9\n[units.u]\nside = "\\u001b[2J"\nkind = "crew"\n{figures}', encoding="utf-8")
    for shown in (run("check r.toml").output, run("wound r.toml u B", code=2).output):
        assert "]0;x" in shown
        assert not {"\x1b", "\x07"} & set(shown)
