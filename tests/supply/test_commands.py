import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from etatmajor.formats.supply import read_example, read_position
from etatmajor.reports.language import LANGUAGES
from etatmajor.reports.supply import draw_position, draw_trace
from etatmajor.supply import trace
from tests.supply.positions import corridor, corridor_text

LEVANT = ("position.toml", "--side", "allies")
PHASE = """
Fed = { hex = "10.11", out_of_supply = true }
Eater = { hex = "10.20" }
Big = { hex = "10.30", steps = 3, rating = 3 }
Small = { hex = "10.30" }
"""


@pytest.fixture
def supply(cli):
    cli("supply", "example", "levant-1941")
    return lambda *arguments, code=0: cli("supply", *arguments, code=code)


def save(text):
    Path("p.toml").write_text(text, encoding="utf-8")


def answer(result):
    return json.loads(result.stdout)


def texts(picture):
    return [element.text for element in ElementTree.fromstring(picture).iter("{http://www.w3.org/2000/svg}text")]


def test_the_example_has_every_status_and_says_whose_map_it_is(supply):
    result = answer(supply("trace", *LEVANT, "--json"))
    assert {unit["status"] for unit in result["units"].values()} == {"draw", "throw", "eats", "out"}
    assert [len(side.units) for side in read_example("levant-1941").sides.values()] == [40, 40]
    assert "not the published game's map" in Path("position.toml").read_text(encoding="utf-8")
    assert result["units"]["2/31"]["steps"][-1] == {"hex": "20.31", "cost": 2, "kinds": ["hills"]}


def test_no_piece_of_the_example_is_at_sea():
    position = read_example("levant-1941")
    for side in position.sides.values():
        hexes = {*side.sources, *side.dumps, *(unit.hex for unit in side.units.values())}
        assert {position.map.hexes.get(hex) for hex in hexes}.isdisjoint({"sea", "lake"})


def test_a_map_alone_has_no_side_to_check(cli):
    cli("supply", "example", "lessons")
    assert "no side to check" in cli("supply", "trace", "map.toml", code=2).stderr


def test_the_railway_of_the_example_runs_from_haifa_to_amman():
    map = read_example("levant-1941").map
    rail = {hex for line in map.lines if line.kind == "rail" for hex in line.hexes}
    assert {map.places[name] for name in ("Haifa", "Samakh", "Deraa", "Amman")} <= rail
    assert (
        map.places["Haifa"]
        in trace(read_example("levant-1941").with_side("allies", sources=(map.places["Amman"],)), "allies").railheads
    )


def test_a_whole_phase_then_the_losses(supply):
    save(corridor_text(PHASE, side='sources = ["10.10"]\ndumps = { "10.20" = 5 }'))
    summary = supply(
        "trace", "p.toml", "--side", "Allies", "--dice", "4,5", "--pin", "Fed", "10.10", "--out", "next/p.toml"
    ).stdout
    assert "1 SP" in summary
    side = read_position("next/p.toml").sides["allies"]
    assert [name for name, unit in side.units.items() if unit.out_of_supply] == ["Big", "Small"]
    assert (side.dumps, side.losses, side.pins) == ({"10.20": 4}, {"10.30": 2}, {})
    assert "Steps still to remove" in supply("trace", "next/p.toml", "--side", "allies").stdout

    lose = ("lose", "next/p.toml", "--side", "allies", "--out", "next/p.toml")
    refused = supply(*lose, "Eater", "Big", "Big", "Big", code=2).stderr
    assert "no loss is owed at 10.20" in refused
    assert "1 to 2, not 3" in refused
    assert "No more steps are owed" in supply(*lose, "Small", "big").stdout
    side = read_position("next/p.toml").sides["allies"]
    assert (list(side.units), side.units["Big"].steps, side.losses) == (["Fed", "Eater", "Big"], 2, {})


def test_the_wrong_number_of_dice_is_told(supply):
    assert supply("trace", *LEVANT, "--dice", "6", code=2).stderr == (
        "too few dice: 1 given, and attrition takes 4, two for each of these in turn: 24.26, 35.17 (S12)\n"
    )
    assert "1 to 6, not 7" in supply("trace", *LEVANT, "--dice", "1,2,3,7", code=2).stderr
    assert "not both" in supply("trace", *LEVANT, "--dice", "1,2,3,4", "--roll", code=2).stderr
    assert supply("trace", *LEVANT, "--dice", "1,2,3,4").stderr == ""
    assert "Given: 6; used: 4." in supply("trace", *LEVANT, "--dice", "1,2,3,4,5,6").stderr


