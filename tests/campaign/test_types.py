"""The enums and the facts of rulings: as strings, as stored values, and to a type checker."""

import json
import re
from dataclasses import fields, replace

import pytest
from mypy import api

from etatmajor import Ruling
from etatmajor.campaign import (
    Attitude,
    Code,
    Formation,
    MoveKind,
    Order,
    Posture,
    Verdict,
    Way,
    check_order,
    resolve,
    view,
)
from etatmajor.core.dice import GivenDice
from etatmajor.formats.campaign import parse_position
from etatmajor.reports.campaign import report_document, view_json
from etatmajor.reports.campaign.sentences import sentence
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import LANGUAGES, Language
from tests.campaign.front import TOML, turn
from tests.campaign.generators import random_campaign

# The facts of each code, as the journal stores them, and a value for each fact.
FACTS = {
    code: set(facts.split())
    for codes, facts in {
        "overruled": "verdict",
        "dissolved entrenched unheard": "region turns",
        "arrived": "region holds",
        "halted route_cut": "region to",
        "tie": "region other under",
        "head_on": "region to",
        "stopped": "region to enemy",
        "over_passing over_stacked": "region total limit ends",
        "taken retaken not_redeployed": "region side",
        "landed at_sea dropped no_points no_way_out attacks stands_aside joins_first trapped garrison_fell": "region",
        "caught continued destroyed seen_leaving cannot_withdraw": "region",
        "cancelled goes_ahead": "region by weather die modifier limit",
        "unharmed hazard_loss": "region die percent men materiel total left",
        "willing unwilling": "region posture concerted own enemy most by_strength",
        "withdrew unpaired": "region to back sent",
        "pinned": "region manoeuvre",
        "at_war": "region ends",
        "commands": "region battle why rank",
        "battle": "region force battle type stance size turns",
        "abandoned won drawn": "region battle side",
        "retreated": "region to named",
        "pursued": "region die needed to",
        "ran_down": "region to",
        "cannot_escape": "",
        "brought_on": "region",
        "awaited": "region hindrance",
        "pursuit_failed": "region die needed",
        "holds_on": "region stronghold",
        "lost lost_for_good": "region points share recovered men materiel total left",
        "redeployed": "region to side",
        "power": "region power had percent air_percent supply_percent",
        "force_power": "region side power type percent points",
        "rolled": "region battle dice bonuses",
        "lapsed": "region choice under moot",
    }.items()
    for code in codes.split()
}
VALUES = {"region": "1", "to": "2", "ends": "6", "side": "axis", "other": "axis/12", "force": ["axis/180"]}
VALUES |= {"verdict": "fights", "by": "sea", "weather": "channel", "posture": "brave", "why": "rank"}
VALUES |= {"type": "attack", "stance": "moving", "choice": "hold", "hindrance": "full"}
VALUES |= {"dice": {"axis": 2, "allies": 5}, "bonuses": {"axis": 1, "allies": 0}, "had": [700, 300]}


def test_the_members_equal_the_stored_strings():
    assert list(Posture) == ["discreet", "cautious", "regular", "brave", "heroic"]
    assert list(Attitude) == ["A", "C"]
    assert list(Way) == ["land", "sea", "air"]
    assert list(MoveKind) == [*Way, "withdrawal", "pursuit", "redeployment"]
    assert set(Code) == set(FACTS)


def test_an_order_of_strings_is_an_order_of_members():
    orders = [
        Order("axis", 12, "heroic", "C", ("7",), "sea"),
        Order("axis", 12, Posture.HEROIC, Attitude.CONCERTED, ("7",), Way.SEA),
    ]
    plain, typed = (resolve(parse_position(TOML), [order], dice=GivenDice([1, 1])) for order in orders)
    assert plain == typed
    assert [move.kind for move in plain.moves] == ["sea"]
    assert Ruling("C11", "landed", "axis/12", {"region": "7"}, ("axis",)) in plain.rulings


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"posture": "heroik"}, "unknown value heroik: did you mean heroic?"),
        ({"attitude": "Z"}, "unknown value Z; the choices are A, C"),
        ({"by": "bus"}, "unknown value bus; the choices are land, sea, air"),
    ],
)
def test_another_string_is_refused(wrong, cause):
    order = replace(Order("axis", 12, "heroic", "C"), **wrong)
    assert str(check_order(parse_position(TOML), order).cause) == cause


