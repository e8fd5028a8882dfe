import io
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from etatmajor.core.dice import GivenDice
from etatmajor.formats.skirmish import read_example, read_roster, write_roster
from etatmajor.formats.skirmish.settings import rules_template
from etatmajor.reports.language import LANGUAGES, Language
from etatmajor.reports.skirmish import blank_sheets, check_json, draw_roster, sentence, unit_sheets
from etatmajor.reports.skirmish.data import ruling_json
from etatmajor.reports.skirmish.sentences import _SENTENCES
from etatmajor.reports.skirmish.sheets import sheet_data
from etatmajor.reports.skirmish.words import decimal
from etatmajor.skirmish import (
    Character,
    character_figure,
    check,
    enlist,
    join,
    mark,
    morale_phase,
    move,
    split,
    take_casualties,
    wound,
)
from tests.skirmish.tables import DEAD, LOST, WALL, box, refusal, roster, unit

ENGLISH = Language()
AWKWARD = '#panic() ] $x$ _b_ <i> & {0} \\ "'


def said(table, code, language=ENGLISH):
    return [sentence(told, table, language=language) for told in check(table).rulings if told.code == code]


def test_each_value_shows_its_sum_and_its_rule():
    table = roster(unit("u", size=4, A={"weapon": "smg", "morale": 20}, D=DEAD))
    assert said(table, "fire") == ["Fire 7/6/2: (3 × 3/2/0) + 2 × (3 × 2/2/1*) = 21/18/6, ÷ 3 (K4)"]
    assert said(table, "morale") == ["Morale 16: 71 ÷ 4 gives 17, less 1 for casualties (K5)"]


def test_a_dispersed_figure_is_told_the_first_wall_on_its_way():
    table = roster(WALL, box(22, -9, 24.5, 9, name="Barn"), unit("u", (0, 2), (0, 0), (30, 0)))
    assert said(table, "wall") == [
        "C is dispersed: B, the nearest in formation, is 30 m away, "
        "and Barn (building 2) blocks sight at its edge from (24.5, -9) to (24.5, 9) (K6)".replace("-", "−")
    ]
    assert "(24,5; −9)" in said(table, "wall", Language("es"))[0]


def test_a_dispersed_figure_is_told_which_enemy():
    table = roster(unit("u", (0, 0), (20, 0)), unit("e", (5, 0.9), (15, 0.25), side="allies"), unit("f", (9, 0)))
    assert said(table, "enemy")[0].endswith("the line passes 0.25 m from the enemy B of e (K6)")
    table = roster(unit("u", (0, 0), (20, 0)), unit("e", (50, 50), (10, 2), (10, -2), side="allies"))
    assert said(table, "screen")[0].endswith("between the enemies B and C of e, who are 4 m apart (K6)")


@pytest.mark.parametrize(
    ("value", "shown"), [(5.004, "5.004"), (17.6139, "17.61"), (20, "20"), (-0.0, "0"), (0.5, "0.5")]
)
def test_a_distance_never_looks_like_the_limit_that_it_passes(value, shown):
    assert decimal(value, ENGLISH) == shown


def every_ruling():
    """Each with the roster that it speaks of."""
    village, plain = read_example("village"), roster(unit("u", size=11, B=LOST, C=LOST, K=DEAD))
    odd = roster(
        WALL,
        replace(unit("kept", (0, 0), (30, 0)), keep="B", nation="germna"),
        unit("tied", (0, 9), (30, 9)),
        unit("larger", (0, 20), (0, 22), (30, 20)),
        unit("cut", (-20, 0), (-20, 20)),
        unit("e", (-20, 10), side="allies"),
        unit("gone", size=1, A=DEAD),
        unit("stray", (90, 90), side="axsi"),
    )
    for table in (village, plain, odd):
        yield from ((told, table) for told in (*check(table).rulings, *check(table).warnings))
    tested = morale_phase(village, GivenDice([1] * 3 + [10] * 9))
    for outcome in (
        tested,
        move(tested.roster, to={"able": {"I": (20, 50)}}),
        mark(plain, "u", dispersed="A", formed="B"),
        wound(village, "baker", "A", "G", boxes=2),
        take_casualties(plain, "u", 3, pick="A"),
        take_casualties(plain, "u", 1, pick="A", whole_unit=False),
        halves := split(plain, "u"),
        join(halves.roster, "u"),
        enlist(plain, "u", character_figure("Ana", Character(5, {"knife": 12}), "smg")),
        enlist(plain, "u", character_figure("Doc", Character(5), None)),
    ):
        yield from ((told, outcome.roster) for told in outcome.rulings)


def test_every_kind_of_ruling_is_said_in_every_language():
    rulings = list(every_ruling())
    assert set(_SENTENCES) <= {told.code for told, _ in rulings}
    for told, table in rulings:
        messages = [json.loads(json.dumps(ruling_json(told, table, Language(code))))["message"] for code in LANGUAGES]
        assert len(set(messages)) == 3
        assert all(message.endswith(f"({told.rule})") and not re.search("[{}]|None", message) for message in messages)


def test_json_has_the_links():
    table = roster(unit("u", (0, 0), (3, 0), (30, 0)))
    assert check_json(table, check(table), language=ENGLISH)["units"]["u"]["links"] == [
        {"one": "A", "other": "B", "by_sight": False},
        {"one": "B", "other": "C", "by_sight": True},
    ]


def pages(pdf):
    return PdfReader(io.BytesIO(pdf)).pages


def words(page, **options):
    return " ".join(page.extract_text(**options).replace(" *", "*").split())