def test_a_cause_is_told_once(supply):
    said = " ".join(supply("what-if", *LEVANT, "--move", "2/16 RTT", "28.22").stdout.split())
    assert said.count("1½ truck points short of Deraa (28.20): 29.23 is in the zone of 3/24 Col") == 1
    assert "The dump at Deraa (28.20) is out of reach too (S10)." in said
    assert "Collet (33.28) — Gentforce is in range, but cannot throw what it does not draw (S7)." in said


def test_dice_are_rolled_only_on_request(supply):
    assert {check["lost"] for check in answer(supply("trace", *LEVANT, "--json"))["attrition"].values()} == {None}
    assert all(
        2 <= check["roll"] <= 12 for check in answer(supply("trace", *LEVANT, "--roll", "--json"))["attrition"].values()
    )
    assert "two dice a stack" in supply("trace", "--help").stdout


@pytest.mark.parametrize(
    ("lang", "heading"),
    list(zip(LANGUAGES, ["Phase de ravitaillement", "Fase de suministros", "Supply phase"], strict=True)),
)
def test_report(supply, lang, heading):
    supply("trace", *LEVANT, "--report", "r", "--lang", lang, "--area", "Safed", "26.27")
    report = Path("r/supply.md").read_text(encoding="utf-8")
    assert report.startswith(f"# {heading}")
    assert "](board.png)" in report
    assert "16.28 → 16.29 (" in report
    assert Path("r/board.png").read_bytes().startswith(b"\x89PNG")
    shown = texts(Path("r/board.svg").read_text(encoding="utf-8"))
    assert shown[0].startswith(heading)
    assert ("Kuneitra" in shown, "Royals" in shown, "Haifa" in shown) == (True, True, False)


@pytest.mark.parametrize(
    "arguments",
    [
        ("trace", *LEVANT, "--out", "o/p.toml", "--report", "o", "--dice", "3"),
        ("trace", *LEVANT, "--out", "o/p.toml", "--report", "o", "--area", "1.1", "Deraa"),
        ("trace", *LEVANT, "--out", "o/p.toml", "--pin", "16 Bde", "Paris"),
        ("trace", "position.toml", "--out", "o/p.toml"),
        ("trace", "position.toml", "--side", "axis", "--out", "o/p.toml"),
        ("what-if", *LEVANT, "--out", "o/p.toml"),
        ("what-if", *LEVANT, "--out", "o/p.toml", "--remove", "Royals", "--picture", "o/p.gif"),
        ("reach", *LEVANT, "Nobody", "--picture", "o/p.svg"),
        ("example", "levant", "--out", "o"),
    ],
)
def test_a_refusal_writes_and_prints_nothing(supply, arguments):
    assert supply(*arguments, code=2).stdout == ""
    assert not Path("o").exists()


def test_what_if_saves_no_move_that_strands_a_loss(supply):
    supply("trace", *LEVANT, "--dice", "6,6,6,6", "--out", "owed.toml")
    move = ("what-if", "owed.toml", "--side", "allies", "--move", "Royals", "Haifa")
    assert "Royals" in supply(*move).stdout
    assert "steps are still owed at 24.26" in supply(*move, "--out", "moved.toml", code=2).stderr


def test_what_if(supply):
    changes = (
        "--move",
        "2/16 rtt",
        "28.22",
        "--add",
        "allies",
        "Légion",
        "Haifa re=0,5 eat=false, nation=Free France, hq.range=3, hq.mobility=leg",
    )
    units = answer(supply("what-if", *LEVANT, *changes, "--out", "new.toml", "--json"))["units"]
    assert (units["Gentforce"]["before"]["status"], units["Gentforce"]["after"]["status"]) == ("draw", "out")
    assert units["Légion"]["before"] is None
    assert "7 Aus" not in units
    added = read_position("new.toml").unit("allies", "legion")
    assert (added.hex, added.re, added.eat, added.nation, added.hq.mobility) == (
        "13.22",
        0.5,
        False,
        "Free France",
        "leg",
    )
    assert "short of Deraa (28.20): 29.23 is in the zone of 3/24 Col" in supply("what-if", *LEVANT, *changes).stdout


def test_every_bad_change_is_named(supply):
    changes = ("--move", "Royal", "20.20", "--mode", "Royals", "fast", "--add", "vichy", "X", "20.20 rating=9")
    first, second, third = supply("what-if", *LEVANT, *changes, code=2).stderr.splitlines()
    assert first == "--move: there is no unit named Royal: did you mean Royals?"
    assert second.startswith("--mode: unknown value fast")
    assert third.startswith("--add rating: expected a whole number from 0 to 5")