def test_the_json_of_a_view_holds_no_enum():
    orders = "12 - Héroïque - C - Mer 7\n180 - Prudente - A - 2"
    data = view_json(view(turn(axis=orders, dice=[1, 1], verdicts=[Verdict("allies/53", "fights")])))
    assert {"goes_ahead", "unwilling", "overruled"} <= {ruling["code"] for ruling in data["rulings"]}
    assert repr(data) == repr(json.loads(json.dumps(data)))


def test_a_changed_formation_is_what_replace_would_give():
    formation = Formation(**{field.name: field.name for field in fields(Formation) if field.init})
    assert vars(formation.changed(region="2", still=1)) == vars(replace(formation, region="2", still=1))
    assert formation.region == "region"


def test_each_ruling_has_the_facts_of_its_code():
    rulings = [ruling for seed in range(6) for outcome, _, _ in random_campaign(seed, 20) for ruling in outcome.rulings]
    assert len({ruling.code for ruling in rulings}) > 35
    assert [ruling for ruling in rulings if set(ruling.facts) != FACTS[ruling.code]] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_code_has_a_sentence_and_a_place_in_a_report(language):
    """The rulings are plain strings and dicts, as they come back from the journal."""
    outcome = turn(axis="180 - Héroïque - A - 2", allies="53 - Héroïque - A - Non")
    seen, language = view(outcome, "axis"), Language(language)
    for code in Code:
        ruling = Ruling("C1", code.value, "axis/180", {name: VALUES.get(name, 3) for name in FACTS[code]})
        said = sentence(ruling, Wording(seen, language))
        assert said.endswith("(C1).")
        reports = []
        for settled in (None, seen.battles[0]):
            try:
                reports += report_document(replace(seen, rulings=(ruling,), settled=settled), language=language)
            except KeyError:
                continue  # it belongs in the other report
        assert any(said in getattr(block, "items", ()) for block in reports), code


PROGRAM = """
from etatmajor import Ruling
from etatmajor.campaign import Code, Order, Outcome, Verdict, Voyage
from etatmajor.campaign.turn.board import Board, Piece

def with_strings(outcome: Outcome, posture: str) -> list[Ruling]:
    order = Order("axis", 3, "heroic", "C", by="sea")
    print(Order("axis", 3, posture, "C"), Voyage("1", "2", "brave", "A"), Verdict("axis/3", "fights"))
    print(order.posture == "heroic", outcome.moves[0].kind == "land", outcome.rulings[0].facts["region"])
    return [Ruling("C1", "mine", None, {"any": 1}), *(r for r in outcome.rulings if r.code == "won")]

def mistakes(outcome: Outcome, board: Board, piece: Piece) -> None:
    board.rule("C8", Code.STOPPED, piece, region="1", to="2", enemy=2000)
    board.rule("C8", Code.STOPPED, piece, regoin="1")  # call-arg
    board.rule("C8", Code.STOPPED, piece, enemy="2000")  # arg-type
    board.rule("C8", "stopped", piece)  # arg-type
    board.rule("C8", Code.HEAD_ON, piece, {"other": 3})  # arg-type
    print(outcome.rulings[0].facts["regoin"])  # typeddict-item
    print(outcome.rulings[0].facts["die"].upper())  # attr-defined
    piece.posture = "heroik"  # assignment
"""


@pytest.mark.slow
def test_mypy_takes_strings_and_catches_a_wrong_fact(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.setrecursionlimit", lambda _: None)  # mypy would raise it for all later tests
    (program := tmp_path / "program.py").write_text(PROGRAM, encoding="utf-8")
    report, _, _ = api.run(["--strict", "--config-file=", f"--cache-dir={tmp_path}", str(program)])
    found = re.findall(r"^.*program\.py:(\d+): error: .*\[([\w-]+)\]$", report, re.MULTILINE)
    lines = enumerate(PROGRAM.splitlines(), 1)
    assert found == [(str(number), line.partition("# ")[2]) for number, line in lines if "# " in line], report