def test_the_sheet_has_the_rows_of_k12_in_the_games_own_terms():
    table = roster(unit("u", size=3, kind="crew", A={"weapon": "smg", "morale": 20}))
    (page,) = pages(unit_sheets(table, language=Language("es")))
    text = words(page).replace("Total ", "")
    for row in ("Hoja de Unidad", "dotación", "ID A B C", "Tipo 3 3 3", "fc 3 2* 2*", "fm 2 2* 2*", "fl 0 1* 1*"):
        assert row.lower() in text.lower()
    for row in ("FC 9 6 6 21 ÷ 3 7", "FM 6 6 6 18 ÷ 3 6", "FL 0 3 3 6 ÷ 3 2", "Moral 20 17 17 54 ÷ 3 18", "Heridas*"):
        assert row in text
    assert "Cambios" in text
    assert "* Valor provisional" in text


def test_a_rules_file_takes_every_star_off_the_sheet(tmp_path):
    write_roster(read_example("village"), tmp_path / "village.toml")
    (tmp_path / "rules.toml").write_text(rules_template(), encoding="utf-8")
    table = read_roster(tmp_path / "village.toml", rules=tmp_path / "rules.toml")
    assert "*" not in words(pages(unit_sheets(table, language=ENGLISH, units=["able"], table=False))[0])


def test_the_printed_totals_wait_for_the_morale_phase():
    table = take_casualties(roster(unit("u")), "u", 3).roster
    (before,) = sheet_data(table, ENGLISH)["units"]
    assert (before["fire"], before["morale"], before["totals"][0]) == ("20/20/10", "17", {"sum": "", "value": "20"})
    (after,) = sheet_data(morale_phase(table, GivenDice([])).roster, ENGLISH)["units"]
    assert after["totals"][3] == {"sum": "17 − 3", "value": "14"}
    assert after["changes"] == [["0", "20", "20", "10", "17"], ["1", "14", "14", "7", "14"]]


def named(name, size, stem):
    squad = unit(name, size=1)
    figures = tuple(replace(squad.figures[0], id=f"{stem}{number}") for number in range(size))
    return replace(squad, figures=figures, name=f"Título-{name} {stem}")


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
@pytest.mark.slow
def test_no_unit_is_cut_and_no_name_leaves_the_page(paper, size):
    units = [named("a", 16, "Ñúñez"), named("b", 16, "W" * 280), named("c", 3, AWKWARD), named("d", 49, "é")]
    found = pages(unit_sheets(replace(roster(*units), title="Épernay " * 35), language=ENGLISH, paper=paper))
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in found} == {size}
    starts = []
    texts = [words(page, visitor_text=lambda text, cm, *_: text.strip() and starts.append(cm[4:])) for page in found]
    assert len(starts) > 1000
    assert all(25 < x < size[0] - 25 and 15 < y < size[1] - 15 for x, y in starts)
    for text in texts:
        assert text.count("Título-") == text.count("Total") == text.count("Weapons:") > 0
    text = " ".join(texts)
    assert text.count("Título-") == len(units)
    assert AWKWARD in text
    assert "Ñúñez15" in text


def test_an_army_is_too_much_for_one_pdf():
    army = roster(*(unit(str(number)) for number in range(101)))
    assert "too many sheets" in refusal(unit_sheets, army)[0]
    assert len(sheet_data(army, ENGLISH, units=["7", "7", "100"])["units"]) == 2


@pytest.mark.parametrize(("figures", "sheets"), [(12, 3), (16, 2), (30, 1)])
def test_blank_sheets_fill_one_page(figures, sheets):
    (page,) = pages(blank_sheets(language=Language("fr"), paper="letter", figures=figures))
    assert words(page).count("Total") == sheets


def test_the_table_follows_the_sheets_only_if_there_is_one():
    table = roster(WALL, unit("u", (0, 0), (30, 0)))
    assert "broken link" in words(pages(unit_sheets(table, language=ENGLISH))[1])
    assert len(pages(unit_sheets(table, language=ENGLISH, table=False))) == 1


def drawn(table):
    root = ElementTree.fromstring(draw_roster(table))
    return root, [element.text for element in root.iter() if element.tag.endswith(("text", "title"))]


def test_the_picture_names_every_figure_unit_and_obstacle():
    village = read_example("village")
    _, texts = drawn(village)
    for one in village.units.values():
        assert {f"{one.title}: {figure.id}" for figure in one.living} <= set(texts)
        assert texts.count(one.title) == 1 + len(check(village).units[one.id].groups)
    assert {f"{number} · {one.name}" for number, one in enumerate(village.obstacles, 1)} <= set(texts)


def test_the_picture_shows_the_dispersed_and_their_broken_link():
    def dashed(table):
        return sorted(mark.tag.partition("}")[2] for mark in drawn(table)[0].iter() if mark.get("stroke-dasharray"))

    assert dashed(roster(unit("u", (0, 0), (30, 0)))) == ["circle", "path"]  # the legend's
    assert dashed(roster(WALL, unit("u", (0, 0), (30, 0)))) == ["circle"] * 3 + ["path"] * 2
    assert dashed(roster(unit("u", B=LOST))) == ["circle"] * 2


@pytest.mark.parametrize("places", [[(0, 0)], [(5, 5)] * 3, [(-1e6, 0), (1e6, 0)], [(0, -1e6), (0.5, 1e6)]])
def test_any_table_can_be_drawn_with_any_name(places):
    _, texts = drawn(replace(roster(replace(unit("u", *places), name=AWKWARD)), title=AWKWARD))
    assert f"{AWKWARD}: A" in texts