def test_a_name_that_both_sides_use_needs_its_side(supply):
    save(corridor_text('A = { hex = "10.15" }', 'A = { hex = "11.12" }'))
    command = ("what-if", "p.toml", "--side", "allies", "--json", "--remove")
    assert "allies:A, axis:A" in supply(*command, "A", code=2).stderr
    assert answer(supply(*command, "axis:A"))["units"]["A"]["after"]["status"] == "draw"


@pytest.mark.slow
def test_explain_fixes_threats_and_reach(supply):
    assert "20.31 hills 2 4½" in " ".join(supply("explain", *LEVANT, "2/31", "--picture", "e.svg").stdout.split())
    assert list(answer(supply("explain", *LEVANT, "royals", "--json"))["units"]) == ["Royals"]

    assert "Move Royals to 23.25 (1 hex) → draws." in supply("fixes", *LEVANT).stdout
    found = answer(supply("fixes", *LEVANT, "King's Own", "--within", "0", "--json"))["fixes"]["King's Own"]
    assert [fix["changes"] for fix in found] == [
        [{"kind": "mode", "side": "allies", "unit": "6 Div", "mode": "combat"}]
    ]

    worst = answer(supply("threats", *LEVANT, "--json", "--picture", "t.svg"))["threats"][0]
    assert (worst["re"], "Gentforce" in worst["units"]) == (6.5, True)
    assert "6½" in texts(Path("t.svg").read_text(encoding="utf-8"))
    assert worst["hex"] in supply("threats", *LEVANT, "--top", "1").stdout

    near = ("reach", *LEVANT, "Arab Legion", "--within", "1")
    assert answer(supply(*near, "--json", "--picture", "r.svg"))["hexes"] == {"34.17": "draw", "34.18": "draw"}
    assert "draws (2 hexes): 34.17–34.18" in supply(*near).stdout


def test_a_huge_map_is_drawn_only_in_part(supply):
    save(corridor_text("").replace('last = "11.30"', 'last = "400.400"'))
    assert "--area" in supply("picture", "p.toml", "--out", "p.svg", code=2).stderr
    supply("picture", "p.toml", "--out", "p.svg", "--area", "12.12", "10.10")
    assert {"10.10", "12.12"} <= set(texts(Path("p.svg").read_text(encoding="utf-8")))


def test_a_summary_explains_the_first_failures_and_names_the_rest(supply):
    save(corridor_text("\n".join(f'U{n} = {{ hex = "10.{20 + n % 10}" }}' for n in range(52))))
    summary = supply("trace", "p.toml", "--side", "allies").stdout
    assert "- U0, U10, U20, U30 and U40 (10.20) — 4 truck points short of 10.10" in summary
    assert "Also U50 and U51." in summary


def test_users_text_stays_text(supply):
    name = "<b>*{0}*&[x]|"
    save(corridor_text(f'"{name}" = {{ hex = "10.30" }}', map=f'places."{name}" = "10.10"'))
    assert name in supply("trace", "p.toml", "--side", "allies", "--report", "r").stdout
    assert "<b>" not in Path("r/supply.md").read_text(encoding="utf-8")
    assert name in texts(Path("r/board.svg").read_text(encoding="utf-8"))


def test_the_legend_has_only_what_is_drawn_and_a_tall_stack_shows_its_trouble():
    stack = "\n".join(f'U{n} = {{ hex = "10.20", eat = {str(n < 4).lower()} }}' for n in range(5))
    position = corridor(stack, side='dumps = { "10.20" = 4 }')
    shown = texts(draw_trace(trace(position, "allies")))
    assert {"U4", "+3", "out of supply", "eats off the map", "lake", "−2"} <= set(shown)
    assert {"draws", "enemy", "enemy zone", "rough", "railhead"}.isdisjoint(shown)
    assert {"Allies", "Axis", "U0"} <= set(texts(draw_position(position)))


def test_a_name_cannot_steer_the_terminal(supply):
    save('title = "\\u001b[2J"\n' + corridor_text('"A\\u001b]0;x\\u0007" = { hex = "10.30" }'))
    for command in ("trace", "fixes"):
        shown = supply(command, "p.toml", "--side", "allies").stdout
        assert "]0;x" in shown
        assert not {"\x1b", "\x07"} & set(shown)
